autoplot <- ggplot2::autoplot

test_that("a model is drawn at the values asked for", {
  plot <- autoplot(model_binomial(3, 1:9 / 10), at = c(0.25, 0.5))
  expect_equal(series_of(plot), c("prob = 0.25", "prob = 0.5"))
  expect_equal(plot$data$y, c(dbinom(0:3, 3, 0.25), dbinom(0:3, 3, 0.5)))
  expect_draws(plot(model_binomial(3, 1:9 / 10)))
  expect_draws(plot(coin_model(0.5)))
  expect_sanov_error(autoplot(coin_model(), at = 1:99 / 100), "`at`")
})

test_that("a model of several variables is drawn by its marginals", {
  model <- model_table(1:4, support = list(size = 1:2, colour = c("red", "blue")))
  expect_equal(autoplot(model)$data$y, c(4, 6, 3, 7) / 10)
  expect_draws(plot(model))
})

test_that("a chain is drawn as [from, to], and a sparse one by its entries alone", {
  p <- rbind(c(0.9, 0.1), c(0, 1))
  tiles <- autoplot(model_table(list(p)))$data
  expect_equal(tiles$value, p[cbind(tiles$from, tiles$to)])
  expect_draws(plot(model_ar(I(c(0, 0.9)), 1, support = -10:10)))
  expect_draws(plot(model_markov(function(from, to, a) a * to, list(a = 1:2), 1:3, order = 2)))

  skip_if_not_installed("Matrix")
  expect_equal(nrow(autoplot(model_table(list(Matrix::Matrix(p, sparse = TRUE))))$data), 3)
})

test_that("a statistic is drawn over its own support or a given one", {
  h <- statistic(function(x) cbind(first = x, second = x^2))
  plot <- autoplot(h, support = -2:2)
  expect_equal(series_of(plot), c("first", "second"))
  expect_equal(plot$data$y, c(-2:2, (-2:2)^2))
  expect_sanov_error(autoplot(h), "`support`")
  expect_draws(plot(statistic_log_ratios(coin_model(), c(0.2, 0.5))))
  expect_draws(plot(statistic_log_ratios(swap_model(), c(0.2, 0.5))))

  tiles <- autoplot(statistic(function(from, to) 10 * from + to, order = 1), support = 1:3)$data
  expect_equal(tiles$value, 10 * tiles$from + tiles$to)
})

test_that("a sketch is drawn as points and bounds", {
  h <- statistic(function(x) cbind(a = x, b = x^2, c = x^3))
  known <- reported(h, 10, c(1, NA, NA), lower = c(-Inf, 2, 3), upper = c(Inf, 4, Inf))
  expect_equal(ggplot2::layer_data(autoplot(known), 2)$x, 1)
  expect_equal(sort(ggplot2::layer_data(autoplot(known), 3)$x), 2:4)
  expect_draws(plot(known))
  expect_draws(plot(sketch(1:5, h)))
  expect_sanov_error(autoplot(sketch(NULL, h)), "no data")
})
