# The least divergence on a fine even grid over `range`, with the density not renormalised.
restricted_divergence <- function(density, range, h, value) {
  x <- range[[1]] + diff(range) * (seq_len(2e4) - 0.5) / 2e4
  mass <- density(x) * diff(range) / 2e4
  i_projection(mass / sum(mass), h(x), value)$divergence - log(sum(mass))
}

test_that("a lognormal's larger mean is paid for within the sample's own bound", {
  exact <- restricted_divergence(dlnorm, c(0, 20 * 3), identity, 3)
  model <- model_lognormal(0, 1)
  expect_equal(divergence(model, reported(statistic_moments(1), 20, 3)), exact, tolerance = 1e-4)
  # A user's function has its least value estimated, with a margin of one per cent.
  own <- divergence(model, reported(statistic(function(x) x), 20, 3))
  expect_true(own <= exact && own > 0.98 * exact)
})

test_that("a mean and SD bound a Cauchy sample on both sides", {
  exact <- restricted_divergence(dcauchy, 1 + c(-6, 6) * 2, function(x) cbind(x, x^2), c(1, 5))
  known <- reported(statistic_moments(2), 37, c(1, 5))
  expect_equal(divergence(model_cauchy(0, 1), known), exact, tolerance = 1e-5)
})

test_that("a light tail is not cut", {
  known <- reported(statistic(function(x) x), 3, 40)
  expect_equal(divergence(model_gamma(1, 1), known), 39 - log(40), tolerance = 1e-6)
})

test_that("a heavy tail with no bound still gives the mean's usual spread", {
  model <- model_student_t(8, seq(-0.4, 0.4, by = 0.02), 1)
  fit <- sanov(model, reported(statistic_moments(1), 200, 0))
  expect_equal(sqrt(vcov(fit)[[1]]), sqrt(8 / 6 / 200), tolerance = 0.03)
})

test_that("a chain's minimiser cannot run off along exponential tails", {
  model <- model_ar(seq(0, 0.9, by = 0.05), 1, noise = "logistic")
  path <- simulate(model, n = 100, at = 0.15, seed = 1)[[1]]
  kept <- sketch(path, statistic_design(model, 3))
  expect_lt(total_variation(posterior_of(model, kept), posterior_of(model, path)), 0.02)
})
