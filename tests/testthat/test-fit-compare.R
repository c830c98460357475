log_bayes_factor <- function(...) {
  -diff(compare_fits(...)$log_evidence)
}

test_that("the evidence of counts and of raw data is their marginal likelihood", {
  # Under a uniform prior, each number of heads is equally likely.
  tosses <- reported_counts(c("0" = 70, "1" = 30))
  both <- compare_fits(any = sanov(coin_model(continuous(0, 1)), tosses),
                       fair = sanov(coin_model(0.5), tosses), prior = c(fair = 3, any = 1))
  exact <- c(1 / 101, dbinom(30, 100, 0.5))
  expect_equal(both$log_evidence, log(exact), tolerance = 1e-5)
  expect_equal(both$posterior, exact * c(1, 3) / sum(exact * c(1, 3)), tolerance = 1e-5)
  expect_equal(both$divergence, c(0, relative_entropy(c(0.7, 0.3), c(0.5, 0.5))), tolerance = 1e-6)
  expect_identical(both$model, c("any", "fair"))

  x <- c(2, 5, 3, 3, 1, 4)
  counts <- compare_fits(sanov(model_poisson(3), x), sanov(model_binomial(10, c(0.2, 0.3)), x))
  binomial <- mean(c(prod(dbinom(x, 10, 0.2)), prod(dbinom(x, 10, 0.3))))
  expect_equal(counts$log_evidence, log(c(prod(dpois(x, 3)), binomial)))

  densities <- compare_fits(sanov(model_normal(3, 1), x), sanov(model_cauchy(3, 1), x))
  exact <- c(sum(dnorm(x, 3, log = TRUE)), sum(dcauchy(x, 3, log = TRUE)))
  expect_equal(densities$log_evidence, exact)
  expect_equal(densities$divergence, (max(exact) - exact) / 6)
})

test_that("the evidence of a mean is the density of its sum, whatever the nodes", {
  n <- 200
  known <- reported(statistic_moments(1), n, 2.1)
  normal <- sanov(model_normal(continuous(-5, 5), 3), known)
  gamma <- sanov(model_gamma(2, rate = c(0.9, 1)), known, correction = "none")
  points <- sanov(model_normal(2, 1, support = seq(-6, 10, by = 0.37)), known)
  exact <- c(1 / (10 * n), mean(dgamma(2.1 * n, 2 * n, c(0.9, 1))), dnorm(2.1 * n, 2 * n, sqrt(n)))
  expect_lt(max(abs(compare_fits(normal, gamma, points)$log_evidence - log(exact))), 2e-3)
})

test_that("a sum of counts gets its probability on any support", {
  known <- reported(statistic_moments(1), 100, 3.2)
  fits <- list(
    sanov(model_poisson(3), known), sanov(model_poisson(3, support = 0:60), known),
    sanov(model_binomial(10, 0.3), known), sanov(model_negbinomial(2, mu = 3), known)
  )
  exact <- c(dpois(320, 300), dpois(320, 300), dbinom(320, 1000, 0.3), dnbinom(320, 200, mu = 300))
  expect_lt(max(abs(compare_fits(fits)$log_evidence - log(exact))), 2e-3)
})

test_that("the closed form and the solver give one evidence", {
  models <- list(model_poisson(2:3, support = 0:30), model_poisson(c(2.5, 4), support = 0:30))
  evidence <- function(data) compare_fits(lapply(models, sanov, data))$log_evidence
  general <- reported(statistic(function(x) cbind(x <= 1, x > 3)), 400, c(0.3, 0.25))
  closed <- reported_counts(c(120, 180, 100), c(-Inf, 1.5, 3.5, Inf))
  expect_lt(max(abs(evidence(general) - evidence(closed))), 5e-3)
})

test_that("intervals get their probability, and repeated components change nothing", {
  models <- list(model_normal(0, 1), model_normal(0.1, 2))
  evidence <- function(data) compare_fits(lapply(models, sanov, data))$log_evidence
  for (width in c(1e-5, 0.01)) {
    ends <- 0.1 + c(0, width)
    exact <- log(c(diff(pnorm(ends, 0, 0.1)), diff(pnorm(ends, 0.1, 0.2))))
    known <- reported(statistic_moments(1), 100, lower = ends[1], upper = ends[2])
    expect_lt(max(abs(evidence(known) - exact)), 6 * width + 1e-3)
  }
  twice <- reported(statistic(function(x) cbind(x, 7 * x)), 100, c(0.1, 0.7))
  expect_equal(evidence(twice), dnorm(10, c(0, 10), c(10, 20), log = TRUE), tolerance = 1e-3)
})

