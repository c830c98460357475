test_that("counts by band are the sketch of their data", {
  x <- c(1, 1, 4, 9)
  expected <- sketch(x, statistic_bins(c(0, 3, 5, 10), TRUE))
  counts <- table(cut(x, c(0, 3, 5, 10)))
  for (form in list(c(2, 1, 1), counts, rev(counts))) {
    expect_equal(reported_counts(form, c(0, 3, 5, 10), TRUE), expected)
  }
})

test_that("counts by value are matched by name, or else by position", {
  model <- model_binomial(2, 0.5)
  forms <- list(c("2" = 3, "0" = 1), table(c(2, 2, 0, 2, NA), useNA = "ifany"), c(1, 0, 3))
  for (counts in forms) {
    expect_equal(
      sample_constraints(reported_counts(counts), model), sample_constraints(c(0, 2, 2, 2), model)
    )
  }
  expect_sanov_error(sample_constraints(reported_counts(c(1, 3)), model), "no names")
  expect_sanov_error(sample_constraints(reported_counts(c(a = 1)), model), "\"a\"")
})

test_that("transition counts say all that their path does", {
  path <- c("wet", "wet", "wet", "dry")
  expected <- sample_constraints(path, weather_model())
  counts <- table(path[-4], path[-1])
  for (form in list(counts, counts[, 2:1, drop = FALSE], rbind(0, 1:2))) {
    expect_equal(sample_constraints(reported_counts(form), weather_model()), expected)
  }
  expect_equal(
    sample_constraints(reported_counts(counts)[1], weather_model())$ends, list(net = c(-1, 1) / 3)
  )
})

test_that("a count on a transition that no parameter value allows is an error", {
  model <- model_table(list(rbind(c(0.9, 0.1), 0:1)))
  expect_sanov_error(sample_constraints(reported_counts(matrix(1, 2, 2)), model), "\"2 -> 1\"")
  expect_equal(sample_constraints(reported_counts(rbind(1, c(0, 2))), model)$share, c(1, 1, 2) / 4)
})

test_that("bad counts are refused", {
  expect_sanov_error(reported_counts(c(0.5, 0.5)), "whole numbers")
  expect_sanov_error(reported_counts(rbind(1:2, -1)), "-1")
  expect_sanov_error(reported_counts(c(a = 1, a = 2)), "more than once")
  expect_sanov_error(reported_counts(1:3, breaks = 1:3), "each of the 2 bands")
  expect_sanov_error(reported_counts(1:3, right = TRUE), "needs `breaks`")
  expect_sanov_error(reported_counts(matrix(1, 2, 3)), "square")
  expect_sanov_error(reported_counts(table(to = 1:2, from = 1:2)), "transpose")
  expect_sanov_error(reported_counts(data.frame(n = 1:2)), "weights")
})
