every_kind <- function() {
  model <- model_poisson(1:3, 0:30)
  c(
    statistic_moments(4), statistic_bins(c(-1, 2, Inf), right = TRUE),
    statistic_log_ratios(model, 1:3), statistic_type(model),
    statistic(function(x) cbind(a = cos(x / 9), sqrt(x))),
    statistic(function(x) letters[x %% 3 + 1])
  )
}

test_that("any chunks, down to single values, give the one-pass sketch", {
  withr::local_seed(1)
  cases <- list(
    list(every_kind(), with_gaps(rpois(60, 4), 5)),
    list(statistic_log_ratios(model_cauchy(0:2, 1), 0:2), with_gaps(rcauchy(60), 5)),
    list(statistic_log_ratios(model_poisson(1:3), 1:3), rpois(60, 2)),
    list(statistic_type(three_state_model()), with_gaps(sample(3, 60, TRUE), 8)),
    list(statistic_type(three_state_model(2)), with_gaps(sample(3, 60, TRUE), 8)),
    list(changes_statistic(), factor(with_gaps(sample(c("b", "B", "a"), 60, TRUE), 8))),
    list(statistic(function(from, to) from * to, 1), with_gaps(rnorm(60, 3), 8))
  )
  for (noise in c("normal", "laplace", "logistic", "cauchy")) {
    model <- model_ar(c(0, 0.5), c(1, 2), mean = 1, noise = noise)
    h <- statistic_log_ratios(model, data.frame(coef = c(0, 0.5), scale = 1:2))
    cases <- c(cases, list(list(h, rnorm(10))))
  }
  for (case in cases) {
    for (i in seq_len(nrow(stream_settings))) {
      settings <- c(list(statistic = case[[1]]), stream_settings[i, ])
      whole <- do.call(sketch, c(list(case[[2]]), settings))
      for (cuts in list(1:60, sample(60, 6))) {
        expect_same_sketch(do.call(sketch_in_chunks, c(list(case[[2]], cuts), settings)), whole)
      }
    }
  }
})

test_that("rounding does not pile up along a stream", {
  x <- rep(c(0.1, 0.7), 5000)
  stream <- sketch_in_chunks(x, seq_along(x), statistic(identity))
  expect_equal(sketch_means(stream), c(h1 = 0.4), tolerance = 2 * .Machine$double.eps)

  far <- sketch_in_chunks(1e9 + rep(1:3, 300), 1:900, statistic_moments(2))$facts[[1]]
  expect_equal(far$lower[[2]] - far$lower[[1]]^2, 2 / 3, tolerance = 1e-13)
})

test_that("counts stay exact beyond the integers", {
  s <- sketch(1, statistic_moments(), weights = 2^31)
  expect_identical(nobs(update(update(s, 2), 1:2, weights = c(2^40, 1))), 2^40 + 2^31 + 2)
})

test_that("a sketch keeps the names of its columns, and no vector that it was given", {
  data <- data.frame(value = c(1, 4), count = c(2, 1), other = "a")
  s <- sketch(NULL, statistic_moments(1), column = "value", weights = "count", support = 1:4)
  expect_equal(sketch_means(update(s, data)), c(x = 2))
  expect_equal(sketch_means(update(s, c(1, 3), weights = c(1, 1))), c(x = 2))
  expect_sanov_error(update(s, 5, weights = 1), "5, off the support")
  expect_null(sketch(1:2, statistic_moments(), weights = 3:4)$settings$weights)
})

test_that("reported means can be updated", {
  s <- update(reported(statistic_moments(1), 3, 2), 6)
  expect_equal(sketch_means(s), c(x = 3))
  chain <- reported(changes_statistic(), 10, 0.5)
  expect_equal(update(update(chain, c(1, 2)), c(2, 1))$ends, list(sequences = 2))
})

test_that("a serialised sketch has one size, also where its function was written beside the data", {
  size <- function(n, order, forget) {
    x <- rep_len(c(0.5, 1.5, 4), n) + seq_len(n) / n
    f <- if (order == 0) function(x) cbind(x, x^2) else function(from, to) to - mean(x)
    length(serialize(sketch(x, statistic(f, order), forget = forget), NULL))
  }
  for (order in 0:1) {
    expect_identical(size(2e5, order, 1), size(100, order, 1))
    expect_identical(size(2e5, order, 0.9), size(100, order, 0.9))
  }
})
