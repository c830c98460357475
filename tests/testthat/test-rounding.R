# At n = 1e9 an error of 1e-12 in D moves the posterior by a part in a thousand. Each grid spans a
# few posterior standard deviations, so that such an error would show.
n <- 1e9

around <- function(centre, sd) {
  centre + sd * seq(-5, 5, by = 0.125)
}

expect_unmoved <- function(model, data, log_likelihood, ...) {
  exact <- from_log_weights(log_likelihood)
  expect_lt(max(exact), 0.5)
  expect_lt(total_variation(posterior_of(model, data, ...), exact), 1e-3)
}

test_that("rounding does not move the posterior from a sufficient statistic", {
  lambda <- around(3.2, sqrt(3.2 / n))
  known <- reported(statistic(function(x) x), n, 3.2)
  expect_unmoved(model_poisson(lambda, 0:60), known, dpois(3.2 * n, lambda * n, log = TRUE))
})

test_that("rounding does not move the posterior from counts that the model misfits", {
  counts <- c(2, 1, 4, 3) * n / 10
  prob <- around(0.6, sqrt(0.24 / (3 * n)))
  exact <- dbinom(1.8 * n, 3 * n, prob, log = TRUE)
  model <- model_binomial(3, prob)
  expect_unmoved(model, sketch(0:3, statistic_type(model), weights = counts), exact)
  expect_unmoved(model, sketch(0:3, statistic_moments(2), weights = counts), exact)
})

test_that("rounding does not move the posterior of a misfitting model outside any family", {
  points <- seq(-20, 20, length.out = 50)
  h <- function(x) cbind(atan(x - 1), 1 / (1 + (x - 1)^2))
  value <- c(0.1, 0.45)
  centred <- sweep(h(points), 2, value)
  # Theorem 2 by plain Newton steps, far past convergence.
  rate <- function(location) {
    p <- prop.table(dcauchy(points, location, 2))
    multipliers <- c(0, 0)
    for (step in 1:30) {
      tilted <- cov.wt(centred, p * exp(drop(centred %*% multipliers)), method = "ML")
      multipliers <- multipliers - solve(tilted$cov, tilted$center)
    }
    -log(sum(p * exp(centred %*% multipliers)))
  }
  best <- optimize(rate, c(0, 3), tol = 1e-9)
  expect_gt(best$objective, 1e-3)
  location <- around(best$minimum, 3 / sqrt(n))
  expect_unmoved(
    model_cauchy(location, 2, points), reported(statistic(h), n, value),
    -n * vapply(location, rate, 0),
    correction = "none"
  )
})

test_that("rounding does not move the posterior of a chain", {
  swaps <- statistic(function(from, to) cbind(from != to, from == 1), order = 1)
  swap <- around(0.3, sqrt(0.21 / n))
  exact <- dbinom(0.3 * n, n, swap, log = TRUE)
  model <- swap_model(swap)
  expect_unmoved(model, reported(swaps, n, c(0.3, 0.6)), exact)
  expect_unmoved(model, reported_counts(rbind(c(4.5, 1.5), c(1.5, 2.5)) * n / 10), exact)
  paths <- list(c(1, 1, 1), c(1, 2, 1), c(2, 2, 1), c(2, 2, 2))
  expect_unmoved(model, sketch(paths, swaps, weights = c(4, 2, 2, 2) * n / 20), exact)
})
