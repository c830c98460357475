test_that("a normal gives Student's interval and the chi-squared one, in any units", {
  for (case in list(c(2, 0, 1), c(5, 1e9, 1e-2), c(40, -3e-12, 2e-12), c(1e7, 12, 9e8))) {
    n <- case[[1]]
    limits <- confint(sanov(model_normal(), reported_summary(n, case[[2]], case[[3]])))
    scores <- (limits["mean", ] - case[[2]]) / case[[3]] * sqrt(n)
    expect_equal(unname(pt(scores, n - 1)), c(0.025, 0.975), tolerance = 1e-3)
    squares <- (n - 1) * (case[[3]] / limits["sd", ])^2
    expect_equal(unname(pchisq(squares, n - 1)), c(0.975, 0.025), tolerance = 1e-3)
  }
})

test_that("counts have Jeffreys's prior, even if all are zero", {
  probs <- c(0.025, 0.5, 0.975)
  for (x in list(c(0, 0, 0), c(3, 1, 0, 2))) {
    rate <- quantile(sanov(model_poisson(), x), probs)
    expect_equal(pgamma(c(rate), sum(x) + 0.5, length(x)), probs, tolerance = 1e-3)
    share <- quantile(sanov(model_binomial(4), x), probs)
    expect_equal(pbeta(c(share), sum(x) + 0.5, sum(4 - x) + 0.5), probs, tolerance = 1e-3)
  }
  none <- reported(statistic_moments(1), n = 1e12, value = 0)
  expect_equal(
    pgamma(c(quantile(sanov(model_poisson(), none), probs)), 0.5, 1e12), probs, tolerance = 1e-3
  )
})

test_that("the data's units change nothing", {
  x <- qweibull(ppoints(30), 1.7, 5)
  median_in <- function(unit, model, figures) {
    summary(sanov(model, summary_of(unit * x, figures)), derive = "q90")$estimates$median[3] / unit
  }
  for (model in list(model_lognormal(), model_gamma(), model_weibull(), model_logistic())) {
    for (figures in list(c("mean", "sd"), five_numbers)) {
      expect_equal(median_in(1e-40, model, figures), median_in(1, model, figures), tolerance = 1e-3)
      expect_equal(median_in(1e40, model, figures), median_in(1, model, figures), tolerance = 1e-3)
    }
  }
})

test_that("an infinite end leaves the prior flat on the range's own scale", {
  x <- c(1.2, 0.3, 2.6, 0.9)
  probs <- c(0.1, 0.5, 0.9)
  at <- function(rate) c(quantile(sanov(model_exponential(rate), x), probs))
  expect_equal(pgamma(at(continuous(0, Inf)), 5, 5), probs, tolerance = 1e-3)
  expect_equal(pgamma(at(continuous(0, Inf, log = TRUE)), 4, 5), probs, tolerance = 1e-3)
  above <- pgamma(at(continuous(1, Inf, log = TRUE)), 4, 5, lower.tail = FALSE)
  expect_equal(above / pgamma(1, 4, 5, lower.tail = FALSE), 1 - probs, tolerance = 1e-3)
  below <- quantile(sanov(model_normal(continuous(-Inf, 1), 1), x), probs)
  expect_equal(pnorm(c(below), 1.25, 0.5) / pnorm(1, 1.25, 0.5), probs, tolerance = 1e-3)
})

test_that("a user's density finds data that are far from one", {
  log_density <- function(x, rate) dexp(x, rate, log = TRUE)
  model <- model_iid(
    log_density, list(rate = continuous(0, Inf, log = TRUE)), continuous(0, Inf),
    cdf = function(x, rate) pexp(x, rate)
  )
  expect_equal(coef(sanov(model, 1e12 * c(1, 2, 3, 6)))[[1]] * 1e12, 1 / 3, tolerance = 1e-3)
})

test_that("a prior replaces the default only for what it names, and then gives evidence", {
  x <- c(0.4, 1.9, 1.1)
  fit <- sanov(model_normal(sd = 1), x, prior = function(mean) 7 * dnorm(mean))
  expect_equal(coef(fit), c(mean = sum(x) / 4), tolerance = 1e-4)
  marginal <- -(3 * log(2 * pi) + log(4) + sum(x^2) - sum(x)^2 / 4) / 2
  expect_equal(fit_evidence(fit, FALSE)$log_evidence, marginal, tolerance = 1e-4)
  flat <- sanov(model_normal(), x, prior = function(mean) 1 + 0 * mean)
  expect_equal(confint(flat), confint(sanov(model_normal(), x)), tolerance = 1e-2)
  expect_match(printed(flat), "Prior: as given; flat in log(sd)", fixed = TRUE)
})

test_that("an improper posterior is an error that names the parameter", {
  expect_sanov_error(
    sanov(model_normal(), reported_summary(20, mean = 5)), "leaves sd unbounded.*an SD"
  )
  expect_sanov_error(sanov(model_gamma(), reported_summary(20, mean = 5)), "leaves shape")
  expect_sanov_error(sanov(model_weibull(), reported_summary(20, median = 5)), "shape.*improper")
  expect_sanov_error(sanov(model_normal(), c(3, 3, 3)), "leaves sd")
  expect_sanov_error(sanov(model_lognormal(), 3), "leaves sdlog")
  expect_sanov_error(sanov(model_exponential(), reported_counts(9, c(5, Inf))), "leaves rate")
  expect_sanov_error(sanov(model_poisson(), numeric()), "leaves lambda")
})

test_that("a shape that leads to another family has a proper prior", {
  normal <- sanov(model_student_t(), qnorm(ppoints(200)))
  expect_gt(quantile(normal, 0.025)[["df", 1]], 5)
  poisson <- sanov(model_negbinomial(), qpois(ppoints(200), 4))
  expect_equal(quantile(poisson, 0.5)[["mu", 1]], 4, tolerance = 0.01)
  lognormal <- summary(sanov(model_gengamma(), qlnorm(ppoints(200))), derive = "median")
  expect_equal(lognormal$estimates$median[4], 1, tolerance = 0.06)
})

test_that("a fit under the default prior has its methods", {
  x <- qgamma(ppoints(40), 3)
  fit <- sanov(model_gamma(), x[1:20 * 2])
  expect_equal(
    confint(update(fit, x[1:20 * 2 - 1])), confint(sanov(model_gamma(), x)), tolerance = 1e-3
  )
  expect_identical(summary(fit)$notes, character())
  expect_gt(misfit(sanov(model_gamma(), x))$p.value, 0.5)
  expect_draws(plot(fit))
  expect_draws(plot(fit, type = "divergence"))
  expect_match(printed(model_dagum()), "log(p) normal(log(1), 1.25)", fixed = TRUE)
  skip_if_not_installed("generics")
  expect_identical(generics::glance(fit)$log_evidence, NA_real_)
})

test_that("a design needs to be told where to look", {
  expect_sanov_error(statistic_design(model_weibull(), 3), "shape and scale.*pilot")
  expect_sanov_error(information_loss(model_weibull(), 2, n = 10), "pilot")
  x <- qweibull(ppoints(500), 2, 1e4)
  pilot <- x[1:25 * 20 - 10]
  h <- statistic_design(model_weibull(), 4, pilot = pilot)
  expect_identical(statistic_design(sanov(model_weibull(), pilot), 4), h)
  expect_equal(
    confint(sanov(model_weibull(), sketch(x, h))), confint(sanov(model_weibull(), x)),
    tolerance = 1e-3
  )
  expect_sanov_error(
    statistic_design(model_gamma(), 2, pilot = sanov(model_weibull(), x)), "fit of `model`"
  )
})
