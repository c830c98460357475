test_that("an impossible summary names the figures in conflict, and no others", {
  expect_sanov_error(
    reported_summary(40, mean = 12, sd = 2, min = 1, max = 10), "has `mean = 12` and `max = 10`\\."
  )
  expect_sanov_error(
    reported_summary(40, mean = 5, sd = 6, min = 0, max = 10),
    "has `sd = 6`, `min = 0`, and `max = 10`\\."
  )
  expect_sanov_error(
    reported_summary(10, q1 = 3, median = 2, q3 = 5), "has `q1 = 3` and `median = 2`.*out of order"
  )
  expect_sanov_error(reported_summary(100, 5, 1, median = 10), "SD must be at least")
  expect_sanov_error(reported_summary(100, 2, min = 0, median = 10), "mean must be at least")
  expect_sanov_error(reported_summary(1, min = 1, max = 2), "one value")
  expect_sanov_error(reported_summary(1, sd = 2), "no spread")
})

test_that("the limits on the SD are those of the extreme samples", {
  extremes <- list(
    list(x = rep(c(0, 10), 20), figures = c("min", "max"), beyond = 1.001),
    list(x = c(numeric(9), 10), figures = c("mean", "min"), beyond = 1.001),
    list(x = c(0, rep(5, 8), 10), figures = c("min", "max"), beyond = 0.999),
    list(x = c(0, rep(2, 8), 10), figures = c("mean", "min", "max"), beyond = 0.999)
  )
  for (case in extremes) {
    figures <- lapply(stats::setNames(nm = case$figures), do.call, list(case$x))
    report <- function(sd) do.call(reported_summary, c(list(length(case$x), sd = sd), figures))
    expect_s3_class(report(sd(case$x)), "sanov_sketch")
    expect_sanov_error(report(sd(case$x) * case$beyond), "The SD")
  }
})

test_that("rounding can reconcile figures", {
  expect_sanov_error(reported_summary(9, mean = 3, min = 3, max = 4), "digits")
  expect_s3_class(reported_summary(9, mean = 3, min = 3, max = 4, digits = 0), "sanov_sketch")
})

test_that("figures must suit the model's support", {
  positive <- model_lognormal(0:2, 1:2)
  expect_sanov_error(sanov(positive, reported_summary(9, -1, 1)), "support.*`mean = -1`")
  expect_sanov_error(sanov(positive, reported_summary(9, 1, 4)), "`mean = 1` and `sd = 4`.*most 3")
  expect_sanov_error(sanov(positive, reported_summary(9, min = 0)), "`min` is exactly 0.*digits")
  expect_s3_class(sanov(positive, reported_summary(9, min = 0, digits = 1)), "sanov_fit")
  expect_sanov_error(sanov(model_poisson(1:2), reported_summary(9, max = 4.5)), "`max = 4.5`")
  expect_sanov_error(sanov(weather_model(), reported_summary(9, 1)), "independent")
  labels <- model_table(c(0.5, 0.5), support = c("a", "b"))
  expect_sanov_error(sanov(labels, reported_summary(9, 1)), "numbers")
})

test_that("no real sample's summary is refused, in any units", {
  withr::local_seed(1)
  for (run in 1:400) {
    n <- sample(c(1:12, 30, 1000), 1)
    x <- switch(sample(5, 1),
      rnorm(n), rpois(n, 1), rbinom(n, 1, 0.5), rlnorm(n, 0, 3), c(rep(1, n - 1), 7)
    )
    x <- x * sample(c(1, 0.1, 1e-6, 1e6), 1) + sample(c(0, 0, 1e6), 1)
    type <- sample(10, 1)
    summary <- summary_of(
      x, seven_figures[runif(7) < 0.7], if (run %% 2 == 0) sample(-1:3, 1), type,
      quantile_type = if (type < 10 && run %% 3 == 0) type
    )
    expect_equal(nobs(summary), n)
  }
})

test_that("the mean and SD of zeros and ones, to twelve digits, give the posterior of the data", {
  model <- model_binomial(1, 1:9 / 10)
  for (ones in 1:12) {
    x <- rep(0:1, c(13 - ones, ones))
    data <- reported_summary(13, signif(mean(x), 12), signif(sd(x), 12))
    expect_equal(sanov(model, data)$posterior, sanov(model, x)$posterior, tolerance = 1e-6)
  }
})
