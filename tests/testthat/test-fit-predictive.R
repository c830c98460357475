test_that("the predictive distribution of a coin is Laplace's rule", {
  fit <- sanov(coin_model(1:9999 / 1e4), coin_tosses(7, 20))
  expect_equal(predict(fit), c(`0` = 14 / 22, `1` = 8 / 22))
})

test_that("a large table is mixed in batches", {
  points <- seq(-10, 10, length.out = 5000)
  model <- model_normal(seq(-1, 1, length.out = 500), 1, points)
  fit <- sanov(model, points[2600])
  expect_equal(predict(fit), drop(predict(model) %*% as.data.frame(fit)$posterior))
})

test_that("a chain predicts its mean transition matrix", {
  fit <- sanov(swap_model(), c(1, 2, 2, 2, 1))
  expect_equal(unname(predict(fit)), matrix(0.5, 2, 2))
})

test_that("each simulated data set has its own draw from the posterior", {
  fit <- sanov(coin_model(c(0, 1)), sketch(NULL, statistic_moments(1)), prior = c(1, 3))
  sets <- simulate(fit, nsim = 400, seed = 1, n = 5)
  expect_equal(dim(sets), c(5, 400))
  expect_equal(unname(colMeans(sets)), attr(sets, "parameters")$prob)
  expect_lt(abs(mean(colMeans(sets)) - 0.75), 4 * sqrt(0.75 * 0.25 / 400))
  expect_true(all(simulate(fit, nsim = 3, n = 5, at = 0) == 0))
})

test_that("simulation defaults to the fitted size and leaves the random stream alone", {
  withr::local_seed(1)
  before <- .Random.seed
  fit <- sanov(swap_model(), c(1, 2, 2, 2, 1))
  paths <- simulate(fit, nsim = 2, seed = 7, start = 2)
  expect_identical(.Random.seed, before)
  expect_identical(simulate(fit, nsim = 2, seed = 7, start = 2), paths)
  expect_equal(dim(paths), c(5, 2))
  expect_equal(unlist(paths[1, ], use.names = FALSE), c(2, 2))
})

test_that("bad arguments are named", {
  fit <- sanov(coin_model(), coin_tosses(3, 10))
  expect_sanov_error(simulate(fit, nsim = 0), "`nsim`")
  expect_sanov_error(simulate(fit, n = 2.5), "`n`")
  expect_sanov_error(simulate(fit, at = c(0.1, 0.2)), "`at`")
  expect_sanov_error(predict(fit, newdata = 1), "newdata")
})

test_that("a fit that forgets simulates as many observations as it remembers", {
  fit <- sanov(coin_model(), sketch(c(1, 0, 1), statistic_moments(1), forget = 0.5))
  expect_identical(nrow(simulate(fit)), 2L)
})
