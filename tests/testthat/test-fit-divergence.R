test_that("a Poisson mean gives Cramer's rate function, on the grid and off it", {
  model <- model_poisson(1:6, support = 0:80)
  known <- reported(statistic(function(x) x), n = 50, value = 3.2)
  rate <- function(lambda) 3.2 * log(3.2 / lambda) - 3.2 + lambda
  expect_equal(divergence(model, known), rate(1:6))
  expect_equal(divergence(model, known, at = c(4.4, 0.3, 3.2)), rate(c(4.4, 0.3, 3.2)))
})

test_that("`at` takes estimates, lists and rows of a fit", {
  model <- model_normal(seq(-1, 1, 0.5), c(1, 2), support = seq(-20, 20, by = 0.25))
  known <- reported(statistic(function(x) x), n = 10, value = 0.4)
  rate <- function(mean, sd) (0.4 - mean)^2 / (2 * sd^2)
  expect_equal(divergence(model, known, c(sd = 1.5, mean = 0.1)), rate(0.1, 1.5))
  expect_equal(divergence(model, known, list(mean = 0:1, sd = 1.5)), rate(0:1, 1.5))
  rows <- as.data.frame(sanov(model, known))[c(7, 2), ]
  expect_equal(divergence(model, known, rows), rate(rows$mean, rows$sd))
})

test_that("impossible data give Inf, not an error", {
  expect_equal(divergence(coin_model(c(0, 1)), coin_tosses(1, 2)), c(Inf, Inf))
})

test_that("a chain's ends count", {
  model <- model_table(list(rbind(c(0.7, 0.3), c(0.4, 0.6))))
  h <- statistic(function(from, to) cbind(from == 1 & to == 2, from == 1 & to == 1), order = 1)
  path <- c(1, 1, 2, 2, 1, 2)
  expect_equal(divergence(model, path), 0.17918, tolerance = 1e-4)
  expect_equal(divergence(model, sketch(path, h)), 0.17918, tolerance = 1e-4)
  expect_equal(divergence(model, reported(h, 5, c(0.4, 0.2), ends = 0)), 0.53753, tolerance = 1e-4)
})

test_that("bad arguments are named", {
  expect_sanov_error(divergence(coin_model()), "`data`")
  expect_sanov_error(divergence(coin_model(), 0:1, at = "a"), "`at`")
  expect_sanov_error(divergence(swap_model(), 1:2, at = 0.55), "0.55")
})
