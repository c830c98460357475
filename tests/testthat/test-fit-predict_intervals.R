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
