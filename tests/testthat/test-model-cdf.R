own_weibull <- function(support = continuous(0, Inf), shift = 0,
                        cdf = function(x, k, s) pweibull(x, k, s)) {
  model_iid(
    function(x, k, s) dweibull(x, k, s, log = TRUE) + shift, list(k = 1:3, s = 2:5), support,
    cdf = cdf
  )
}

test_that("a distribution function gives the family's own posterior, truncated or not", {
  x <- qweibull(ppoints(40, 0.5) * 0.8 + 0.15, 2, 3)
  samples <- list(x, sketch(x, statistic_bins(c(0, 2, 3, 25, Inf))), summary_of(x, five_numbers))
  for (support in list(continuous(0, Inf), continuous(1, 30))) {
    for (data in samples) {
      expect_equal(
        sanov(own_weibull(support), data)$posterior,
        sanov(model_weibull(1:3, 2:5, support), data)$posterior
      )
    }
  }
})

test_that("bands then need no density, except in a tail that the function cannot resolve", {
  calls <- 0
  log_density <- function(x, rate) {
    calls <<- calls + 1
    dexp(x, rate, log = TRUE)
  }
  model <- model_iid(
    log_density, list(rate = 1:3), continuous(0, Inf), cdf = function(x, rate) pexp(x, rate)
  )
  calls <- 0
  divergence(model, reported_counts(c(5, 3), c(0, 1, Inf)))
  expect_identical(calls, 0)
  expect_equal(
    divergence(model, reported_counts(c(0, 3), c(0, 50, Inf))), 50 * 1:3, tolerance = 1e-6
  )
})

test_that("a distribution function that is not the density's is refused", {
  expect_sanov_error(own_weibull(shift = log(2)), "not the integral.*0.5 times")
  expect_sanov_error(own_weibull(cdf = function(x, k, s) pgamma(x, k, s)), "not the integral")
  expect_sanov_error(own_weibull(cdf = function(x, k, s) x), "must return a probability")
  expect_sanov_error(own_weibull(cdf = function(x) x), "`cdf` takes")
  expect_sanov_error(own_weibull(1:5), "one range")
})
