test_that("raw observations give their type, in closed form", {
  expect_equal(
    sample_constraints(c(6, 1, 6, NA, 6), die_model()),
    list(n = 4, group = 1:6, share = c(0.25, 0, 0, 0, 0, 0.75))
  )
  expect_equal(sample_constraints(c("dry", "wet", "wet"), weather_model())$share, c(0, 0.5, 0, 0.5))
  expect_sanov_error(sample_constraints(7, die_model()), "`data` holds 7")
  expect_sanov_error(sample_constraints(statistic_moments(), die_model()), "`data` must be")
})

test_that("the data's own type satisfies its sketch's constraints", {
  withr::local_seed(1)
  h <- c(statistic_moments(3), statistic_bins(c(0, 2.5, 5.5)), statistic(function(x) factor(x > 3)))
  for (trial in 1:20) {
    x <- sample(5, sample(8, 1), replace = TRUE)
    s <- sketch(x, h)
    constraints <- sample_constraints(s[sample(6, 4, replace = TRUE)], die_model())
    expect_equal(c(tabulate(x, 6) %*% constraints$h) / length(x), constraints$lower)
  }
})

test_that("bounded shares use indicators, with one more for points that hold nothing", {
  s <- reported(statistic_bins(c(0, 2.5, 4.5)), 10, lower = 0.2)
  constraints <- sample_constraints(s, die_model())
  expect_equal(constraints$h, diag(3)[c(1, 1, 2, 2, 3, 3), ])
  expect_equal(constraints$upper, c(Inf, Inf, 0))
})

test_that("a whole type settles the facts that agree with it, but not those that do not", {
  type <- sketch(c(1, 4), statistic_type(die_model()))
  with_mean <- function(mean) c(type, reported(statistic_moments(1), 2, mean))
  expect_equal(sample_constraints(with_mean(2.5), die_model())$share, c(0.5, 0, 0, 0.5, 0, 0))
  expect_identical(ncol(sample_constraints(with_mean(3), die_model())$h), 7L)

  unbalanced <- reported(statistic_type(weather_model()), 2, c(0.5, 0.5, 0, 0), ends = 0)
  expect_equal(sample_constraints(unbalanced, weather_model())$ends, list(net = c(0, 0)))
})

test_that("a sketch and a model must have the same order", {
  expect_sanov_error(
    sample_constraints(sketch(1:3, changes_statistic()), die_model()),
    "a chain of order 1, but `model` describes independent data"
  )
})
