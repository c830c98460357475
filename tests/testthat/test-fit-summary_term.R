apart <- function(fit, other) {
  sum(abs(fit$posterior - other$posterior)) / 2
}

test_that("a mean and SD say what the moments of the data say", {
  x <- qgamma(ppoints(40), 3)
  models <- list(model_lognormal(3:12 / 8, 4:9 / 10), model_normal(10:20 / 5, 6:12 / 5))
  for (model in models) {
    fit <- sanov(model, summary_of(x, c("mean", "sd")))
    expect_lt(apart(fit, sanov(model, sketch(x, statistic_moments(2)))), 1e-6)
  }
  expect_lt(apart(fit, sanov(model, x)), 1e-3)
})

test_that("order statistics add nothing to a sufficient statistic", {
  x <- qnorm(ppoints(200), 1, 2)^3 / 10
  model <- model_normal(mean(x) + -6:6 / 10, sd(x) + -6:6 / 10)
  expect_lt(apart(sanov(model, summary_of(x)), sanov(model, x)), 1e-3)
  counts <- qnbinom(ppoints(200), size = 20, mu = 4)
  model <- model_poisson(seq(3.4, 4.6, by = 0.05))
  expect_lt(apart(sanov(model, summary_of(counts)), sanov(model, counts)), 1e-3)
})

test_that("a rounded SD is not lost in the rounding of the mean", {
  model <- model_normal(seq(119, 121.6, by = 0.1), seq(1.2, 3.6, by = 0.1))
  exact <- sanov(model, reported_summary(40, 120.3, 2.1))
  rounded <- sanov(model, reported_summary(40, 120.3, 2.1, digits = 1))
  expect_equal(coef(rounded), coef(exact), tolerance = 1e-3)
  ratio <- sqrt(diag(vcov(rounded)) / diag(vcov(exact)))
  expect_true(all(ratio > 1 & ratio < 1.2))
})

test_that("an SD with no mean is minimised over the mean", {
  model <- model_normal(c(-30, 0, 0.4), seq(1.2, 3.6, by = 0.2))
  sd <- as.data.frame(model)$sd
  fit <- sanov(model, reported_summary(50, sd = 2))
  ratio <- 4 * 49 / 50 / sd^2
  expect_equal(fit$divergence, (ratio - 1 - log(ratio)) / 2, tolerance = 1e-5)
  chi_squared <- prop.table(dchisq(49 * 4 / sd^2, 49) / sd^2)
  expect_lt(sum(abs(fit$posterior - chi_squared)) / 2, 0.005)

  model <- model_binomial(10, c(0.1, 0.25, 0.5))
  least <- vapply(c(0.1, 0.25, 0.5), function(prob) {
    optimize(interval = c(0.5, 9.5), tol = 1e-7, function(mean) {
      divergence(model, reported_summary(50, mean, 1.3), at = prob)
    })$objective
  }, 0)
  expect_equal(divergence(model, reported_summary(50, sd = 1.3)), least, tolerance = 1e-5)
})

test_that("other facts about the sample are joined to the summary", {
  x <- qgamma(ppoints(200), 3)
  model <- model_gamma(seq(2, 4, by = 0.2), seq(0.6, 1.4, by = 0.1))
  joined <- c(summary_of(x, c("mean", "median", "max")), sketch(x, statistic(log)))
  expect_lt(apart(sanov(model, joined), sanov(model, x)), 1e-3)
})

test_that("a sample size alone gives the prior", {
  expect_equal(sanov(model_normal(1:4, 1), reported_summary(30))$posterior, rep(0.25, 4))
})

test_that("units change nothing", {
  x <- qlogis(ppoints(60), 1, 2)^3 / 100
  fit_in <- function(scale, shift, figures) {
    model <- model_logistic(shift + scale * -3:6 / 5, scale * 3:8 / 5)
    sanov(model, summary_of(shift + scale * x, figures))
  }
  for (figures in list(five_numbers, seven_figures, c("median", "sd"))) {
    plain <- fit_in(1, 0, figures)
    for (units in list(c(1e6, 0), c(1e-6, 0), c(1, 1e6))) {
      expect_lt(apart(fit_in(units[1], units[2], figures), plain), 1e-3)
    }
  }
})

test_that("every real sample's summary can be fitted, and says no more than the sample", {
  withr::local_seed(3)
  cases <- list(
    list(model_normal(c(1, 3), c(0.7, 3)), function(n) rnorm(n, 3, 2)),
    list(model_cauchy(c(0, 3), 1), function(n) round(rcauchy(n))),
    list(model_lognormal(0:1, c(0.4, 1.5)), function(n) rlnorm(n, 1)),
    list(model_gamma(c(0.5, 4), c(0.5, 2)), function(n) ceiling(rgamma(n, 1))),
    list(model_poisson(c(0.5, 2, 8)), function(n) rpois(n, sample(c(0.3, 4), 1))),
    list(model_binomial(10, c(0.1, 0.6)), function(n) rbinom(n, 10, sample(c(0.05, 0.5), 1)))
  )
  for (run in 1:150) {
    case <- cases[[run %% 6 + 1]]
    x <- case[[2]](sample(c(1:9, 30, 1000), 1))
    figures <- c(sample(seven_figures[-2], 1), seven_figures[runif(7) < 0.6])
    is_rounded <- run %% 6 %in% c(1, 3)
    digits <- if (runif(1) < 0.4) sample(0:2, 1) else if (is_rounded) 0
    summary <- summary_of(x, unique(figures), digits, sample(10, 1))
    fit <- sanov(case[[1]], summary)
    expect_true(all(is.finite(fit$divergence), is.finite(fit$posterior)), label = paste("run", run))
    if (run %% 6 >= 4) {
      expect_true(all(fit$divergence <= divergence(case[[1]], x) + 1e-7), label = paste("run", run))
    }
  }
})

