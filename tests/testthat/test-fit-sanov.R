test_that("raw observations give Bayes' rule", {
  prob <- 1:9 / 10
  x <- c(0, 3, 2, 2, 1, 3)
  prior <- 9:1
  expected <- prior * vapply(prob, function(p) prod(dbinom(x, 3, p)), 0)
  fit <- sanov(model_binomial(3, prob), x, prior = prior)
  expect_s3_class(fit, "sanov_fit")
  expect_equal(as.data.frame(fit)$posterior, expected / sum(expected))
})

test_that("without the correction the posterior is prior * exp(-n * D)", {
  model <- model_cauchy(seq(-2, 2, 0.5), 1, support = -8:8)
  known <- reported(statistic(function(x) x), n = 12, value = 0.75)
  table <- as.data.frame(sanov(model, known, prior = 1:9, correction = "none"))
  expect_equal(table$divergence, divergence(model, known))
  expect_equal(table$posterior, from_log_weights(log(1:9) - 12 * table$divergence))
})

test_that("the saddlepoint term recovers an SD from studies that report only their means", {
  means <- c(-0.9, 0.4, 0.1, -0.3, 0.7, -0.2, 0.5, -0.6, 0.2, 0.3)
  sd <- seq(0.8, 8, by = 0.1)
  model <- model_normal(0, sd, support = seq(-60, 60, by = 0.25))
  studies <- lapply(means, function(mean) reported(statistic(function(x) x), 20, mean))
  exact <- from_log_weights(vapply(sd, function(s) sum(dnorm(means, 0, s / sqrt(20), TRUE)), 0))
  expect_lt(total_variation(posterior_of(model, studies), exact), 1e-3)
  expect_gt(total_variation(posterior_of(model, studies, correction = "none"), exact), 0.5)
})

test_that("a list of sketches multiplies their likelihoods, whatever their statistics", {
  model <- model_poisson(seq(1, 6, by = 0.25), support = 0:40)
  mean <- reported(statistic(function(x) x), n = 10, value = 3.1)
  bands <- reported_counts(c(12, 18), breaks = c(-Inf, 2.5, Inf))
  both <- sanov(model, list(mean, bands))
  lambda <- as.data.frame(both)$lambda
  expected <- dpois(31, 10 * lambda) * dbinom(12, 30, ppois(2, lambda))
  expect_equal(as.data.frame(both)$posterior, expected / sum(expected), tolerance = 1e-6)
  expect_equal(nobs(both), 40)
  expect_equal(
    as.data.frame(both)$divergence,
    (10 * divergence(model, mean) + 30 * divergence(model, bands)) / 40
  )
})

test_that("an empty sketch gives the prior and adds nothing to a list", {
  empty <- sketch(NULL, statistic_moments(1))
  expect_equal(posterior_of(coin_model(), empty, prior = 1:19), 1:19 / 190)
  expect_equal(
    posterior_of(coin_model(), list(empty, coin_tosses(3, 10))),
    posterior_of(coin_model(), coin_tosses(3, 10))
  )
})

test_that("the prior still decides between equal fits at any n", {
  model <- model_table(cbind(c(0.3, 0.7), c(0.3, 0.7), c(0.1, 0.9)), support = 0:1)
  for (n in c(1e9, 1e12, 2^53)) {
    expect_equal(posterior_of(model, coin_tosses(n / 2, n), prior = 1:3), c(1, 2, 0) / 3)
  }
  expect_equal(posterior_of(model, coin_tosses(5e14, 1e15), prior = c(0, 0, 1)), c(0, 0, 1))
})

test_that("impossible values get no mass and say why", {
  model <- model_table(cbind(c(1, 0, 0), c(0.5, 0.5, 0), c(0.2, 0.3, 0.5)))
  table <- as.data.frame(sanov(model, reported(statistic(function(x) x), n = 4, value = 2)))
  expect_equal(table$status, c("infeasible", "boundary", "optimal"))
  expect_equal(table$divergence[1:2], c(Inf, log(2)))
  expect_equal(table$posterior[1], 0)
})

