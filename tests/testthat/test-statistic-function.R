test_that("a function may return a vector, a matrix, a data frame or logicals", {
  x <- c(1, 2, 6)
  means <- function(f, x) sketch_means(sketch(x, statistic(f)))
  expect_equal(means(identity, x), c(h1 = 3))
  expect_equal(means(function(x) cbind(x, x > 1), x), c(x = 3, h2 = 2 / 3))
  expect_equal(means(function(x) data.frame(a = x, b = -x), x), c(a = 3, b = -3))
  expect_equal(means(function(x) sapply(1:2, function(j) x^j), 3), c(h1 = 3, h2 = 9))
  expect_equal(means(function(x) x * x, 100000L), c(h1 = 1e10))
})

test_that("a function that fails or returns the wrong thing is reported", {
  try_function <- function(f) sketch(c(0, 1, 2), statistic(f))
  expect_sanov_error(try_function(function(x) cbind(x, log(x))), "-Inf at \"0\"")
  expect_sanov_error(try_function(function(x) (x - 1) / (x - 1)), "NaN at \"1\"")
  expect_sanov_error(try_function(function(x) cut(x, 0:2)), "NA at \"0\"")
  expect_sanov_error(try_function(mean), "returned 1 for 3 values")
  expect_sanov_error(try_function(function(x) c(x, x^2)), "length 6")
  expect_sanov_error(try_function(function(x) rbind(x, x^2)), "2 by 3")
  expect_sanov_error(try_function(as.list), "list")
  expect_sanov_error(try_function(function(x) NULL), "NULL")
  expect_sanov_error(statistic(function(x) x, order = 1), "function\\(from, to\\)")
})

test_that("levels are aligned by name with the support, where unseen ones have share zero", {
  h <- statistic(function(x) c("low", "mid", "high")[(x + 1) %/% 2])
  constraints <- sample_constraints(sketch(c(6, 5, 5, 3), h), die_model())
  expect_equal(constraints$share[constraints$group], c(0, 0, 0.25, 0.25, 0.75, 0.75))
  expect_sanov_error(sample_constraints(sketch(6, h), model_table(1:4)), "\"high\"")
})

test_that("a selected level leaves the others unknown", {
  h <- statistic(function(x) c("low", "mid", "high")[(x + 1) %/% 2])
  for (s in list(sketch(c(6, 5, 5, 3), h)["mid"], reported(h, 4, c(mid = 0.25)))) {
    constraints <- sample_constraints(s, die_model())
    expect_equal(constraints$share[constraints$group], c(0.75, 0.75, 0.25, 0.25, 0.75, 0.75))
  }
  expect_sanov_error(sample_constraints(reported(h, 4, c(mod = 0.25)), die_model()), "\"mod\"")
})

test_that("a function sees the support in the form in which it saw the data", {
  score <- c("0" = 5, "1" = 7)
  s <- sketch(c("1", "0"), statistic(function(x) score[x]))
  expect_equal(c(sample_constraints(s, model_binomial(1, 0.5))$h), c(5, 7))

  model <- model_table(1:4, support = list(a = 1:2, b = c(10, 20)))
  s <- sketch(data.frame(b = 10, a = 2), statistic(function(x) x[[1]]))
  expect_equal(c(sample_constraints(s, model)$h), c(10, 10, 20, 20))
})

test_that("means are good to a few ulps however long the sample", {
  x <- rep(c(0.1, 0.7), 250000)
  means <- sketch_means(sketch(x, statistic(function(x) cbind(x, 0.1))))
  expect_equal(unname(means), c(0.4, 0.1), tolerance = 8 * .Machine$double.eps)
})
