test_that("a normal's mean and SD have their closed form from ten observations to 1e8", {
  probs <- c(0.025, 0.5, 0.975)
  for (n in c(10, 1e3, 1e8)) {
    fit <- sanov(wide_normal(), normal_moments(n))
    exact <- function(at) -n * (log(at$sd) + (4 + (at$mean - 1)^2) / (2 * at$sd^2))
    expect_lt(distance_from_exact(fit, exact), 1e-4)
    quantiles <- quantile(fit, probs)
    expect_lt(max(abs(pt((quantiles["mean", ] - 1) * sqrt(n - 1) / 2, n - 1) - probs)), 5e-4)
    expect_lt(max(abs(pchisq(4 * n / quantiles["sd", ]^2, n - 1) - rev(probs))), 5e-4)
    expect_equal(vcov(fit)[1, 1] * (n - 3), 4, tolerance = 1e-3)
    expect_equal(colSums(as.data.frame(fit)[c("prior", "posterior")]), c(prior = 1, posterior = 1))
  }
})

test_that("a density prior is on the natural scale, whatever the range's scale", {
  known <- reported(statistic_moments(1), n = 5, value = 3.2)
  for (log in c(FALSE, TRUE)) {
    model <- model_poisson(continuous(1e-3, 100, log))
    fit <- sanov(model, known, prior = function(lambda) dgamma(lambda, 3, 2))
    expect_equal(c(confint(fit)), qgamma(c(0.025, 0.975), 19, 7), tolerance = 1e-4)
    expect_equal(coef(sanov(model, known)), c(lambda = (17 - log) / 5), tolerance = 1e-5)
  }
})

test_that("a prior that underflows on nearly all of a range is found", {
  model <- model_normal(continuous(-1e4, 1e4), continuous(0.1, 10))
  fit <- sanov(model, c(1, 4, 2), prior = function(mean) dnorm(mean, 2, 0.01))
  expect_equal(c(confint(fit, "mean")), qnorm(c(0.025, 0.975), 2, 0.01), tolerance = 1e-4)
  expect_false(anyNA(as.data.frame(fit)))
})

test_that("the evidence is the marginal likelihood, with the prior normalised", {
  x <- c(0.3, -1.2, 2.2)
  fit <- sanov(model_normal(continuous(-30, 30), 1), x, prior = function(mean) exp(-mean^2 / 8))
  expect_equal(fit$log_evidence, c(normal_bump(t(x), 0, sqrt(5), 0.8)), tolerance = 1e-5)
  expect_identical(fit$data, list(x))
})

test_that("ten studies that report only means inform the SD", {
  means <- 1 + 2 / sqrt(50) * qnorm(ppoints(10))
  fit <- sanov(wide_normal(), lapply(means, reported, statistic = statistic_moments(1), n = 50))
  exact <- function(at) rowSums(vapply(means, dnorm, at$sd, at$mean, at$sd / sqrt(50), TRUE))
  expect_lt(distance_from_exact(fit, exact), 1e-3)
  expect_equal(quantile(fit, 0.5)[2], sqrt(450 * var(means) / qchisq(0.5, 9)), tolerance = 1e-3)
})

test_that("a continuous parameter stands beside a grid, with weights or a density for a prior", {
  x <- c(0.3, -1.2, 2.2, 0.9)
  sd <- c(0.01, 1, 2, 3)
  model <- model_normal(continuous(-50, 50), sd)
  exact <- log(1:4) - 3 * log(sd) - 3 * var(x) / (2 * sd^2)
  fit <- sanov(model, x, prior = 1:4)
  expect_equal(listed_marginal(fit, "sd")$weight, from_log_weights(exact), tolerance = 1e-5)
  expect_identical(c(quantile(fit, 0.5)["sd", ]), 2)

  shift <- function(x, mean, side) dnorm(x, mean + 99 * (side == "far"), log = TRUE)
  sides <- model_iid(shift, list(mean = continuous(-5, 5), side = c("near", "far")), -9:109)
  fit <- sanov(sides, c(0, 1), prior = function(mean) dnorm(mean))
  expect_equal(summary(fit)$labels$side, c(near = 1, far = 0))
  expect_equal(coef(fit), c(mean = 1 / 3), tolerance = 1e-4)
})

test_that("the units of the data change nothing but the units", {
  x <- 1 + 2 * qcauchy(ppoints(40))
  fit_in <- function(unit, origin) {
    model <- model_cauchy(
      continuous(origin - 10 * unit, origin + 10 * unit), continuous(unit / 10, unit * 10, TRUE)
    )
    anchors <- data.frame(location = origin + unit * c(-2, 0, 2), scale = unit * c(1, 3, 1))
    fit <- sanov(model, sketch(origin + unit * x, statistic_log_ratios(model, anchors)))
    (quantile(fit) - c(origin, 0)) / unit
  }
  plain <- fit_in(1, 0)
  expect_equal(fit_in(1e6, 0), plain, tolerance = 1e-4)
  expect_equal(fit_in(1e-6, 0), plain, tolerance = 1e-4)
  expect_equal(fit_in(1, 1e6), plain, tolerance = 1e-4)
})

