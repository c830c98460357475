test_that("sufficient statistics give the closed form on a family's own support", {
  withr::local_seed(1)
  for (n in c(1, 2, 3, 40, 1e4)) {
    x <- rnorm(n, 5, 2)
    model <- model_normal(grid_about(5, 2, n), grid_about(2, 2, n))
    fit <- sanov(model, sketch(x, statistic_moments(2)))
    expect_lt(variation_from(fit, function(mean, sd) sum(dnorm(x, mean, sd, TRUE))), 1e-5)

    x <- rgamma(n, 0.3, 2)
    model <- model_gamma(grid_about(0.3, 0.3, n), grid_about(2, 2, n))
    fit <- sanov(model, sketch(x, statistic(function(x) cbind(x, log(x)))))
    exact <- function(shape, rate) sum(dgamma(x, shape, rate, log = TRUE))
    expect_lt(variation_from(fit, exact), 1e-4)

    for (mean in c(0.5, 3e6)) {
      x <- rpois(n, mean)
      model <- model_poisson(grid_about(mean, sqrt(mean), n))
      fit <- sanov(model, sketch(x, statistic_moments(1)))
      expect_lt(variation_from(fit, function(lambda) sum(dpois(x, lambda, TRUE))), 1e-4)
    }
  }
})

test_that("a sample of 1e8 is as exact as a small one", {
  n <- 1e8
  model <- model_gamma(grid_about(2, 3, n), grid_about(1, 2, n))
  known <- reported(statistic(function(x) cbind(x, log(x))), n, c(2, digamma(2)))
  exact <- function(shape, rate) {
    n * (shape * log(rate) - lgamma(shape) + shape * digamma(2) - 2 * rate)
  }
  expect_lt(variation_from(sanov(model, known), exact), 1e-4)
})

test_that("ten studies' means give a normal's mean and SD", {
  withr::local_seed(2)
  means <- rnorm(10, 1, 2 / sqrt(50))
  studies <- lapply(means, function(mean) reported(statistic_moments(1), 50, mean))
  fit <- sanov(model_normal(seq(0.5, 1.5, by = 0.1), seq(0.6, 6, by = 0.3)), studies)
  exact <- function(mean, sd) sum(dnorm(means, mean, sd / sqrt(50), TRUE))
  expect_lt(variation_from(fit, exact), 1e-4)
})

test_that("bins are as exact as distribution functions, far into a tail", {
  breaks <- c(0, 1e-30, 1, 2, 900, Inf)
  counts <- c(1, 20, 12, 7, 1)
  shares <- counts / sum(counts)
  tails <- pgamma(breaks, 0.5, lower.tail = FALSE, log.p = TRUE)
  log_mass <- c(pgamma(1e-30, 0.5, log.p = TRUE), log(-diff(exp(tails)))[2:4], tails[[5]])
  expect_equal(
    divergence(model_gamma(0.5, 1), reported_counts(counts, breaks)),
    sum(shares * (log(shares) - log_mass)),
    tolerance = 1e-12
  )
  for (right in c(TRUE, FALSE)) {
    fit <- sanov(model_poisson(1:6), reported_counts(c(9, 4), c(-1, 3, Inf), right))
    below <- function(lambda) ppois(2 + right, lambda)
    expect_lt(variation_from(fit, function(lambda) dbinom(9, 13, below(lambda), TRUE)), 1e-12)
  }
  expect_sanov_error(sanov(model_poisson(1:6), reported_counts(c(9, 4), c(-1, 3, Inf))), "right")
})

test_that("raw continuous data give the exact posterior, with the best value at distance zero", {
  x <- c(0.2, 0.2, 1.5, 2.9)
  fit <- sanov(model_logistic(-2:3, 1:2, continuous(0, 3)), x)
  expect_lt(variation_from(fit, function(location, scale) {
    sum(dlogis(x, location, scale, TRUE)) - 4 * log(diff(plogis(c(0, 3), location, scale)))
  }), 1e-12)
  expect_equal(min(as.data.frame(fit)$divergence), 0)
})

test_that("raw counts keep their absolute distance", {
  x <- c(7, 1, 1, 2e6)
  shares <- c(1, 2, 1) / 4
  expect_equal(
    divergence(model_negbinomial(2, mu = 5), x),
    sum(shares * (log(shares) - dnbinom(unique(x), 2, mu = 5, log = TRUE)))
  )
})

test_that("data that the support cannot hold are refused by name", {
  expect_sanov_error(sanov(model_gamma(1:2, 1), c(1, -2)), "`data` holds -2, off the support")
  expect_sanov_error(sanov(model_poisson(1:2), c(1, 2.5)), "2.5, off the support")
  expect_sanov_error(sanov(model_gamma(c(0.5, 2), 1), c(0, 1)), "`data` holds 0, .* infinite")
  expect_sanov_error(sanov(model_normal(0:1, 1), reported_counts(c(`1` = 3, `2` = 4))), "points")
  expect_sanov_error(
    sanov(model_gamma(1:2, 1), reported(statistic_moments(1), 10, -1)), "No parameter value"
  )
})

test_that("a sketch of no data gives the prior", {
  expect_equal(posterior_of(model_normal(1:4, 1), sketch(NULL, statistic_moments(2))), rep(0.25, 4))
})

test_that("a stream that forgets may be stuck at one value", {
  model <- model_normal(seq(1, 3, by = 0.1), c(0.5, 1))
  fit <- sanov(model, sketch(rep(2.1, 12), statistic_moments(2), forget = 0.9))
  exact <- function(mean, sd) sum(0.9^(0:11)) * dnorm(2.1, mean, sd, TRUE)
  expect_lt(variation_from(fit, exact), 1e-8)
})

test_that("two components of one observation give it away", {
  h <- statistic(function(x) cbind(atan(x - 2), abs(x - 2.5)))
  fit <- sanov(model_lognormal(seq(-1, 3, by = 0.25), c(0.5, 1)), sketch(5, h))
  expect_lt(variation_from(fit, function(meanlog, sdlog) dlnorm(5, meanlog, sdlog, TRUE)), 0.01)
})
