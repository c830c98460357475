test_that("the type is the share of each value", {
  expect_equal(empirical_type(c(3, 1, 3, NA, 3), 1:3), c("1" = 0.25, "2" = 0, "3" = 0.75))
  expect_equal(empirical_type(c("b", "a")), c(a = 0.5, b = 0.5))
  expect_equal(empirical_type(factor("a", c("b", "a"))), c(b = 0, a = 1))
})

test_that("the second-order type is the share of each transition, as [from, to]", {
  withr::local_seed(1)
  x <- sample(3, 41, replace = TRUE)
  expected <- unclass(table(from = x[-41], to = x[-1])) / 40
  expect_equal(empirical_type(x, 1:3, order = 1), expected)
  expect_equal(empirical_type(list(x[1:20], x[20:41]), order = 1), expected)
})

test_that("higher orders have a row for each history", {
  type <- empirical_type(c("a", "b", "b", "a"), order = 2)
  expect_identical(dim(type), c(4L, 2L))
  expect_equal(c(type["a -> b", "b"], type["b -> b", "a"]), c(0.5, 0.5))
})

test_that("data with no type are refused", {
  expect_sanov_error(empirical_type(double(), 1:2), "no type")
  expect_sanov_error(empirical_type(c(1, NA, 2), 1:2, order = 1), "2 values in a row")
  expect_sanov_error(empirical_type(3, 1:2), "3, off the support")
})
