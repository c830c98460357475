test_that("several steps keep one parameter value all the way", {
  fit <- sanov(swap_model(), c(1, 2, 2, 2, 1, 1))
  table <- as.data.frame(fit)
  stay <- function(steps) sum(table$posterior * (1 + (1 - 2 * table$swap)^steps) / 2)
  for (steps in c(2, 7, 1e6)) {
    expected <- matrix(c(stay(steps), 1 - stay(steps))[c(1, 2, 2, 1)], 2)
    expect_equal(unname(predict(fit, steps = steps)), expected)
  }
  bands <- predict(fit, interval = "credible", steps = 2:1, start = 2)
  expect_equal(bands$probability, c(1 - stay(2), stay(2), 1 - stay(1), stay(1)))
  expect_equal(c(bands$lower[3], bands$upper[3]), as.vector(confint(fit)))
  expect_identical(predict(fit, interval = "prediction")$start, 1)
})

test_that("sparse chains and higher orders go several steps", {
  skip_if_not_installed("Matrix")
  p <- banded_matrix(200, 0.5)
  ahead <- predict(sanov(model_table(list(p)), c(1, 2)), steps = 3, start = c(100, 1))
  expect_equal(unname(ahead), as.matrix(p %*% p %*% p)[c(100, 1), ])

  echo <- model_markov(function(from, to, a) log(to == from[, 2]), list(a = 1), 1:3, order = 2)
  path <- predict(sanov(echo, c(1, 3, 1, 3)), interval = "prediction", steps = 1:3)
  expect_identical(path$median, c(1, 3, 1))
  expect_equal(predict(sanov(echo, c(1, 3, 1)), start = c(2, 3))[1, ], c(`1` = 0, `2` = 1, `3` = 0))
})

test_that("an autoregression's forecasts have their closed form", {
  steps <- c(1, 2, 10)
  centre <- 5 + 3 * 0.8^steps
  spread <- 2 * sqrt((1 - 0.64^steps) / 0.36)
  own <- model_markov(
    function(from, to, a) -(to - 5 - a * (from - 5))^2 / 8, list(a = 0.8), continuous(-Inf, Inf)
  )
  for (model in list(model_ar(0.8, 2, mean = 5), own)) {
    fit <- sanov(model, c(4, 6, 8))
    forecast <- predict(fit, interval = "prediction", steps = steps)
    expect_equal(forecast$median, centre, tolerance = 1e-3)
    expect_equal(forecast$upper, qnorm(0.975, centre, spread), tolerance = 2e-3)
    densities <- predict(fit, x = c(0, 5, 9), steps = 10, start = 8)
    expect_equal(as.vector(densities), dnorm(c(0, 5, 9), centre[3], spread[3]), tolerance = 3e-3)
  }
  heavy <- sanov(model_ar(0.5, 1, noise = "cauchy"), c(0, 4))
  expect_equal(predict(heavy, interval = "prediction", steps = 3, level = 0.9)$upper,
               qcauchy(0.95, 0.5, 1.75), tolerance = 5e-3)
})
