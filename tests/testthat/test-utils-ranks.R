grades <- function(x) ordered(x, c("low", "medium", "high"))

test_that("an ordered factor compares by its levels, in the data and on the support", {
  h <- statistic(function(x) cbind(top = x >= "medium", rank = as.integer(x)))
  s <- sketch(grades(c("low", "high", "high", "medium")), h)
  expect_equal(sketch_means(s), c(top = 0.75, rank = 2.25))
  expect_equal(sketch_means(update(s, "high")), c(top = 0.8, rank = 2.4))
  expect_equal(c(predict(h, grades("high"))), c(1, 3))
  model <- model_table(c(high = 1, low = 1, medium = 1))
  expect_equal(unname(sample_constraints(s, model)$h), cbind(c(1, 0, 1), c(3, 1, 2)))
})

test_that("it still indexes by name", {
  score <- c(high = 10, medium = 5, low = 1)
  expect_equal(sketch_means(sketch(grades("low"), statistic(function(x) score[x]))), c(h1 = 1))
})

test_that("chains and several variables keep the order too", {
  path <- grades(c("low", "medium", "high", "high"))
  rises <- statistic(function(from, to) to > from, order = 1)
  expect_equal(sketch_means(sketch(list(path, path), rises)), c(h1 = 2 / 3))
  two_back <- statistic(function(from, to) to > from[, 2], order = 2)
  expect_equal(sketch_means(sketch(path, two_back)), c(h1 = 1))
  both <- statistic(function(x) x$k * (x$grade > "medium"))
  expect_equal(sketch_means(sketch(data.frame(k = 1:4, grade = path), both)), c(h1 = 7 / 4))
})

test_that("different orders do not mix", {
  h <- statistic(function(x) x > "low")
  other <- sketch(ordered("low", c("high", "low")), h)
  expect_sanov_error(merge(sketch(grades("low"), h), other), "different levels")
})
