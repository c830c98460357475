test_that("a statistic's jump across two variables is followed", {
  plane <- list(a = whole_line(), b = whole_line())
  model <- model_iid(function(x, m) -((x$a - m)^2 + x$b^2) / 2, list(m = 0:8 / 20), plane)
  fit <- sanov(model, reported(statistic(function(x) x$a > x$b), 1000, 0.56))
  expect_lt(variation_from(fit, function(m) dbinom(560, 1000, pnorm(m / sqrt(2)), TRUE)), 1e-3)
})

test_that("so is the edge of a density on a triangle", {
  quadrant <- list(a = continuous(0, Inf), b = continuous(0, Inf))
  rate <- grid_about(1, 1, 2000)
  model <- model_iid(function(x, rate) log(x$a < x$b) - rate * x$b, list(rate = rate), quadrant)
  b <- withr::with_seed(1, rgamma(2000, 2))
  x <- data.frame(a = b / 2, b = b)
  exact <- function(rate) sum(dgamma(b, 2, rate, log = TRUE))
  expect_lt(variation_from(sanov(model, x), exact), 1e-3)
  expect_lt(variation_from(sanov(model, sketch(x, statistic(function(x) x$b))), exact), 1e-3)
})
