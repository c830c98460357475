test_that("a request past a limit is refused before its memory is taken", {
  huge <- 1:1e12
  model <- model_poisson(1:5, 0:30)
  fit <- sanov(model, 1:3)
  chain <- model_ar(0.5, 1, support = 1:50)
  wide <- statistic(function(x) outer(x, 1:6000))
  moments <- statistic_moments(50)
  requests <- alist(
    model_normal(1:2e7, 1:2e7), model_normal(huge, 1), model_normal(0, 1, huge),
    model_iid(function(x, a, b) x, list(a = 1:1e7, b = 1:1e7), 1:2),
    model_iid(function(x, a) x, list(a = 1), list(u = 1:1e4, v = 1:1e4, w = 1:1e4)),
    model_ar(0.5, 1, support = 1:4e7), model_table(huge),
    model_markov(function(from, to, a) to, list(a = 1), 1:50, order = 10),
    empirical_type(1:50, order = 10), empirical_type(huge), statistic_bins(1:1e9),
    statistic_log_ratios(model, 1:6000), sketch(1:2000, wide),
    reported(wide, 10, numeric(6000)), reported(wide, 10, huge), reported_counts(huge),
    sanov(model, reported(statistic_bins(0:6000 - 0.5), 10, upper = 0.5)),
    sanov(model, huge), sanov(model, 1:3, prior = huge), divergence(model, 1:3, at = huge),
    i_projection(1:3, matrix(0, 3, 6000), upper = 1), relative_entropy(huge, huge),
    simulate(model, n = 1e12, at = 1), simulate(fit, nsim = 1e6, n = 1e6),
    predict(moments, 1:1e9), predict(fit, huge), predict(sanov(chain, 1:3), steps = 1:1e9),
    sketch(1:3, moments)[huge], confint(fit, huge), quantile(fit, huge)
  )
  for (request in requests) {
    expect_error(eval(request), "the limit is", class = "sanov_error", label = deparse1(request))
  }
  expect_error(simulate(fit, nsim = 1e9), "no more than 1,000,000", class = "sanov_error")
  expect_error(statistic_moments(1e6), "no more than 50", class = "sanov_error")
  expect_error(check_tiles(2e7), "the limit is", class = "sanov_error")
  skip_if_not_installed("posterior")
  expect_error(as_draws_df.sanov_fit(fit, 1e9), "no more than 10,000,000", class = "sanov_error")
})

test_that("shares that are known exactly are no components to solve for", {
  model <- model_poisson(c(2999, 3000), 0:6000)
  x <- c(2990, 3000, 3020)
  expect_equal(sanov(model, sketch(x, statistic_type(model)))$posterior, sanov(model, x)$posterior)
})
