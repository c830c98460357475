connection <- local_postgres(teardown_env())

copy_to_postgres <- function(data, ...) {
  name <- basename(tempfile())
  DBI::dbWriteTable(connection, name, data, ...)
  dplyr::tbl(connection, name)
}

test_engine("PostgreSQL", copy_to_postgres)

test_that("PostgreSQL: dates and date-times order a chain", {
  withr::with_seed(1, check_engine_dates(copy_to_postgres))
})

test_that("PostgreSQL: a column that ignores case keeps its labels apart", {
  withr::local_seed(1)
  DBI::dbExecute(connection, "CREATE EXTENSION citext")
  check_engine_case(copy_to_postgres, function(column) paste0(column, "::citext"))
  DBI::dbExecute(connection, paste(
    "CREATE COLLATION nocase",
    "(provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
  ))
  check_engine_case(copy_to_postgres, function(column) paste(column, "COLLATE nocase"))
})

test_that("PostgreSQL: 32-bit floats are read as they are collected", {
  check_engine_floats(copy_to_postgres, "REAL")
  DBI::dbExecute(connection, "CREATE DOMAIN reading AS REAL")
  table <- copy_to_postgres(data.frame(x = 0:9 / 10), field.types = c(x = "reading"))
  expect_equal(unname(sketch_means(sketch(table, statistic_bins(0:10 / 10, FALSE)))), rep(0.1, 10))
})

test_that("PostgreSQL: decimals, padded text, enums, UUIDs, times and NaN are read as collected", {
  DBI::dbExecute(connection, "CREATE TYPE mood AS ENUM ('sad', 'glad')")
  table <- dplyr::tbl(connection, dbplyr::sql(
    "SELECT (i / 8.0)::NUMERIC(9, 3) AS d, REPEAT('a', i % 3)::CHAR(4) AS padded,
     (ARRAY['sad', 'glad', NULL])[i % 3 + 1]::mood AS mood, MD5((i % 4)::TEXT)::UUID AS id,
     TIME '10:00' + i * INTERVAL '1 second' AS hour, 'NaN'::FLOAT8 AS nan
     FROM GENERATE_SERIES(1, 100) i"
  ))
  expect_as_collected(table, statistic_moments(3), "d")
  expect_as_collected(table, statistic(nchar), "padded")
  expect_as_collected(table, changes_statistic(), "mood", "hour", "id")
  expect_sanov_error(sketch(table, statistic_moments(), "nan"), "NaN")
})

test_that("PostgreSQL: weights and discounts are doubles, not slow decimals", {
  sql <- "SELECT i AS sanov_v1_0, i AS sanov_time FROM GENERATE_SERIES(1, 9) i"
  rows <- new_query(connection, sql)
  table <- open_table(rows, column_types(rows), c(sanov_v1_0 = "x", sanov_time = "time"))
  settings <- list(forget = 0.9, missing = "ignore")
  chain <- chain_rows(table, settings, 1L, NULL)
  batches <- list(
    independent_table(table, settings),
    chain_table(chain, table, sketch(NULL, changes_statistic(), forget = 0.9), 0L)
  )
  for (batch in batches) {
    types <- sprintf("PG_TYPEOF(%s)::TEXT", c("sanov_copies", "sanov_later", "sanov_weight"))
    types <- unlist(fetch_rows(select_from(batch$steps, types), 1L), use.names = FALSE)
    expect_identical(types, rep("double precision", 3))
  }
})

test_that("PostgreSQL: a transaction is left open, and a read-only session is told why it fails", {
  table <- copy_to_postgres(cars)
  DBI::dbBegin(connection)
  DBI::dbExecute(connection, paste("DELETE FROM", dbplyr::remote_name(table), "WHERE speed > 4"))
  expect_identical(nobs(sketch(table, statistic_moments(), "dist")), 2)
  DBI::dbRollback(connection)
  expect_identical(nobs(sketch(table, statistic_moments(), "dist")), 50)
  expect_false(any(startsWith(DBI::dbListTables(connection), "sanov")))

  DBI::dbExecute(connection, "SET default_transaction_read_only = on")
  withr::defer(DBI::dbExecute(connection, "SET default_transaction_read_only = off"))
  expect_sanov_error(sketch(table, statistic_moments(), "dist"), "temporary table.*read-only")
})
