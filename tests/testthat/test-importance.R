# Log odds of six labels against a seventh. Under a flat prior the probabilities are Dirichlet.
odds_model <- function() {
  ranges <- stats::setNames(rep(list(continuous(-20, 20)), 6), letters[1:6])
  model_iid(function(x, ...) c(0, ...)[x], ranges, support = 1:7)
}

test_that("six parameters have the exact posterior's moments, skewed or at a needle", {
  withr::local_seed(1)
  for (counts in list(3:9, 1e7 * 1:7)) {
    fit <- sanov(odds_model(), reported_counts(stats::setNames(counts, 1:7)))
    sd <- sqrt(trigamma(counts[-1]) + trigamma(counts[1]))
    expect_lt(max(abs(coef(fit) - digamma(counts[-1]) + digamma(counts[1])) / sd), 0.04)
    expect_equal(unname(sqrt(diag(vcov(fit)))), sd, tolerance = 0.03)
    share <- qbeta(c(0.025, 0.975), counts[2], counts[1])
    expect_lt(max(abs(confint(fit, "a") - qlogis(share))) / sd[1], 0.1)
    expect_gte(summary(fit)$integration$size, 1e4)
  }
  expect_match(printed(fit), "importance sampling, effective sample size")
})

test_that("sampling repeats under a seed", {
  sample_once <- function(seed) {
    withr::with_seed(seed, integrate_density(function(u) normal_bump(u, 0.4, 0.01), 4))
  }
  expect_identical(sample_once(1), sample_once(1))
  expect_false(identical(sample_once(1)$log_evidence, sample_once(2)$log_evidence))
})

test_that("sampling finds two modes, a curved ridge and a corner", {
  withr::local_seed(1)
  two <- integrate_density(function(u) {
    mix_logs(normal_bump(u, 0.3, 1e-4), normal_bump(u, c(0.7, 0.2), 1.5e-4), 0.7)
  }, 6)
  expect_equal(sum(two$weight[two$at$a < 0.5]), 0.7, tolerance = 0.02)
  ridge <- integrate_density(function(u) {
    dnorm(u[, 1], 0.3 + 4 * (u[, 2] - 0.5)^2, 0.02, log = TRUE) + normal_bump(u[, -1], 0.5, 0.07)
  }, 5)
  expect_lt(abs(ridge$log_evidence), 0.02)
  corner <- integrate_density(function(u) rowSums(dexp(u, 1e7, log = TRUE)), 4)
  expect_lt(quantile_gap(corner, 3, function(q) pexp(q, 1e7)), 0.015)
})

test_that("sampling follows a thin ridge to the edges of the box, or is an error", {
  withr::local_seed(1)
  ridge <- function(width) {
    integrate_density(function(u) {
      dnorm(u[, 1], 0.2 + 0.5 * u[, 2], width, log = TRUE) + normal_bump(u[, 3:4], 0.5, 0.03)
    }, 4)
  }
  integral <- ridge(0.01)
  expect_lt(abs(integral$log_evidence), 0.02)
  expect_lt(quantile_gap(integral, 2, punif), 0.015)
  expect_sanov_error(ridge(1e-8), "has not settled")
})

test_that("three parameters too rough for the grid are sampled", {
  withr::local_seed(1)
  # Many low steps leave the marginals almost uniform.
  steps <- function(u) rowSums(floor(20 * u) %% 2) / 10
  integral <- integrate_density(steps, 3, modes = "one")
  expect_identical(integral$integration$method, "importance")
  expect_lt(quantile_gap(integral, 1, punif), 0.015)
})

test_that("sampling that cannot cover the posterior is an error", {
  withr::local_seed(1)
  expect_sanov_error(
    integrate_density(function(u) normal_bump(u, 0.5, 0.05) + rnorm(nrow(u), sd = 4), 4),
    "has not settled"
  )
})

test_that("Pareto k tells light tails of the weights from heavy ones", {
  withr::local_seed(1)
  k <- function(log_density) integrate_density(log_density, 4, modes = "one")$integration$pareto_k
  expect_lt(k(function(u) normal_bump(u, 0.5, 0.01)), 0.1)
  # Noise whose exponential has a Pareto tail of shape 0.3.
  expect_equal(k(function(u) {
    normal_bump(u, 0.5, 0.01) + if (nrow(u) > 1000) 0.3 * rexp(nrow(u)) else 0
  }), 0.3, tolerance = 0.4)
})
