# A small share of bench/calibration.R. The limits are the binomial's 0.1% points for 90% coverage.

expect_calibrated <- function(covered) {
  limits <- qbinom(c(0.001, 0.999), nrow(covered), 0.9)
  testthat::expect_gte(min(colSums(covered)), limits[1])
  testthat::expect_lte(sum(covered), ncol(covered) * min(limits[2], nrow(covered) - 1))
}

# Each setting gets seeds of its own, so that their runs are independent.
calibration_mix <- function(families, report, each) {
  settings <- expand.grid(family = families, n = c(30, 1000), stringsAsFactors = FALSE)
  do.call(rbind, lapply(seq_len(nrow(settings)), function(i) {
    calibration_runs(settings$family[i], report, settings$n[i], (i - 1) * each + seq_len(each))
  }))
}

test_that("intervals from a mean and SD, or from five numbers, cover as they should", {
  for (report in c("mean and SD", "five numbers")) {
    expect_calibrated(calibration_mix(c("lognormal", "gamma", "weibull"), report, 10))
  }
})

test_that("intervals from a Cauchy's log ratios cover as they should", {
  expect_calibrated(calibration_mix("cauchy", "log ratios", 20))
})

test_that("pooled and tied order statistics do not cover too little", {
  # With no densities, twenty five-number summaries cover about one time in twenty.
  pooled <- calibration_runs("lognormal", "20 x five numbers", 30, 1:15)
  expect_gte(min(colSums(pooled)), qbinom(0.001, 15, 0.9))
  expect_gte(sum(calibration_mix("poisson", "five numbers", 40)), qbinom(0.001, 80, 0.9))
})
