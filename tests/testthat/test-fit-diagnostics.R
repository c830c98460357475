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

test_that("a fit says when it could not be tested, and why", {
  saturated <- sanov(coin_model(), coin_tosses(30, 100))
  expect_match(printed(saturated), "could not be tested: no spare components")
  expect_identical(summary(saturated)$untested, "no spare components")
  model <- model_binomial(3, 1:19 / 20)
  expect_match(printed(sanov(model, c(0, 1, 1, 3))), "could not be tested: small expected counts")
  expect_no_match(printed(sanov(model, rep(0:3, c(10, 30, 30, 10)))), "tested")
  expect_no_match(printed(sanov(model, rep(0:3, c(40, 1, 1, 40)))), "tested")
})

test_that("ties are named when a continuous model misfits them", {
  model <- model_normal(seq(-1, 1, by = 0.1), seq(0.5, 1.5, by = 0.1))
  x <- qnorm(ppoints(400))
  expect_match(printed(sanov(model, c(x, rep(0, 100)))), "Ties .* 100 of the 500 .* equal 0[.]")
  expect_no_match(printed(sanov(model, round(x, 1))), "Ties|misfits")
  skewed <- printed(sanov(model, round(qexp(ppoints(400)) - 1, 2)))
  expect_match(skewed, "misfits")
  expect_no_match(skewed, "Ties")
  counts <- printed(sanov(model_poisson(1:9), rep(c(0, 3:7), c(200, rep(40, 5)))))
  expect_match(counts, "misfits")
  expect_no_match(counts, "Ties")
})

test_that("no advice is given to widen a range past its family's domain", {
  advises <- function(model, data) any(grepl("Widen", summary(sanov(model, data))$notes))
  for (heads in c(0, 100)) {
    expect_false(advises(coin_model(continuous(0, 1)), coin_tosses(heads, 100)))
    expect_false(advises(coin_model(0:100 / 100), coin_tosses(heads, 100)))
    expect_true(advises(coin_model(continuous(0.001, 0.999)), coin_tosses(heads, 100)))
  }
  expect_false(advises(model_poisson(continuous(0, 5)), rep(0, 20)))
  expect_true(advises(model_normal(continuous(0, 5), 1), c(-0.1, 0.1)))
  expect_match(
    printed(sanov(coin_model(continuous(0, 0.01)), coin_tosses(0, 100))),
    "reaches the upper edge of its range [(]0.01[)]"
  )
})