test_that("a sufficient statistic gives the Bayes factor of the raw data", {
  withr::local_seed(1)
  x <- rnorm(100, 1, 1.2)
  models <- list(model_normal(continuous(-5, 5), 1), model_normal(1, continuous(0.5, 4)))
  factor_of <- function(data) log_bayes_factor(lapply(models, sanov, data))
  expect_lt(abs(factor_of(sketch(x, statistic_moments(2))) - factor_of(x)), 5e-3)
  summary <- reported_summary(100, mean = mean(x), sd = sd(x))
  expect_lt(abs(factor_of(summary) - factor_of(x)), 5e-3)
  models <- list(model_normal(1, 1), model_normal(1.1, 1.2))
  summary <- reported_summary(100, mean = mean(x), sd = sd(x), min = min(x), median = median(x))
  expect_lt(abs(factor_of(summary) - factor_of(x)), 0.05)

  models <- list(swap_model(1:9 / 10), swap_model(0.3))
  path <- simulate(models[[2]], n = 200)[[1]]
  expect_lt(abs(factor_of(sketch(path, changes_statistic())) - factor_of(path)), 1e-6)

  models <- list(model_ar(c(0.4, 0.5), 1), model_ar(0.6, 1.2))
  path <- simulate(models[[2]], n = 200)[[1]]
  lags <- statistic(function(from, to) cbind(from^2, to^2, from * to), order = 1)
  expect_lt(abs(factor_of(sketch(path, lags)) - factor_of(path)), 0.05)
})

test_that("order statistics get their density", {
  middle <- reported_summary(21, median = 0.3)
  fits <- lapply(list(model_normal(0, 1), model_cauchy(1, 1)), sanov, middle)
  exact <- dbeta(c(pnorm(0.3), pcauchy(0.3, 1)), 11, 11) * c(dnorm(0.3), dcauchy(0.3, 1))
  expect_equal(compare_fits(fits)$log_evidence, log(exact), tolerance = 1e-6)
})

test_that("different data, different scales and bad arguments are refused", {
  x <- c(2, 5, 3, 3, 1, 4)
  fit <- sanov(model_poisson(2:4), sketch(x, statistic_moments(1)))
  other <- function(data) sanov(model_poisson(3), data)
  expect_sanov_error(compare_fits(fit, other(sketch(x + 1, statistic_moments(1)))), "same data")
  expect_sanov_error(compare_fits(fit, other(sketch(x, statistic_moments(2)))), "same data")
  expect_sanov_error(compare_fits(fit, other(x)), "same data")
  expect_sanov_error(compare_fits(other(x), sanov(model_normal(3, 1), x)), "not on one scale")
  expect_sanov_error(compare_fits(fit), "two or more")
  expect_sanov_error(compare_fits(fit, 3), "fits from sanov")
  expect_sanov_error(compare_fits(fit, fit, prior = 1:3), "a weight for each model")
})

test_that("a comparison prints, and plots a curve for each model", {
  withr::local_seed(1)
  bands <- sketch(rcauchy(400), statistic_bins(c(-Inf, -3, -1, 0, 1, 3, Inf)))
  good <- sanov(model_cauchy(-20:20 / 10, 1), bands)
  bad <- sanov(model_logistic(-20:20 / 10, 1), bands)
  fixed <- sanov(model_normal(0, 2), bands)
  models <- compare_fits(good, bad, fixed)
  expect_gt(models$posterior[1], 0.999)
  expect_no_match(printed(models), "misfits")
  expect_match(printed(compare_fits(bad, fixed)), "most probable of these models misfits")
  plot <- ggplot2::autoplot(models)
  expect_identical(series_of(plot), c("good", "bad", "fixed"))
  expect_equal(plot$data$y[plot$data$series == "bad"], as.data.frame(bad)$divergence)
  expect_draws(plot(models))
})

test_that("curves of continuous parameters are profiles, on one scale for raw data", {
  x <- c(4.1, 6.3, 5.2, 3.9, 5.8, 7.1, 4.4, 5.0, 19)
  scale <- continuous(0.1, 50, log = TRUE)
  models <- compare_fits(
    normal = sanov(model_normal(continuous(-20, 30), scale), x),
    laplace = sanov(model_laplace(continuous(-20, 30), scale), x)
  )
  curves <- ggplot2::autoplot(models)$data
  expect_identical(levels(curves$axis), c("mean or location", "sd or scale"))
  curve <- curves[curves$series == "normal" & curves$axis == "mean or location", ]
  variance <- vapply(curve$x, function(mean) mean((x - mean)^2), 0)
  best <- log(2 * mean(abs(x - median(x)))) + 1
  expect_equal(curve$y, log(2 * pi * exp(1) * variance) / 2 - best, tolerance = 1e-3)
})

test_that("the evidence settles where it rests on the most extreme observation", {
  model <- model_cauchy(continuous(-5, 5), 1)
  data <- sketch(rep(2, 12), statistic_design(model, 3))
  # All the mass is near 2, so halving the range doubles the evidence.
  fits <- list(sanov(model_cauchy(continuous(0, 5), 1), data), sanov(model, data))
  expect_lt(abs(log_bayes_factor(fits) - log(2)), 0.3)
})
