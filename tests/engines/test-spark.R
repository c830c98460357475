config <- sparklyr::spark_config()
config$spark.driver.bindAddress <- "127.0.0.1" # nolint: object_name_linter.
config$spark.driver.host <- "127.0.0.1"
config$spark.ui.enabled <- "false"
config$spark.sql.warehouse.dir <- tempfile()
config$sparklyr.connect.enablehivesupport <- FALSE
# sparklyr warns that it cannot find the web page that was just turned off.
connection <- withCallingHandlers(
  sparklyr::spark_connect("local[2]", config = config),
  warning = function(w) if (grepl("Spark UI", conditionMessage(w))) invokeRestart("muffleWarning")
)
withr::defer(sparklyr::spark_disconnect(connection), teardown_env())

# Copying cleans the names of columns, so they are put back afterwards.
copy_to_spark <- function(data) {
  plain <- stats::setNames(paste0("c", seq_along(data)), names(data))
  table <- sparklyr::sdf_copy_to(
    connection, stats::setNames(data, plain), basename(tempfile()), repartition = 2
  )
  dplyr::select(table, dplyr::all_of(plain))
}

test_engine("Spark", copy_to_spark)

test_that("Spark: dates and date-times order a chain", {
  withr::with_seed(1, check_engine_dates(copy_to_spark))
})

test_that("Spark: 32-bit floats are read as they are collected", {
  check_engine_floats(copy_to_spark, "FLOAT")
})

test_that("Spark: a user's function runs on the workers", {
  driver <- Sys.getpid()
  h <- statistic(function(x) 0 * x + (Sys.getpid() != driver))
  expect_equal(sketch_means(sketch(copy_to_spark(data.frame(x = 1:9 / 2)), h)), c(h1 = 1))
})

test_that("Spark: many distinct labels come back in pages", {
  table <- sparklyr::sdf_sql(connection, "SELECT CAST(id AS STRING) AS x FROM range(70000)")
  expect_equal(sketch_means(sketch(table, statistic_moments(1))), c(x = 69999 / 2))
  expect_false(any(startsWith(DBI::dbListTables(connection), "sanov")))
})
