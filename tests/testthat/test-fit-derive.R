derived_at <- function(model, derive) {
  summary(sanov(model, numeric()), derive = derive)$estimates$median
}

test_that("named quantities of families are those of theory", {
  all <- c("mean", "sd", "median", "q2.5", "gini")
  expect_equal(derived_at(model_exponential(2), all), c(0.5, 0.5, qexp(c(0.5, 0.025), 2), 0.5))
  expect_equal(derived_at(model_gamma(1, scale = 0.5), all), derived_at(model_exponential(2), all))
  expect_equal(derived_at(model_weibull(1, 0.5), all), derived_at(model_exponential(2), all))
  expect_equal(
    derived_at(model_lognormal(0, 1), c("mean", "gini")), c(exp(0.5), 2 * pnorm(sqrt(0.5)) - 1)
  )
  expect_equal(
    derived_at(model_beta(1, 1), all), c(0.5, sqrt(1 / 12), 0.5, 0.025, 1 / 3), tolerance = 1e-4
  )
  expect_equal(
    derived_at(model_negbinomial(2, mu = 3), all[1:3]), c(3, sqrt(7.5), qnbinom(0.5, 2, mu = 3))
  )
  expect_equal(derived_at(model_binomial(1, 0.3), c("mean", "sd", "gini")), c(0.3, sqrt(0.21), 0.7))
  expect_equal(derived_at(model_student_t(4, 1, 2), all[1:2]), c(1, sqrt(8)))
  expect_identical(derived_at(model_pareto(0.9, 1), c("mean", "sd", "gini")), c(Inf, Inf, 1))
})

test_that("a truncated family and a user's density are integrated", {
  half <- c(sqrt(2 / pi), sqrt(1 - 2 / pi), qnorm(0.75), sqrt(2) - 1)
  names <- c("mean", "sd", "median", "gini")
  expect_equal(derived_at(model_normal(0, 1, continuous(0, Inf)), names), half, tolerance = 1e-4)
  own <- model_iid(function(x, a) -x^2 / 2, list(a = 1), continuous(0, Inf))
  expect_equal(derived_at(own, names), half, tolerance = 1e-4)
  expect_identical(derived_at(model_cauchy(0, 1, continuous(0, Inf)), "mean"), Inf)
  expect_equal(derived_at(model_poisson(2, continuous(1, Inf)), "mean"), 2 / (1 - exp(-2)))
})

test_that("a parameter gives way to a quantity of its name", {
  x <- qnorm(ppoints(20), 3)
  terms <- function(model) summary(sanov(model, x), derive = "mean")$estimates$parameter
  expect_identical(terms(model_normal()), c("sd", "mean"))
  expect_identical(
    terms(model_normal(sd = 1, support = continuous(0, Inf))), c("mean_parameter", "mean")
  )
})

test_that("names that a model does not have are refused", {
  fit <- sanov(model_cauchy(), qcauchy(ppoints(20)))
  expect_sanov_error(summary(fit, derive = "q100"), "percentiles.*q100")
  expect_sanov_error(summary(fit, derive = "gini"), "never negative")
  expect_sanov_error(summary(fit, derive = "mean"), "no mean on 100%")
  expect_sanov_error(
    summary(sanov(swap_model(), c(1, 2, 2)), derive = "mean"), "independent observations"
  )
})

test_that("a mean or SD that does not exist, or that the far tail sets, is not a number", {
  moments <- function(n) summary(sanov(model_normal(), reported_summary(n, 0, 1)))$estimates[1, 2:3]
  expect_identical(is.na(unlist(moments(2))), c(mean = TRUE, sd = TRUE))
  expect_identical(is.na(unlist(moments(3))), c(mean = FALSE, sd = TRUE))
  expect_equal(moments(6)$sd, sqrt(5 / 3 / 6), tolerance = 5e-3)

  arm <- reported_summary(11, mean = 57, sd = 36.8)
  for (model in list(
    model_lognormal(), model_lognormal(continuous(-5, 10), continuous(0.01, 10))
  )) {
    shown <- summary(sanov(model, arm), derive = "mean")
    expect_identical(is.na(shown$estimates$mean), c(FALSE, FALSE, TRUE))
    expect_match(printed(shown), "far tail sets the posterior mean or SD of `mean`")
  }
  rare <- summary(sanov(model_normal(sd = 1), 0), derive = function(mean) mean > 3.3)
  expect_equal(rare$estimates$mean[2], pnorm(-3.3), tolerance = 0.1)
})

test_that("coef(), vcov() and tidy() give no such moment either", {
  fit <- sanov(model_normal(), c(1, 3))
  expect_warning(estimates <- coef(fit), class = "sanov_heavy_tail")
  expect_equal(estimates, c(mean = 2, sd = sqrt(2 / qchisq(0.5, 1))), tolerance = 1e-3)
  expect_warning(expect_true(all(is.na(vcov(fit)))), class = "sanov_heavy_tail")
  skip_if_not_installed("generics")
  expect_equal(generics::tidy(fit)$std.error[1], qcauchy(pnorm(1)), tolerance = 1e-3)
})

test_that("each printed figure keeps its digits, however wide the posterior", {
  row <- data.frame(
    parameter = "a", mean = 9100, sd = 222520, median = 648.2, lower = 7.314, upper = 51234
  )
  expect_identical(c(format_estimates(row, 0.95, 3)), c("9100", "222520", "648", "7.31", "51234"))
})
