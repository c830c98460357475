paper_points <- seq(-20, 20, length.out = 50)
paper_model <- model_cauchy(seq(-10, 10, length.out = 50), 2, paper_points)
paper_ratios <- statistic_log_ratios(paper_model, c(-4, -2, 0, 2, 4))
walk_model <- model_markov(
  function(from, to, pull) -pull * abs(to - from), list(pull = 1:10 / 5), support = 1:4
)
walk_steps <- statistic(function(from, to) cbind(abs(to - from), to == from, from * to), order = 1)

# The seed is fixed, so a sound test fails this for one seed in a thousand.
expect_uniform <- function(samples, test) {
  p <- vapply(samples, function(x) test(x)$p.value, 0)
  expect_false(anyNA(p))
  expect_gt(suppressWarnings(ks.test(p, "punif"))$p.value, 0.001)
}

expect_no_test <- function(fit, reason) {
  test <- misfit(fit)
  expect_identical(test$p.value, NA_real_)
  expect_match(printed(test), paste0("No p-value: .*", reason))
  expect_no_match(printed(test), "p-value [=<]")
  expect_no_match(printed(fit), "misfits")
  expect_match(printed(fit), "The model could not be tested: [a-z]")
}

test_that("for counts it is the G-test at the maximum of the likelihood, even off the grid", {
  counts <- c(30, 90, 70, 25)
  prob <- sum(counts * 0:3) / (3 * sum(counts))
  g <- 2 * sum(counts * log(counts / (sum(counts) * dbinom(0:3, 3, prob))))
  for (values in list(1:4 / 5, continuous(0, 1))) {
    test <- misfit(sanov(model_binomial(3, values), rep(0:3, counts)))
    expect_s3_class(test, "htest")
    expect_equal(test$statistic, c(deviance = g), tolerance = 1e-4)
    expect_identical(test$parameter, c(df = 2))
    expect_equal(test$p.value, pchisq(g, 2, lower.tail = FALSE), tolerance = 1e-4)
    expect_equal(test$estimate, c(prob = prob), tolerance = 1e-3)
  }
})

test_that("p-values are uniform between grid points, with forgetting, and for chains", {
  expect_uniform(simulate(paper_model, 100, seed = 1, n = 5000, at = 0.8163), function(x) {
    misfit(sanov(paper_model, sketch(x, paper_ratios)))
  })
  expect_uniform(simulate(paper_model, 60, seed = 2, n = 2000, at = 1), function(x) {
    misfit(sanov(paper_model, sketch(x, paper_ratios, forget = 0.996)))
  })
  expect_uniform(simulate(walk_model, 60, seed = 3, n = 500, at = 0.5), function(x) {
    misfit(sanov(walk_model, sketch(x, walk_steps)))
  })
})

test_that("the degrees of freedom count only what is independent and measured", {
  freedom <- function(model, data) unname(misfit(sanov(model, data))$parameter)
  x <- rep(1:6, c(80, 85, 90, 75, 88, 82))
  tilt <- function(parameters) model_iid(function(x, a, b) (a + b) * x, parameters, support = 1:6)
  repeated <- statistic(function(x) cbind(x, 1e9 + 2 * x, 1, x^2, x == 3))
  expect_identical(freedom(tilt(list(a = 0, b = 0)), sketch(x, repeated)), 3)
  expect_identical(freedom(tilt(list(a = -5:5 / 5, b = 0)), sketch(x, repeated)), 2)
  expect_identical(freedom(tilt(list(a = -5:5 / 5, b = continuous(-1, 1))), x), 4)
  expect_identical(freedom(tilt(list(a = continuous(0.01, 1), b = 0)), x), 5)
  indexed <- model_iid(function(x, k) c(0, 1, 2)[k] * x, list(k = 1:3), support = 1:6)
  expect_identical(freedom(indexed, x), 5)

  path <- simulate(walk_model, seed = 1, n = 1000, at = 0.5)[[1]]
  flows <- statistic(function(from, to) cbind(to^2 - from^2, 1), order = 1)
  expect_identical(freedom(walk_model, sketch(path, c(walk_steps, flows))), 2)
  expect_identical(freedom(walk_model, path), 4 * 3 - 1)
})

