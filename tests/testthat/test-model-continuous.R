test_that("a range checks its ends", {
  expect_identical(unclass(continuous(0L, Inf)), list(lower = 0, upper = Inf, log = FALSE))
  expect_sanov_error(continuous(2, 1), "must be below")
  expect_sanov_error(continuous(0, 1, log = TRUE), "above 0")
  expect_sanov_error(continuous(c(0, 1)), "one number")
  expect_sanov_error(continuous(0), "upper")
  expect_sanov_error(continuous(NA_real_, 1), "lower")
  expect_output(print(continuous(0.1, 10, log = TRUE)), "from 0.1 to 10, on a log scale")
})

test_that("a parameter's range must be valid for its family", {
  expect_sanov_error(model_ar(continuous(0, Inf), 1), "finite range")
  expect_sanov_error(model_normal(0, continuous(-Inf, Inf)), "positive numbers")
  expect_sanov_error(model_normal(0, continuous(-1, 1), -3:3), "positive numbers")
  expect_sanov_error(model_binomial(continuous(2, 10), 0.5), "whole numbers")
  expect_sanov_error(model_binomial(4, continuous(0, 2)), "from 0 to 1")
  expect_named(continuous_parameters(model_normal(1:2, continuous(0, 1), -3:3)), "sd")
})

test_that("a continuous parameter has no default values", {
  model <- model_binomial(2, continuous(0, 1))
  expect_sanov_error(predict(model), "`at` is needed")
  expect_equal(as.vector(predict(model, at = 0.3)), dbinom(0:2, 2, 0.3))
})
