products <- statistic(function(from, to) cbind(from^2, from * to, to^2), order = 1)

path_likelihood <- function(paths) {
  function(coef, scale) {
    sum(unlist(lapply(paths, function(x) dnorm(x[-1], coef * x[-length(x)], scale, TRUE))))
  }
}

test_that("a Gaussian autoregression's sufficient statistic gives the exact posterior", {
  for (n in c(1, 3, 2000)) {
    x <- simulate(model_ar(0.6, 1), seed = n, n = n)[[1]]
    model <- model_ar(grid_about(0.6, 1, n, 5L), grid_about(1, 1, n, 5L))
    expect_lt(variation_from(sanov(model, sketch(x, products)), path_likelihood(list(x))), 1e-4)
    expect_lt(variation_from(sanov(model, x), path_likelihood(list(x))), 1e-10)
  }
})

test_that("a sufficient statistic needs no ends, even if the starts are far out", {
  for (case in list(c(steps = 25, start = 6), c(steps = 5, start = 0))) {
    paths <- as.list(simulate(model_ar(0.6, 1), 20, seed = 1, n = case[[1]], start = case[[2]]))
    means <- sketch_means(sketch(paths, products))
    known <- reported(products, 20 * case[[1]], means, sequences = 20)
    fit <- sanov(model_ar(c(0.56, 0.6, 0.64), c(0.97, 1.03)), known)
    expect_lt(variation_from(fit, path_likelihood(paths)), 1e-3)
  }
})

test_that("a walk's mean step gives its drift, though it only says how the ends differ", {
  drift <- seq(0, 0.6, by = 0.1)
  model <- model_markov(
    function(from, to, drift) -(to - from - drift)^2 / 2, list(drift = drift), whole_line()
  )
  known <- reported(statistic(function(from, to) to - from, order = 1), 100, 0.3, sequences = 4)
  expect_lt(variation_from(sanov(model, known), function(drift) -50 * (drift - 0.3)^2), 0.02)
})

test_that("unknown ends cost a long sequence little", {
  x <- simulate(model_ar(0.6, 1), seed = 1, n = 1000)[[1]]
  known <- reported(products, 1000, replace(sketch_means(sketch(x, products)), 1, NA))
  fit <- sanov(model_ar(c(0.56, 0.6, 0.64), c(0.97, 1.03)), known)
  # The ends' part of the log-likelihood varies over the posterior by about 1 / sqrt(n).
  expect_lt(variation_from(fit, path_likelihood(list(x))), 1 / sqrt(1000))
})

test_that("the exact finish adds nothing lasting to the divergence", {
  x <- simulate(model_ar(0.6, 1), seed = 1, n = 500)[[1]]
  fitted <- lm(x[-1] ~ 0 + x[-501])
  best <- model_ar(coef(fitted)[[1]], sqrt(mean(resid(fitted)^2)))
  expect_lt(500 * divergence(best, sketch(x, products)), 1)
})

test_that("units and many short sequences change nothing", {
  paths <- as.list(simulate(model_ar(0.5, 1), nsim = 60, seed = 1, n = 3))
  for (times in c(1e-6, 1e6)) {
    scaled <- lapply(paths, `*`, times)
    fit <- sanov(model_ar(3:7 / 10, times * 9:11 / 10), sketch(scaled, products))
    expect_lt(variation_from(fit, path_likelihood(scaled)), 1e-3)
  }
})

test_that("a user's chain on the line agrees with the built-in one", {
  x <- simulate(model_ar(0.6, 1), seed = 2, n = 100)[[1]]
  model <- model_markov(
    function(from, to, coef, scale) from - (to - coef * from)^2 / (2 * scale^2),
    list(coef = 4:8 / 10, scale = 9:11 / 10), whole_line()
  )
  expect_lt(variation_from(sanov(model, sketch(x, products)), path_likelihood(list(x))), 1e-4)
  expect_lt(variation_from(sanov(model, x), path_likelihood(list(x))), 1e-5)
})

test_that("a row's total is not interpolated across a change of regime", {
  spread <- function(from, high) ifelse(from > 0.3, high, 1)
  density <- function(from, to, high) -(to / spread(from, high))^2 / 2
  model <- model_markov(density, list(high = c(0.9, 1, 1.2)), whole_line())
  x <- withr::with_seed(1, rnorm(200))
  exact <- function(high) sum(dnorm(x[-1], 0, spread(x[-200], high), TRUE))
  expect_lt(variation_from(sanov(model, x), exact), 1e-5)
})

test_that("a step to the same node counts as half up and half down", {
  rises <- statistic(function(from, to) to > from, order = 1)
  expect_lt(divergence(model_ar(0.8, 1), reported(rises, 1000, 0.5, ends = 0)), 1e-7)
})

test_that("a Cauchy chain's far states keep their narrow steps", {
  model <- model_ar(c(0.5, 0.6), 1, noise = "cauchy")
  at <- data.frame(coef = 0.6)
  # This has mean one half from any state.
  near <- statistic(function(from, to) 1 / (1 + (to - 0.6 * from)^2), order = 1)
  expect_lt(divergence(model, reported(near, 1000, 0.5, ends = 0), at), 1e-5)
})

test_that("a few steps give the exact posterior over wide ranges", {
  model <- model_ar(continuous(-1, 1), continuous(0.1, 5))
  for (n in c(2, 5)) {
    x <- simulate(model_ar(0.7, 1), seed = n, n = n)[[1]]
    expect_lt(distance_from_exact(sanov(model, sketch(x, products)), function(at) {
      mapply(path_likelihood(list(x)), at$coef, at$scale)
    }), 0.01)
  }
})

test_that("a sketch that knows no component gives the prior", {
  x <- replace(simulate(model_ar(0.7, 1), seed = 1, n = 100)[[1]], 50, NA)
  fit <- sanov(model_ar(0:8 / 10, c(0.1, 5)), sketch(x, products, missing = "worst_case"))
  expect_equal(fit$posterior, rep(1 / 18, 18))
})

test_that("a design for Cauchy noise finds the coefficient", {
  model <- model_ar(seq(0, 0.9, 0.1), 1, noise = "cauchy")
  x <- simulate(model, seed = 2, n = 200, at = 0.5)[[1]]
  expect_lt(abs(coef(sanov(model, sketch(x, statistic_design(model, 3)))) - 0.5), 0.05)
})

test_that("a kink where a step has no length costs no accuracy", {
  # The steps are normal with variance 2 / (1 + coef).
  sizes <- statistic(function(from, to) abs(to - from), order = 1)
  known <- reported(sizes, 1e6, sqrt(4 / 1.5 / pi), ends = 0)
  fit <- sanov(model_ar(0.5, continuous(0.9, 1.1)), known)
  expect_lt(abs(coef(fit) - 1), 0.1 * sqrt(vcov(fit)))
})
