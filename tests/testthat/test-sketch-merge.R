test_that("how the data are split and merged changes nothing beyond rounding", {
  withr::local_seed(1)
  model <- model_poisson(1:3, 0:30)
  h <- c(
    statistic_moments(4), statistic_bins(c(-1, 2.5, Inf)), statistic_log_ratios(model, 1:3),
    statistic_type(model), statistic(function(x) cbind(sin(x), sqrt(x))),
    statistic(function(x) letters[x %% 5 + 1])
  )
  for (trial in 1:10) {
    x <- rpois(60, 4)
    parts <- lapply(unname(split(x, sample(6, 60, TRUE))), sketch, h)
    whole <- sketch_means(sketch(x, h))
    expect_equal(sketch_means(do.call(merge, parts)), whole, tolerance = 1e-13)
    expect_equal(sketch_means(Reduce(merge, rev(parts))), whole, tolerance = 1e-13)
  }
})

test_that("an empty sketch changes nothing", {
  for (h in list(statistic_moments(), statistic(sqrt), changes_statistic())) {
    s <- sketch(c(1, 2, 4), h)
    expect_identical(merge(sketch(NULL, h), s), s)
    expect_identical(merge(s, sketch(NULL, h)), s)
    expect_identical(merge(sketch(NULL, h), sketch(NULL, h)), sketch(NULL, h))
  }
})

test_that("counts beyond the integers stay exact", {
  s <- sketch(1:2, statistic_moments(), weights = c(.Machine$integer.max, 2L))
  expect_identical(nobs(merge(s, s, sketch(1, statistic_moments()))), 2^32 + 3)
})

test_that("bounds are pooled like means", {
  h <- statistic(sqrt)
  merged <- merge(reported(h, 1, lower = 2), sketch(c(1, 1, 1), h))
  expect_equal(unlist(as.data.frame(merged)[-1]), c(lower = 1.25, upper = Inf))
})

test_that("counts merge by name", {
  merged <- merge(reported_counts(c(a = 1, b = 2)), reported_counts(c(b = 4, a = 1)))
  expect_equal(sketch_means(merged), c(a = 0.25, b = 0.75))
})

test_that("only sketches of the same statistic merge", {
  shifted <- function(by) sketch(1:3, statistic(function(x) x + by))
  expect_identical(nobs(merge(shifted(1), shifted(1))), 6)
  expect_sanov_error(merge(shifted(1), shifted(2)), "same `statistic`")
  expect_sanov_error(merge(shifted(1), 1:3), "`y` must be a sketch")
  expect_sanov_error(merge(shifted(1), shifted(1), all = TRUE), "must be a sketch")
  expect_sanov_error(merge(sketch(1, statistic(nchar)), sketch("a", statistic(nchar))), "kinds")
})

test_that("c() joins facts about one sample", {
  x <- c(1, 2, 6)
  bands <- statistic_bins(c(0, 3, 9))
  expect_identical(
    c(sketch(x, bands), sketch(x, statistic_moments())), sketch(x, c(bands, statistic_moments()))
  )
  expect_sanov_error(c(sketch(x, bands), sketch(1, bands)), "same `n`, not 3 and 1")
  expect_sanov_error(c(sketch(x, bands), 1), "sketches only")
})

test_that("a list of any length merges, whatever its names", {
  h <- statistic_moments(2)
  for (names in list("a", c("a", "b"), c("y", "by", "all"), c("a", "x", "", "y"))) {
    parts <- lapply(split(1:12, seq_along(names)), sketch, h)
    merged <- do.call(merge, stats::setNames(parts, names))
    expect_identical(nobs(merged), 12)
    expect_equal(unname(sketch_means(merged)), c(13 / 2, 13 * 25 / 6))
  }
  expect_identical(merge(sketch(1:3, h)), sketch(1:3, h))
  expect_sanov_error(do.call(merge, list(a = sketch(1, h), b = 1)), "`b` must be a sketch")
})