test_that("the ends count where they say which absorbing state was reached", {
  ruin <- model_table(list(rbind(c(1, 0, 0), c(0.25, 0.5, 0.25), c(0, 0, 1))))
  paths <- c(rep(list(c(2, 2, 1, 1)), 60), rep(list(c(2, 2, 3, 3)), 40))
  stays <- statistic(function(from, to) from == 2 & to == 2, order = 1)
  test <- misfit(sanov(ruin, sketch(paths, stays)))
  expect_identical(test$parameter, c(df = 2))
  expect_equal(unname(test$statistic), 2 * sum(c(60, 40) * log(c(60, 40) / 50)), tolerance = 1e-6)
})

test_that("a list is also tested for agreement", {
  heads <- c(30, 45, 38)
  test <- misfit(sanov(coin_model(), lapply(heads, coin_tosses, 100)))
  deviance <- glm(cbind(heads, 100 - heads) ~ 1, binomial)$deviance
  expect_equal(test$agreement$p.value, pchisq(deviance, 2, lower.tail = FALSE), tolerance = 1e-3)
  expect_identical(test$agreement$parameter, c(df = 2))
  expect_match(printed(test), "test of fit.*samples agree")

  withr::local_seed(1)
  spread <- replicate(3, sketch(rnbinom(300, 5, mu = 4), statistic_moments(2)), simplify = FALSE)
  test <- misfit(sanov(model_poisson(1:9, 0:60), spread))
  expect_identical(unname(c(test$parameter, test$agreement$parameter)), c(5, 2))
  expect_lt(test$p.value, 1e-6)
})

test_that("a normal model for Cauchy data is rejected unasked, and a Cauchy model is not", {
  withr::local_seed(1)
  x <- rcauchy(500)
  normal <- model_normal(continuous(-50, 50), continuous(0.1, 200))
  cauchy <- model_cauchy(continuous(-5, 5), continuous(0.1, 20))
  bands <- sketch(x, statistic_bins(c(-Inf, -4, -2, -1, 0, 1, 2, 4, Inf)))
  for (data in list(bands, x)) {
    expect_match(printed(sanov(normal, data)), "The model misfits")
    expect_gt(misfit(sanov(cauchy, data))$p.value, 0.01)
  }
  expect_lt(misfit(sanov(normal, sketch(x, statistic_moments(4))))$p.value, 1e-6)
  clean <- qnorm(ppoints(500))
  expect_gt(misfit(sanov(normal, sketch(clean, statistic_moments(4))))$p.value, 0.5)
  expect_match(printed(misfit(sanov(normal, c(clean, 60)))), "Rejected.*outliers")
})

five_numbers <- function(x, ...) {
  q <- unname(quantile(x))
  reported_summary(length(x), min = q[1], q1 = q[2], median = q[3], q3 = q[4], max = q[5], ...)
}

test_that("order statistics are tested by scores that are normal at any sample size", {
  # Of 21 uniform values, the median is Beta(11, 11), and the least of the ten below it Beta(1, 10).
  test <- misfit(sanov(model_normal(0, 1), reported_summary(21, min = -40, median = 0.3)))
  least <- log(10) + pnorm(-40, log.p = TRUE) - pnorm(0.3, log.p = TRUE)
  scores <- c(qnorm(pbeta(pnorm(0.3), 11, 11)), qnorm(least, log.p = TRUE))
  expect_equal(unname(c(test$statistic, test$parameter)), c(sum(scores^2), 2))

  model <- model_lognormal(seq(0, 2, by = 0.1), seq(0.2, 1, by = 0.1))
  samples <- simulate(model, 60, seed = 1, n = 200, at = c(meanlog = 1.03, sdlog = 0.47))
  expect_uniform(samples, function(x) misfit(sanov(model, five_numbers(x))))
  x <- samples[[1]]
  with_mean <- misfit(sanov(model, five_numbers(x, mean = mean(x))))
  expect_identical(with_mean$parameter, c(df = 3))
  expect_match(printed(sanov(model, five_numbers(c(x, 500)))), "The model misfits")
  expect_match(printed(sanov(model_normal(1:5, 1:3), five_numbers(x))), "The model misfits")

  pooled <- function(...) misfit(sanov(model, list(five_numbers(x), ...)))
  test <- pooled(five_numbers(samples[[2]]), five_numbers(2 * samples[[3]]))
  expect_identical(unname(c(test$parameter, test$agreement$parameter)), c(13, 4))
  expect_lt(test$agreement$p.value, 1e-6)
  expect_gt(pooled(five_numbers(samples[[2]]))$agreement$p.value, 0.01)

  rounded <- reported_summary(200, min = 1, q1 = 2, median = 3, q3 = 4, max = 9, digits = 0)
  expect_no_test(sanov(model, rounded), "wide bounds")
  medians <- lapply(c(2.7, 2.8, 3), function(median) reported_summary(50, median = median))
  expect_no_test(sanov(model, medians), "does not measure")
})

