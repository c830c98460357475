# What every engine must do. `copy_in(data)` puts a data frame in it and returns the lazy table.
test_engine <- function(engine, copy_in) {
  test <- function(description, check) {
    testthat::test_that(paste0(engine, ": ", description), {
      withr::with_seed(1, check(copy_in))
    })
  }
  test("a finite support is counted", check_engine_counts)
  test("built-in statistics are summed", check_engine_sums)
  test("a designed statistic is summed", check_engine_designs)
  test("a user's function is run on the rows", check_engine_functions)
  test("chains follow their times and groups", check_engine_chains)
  test("a chain goes on from a table, and after one", check_engine_updates)
  test("bad data are refused", check_engine_errors)
}

# The rows are shuffled, since an engine may return them in any order.
comparer <- function(data, copy_in, tolerance = 1e-12) {
  table <- copy_in(data[sample(nrow(data)), , drop = FALSE])
  function(...) expect_same_sketch(sketch(table, ...), sketch(data, ...), tolerance)
}

check_engine_counts <- function(copy_in) {
  labels <- c("it's", "a\"b", "; DROP TABLE t; --", "caf\u00e9")
  data <- data.frame(
    label = with_gaps(sample(labels, 200, TRUE), 9), k = with_gaps(rpois(200, 3), 9),
    flag = runif(200) < 0.3, select = rpois(200, 1) * 1000000000
  )
  names(data)[[2]] <- "it's a \"k\""
  compare <- comparer(data, copy_in)
  compare(statistic_type(model_table(1:4, support = labels)), "label", weights = "select")
  compare(statistic_log_ratios(model_poisson(1:3), 1:3), names(data)[[2]], missing = "worst_case")
  compare(statistic_moments(1), "flag")
  pairs <- model_table(1:8, support = list(label = labels, flag = c(FALSE, TRUE)))
  compare(statistic_type(pairs), c("flag", "label"))
}

check_engine_sums <- function(copy_in) {
  data <- data.frame(
    x = with_gaps(rbeta(300, 2, 3), 9), far = 1e9 + rnorm(300), whole = sample(2e9, 300),
    time = 1:300, count = rpois(300, 2), none = NA_real_
  )
  compare <- comparer(data, copy_in)
  models <- list(
    model_cauchy(0:1, 1), model_student_t(1:2, 0, 1), model_laplace(0, 1:2), model_normal(0, 1:2),
    model_logistic(0, 1:2), model_lognormal(0, 1:2), model_gamma(1:2, rate = 2),
    model_weibull(1:2, 2), model_beta(1:2, 2)
  )
  compare(do.call(c, lapply(models, statistic_log_ratios, c(0.5, 2, 4))), "x", weights = "count")
  h <- c(statistic_moments(3), statistic_bins(c(-Inf, 0.2, 0.5, Inf)))
  compare(h, "far")
  compare(h, "whole")
  compare(h, "none")
  compare(h, "x", order_by = "time", weights = "count", forget = 0.999)
  compare(h, "x", order_by = "time", forget = 0.05, missing = "worst_case")
  compare(statistic_bins(c(0, 100, 300), right = TRUE), "time")
}

check_engine_designs <- function(copy_in) {
  data <- data.frame(x = with_gaps(rcauchy(300), 9), k = rpois(300, 3), time = 1:300)
  # A design's components are differences of sums that are thousands of times larger.
  compare <- comparer(data, copy_in, 1e-10)
  compare(statistic_design(model_cauchy(continuous(-5, 5), 1), 4), "x")
  compare(statistic_design(model_negbinomial(1:9, mu = 3, support = 0:30), 2), "k")
  compare(statistic_design(model_ar(-4:4 / 5, 1, noise = "cauchy"), 2), "x", "time")
}

check_engine_functions <- function(copy_in) {
  shift <- 2
  compare <- comparer(data.frame(x = with_gaps(rexp(70000), 9), time = 1:70000), copy_in)
  h <- statistic(function(x) cbind(a = sqrt(x + shift), b = besselJ(x, 0)))
  compare(c(h, statistic_moments(), statistic(function(x) ifelse(x > 9, "high", "low"))), "x")
}

