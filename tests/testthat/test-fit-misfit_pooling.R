g_statistic <- function(seen, expected) {
  2 * sum(seen * log(seen / expected))
}

expect_g_test <- function(test, deviance, df) {
  expect_equal(unname(c(test$statistic, test$parameter)), c(deviance, df), tolerance = 1e-4)
  expect_equal(test$p.value, pchisq(deviance, df, lower.tail = FALSE), tolerance = 1e-3)
}

fine_bins <- statistic_bins(c(0, exp(seq(log(0.05), log(600), length.out = 36)), Inf), right = TRUE)
lognormal_grid <- model_lognormal(seq(0, 5, by = 0.5), seq(0.5, 2.5, by = 0.5))

test_that("sparse tails are pooled, and the parameter is fitted to the pools", {
  # The tails expect about 0.4, 3.1 and 10.9, so the outer three values make one pool.
  counts <- c(1, 2, 13, 19, 30, 20, 12, 3, 0)
  pool <- c(1, 1, 1, 2, 3, 4, 5, 5, 5)
  deviance <- function(prob) {
    g_statistic(rowsum(counts, pool), rowsum(100 * dbinom(0:8, 8, prob), pool))
  }
  least <- optimize(deviance, c(0.3, 0.7), tol = 1e-8)$objective
  x <- rep(0:8, counts)
  fitted <- 100 * dbinom(0:8, 8, mean(x) / 8)
  shuffled <- model_binomial(8, continuous(0, 1), support = c(4, 0, 8, 2, 6, 1, 7, 3, 5))
  forms <- list(
    x, reported_counts(table(x)), sketch(x, statistic_bins(-1:8 + 0.5)),
    sketch(x, c(statistic_moments(1), statistic_bins(-1:8 + 0.5))),
    sketch(x, statistic(function(x) factor(x, 0:8)))
  )
  for (data in forms) {
    test <- misfit(sanov(shuffled, data))
    expect_g_test(test, least, 3)
    expect_equal(test$divergence, g_statistic(counts[-9], fitted[-9]) / 200, tolerance = 1e-3)
  }
})

test_that("the rarest labels are pooled, whether or not the unseen ones are listed", {
  p <- c(a = 2, b = 49, c = 1, d = 4, e = 30, f = 3, g = 11)
  model <- model_table(unname(p), support = names(p))
  seen <- c(b = 44, d = 4, e = 33, f = 3, g = 16)
  for (data in list(rep(names(seen), seen), reported_counts(seen))) {
    # Rarest first, c, a and f expect 6; then d and g expect 15.
    expect_g_test(misfit(sanov(model, data)), g_statistic(c(3, 20, 33, 44), c(6, 15, 30, 49)), 3)
  }
})

test_that("transitions are pooled within the state that they leave", {
  p <- rbind(c(0.6, 0.39, 0.01), c(0.5, 0.49, 0.01), c(0.4, 0.3, 0.3))
  counts <- rbind(c(55, 44, 1), c(45, 54, 1), c(1, 1, 0))
  test <- misfit(sanov(model_table(list(p)), reported_counts(counts)))
  expect_g_test(test, g_statistic(c(55, 45, 45, 55), c(60, 40, 50, 50)), 2)
})

test_that("fine bins show a misfit, under a family or a user's density", {
  withr::local_seed(4)
  kept <- sketch(rgamma(175, 0.8) * 30, fine_bins)
  test <- misfit(sanov(lognormal_grid, kept))
  expect_lt(test$p.value, 0.05)
  density <- model_iid(
    function(x, m, s) dlnorm(x, m, s, log = TRUE), list(m = 1:3 + 0.1, s = 1:3 + 0.1),
    continuous(0, Inf)
  )
  expect_g_test(misfit(sanov(density, kept)), unname(test$statistic), unname(test$parameter))
  expect_match(printed(sanov(lognormal_grid, sketch(rexp(1000, 0.1), fine_bins))), "misfits")
})

test_that("pooled p-values are uniform under a true model", {
  withr::local_seed(1)
  p <- replicate(80, misfit(sanov(lognormal_grid, sketch(rlnorm(175, 2.3), fine_bins)))$p.value)
  expect_false(anyNA(p))
  expect_gt(ks.test(p, "punif")$p.value, 0.001)
})

test_that("pooling does not hide an observation that the model all but rules out", {
  x <- c(rep(0:5, c(14, 27, 27, 18, 9, 4)), 60)
  expect_lt(misfit(sanov(model_poisson(2, 0:60), x))$p.value, 1e-6)
})
