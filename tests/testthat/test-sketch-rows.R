rows_model <- model_transitions(c("1", "2", "x"))
rows_type <- statistic_type(rows_model)
as_rows <- rbind(c("1", "2", "x", "x"), c("2", NA, "1", "2"), c(NA, "1", "1", NA), NA)
as_list <- list(c("1", "2", "x", "x"), c("2", NA, "1", "2"), c("1", "1"))

test_that("rows give the sketch of the same sequences, however the columns were read", {
  expected <- sketch(as_list, rows_type)
  frame <- as.data.frame(as_rows)
  forms <- list(
    as_rows, frame, as.data.frame(as_rows, stringsAsFactors = TRUE),
    type.convert(frame, as.is = TRUE), replace(as_rows, is.na(as_rows), ""), cbind(frame, last = NA)
  )
  for (x in forms) {
    expect_equal(sketch(x, rows_type, wide = TRUE), expected)
  }
  expect_identical(expected$missing, 1)
  skip_if_not_installed("tibble")
  expect_equal(sketch(tibble::as_tibble(frame), rows_type, wide = TRUE), expected)
})

test_that("the void and missing states of a TraMineR object are gaps", {
  marked <- replace(as_rows, is.na(as_rows), "%")
  marked[2, 2] <- "*"
  x <- structure(
    as.data.frame(marked, stringsAsFactors = TRUE), void = "%", nr = "*",
    class = c("stslist", "data.frame")
  )
  expect_equal(sketch(x, rows_type, wide = TRUE), sketch(as_list, rows_type))
})

test_that("columns, weights and updates are those of rows", {
  expected <- sketch(as_list, rows_type, weights = c(3, 1, 2))
  x <- data.frame(as_rows, count = c(3, 1, 2, 5))
  expect_equal(sketch(x, rows_type, weights = "count", wide = TRUE), expected)
  x$id <- 1:4
  first <- sketch(x[1, ], rows_type, paste0("X", 1:4), weights = "count", wide = TRUE)
  both <- update(first, x[-1, 1:4], weights = x$count[-1], wide = TRUE)
  expect_equal(as.data.frame(both), as.data.frame(expected))
  fit <- update(sanov(rows_model, as_rows[1:2, ], wide = TRUE), as_rows[3:4, ], wide = TRUE)
  expect_equal(coef(fit), coef(sanov(rows_model, as_list)))
})

test_that("ordered factors keep their order", {
  grades <- function(x) factor(x, c("low", "high"), ordered = TRUE)
  x <- data.frame(a = grades(c("low", "low")), b = grades(c("high", "low")))
  up <- statistic(function(from, to) cbind(up = to > from), order = 1)
  expect_equal(as.data.frame(sketch(x, up, wide = TRUE))$lower, 0.5)
})

test_that("rows are never guessed, and are only for chains", {
  refused <- function(code, message) expect_error(code, message, class = "sanov_error")
  refused(sketch(as_rows, rows_type), "wide = TRUE")
  refused(sanov(model_transitions(), as_rows), "wide = TRUE")
  refused(sketch(as_list, rows_type, wide = TRUE), "a column for each time")
  refused(sketch(as_rows, rows_type, wide = "yes"), "TRUE or FALSE")
  refused(sketch(as_rows, rows_type, group_by = 1:4, wide = TRUE), "group_by")
  refused(sketch(diag(2), statistic_moments(1), wide = TRUE), "for chains")
  refused(sanov(model_poisson(1:3), diag(2), wide = TRUE), "independent data")
  refused(sanov(model_transitions(), cbind(1, c(2, NaN)), wide = TRUE), "NaN")
})
