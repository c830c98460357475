test_that("shares agree with cut() on either side", {
  x <- c(0, 1, 1, 2, 7)
  breaks <- c(-Inf, 0, 2, Inf)
  for (right in c(TRUE, FALSE)) {
    s <- sketch(x, statistic_bins(breaks, right))
    expect_equal(unname(sketch_means(s)), as.vector(table(cut(x, breaks, right = right))) / 5)
  }
})

test_that("a value outside the breaks, or on one with no side given, is an error", {
  expect_sanov_error(sketch(c(1, 9), statistic_bins(c(0, 5))), "within `breaks`, not 9")
  expect_sanov_error(sketch(0, statistic_bins(c(0, 5), right = TRUE)), "not 0")
  expect_sanov_error(sketch(3, statistic_bins(c(0, 3, 7))), "`x` .* not 3.*`right = TRUE`")
  s <- sketch(2, statistic_bins(c(0, 3, 7)))
  expect_sanov_error(sample_constraints(s, die_model()), "`support` .* not 3")
})

test_that("rounding does not move a point across a break", {
  nearly <- c(0.1 + 0.2, 0.3, 0.7 - 0.4)
  for (right in c(TRUE, FALSE)) {
    expect_equal(predict(statistic_bins(c(0, 0.3, 1), right), nearly)[, 1], rep(right + 0, 3))
  }
})

test_that("bad breaks are refused", {
  expect_sanov_error(statistic_bins(3), "two or more")
  expect_sanov_error(statistic_bins(c(0, 2, 1)), "increasing numbers, not 1")
  expect_sanov_error(statistic_bins(c(0, Inf, Inf)), "increasing")
  expect_sanov_error(statistic_bins(c(0, NA)), "NA")
})

test_that("support points outside the breaks hold nothing, and a bin needs a point", {
  constraints <- sample_constraints(reported_counts(c(1, 3), c(0, 2.5, 4.5)), die_model())
  expect_equal(constraints$share[constraints$group], c(0.25, 0.25, 0.75, 0.75, 0, 0))
  stranded <- reported_counts(c(1, 3), c(0, 6.5, 9))
  expect_sanov_error(sample_constraints(stranded, die_model()), "\\(6.5,9\\)")
})

test_that("the largest double is a break like any other", {
  largest <- .Machine$double.xmax
  location <- -4:4 / 2
  expected <- prop.table(pcauchy(0, location)^3 * pcauchy(0, location, lower.tail = FALSE)^5)
  cauchy <- function(x, at) dcauchy(x, at, log = TRUE)
  models <- list(
    model_cauchy(location, 1), model_iid(cauchy, list(at = location), continuous(-Inf, Inf))
  )
  for (right in list(NULL, TRUE, FALSE)) {
    for (far in c(largest, 1e308)) {
      forms <- list(
        reported_counts(c(0, 3, 5, 0), c(-Inf, -far, 0, far, Inf), right),
        sketch(rep(c(-1, 1e300), c(3, 5)), statistic_bins(c(-far, 0, far), right))
      )
      for (known in forms) {
        expect_equal(posterior_of(models[[1]], known), expected)
        expect_equal(posterior_of(models[[2]], known), expected, tolerance = 1e-3)
      }
    }
    counts <- reported_counts(c(3, 5, 0), c(-0.5, 1.5, largest, Inf), right)
    low <- ppois(1, 1:4)
    expect_equal(posterior_of(model_poisson(1:4), counts), prop.table(low^3 * (1 - low)^5))
  }
})
