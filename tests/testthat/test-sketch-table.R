grouped_rows <- function(size = 300) {
  data.frame(
    x = with_gaps(round(rlnorm(size), 2), 20), copies = rpois(size, 2), time = seq_len(size),
    site = with_gaps(sample(c("b", "a", "it's"), size, TRUE), 9),
    day = as.Date("2024-01-01") + sample(0:1, size, TRUE)
  )
}

expect_groups <- function(table, data, ...) {
  keys <- sketch_keys(table)
  expect_identical(nrow(keys), nrow(unique(data[names(keys)])))
  for (i in seq_along(table)) {
    rows <- Reduce(`&`, Map(`%in%`, data[names(keys)], keys[i, , drop = FALSE]))
    expect_same_sketch(table[[i]], sketch(data[rows, ], ...))
  }
}

test_that("each group has the sketch of its own rows, under any statistic and settings", {
  withr::local_seed(1)
  data <- grouped_rows()
  steps <- statistic(function(from, to) cbind(up = to > from), order = 1)
  cases <- list(
    list(statistic_histogram(16), weights = "copies"), list(statistic_moments(3)),
    list(c(statistic(sqrt), statistic_bins(c(-1, 1, Inf), TRUE)), missing = "worst_case"),
    list(statistic_moments(), forget = 0.9, order_by = "time"), list(steps)
  )
  for (case in cases) {
    made <- function(rows) do.call(sketch, c(list(rows, column = "x", by = c("site", "day")), case))
    table <- made(data)
    do.call(expect_groups, c(list(table, data, column = "x"), case))
    do.call(
      expect_groups, c(list(update(made(data[1:5, ]), data[-(1:5), ]), data, column = "x"), case)
    )
    do.call(expect_groups, c(list(update(made(NULL), data), data, column = "x"), case))
    do.call(expect_groups, c(list(through_file(table, case[[1]]), data, column = "x"), case))
  }
})

test_that("tables roll up and merge by key", {
  withr::local_seed(2)
  data <- grouped_rows()
  table <- sketch(data, column = "x", by = c("site", "day"))
  expect_identical(merge(table, by = "day"), sketch(data, column = "x", by = "day"))
  expect_identical(merge(table, "day"), merge(table, by = "day"))
  expect_same_sketch(merge(table), sketch(data$x))
  parts <- lapply(split(data, data$time %/% 280), sketch, column = "x", by = c("site", "day"))
  expect_identical(do.call(merge, parts), table)
  expect_sanov_error(merge(table, by = "month"), "month")
  expect_sanov_error(merge(table, merge(table, by = "day")), "site")
  expect_sanov_error(merge(sketch(1, by = 1), sketch(1, by = "a")), "different types")
  expect_sanov_error(merge(sketch(1, by = 1), sketch(1, statistic_moments(), by = 2)), "same")
})

test_that("keys keep their types, in files too, and missing ones form the last group", {
  keys <- list(
    factor = factor(c("z", NA, "a"), c("z", "unused", "a")), ordered = ordered(c(2, 1, NA)),
    date = as.Date(c("2024-02-29", NA, "1900-01-01")), logical = c(TRUE, NA, FALSE),
    time = as.POSIXct(c(0.5, NA, 1e9), origin = "1970-01-01", tz = "Asia/Tokyo"),
    text = c("caf\u00e9", NA, "NA"), integer = c(2L, NA, 1L), double = c(0.1, NA, -Inf),
    weeks = as.difftime(c(1, 2, NA), units = "weeks")
  )
  for (key in keys) {
    table <- sketch(1:3, by = key)
    expect_identical(sketch_keys(table)$group, key[order(key, method = "radix")])
    expect_identical(through_file(table), table)
  }
})

test_that("a table is subset and printed, and stands for a list of sketches", {
  table <- sketch(mtcars, statistic_moments(), "mpg", by = c("cyl", "am"))
  expect_identical(subset(table, cyl > 4 & am == 1), table[c(4, 6)])
  expect_identical(table[["6, 1"]], table[[4]])
  expect_identical(as.data.frame(table)$n, c(3, 8, 4, 3, 12, 2))
  expect_identical(coef(sanov(model_normal(), table)), coef(sanov(model_normal(), as.list(table))))
  expect_identical(sanov_each(model_normal(), table)$am, rep(c(0, 1), each = 2, times = 3))
  expect_output(print(table), "6 sketches, of 32 in all")
  expect_length(c(table, table[[1]]), 7)
  expect_sanov_error(table[7], "6 groups")
  expect_sanov_error(table[[1]] <- NULL, "cannot be assigned")
})

test_that("a table of reported figures goes through a file", {
  table <- reported_summary(data.frame(study = c("A", "B"), n = 9, mean = 2:3, sd = c(1, NA)))
  expect_identical(through_file(table), table)
})

test_that("a damaged table is refused", {
  path <- withr::local_tempfile()
  write_sketch(sketch(c(1.5, 2, 7), by = c(1, 1, 2)), path)
  text <- readLines(path)
  for (change in list(c("[1.5, 2, 7]", "[2, 1.5, 7]"), c("[2, 1]", "[2]"), c("[1, 2]", "[1]"))) {
    writeLines(sub(change[[1]], change[[2]], text, fixed = TRUE), path)
    expect_sanov_error(read_sketch(path), "damaged")
  }
})