test_that("where no test is valid it says why", {
  x <- simulate(paper_model, seed = 1, n = 5000, at = 1.4)[[1]]
  kept <- sketch(x, paper_ratios)
  means <- as.data.frame(kept)$lower
  within <- function(width) {
    sanov(paper_model, reported(paper_ratios, 5000, lower = means - width, upper = means + width))
  }
  expect_no_test(within(0.05), "wide bounds")
  expect_equal(misfit(within(1e-7))$p.value, misfit(sanov(paper_model, kept))$p.value,
               tolerance = 1e-3)
  expect_no_test(sanov(paper_model, kept[1]), "no spare components")
  expect_no_test(sanov(paper_model, x[1:12]), "small expected counts")
  expect_no_test(sanov(paper_model, sketch(NULL, paper_ratios)), "no data")
  expect_no_test(sanov(model_ar(1:9 / 10, 1), c(0.1, 0.5, -0.3)), "raw observations")
  expect_no_test(sanov(paper_model, reported_summary(50, q1 = -1, median = 1, q3 = 3)), "order")
  means <- lapply(c(-0.2, 0.1, 0.3), function(mean) reported(statistic_moments(1), 50, mean))
  expect_no_test(sanov(model_normal(-9:9 / 9, 1:3, -80:80 / 4), means), "does not measure")

  as_table <- function(at) model_table(predict(paper_model, at), list(location = at), paper_points)
  expect_no_test(sanov(as_table(-2:4), kept), "coarser than the posterior")
  fine <- misfit(sanov(as_table(seq(1, 2, by = 0.01)), kept))
  expect_equal(fine$p.value, misfit(sanov(paper_model, kept))$p.value, tolerance = 0.02)
  expect_sanov_error(misfit(paper_model), "`fit` must be a fit")
})

test_that("an autoregression's far nodes add no degrees of freedom", {
  model <- model_ar(c(0.3, 0.55, 0.9), 1)
  lags <- statistic(function(from, to) cbind(from^2, to^2, from * to, to, abs(to)), order = 1)
  for (path in simulate(model, 5, seed = 1, n = 500, at = 0.6)[3:5]) {
    expect_identical(misfit(sanov(model, sketch(path, lags)))$parameter, c(df = 3))
  }
})

test_that("an autoregression with unknown ends has a deviance that settles", {
  model <- model_ar(c(0.3, 0.55, 0.9), 1)
  lags <- statistic(function(from, to) cbind(from^2, to^2, from * to, to, abs(to)), order = 1)
  paths <- as.list(simulate(model, 100, seed = 1, n = 25, at = 0.6))[81:100]
  means <- as.data.frame(sketch(unname(paths), lags))$lower
  test <- misfit(sanov(model, reported(lags, 500, means, sequences = 20)))
  expect_identical(test$parameter, c(df = 3))
  expect_gt(test$p.value, 0.001)
})

test_that("a sketch that knows no component has nothing to test", {
  unknown <- reported(statistic_moments(1), n = 10, lower = 0, upper = 1)
  expect_identical(misfit(sanov(coin_model(), unknown))$parameter, c(df = 0))
  fit <- sanov(coin_model(), list(unknown, coin_tosses(3, 10)))
  expect_output(print(fit), "20 observations")
})
