paths_of <- function(data) cbind(do.call(cbind, data$ends$paths$lags), data$ends$paths$count)
rises <- function(order = 1) statistic(function(from, to) to > as.matrix(from)[, 1], order = order)

test_that("a sketch counts its sequences by start, finish and length", {
  data <- sketch(list(c(1, 2, 3), c(1, 1, 3), c(2, NA, 2, 1), 3), rises(), weights = c(1, 4, 2, 1))
  expect_equal(paths_of(data), rbind(c(1, 3, 2, 5), c(2, 1, 1, 2)))
  expect_equal(paths_of(sketch(c(1, 2, 3, 4, 5), rises(2))), cbind(2, 1, 5, 4, 3, 1))
  resumed <- update(sketch(c(1, 2, NA, 3, 1), rises()), 2)
  expect_equal(paths_of(resumed), rbind(c(1, 2, 1, 1), c(3, 2, 2, 1)))
  expect_null(sketch(c(1, 2, 3), rises(), forget = 0.9)$ends$paths)
})

test_that("the paths do not depend on how a panel arrives, in memory or from a database", {
  skip_if_not_installed("RSQLite")
  skip_if_not_installed("dbplyr")
  withr::local_seed(1)
  connection <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite(), ":memory:"))
  lazy <- function(rows) dplyr::copy_to(connection, rows, basename(tempfile()))
  for (order in 1:2) {
    visits <- panel_data(45)
    start <- function(x) {
      sketch(x, rises(order), "state", "day", group_by = "id", weights = "copies", step = 1)
    }
    whole <- start(visits)
    periods <- split(visits, (visits$day - 1) %/% 9)
    expect_identical(Reduce(update, periods, start(NULL))$ends, whole$ends)
    from_tables <- Reduce(update, lapply(periods, lazy), start(NULL))
    expect_identical(from_tables$ends, whole$ends)
    expect_identical(from_tables$tails[c("origin", "steps")], whole$tails[c("origin", "steps")])
    expect_identical(do.call(merge, lapply(split(visits, visits$id), start))$ends, whole$ends)
  }
})

test_that("too many kinds of path are dropped, and the sketch still fits", {
  walks <- function(lengths) sketch(lapply(lengths, rep_len, x = c(1, 2, 3, 3)), rises())
  ends <- list(starts = rep(1, max_paths), finishes = rep(1, max_paths), steps = seq_len(max_paths))
  full <- reported(rises(), sum(ends$steps), 0.3, ends = ends)
  expect_length(full$ends$paths$count, max_paths)
  more <- merge(full, walks(2:3))
  expect_null(more$ends$paths)
  expect_s3_class(sanov(three_state_model(), more), "sanov_fit")
})

test_that("a sketch that was stored without paths goes on, and one sequence needs none", {
  strip <- function(data) {
    data$ends$paths <- data$tails$origin <- data$tails$steps <- NULL
    data
  }
  data <- sketch(c(1, 2, 3, 1, 1), rises())
  for (more in list(2, c(2, 3), rep(1:3, 500))) {
    old <- update(strip(data), more)
    new <- update(data, more)
    expect_same_sketch(old, strip(new))
    expect_identical(posterior_of(three_state_model(), old), posterior_of(three_state_model(), new))
  }
  expect_identical(merge(strip(data), data)$ends, merge(data, data)$ends)
})

test_that("reported steps pair the starts with the finishes", {
  report <- function(steps) {
    reported(rises(), 5, 0.6, ends = list(starts = c(2, 1), finishes = c(1, 3), steps = steps))
  }
  data <- sketch(list(c(2, 3, 1), c(1, 2, 2, 3)), rises())
  expect_equal(report(2:3)$ends, data$ends)
  expect_sanov_error(c(data, report(c(1, 4))), "same `ends`")
  expect_sanov_error(report(3), "adds up to 6")
  expect_sanov_error(report(c(0, 5)), "one positive number")
  expect_sanov_error(report(c(2.5, 2.5)), "ends\\$steps")
})

test_that("a file keeps the paths, and one whose paths do not add up is refused", {
  model <- model_table(list(matrix(0.5, 2, 2)), support = c("a", "b"))
  data <- sketch(list(c("a", "b", "b"), c("b", "a")), statistic_type(model))
  path <- withr::local_tempfile()
  write_sketch(data, path)
  expect_identical(read_sketch(path), data)
  data$ends$paths$lags[[3L]] <- c(2, 2)
  write_sketch(data, path)
  expect_sanov_error(read_sketch(path), "do not add up")
})

test_that("one value at a time gives the paths of all at once", {
  withr::local_seed(2)
  h <- statistic_type(three_state_model())
  for (missing in c("ignore", "worst_case")) {
    x <- c(NA, with_gaps(as.double(sample(3, 80, TRUE)), 12))
    stream <- Reduce(update, x, sketch(NULL, h, missing = missing))
    expect_identical(stream$ends, sketch(x, h, missing = missing)$ends)
  }
})
