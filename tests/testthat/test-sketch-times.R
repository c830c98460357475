test_that("a long data frame is put in order, for any kind of time", {
  expected <- sketch(list(c(1, 2, 2), c(3, 1)), each_move())
  ticks <- c(1, 2, 0, 0, 1)
  start <- as.POSIXct("2024-03-01", tz = "UTC")
  for (time in list(ticks, ticks / 10, as.Date(start) + ticks, start + ticks / 10)) {
    data <- data.frame(id = c("v", "u", "u", "v", "u"), time, state = c(1, 2, 1, 3, 2))
    expect_same_sketch(sketch(data, each_move(), order_by = "time", group_by = "id"), expected)
  }
  expect_same_sketch(sketch(c(1, 3, 2, 1, 2), each_move(), group_by = c(1, 2, 1, 2, 1)), expected)
})

test_that("a gap beyond the step splits a sequence", {
  data <- data.frame(day = as.Date("2024-01-01") + c(0, 7, 21, 27), state = 1:4)
  expected <- sketch(list(1:2, 3:4), each_move())
  for (step in list(7, as.difftime(1, units = "weeks"))) {
    expect_same_sketch(sketch(data, each_move(), order_by = "day", step = step), expected)
  }
  expect_sanov_error(sketch(data, each_move(), order_by = "day"), "uneven.* from 6 to 14")
})

test_that("unclear times and groups are refused", {
  by_time <- function(time, ...) sketch(data.frame(time, state = 1:3), each_move(), ...)
  expect_sanov_error(by_time(c(1, 2, 2), order_by = "time"), "time 2 more than once")
  expect_sanov_error(by_time(c(1, NA, 2), order_by = "time"), "finite times")
  expect_sanov_error(by_time(c("1", "2", "10"), order_by = "time"), "as.Date")
  expect_sanov_error(by_time(1:3, order_by = "time", step = 0), "`step`")
  expect_sanov_error(by_time(1:3, step = 1), "needs `order_by`")
  expect_sanov_error(by_time(c(1, NA, 2), group_by = "time"), "`group_by`")
  expect_sanov_error(by_time(1:3, group_by = list(1, 1, 2)), "numbers or labels")
  expect_sanov_error(sketch(table(1:2, 1:2), each_move()), "reported_counts")
})

test_that("times that were rounded to single precision do not split a chain", {
  single <- function(x) readBin(writeBin(x, raw(), size = 4), "double", length(x), size = 4)
  steps <- function(time, step) {
    nobs(sketch(rep(1, length(time)), changes_statistic(), order_by = time, step = step))
  }
  expect_identical(steps(single(1:300 / 10), 0.1), 299)
  expect_identical(steps(single(-1e5:1e5 / 10)[-c(9, 150000)], 0.1), 2e5 - 4)
  # Rounding explains none of these gaps.
  expect_identical(steps(c(1000.1, 1000.20001), 0.1), 0)
  expect_identical(steps(2^23 + c(0, 1001), 1000), 0)
  expect_identical(steps(2^13 + c(0, 2^-9 + 2^-10), 2^-9), 0)
})
