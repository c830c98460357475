test_that("a log density needs no constant, and may be -Inf", {
  model <- model_iid(
    function(x, lambda, top) ifelse(x > top, -Inf, x * log(lambda) - lfactorial(x) + 1e3 * lambda),
    list(lambda = 1:2, top = 3), 0:5
  )
  expect_equal(unname(predict(model, 2.5)[, 1]), c(dpois(0:3, 2.5) / ppois(3, 2.5), 0, 0))
})

test_that("supports and parameters may be labels, or several variables", {
  model <- model_iid(
    function(x, side) log(ifelse(x$coin == side, 3, 1) * x$die),
    list(side = c("h", "t")), list(coin = c("h", "t"), die = 1:2)
  )
  expect_equal(unname(predict(model, "t")[, 1]), c(1, 3, 2, 6) / 12)
})

test_that("a large table is evaluated in bounded batches that cover the grid", {
  model <- model_iid(function(x, a) a * x / 1e5, list(a = 1:25), seq_len(1e5))
  cells <- core_cells(model)
  evaluate <- cells$log_weights
  asked <- list()
  cells$log_weights <- function(thetas) {
    asked[[length(asked) + 1]] <<- thetas[, 1]
    evaluate(thetas)
  }
  table <- core_cell_table(cells, model_thetas(model))
  expect_equal(table[1e5, ] - table[5e4, ], 1:25 / 2)
  expect_lt(max(lengths(asked)) * 1e5, 1e6)
  expect_equal(unlist(asked), 1:25)
})

test_that("a faulty log density is reported with the place where it fails", {
  build <- function(f) model_iid(f, list(a = 1:2), 0:2)
  expect_sanov_error(build(function(x, b) x), "function\\(x, a\\)")
  expect_sanov_error(build(function(x, a) sum(x)), "must return 3 numbers")
  expect_sanov_error(build(function(x, a) 1 / x), "returned Inf for \"0\" at a = 1")
  expect_sanov_error(build(function(x, a) stop("no luck")), "no luck")
  expect_sanov_error(predict(build(function(x, a) x / (a - 2))), "NaN for \"0\" at a = 2")
  expect_sanov_error(build("dnorm"), "must be a function")
  expect_sanov_error(model_markov(function(x, a) x, list(a = 1), 1:2), "function\\(from, to, a\\)")
})

test_that("a chain's density is normalised over the next value", {
  model <- model_markov(function(from, to, a) log(from + a * to), list(a = 1:2), 1:3)
  weights <- outer(1:3, 2 * (1:3), `+`)
  expect_equal(unname(predict(model, 2)), weights / rowSums(weights))
})

test_that("above order 1, the lags come latest first", {
  model <- model_markov(
    function(from, to, p) log(ifelse(to == from[, 2], p, 1 - p)), list(p = 0.9), c("a", "b"), 2
  )
  expect_equal(
    predict(model)[, "a"], c("a -> a" = 0.9, "a -> b" = 0.9, "b -> a" = 0.1, "b -> b" = 0.1)
  )
})
