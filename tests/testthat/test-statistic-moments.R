test_that("a sketch speaks in plain powers", {
  x <- c(-1, 2, 2.5, 7)
  expected <- c(x = mean(x), "x^2" = mean(x^2), "x^3" = mean(x^3))
  s <- sketch(x, statistic_moments(3))
  expect_equal(sketch_means(s), expected)
  expect_equal(sketch_means(s[c(3, 1)]), expected[c(3, 1)])
  expect_equal(sketch_means(reported(statistic_moments(3), 4, expected)), expected)
  expect_identical(s[1:2]$statistic, statistic_moments(2))
})

test_that("a large mean does not cancel the variance, whole or merged from parts", {
  x <- 1e9 + c(1, 2, 3)
  h <- statistic_moments(2)
  model <- model_table(rep(1, 3), support = x)
  for (s in list(sketch(x, h), merge(sketch(x[3], h), sketch(x[1:2], h)))) {
    constraints <- sample_constraints(s, model)
    expect_equal(constraints$h, cbind(-1:1, c(1, 0, 1)))
    expect_equal(constraints$lower, c(0, 2 / 3), tolerance = 1e-12)
    expect_output(print(s), "Mean 1000000002, SD 1\n")
  }
})

test_that("powers that are no prefix, or only bounded, stay plain", {
  s <- sketch(c(1, 3), statistic_moments(2))
  expect_equal(sample_constraints(s[2], die_model())[c("h", "lower")], list(
    h = cbind((1:6)^2), lower = 5
  ))
  bounded <- reported(statistic_moments(2), 2, c(4, NA), upper = c(Inf, 21))
  expect_equal(as.data.frame(merge(s, bounded))$upper, c(3, 13))
})

test_that("moments need one numeric variable whose powers are finite", {
  expect_sanov_error(sketch(c("a", "b"), statistic_moments()), "numbers, not \"a\"")
  expect_sanov_error(sketch(cbind(a = 1, b = 2), statistic_moments()), "one variable")
  expect_sanov_error(sketch(c(0, 1e200), statistic_moments()), "overflow")
})
