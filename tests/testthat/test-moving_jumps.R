test_that("a density's total follows an edge, a jump or a kink that moves with a parameter", {
  at <- data.frame(b = withr::with_seed(1, runif(200, 0.5, 2)))
  total_error <- function(log_density, support, exact) {
    model <- model_iid(log_density, list(b = continuous(0.5, 2)), support)
    max(abs(function_log_totals(model, at) - log(exact)))
  }
  expect_lt(total_error(function(x, b) log(x < b), continuous(0, 10), at$b), 1e-6)
  step <- sqrt(2 * pi) * (pnorm(at$b) + exp(1) * pnorm(-at$b))
  expect_lt(total_error(function(x, b) (x > b) - x^2 / 2, whole_line(), step), 1e-6)
  # A kink can pass for smooth, and its error is then underestimated.
  expect_lt(total_error(function(x, b) -abs(x - b), whole_line(), 2), 1e-5)
})

test_that("a uniform's edge has its exact posterior from raw data", {
  x <- withr::with_seed(1, runif(500, 0, 3))
  model <- model_iid(function(x, b) log(x < b), list(b = continuous(1, 6)), continuous(0, 10))
  # It is Pareto, above the largest observation.
  expect_equal(coef(sanov(model, x))[[1]] / max(x) - 1, 1 / 498, tolerance = 1e-3)
})

test_that("it has it from a maximum too, and the usual one from the mean of a huge sample", {
  uniform <- function(b) {
    model_iid(function(x, b) dunif(x, 0, b, log = TRUE), list(b = b), continuous(0, Inf))
  }
  fit <- sanov(uniform(seq(2.91, 4, length.out = 60)), reported_summary(20, max = 2.9))
  expect_lt(variation_from(fit, function(b) -20 * log(b)), 1e-4)
  fit <- sanov(uniform(continuous(1, 6)), reported(statistic_moments(1), 1e6, 1.5))
  expect_equal(sqrt(vcov(fit)[[1]]) * sqrt(1e6 / 3), 1, tolerance = 0.005)
})
