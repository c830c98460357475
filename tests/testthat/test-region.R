plane <- list(a = whole_line(), b = whole_line())
square <- list(a = continuous(0, 1), b = continuous(0, 1))

total_error <- function(log_density, support, k, exact) {
  model <- model_iid(log_density, list(k = I(k)), support)
  max(abs(function_log_totals(model, data.frame(k = k)) - exact))
}

test_that("totals follow ridges, funnels, heavy tails and curved edges", {
  ridge <- function(x, k) -(x$a - 500)^2 / 2 - (x$b - x$a)^2 / (2 * k^2)
  expect_lt(total_error(ridge, plane, c(1, 1e-3), log(2 * pi * c(1, 1e-3))), 1e-8)
  funnel <- function(x, k) dgamma(x$a, k, log = TRUE) + dnorm(x$b, 0, 1 / sqrt(x$a), TRUE)
  expect_lt(total_error(funnel, list(a = continuous(0, Inf), b = whole_line()), 1:2, 0), 1e-8)
  cauchy <- function(x, k) -1.5 * log(k^2 + x$a^2 + x$b^2)
  expect_lt(total_error(cauchy, plane, 1:2, log(2 * pi / 1:2)), 1e-8)
  expect_lt(total_error(function(x, k) log(x$a^2 + x$b^2 < k), plane, 1:2, log(pi * 1:2)), 1e-8)
  expect_sanov_error(model_iid(function(x, k) -x$a^2, list(k = 1), plane), "no finite integral")
})

test_that("so they do a pole along an oblique edge, and three ranges", {
  dirichlet <- function(x, k) {
    ifelse(x$a + x$b < 1, (k - 1) * log(x$a * x$b * abs(1 - x$a - x$b)), -Inf)
  }
  k <- c(0.7, 2.5)
  expect_lt(total_error(dirichlet, square, k, 3 * lgamma(k) - lgamma(3 * k)), 1e-7)
  chained <- function(x, k) -(x$a^2 + (x$b - k * x$a)^2 + (x$c - x$b)^2) / 2
  expect_lt(total_error(chained, c(plane, list(c = whole_line())), 0:1, 1.5 * log(2 * pi)), 1e-6)
})

test_that("the observations show where a narrow component lies", {
  withr::local_seed(1)
  density <- function(x, k) {
    log((1 - k) * dnorm(x$a) * dnorm(x$b) + k * dnorm(x$a, exp(4), 0.1) * dnorm(x$b, exp(5), 0.1))
  }
  far <- rep(0:1, c(70, 30))
  x <- data.frame(a = rnorm(100, far * exp(4), 1 - 0.9 * far))
  x$b <- rnorm(100, far * exp(5), 1 - 0.9 * far)
  fit <- sanov(model_iid(density, list(k = 1:9 / 10), plane), x)
  expect_lt(variation_from(fit, function(k) dbinom(30, 100, k, log = TRUE)), 1e-6)
})

test_that("the divergence is right far from the data, in a direction that they leave free too", {
  model <- model_iid(function(x, m) -((x$a - m)^2 + (x$b - m)^2) / 2, list(m = -2:2 * 30), plane)
  known <- reported(statistic(function(x) x$a), 100, 25)
  expect_equal(divergence(model, known), (-2:2 * 30 - 25)^2 / 2, tolerance = 1e-7)
})

test_that("a tail that the statistic outgrows is cut, so that its mean still counts", {
  density <- function(x, m) dlnorm(x$a, m, 0.5, log = TRUE) - x$b^2 / 2
  support <- list(a = continuous(0, Inf), b = whole_line())
  model <- model_iid(density, list(m = -8:8 / 200), support)
  fit <- sanov(model, reported(statistic(function(x) x$a), 1e4, exp(1 / 8)))
  # By the delta method.
  expect_equal(sqrt(vcov(fit)[[1]] * 1e4), sqrt(expm1(1 / 4)), tolerance = 0.03)
})

test_that("points and counts have prediction intervals beside a range", {
  density <- function(x, k) dpois(x$count, k * x$dose, log = TRUE) - x$time
  support <- list(time = continuous(0, Inf), dose = c(4, 1, 2), count = whole_numbers())
  model <- model_iid(density, list(k = 3), support)
  found <- predict(sanov(model, data.frame(time = 1, dose = 2, count = 5)), interval = "prediction")
  below <- rowMeans(outer(0:50, 3 * c(1, 2, 4), ppois))
  expect_equal(found$upper, c(qexp(0.975), 4, sum(below < 0.975)), tolerance = 1e-6)
  expect_equal(found$median, c(log(2), 2, sum(below < 0.5)), tolerance = 1e-6)
})
