quartile_study <- function(unit = 1) {
  reported_summary(n = 61, q1 = 7 * unit, median = 11 * unit, q3 = 17 * unit, quantile_type = 7)
}

test_that("families are weighed under one prior on the median and the relative spread", {
  # On a grid of the log median and the log of the IQR over it. The quartiles have whole ranks.
  grid <- expand.grid(
    median = exp(seq(log(5), log(24), length.out = 120)),
    spread = exp(seq(-1.6, 1.4, length.out = 120))
  )
  prior <- 1 / ((1 + 1e-4 / grid$spread) * (1 + (grid$spread / 2)^3))
  weigh <- function(d, p) {
    below <- cbind(0, p(7), p(11), p(17), 1)
    prior * d(7) * d(11) * d(17) * exp(log(below[, -1] - below[, -5]) %*% c(15, 14, 14, 15))
  }
  sd <- grid$median * grid$spread / (2 * qnorm(0.75))
  sdlog <- asinh(grid$spread / 2) / qnorm(0.75)
  normal <- weigh(function(x) dnorm(x, grid$median, sd), function(x) pnorm(x, grid$median, sd))
  skewed <- weigh(
    function(x) dlnorm(x, log(grid$median), sdlog), function(x) plnorm(x, log(grid$median), sdlog)
  )
  total <- sum(normal, skewed)

  fit <- sanov(model_average(model_normal(), model_lognormal()), quartile_study())
  expect_equal(
    summary(fit)$labels$family, c(Normal = sum(normal), Lognormal = sum(skewed)) / total,
    tolerance = 2e-3
  )
  means <- c(grid$median, grid$median * exp(sdlog^2 / 2))
  below <- vapply(
    quantile(fit, c(0.1, 0.5, 0.9))["mean", ], function(x) sum(c(normal, skewed)[means < x]), 0
  )
  expect_equal(unname(below) / total, c(0.1, 0.5, 0.9), tolerance = 0.01)
  compared <- compare_fits(
    sanov(model_normal(), quartile_study()), sanov(model_lognormal(), quartile_study())
  )
  expect_equal(compared$posterior, unname(fit$probability))
})

test_that("units change nothing, and weights are prior odds", {
  fit <- sanov(model_average(), quartile_study())
  tiny <- sanov(model_average(), quartile_study(1e-20))
  expect_equal(tiny$probability, fit$probability, tolerance = 1e-3)
  expect_equal(coef(tiny) * 1e20, coef(fit), tolerance = 1e-3)
  weighted <- sanov(model_average(weights = 5:1), quartile_study())
  expect_equal(weighted$probability, proportions(5:1 * fit$probability))
})

test_that("a family that cannot give the data has no probability", {
  fit <- sanov(model_average(), reported_summary(11, mean = -57, sd = 36.8))
  expect_identical(unname(fit$probability), c(1, 0, 0, 0, 0))
  expect_equal(
    unname(confint(fit)["mean", ]), -57 + qt(c(0.025, 0.975), 10) * 36.8 / sqrt(11),
    tolerance = 2e-3
  )
  expect_match(printed(fit), "cannot give the data: Lognormal")
  expect_identical(sanov(model_average(), c(-1, 2, 5, 3))$refusals, names(fit$probability)[-1])
  positive <- model_average(model_gamma(), model_weibull())
  expect_sanov_error(sanov(positive, c(-1, 2, 5)), "-1")
})

test_that("scores with zeros and ties are read as rounded", {
  scores <- function(...) reported_summary(61, min = 0, q1 = 0, median = 3, q3 = 7, max = 25, ...)
  fit <- sanov(model_average(), scores())
  expect_identical(coef(fit), coef(sanov(model_average(), scores(digits = 0))))
  expect_match(printed(fit), "read as rounded")
  expect_match(sanov_each(model_average(), scores())$note, "read as rounded")
})

test_that("a table of studies has the estimates of each one's own fit", {
  studies <- list(
    quartile_study(), reported_summary(11, mean = 57, sd = 36.8),
    reported_summary(30, mean = -2, sd = 5),
    reported_summary(9, mean = 4),
    reported_summary(200, min = 1, q1 = 2, median = 9, q3 = 10, max = 11)
  )
  each <- sanov_each(model_average(), studies, derive = "q90")
  expect_identical(each$term, rep(c("mean", "sd", "median", "q90"), 5))
  expect_match(each$note[each$study == 4], "improper")
  expect_match(each$note[each$study == 5], "misfits")
  for (i in 1:3) {
    own <- summary(sanov(model_average(), studies[[i]]), derive = "q90")$estimates[-2, ]
    rows <- each[each$study == i, ][-2, ]
    expect_lt(max(abs(rows$estimate - own$median) / rows$std.error), 0.02)
    expect_lt(max(abs(rows$conf.low - own$lower) / rows$std.error), 0.06)
  }
})

test_that("an average predicts, simulates and draws from all its families", {
  fit <- sanov(model_average(), quartile_study())
  x <- c(2, 10, 30)
  expect_equal(predict(fit, x), drop(sapply(fit$fits, predict, x) %*% fit$probability))
  limits <- predict(fit, interval = "prediction", level = 0.8)
  new <- unlist(simulate(fit, nsim = 4000, n = 1, seed = 1))
  expect_equal(c(mean(new < limits$lower), mean(new < limits$upper)), c(0.1, 0.9), tolerance = 0.03)
  expect_named(predict(fit, x, interval = "credible"), c("x", "probability", "lower", "upper"))
  expect_equal(nobs(update(fit, quartile_study())), 122)
  for (type in c("posterior", "predictive", "check")) {
    expect_draws(plot(fit, type = type))
  }
  skip_if_not_installed("posterior")
  draws <- posterior::as_draws_df(fit, derive = function(mean, sd) list(cv = sd / mean))
  expect_equal(tabulate(draws$family) / 4000, unname(fit$probability), tolerance = 0.06)
  expect_equal(median(draws$mean[draws$family == 1] - draws$median[draws$family == 1]), 0)
  expect_equal(draws$cv, draws$sd / draws$mean)
})

test_that("what an average cannot do is refused with the cause", {
  expect_sanov_error(model_average(model_gamma()), "two or more")
  expect_sanov_error(
    model_average(model_gamma(), model_normal(continuous(0, 9), 1)), "Normal.*cannot share"
  )
  expect_sanov_error(divergence(model_average(), 1:3), "one family")
  expect_sanov_error(predict(model_average()), "one family")
  expect_sanov_error(sanov(model_average(), 1:3, prior = 1:5), "weights")
  expect_sanov_error(vcov(sanov(model_average(), quartile_study())), "no posterior covariance")
})
