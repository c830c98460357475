expect_same_fit <- function(updated, direct) {
  expect_equal(as.data.frame(updated), as.data.frame(direct))
  expect_equal(nobs(updated), nobs(direct))
}

test_that("new observations give the fit of all the data, with the same settings", {
  model <- model_poisson(seq(1, 6, by = 0.1), support = 0:30)
  x <- as.vector(discoveries)
  fit <- function(data) sanov(model, data, function(lambda) 1 / lambda, correction = "none")
  kept <- function(x) sketch(x, statistic_moments(2), forget = 0.98)
  expect_same_fit(update(fit(kept(x[1:60])), x[61:100]), fit(kept(x)))
  expect_same_fit(update(fit(kept(x[1:60])), data.frame(a = 1, b = x[61:100]), column = "b"),
                  fit(kept(x)))
  expect_same_fit(update(fit(table(x[1:60])), factor(c(NA, x[61:100]))), fit(x))
  expect_same_fit(update(fit(x), prior = NULL), sanov(model, x))

  normal <- model_normal(continuous(0, 10), 2)
  expect_same_fit(update(sanov(normal, x[1:60]), x[61:100]), sanov(normal, x))
})

test_that("a chain goes on from its last state, and a list holds new sequences", {
  first <- c(1, 2, NA, 2, 2, 1)
  second <- c(2, 2, 1)
  fit <- function(data) sanov(swap_model(), data)
  expect_same_fit(update(fit(first), factor(second)), fit(c(first, second)))
  expect_same_fit(update(fit(first), list(second)), fit(list(first, second)))
  kept <- function(x) sketch(x, changes_statistic())
  expect_same_fit(update(fit(kept(first)), second), fit(kept(c(first, second))))
})

test_that("a sketch joins as another sample", {
  fit <- update(sanov(coin_model(), c(1, 0, 0)), coin_tosses(3, 10))
  expect_equal(as.data.frame(fit)$posterior, from_log_weights(dbinom(4, 13, 1:19 / 20, log = TRUE)))
  expect_length(summary(update(fit, list(coin_tosses(1, 4), coin_tosses(2, 4))))$n, 4)
  expect_sanov_error(update(fit, c(1, 0)), "2 samples that they could join")
})

test_that("data that cannot join are refused", {
  expect_sanov_error(update(sanov(coin_model(), c(1, 0)), 7), "`x`.*7")
  expect_sanov_error(update(sanov(coin_model(), c(1, 0)), data = 1), "data")
})
