expect_follows <- function(x, ...) {
  testthat::expect_gt(stats::ks.test(x, ...)$p.value, 0.001)
}

test_that("draws follow a family, a truncated family and a user's density", {
  draw <- function(model) simulate(model, seed = 1, n = 5000)[[1]]
  expect_follows(draw(model_gamma(2, scale = 3)), "pgamma", 2, 1 / 3)
  expect_follows(draw(model_laplace(0, 2, continuous(50, Inf))) - 50, "pexp", 0.5)
  pareto <- model_iid(function(x, a) -(a + 1) * log(x), list(a = 2), continuous(1, Inf))
  expect_follows(log(draw(pareto)), "pexp", 2)
  expect_equal(range(draw(model_poisson(2, continuous(1, 3)))), c(1, 3))
})

test_that("paths follow their chain", {
  custom <- model_markov(function(from, to, a) -(to - a * from)^2 / 8, list(a = 0.9), whole_line())
  for (model in list(model_ar(0.9, 2), custom)) {
    x <- simulate(model, seed = 2, n = 1000, start = 60)[[1]]
    expect_identical(x[[1]], 60)
    expect_follows(x[-1] - 0.9 * x[-1001], "pnorm", 0, 2)
  }
  bounded <- simulate(model_ar(0, 1, support = continuous(0, Inf)), seed = 3, n = 300)[[1]]
  expect_follows(bounded^2, "pchisq", 1)
})

test_that("a bounded chain draws from the truncated step, however seldom the noise lands inside", {
  for (mean in c(0, 5)) {
    model <- model_ar(0, 1, mean, support = continuous(-1, 2))
    x <- simulate(model, seed = 1, n = 500, start = 0)[[1]][-1]
    truncated <- function(q) (pnorm(q, mean) - pnorm(-1, mean)) / diff(pnorm(c(-1, 2), mean))
    expect_gt(ks.test(x, truncated)$p.value, 0.01)
  }
})
