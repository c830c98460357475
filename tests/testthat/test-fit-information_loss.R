efficiency_of <- function(model, statistic) {
  max(fisher_efficiency(model, list(statistic), NULL)[[1]])
}

test_that("efficiencies are the classical ones", {
  sign <- statistic_bins(c(-Inf, 0, Inf))
  about_zero <- c(-1e-4, 1e-4)
  expect_equal(efficiency_of(model_normal(about_zero, 1), sign), 2 / pi, tolerance = 1e-3)
  expect_equal(efficiency_of(model_cauchy(about_zero, 1), sign), 8 / pi^2, tolerance = 1e-3)
  mean <- statistic_moments(1)
  expect_equal(efficiency_of(model_laplace(0:1, 1), mean), 1 / 2, tolerance = 1e-3)
  expect_equal(efficiency_of(model_logistic(0:1, 1), mean), 9 / pi^2, tolerance = 1e-3)
  expect_lt(efficiency_of(model_cauchy(0:1, 1), mean), 1e-3)
  expect_equal(efficiency_of(model_normal(0:1, 1:2), mean), 1 / 2, tolerance = 1e-3)
  expect_equal(efficiency_of(model_normal(1e9, 1:2), statistic_moments(2)), 1, tolerance = 1e-3)
  laplace <- model_iid(function(x, m) -abs(x - m), list(m = c(0.5, 1)), continuous(-Inf, Inf))
  expect_equal(efficiency_of(laplace, mean), 1 / 2, tolerance = 0.01)
})

test_that("a chain's efficiency allows for its memory", {
  # The mean of an AR(1) is efficient for its centre, and its square keeps 2 a^2 / (1 + a^2) of what
  # is known of the coefficient a.
  level <- statistic(function(from, to) to, order = 1)
  expect_equal(efficiency_of(model_ar(0.8, 1, mean = 0:1), level), 1, tolerance = 1e-3)
  square <- statistic(function(from, to) to^2, order = 1)
  expect_equal(efficiency_of(model_ar(c(-0.5, 0.5), 1), square), 0.4, tolerance = 0.01)
  expect_equal(efficiency_of(swap_model(), level), 0, tolerance = 1e-6)
})

test_that("a sufficient statistic loses nothing, and a constant everything", {
  model <- model_binomial(1, c(0.1, 0.9))
  rivals <- list(mean = statistic_moments(1), nothing = statistic(function(x) 0 * x + 1))
  loss <- information_loss(model, rivals, c(200, 2e9), nsim = 4, seed = 1)
  expect_identical(loss$statistic, rep(c("mean", "nothing"), 2))
  expect_identical(loss$n, rep(c(200, 2e9), each = 2))
  expect_equal(loss$total_variation, c(0, 0.5, 0, 0.5), tolerance = 1e-6)
  expect_equal(loss$efficiency, c(1, 0, 1, 0))
})

test_that("the total variation is that of a direct simulation", {
  model <- cauchy_grid()
  h <- statistic_log_ratios(model, c(-3, 0, 3))
  loss <- information_loss(model, h, 100, nsim = 150, seed = 2)
  expect_lt(abs(loss$total_variation - mean_variation(model, h, 100, 150)), 4 * loss$std_error)
  again <- function() information_loss(model, h, 10, nsim = 3, seed = 2)
  expect_identical(again(), again())
})

test_that("continuous posteriors are compared as densities", {
  model <- model_normal(continuous(-10, 10), 1)
  fit <- function(mean) sanov(model, reported(statistic_moments(1), 100, mean))
  for (shift in c(0.01, 0.1, 3)) {
    variation <- posterior_variation(fit(0), fit(shift), sanov_control())
    expect_equal(variation, 2 * pnorm(shift / 0.2) - 1, tolerance = 0.02)
  }
  loss <- information_loss(model, statistic_moments(1), 1e9, nsim = 2, seed = 1)
  expect_lt(loss$total_variation, 1e-3)
})

test_that("sizes are designed, and plotted against their loss", {
  model <- model_cauchy(-10:10 / 2, 2, support = -20:20)
  loss <- information_loss(model, c(1, 2, 4), 50, nsim = 20, seed = 1)
  expect_identical(loss$size, c(1L, 2L, 4L))
  expect_true(all(diff(loss$efficiency) > 0, diff(loss$total_variation) < 0))
  expect_draws(plot(loss))
  expect_equal(ggplot2::autoplot(loss)$data$loss, c(loss$total_variation, 1 - loss$efficiency))
  expect_sanov_error(plot(loss[1:2]), "columns")

  single <- information_loss(model, statistic_moments(3), c(10, 20), nsim = 2)
  expect_draws(plot(single))
  expect_setequal(ggplot2::autoplot(single)$data$size, 1:3)
})

test_that("bad arguments are named", {
  model <- coin_model()
  h <- statistic_moments(1)
  expect_sanov_error(information_loss(model, h), "`n` is missing")
  expect_sanov_error(information_loss(model, h, 0), "`n` must hold whole numbers")
  expect_sanov_error(information_loss(model, n = 5), "`statistic` is missing")
  expect_sanov_error(information_loss(model, mean, 5), "`statistic` must be a statistic")
  expect_sanov_error(information_loss(model, list(), 5), "one or more statistics")
  expect_sanov_error(information_loss(model, h, 5, nsim = 1), "`nsim` must be")
  expect_sanov_error(information_loss(swap_model(), h, 5), "is for independent data")
})
