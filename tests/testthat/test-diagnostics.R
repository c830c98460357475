test_that("a sound fit has no notes", {
  expect_null(summary(sanov(coin_model(1:99 / 100), coin_tosses(30, 100)))$notes)
})

test_that("a wrong family is called a misfit, and the right one is not", {
  withr::local_seed(1)
  x <- rnbinom(500, size = 2, mu = 4)
  kept <- sketch(x, statistic_bins(c(-Inf, 0.5, 2.5, 5.5, 9.5, Inf)))
  mu <- seq(2, 6, by = 0.05)
  expect_match(printed(sanov(model_poisson(mu, 0:80), kept)), "misfits")
  expect_no_match(printed(sanov(model_negbinomial(2, mu = mu, support = 0:80), kept)), "misfits")
})

test_that("a chain of the wrong form is called a misfit", {
  expect_match(printed(sanov(swap_model(1:99 / 100), rep(c(rep(1, 9), 2), 50))), "misfits")
})

test_that("a coarse grid is not mistaken for misfit or for disagreement", {
  model <- coin_model(1:9 / 10)
  expect_no_match(printed(sanov(model, coin_tosses(4.4e5, 1e6))), "misfits")
  halves <- list(coin_tosses(4.49e4, 1e5), coin_tosses(4.51e4, 1e5))
  expect_false(summary(sanov(model, halves))$disagree)

  ridge <- model_gamma(seq(2, 8, 0.5), rate = seq(0.4, 2, 0.2), support = seq(0.05, 60, 0.05))
  truth <- c(4.7 / 0.93, digamma(4.7) - log(0.93))
  known <- reported(statistic(function(x) cbind(x, log(x))), n = 1e7, value = truth)
  expect_no_match(printed(sanov(ridge, known)), "misfits")
})

test_that("sparse counts are not mistaken for misfit", {
  withr::local_seed(2)
  x <- sample.int(5000, 7000, replace = TRUE)
  fit <- sanov(model_table(rep(1, 5000)), x)
  expect_gt(2 * 7000 * summary(fit)$divergence, qchisq(0.999, 4999))
  expect_no_match(printed(fit), "misfits")
})

test_that("a list says that the parameter is shared and whether the samples disagree", {
  model <- coin_model(1:99 / 100)
  alike <- printed(sanov(model, list(coin_tosses(30, 100), coin_tosses(34, 100))))
  expect_match(alike, "2 samples that share one parameter value")
  expect_match(alike, "no sign that the samples disagree")
  apart <- sanov(model, list(coin_tosses(30, 100), coin_tosses(70, 100)))
  expect_match(printed(apart), "The samples disagree")
  expect_no_match(printed(apart), "no sign")
  expect_identical(summary(sanov(model, coin_tosses(30, 100)))$disagree, NA)
})

test_that("mass at an edge or on one point is reported", {
  expect_match(printed(sanov(coin_model(1:30 / 100), coin_tosses(30, 100))), "upper edge.*0.3")
  expect_match(printed(sanov(coin_model(30:70 / 100), coin_tosses(30, 100))), "lower edge.*0.3")
  expect_match(printed(sanov(coin_model(), coin_tosses(3000, 1e4))), "one grid point [(]0.3[)]")
  expect_null(summary(sanov(coin_model(c(0.3, 0.5)), coin_tosses(300, 1000)))$notes)
})

test_that("a parameter that the data say nothing about is named", {
  model <- model_iid(function(x, a, b) a * x, list(a = seq(-3, 3, 0.1), b = 1:6), support = 0:1)
  notes <- summary(sanov(model, coin_tosses(30, 100)))$notes
  expect_length(notes, 1)
  expect_match(notes, "nothing about `b`")
})
