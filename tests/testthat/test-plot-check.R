river_bands <- function() {
  sketch(rivers, statistic_bins(c(0, 250, 350, 500, 750, 1000, 2000, Inf), right = TRUE))
}

test_that("a check has the binomial interval of each band, and marks those that are missed", {
  rows <- ggplot2::autoplot(sanov(model_gamma(2.5, 0.004), river_bands()), type = "check")$data
  p <- diff(pgamma(c(0, 250, 350, 500, 750, 1000, 2000, Inf), 2.5, 0.004))
  expect_equal(rows$reported, sketch_means(river_bands()), ignore_attr = TRUE)
  expect_lte(max(abs(141 * rows$upper - qbinom(0.975, 141, p))), 1)
  counts <- round(141 * rows$reported)
  is_missed <- counts < qbinom(0.025, 141, p) | counts > qbinom(0.975, 141, p)
  expect_identical(as.integer(rows$verdict) == 2, is_missed)
})

test_that("a check has the sampling interval of each figure", {
  known <- reported_summary(4001, mean = 0.01, sd = 1, median = 0.3, max = 3.5)
  rows <- ggplot2::autoplot(sanov(model_normal(0, 1), known), type = "check")$data
  errors <- c(1, sqrt(0.5), sqrt(pi / 2)) / sqrt(4001)
  expect_equal((rows$upper - rows$lower)[1:3] / errors, rep(3.92, 3), tolerance = 0.1)
  expect_equal(rows$median[4], qnorm(0.5^(1 / 4001)), tolerance = 0.01)
  expect_identical(as.integer(rows$verdict), c(1L, 1L, 2L, 1L))
})

test_that("observations, counts and several samples can be checked, but means cannot", {
  expect_draws(plot(sanov(model_lognormal(), rivers), type = "check"))
  expect_draws(plot(sanov(model_poisson(), as.vector(discoveries)), type = "check"))
  expect_draws(
    plot(
      sanov(model_gamma(), list(river_bands(), summary_of(rivers, five_numbers))), type = "check"
    )
  )
  means <- sanov(model_poisson(), sketch(discoveries, statistic_moments(1)))
  expect_sanov_error(plot(means, type = "check"), "only means")
})

test_that("bins plot as a histogram of unit area, and lie under the predictive density", {
  bars <- ggplot2::layer_data(ggplot2::autoplot(river_bands()))
  expect_equal(sum((bars$xmax - bars$xmin) * bars$ymax), 1)
  plot <- ggplot2::autoplot(sanov(model_gamma(), rivers), type = "predictive")
  expect_gt(max(plot$data$x), quantile(rivers, 0.99))
  expect_s3_class(plot$layers[[length(plot$layers)]]$geom, "GeomRect")
  figures <- ggplot2::autoplot(
    sanov(model_gamma(), summary_of(rivers, five_numbers)), type = "predictive"
  )
  expect_gt(max(figures$data$x), 0.99 * max(rivers))
})

test_that("the curves of a comparison come down to its table, for censored data too", {
  data <- list(c(62, 118, 170, 231, 284), reported_counts(7, c(300, Inf)))
  models <- compare_fits(
    weibull = sanov(model_weibull(), data), normal = sanov(model_normal(), data)
  )
  curves <- ggplot2::autoplot(models)$data
  expect_lt(max(abs(tapply(curves$y, curves$series, min) - models$divergence)), 3e-3)
})
