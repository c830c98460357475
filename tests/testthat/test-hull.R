test_that("a sample too small to leave the hull's boundary gives the exact posterior", {
  model <- model_cauchy(-2:2, 1:2)
  ratios <- statistic_log_ratios(model, expand.grid(location = c(-3, 0, 3), scale = c(1, 3)))
  powers <- statistic(function(x) outer(atan(x), 1:4, `^`))
  for (x in list(0.7, c(-0.4, 2.2))) {
    h <- if (length(x) == 1L) ratios else powers
    exact <- function(location, scale) sum(dcauchy(x, location, scale, TRUE))
    expect_lt(variation_from(sanov(model, sketch(x, h)), exact), 1e-3)
  }
})

test_that("data far beyond every model, or at the edge of the support, stay feasible", {
  far <- reported(statistic(function(x) cbind(x, x^2)), 50, c(1000, 1000^2 + 4))
  expect_equal(divergence(model_normal(0, 2), far), 1000^2 / 8, tolerance = 1e-8)
  near <- reported(statistic(function(x) x), 50, 1e-8)
  expect_equal(divergence(model_gamma(1, 1), near), -log(1e-8) - 1, tolerance = 1e-6)
})

test_that("an impossible sketch stays impossible", {
  negative_variance <- reported(statistic(function(x) cbind(x, x^2)), 50, c(1, 0.99))
  expect_equal(divergence(model_normal(0:1, 1), negative_variance), c(Inf, Inf))
})

test_that("rounding cannot move means off a face where the statistic is linear", {
  mixing <- withr::with_seed(1, matrix(rnorm(20), 5) / 30)
  bends <- function(x) 1 + abs(outer(x, c(-51, 2.6, 9.7, 55, 77), "-")) %*% mixing
  x <- withr::with_seed(1, 3 + rexp(1000) - rexp(1000))
  # All the data lie below 9.7, so the bend at 2.6 is sufficient for these two scales.
  model <- model_laplace(2.6, c(1.05, 1.1))
  exact <- as.data.frame(sanov(model, x))$posterior
  for (error in c(-1e-14, 0, 1e-14, 1e-12)) {
    known <- reported(statistic(bends), 1000, colMeans(bends(x)) + error * c(1, -1, 1, 1))
    expect_lt(total_variation(posterior_of(model, known), exact), 1e-3)
  }
})
