# Longer than a chunk, with a break in time and a missing value on each side of the border.
long_panel <- function(groups, rows = chunk_rows + 4000) {
  id <- sort(rep_len(seq_len(groups), rows))
  time <- seq_len(rows) + 5 * findInterval(seq_len(rows), c(70, chunk_rows + 3))
  state <- replace(sample(3, rows, TRUE), c(9, chunk_rows + 9), NA)
  data.frame(id = paste0("g", id), time = time, state = state)
}

expect_panel_sketch <- function(kept, data) {
  later <- seq_len(nrow(data))[-1]
  is_step <- data$id[later] == data$id[later - 1] & diff(data$time) == 1
  products <- (data$state[later] * data$state[later - 1]^2)[is_step]
  expect_equal(nobs(kept), sum(!is.na(products)))
  expect_equal(as.data.frame(kept)$lower, mean(products, na.rm = TRUE))
  expect_equal(kept$missing, 2)
}

test_that("long groups give the same sketch in any order of rows", {
  withr::local_seed(1)
  h <- statistic(function(from, to) to * from^2, order = 1)
  for (groups in c(1, 12, 3000)) {
    data <- long_panel(groups)
    settings <- list(
      forget = 1, missing = "ignore", order_by = "time", group_by = "id", step = 1
    )
    whole <- add_chunk(empty_sketch(h), data, settings)
    by_level <- transform(data, id = factor(id, rev(unique(id))))
    for (x in list(data, data[sample(nrow(data)), ], data[order(data$id), ], by_level)) {
      kept <- sketch(x, h, order_by = "time", group_by = "id", step = 1)
      expect_panel_sketch(kept, data)
      expect_equal(kept$ends, whole$ends)
    }
    expect_panel_sketch(sketch(x$state, h, order_by = x$time, group_by = x$id, step = 1), data)
  }
})

test_that("the greatest of many groups goes on after data that were read in chunks", {
  withr::local_seed(1)
  data <- long_panel(3000)
  data$id <- as.double(substring(data$id, 2))
  h <- statistic(function(from, to) to * from^2, order = 1)
  kept <- sketch(head(data, -3), h, order_by = "time", group_by = "id", step = 1)
  expect_panel_sketch(update(kept, tail(data, 3)), data)
})

test_that("forgetting follows the times of long data, and ties are found anywhere", {
  withr::local_seed(1)
  size <- chunk_rows + 100
  x <- rnorm(size)
  weights <- 0.999^(size - seq_len(size))
  for (rows in list(seq_len(size), sample(size))) {
    kept <- sketch(x[rows], statistic_moments(1), order_by = .Date(rows), forget = 0.999)
    expect_equal(as.data.frame(kept)$lower, weighted.mean(x, weights))
  }
  tied <- replace(seq_len(size), chunk_rows + 1, chunk_rows)
  expect_error(
    sketch(x, statistic_moments(1), order_by = tied, forget = 0.999), "65536 more than once",
    class = "sanov_error"
  )
})

test_that("64-bit counts are weights, as a column or a vector, in short and long data", {
  skip_if_not_installed("bit64")
  for (rows in c(4, 2000)) {
    data <- data.frame(x = 1:2, id = rep(seq_len(rows / 2), each = 2))
    data$n <- bit64::as.integer64(rep(3e9, rows))
    for (weights in list("n", data$n)) {
      expect_identical(nobs(sketch(data, statistic_moments(1), "x", weights = weights)), 3e9 * rows)
      chain <- sketch(data, changes_statistic(), "x", group_by = "id", weights = weights)
      expect_identical(nobs(chain), 3e9 * rows / 2)
    }
    chain <- sketch(data$x, changes_statistic(), weights = data$n[1])
    expect_identical(nobs(chain), 3e9 * (rows - 1))
  }
})

test_that("64-bit integers stay with their rows when long data are sorted and cut", {
  skip_if_not_installed("bit64")
  withr::local_seed(1)
  rows <- chunk_rows + 10
  plain <- data.frame(x = rpois(rows, 3), time = sample(rows), n = rpois(rows, 2))
  long <- new_data_frame(lapply(plain, bit64::as.integer64))
  summary <- function(data, ...) sketch(data, statistic_moments(), "x", forget = 0.99999, ...)
  expected <- summary(plain, order_by = "time", weights = "n")
  expect_same_sketch(summary(long, order_by = "time", weights = "n"), expected)
  expect_same_sketch(summary(plain, order_by = long$time, weights = long$n), expected)
})
