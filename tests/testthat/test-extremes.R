# The posterior SDs that the delta method gives, from the first four `moments` of the parameters.
delta_method_sds <- function(moments, truth, n) {
  m <- moments(truth)
  covariance <- matrix(m[c(2, 3, 3, 4)], 2) - tcrossprod(m[1:2])
  slopes <- apply(diag(1e-5, 2), 2, function(step) {
    (moments(truth + step) - moments(truth - step))[1:2] / 2e-5
  })
  sqrt(diag(solve(slopes, t(solve(slopes, covariance)))) / n)
}

test_that("moments of heavy tails in large samples give the delta method's posterior", {
  wide <- continuous(0.2, 4)
  cases <- list(
    list(model_lognormal(wide, wide), c(2.3, 0.65), function(p) {
      exp(1:4 * p[1] + (1:4 * p[2])^2 / 2)
    }),
    list(model_weibull(wide, wide), c(0.6, 2), function(p) p[2]^(1:4) * gamma(1 + 1:4 / p[1])),
    list(model_gamma(wide, wide), c(1.5, 2), function(p) cumprod((p[1] + 0:3) / p[2])),
    list(model_student_t(7, continuous(-5, 5), wide), c(0, 2), function(p) {
      c(p[1], p[1]^2 + 1.4 * p[2]^2, 4.2 * p[1] * p[2]^2, 9.8 * p[2]^4)
    })
  )
  for (case in cases) {
    for (n in c(1e5, 1e8)) {
      fit <- sanov(case[[1]], reported(statistic_moments(2), n, case[[3]](case[[2]])[1:2]))
      exact <- delta_method_sds(case[[3]], case[[2]], n)
      expect_lt(max(abs(sqrt(diag(vcov(fit))) / exact - 1)), 0.02)
      expect_lt(max(abs(coef(fit) - case[[2]]) / exact), 0.05)
    }
  }
})

test_that("a rounded SD of a huge sample confines a lognormal to the figures' own box", {
  model <- model_lognormal(continuous(-2, 5), continuous(0.1, 3))
  fit <- sanov(model, reported_summary(n = 1e8, mean = 12.3, sd = 9.1, digits = 1))
  box <- sqrt(log1p((c(9.05, 9.15) / c(12.35, 12.25))^2))
  interval <- confint(fit, level = 0.99)["sdlog", ]
  expect_true(interval[[1]] > box[1] && interval[[2]] < box[2])
})

test_that("a small sample's posterior is that of direct simulation, with an outlier too", {
  withr::local_seed(1)
  sdlog <- seq(0.3, 2, by = 0.1)
  scores <- matrix(rnorm(30 * 2e4), 30)
  # Under a flat prior on meanlog, only the coefficient of variation speaks of sdlog.
  log_ratios <- vapply(sdlog, function(s) {
    x <- exp(s * scores)
    log(colMeans(x^2) / colMeans(x)^2 - 1) / 2
  }, scores[1, ])
  for (ratio in c(1, 2.2)) {
    exact <- colSums(dnorm(log_ratios, log(ratio), 0.04))
    known <- reported(statistic_moments(2), 30, c(1, 1 + ratio^2))
    table <- as.data.frame(sanov(model_lognormal(continuous(-8, 8), sdlog), known))
    found <- vapply(sdlog, function(s) sum(table$posterior[table$sdlog == s]), 0)
    expect_lt(sum(abs(found - exact / sum(exact))) / 2, 0.03)
  }
})

test_that("a mean that only one huge observation can explain has that observation's density", {
  # The other 999 add up to about 999 times the model's mean.
  sdlog <- c(1, 1.02, 1.04)
  exact <- dlnorm(1000 * 4 - 999 * exp(sdlog^2 / 2), 0, sdlog)
  fit <- sanov(model_lognormal(0, sdlog), reported(statistic_moments(1), 1000, 4))
  expect_equal(as.data.frame(fit)$posterior, exact / sum(exact), tolerance = 0.03)
})

test_that("an SD with no mean has the delta method's spread too", {
  variance <- function(s) exp(s^2) * expm1(s^2)
  kurtosis <- sum(c(1, 2, 3, -3) * exp(c(4, 3, 2, 0) * 0.65^2))
  slope <- (variance(0.65 + 1e-5) - variance(0.65 - 1e-5)) / 2e-5
  exact <- variance(0.65) * sqrt((kurtosis - 1) / 1e7) / slope
  known <- reported_summary(1e7, sd = sqrt(variance(0.65)))
  fit <- sanov(model_lognormal(0, continuous(0.1, 2)), known)
  expect_equal(sqrt(vcov(fit)[[1]]) / exact, 1, tolerance = 0.02)
})

test_that("the mean of a few Cauchy observations is as spread as one", {
  for (n in c(3, 9)) {
    fit <- sanov(model_cauchy(seq(-6, 6, by = 0.25), 1), reported_summary(n, mean = 0))
    expect_lt(variation_from(fit, function(location) dcauchy(location, log = TRUE)), 0.05)
  }
})

test_that("units change nothing, where the order of the nodes could", {
  x <- withr::with_seed(1, rt(40, 4))
  fit_in <- function(times, plus) {
    model <- model_student_t(4, plus + times * -3:3 / 8, times * 6:14 / 10)
    posterior_of(model, sketch(plus + times * x, statistic_moments(2)))
  }
  for (units in list(c(1e6, 0), c(1e-6, 0), c(1, 1e6))) {
    expect_lt(max(abs(fit_in(units[[1]], units[[2]]) - fit_in(1, 0))), 1e-5)
  }
})

test_that("the log term of nearly collinear components does not depend on the way to a value", {
  h <- statistic_design(model_weibull(continuous(0.5, 5), continuous(0.5, 5)), 8)
  kept <- sketch(withr::with_seed(1, rweibull(100, 1.75, 0.5)), h)
  model <- model_weibull(seq(1.2, 2.2, 0.1), seq(0.5, 0.56, 0.02))
  term <- sample_term(kept, model)
  log_term <- function(rows) evaluate_term(term, model, take_rows(model$grid, rows))$log_term
  rows <- seq_len(nrow(model$grid))
  expect_lt(max(abs(log_term(rows) - vapply(rows, log_term, 0))), 1e-4)
})

test_that("cases too unlikely for a double leave the mean its standard error", {
  # The model has half the variance, and one observation 40,000 scales out must supply the rest.
  fit <- sanov(model_laplace(continuous(0, 6), 0.7), reported_summary(1e9, mean = 3, sd = 1.4))
  expect_equal(sqrt(1e9 * vcov(fit)[[1]]), 1.4, tolerance = 0.1)
})

test_that("a fit settles though many components each rest on a few far observations", {
  model <- model_cauchy(continuous(-10, 10), continuous(0.1, 10, log = TRUE))
  h <- statistic_log_ratios(model, data.frame(location = seq(-9, 9, length.out = 9), scale = 1))
  fit <- sanov(model, sketch(withr::with_seed(7, rcauchy(100, 3, 0.12)), h))
  expect_lt(max(abs(coef(fit) - c(3, 0.12)) / sqrt(diag(vcov(fit)))), 3)
  expect_lt(sqrt(vcov(fit)[[1]]), 0.1)
})
