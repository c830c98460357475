prior_of <- function(parameters, prior) {
  as.data.frame(fit_with_posterior(parameters, prior))$prior
}

test_that("the default prior is uniform and weights are normalised", {
  expect_equal(prior_of(list(a = c(1, 10, 100)), NULL), rep(1 / 3, 3))
  expect_equal(prior_of(list(a = 1:3), c(2, 0, 6)), c(0.25, 0, 0.75))
  expect_equal(prior_of(list(a = 1:2), c(1e308, 1e308)), c(0.5, 0.5))
  expect_equal(prior_of(list(a = 1:2, b = 1:2), matrix(1:4, 2)), 1:4 / 10)
})

test_that("a density is weighted by the width of each cell", {
  even <- seq(-2, 2, by = 0.5)
  expect_equal(prior_of(list(a = even), function(a) dnorm(a)), dnorm(even) / sum(dnorm(even)))
  expect_equal(prior_of(list(a = 10^(-2:2)), function(a) 1 / a), rep(0.2, 5))
  expect_equal(prior_of(list(a = c(3, -1, 0)), function(a) 1), c(3, 1, 2) / 6)
  expect_equal(prior_of(list(a = 1:2, b = c(1, 10, 100)), function(b) 1 / b), rep(1 / 6, 6))
})

test_that("scattered values have no cells", {
  scattered <- data.frame(a = c(1, 2, 9), b = c(5, 3, 4))
  expect_equal(prior_of(scattered, function(a, b) a), c(1, 2, 9) / 12)
})

test_that("a density takes parameters by name, fixed ones too, and need not be vectorised", {
  parameters <- list(a = 1:2, b = 1:2, c = 10)
  expect_equal(prior_of(parameters, function(c, b) b + c), c(11, 11, 12, 12) / 46)
  expect_equal(prior_of(parameters, function(a, b, power = 1) max(a, b)^power), c(1, 2, 2, 2) / 7)
  expect_equal(prior_of(parameters, function(...) list(...)$a), c(1, 2, 1, 2) / 6)
})

test_that("named weights are matched to labels", {
  expect_equal(prior_of(list(kind = c("x", "y")), c(y = 3, x = 1)), c(0.25, 0.75))
  expect_sanov_error(prior_of(list(kind = c("x", "y")), c(y = 3, z = 1)), "z")
})

test_that("bad priors are refused with the cause", {
  refuses <- function(prior, cause) {
    expect_sanov_error(prior_of(list(a = 0:2), prior), cause)
  }
  refuses(1:2, "2 weights.*3 values")
  refuses(c(1, -1, 1), "-1 for a = 1")
  refuses(c(1, 1, NaN), "NaN for a = 2")
  refuses(numeric(3), "zero on the whole grid")
  refuses("flat", "flat")
  refuses(function(a) 1 / a, "Inf for a = 0")
  refuses(function(b) b, "`b`")
  refuses(function(a) stop("{broken}"), "[{]broken[}]")
  refuses(function(a) c(1, 1), "2 weights")
})
