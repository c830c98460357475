# What every engine must do. `copy_in(data)` puts a data frame in it and returns the lazy table.
test_engine <- function(engine, copy_in) {
  test <- function(description, check) {
    testthat::test_that(paste0(engine, ": ", description), {
      withr::with_seed(1, check(copy_in))
    })
  }
  test("a finite support is counted", check_engine_counts)
  test("built-in statistics are summed", check_engine_sums)
  test("groups are sketched together", check_engine_groups)
  test("a designed statistic is summed", check_engine_designs)
  test("a user's function is run on the rows", check_engine_functions)
  test("chains follow their times and groups", check_engine_chains)
  test("a chain goes on from a table, and after one", check_engine_updates)
  test("over 1,000 groups go on from a table, and after one", check_engine_crowds)
  test("a query whose rows change is read once", check_engine_samples)
  test("a statistic may have more components than a query has columns", check_engine_widths)
  test("tiny numbers and discounts underflow quietly", check_engine_underflow)
  test("64-bit integers are counts, values, times and groups", check_engine_long_integers)
  test("bad data are refused", check_engine_errors)
  test("a value outside a family's domain is named", check_engine_domains)
}

# The rows are shuffled, since an engine may return them in any order.
comparer <- function(data, copy_in, tolerance = 1e-12) {
  table <- copy_in(data[sample(nrow(data)), , drop = FALSE])
  function(...) expect_same_sketch(sketch(table, ...), sketch(data, ...), tolerance)
}

# For a table that was made in SQL.
expect_as_collected <- function(table, ...) {
  expect_same_sketch(sketch(table, ...), sketch(dplyr::collect(table), ...))
}

# The table with a column that the engine computes.
with_sql <- function(table, ...) {
  dplyr::mutate(table, !!!lapply(list(...), dbplyr::sql))
}

check_engine_groups <- function(copy_in) {
  size <- 4000
  data <- data.frame(
    site = with_gaps(sample(c("it's", "B", "b"), size, TRUE, c(90, 5, 5)), 20),
    arm = sample(1:2, size, TRUE), time = seq_len(size), copies = rpois(size, 2),
    x = with_gaps(sample(c(rnorm(size - 400), 0, -2^(-99:99), 2^(-99:100))), 30),
    narrow = rnorm(size, 1e7), k = rpois(size, 2)
  )
  table <- copy_in(data)
  compare <- function(..., tolerance = 1e-12) {
    found <- sketch(table, ..., by = c("site", "arm"))
    expected <- sketch(data, ..., by = c("site", "arm"))
    testthat::expect_equal(sketch_keys(found), sketch_keys(expected))
    Map(expect_same_sketch, as.list(found), as.list(expected), tolerance)
  }
  for (column in c("x", "narrow", "k")) {
    compare(statistic_histogram(16), column, weights = "copies", tolerance = 0)
    testthat::expect_identical(sketch(table, column = column)$facts, sketch(data[[column]])$facts)
  }
  compare(statistic_bins(c(-Inf, 0.1, Inf)), "x", missing = "worst_case")
  compare(c(statistic_moments(), statistic_histogram(8)), "narrow", tolerance = 1e-6)
  compare(statistic_log_ratios(model_cauchy(0:1, 1), 0:1), "x")
  compare(statistic(sin), "x")
  compare(statistic_moments(), "k", support = 0:20)
  compare(changes_statistic(), "k", "time", step = 5)
  compare(statistic_moments(), "k", "time", forget = 0.9)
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
  ratios <- statistic_log_ratios(model_ar(I(0:1 / 2), 1, 2, "cauchy"), 0:1 / 2)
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

  # Tables with fewer rows in a group than one step takes.
  days <- data.frame(id = 1:2, day = rep(1:7, each = 2), state = sample(3, 14, TRUE))
  pieces <- split(days, cut(days$day, c(0, 3, 4, 7)))
  for (order in 1:2) {
    h <- statistic_type(three_state_model(order))
    s <- update(sketch(pieces[[1]], h, "state", "day", "id"), copy_in(pieces[[2]]))
    expect_same_sketch(update(s, pieces[[3]]), sketch(days, h, "state", "day", "id"))
  }
}

