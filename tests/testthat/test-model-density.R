test_that("every family's density on its own support is R's", {
  x <- c(0.03, 0.4, 0.9)
  counts <- c(0, 3, 40)
  cases <- list(
    list(model_cauchy(1, 2), x, dcauchy(x, 1, 2)),
    list(model_laplace(0.5, 2), x, exp(-abs(x - 0.5) / 2) / 4),
    list(model_logistic(1, 2), x, dlogis(x, 1, 2)),
    list(model_normal(1, 2), x, dnorm(x, 1, 2)),
    list(model_student_t(3, 1, 2), x, dt((x - 1) / 2, 3) / 2),
    list(model_lognormal(1, 2), x, dlnorm(x, 1, 2)),
    list(model_gamma(3, scale = 2), x, dgamma(x, 3, scale = 2)),
    list(model_weibull(3, 2), x, dweibull(x, 3, 2)),
    list(model_beta(0.5, 2), x, dbeta(x, 0.5, 2)),
    list(model_poisson(7), counts, dpois(counts, 7)),
    list(model_negbinomial(2, prob = 0.1), counts, dnbinom(counts, 2, 0.1)),
    list(model_binomial(2e4, 1e-3), counts, dbinom(counts, 2e4, 1e-3))
  )
  for (case in cases) {
    expect_equal(log(as.vector(predict(case[[1]], x = case[[2]]))), log(case[[3]]))
  }
})

test_that("a range renormalises a family, even far into its tail", {
  tail <- predict(model_normal(0, 1, continuous(40, Inf)), x = c(39, 40.01))
  expect_equal(as.vector(tail), c(0, exp(dnorm(40.01, log = TRUE) - pnorm(-40, log.p = TRUE))))
  positive <- predict(model_poisson(2, continuous(0.5, Inf)), x = 0:2)
  expect_equal(as.vector(positive), c(0, dpois(1:2, 2) / (1 - exp(-2))))
  expect_equal(c(predict(model_laplace(0, 1, continuous(2, 3)), x = 2)), 1 / (1 - exp(-1)))
})

test_that("a user's density is normalised wherever it lies", {
  model <- model_iid(
    function(x, mean, sd) log(dnorm(x, mean, sd)) + mean,
    data.frame(mean = c(0, 500, -3), sd = c(1e-4, 1, 1e5)), whole_line()
  )
  expect_equal(unname(diag(predict(model, x = c(0, 500, -3)))), dnorm(0) / c(1e-4, 1, 1e5))
})
