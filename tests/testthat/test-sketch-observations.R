test_that("data in any usual form give the sketch that clean data do", {
  x <- c(10, 2, 2, 1)
  h <- c(statistic_moments(), statistic(function(x) x > 3))
  forms <- list(
    as.integer(x), ts(x), matrix(x), data.frame(x), table(x), I(x), array(x),
    factor(x, levels = c(10, 7, 2, 1)), c(a = 10, b = 2, c = 2, d = 1), c(x, NA)
  )
  for (form in forms) {
    expect_equal(sketch_means(sketch(form, h)), c(x = 3.75, "x^2" = 27.25, h3 = 0.25))
  }
  expect_equal(sketch_means(sketch(c(TRUE, FALSE), statistic_moments(1))), c(x = 0.5))
})

test_that("labels are matched by name, whatever a factor's levels", {
  x <- c("b", "a", "b", "b")
  h <- statistic_type(model_table(c(a = 1, b = 1, c = 1)))
  for (form in list(x, factor(x, c("z", "b", "a")), table(x), addNA(factor(c(x, NA))))) {
    expect_equal(sketch_means(sketch(form, h)), c(a = 0.25, b = 0.75, c = 0))
  }
})

test_that("columns are chosen by name, in tibbles too", {
  skip_if_not_installed("tibble")
  data <- tibble::tibble(id = c("u", NA), value = c(1, 4), count = c(2L, 1L))
  h <- statistic_moments(1)
  expect_equal(sketch_means(sketch(data, h, column = "value", weights = "count")), c(x = 2))
  expect_equal(sketch_means(sketch(data[-1], h, weights = "count")), c(x = 2))
  expect_sanov_error(sketch(data, h, column = "valeu"), "\"valeu\".*\"value\"")
  expect_sanov_error(sketch(data, h, column = 2), "as a string")
  expect_sanov_error(sketch(1:3, h, column = "value"), "none with names")
})

test_that("several variables may come as a data frame, a matrix or a table", {
  h <- statistic_type(model_table(1:4, support = list(a = 1:2, b = 5:6)))
  data <- data.frame(b = c(5, 6, 6, 6), a = c(2, 1, 1, 2))
  for (form in list(data, as.matrix(data), table(data), cbind(data, note = NA))) {
    expect_equal(unname(sketch_means(sketch(form, h))), c(0, 0.25, 0.5, 0.25))
  }
})

test_that("weights are frequencies", {
  h <- c(statistic_moments(), statistic_bins(c(0, 1.5, 9)), statistic(log))
  weighted <- sketch(c(1, 5, 0, NA), h, weights = c(3, 1, 0, 7))
  expect_equal(sketch_means(weighted), sketch_means(sketch(c(1, 1, 1, 5), h)))
  expect_output(print(weighted), "4 observations.*dropped: 7")
  expect_sanov_error(sketch(1:2, h, weights = c(1, 0.5)), "whole numbers, not 0.5")
  expect_sanov_error(sketch(1:2, h, weights = c(1, -1)), "-1")
  expect_sanov_error(sketch(1:2, h, weights = c(1, NA)), "NA")
  expect_sanov_error(sketch(1:2, h, weights = 1), "each of the 2 observations")
})

test_that("what is not an observation is refused", {
  h <- statistic_moments()
  expect_sanov_error(sketch(c(1, NaN), h), "NaN")
  expect_sanov_error(sketch(c(1, -Inf), h), "-Inf")
  expect_sanov_error(sketch(as.Date("2024-01-01"), h), "Date")
  expect_sanov_error(sketch(list(1, 2), h), "unlist")
  expect_sanov_error(sketch(mean, h), "a function")
  expect_sanov_error(sketch(c(1, 2.5), h, support = 1:3), "2.5, off the support")
  expect_sanov_error(sketch(1:2, h, group_by = 1:2), "`group_by` is for chains")
})

test_that("dplyr's groups are never pooled unasked", {
  skip_if_not_installed("dplyr")
  h <- statistic_moments(2)
  cause <- "grouped by site.*ungroup"
  for (rows in c(10, 3000)) {
    plain <- data.frame(site = 1:2, x = seq_len(rows) %% 3)
    grouped <- dplyr::group_by(plain, site)
    expect_equal(sketch(grouped, h, "x"), sketch(plain, h, "x", by = "site"))
    expect_sanov_error(update(sketch(plain, h, "x"), grouped), cause)
    expect_sanov_error(sketch(grouped, h, "x", by = "x"), cause)
    expect_sanov_error(empirical_type(grouped), cause)
    expect_sanov_error(sanov(model_poisson(1:3), grouped["site"]), cause)
    expect_sanov_error(update(sanov(model_poisson(1:3), 1), grouped["site"]), cause)
    expect_identical(sketch(dplyr::ungroup(grouped), h, "x"), sketch(plain, h, "x"))
    expect_identical(
      sketch(grouped, changes_statistic(), group_by = "site"),
      sketch(plain, changes_statistic(), group_by = "site")
    )
  }
})