test_that("a paper's mean and SD give a lognormal near the method of moments", {
  model <- model_lognormal(meanlog = continuous(-2, 5), sdlog = continuous(0.1, 3))
  fit <- sanov(model, reported_summary(n = 40, mean = 12.3, sd = 9.1))
  variance <- log1p((9.1 / 12.3)^2)
  errors <- coef(fit) - c(log(12.3) - variance / 2, sqrt(variance))
  expect_lt(max(abs(errors) / sqrt(diag(vcov(fit)))), 1)
})

test_that("fine rounding of the extremes is no misfit", {
  model <- model_normal(continuous(-5, 5), continuous(0.1, 5))
  for (n in c(5, 20)) {
    x <- round(qnorm(ppoints(n)), 5)
    figures <- list(n = n, mean = 0, sd = round(sd(x), 5), min = min(x), median = 0, max = max(x))
    rounded <- sanov(model, do.call(reported_summary, c(figures, digits = 5)))
    expect_false(any(grepl("misfits", summary(rounded)$notes)))
    exact <- sanov(model, do.call(reported_summary, figures))
    expect_equal(coef(rounded), coef(exact), tolerance = 0.01)
  }
})

test_that("the likelihood of a normal sample's SD is chi-squared, whatever its size", {
  for (n in c(10, 1e6)) {
    sd <- 2 * exp(seq(-2, 2, by = 0.25) / sqrt(n))
    fit <- sanov(model_normal(5, sd), reported_summary(n, sd = 2))
    chi_squared <- prop.table(dchisq((n - 1) * 4 / sd^2, n - 1) / sd^2)
    expect_lt(sum(abs(fit$posterior - chi_squared)) / 2, 1e-3)
  }
})

test_that("a light tail is cut once order figures hold the rest of the sample in place", {
  model <- model_normal(1:3, c(0.3, 0.7, 2))
  for (mean in c(NA, 3)) {
    known <- reported_summary(4, mean = mean, sd = 2.19, min = 0.385, median = 3.135)
    expect_true(all(is.finite(divergence(model, known))))
  }
})

test_that("the likelihood of a summary does not depend on the other values of the grid", {
  x <- qgamma(ppoints(60), 2)
  model <- model_gamma(c(0.5, 2, 8), c(0.3, 1, 3))
  for (figures in list("sd", c("sd", "median"), seven_figures)) {
    known <- summary_of(x, figures)
    alone <- vapply(1:9, function(row) divergence(model, known, at = model$grid[row, ]), 0)
    expect_equal(divergence(model, known), alone, tolerance = 1e-5)
  }
})

test_that("a table and a user's density read a summary as the family does", {
  lambda <- seq(3, 5, by = 0.25)
  points <- c(25:10, 0:9)
  table <- model_table(outer(points, lambda, dpois), support = points)
  own <- model_iid(function(x, lambda) dpois(x, lambda, TRUE), list(lambda = lambda), points)
  x <- qpois(ppoints(41), 4)
  for (figures in list(five_numbers, c("sd", "median"), c("mean", "q1", "q3"))) {
    known <- summary_of(x, figures)
    fit <- sanov(model_poisson(lambda, points), known)
    expect_lt(apart(sanov(table, known), fit), 1e-6)
    expect_lt(apart(sanov(own, known), fit), 1e-6)
  }
  rate <- seq(0.7, 1.4, by = 0.1)
  own <- model_iid(function(x, rate) log(x) - rate * x, list(rate = rate), continuous(0, Inf))
  for (figures in list(c("sd", "median"), c("mean", "q1", "q3"))) {
    known <- summary_of(qgamma(ppoints(200), 2), figures)
    expect_lt(apart(sanov(own, known), sanov(model_gamma(2, rate), known)), 5e-3)
  }
})

test_that("a family's other parameterisation can be continuous", {
  x <- qgamma(ppoints(101), 3, scale = 2)
  known <- summary_of(x, five_numbers)
  by_scale <- sanov(model_gamma(3, scale = continuous(0.1, 10, log = TRUE)), known)
  by_rate <- sanov(model_gamma(3, rate = continuous(0.1, 10, log = TRUE)), known)
  expect_equal(c(confint(by_scale)), rev(1 / c(confint(by_rate))), tolerance = 1e-3)
  # The prior is flat, and the likelihood is that of 3 * 101 successes and sum(counts) failures.
  counts <- qnbinom(ppoints(101), 3, 0.2)
  fit <- sanov(model_negbinomial(3, prob = continuous(0, 1)), counts)
  expect_equal(c(confint(fit)), qbeta(c(0.025, 0.975), 304, sum(counts) + 1), tolerance = 1e-3)
})