# Three rows for each of the groups `id`, from `day` on.
visits_of <- function(id, day = 1) {
  data.frame(id = rep(id, each = 3), day = day + 0:2, state = sample(2, 3 * length(id), TRUE))
}

# The chain of the table goes on in the group that R sorts last, and not in a forgotten one.
expect_goes_on <- function(table) {
  h <- changes_statistic()
  data <- as.data.frame(dplyr::collect(table))
  data$id <- as.character(data$id)
  ids <- sort(unique(data$id), method = "radix")
  s <- sketch(table, h, "state", "day", "id")
  more <- visits_of(ids[length(ids)], 4)
  testthat::expect_identical(nobs(update(s, more)), 2 * length(ids) + 3)
  expect_same_sketch(update(s, more), sketch(rbind(data, more), h, "state", "day", "id"))
  expect_sanov_error(update(s, visits_of(ids[length(ids) - 1], 4)), "cannot tell whether")
}

# Byte by byte "a" sorts after "B", and in a dictionary before it.
mixed_case_visits <- function() {
  visits_of(c("a1", "a2", paste0("B", 1:1200), "b1200"))
}

check_engine_crowds <- function(copy_in) {
  expect_goes_on(copy_in(mixed_case_visits()))
  h <- changes_statistic()
  pieces <- list(
    visits_of(1:1000), rbind(visits_of(1:1000, 4), visits_of(1001:2500)),
    rbind(visits_of(c(7, 2500), c(7, 7, 7, 4, 4, 4)), visits_of(2501:2502))
  )
  s <- update(sketch(copy_in(pieces[[1]]), h, "state", "day", "id"), copy_in(pieces[[2]]))
  whole <- sketch(do.call(rbind, pieces), h, "state", "day", "id")
  expect_same_sketch(update(s, pieces[[3]]), whole)
}

check_engine_samples <- function(copy_in) {
  rows <- dplyr::slice_sample(copy_in(data.frame(x = 1:1000 / 7)), n = 50)
  own <- statistic(function(x) cbind(mean = x, low = x < 70.01))
  h <- c(statistic_moments(1), statistic_bins(c(0, 70.01, 200)), own)
  means <- sketch_means(sketch(rows, h))
  testthat::expect_equal(means[[1]], means[["mean"]])
  testthat::expect_equal(means[[2]], means[["low"]])
}

check_engine_widths <- function(copy_in) {
  compare <- comparer(data.frame(x = c(rnorm(50), -1, 0, 1, 198:201 / 250 - 5)), copy_in, 1e-10)
  compare(statistic_log_ratios(model_laplace(continuous(-5, 5), 1), -1050:1050 / 300))
  compare(statistic_bins(-1250:1250 / 250, right = FALSE))
  compare(statistic_bins(c(-Inf, Inf)))
}

check_engine_underflow <- function(copy_in) {
  data <- data.frame(x = c(1e-320, 1e-200, 1e-30, runif(397)), time = 1:400, same = 1 + 0:1 * 2^-52)
  data$x[c(101:103, 398:400)] <- data$x[1:3]
  compare <- comparer(data, copy_in)
  models <- list(
    model_cauchy(0, 1:2), model_student_t(1:2, 0, 1e6), model_logistic(0, 1:2),
    model_normal(0, 1:2), model_gamma(2, rate = 1:3 / 1e6), model_weibull(1:2, 1e6)
  )
  anchors <- list(1:2, 1:2, 1:2, 1:2, 1:2 / 1e6, 1:2)
  h <- do.call(c, c(Map(statistic_log_ratios, models, anchors), list(statistic_moments(3))))
  compare(h, "x", order_by = "time", forget = 0.1)
  compare(statistic_moments(30), "same")
  compare(statistic_moments(3), "x", order_by = "time", forget = 1e-200)
  compare(statistic_log_ratios(model_ar(0:2 / 1e9, 1), 0:1 / 1e9), "x", "time", forget = 0.1)
}

