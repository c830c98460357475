test_that("a sketch's size does not grow with the data", {
  size <- function(n, h) length(serialize(sketch(rep_len(c(1, 2, 3), n), h), NULL))
  iid <- c(statistic_moments(), statistic(function(x) factor(x)), statistic_type(die_model()))
  expect_identical(size(1e5, iid), size(10, iid))
  expect_identical(size(1e5, changes_statistic()), size(10, changes_statistic()))
})

test_that("a sketch of no data knows nothing", {
  s <- sketch(NULL, c(statistic_moments(1), statistic(sqrt)))
  expect_identical(nobs(s), 0)
  expect_identical(as.data.frame(s), data.frame(name = "x", lower = -Inf, upper = Inf))
  expect_identical(sample_constraints(s, die_model())$n, 0)
  expect_output(print(sketch(c(NA, NA), statistic_moments())), "0 observations.*dropped: 2")
})

test_that("a bare column name, and a sketch given as data, are explained", {
  h <- statistic_moments()
  expect_error(sketch(faithful, h, column = waiting), "`column`.*in quotes", class = "sanov_error")
  expect_error(update(sketch(1, h), sketch(2, h)), "merge", class = "sanov_error")
})
