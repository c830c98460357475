expect_divergence <- function(model, h, value, exact) {
  testthat::expect_equal(divergence(model, reported(h, 50, value)), exact, tolerance = 1e-4)
}

test_that("a mean far outside the model's scale has the divergence that theory gives", {
  own <- statistic(function(x) x)
  mirrored <- model_iid(function(x, rate) rate * x, list(rate = 1), continuous(-Inf, 0))
  for (mean in c(1e-200, 1e-40, 1e-20, 1e-10, 1e6, 1e60)) {
    for (shape in c(0.3, 1, 5)) {
      exact <- mean - shape - shape * log(mean / shape)
      expect_divergence(model_gamma(shape, 1), statistic_moments(1), mean, exact)
    }
    expect_divergence(model_gamma(1, 1), own, mean, mean - 1 - log(mean))
    expect_divergence(mirrored, own, -mean, mean - 1 - log(mean))
  }
  for (mean in c(1e-14, 1 - 1e-12)) {
    expect_divergence(model_beta(1, 1), own, mean, -1 - log(min(mean, 1 - mean)))
  }
  expect_divergence(model_poisson(1), own, 1e9, 1e9 * log(1e9) - 1e9 + 1)
})

test_that("so do a spread, a mean log and a bound", {
  for (size in c(1e-40, 1e-6, 1e12)) {
    exact <- size^2 / 2 - 1 / 2 - log(size)
    expect_divergence(model_normal(0, 1), statistic_moments(2), c(0, size^2), exact)
    expect_divergence(model_normal(0, 1), statistic(function(x) x^2), size^2, exact)
    expect_divergence(model_lognormal(0, 1), statistic(log), log(size), log(size)^2 / 2)
  }
  bounded <- reported(statistic_moments(1), 50, upper = 1e-20)
  expect_equal(divergence(model_gamma(1, 1), bounded), -1 - log(1e-20), tolerance = 1e-4)
})

test_that("such data give the exact posterior", {
  shape <- seq(0.5, 0.51, by = 0.001)
  fit <- sanov(model_gamma(shape, 1), reported(statistic_moments(1), 5, 1e-20))
  expect_lt(variation_from(fit, function(shape) dgamma(5e-20, 5 * shape, log = TRUE)), 1e-3)
})
