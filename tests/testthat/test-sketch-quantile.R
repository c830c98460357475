test_that("few values have their own quantiles, between the binomial's order statistics", {
  probs <- c(0, 0.1, 0.5, 0.93, 1)
  found <- quantile(sketch(rivers), probs, level = 0.9)
  expect_named(found, c("prob", "estimate", "conf.low", "conf.high"))
  expect_equal(found$estimate, unname(quantile(rivers, probs)))
  sorted <- c(-Inf, sort(rivers), Inf)
  expect_equal(found$conf.low, sorted[qbinom(0.05, 141, probs) + 1])
  expect_equal(found$conf.high, sorted[qbinom(0.95, 141, probs) + 2])
})

test_that("the intervals cover at least their level, whatever the bins", {
  withr::local_seed(1)
  probs <- c(0.05, 0.5, 0.99)
  cases <- list(
    list(rcauchy, qcauchy, statistic_histogram(16)),
    list(function(n) rpois(n, 3), function(p) qpois(p, 3), statistic_histogram()),
    list(rexp, qexp, statistic_bins(c(0:30 / 10, Inf)))
  )
  for (case in cases) {
    table <- sketch(case[[1]](200 * 1000), case[[3]], by = rep(1:1000, 200))
    found <- quantile(table, probs, level = 0.8)
    truth <- case[[2]](found$prob)
    expect_gt(
      min(tapply(found$conf.low <= truth & truth <= found$conf.high, found$prob, mean)), 0.8
    )
  }
})

test_that("open bands, gaps and empty groups are not given numbers that they lack", {
  found <- quantile(reported_counts(c(50, 50), c(0, 10, Inf)), c(0.25, 0.9))
  expect_equal(found$estimate, c(5.05, NA))
  expect_equal(unlist(found[2, 3:4], use.names = FALSE), c(10, Inf))
  x <- c(1:80, rep(NA, 20))
  worst <- quantile(sketch(x, missing = "worst_case"), 0.5)
  expect_equal(worst$conf.low, quantile(sketch(replace(x, 81:100, -1)), 0.5)$conf.low)
  expect_equal(worst$conf.high, quantile(sketch(replace(x, 81:100, 99)), 0.5)$conf.high)
  expect_equal(quantile(sketch(c(1, NA), by = 1:2), 0.5)$estimate, c(1, NA))
  expect_sanov_error(quantile(sketch(1:9, statistic_moments())), "counts of all the bins")
  expect_sanov_error(quantile(sketch(1:9), 50), "from 0 to 1")
})
