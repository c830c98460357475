ends_of <- function(sketch, model = weather_model()) sample_constraints(sketch, model)$ends
report <- function(...) reported(changes_statistic(), n = 10, value = 0.5, ...)

test_that("a sketch counts its starts and finishes by state", {
  paths <- list(c("wet", "dry"), c("wet", "wet"), c("wet", "dry", "dry"))
  by_state <- rbind(c(2, 1, 1, 1), c(2, 1, 2, 1), c(2, 2, 1, 1))
  expected <- list(starts = c(0, 3), finishes = c(2, 1), paths = by_state)
  expect_equal(ends_of(sketch(paths, changes_statistic())), expected)
  expect_equal(ends_of(do.call(merge, lapply(paths, sketch, changes_statistic()))), expected)
  expect_sanov_error(ends_of(sketch(c("fog", "dry"), changes_statistic())), "\"fog\"")
})

test_that("reported ends are unknown, zero, net or known", {
  expect_equal(ends_of(report(sequences = 3)), list(sequences = 3))
  expect_equal(ends_of(report(ends = 0)), list(net = c(0, 0)))
  expect_equal(ends_of(report(ends = c(0.1, -0.1))), list(net = c(0.1, -0.1)))
  expect_equal(ends_of(report(ends = c(wet = 0.1, dry = -0.1))), list(net = c(-0.1, 0.1)))
  expect_equal(
    ends_of(report(ends = list(starts = c("dry", "wet"), finishes = c("dry", "dry")))),
    list(starts = c(1, 1), finishes = c(2, 0))
  )
})

test_that("second-order ends are reported as they are sketched", {
  h <- statistic(function(from, to) to == from[, 2], order = 2)
  model <- model_markov(function(from, to, a) a * to, list(a = 1), 1:2, order = 2)
  expected <- list(starts = c(0, 1, 0, 0), finishes = c(0, 0, 1, 0), paths = cbind(2, 3, 2, 1))
  expect_equal(ends_of(sketch(c(1, 2, 2, 1), h), model), expected)
  known <- reported(h, 2, 0, ends = list(starts = c(2, 1), finishes = rbind(c(1, 2))))
  expect_equal(ends_of(known, model), expected)
})

test_that("impossible ends are refused", {
  expect_sanov_error(report(ends = 1), "sum to zero")
  expect_sanov_error(report(ends = c(0.1, NA)), "`ends`")
  expect_sanov_error(report(ends = list(starts = 1)), "`ends`")
  expect_sanov_error(report(ends = list(starts = 1:2, finishes = 1)), "2 starts and 1 finish")
  expect_sanov_error(report(sequences = 11), "`sequences`")
  expect_sanov_error(ends_of(report(ends = c(0.1, 0, -0.1))), "covers 3 values")
  expect_sanov_error(reported(statistic_moments(1), 5, 1, ends = 0), "`ends` is for chains")
})

test_that("merged sketches know as much of their ends as the one that knows least", {
  known <- report(ends = list(starts = "dry", finishes = "wet"))
  expect_equal(ends_of(merge(known, report(ends = 0))), list(net = c(0.05, -0.05)))
  expect_equal(ends_of(merge(known, report(sequences = 2))), list(sequences = 3))
})

test_that("facts about one sample must have the same ends", {
  path <- c("dry", "dry", "wet")
  s <- sketch(path, changes_statistic())
  expect_identical(c(reported_counts(table(path[-3], path[-1])), s)$ends, s$ends)
  expect_sanov_error(c(s, sketch(rev(path), changes_statistic())), "same `ends`")
  expect_sanov_error(c(s, reported(changes_statistic(), 2, 0.5)), "unknown ends")
})
