log_likelihoods <- function(model, data) {
  term <- sample_term(data, model)
  outcome <- evaluate_term(term, model, model$grid)
  outcome$log_constant + outcome$log_term - term$n * outcome$divergence
}

test_that("many observations of an exponential family have their own likelihood", {
  withr::local_seed(1)
  expect_exact <- function(family, density, x, first, second) {
    model <- family(first, second)
    at <- model$grid
    exact <- mapply(function(a, b) sum(density(x, a, b, log = TRUE)), at[[1]], at[[2]])
    expect_equal(log_likelihoods(model, x), exact, tolerance = 1e-9)
  }
  expect_exact(model_normal, dnorm, rnorm(500, 1e8, 1), 1e8 + c(-50, 0, 1), c(0.1, 1, 30))
  expect_exact(model_normal, dnorm, c(rnorm(500), 1e4), -1:1, c(0.1, 1, 300))
  expect_exact(model_lognormal, dlnorm, rlnorm(500, 2, 3), 0:2, 1:3)
  expect_exact(model_gamma, dgamma, rgamma(500, 0.2, 3), c(0.1, 1, 50), 1:3)
  expect_exact(model_beta, dbeta, rbeta(500, 30, 0.5), c(1, 30, 900), c(0.5, 1, 2))
  expect_exact(model_normal, dnorm, rep(2, 500), 1:3, 1:3)
})

test_that("bands have the multinomial's probability, whether or not they fill the support", {
  counts <- c(5, 0, 12, 3)
  model <- model_gamma(1:3, 0.5)
  for (breaks in list(c(0, 1, 2, 6, Inf), c(-Inf, 1, 2, 6, Inf), c(0.5, 1, 2, 6, 40))) {
    exact <- vapply(1:3, function(shape) {
      lfactorial(20) - sum(lfactorial(counts)) + sum(counts * log(diff(pgamma(breaks, shape, 0.5))))
    }, 0)
    expect_equal(log_likelihoods(model, reported_counts(counts, breaks)), exact)
  }
})

test_that("a count on a break takes the side that the bins give it", {
  x <- c(0, 2, 2, 3, 7)
  for (right in c(TRUE, FALSE)) {
    known <- sketch(x, statistic_bins(c(-1, 2, Inf), right = right))
    exact <- dbinom(1 + 2 * right, 5, ppois(1 + right, 1:3), log = TRUE)
    expect_equal(log_likelihoods(model_poisson(1:3), known), exact)
  }
})

test_that("a user's density is evaluated at labels that its grid does not have", {
  tilts <- c(down = -1, flat = 0, up = 1)
  model <- model_iid(function(x, way) tilts[[way]] * x, list(way = c("down", "flat")), 0:1)
  expect_equal(divergence(model, c(1, 1), at = c("up", "flat")), -log(c(plogis(1), 0.5)))
})
