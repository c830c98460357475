connection <- DBI::dbConnect(duckdb::duckdb(config = list(
  autoinstall_known_extensions = "false", threads = "2"
)))
withr::defer(DBI::dbDisconnect(connection), teardown_env())

# Each table is a Parquet file, which the queries read in place.
copy_to_parquet <- function(data) {
  path <- DBI::dbQuoteString(connection, tempfile(fileext = ".parquet"))
  DBI::dbWriteTable(connection, "staged", data, overwrite = TRUE)
  DBI::dbExecute(connection, paste("COPY staged TO", path, "(FORMAT parquet)"))
  dplyr::tbl(connection, dbplyr::sql(paste0("SELECT * FROM read_parquet(", path, ")")))
}

test_engine("DuckDB", copy_to_parquet)

test_that("DuckDB: dates and date-times order a chain", {
  withr::with_seed(1, check_engine_dates(copy_to_parquet))
})

test_that("DuckDB: times with a zone, times of day and intervals order a chain", {
  table <- dplyr::tbl(connection, dbplyr::sql(
    "SELECT TO_TIMESTAMP(1711846000 + range / 2) AS zoned, TO_MILLISECONDS(500 * range) AS span,
     TIME '10:00:00' + TO_MILLISECONDS(500 * range) AS hour, range % 3 AS state
     FROM range(10) WHERE range <> 4"
  ))
  for (time in c("zoned", "span", "hour")) {
    expect_identical(nobs(sketch(table, changes_statistic(), "state", time, step = 0.5)), 7)
    expect_as_collected(table, changes_statistic(), "state", time, step = 0.5)
  }
})

test_that("DuckDB: a column that ignores case keeps its labels apart", {
  collate <- function(column) paste(column, "COLLATE NOCASE")
  withr::with_seed(1, check_engine_case(copy_to_parquet, collate))
})

test_that("DuckDB: a collation that outlives the copy is found", {
  rows <- new_query(connection, "SELECT 'x' COLLATE NOCASE AS sanov_g1")
  table <- list(rows = rows, prototype = list(sanov_g1 = character()))
  expect_sanov_error(check_case_kept(table, c(sanov_g1 = "id")), "ignores case in .* \"id\"")
})

test_that("DuckDB: 32-bit floats are read as they are collected", {
  check_engine_floats(copy_to_parquet, "FLOAT")
})

test_that("DuckDB: the order of an enum is not taken for that of its labels", {
  withr::local_seed(1)
  data <- mixed_case_visits()
  data$id <- factor(data$id, rev(sort(unique(data$id), method = "radix")))
  expect_goes_on(dplyr::copy_to(connection, data, "enums"))
})

test_that("DuckDB: a long table reaches a user's function in pages, and leaves nothing behind", {
  table <- dplyr::tbl(connection, dbplyr::sql("SELECT range * 1e0 AS x FROM range(300000)"))
  expect_equal(sketch_means(sketch(table, statistic(identity))), c(h1 = 299999 / 2))
  expect_false(any(startsWith(DBI::dbListTables(connection), "sanov")))
})

test_that("DuckDB: decimals, floats, enums and NaN are read as in memory", {
  table <- dplyr::tbl(connection, dbplyr::sql(
    "SELECT (range / 8)::DECIMAL(9, 3) AS d, (range / 8)::FLOAT AS f, 'NaN'::DOUBLE AS nan,
     (['a', 'b'])[range % 2 + 1]::ENUM('b', 'a') AS e FROM range(100)"
  ))
  h <- statistic_moments(3)
  expect_same_sketch(sketch(table, h, "d"), sketch(0:99 / 8, h))
  expect_same_sketch(sketch(table, h, "f"), sketch(0:99 / 8, h))
  expect_equal(sketch_means(sketch(table, statistic(identity), "e")), c(a = 0.5, b = 0.5))
  expect_sanov_error(sketch(table, h, "nan"), "NaN")
})
