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

lag_products <- statistic(function(from, to) cbind(to^2, from * to), order = 1)

test_that("rare far steps leave the likelihood Gaussian near the least-squares coefficient", {
  for (seed in 1:3) {
    x <- simulate(model_ar(0.5, 1, noise = "student_t", df = 3), seed = seed, n = 2000)[[1]]
    estimate <- sum(x[-1] * x[-2001]) / sum(x[-2001]^2)
    around <- estimate + c(-0.5, 0, 0.5) * sqrt((1 - estimate^2) / 2000)
    fit <- sanov(model_ar(around, 1, noise = "student_t", df = 3), sketch(x, lag_products))
    expect_lt(max(abs(log(fit$posterior[-2] / fit$posterior[2]) + 0.5^2 / 2)), 0.25)
  }
})

test_that("a printed fit says when far steps dominate the sums", {
  model <- model_ar(3:7 / 10, 1, noise = "student_t", df = 3)
  x <- simulate(model, seed = 1, n = 100, at = 0.5)[[1]]
  expect_output(print(sanov(model, sketch(x, lag_products))), "far steps can dominate")
})

test_that("a component with no mean under the noise is refused", {
  model <- model_ar(c(0.4, 0.5, 0.6), 1, noise = "cauchy")
  x <- simulate(model, seed = 1, n = 100, at = 0.5)[[1]]
  expect_sanov_error(sanov(model, sketch(x, lag_products)), "Component 1 .* has no mean")
  far <- statistic(function(from, to) cbind(tanh(from) * tanh(to), abs(to) > 1e4), order = 1)
  expect_equal(sum(sanov(model, sketch(x, far))$posterior), 1)
})

test_that("a scale's range may reach far below the data's", {
  x <- simulate(model_ar(0.8, 4, noise = "logistic"), seed = 1, n = 5000)[[1]]
  model <- model_ar(continuous(-1, 1), continuous(1e-3, 1e4, log = TRUE), noise = "logistic")
  least_squares <- stats::lm(x[-1] ~ 0 + x[-5001])
  expected <- c(coef(least_squares), stats::sigma(least_squares) * sqrt(3) / pi)
  expect_lt(max(abs(coef(sanov(model, sketch(x, products))) / expected - 1)), 0.005)
})

test_that("a kink where a step has no length costs no accuracy", {
  # The steps are normal with variance 2 / (1 + coef).
  sizes <- statistic(function(from, to) abs(to - from), order = 1)
  known <- reported(sizes, 1e6, sqrt(4 / 1.5 / pi), ends = 0)
  fit <- sanov(model_ar(0.5, continuous(0.9, 1.1)), known)
  expect_lt(abs(coef(fit) - 1), 0.1 * sqrt(vcov(fit)))
})

noise_densities <- list(
  normal = dnorm, laplace = function(z) dexp(abs(z)) / 2, logistic = dlogis, cauchy = dcauchy,
  student_t = function(z) dt(z, 4)
)

noisy_model <- function(noise, ...) {
  if (noise == "student_t") model_ar(..., noise = noise, df = 4) else model_ar(..., noise = noise)
}

test_that("a statistic of the noise alone has the divergence of independent data", {
  sizes <- statistic(function(from, to) tanh(to - 0.6 * from)^2, order = 1)
  beyond <- statistic(function(from, to) to - 0.6 * from > 1, order = 1)
  for (noise in names(noise_densities)) {
    density <- noise_densities[[noise]]
    model <- noisy_model(noise, continuous(0, 1), 1)
    dual <- function(l) {
      0.3 * l - log(integrate(function(z) density(z) * exp(l * tanh(z)^2), -Inf, Inf)$value)
    }
    expected <- optimize(dual, c(-20, 20), maximum = TRUE)$objective
    expect_equal(divergence(model, reported(sizes, 1000, 0.3, ends = 0), 0.6), expected,
                 tolerance = 0.01)
    p <- integrate(density, 1, Inf)$value
    expect_equal(divergence(model, reported(beyond, 1000, 0.5, ends = 0), 0.6),
                 -log(4 * p * (1 - p)) / 2, tolerance = 0.01)
  }
})

