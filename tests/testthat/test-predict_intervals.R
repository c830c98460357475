test_that("credible intervals for a coin are the Beta posterior's", {
  fit <- sanov(coin_model(continuous(0, 1)), coin_tosses(6, 20))
  expect_equal(predict(fit, interval = "credible", level = 0.9), tolerance = 1e-3, data.frame(
    x = c(0, 1), probability = c(15, 7) / 22,
    lower = qbeta(0.05, c(15, 7), c(7, 15)), upper = qbeta(0.95, c(15, 7), c(7, 15))
  ))
})

test_that("prediction intervals are Student's for a normal, and negative binomial for a Poisson", {
  x <- c(4.1, 6.3, 5.2, 3.9, 5.8, 7.1, 4.4, 5.0)
  fit <- sanov(model_normal(continuous(-50, 50), continuous(0.01, 100, log = TRUE)), x)
  exact <- mean(x) + sd(x) * sqrt(1 + 1 / 8) * qt(c(0.5, 0.025, 0.975), 7)
  expect_equal(unname(unlist(predict(fit, interval = "prediction"))), exact, tolerance = 2e-3)

  counts <- predict(sanov(model_poisson(continuous(0, 99)), c(21, 30)), interval = "prediction")
  expect_identical(unname(unlist(counts)), qnbinom(c(0.5, 0.025, 0.975), 52, 2 / 3))
  finite <- predict(sanov(model_binomial(20, 0.3), 5), interval = "prediction", level = 0.8)
  expect_identical(unname(unlist(finite)), qbinom(c(0.5, 0.1, 0.9), 20, 0.3))
})

test_that("prediction intervals hold for heavy tails, poles and users' densities", {
  interval <- function(model) unname(unlist(predict(sanov(model, 1), interval = "prediction")))
  probs <- c(0.5, 0.025, 0.975)
  expect_equal(interval(model_cauchy(1, 2)), qcauchy(probs, 1, 2), tolerance = 1e-3)
  expect_equal(interval(model_gamma(0.3, 1)) / qgamma(probs, 0.3), rep(1, 3), tolerance = 2e-3)
  own <- model_iid(function(x, rate) -rate * x, list(rate = 2), continuous(0, Inf))
  expect_equal(interval(own), qexp(probs, 2), tolerance = 1e-3)

  line <- continuous(-Inf, Inf)
  pair <- model_iid(function(x, sd) -x$a^2 / 2 - (x$b - 3)^2 / (2 * sd^2), list(sd = 2),
                    list(a = line, b = line))
  both <- predict(sanov(pair, data.frame(a = 0, b = 1)), interval = "prediction")
  expect_identical(both$variable, c("a", "b"))
  expect_equal(both$upper, qnorm(0.975, c(0, 3), 1:2), tolerance = 2e-3)
})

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

test_that("bad requests are refused", {
  coin <- sanov(coin_model(), c(0, 1))
  chain <- sanov(weather_model(), c("dry", "wet"))
  expect_sanov_error(predict(coin, steps = 2), "`steps` is for chains")
  expect_sanov_error(predict(coin, interval = "confidence"), "credible")
  expect_sanov_error(predict(chain, steps = 0), "whole numbers")
  expect_sanov_error(predict(chain, steps = 1:2), "With an `interval`")
  expect_sanov_error(predict(chain, start = "snow"), "`start`.*snow")
  expect_sanov_error(predict(chain, interval = "prediction"), "needs numbers")
  several <- sanov(model_ar(0.5, 1), list(c(0, 1), c(2, 3)))
  expect_sanov_error(predict(several, interval = "prediction"), "`start` is needed")
})
