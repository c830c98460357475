figure_ends <- function(...) {
  known <- as.data.frame(reported_summary(...))
  `rownames<-`(as.matrix(known[-1]), known$name)
}

test_that("figures as text carry their own digits, however they are printed", {
  expect_identical(
    reported_summary("1,040", "12.30", "9"),
    reported_summary(1040, 12.3, 9, digits = c(mean = 2, sd = 0))
  )
  same <- function(text, value, digits) {
    expect_identical(reported_summary(9, text), reported_summary(9, value, digits = digits))
  }
  same(" \u221212\u00b73\u00a0", -12.3, 1)
  same("1,234.5", 1234.5, 1)
  same("12 345", 12345, 0)
  same("1.20e3", 1200, -1)
  same(factor("7.0"), 7, 1)
  expect_identical(reported_summary(9, 1, sd = "NR", max = ""), reported_summary(9, 1))
  expect_sanov_error(reported_summary(9, "1,234"), "comma")
  expect_sanov_error(reported_summary(9, "12 (3)"), "spells")
})

test_that("a standard error or an interval gives the SD", {
  x <- qgamma(ppoints(12), 3)
  exact <- figure_ends(12, mean(x), sd(x))
  expect_equal(figure_ends(12, mean(x), se = sd(x) / sqrt(12)), exact)
  expect_equal(figure_ends(12, ci = t.test(x, conf.level = 0.9)$conf.int, level = 0.9), exact)
  limits <- t.test(x)$conf.int
  table <- data.frame(
    n = 12, CI_low = sprintf("%.1f", limits[1]), CI_high = sprintf("%.1f", limits[2])
  )
  rounded <- as.data.frame(reported_summary(table)[[1]])
  expect_true(all(rounded$lower < exact[, 1] & exact[, 1] < rounded$upper))
  expect_sanov_error(reported_summary(12, 3, sd = 2, se = 2), "disagree")
  expect_sanov_error(reported_summary(12, 3, ci = c(2.5, 6)), "not centred")
  expect_sanov_error(reported_summary(12, ci = c(6, 2)), "lower, upper")
  expect_sanov_error(reported_summary(12, ci = c(2, NA)), "both its ends")
  expect_sanov_error(reported_summary(12, se = -1), "`se`")
})

test_that("any percentiles are order statistics", {
  known <- reported_summary(
    41, quantiles = c("95%" = 5.1, "2.5%" = 0.9, "50%" = 2), quantile_type = 7
  )
  expect_identical(as.data.frame(known)$name, c("p2.5", "median", "p95"))
  expect_identical(
    reported_summary(data.frame(n = 41, P2.5 = 0.9, p50 = 2, p95 = 5.1), quantile_type = 7)[[1]],
    known
  )
  x <- c(0.9, 2, 5.1)
  log_likelihood <- vapply(1:6, function(k) {
    sum(dgamma(x, k, log = TRUE), c(1, 18, 17, 2) * log(diff(c(0, pgamma(x, k), 1))))
  }, 0)
  expect_equal(sanov(model_gamma(1:6, 1), known)$posterior, from_log_weights(log_likelihood))
  path <- withr::local_tempfile()
  write_sketch(known, path)
  expect_identical(as.data.frame(read_sketch(path)), as.data.frame(known))
  expect_sanov_error(reported_summary(41, quantiles = c(0.9, 5.1)), "percentages")
  expect_sanov_error(reported_summary(41, median = 2, quantiles = c("50%" = 3)), "more than once")
  expect_sanov_error(reported_summary(41, median = 2, quantiles = c("5%" = 3)), "out of order")
})

test_that("an IQR is summed over where its quartiles may have been", {
  # Of 19 values, type 5's quartiles have the ranks 5.25 and 14.75.
  density <- function(q1, width, shape, median) {
    x <- c(q1, median, q1 + width)
    gaps <- diff(c(0, 5.25, if (!is.null(median)) 10, 14.75, 20)) - 1
    exp(sum(dgamma(x, shape, log = TRUE), gaps * log(diff(c(0, pgamma(x, shape), 1)))))
  }
  shapes <- c(0.3, 0.6, 1, 2, 3)
  likelihood <- function(width, median) {
    vapply(shapes, function(shape) {
      along <- Vectorize(function(t) 1e10 * exp(t) * density(exp(t), width, shape, median))
      integrate(along, -30, log(c(median, 20)[[1]]), rel.tol = 1e-8)$value
    }, 0)
  }
  posterior <- function(...) sanov(model_gamma(shapes, 1), reported_summary(19, ...))$posterior
  expect_lt(total_variation(posterior(iqr = 1.2), proportions(likelihood(1.2, NULL))), 3e-3)
  expect_lt(
    total_variation(posterior(median = 0.7, iqr = 1.2), proportions(likelihood(1.2, 0.7))), 3e-3
  )
  rounded <- rowSums(vapply(1.5 + ppoints(12, 0.5), likelihood, shapes, NULL))
  expect_lt(total_variation(posterior(iqr = "2"), proportions(rounded)), 5e-3)
})

test_that("an IQR beside a quartile gives the other, and must agree with the rest", {
  expect_identical(figure_ends(20, q3 = 9, iqr = 4), figure_ends(20, q1 = 5, q3 = 9))
  expect_identical(figure_ends(20, q1 = 5, q3 = 9, iqr = 4), figure_ends(20, q1 = 5, q3 = 9))
  expect_sanov_error(reported_summary(20, q1 = 5, q3 = 9, iqr = 3), "`iqr` is 3")
  expect_sanov_error(reported_summary(20, min = 1, max = 4, iqr = 5), "wider than the range")
  expect_sanov_error(sanov(model_poisson(), reported_summary(20, iqr = 2)), "continuous")
  expect_sanov_error(sanov(model_gamma(), reported_summary(20, median = 1, iqr = 0)), "`digits`")
})
