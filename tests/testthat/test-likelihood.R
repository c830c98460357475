# The likelihood depends on theta and the data alone.

test_that("the divergence and the odds do not depend on the rest of the grid", {
  known <- reported(statistic_moments(1), 50, 30)
  at_one <- function(scale) divergence(model_cauchy(0, scale), known)[[1]]
  expect_equal(at_one(c(1, 10, 100)), at_one(1), tolerance = 1e-6)
  known <- reported(statistic_moments(1), 50, 1)
  odds <- function(scale) diff(log(posterior_of(model_student_t(3, 0, I(scale)), known)[1:2]))
  expect_lt(abs(odds(c(1, 2, 10)) - odds(c(1, 2))), 1e-3)
})

test_that("the printed error covers what finer nodes over the data would change", {
  model <- model_lognormal(continuous(-2, 5), continuous(0.1, 3))
  known <- reported_summary(n = 40, mean = 12.3, sd = 9.1)
  fit <- sanov(model, known)
  finer <- evaluate_term(sample_term(known, model), model, fit$grid, level = 3L)
  moved <- distance_from_exact(fit, function(at) finer$log_term - 40 * finer$divergence)
  expect_lt(moved, summary(fit)$integration$error)
})

test_that("the log term is smooth where many components each rest on a few observations", {
  model <- model_cauchy(seq(2.98, 3.02, by = 0.004), 0.12)
  anchors <- seq(-9, 9, length.out = 9)
  h <- statistic_log_ratios(model_cauchy(anchors, 1), anchors)
  fit <- sanov(model, sketch(withr::with_seed(7, rcauchy(100, 3, 0.12)), h))
  expect_lt(max(abs(diff(log(fit$posterior), differences = 3))), 0.02)
})

test_that("one far observation has its own density, however small that is", {
  # A Laplace of this scale has about half the variance, and one observation must supply the rest.
  n <- 1e7
  scale <- 0.7 + 0:2 * 1e-4
  fit <- sanov(model_laplace(0, scale), reported_summary(n, mean = 0, sd = 1.4))
  far <- sqrt(n * (1.4^2 - 2 * scale^2))
  expect_equal(diff(log(fit$posterior)), diff(-far / scale), tolerance = 0.02)
})

test_that("a truncated normal can be asked for more spread than it can have", {
  # The infimum is an exponential's divergence, with the rest of the variance at infinity.
  square <- 1 + 1.4^2 * 39 / 40
  infimum <- square / 8 + log(2 * pi) / 2 - 1
  found <- divergence(model_normal(0, 2, continuous(0, Inf)), reported_summary(40, 1, 1.4))
  expect_true(found > infimum && found < 1.03 * infimum)
})
