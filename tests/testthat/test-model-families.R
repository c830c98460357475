expect_density <- function(model, density) {
  grid <- as.data.frame(model)
  expected <- vapply(seq_len(nrow(grid)), function(row) {
    weights <- do.call(density, c(list(support_points(model)), grid[row, , drop = FALSE]))
    weights / sum(weights)
  }, support_points(model))
  testthat::expect_equal(unname(predict(model)), expected, tolerance = 1e-11)
}

test_that("families on the line have their densities, renormalised", {
  x <- seq(-6, 9, by = 0.75)
  expect_density(model_cauchy(-1:1, c(0.5, 2), x), dcauchy)
  expect_density(model_logistic(-1:1, c(0.5, 2), x), dlogis)
  expect_density(model_normal(-1:1, c(0.5, 2), x), dnorm)
  expect_density(model_laplace(-1:1, c(0.5, 2), x), function(x, location, scale) {
    dexp(abs(x - location), 1 / scale)
  })
  expect_density(model_student_t(c(1.5, 30), 1, 2:3, x), function(x, df, scale) {
    dt((x - 1) / scale, df)
  })
})

test_that("bounded families are zero outside their domain", {
  x <- c(-1, seq(0.05, 0.95, by = 0.1), 2, 7)
  expect_density(model_lognormal(0:1, c(0.5, 2), c(0, x)), dlnorm)
  expect_density(model_gamma(c(0.5, 1, 3), rate = 1:2, support = x), dgamma)
  expect_density(model_gamma(c(1, 3), scale = 2:3, support = c(0, x)), dgamma)
  expect_density(model_weibull(c(0.5, 1, 3), 1:2, x), dweibull)
  expect_density(model_beta(c(0.5, 2), c(0.7, 3), x), dbeta)
})

test_that("count families have their probabilities, degenerate ones too", {
  expect_density(model_poisson(c(0, 0.5, 4), 0:20), dpois)
  expect_density(model_negbinomial(c(0.5, 3), mu = c(0, 2), support = 0:20), dnbinom)
  expect_density(model_negbinomial(c(0.5, 3), prob = c(0.2, 1), support = 0:20), dnbinom)
  expect_density(model_binomial(c(3, 5), c(0, 0.3, 1)), dbinom)
  expect_identical(support_points(model_binomial(c(3, 5), 0.5)), c(0, 1, 2, 3, 4, 5))
})

test_that("a family can be evaluated off its grid", {
  expect_equal(unname(predict(model_binomial(4, c(0.1, 0.2)), 0.55)[, 1]), dbinom(0:4, 4, 0.55))
})

test_that("an autoregression is renormalised for each state that it leaves", {
  x <- seq(-2, 4, by = 1.5)
  densities <- list(
    normal = dnorm, logistic = dlogis, cauchy = dcauchy, laplace = function(z) dexp(abs(z))
  )
  for (noise in names(densities)) {
    model <- model_ar(c(0, 0.5), scale = 2, mean = 1, noise = noise, support = x)
    weights <- outer(x, x, function(from, to) densities[[noise]]((to - 1 - 0.8 * (from - 1)) / 2))
    expect_equal(unname(predict(model, at = 0.8)), weights / rowSums(weights))
  }
})