test_that("the likelihood is the joint density of the sum and the finish", {
  n <- 400
  x <- simulate(model_ar(0.5, 1), seed = 1, n = n)[[1]]
  model <- model_ar(c(0.3, 0.5, 0.7), 1)
  kept <- sketch(x, statistic(function(from, to) to, order = 1))
  expected <- vapply(model$grid$coef, function(coef) {
    loadings <- rbind((1 - coef^(n:1)) / (1 - coef), coef^((n - 1):0))
    gap <- c(sum(x[-1]), x[[n + 1]]) - coef * x[[1]] * loadings[, 1]
    covariance <- tcrossprod(loadings)
    -log(2 * pi) - log(det(covariance)) / 2 - sum(gap * solve(covariance, gap)) / 2
  }, 0)
  result <- evaluate_term(sample_term(kept, model), model, model$grid)
  expect_lt(max(abs(result$log_term - n * result$divergence - expected)), 0.05)
})

test_that("a bound that binds is as far as the mean itself, and one that does not is no distance", {
  model <- model_ar(continuous(0, 0.9), 1)
  level <- statistic(function(from, to) to, order = 1)
  distance <- function(...) divergence(model, reported(level, 1000, ..., ends = 0), 0.5)
  expected <- (0.4 * (1 - 0.5))^2 / 2
  expect_equal(distance(value = 0.4), expected, tolerance = 1e-3)
  expect_equal(distance(lower = 0.4, upper = 0.6), expected, tolerance = 1e-3)
  expect_equal(distance(upper = -0.4), expected, tolerance = 1e-3)
  expect_lt(distance(lower = -0.1), 1e-6)
})

test_that("the odds between anchors are exact for every noise, also with forgetting", {
  for (noise in names(noise_densities)) {
    model <- noisy_model(noise, 1:8 / 10, 1)
    x <- simulate(model, seed = 1, n = 200, at = 0.5)[[1]]
    h <- statistic_log_ratios(model, c(0.2, 0.5, 0.7))
    for (forget in c(1, 0.98)) {
      exact <- vapply(c(0.2, 0.5, 0.7), function(coef) {
        sum(forget^(199:0) * log(noise_densities[[noise]](x[-1] - coef * x[-201])))
      }, 0)
      fit <- sanov(model, sketch(x, h, forget = forget))
      expect_lt(max(abs(diff(log(fit$posterior[c(2, 5, 7)]) - exact))), 0.01)
    }
  }
})

test_that("ranges a thousand times too wide change nothing", {
  x <- simulate(model_ar(0.6, 1, 20, "laplace"), seed = 1, n = 300)[[1]]
  kept <- sketch(x, c(products, statistic(function(from, to) to, order = 1)))
  fits <- lapply(list(continuous(0.5, 2), continuous(1e-3, 1e3)), function(scale) {
    sanov(model_ar(continuous(-1, 1), scale, 20, "laplace"), kept)
  })
  expect_lt(max(abs(coef(fits[[1]]) - coef(fits[[2]])) / sqrt(diag(vcov(fits[[1]])))), 0.05)
})

test_that("a user's step with a corner is normalised", {
  model <- model_markov(
    function(from, to, scale) -abs(to - from / 2) / scale, list(scale = 9:11 / 10), whole_line()
  )
  x <- simulate(model_ar(0.5, 1, noise = "laplace"), seed = 1, n = 200)[[1]]
  exact <- function(scale) sum(dexp(abs(x[-1] - x[-201] / 2), 1 / scale, TRUE))
  expect_lt(variation_from(sanov(model, x), exact), 1e-5)
})

test_that("Student t noise has its density, its draws and its forecasts", {
  x <- simulate(model_ar(0.6, 2, noise = "student_t", df = 3), seed = 1, n = 500)[[1]]
  noise <- (x[-1] - 0.6 * x[-501]) / 2
  expect_gt(ks.test(noise, "pt", 3)$p.value, 0.01)
  fit <- sanov(model_ar(0.6, 2, noise = "student_t", df = 2:5), x)
  expect_lt(variation_from(fit, function(df) sum(dt(noise, df, log = TRUE))), 1e-10)
  fit <- sanov(model_ar(0.5, 2, noise = "student_t", df = 3), c(0, 4))
  expect_equal(predict(fit, interval = "prediction")$upper, 2 + 2 * qt(0.975, 3), tolerance = 5e-3)
  expect_sanov_error(model_ar(0.5, 1, noise = "student_t"), "`df` is missing")
  expect_sanov_error(model_ar(0.5, 1, df = 3), "`df` is for")
  expect_sanov_error(model_ar(0.5, 1, 0, "student_t", 1:3, df = 3), "model_markov")
})
