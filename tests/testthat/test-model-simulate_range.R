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

draw_from <- function(density, support, n = 20000) {
  simulate(model_iid(function(x, a) density(x), list(a = 1), support), seed = 1, n = n)[[1]]
}

expect_uniform <- function(u) {
  testthat::expect_gt(stats::chisq.test(tabulate(ceiling(50 * u), 50))$p.value, 0.001)
}

test_that("draws follow a density with a pole, a jump or two modes", {
  pole <- function(x) ifelse(x > 0, dgamma(abs(x) + 1e-300, 0.5, log = TRUE), -Inf)
  expect_uniform(pgamma(draw_from(pole, whole_line()), 0.5))
  expect_uniform(draw_from(function(x) dunif(x, log = TRUE), whole_line()))
  x <- draw_from(function(x) log(dnorm(x, -3, 0.1) + dnorm(x, 4, 2)), whole_line())
  expect_uniform((pnorm(x, -3, 0.1) + pnorm(x, 4, 2)) / 2)
})

test_that("draws follow a density of counts", {
  x <- draw_from(function(x) dgeom(x, 0.002, log = TRUE), whole_numbers())
  expect_identical(x, round(x))
  expect_uniform(pgeom(x - 1, 0.002) + withr::with_seed(2, runif(20000)) * dgeom(x, 0.002))
})

test_that("draws reach an oblique edge, and keep labels apart", {
  square <- list(u = continuous(0, 1), v = continuous(0, 1))
  x <- draw_from(function(x) ifelse(x$u < x$v, 0, -Inf), square)
  expect_uniform(x$u / x$v)
  mixed <- list(g = c("a", "b"), u = whole_line())
  x <- draw_from(function(x) -(x$u - 3 * (x$g == "b"))^2 / 2, mixed)
  expect_uniform((pnorm(x$u - 3 * (x$g == "b")) + (x$g == "b")) / 2)
})

test_that("there are as many draws as were asked for, in one batch or several", {
  for (n in c(1, 2^20)) {
    expect_length(draw_from(function(x) -abs(x), whole_line(), n), n)
  }
})
