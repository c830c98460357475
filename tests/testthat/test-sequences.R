transitions <- statistic(function(from, to) paste0(from, to), order = 1)

test_that("a gap splits a sequence", {
  s <- sketch(c(1, 2, NA, 2, 1), transitions)
  expect_identical(nobs(s), 2)
  expect_equal(sketch_means(s), c("12" = 0.5, "21" = 0.5))
  expect_identical(s$ends, sketch(list(1:2, 2:1), transitions)$ends)
})

test_that("a sequence too short for a transition leaves no trace", {
  expect_identical(sketch(list(3, 1:2, NULL), transitions), sketch(1:2, transitions))
  expect_identical(nobs(sketch(1, transitions)), 0)
  expect_identical(nobs(sketch(list(), transitions)), 0)
})

test_that("sequences may be strings, or factors with different levels", {
  paths <- list(c("b", "a"), c("c", "b", "b"))
  expected <- sketch(paths, transitions)
  expect_identical(sketch(lapply(paths, factor), transitions), expected)
  expect_identical(sketch(list(factor(paths[[1]]), paths[[2]]), transitions), expected)
  expect_sanov_error(sketch(list(1:2, c("a", "b")), transitions), "different kinds")
})

test_that("a long data frame is put in order, for any kind of time", {
  expected <- sketch(list(c(1, 2, 2), c(3, 1)), transitions)
  ticks <- c(1, 2, 0, 0, 1)
  start <- as.POSIXct("2024-03-01", tz = "UTC")
  for (time in list(ticks, ticks / 10, as.Date(start) + ticks, start + ticks / 10)) {
    data <- data.frame(id = c("v", "u", "u", "v", "u"), time, state = c(1, 2, 1, 3, 2))
    expect_same_sketch(sketch(data, transitions, order_by = "time", group_by = "id"), expected)
  }
  expect_same_sketch(sketch(c(1, 3, 2, 1, 2), transitions, group_by = c(1, 2, 1, 2, 1)), expected)
})

test_that("a gap beyond the step splits a sequence", {
  data <- data.frame(day = as.Date("2024-01-01") + c(0, 7, 21, 27), state = 1:4)
  expected <- sketch(list(1:2, 3:4), transitions)
  for (step in list(7, as.difftime(1, units = "weeks"))) {
    expect_same_sketch(sketch(data, transitions, order_by = "day", step = step), expected)
  }
  expect_sanov_error(sketch(data, transitions, order_by = "day"), "uneven.* from 6 to 14")
})

test_that("unclear times and groups are refused", {
  by_time <- function(time, ...) sketch(data.frame(time, state = 1:3), transitions, ...)
  expect_sanov_error(by_time(c(1, 2, 2), order_by = "time"), "time 2 more than once")
  expect_sanov_error(by_time(c(1, NA, 2), order_by = "time"), "finite times")
  expect_sanov_error(by_time(c("1", "2", "10"), order_by = "time"), "as.Date")
  expect_sanov_error(by_time(1:3, order_by = "time", step = 0), "`step`")
  expect_sanov_error(by_time(1:3, step = 1), "needs `order_by`")
  expect_sanov_error(by_time(c(1, NA, 2), group_by = "time"), "`group_by`")
  expect_sanov_error(by_time(1:3, group_by = list(1, 1, 2)), "numbers or labels")
  expect_sanov_error(sketch(table(1:2, 1:2), transitions), "reported_counts")
})

test_that("weights count whole sequences", {
  expected <- sketch(list(c(1, 2, 2), c(3, 1), c(3, 1)), transitions)
  data <- data.frame(id = c("v", "v", "u", "u", "u"), state = c(3, 1, 1, 2, 2))
  by_id <- function(data, weights) sketch(data, transitions, group_by = "id", weights = weights)
  weighted <- sketch(list(c(1, 2, 2), c(3, 1), 4:5), transitions, weights = c(1, 2, 0))
  expect_same_sketch(weighted, expected)
  expect_same_sketch(by_id(cbind(data, w = c(2, 2, 1, 1, 1)), "w"), expected)
  expect_same_sketch(by_id(data, c(u = 1, v = 2)), expected)
  expect_sanov_error(by_id(data, 1:2), "Name the weights")
  expect_sanov_error(by_id(data, 1:5), "same frequency")
  expect_sanov_error(sketch(list(1:2, 1:2), transitions, weights = 1:4), "each of the 2 sequences")
})

test_that("a chain may have several variables", {
  support <- list(a = 1:2, b = c("u", "v"))
  model <- model_markov(function(from, to, k) k * (from$a == to$a), list(k = 1), support)
  h <- statistic(function(from, to) from$b == to$b, order = 1)
  path <- data.frame(a = c(1, 2, 2), b = c("u", "u", "v"))
  constraints <- sample_constraints(sketch(path, h), model)
  expect_equal(constraints$lower, 0.5)
  expect_equal(constraints$ends, list(starts = c(1, 0, 0, 0), finishes = c(0, 0, 0, 1)))
})
