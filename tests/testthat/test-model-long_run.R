long_run_of <- function(p, derive) {
  model <- model_table(list(p))
  fit <- sanov(model, sketch(NULL, statistic_type(model)))
  estimates <- summary(fit, derive = derive)$estimates
  setNames(estimates$mean, estimates$parameter)[-1]
}

test_that("stationary shares are the left eigenvector, however rare the moves", {
  withr::local_seed(1)
  p <- random_matrix(7)
  shares <- long_run_of(p, "stationary")
  expect_named(shares, paste0("stationary.", 1:7))
  expect_equal(drop(shares %*% p), unname(shares))
  expect_equal(sum(shares), 1)
  expect_equal(unname(long_run_of(rbind(c(1, 1e-30), c(2e-30, 1)), "stationary")), c(2, 1) / 3)
  periodic <- rbind(c(0.5, 0.5, 0), c(0, 0, 1), c(0, 1, 0))
  expect_equal(unname(long_run_of(periodic, "stationary")), c(0, 0.5, 0.5))
})

test_that("absorption probabilities are the gambler's ruin", {
  p <- diag(c(1, 0, 0, 0, 1))
  p[cbind(2:4, 3:5)] <- 0.6
  p[cbind(2:4, 1:3)] <- 0.4
  wins <- long_run_of(p, "absorption")[paste0("absorption.", 2:4, "->5")]
  expect_equal(unname(wins), (1 - (2 / 3)^(1:3)) / (1 - (2 / 3)^4))
  expect_error(long_run_of(p, "stationary"), "never leaves \"1\", \"5\"", class = "sanov_error")

  pair <- rbind(c(0, 1, 0, 0), c(1, 0, 0, 0), c(0.1, 0.2, 0.6, 0.1), c(0, 0, 0, 1))
  expected <- c("absorption.3->1+2" = 0.75, "absorption.3->4" = 0.25)
  expect_equal(long_run_of(pair, "absorption"), expected)
})

test_that("above order 1, the shares are those of the points", {
  # The next value depends only on the one before last, so it has the shares of that chain.
  p <- rbind(c(0.9, 0.1), c(0.3, 0.7))
  model <- model_markov(function(from, to, a) log(p[cbind(from[, 2], to)]), list(a = 1), 1:2, 2)
  fit <- sanov(model, c(1, 2, 1, 1))
  expect_equal(summary(fit, derive = "stationary")$estimates$mean, c(0.75, 0.25))
})

test_that("each study can have its own stationary shares", {
  model <- model_table(list(rbind(c(0.9, 0.1), c(0.3, 0.7))))
  rows <- sanov_each(model, list(sketch(1:2, statistic_type(model))), derive = "stationary")
  expect_equal(rows$estimate[rows$term == "stationary.1"], 0.75)
})

test_that("what has no such quantities says so", {
  expect_error(long_run_of(matrix(0.5, 2, 2), "absorption"), "can return", class = "sanov_error")
  expect_error(long_run_of(diag(2), "steady"), "stationary", class = "sanov_error")
  fit <- sanov(model_binomial(size = 1, prob = 1:3 / 4), c(0, 1))
  expect_error(summary(fit, derive = "stationary"), "needs a chain", class = "sanov_error")
})
