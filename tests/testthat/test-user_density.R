own_model <- function(log_density, support, a) {
  model_iid(log_density, list(a = I(a)), support)
}

# The values come in no order, so that each starts warm from a poor place.
expect_totals <- function(log_density, support, a, exact, tolerance = 1e-11) {
  a <- withr::with_seed(1, sample(a))
  totals <- function_log_totals(own_model(log_density, support, a), data.frame(a = a))
  testthat::expect_lt(max(abs(totals - exact(a))), tolerance)
}

zero <- function(a) 0
positive <- continuous(0, Inf)

test_that("a density's mass is found in any place and units", {
  expect_totals(function(x, a) dnorm(x, 2 * a, log = TRUE), whole_line(), -3:3 * 1234.5, zero)
  expect_totals(function(x, a) dnorm(x, 0, a, log = TRUE), whole_line(), 10^(-4:4 * 10), zero)
  expect_totals(function(x, a) log(dnorm(x, a, 1e-3)), whole_line(), -3:3 * 77, zero, 1e-8)
  expect_totals(function(x, a) dlnorm(x, 0, a, log = TRUE), positive, c(1e-3, 1, 30), zero)
})

test_that("poles and heavy tails are followed beyond the reach of doubles", {
  expect_totals(function(x, a) (a - 1) * log(x) - x, positive, 10^(-3:3), lgamma, 1e-9)
  expect_totals(function(x, a) dt(x, a, log = TRUE), whole_line(), 10^(-2:1), zero, 1e-9)
  expect_totals(function(x, a) -(1 + a) * log(x), continuous(1, Inf), 10^(-3:2), function(a) {
    -log(a)
  }, 1e-9)
  expect_totals(function(x, a) dbeta(x, a, a, log = TRUE), continuous(0, 1), 1:5 / 9, zero, 1e-7)
  moving <- function(x, a) dgamma(x - a / 3, 0.5, log = TRUE)
  expect_totals(moving, whole_line(), 10:50 / 23, zero, 1e-8)
})

test_that("jumps and corners are located, however many", {
  expect_totals(function(x, a) dunif(x, a / 3, a, TRUE), whole_line(), 1:20 * pi, zero)
  expect_totals(function(x, a) -abs(x - a / 3) - log(2), whole_line(), 1:20 / 7, zero)
  expect_totals(function(x, a) -a * floor(x), positive, 1:3, function(a) -log1p(-exp(-a)))
})

test_that("counts are summed at any scale", {
  expect_totals(function(x, a) dpois(x, a, log = TRUE), whole_numbers(), 10^(-2:8), zero, 1e-10)
  expect_totals(function(x, a) log(x <= a), whole_numbers(1), c(3, 777, 54321), log)
  expect_totals(function(x, a) -a * log(x), whole_numbers(1), c(2, 4), function(a) {
    log(pi^a / ifelse(a == 2, 6, 90))
  })
})

test_that("its tails and quantiles keep their digits", {
  family <- core_family(own_model(function(x, a) -(x - a)^2 / 2, whole_line(), 1:3))
  z <- c(-30, -6, -1, 0, 2.5, 12)
  expect_equal(c(core_log_masses(family, rep(-Inf, 6), z + 1, cbind(1))), pnorm(z, log.p = TRUE))
  expect_equal(c(core_log_masses(family, z + 1, rep(Inf, 6), cbind(1))), pnorm(-z, log.p = TRUE))
  expect_equal(c(core_quantiles(family, z, cbind(1))), z + 1, tolerance = 1e-6)

  family <- core_family(own_model(function(x, a) dpois(x, a, log = TRUE), whole_numbers(), 1:3))
  for (mean in c(3, 1e4)) {
    x <- qpois(pnorm(z[2:5]), mean)
    expect_equal(c(core_quantiles(family, z[2:5], cbind(mean))), x)
    expect_equal(c(core_log_masses(family, x - 1, x, cbind(mean))), dpois(x, mean, log = TRUE))
    expect_equal(c(core_log_masses(family, x, x + Inf, cbind(mean))), ppois(x, mean, FALSE, TRUE))
  }
})

test_that("the data show where a narrow component lies", {
  withr::local_seed(1)
  # Neither the code nor the parameters name its place.
  density <- function(x, a) log((1 - a) * dnorm(x) + a * dnorm(x, exp(6), 0.01))
  model <- own_model(density, whole_line(), 1:19 / 20)
  x <- c(rnorm(700), rnorm(300, exp(6), 0.01))
  exact <- function(a) dbinom(300, 1000, a, log = TRUE)
  expect_lt(variation_from(sanov(model, x), exact), 1e-8)
  each <- sanov_each(model, list(x[1:100], x))
  expect_equal(each$estimate[[2]], 0.3, tolerance = 0.01)
  bins <- statistic_bins(c(-Inf, 403, 404, Inf))
  expect_lt(variation_from(sanov(model, sketch(x, bins)), exact), 1e-8)
})

test_that("a remote component is found from a mean alone, and in predictions", {
  density <- function(x, a) log((1 - a) * dnorm(x) + a * dnorm(x, exp(3.6), 0.1))
  model <- own_model(density, whole_line(), 1:19 / 20)
  fit <- sanov(model, reported(statistic_moments(1), 100, 0.3 * exp(3.6)))
  expect_equal(coef(fit)[["a"]], 31 / 102, tolerance = 0.01)
  expect_equal(c(predict(model, at = 0.25, x = 0)), 0.75 * dnorm(0))
})

test_that("a density that cannot be integrated is an error", {
  build <- function(log_density, support) own_model(log_density, support, 1:3)
  expect_sanov_error(build(function(x, a) -log(x), continuous(0, 1)), "no finite integral")
  expect_sanov_error(build(function(x, a) -a * log(x), whole_numbers(1)), "no finite integral")
  expect_sanov_error(build(function(x, a) ifelse(x < 0, NaN, -x), whole_line()), "returned NaN")
  expect_sanov_error(build(function(x, a) sin(1e9 * x), continuous(0, 1)), "does not converge")
  overflowing <- function(x, a) log(exp(x) / (1 + exp(x))^2)
  expect_equal(c(predict(build(overflowing, whole_line()), at = 1, x = 0)), 1 / 4)
})

test_that("the error of a total counts in a term's, and one that fails leaves it unverified", {
  # Much of the mass is nearer to 1 than any double, so the total cannot have twelve digits.
  model <- own_model(function(x, a) (a - 1) * log(x * (1 - x)), continuous(0, 1), 3:5 / 100)
  term <- sample_term(reported(statistic_bins(c(0, 0.5, 1)), 1e6, c(0.5, 0.5)), model)
  expect_gt(min(evaluate_term(term, model, model$grid)$error), 1e6 * 1e-11)

  model <- own_model(function(x, a) a * sin(1e9 * x), continuous(0, 1), 0:1)
  for (data in list(0.5, reported(statistic_moments(1), 10, 0.5))) {
    expect_sanov_error(sanov(model, data), "a = 1")
  }
})
