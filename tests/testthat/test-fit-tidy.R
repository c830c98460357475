beta_fit <- function() {
  sanov(coin_model(continuous(0, 1)), reported_counts(c("0" = 14, "1" = 6)))
}

test_that("tidy() and glance() give the Beta posterior and its evidence", {
  skip_if_not_installed("generics")
  fit <- beta_fit()
  table <- generics::tidy(fit, conf.level = 0.9, derive = function(prob) list(miss = 1 - prob))
  expect_equal(table, tolerance = 1e-3, data.frame(
    term = c("prob", "miss"), estimate = c(7, 15) / 22, std.error = sqrt(7 * 15 / 22^2 / 23),
    conf.low = qbeta(0.05, c(7, 15), c(15, 7)), conf.high = qbeta(0.95, c(7, 15), c(15, 7))
  ))
  expect_named(generics::tidy(fit, conf.int = FALSE), c("term", "estimate", "std.error"))
  expect_sanov_error(generics::tidy(fit, conf.level = 95), "conf.level")
  expect_equal(generics::glance(fit), tolerance = 1e-4, data.frame(
    divergence = 0, statistic = 0, df = 0, p.value = NA_real_, log_evidence = -log(21), nobs = 20
  ))
})

test_that("draws follow the posterior, and bayesplot takes them", {
  skip_if_not_installed("posterior")
  draws <- posterior::as_draws_df(beta_fit(), seed = 1, derive = function(prob) prob > 0.5)
  expect_s3_class(draws, "draws_df")
  expect_null(stats::weights(draws))
  expect_gt(ks.test(draws$prob, "pbeta", 7, 15)$p.value, 0.001)
  expect_identical(draws$derived, as.double(draws$prob > 0.5))
  expect_identical(posterior::variables(posterior::as_draws_array(beta_fit())), "prob")

  labelled <- fit_with_posterior(list(kind = c("b", "a")), c(0, 1))
  expect_identical(posterior::as_draws_df(labelled, ndraws = 3)$kind, c(2, 2, 2))
  expect_sanov_error(posterior::as_draws_df(sanov(coin_model(0.5), 1)), "no free parameter")

  skip_if_not_installed("bayesplot")
  expect_equal(bayesplot::mcmc_intervals_data(draws, pars = "prob")$m, median(draws$prob))
})

test_that("every verb of posterior sees one set of draws", {
  skip_if_not_installed("posterior")
  withr::local_seed(1)
  before <- .Random.seed
  fit <- fit_with_posterior(list(a = 0:1, b = 0:1), c(9, 1, 1, 9))
  a <- posterior::extract_variable(fit, "a")
  expect_equal(cor(a, posterior::extract_variable(fit, "b")), 0.8, tolerance = 0.04)
  expect_identical(posterior::as_draws_df(unserialize(serialize(fit, NULL)))$a, a)
  expect_equal(as.double(posterior::summarise_draws(fit, "mean")$mean[[1]]), mean(a))
  expect_identical(.Random.seed, before)
})

test_that("every verb honours `ndraws`, `seed` and `derive`", {
  skip_if_not_installed("posterior")
  fit <- beta_fit()
  ask <- function(verb, ..., seed = 3) {
    verb(fit, ..., ndraws = 10, seed = seed, derive = function(prob) list(miss = 1 - prob))
  }
  miss <- 1 - ask(posterior::as_draws)$prob
  expect_length(miss, 10)
  for (format in paste0("draws_", c("df", "array", "matrix", "list", "rvars"))) {
    draws <- ask(getExportedValue("posterior", paste0("as_", format)))
    expect_s3_class(draws, format)
    expect_equal(posterior::as_draws_df(draws)$miss, miss)
  }
  expect_equal(ask(posterior::extract_variable, "miss"), miss)
  expect_equal(c(ask(posterior::extract_variable_matrix, "miss")), miss)
  expect_equal(as.double(ask(posterior::summarise_draws, "mean")$mean[[2]]), mean(miss))
  expect_false(any(ask(posterior::as_draws, seed = 4)$miss %in% miss))
  expect_sanov_error(ask(posterior::as_draws_matrix, seed = "a"), "`seed`")
  expect_sanov_error(posterior::as_draws_array(fit, ndraws = 0), "`ndraws`")
})

test_that("the draws of two fits are independent", {
  skip_if_not_installed("posterior")
  other <- sanov(coin_model(continuous(0, 1)), reported_counts(c("0" = 13, "1" = 7)))
  for (seed in list(NULL, 1)) {
    draws <- lapply(list(beta_fit(), other), posterior::extract_variable, "prob", seed = seed)
    expect_lt(abs(cor(draws[[1]], draws[[2]])), 4 / sqrt(4000))
  }
})
