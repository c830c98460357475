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
