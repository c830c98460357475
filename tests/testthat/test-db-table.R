skip_if_not_installed("dbplyr")
skip_if_not_installed("RSQLite")

connection <- DBI::dbConnect(RSQLite::SQLite())
withr::defer(DBI::dbDisconnect(connection), teardown_env())

copy_to_sqlite <- function(data, to = connection, ...) {
  name <- basename(tempfile())
  DBI::dbWriteTable(to, name, data, ...)
  dplyr::tbl(to, name)
}

test_engine("SQLite", copy_to_sqlite)

test_that("SQLite: a column that ignores case keeps its labels apart", {
  withr::local_seed(1)
  check_engine_case(copy_to_sqlite, function(column) paste(column, "COLLATE NOCASE"))
  table <- copy_to_sqlite(data.frame(x = c("a", "a ")), field.types = c(x = "TEXT COLLATE RTRIM"))
  expect_equal(sketch_means(sketch(table, statistic(nchar))), c(h1 = 1.5))
})

test_that("SQLite: dates and times order a chain, whether stored as numbers or as text", {
  skip_if_not_installed("hms")
  withr::local_seed(1)
  typed <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite(), extended_types = TRUE))
  check_engine_dates(function(data) copy_to_sqlite(data, typed))

  # The third of each is stored as a number, and the last follows a gap.
  data <- data.frame(
    state = c(1, 2, 2, 1, 2),
    date = c("1970-01-01", "1970-01-02 23:00:00", "2", "1970-01-04", "1970-01-06"),
    moment = paste0(c(rep("1970-01-01 00:00:", 2), "", rep("1970-01-01 00:00:", 2)),
                    c("01", "01.0001", "1.0002", "01.0003", "01.0005")),
    time = c("00:00:59", "00:00:59.5", "60", "00:01:00.5", "00:01:01.5")
  )
  types <- c(state = "REAL", date = "DATE", moment = "TIMESTAMP", time = "TIME")
  table <- copy_to_sqlite(data, typed, field.types = types)
  steps <- c(date = 1, moment = 1e-4, time = 0.5)
  for (time in names(steps)) {
    s <- sketch(table, changes_statistic(), "state", time, step = steps[[time]])
    expect_identical(nobs(s), 3)
    expect_as_collected(table, changes_statistic(), "state", time, step = steps[[time]])
  }
})

test_that("SQLite: text is ordered by the function that the error names", {
  table <- copy_to_sqlite(data.frame(day = as.character(as.Date("2024-02-27") + 0:4), state = 1))
  expect_sanov_error(sketch(table, changes_statistic(), "state", "day"), "julianday")
  days <- with_sql(table, day = "julianday(day)")
  expect_identical(nobs(sketch(days, changes_statistic(), "state", "day")), 4)
})

test_that("SQLite: groups may mix numbers with text", {
  table <- copy_to_sqlite(visits_of(c("12", "A7", "B7")), field.types = c(id = "NUMERIC"))
  s <- sketch(table, changes_statistic(), "state", "day", "id")
  expect_identical(nobs(update(s, visits_of(c("12", "B7"), 4))), 12)
})

test_that("SQLite: long identifiers go on in the order that they have in memory", {
  skip_if_not_installed("bit64")
  id <- "CASE WHEN id > 1 THEN CAST(id AS BIGINT) ELSE 10000000000000000 END"
  expect_goes_on(with_sql(copy_to_sqlite(visits_of(1:1200)), id = id))
})

test_that("the copy is dropped, after an error too, and a read-only file needs no more", {
  path <- withr::local_tempfile()
  writer <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite(), path))
  DBI::dbWriteTable(writer, "cars", cars)
  reader <- DBI::dbConnect(RSQLite::SQLite(), path, flags = RSQLite::SQLITE_RO)
  table <- dplyr::tbl(withr::local_db_connection(reader), "cars")
  expect_as_collected(table, statistic_moments(), "dist")
  expect_sanov_error(sketch(table, statistic_moments(), "dist", support = 1:3), "off the support")
  expect_identical(DBI::dbListTables(reader), "cars")
})

test_that("sums that overflow are refused", {
  table <- copy_to_sqlite(data.frame(x = c(1e308, 1e308)))
  expect_sanov_error(sketch(table, statistic_moments(1)), "overflow")
})

test_that("dplyr's groups mean `by` as in memory, unless they are a chain's sequences", {
  withr::local_seed(1)
  table <- dplyr::group_by(copy_to_sqlite(visits_of(1:3)), .data$id)
  h <- statistic_moments()
  expect_equal(sketch(table, h, "day"), sketch(dplyr::collect(table), h, "day"))
  expect_sanov_error(update(sketch(NULL, h, "state"), table), "grouped by id")
  expect_length(sketch(table, changes_statistic(), "state", "day"), 3)
  expect_as_collected(table, changes_statistic(), "state", "day", "id")
})

test_that("a table may be sorted, filtered or empty", {
  table <- dplyr::arrange(copy_to_sqlite(cars), .data$dist)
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
