test_that("a mixture has the weighted density, masses and moments of its components", {
  model <- model_mixture(model_normal(-1, 0.5), model_gamma(3, 0.5), weights = c(1, 3))
  x <- c(-2, 0.5, 9)
  expect_equal(unname(predict(model, x = x)[, 1]), dnorm(x, -1, 0.5) / 4 + 0.75 * dgamma(x, 3, 0.5))
  cdf <- function(x) pnorm(x, -1, 0.5) / 4 + 0.75 * pgamma(x, 3, 0.5)
  found <- summary(sanov(model, numeric()), derive = c("mean", "sd", "q10"))$estimates$median
  expect_equal(c(found[1:2], cdf(found[3])), c(4.25, sqrt(1.25 / 4 + 36 - 4.25^2), 0.1))
  expect_gt(ks.test(cdf(simulate(model, n = 1000, seed = 1)[[1]]), "punif")$p.value, 0.001)
})

test_that("a mixture's posterior is that of its likelihood, where the medians are in order", {
  x <- c(qpois(ppoints(20), 1), qpois(ppoints(30), 6))
  model <- model_mixture(model_poisson(1:7), model_poisson(1:7), weights = c(0.4, 0.6))
  grid <- as.data.frame(model)
  log_likelihood <- mapply(
    function(a, b) sum(log(0.4 * dpois(x, a) + 0.6 * dpois(x, b))), grid[[1]], grid[[2]]
  )
  expect_equal(
    sanov(model, x)$posterior, from_log_weights(log_likelihood + log(grid[[1]] <= grid[[2]]))
  )
})

test_that("components that are left out are found, from bands or from tied values", {
  model <- model_mixture(model_normal(sd = 6), model_normal(sd = 6))
  bands <- sketch(faithful$waiting, statistic_bins(c(-Inf, seq(44.5, 95.5, by = 3), Inf)))
  loss <- function(p) {
    -sum(
      log(p[3] * dnorm(faithful$waiting, p[1], 6) + (1 - p[3]) * dnorm(faithful$waiting, p[2], 6))
    )
  }
  best <- optim(
    c(55, 80, 0.4), loss, control = list(parscale = c(0.1, 0.1, 0.01)), method = "BFGS"
  )$par
  for (data in list(bands, faithful$waiting)) {
    fit <- sanov(model, data)
    expect_named(coef(fit), c("mean_1", "mean_2", "weight_1"))
    expect_lt(max(abs(coef(fit) - best) / sqrt(diag(vcov(fit)))), 0.3)
  }
})

test_that("a mixture's evidence is under its ordered prior", {
  rate <- continuous(0, 10)
  x <- c(0, 1, 7, 9)
  mixed <- sanov(model_mixture(model_poisson(rate), model_poisson(rate), weights = c(1, 1)), x)
  middles <- expand.grid(a = ppoints(300) * 10, b = ppoints(300) * 10)
  likelihood <- Reduce(`*`, lapply(x, function(k) (dpois(k, middles$a) + dpois(k, middles$b)) / 2))
  expect_equal(fit_evidence(mixed, FALSE)$log_evidence, log(mean(likelihood)), tolerance = 1e-3)
})

test_that("extra zeros of counts have the usual likelihood", {
  x <- rep(0:4, c(61, 12, 14, 8, 5))
  model <- model_zero_inflated(model_poisson(1:8 / 2), zero = 1:9 / 10)
  grid <- as.data.frame(model)
  log_likelihood <- mapply(
    function(l, z) sum(log(z * (x == 0) + (1 - z) * dpois(x, l))), grid$lambda, grid$zero
  )
  exact <- from_log_weights(log_likelihood)
  expect_equal(sanov(model, x)$posterior, exact)
  expect_equal(sanov(model, reported_counts(table(x)))$posterior, exact)
  sums <- sketch(x, statistic(function(x) cbind(x == 0, x)))
  expect_lt(total_variation(sanov(model, sums)$posterior, exact), 1e-3)
  expect_equal(unname(predict(model_zero_inflated(model_binomial(1, 0.5), 0.2))[, 1]), c(0.6, 0.4))
})

test_that("zeros among amounts have a mass of their own, however they are reported", {
  x <- c(numeric(30), qlnorm(ppoints(70), 2, 0.5))
  model <- model_zero_inflated(model_lognormal())
  probs <- c(0.05, 0.5, 0.95)
  sums <- statistic(function(x) cbind(x == 0, log(x + (x == 0)), log(x + (x == 0))^2))
  bands <- statistic_bins(c(-Inf, 0, 5, 8, 12, Inf), right = TRUE)
  for (data in list(x, sketch(x, bands), sketch(x, sums))) {
    expect_equal(
      pbeta(unname(quantile(sanov(model, data), probs)["zero", ]), 30.5, 70.5), probs,
      tolerance = 5e-3
    )
  }
  expect_equal(
    confint(sanov(model, x))[1:2, ], confint(sanov(model_lognormal(), x[x > 0])), tolerance = 1e-3
  )
  limits <- confint(sanov(model, summary_of(x, five_numbers)))
  expect_true(all(limits[, 1] < c(2, 0.5, 0.3) & c(2, 0.5, 0.3) < limits[, 2]))
  fixed <- model_zero_inflated(model_lognormal(2, 0.5), 0.3)
  expect_equal(mean(simulate(fixed, n = 1e4, seed = 1)[[1]] == 0), 0.3, tolerance = 0.05)
})

test_that("a mixture's log ratios go through a file", {
  model <- model_mixture(model_normal(0:2, 1), model_normal(5, 2), weights = c(1, 1))
  x <- c(qnorm(ppoints(15), 1), qnorm(ppoints(15), 5, 2))
  path <- withr::local_tempfile()
  write_sketch(sketch(x[-1], statistic_log_ratios(model, 0:2)), path)
  expect_equal(
    sanov(model, update(read_sketch(path), x[1]))$posterior, sanov(model, x)$posterior,
    tolerance = 1e-4
  )
})

test_that("what cannot be mixed is refused", {
  expect_sanov_error(model_mixture(model_normal()), "two or more")
  expect_sanov_error(model_mixture(model_normal(), model_poisson()), "all be continuous")
  expect_sanov_error(model_mixture(model_normal(), die_model()), "built-in families")
  expect_sanov_error(
    model_mixture(model_normal(5, 1), model_normal(0, 1)), "order of their medians"
  )
  expect_sanov_error(model_mixture(model_normal(), model_normal(), weights = 1), "2 positive")
  expect_sanov_error(model_zero_inflated(model_normal()), "no negative values")
  expect_sanov_error(model_zero_inflated(model_poisson(), 2), "`zero`")
})
