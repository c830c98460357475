test_that("a pool lends one connection for all the queries, and gets it back", {
  pool <- pool::dbPool(RSQLite::SQLite(), dbname = withr::local_tempfile(), minSize = 2)
  withr::defer(pool::poolClose(pool))
  DBI::dbWriteTable(pool, "cars", cars)
  h <- c(statistic_moments(), statistic(sqrt))
  expect_same_sketch(sketch(dplyr::tbl(pool, "cars"), h, "dist"), sketch(cars$dist, h))
  expect_equal(pool$counters$taken, 0)
})
