skip_if_not_installed("dbplyr")
skip_if_not_installed("RSQLite")

connection <- DBI::dbConnect(RSQLite::SQLite())
withr::defer(DBI::dbDisconnect(connection), teardown_env())

copy_to_sqlite <- function(data) {
  name <- basename(tempfile())
  DBI::dbWriteTable(connection, name, data)
  dplyr::tbl(connection, name)
}

test_engine("SQLite", copy_to_sqlite)

test_that("a table may be grouped, sorted, filtered or empty", {
  table <- dplyr::arrange(dplyr::group_by(copy_to_sqlite(cars), .data$speed), .data$dist)
  h <- statistic_moments()
  expect_same_sketch(sketch(table, h, "dist"), sketch(cars$dist, h))
  derived <- dplyr::mutate(dplyr::filter(table, .data$speed > 20), twice = 2 * .data$dist)
  expect_same_sketch(sketch(derived, h, "twice"), sketch(2 * cars$dist[cars$speed > 20], h))
  expect_identical(nobs(sketch(dplyr::filter(table, .data$speed < 0), h, "dist")), 0)
})

test_that("text that SQLite let into a column of numbers is found", {
  table <- copy_to_sqlite(data.frame(x = c(1, 2)))
  DBI::dbAppendTable(connection, as.character(dbplyr::remote_name(table)), data.frame(x = "n/a"))
  expect_sanov_error(sketch(table, statistic_moments()), "mixes numbers with text.*\"n/a\"")
})

test_that("many sequences are binned and can go on, as in memory", {
  withr::local_seed(1)
  data <- data.frame(id = rep(1:1500, each = 2), time = 1:2, x = rexp(3000))
  h <- statistic(function(from, to) from * to, order = 1)
  more <- data.frame(id = c(1500, 1501, 1501), time = c(3, 1, 2), x = 1:3)
  expect_same_sketch(
    update(sketch(copy_to_sqlite(data), h, "x", "time", "id"), more),
    sketch(rbind(data, more), h, "x", "time", "id")
  )
})

test_that("a lazy table given as raw data is sent to sketch()", {
  expect_sanov_error(sanov(die_model(), copy_to_sqlite(data.frame(x = 1:3))), "Reduce it there")
})