test_that("data that no value explains are an error that says which", {
  model <- model_table(cbind(c(1, 0), c(0, 1)), support = 0:1)
  expect_sanov_error(sanov(model, coin_tosses(1, 2)), "No parameter value")
  expect_sanov_error(sanov(model, list(coin_tosses(2, 2), coin_tosses(1, 2))), "sample 2")
  expect_sanov_error(sanov(model, list(coin_tosses(2, 2), coin_tosses(0, 2))), "all the samples")
  expect_sanov_error(sanov(model, coin_tosses(2, 2), prior = 1:0), "`prior` is zero")
})

test_that("a fit survives serialisation and a trip to another process", {
  skip_if_not_installed("callr")
  skip_if(!dir.exists(file.path(find.package("sanov"), "Meta")), "sanov is not installed")
  fit <- sanov(coin_model(), coin_tosses(3, 10))
  there <- callr::r(function(fit) {
    loadNamespace("sanov")
    list(mean = stats::coef(fit), has_ggplot2 = isNamespaceLoaded("ggplot2"))
  }, list(fit))
  expect_equal(there, list(mean = coef(fit), has_ggplot2 = FALSE))
})

test_that("bad arguments are named", {
  model <- coin_model()
  data <- coin_tosses(3, 10)
  expect_sanov_error(sanov(), "`model`")
  expect_sanov_error(sanov(data, model), "`model`")
  expect_sanov_error(sanov(model), "`data`")
  expect_sanov_error(sanov(model, list(data, c(0, 7))), "7")
  expect_sanov_error(sanov(model, c(0, 1, 7)), "7")
  expect_sanov_error(sanov(model, data, correction = "exact"), "`correction`")
  expect_sanov_error(sanov(model, data, control = list(threads = 1)), "`control`")
  expect_sanov_error(sanov(swap_model(), data), "order|chain")
  for (threads in list(0, 1.5, NA, "2", 1:2)) {
    expect_sanov_error(sanov_control(threads = threads), "`threads`")
  }
  expect_sanov_error(sanov_control(tolerance = 0), "`tolerance`")
  expect_sanov_error(sanov_control(progress = NA), "`progress`")
})

test_that("at most two threads are used unless the user asks", {
  expect_lte(sanov_control()$threads, 2)
  expect_identical(sanov_control(threads = 8)$threads, 8L)
})

test_that("a summary is not taken for observations", {
  model <- model_normal(1:3, 1)
  for (data in list(c(n = 40, mean = 3, sd = 1), summary(1:5))) {
    expect_error(sanov(model, data), "reported_summary", class = "sanov_error")
  }
})

test_that("event times join a censored count in one list", {
  times <- c(0.6, 1.2, 1.7, 2.3, 2.8)
  censored <- reported_counts(7, breaks = c(3, Inf))
  model <- model_gamma(shape = 1, rate = continuous(0.001, 3))
  fit <- sanov(model, list(times, censored))
  # The posterior is gamma, with the time at risk as its rate.
  expect_equal(c(confint(fit)), qgamma(c(0.025, 0.975), 6, sum(times) + 21), tolerance = 1e-3)
  expect_equal(coef(update(sanov(model, times), censored)), coef(fit))
  expect_equal(coef(update(fit, prior = NULL)), coef(fit))
})

test_that("a censored count does not disagree with the values that it was split from", {
  seen <- rep(0:3, c(5, 15, 22, 22))
  model <- model_poisson(continuous(0, 10), support = 0:30)
  fit <- sanov(model, list(seen, reported_counts(36, breaks = c(3.5, Inf))))
  expect_length(summary(fit)$notes, 0)
  expect_match(misfit(fit)$reason, "one band")
  expect_match(misfit(sanov(model_poisson(1:5), list(seen, coin_tosses(1, 4))))$reason, "raw")
})

test_that("a list of studies may sit inside a list of samples", {
  studies <- list(coin_tosses(3, 10), coin_tosses(1, 4))
  fit <- sanov(coin_model(), list(studies, c(1, 0, 0)))
  expect_equal(as.data.frame(fit)$posterior, from_log_weights(dbinom(5, 17, 1:19 / 20, log = TRUE)))
})
