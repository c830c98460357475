autoplot <- ggplot2::autoplot

test_that("the posterior and the divergence are drawn against the named parameter", {
  fit <- sanov(coin_model(0:20 / 20), coin_tosses(3, 10))
  table <- as.data.frame(fit)
  expect_equal(autoplot(fit)$labels$x, "prob")
  expect_equal(autoplot(fit)$data$x, table$prob)
  expect_equal(autoplot(fit)$data$y, table$posterior)
  expect_equal(autoplot(fit, type = "divergence")$data$y, c(NA, table$divergence[2:20], NA))
  expect_equal(autoplot(fit, type = "predictive")$data$y, unname(predict(fit)))
  for (type in c("posterior", "divergence", "predictive")) {
    expect_draws(plot(fit, type = type))
    expect_draws(plot(sanov(swap_model(), c(1, 2, 2)), type = type))
  }
})

test_that("a log-spaced grid gets a log axis", {
  fit <- fit_with_posterior(list(scale = 10^(-2:2)), 1:5)
  expect_equal(ggplot2::layer_data(autoplot(fit))$x, -2:2)
})

test_that("several parameters get marginals, each on its own kind of axis", {
  fit <- fit_with_posterior(list(a = 1:2, scale = 10^(-2:2), kind = c("x", "{y}")), 1:20)
  weights <- array(1:20 / 210, c(2, 5, 2))
  plot <- autoplot(fit)
  expect_equal(plot$data$y, unlist(lapply(1:3, function(j) apply(weights, j, sum))))
  labels <- x_axis_labels(plot)
  expect_equal(labels[[2]], c("0.01", "0.1", "1", "10", "100"))
  expect_equal(labels[[3]], c("x", "{y}"))
  expect_equal(autoplot(fit, parameters = "a")$data$y, apply(weights, 1, sum))
  expect_draws(plot(fit))
})

test_that("the divergence of several parameters is profiled", {
  fit <- sanov(model_normal(-1:1, 1:2, support = -9:9), c(0, 1, -2, 3))
  distance <- matrix(as.data.frame(fit)$divergence, 3)
  expect_equal(
    autoplot(fit, type = "divergence")$data$y,
    c(apply(distance, 1, min), apply(distance, 2, min))
  )
})

test_that("fits overlay under their names", {
  few <- sanov(coin_model(), coin_tosses(3, 10))
  many <- sanov(coin_model(), coin_tosses(30, 100))
  expect_equal(series_of(autoplot(few, many)), c("few", "many"))
  expect_equal(series_of(autoplot(few, `n = 100` = many)), c("few", "n = 100"))
  expect_equal(series_of(autoplot(a = few, b = many)), c("a", "b"))
  expect_equal(series_of(autoplot(a = few, many)), c("many", "a"))
  expect_equal(series_of(do.call(autoplot, list(few, many))), c("fit 1", "fit 2"))
  expect_length(series_of(autoplot(few, few)), 2)
  expect_draws(plot(a = few, b = many, type = "predictive"))
})

test_that("fits on different grids are drawn as densities", {
  coarse <- sanov(coin_model(1:49 / 50), coin_tosses(7, 20))
  fine <- sanov(coin_model(1:499 / 500), coin_tosses(7, 20))
  plot <- autoplot(coarse, fine)
  expect_equal(plot$labels$y, "Posterior density")
  expect_equal(plot$data$y, dbeta(plot$data$x, 8, 14), tolerance = 1e-6)
})

test_that("bad arguments are named", {
  fit <- sanov(coin_model(), coin_tosses(3, 10))
  chain <- sanov(swap_model(), 1:2)
  expect_sanov_error(autoplot(fit, type = "trace"), "`type`")
  expect_sanov_error(autoplot(fit, "divergence"), "type =")
  expect_sanov_error(autoplot(fit, parameters = "p"), "`parameters`")
  expect_sanov_error(autoplot(fit, chain, type = "predictive"), "chain")
  expect_sanov_error(autoplot(sanov(coin_model(0.5), 0:1)), "no free parameter")
})
