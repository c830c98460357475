worst_case <- function(x, h, ...) sketch(x, h, ..., missing = "worst_case")

# The least divergence, for each parameter value, among all the ways to fill the gaps.
least_filled <- function(model, x, h, values, ...) {
  fillings <- expand.grid(rep(list(values), sum(is.na(x))))
  each <- apply(fillings, 1, function(filling) {
    c(divergence(model, sketch(replace(x, is.na(x), filling), h, ...)))
  })
  apply(each, 1, min)
}

test_that("gaps count as observations and widen the bounds", {
  s <- worst_case(c(1, 1, 2, NA), c(statistic_bins(c(0, 1.5, 9)), statistic_moments(2)))
  expect_identical(nobs(s), 4)
  expect_equal(as.data.frame(s)$lower, c(0.5, 0.25, -Inf, 1.5))
  expect_equal(as.data.frame(s)$upper, c(0.75, 0.5, Inf, Inf))
  on_die <- as.data.frame(worst_case(c(1, 1, 2, NA), statistic(identity), support = 1:6))
  expect_equal(c(on_die$lower, on_die$upper), c(5, 10) / 4)
  expect_output(print(s), "taken at their worst: 1")
  expect_sanov_error(sketch(1, statistic_moments(), missing = "drop"), "\"worst_case\"")
})

test_that("the worst case is never further than a filling", {
  model <- model_binomial(3, c(0.1, 0.4, 0.8))
  x <- c(NA, 0, 1, 1, 2, NA, 1, 0, 1)
  statistics <- list(
    statistic_moments(2), statistic_type(model), statistic_log_ratios(model, c(0.1, 0.8)),
    statistic_bins(c(-1, 0.5, 4)), statistic(function(x) letters[x + 1]), statistic(sqrt)
  )
  for (h in statistics) {
    for (forget in c(1, 0.8)) {
      worst <- c(divergence(model, worst_case(x, h, forget = forget)))
      expect_true(all(worst <= least_filled(model, x, h, 0:3, forget = forget) + 1e-8))
      expect_gt(worst[[3]], 0.05)
    }
  }
})

test_that("the same holds for chains, with gaps inside or at the ends", {
  model <- three_state_model()
  for (x in list(c(1, 1, NA, 2, 2, 2, 2, 1, 1, NA, 3, 3, 3), c(NA, 1, 1, 1, 2, 2, 2, 2, 2, NA))) {
    for (h in list(statistic_type(model), changes_statistic())) {
      for (forget in c(1, 0.9)) {
        s <- worst_case(x, h, forget = forget)
        worst <- c(divergence(model, s))
        expect_equal(nobs(s), sum(forget^(seq_along(x[-1]) - 1)))
        expect_true(all(worst <= least_filled(model, x, h, 1:3, forget = forget) + 1e-8))
        expect_gt(worst[[1]], 0.05)
      }
    }
  }
})

test_that("for the type it is exact: the gaps fill up the shares that are too low", {
  p <- c(0.5, 0.3, 0.2)
  model <- model_table(p)
  s <- worst_case(rep(c(1:3, NA), c(1, 1, 6, 2)), statistic_type(model))
  expect_equal(unname(c(divergence(model, s))), relative_entropy(c(0.25, 0.15, 0.6), p))
})

test_that("on a continuous support, bounded components keep their information", {
  withr::local_seed(1)
  model <- model_cauchy(c(-3, 0, 3), 1)
  h <- statistic_log_ratios(model, c(-1, 1))
  x <- rcauchy(50)
  s <- worst_case(c(x, NA), h)
  # The ratio of the densities at -1 and 1 is at most (1 + sqrt(2))^2.
  width <- diff(unlist(as.data.frame(s)[-1], use.names = FALSE))
  expect_gte(width, 4 * log(1 + sqrt(2)) / 51)
  expect_lt(width, 4.01 * log(1 + sqrt(2)) / 51)
  worst <- c(divergence(model, s))
  for (filling in c(-sqrt(2), 0, sqrt(2), 1e6)) {
    expect_true(all(worst <= c(divergence(model, sketch(c(x, filling), h))) + 1e-6))
  }
  expect_gt(worst[[1]], 0.1)
  free <- worst_case(c(x, NA), statistic_log_ratios(model_student_t(2:3, 0, 1), 2:3))
  expect_identical(as.data.frame(free)$upper, Inf)
})

test_that("nothing but gaps gives the prior", {
  model <- model_binomial(3, c(0.1, 0.4))
  fit <- sanov(model, worst_case(c(NA, NA), statistic_type(model)))
  expect_equal(as.data.frame(fit)$posterior, c(0.5, 0.5))
})
