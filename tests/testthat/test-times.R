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
