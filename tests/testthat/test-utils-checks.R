test_that("a missing argument is a sanov_error", {
  expect_sanov_error(model_ar(0, support = 1:3), "`scale` is missing")
  expect_sanov_error(model_iid(function(x, a) x, list(a = 1)), "`support` is missing")
  expect_sanov_error(model_binomial(prob = 0.5), "`size` is missing")
  expect_sanov_error(model_iid(function(x, a) x), "`parameters` is missing")
  expect_sanov_error(model_table(), "`p` is missing")
  expect_sanov_error(statistic(), "`f` is missing")
  expect_sanov_error(statistic_bins(), "`breaks` is missing")
  expect_sanov_error(statistic_type(), "`model` is missing")
  expect_sanov_error(sketch(), "`x` is missing")
  expect_sanov_error(reported(statistic_moments(1), value = 1), "`n` is missing")
  expect_sanov_error(relative_entropy(1), "`s` is missing")
})

test_that("a misspelt argument is not swallowed", {
  expect_sanov_error(predict(model_binomial(2, 0.5), newdata = 1), "newdata")
  expect_sanov_error(predict(statistic_moments(), 1:3, 4), "unnamed")
})

test_that("single values are checked for type, length and range", {
  for (degree in list(0, 1.5, NA, NaN, Inf, "2", 1:2, NULL)) {
    expect_sanov_error(statistic_moments(degree), "`degree` must be a whole number")
  }
  expect_sanov_error(statistic_bins(0:1, right = NA), "`right` must be TRUE or FALSE, not NA")
  expect_sanov_error(model_ar(0, 1, noise = "t", support = 1:2), "`noise` must be one of .*\"t\"")
})

test_that("values and bounds become one interval for each component", {
  expect_identical(
    resolve_bounds(c(1, NA, NA), c(0, 0, -Inf), 5, 3L),
    list(lower = c(1, 0, -Inf), upper = c(1, 5, 5))
  )
  expect_sanov_error(resolve_bounds(NULL, 2, 1, 1L), "`lower` .* no greater than `upper`, not 2")
  expect_sanov_error(resolve_bounds(3, 0, 1, 1L), "`value` .* not 3")
  expect_sanov_error(resolve_bounds(NaN, 0, 1, 1L), "NaN")
  expect_sanov_error(resolve_bounds(NULL, NA, 1, 1L), "`lower` .* NA")
  expect_sanov_error(resolve_bounds(1:2, 0, 5, 3L), "3 components")
})