check_engine_chains <- function(copy_in) {
  data <- panel_data()
  # Arithmetic changes the bits of NA, which sparklyr would then copy as NaN.
  data$level <- ifelse(is.na(data$state), NA, data$state + runif(nrow(data)))
  compare <- comparer(data, copy_in)
  by_patient <- function(h, column, ...) compare(h, column, "day", "id", step = 1, ...)
  by_patient(statistic_type(three_state_model()), "state", weights = "copies")
  by_patient(statistic_type(three_state_model(2)), "state", missing = "worst_case", forget = 0.9)
  ratios <- statistic_log_ratios(model_ar(0:1 / 2, 1, 2, "cauchy"), 0:1 / 2)
  by_patient(ratios, "level", forget = 0.8)
  by_patient(statistic(function(from, to) from * to, order = 1), "level")
}

check_engine_updates <- function(copy_in) {
  data <- panel_data()
  h <- statistic_type(three_state_model())
  piecewise <- function(data, ...) {
    pieces <- split(data, cut(data$day, c(0, 9, 20, 30)))
    s <- sketch(copy_in(pieces[[1]]), h, "state", "day", step = 1, ...)
    s <- update(s, copy_in(pieces[[2]]))
    expect_same_sketch(update(s, pieces[[3]]), sketch(data, h, "state", "day", step = 1, ...))
  }
  piecewise(data, group_by = "id")
  piecewise(data[data$id == "patient 1", ], forget = 0.9)
}

check_engine_errors <- function(copy_in) {
  table <- copy_in(data.frame(
    x = c(1, 2, Inf), text = c("1", "n/a", "2"), time = c(1, 2, 4), tied = 1, share = c(1, 0.5, 1),
    holed = c(1, NA, 2)
  ))
  h <- statistic_moments()
  chain <- changes_statistic()
  expect_sanov_error(sketch(table, h, "x"), "Inf")
  expect_sanov_error(sketch(table, h, "text"), "\"n/a\"")
  expect_sanov_error(sketch(table, h, "time", support = 1:3), "4, off the support")
  expect_sanov_error(sketch(table, statistic_bins(c(0, 2, 5)), "time"), "off the breaks, not 2")
  expect_sanov_error(sketch(table, statistic(function(x) 1 / (x - 2)), "time"), "Inf at \"2\"")
  expect_sanov_error(sketch(table, h, "tiem"), "\"tiem\"")
  expect_sanov_error(sketch(table, h, "time", weights = "share"), "whole numbers, not 0.5")
  expect_sanov_error(sketch(table, h, "time", weights = "holed"), "NA")
  expect_sanov_error(sketch(table, h, "time", weights = 1:3), "name of a column")
  expect_sanov_error(sketch(table, h, "time", forget = 0.5), "`order_by` is missing")
  expect_sanov_error(sketch(table, chain, "text"), "`order_by` is missing")
  expect_sanov_error(sketch(table, chain, "text", "tied"), "time 1 more than once")
  expect_sanov_error(sketch(table, chain, "text", "time"), "uneven")
  expect_sanov_error(sketch(table, chain, "text", "holed"), "finite times")
  expect_sanov_error(sketch(table, chain, "time", "text"), "as.Date")
  expect_sanov_error(sketch(table, chain, "text", "time", "holed"), "`group_by`")
  expect_sanov_error(sketch(table, chain, "text", "time", weights = "time"), "same frequency")
}

# For engines that have such types.
check_engine_dates <- function(copy_in) {
  data <- panel_data(10)
  data$date <- as.Date("2024-02-25") + data$day
  data$moment <- as.POSIXct("2024-03-30", tz = "UTC") + 3600 * data$day
  compare <- comparer(data, copy_in)
  h <- statistic_type(three_state_model())
  compare(h, "state", "date", "id", step = 1)
  compare(h, "state", "moment", "id", step = as.difftime(1, units = "hours"))
}