check_engine_domains <- function(copy_in) {
  table <- copy_in(data.frame(x = c(1, 0, 2), share = c(0.2, 1, 0.5)))
  lognormal <- model_lognormal(0:2, 1)
  for (h in list(statistic_log_ratios(lognormal, 0:2), statistic_design(lognormal, 2))) {
    expect_sanov_error(sketch(table, h, "x"), "holds 0,")
  }
  h <- statistic_log_ratios(model_beta(2:3, 2), 2:3)
  expect_sanov_error(sketch(table, h, "share"), "holds .?1")
}

# `collate(column)` is SQL that ignores the column's case.
check_engine_case <- function(copy_in, collate) {
  labels <- c("AA", "Aa", "aa")
  data <- data.frame(label = rep(labels, c(25, 50, 25)), day = c(1:25, 1:50, 1:25), state = 0:1)
  table <- with_sql(copy_in(data), label = collate("label"))
  testthat::expect_identical(nrow(dplyr::collect(dplyr::count(table, .data$label))), 1L)
  h <- statistic_type(model_table(rep(1 / 3, 3), support = labels))
  testthat::expect_equal(sketch_means(sketch(table, h, "label")), c(AA = 1, Aa = 2, aa = 1) / 4)
  testthat::expect_identical(nobs(sketch(table, changes_statistic(), "state", "day", "label")), 97)
  expect_as_collected(table, changes_statistic(), "label", "day", "label")
  expect_goes_on(with_sql(copy_in(mixed_case_visits()), id = collate("id")))
}

# `type` is the engine's name for 32-bit floats.
check_engine_floats <- function(copy_in, type) {
  data <- data.frame(time = 1:300 / 10, x = 0:9 / 10)
  cast <- function(column) sprintf("CAST(%s AS %s)", column, type)
  table <- with_sql(copy_in(data), time = cast("time"), x = cast("x"))
  for (right in c(FALSE, TRUE)) {
    expect_as_collected(table, c(statistic_bins(-1:10 / 10, right), statistic_moments(2)), "x")
  }
  decimals <- with_sql(table, x = "CAST(x AS DECIMAL(9, 3))")
  shares <- sketch_means(sketch(decimals, statistic_bins(0:10 / 10, FALSE), "x"))
  testthat::expect_equal(unname(shares), rep(0.1, 10))
  expect_as_collected(table, changes_statistic(), "x", "time", step = 0.1)
  testthat::expect_identical(nobs(sketch(table, changes_statistic(), "x", "time", step = 0.1)), 299)
  holed <- dplyr::filter(table, abs(.data$time - 20) > 0.01)
  testthat::expect_identical(nobs(sketch(holed, changes_statistic(), "x", "time", step = 0.1)), 297)
}

check_engine_long_integers <- function(copy_in) {
  testthat::skip_if_not_installed("bit64")
  table <- with_sql(copy_in(data.frame(x = 1:2, n = c(3e9, 1))), n = "CAST(n AS BIGINT)")
  s <- sketch(table, statistic_moments(1), "x", weights = "n")
  testthat::expect_identical(nobs(s), 3e9 + 1)
  testthat::expect_equal(sketch_means(s), c(x = (3e9 + 2) / (3e9 + 1)), tolerance = 1e-14)
  expect_as_collected(table, statistic_moments(1), "x", weights = "n")
  expect_as_collected(table, c(statistic_moments(2), statistic(identity)), "n")
  expect_as_collected(table, changes_statistic(), "x", "n")

  # Doubles cannot tell these groups apart.
  long <- with_sql(copy_in(visits_of(1:4)), id = "CAST(id AS BIGINT) + 9007199254740992")
  testthat::expect_identical(nobs(sketch(long, changes_statistic(), "state", "day", "id")), 8)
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
  expect_sanov_error(sketch(table, h, "time", weights = "text"), "`weights` must be numeric")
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
  expect_sanov_error(sketch(copy_in(data), statistic_moments(), "date"), "<Date>")

  # Dates as groups, which go on in memory.
  visits <- rbind(visits_of(1:2), visits_of(1:2, 4))
  visits$id <- as.Date("2024-02-25") + visits$id
  s <- sketch(copy_in(visits[1:6, ]), h, "state", "day", "id")
  expect_same_sketch(update(s, visits[7:12, ]), sketch(visits, h, "state", "day", "id"))
}
