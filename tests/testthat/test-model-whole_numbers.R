own_poisson <- function(lambda, support = whole_numbers()) {
  model_iid(function(x, lambda) dpois(x, lambda, log = TRUE), list(lambda = lambda), support)
}

test_that("a user's density on all the counts gives the exact posterior, at any scale", {
  withr::local_seed(1)
  for (truth in c(0.05, 4, 1e5)) {
    x <- rpois(200, truth)
    model <- expect_no_warning(own_poisson(grid_about(1, 1 / sqrt(truth), 200) * truth))
    exact <- function(lambda) sum(dpois(x, lambda, log = TRUE))
    expect_lt(variation_from(sanov(model, x), exact), 1e-4)
    expect_lt(variation_from(sanov(model, sketch(x, statistic_moments(1))), exact), 1e-4)
    expect_lt(variation_from(sanov(model, reported_summary(200, mean = mean(x))), exact), 1e-4)
  }
})

test_that("it has probabilities and draws, with a heavy tail or below zero too", {
  zeta <- model_iid(function(x, power) -power * log(x), list(power = 2), whole_numbers(1))
  expect_equal(c(predict(zeta, x = 1:3)), 6 / pi^2 / (1:3)^2, tolerance = 1e-5)
  both <- model_iid(function(x, rate) -rate * abs(x), list(rate = 1), whole_numbers(-Inf))
  expect_equal(c(predict(both, x = -1:0)), tanh(1 / 2) * exp(-1:0), tolerance = 1e-6)
  for (lambda in c(2, 1e5)) {
    x <- simulate(own_poisson(lambda), seed = 1, n = 4000)[[1]]
    expect_identical(x, round(x))
    expect_lt(abs(mean(x) - lambda), 4 * sqrt(lambda / 4000))
  }
  truncated <- model_poisson(2, whole_numbers(1))
  expect_equal(c(predict(truncated, x = 1:2)), dpois(1:2, 2) / (1 - exp(-2)))
})

test_that("counts can be one of several variables", {
  model <- model_iid(
    function(x, rate) dpois(x$claims, rate * x$years, log = TRUE),
    list(rate = seq(1, 3, by = 0.25)), list(claims = whole_numbers(), years = continuous(1, 2))
  )
  known <- reported(statistic(function(x) cbind(x$claims, x$years)), 30, c(2.9, 1.5))
  fit <- expect_no_warning(sanov(model, known))
  expect_lt(variation_from(fit, function(rate) 87 * log(rate) - 45 * rate), 1e-3)
})

test_that("misuse is an error that says what to do", {
  expect_error(whole_numbers(0.5), "lower", class = "sanov_error")
  expect_error(whole_numbers(3, 1), "below", class = "sanov_error")
  expect_error(model_poisson(whole_numbers(1, 5)), "grid", class = "sanov_error")
  expect_error(model_normal(0, 1, whole_numbers()), "model_iid", class = "sanov_error")
  expect_error(
    model_markov(function(from, to, a) -a * to, list(a = 1), whole_numbers()), "points",
    class = "sanov_error"
  )
  expect_error(sanov(own_poisson(1:2), c(1, 2.5)), "2.5", class = "sanov_error")
  expect_output(print(whole_numbers()), "whole numbers from 0 to Inf")
})
