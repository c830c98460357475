panel_of <- function(plot, name) {
  plot$data[plot$data$axis == name, ]
}

test_that("marginals are the posterior densities, for a needle too", {
  for (n in c(20, 1e8)) {
    fit <- sanov(wide_normal(), normal_moments(n))
    curve <- panel_of(ggplot2::autoplot(fit), "Density of mean")
    scale <- 2 / sqrt(n - 1)
    expect_lt(max(abs(curve$y * scale - dt((curve$x - 1) / scale, n - 1))), 0.005)
    expect_draws(plot(fit))
  }
})

test_that("a density keeps its height at the edge of its range, and on a log axis", {
  curve <- ggplot2::autoplot(sanov(coin_model(continuous(0, 1)), coin_tosses(0, 5)))$data
  expect_equal(curve$x[1], 0)
  expect_equal(curve$y, dbeta(curve$x, 1, 6), tolerance = 0.01)
  plot <- ggplot2::autoplot(sanov(model_poisson(continuous(1e-6, 100, log = TRUE)), c(1, 2)))
  expect_equal(plot$data$y, dgamma(plot$data$x, 3, 2), tolerance = 0.01)
  expect_equal(ggplot2::layer_data(plot)$x, log10(plot$data$x))
})

test_that("modes far apart are each resolved", {
  curve <- ggplot2::autoplot(sanov(model_cauchy(continuous(-99, 99), 1), rep(c(-7, 7), 1e4)))$data
  expect_equal(sum(diff(curve$x) * (curve$y[-1] + curve$y[-nrow(curve)]) / 2), 1, tolerance = 0.02)
})

test_that("contours hold their stated mass", {
  plot <- ggplot2::autoplot(sanov(wide_normal(), normal_moments(1e6)), type = "pairs")
  radius <- sqrt(1e6 / 4 * ((plot$data$x - 1)^2 + 2 * (plot$data$y - 2)^2))
  mass <- tapply(pchisq(radius^2, 2), plot$data$line, mean)
  expect_equal(sort(as.vector(mass)), c(0.5, 0.8, 0.95), tolerance = 0.01)
  expect_identical(c(plot$labels$x, plot$labels$y), c("mean", "sd"))
})

test_that("every kind of plot draws for continuous parameters, grids and overlays of them", {
  known <- normal_moments(30)
  both <- sanov(wide_normal(), known)
  mixed <- sanov(model_normal(continuous(-5, 5), seq(1, 4, by = 0.5)), known)
  grid <- sanov(model_normal(seq(-1, 3, by = 0.2), seq(1, 4, by = 0.2)), known)
  for (type in c("posterior", "pairs", "divergence", "predictive")) {
    expect_draws(plot(both, mixed, grid, type = type))
  }
  expect_draws(plot(mixed))
  expect_sanov_error(plot(both, type = "pairs", parameters = "sd"), "two numeric parameters")
})
