test_that("the likelihood is the product of the rows' probabilities, given their entry", {
  left <- c(1, 2, NA, 4, 2.5, 2.5)
  right <- c(3, 2, 1.5, Inf, 6, 6)
  count <- c(1, 2, 1, 3, 1, 1)
  entry <- c(NA, 0.5, 0.2, 3, 1, 1)
  model <- model_weibull(1:4 / 2, 1:6)
  grid <- as.data.frame(model)
  log_likelihood <- mapply(function(k, s) {
    p <- function(x) pweibull(replace(x, is.na(x), 0), k, s)
    mass <- ifelse(
      seq_along(left) == 2, dweibull(2, k, s), p(right) - p(pmax(left, entry, na.rm = TRUE))
    )
    sum(count * log(mass / (1 - p(entry))))
  }, grid$shape, grid$scale)
  fit <- sanov(model, reported_intervals(left, right, count, entry))
  expect_equal(fit$posterior, from_log_weights(log_likelihood))
  expect_equal(fit$log_evidence, log(mean(exp(log_likelihood))))
  expect_identical(nobs(fit), 9)
  expect_match(printed(fit), "could not be tested: censored")
})

test_that("thousands of distinct ends keep that likelihood, beside a corner or an edge", {
  withr::local_seed(1)
  x <- rlnorm(3000, 1, 0.3) + 1
  left <- x - runif(3000)
  right <- ifelse(x > 5, Inf, x + runif(3000)^8)
  rows <- reported_intervals(left, right)
  laplace <- function(x, m) ifelse(x < m, exp(x - m) / 2, 1 - exp(m - x) / 2)
  cases <- list(
    list(model_laplace(35:39 / 10, 1), laplace),
    list(model_pareto(1, 15:19 / 10), function(x, scale) pmax(1 - scale / x, 0)),
    list(model_normal(c(3.5, 3.6, 60), 1), function(x, mean) pnorm(x, mean))
  )
  for (case in cases) {
    values <- as.data.frame(case[[1]])[[1]]
    exact <- vapply(values, function(v) sum(log(case[[2]](right, v) - case[[2]](left, v))), 0)
    found <- sanov(case[[1]], rows)$log_likelihood
    is_plain <- is.finite(exact)
    expect_lt(max(abs(diff(found[is_plain]) - diff(exact[is_plain]))), 1e-5)
  }
  expect_true(all(is.finite(found)))
})

test_that("a discrete interval holds its right end and not its left", {
  model <- model_poisson(1:4)
  exact <- from_log_weights(log(dpois(2, 1:4) + dpois(3, 1:4)) + dpois(0, 1:4, log = TRUE))
  rows <- reported_intervals(c(1, 0), c(3, 0))
  expect_equal(sanov(model, rows)$posterior, exact)
  expect_equal(sanov(model_poisson(1:4, 0:40), rows)$posterior, exact)
})

test_that("every kind of Surv object is read, and agrees with survreg()", {
  skip_if_not_installed("survival")
  surv <- survival::Surv
  same <- function(x, ...) expect_identical(reported_intervals(x), reported_intervals(...))
  same(surv(c(1, 2, NA), c(1, 0, 1)), c(1, 2, NA), c(1, NA, NA))
  same(surv(1:2, 1:0, type = "left"), c(1, NA), 1:2)
  same(surv(c(1, NA, 2, 4), c(1, 2, 3, NA), type = "interval2"), c(1, NA, 2, 4), c(1, 2, 3, NA))
  same(surv(0:1, 2:3, 1:0), 2:3, c(2, NA), entry = 0:1)
  expect_sanov_error(reported_intervals(surv(1:3, factor(0:2))), "several kinds")

  withr::local_seed(1)
  x <- rweibull(4000, 1.5, 10)
  times <- surv(
    ifelse(x < 1, NA, pmin(floor(x), 20)), ifelse(x > 20, NA, ceiling(x)), type = "interval2"
  )
  peer <- survival::survreg(times ~ 1)
  fit <- sanov(model_weibull(), times)
  errors <- sqrt(diag(vcov(fit)))
  expect_lt(max(abs(coef(fit) - c(1 / peer$scale, exp(coef(peer)))) / errors), 0.05)
  expect_equal(unname(errors / coef(fit)), unname(sqrt(diag(vcov(peer))))[2:1], tolerance = 0.01)
  expect_identical(
    sanov_each(model_weibull(), list(times, times[1:50]))$n, rep(c(4000, 50), each = 2)
  )
  expect_draws(plot(fit, type = "check"))
})

test_that("rows that cannot be are named, and empty ones are counted", {
  expect_sanov_error(reported_intervals(c(1, 5), c(2, 3)), "Row 2.*left end above")
  expect_sanov_error(reported_intervals(1, 2, entry = 2), "Row 1.*entry")
  expect_sanov_error(reported_intervals(1:3, 2:3), "`right`")
  expect_sanov_error(reported_intervals("1", 2), "`left` must be numeric")
  expect_sanov_error(reported_intervals(1, 2, count = 0.5), "whole numbers")
  expect_sanov_error(sanov(model_gamma(), reported_intervals(-3, -1)), "off the support")
  expect_sanov_error(sketch(reported_intervals(1, 2), statistic_moments(1)), "as they are")
  expect_match(printed(reported_intervals(c(NA, 1), c(NA, 2))), "1 in intervals.*1 missing")
})
