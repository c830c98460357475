test_that("a statistic's jumps are found, however narrow or far out", {
  withr::local_seed(1)
  x <- c(rnorm(300, 2), 2.0005, 31)
  breaks <- c(-Inf, 1, 2, 2.001, 3, 30, Inf)
  model <- model_normal(c(1.8, 2, 2.2), c(0.9, 1.2))
  exact <- divergence(model, sketch(x, statistic_bins(breaks)))
  expect_equal(divergence(model, sketch(x, statistic(function(x) cut(x, breaks)))), exact)
})

test_that("jumps at no number that the function names are found too", {
  x <- c(rep(0.5, 7), rep(3, 5), -4)
  model <- model_cauchy(0:2, 1)
  hidden <- statistic(function(x) cbind(x^3 < 2, exp(pmin(x, 50)) < 0.3))
  exact <- divergence(model, sketch(x, statistic_bins(c(-Inf, log(0.3), 2^(1 / 3), Inf))))
  expect_equal(divergence(model, sketch(x, hidden)), exact, tolerance = 1e-7)
})

test_that("a density's own edge is found", {
  uniform <- function(x, top) ifelse(x < top, 0, -Inf)
  model <- model_iid(uniform, list(top = 2:4 / 1.1), continuous(0, 9))
  fit <- sanov(model, c(0.3, 2.1, 1))
  expect_lt(variation_from(fit, function(top) if (top > 2.1) -3 * log(top) else -Inf), 1e-8)
})