test_that("raw continuous data are measured from the best parameter value", {
  x <- 1 + 2 * qnorm(ppoints(30))
  spread <- sqrt(mean((x - 1)^2))
  exact <- function(at) log(at$sd / spread) + (spread^2 + (at$mean - 1)^2) / (2 * at$sd^2) - 0.5
  nodes <- as.data.frame(sanov(wide_normal(), x))
  expect_equal(nodes$divergence, exact(nodes), tolerance = 1e-6)
  at <- data.frame(mean = c(0, 3), sd = c(1, 5))
  expect_equal(divergence(wide_normal(), x, at), exact(at), tolerance = 1e-6)
  moments <- sketch(x, statistic_moments(2))
  expect_equal(divergence(wide_normal(), moments, at), exact(at), tolerance = 1e-5)
  expect_equal(divergence(model_normal(1:2, spread), x), c(0, 0.5 / spread^2))
  expect_sanov_error(divergence(wide_normal(), x), "`at` is needed")
})

test_that("a grid on an infinite support is refined too", {
  fit <- sanov(model_gamma(seq(6, 14, by = 0.2), seq(1, 3, by = 0.05)), reported(
    statistic(function(x) cbind(x, log(x))), 100, c(5, digamma(10) - log(2))
  ))
  expect_lt(distance_from_exact(fit, function(at) {
    100 * (at$shape * (log(at$rate / 2) + digamma(10)) - lgamma(at$shape) - 5 * at$rate)
  }), 1e-4)
  fixed <- sanov(model_poisson(2), reported(statistic_moments(1), 9, 3))
  expect_equal(as.data.frame(fixed)$divergence, 3 * log(1.5) - 1, tolerance = 1e-6)
})

test_that("print says when a range cuts the posterior off, and when the data say nothing", {
  expect_no_match(printed(sanov(wide_normal(), normal_moments(50))), "!")
  cut_off <- sanov(model_normal(continuous(-1, 0.9), 2), normal_moments(1e8))
  expect_match(printed(cut_off), "`mean` reaches the upper edge of its range \\(0.9\\)")
  only_mean <- reported(statistic_moments(1), 1000, 1)
  for (prior in list(NULL, function(sd) dexp(sd))) {
    text <- printed(sanov(wide_normal(), only_mean, prior))
    expect_match(text, "say nothing about `sd`")
    expect_no_match(text, "say nothing about `mean`")
  }
})

test_that("derived quantities, predictions and simulations follow the posterior", {
  fit <- sanov(wide_normal(), normal_moments(20))
  derived <- summary(fit, function(mean, sd) list(t = (mean - 1) * sqrt(20) / sd, up = mean > 0.5))
  expect_equal(derived$estimates$upper[3], qnorm(0.975), tolerance = 5e-3)
  expect_equal(derived$estimates$mean[4], pt(0.5 * sqrt(19) / 2, 19), tolerance = 1e-3)
  scale <- 2 * sqrt(21 / 19)
  expect_equal(unname(predict(fit, x = -3:3)), dt((-3:3 - 1) / scale, 19) / scale, tolerance = 1e-4)
  drawn <- attr(simulate(fit, 500, seed = 1, n = 1), "parameters")
  expect_gt(ks.test((drawn$mean - 1) * sqrt(19) / 2, pt, 19)$p.value, 0.01)
  expect_identical(dim(simulate(fit, seed = 1)), c(20L, 1L))
})

test_that("a fit on the adaptive grid draws no random numbers and survives serialisation", {
  withr::local_seed(1)
  before <- .Random.seed
  fit <- sanov(wide_normal(), normal_moments(20))
  expect_identical(confint(unserialize(serialize(fit, NULL))), confint(fit))
  expect_identical(.Random.seed, before)
})

test_that("impossible data and bad priors are errors", {
  model <- model_binomial(4, continuous(0, 1))
  expect_sanov_error(sanov(model, reported(statistic_moments(1), 9, 5)), "can explain")
  expect_sanov_error(sanov(model, 1:3, prior = 1:3), "must be a function")
  expect_sanov_error(sanov(model, 1:3, prior = function(prob) 0 * prob), "`prior` is zero")
  expect_sanov_error(sanov(model, 1:3, prior = function(prob) log(prob)), "not negative")
})

test_that("nodes follow the modes from where a rough search leaves them", {
  wide <- model_cauchy(continuous(-1e6, 1e6), continuous(0, 1e6))
  # The mean of (i - x) / (i + x) under a Cauchy is its value at location + i * scale.
  waves <- statistic(function(x) cbind((1 - x^2) / (1 + x^2), 2 * x / (1 + x^2)))
  means <- (1i - complex(real = 1, imaginary = 0.5)) / (1i + complex(real = 1, imaginary = 0.5))
  fit <- sanov(wide, reported(waves, 1e4, c(Re(means), Im(means))))
  expect_lt(max(abs(coef(fit) - c(1, 0.5))), 0.02)
})

test_that("an improper prior gives a posterior, and says why there is no evidence", {
  model <- model_normal(1, continuous(0, 100))
  for (power in c(1, 9)) {
    fit <- sanov(model, normal_moments(20), prior = function(sd) sd^-power)
    expect_equal(c(confint(fit)), sqrt(80 / qchisq(c(0.975, 0.025), 19 + power)), tolerance = 1e-4)
    expect_match(printed(fit), "The prior could not be integrated")
    flat <- sanov(model, normal_moments(20))
    expect_sanov_error(compare_fits(a = fit, b = flat), "so it has no evidence")
  }
})
