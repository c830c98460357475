test_that("the divergence is right far from the data", {
  model <- model_normal(c(-50, 0, 3), c(0.01, 1, 100))
  grid <- as.data.frame(model)
  for (h in list(statistic_moments(2), statistic(function(x) cbind(x, x^2)))) {
    distance <- divergence(model, sketch(rep(c(-1, 1), 50), h))
    exact <- log(grid$sd) + (1 + grid$mean^2) / (2 * grid$sd^2) - 0.5
    expect_lt(max(abs(distance - exact) / (1 + exact)), 1e-4)
  }
})

test_that("units change nothing", {
  withr::local_seed(3)
  x <- rcauchy(200, 1, 2)
  positive <- rlnorm(200, 0, 0.7)
  fits <- function(times, plus) {
    cauchy <- model_cauchy(plus + times * seq(0.4, 1.6, by = 0.2), times * seq(1.4, 2.6, by = 0.2))
    anchors <- data.frame(location = plus + times * c(-2, 1, 3), scale = times * c(1, 3, 2))
    custom <- model_iid(
      function(x, centre) -abs((x - centre) / times)^1.5,
      list(centre = plus + times * seq(0.9, 1.5, by = 0.1)), whole_line()
    )
    lognormal <- model_lognormal(log(times) + seq(-0.2, 0.2, by = 0.1), seq(0.5, 0.9, by = 0.1))
    c(
      posterior_of(cauchy, sketch(plus + times * x, statistic_log_ratios(cauchy, anchors))),
      posterior_of(custom, sketch(plus + times * positive, statistic_moments(1))),
      posterior_of(lognormal, sketch(times * positive, statistic_moments(2)))
    )
  }
  plain <- fits(1, 0)
  for (units in list(c(1e6, 0), c(1e-6, 0), c(1, 1e6))) {
    expect_lt(max(abs(fits(units[[1]], units[[2]]) - plain)), 1e-5)
  }
})

test_that("log ratios give exact odds between their anchors", {
  withr::local_seed(4)
  x <- rgamma(50, 2)
  zipf <- function(x, power) -power * log1p(x)
  cases <- list(
    list(model_weibull(c(1, 1.5, 2), 2), function(shape) sum(dweibull(x, shape, 2, TRUE))),
    list(model_laplace(1:3 / 2, 1), function(location) -sum(abs(x - location))),
    list(
      model_iid(zipf, list(power = c(1.5, 2, 3)), continuous(0, Inf)),
      function(power) sum(zipf(x, power) + log(power - 1))
    )
  )
  for (case in cases) {
    h <- statistic_log_ratios(case[[1]], as.data.frame(case[[1]]))
    expect_lt(variation_from(sanov(case[[1]], sketch(x, h)), case[[2]]), 1e-4)
  }
})

test_that("mass nearer to an end than any double is not lost", {
  # The model's own mean and variance, so its distance is zero.
  known <- reported(statistic_moments(2), 1000, c(0.5, 0.25 + 0.25 / 1.1))
  expect_lt(divergence(model_beta(0.05, 0.05), known), 1e-9)
})

test_that("several variables give the closed form", {
  withr::local_seed(5)
  density <- function(x, mean, rho) {
    -((x$a - mean)^2 - 2 * rho * (x$a - mean) * x$b + x$b^2) / (2 * (1 - rho^2))
  }
  x <- data.frame(b = rnorm(30))
  x$a <- 100 + x$b / 2 + rnorm(30)
  model <- model_iid(
    density, list(mean = 100 + -2:2 / 4, rho = 1:4 / 5), list(a = whole_line(), b = whole_line())
  )
  h <- statistic(function(x) cbind(x$a, x$b, (x$a - 100)^2, (x$a - 100) * x$b, x$b^2))
  exact <- function(mean, rho) sum(density(x, mean, rho)) - 15 * log(1 - rho^2)
  expect_lt(variation_from(sanov(model, sketch(x, h)), exact), 1e-5)
  expect_lt(variation_from(sanov(model, x), exact), 1e-5)
})

test_that("points and ranges can be crossed", {
  x <- data.frame(arm = c("new", "old", "new", "new"), time = c(0.3, 2, 1.1, 0.2))
  density <- function(x, rate) ifelse(x$arm == "new", log(rate) - rate * x$time, -x$time)
  support <- list(arm = c("old", "new"), time = continuous(0, Inf))
  model <- model_iid(density, list(rate = 1:4), support)
  h <- statistic(function(x) cbind(x$arm == "new", x$time * (x$arm == "new")))
  expect_lt(variation_from(sanov(model, sketch(x, h)), function(rate) sum(density(x, rate))), 1e-5)
})

test_that("two sites' log ratios find a Cauchy on the whole line, with no grid", {
  withr::local_seed(1)
  model <- model_cauchy(location = continuous(-10, 10), scale = continuous(0.1, 10, log = TRUE))
  h <- statistic_log_ratios(model, data.frame(location = c(-2, 0, 2, 0), scale = c(1, 1, 1, 4)))
  fit <- sanov(model, merge(sketch(rcauchy(1e6, 1, 2), h), sketch(rcauchy(500, 1, 2), h)))
  errors <- sqrt(diag(vcov(fit)))
  expect_lt(max(abs(coef(fit) - c(1, 2)) / errors), 4)
  # The full data would give 2 * sqrt(2 / n) for each.
  ratios <- errors / (2 * sqrt(2 / 1000500))
  expect_true(all(ratios > 0.99 & ratios < 1.5))
})

test_that("nodes at which a power overflows are no fault of the user's", {
  known <- reported_summary(40, mean = 12.3, sd = 9.1)
  fit_up_to <- function(most) {
    sanov(model_lognormal(continuous(-100, 100), continuous(0, most)), known)
  }
  expect_equal(coef(fit_up_to(1000)), coef(fit_up_to(5)), tolerance = 1e-3)
})

test_that("a density that is narrow beside the nodes' spacing keeps its mass", {
  model <- model_cauchy(continuous(-1, 1), continuous(0, 1))
  known <- reported(statistic(function(x) atan(x)), 1e5, lower = -1, upper = 1)
  # Each of these meets the bounds as it is.
  narrow <- data.frame(location = -20:20 / 50, scale = 0.02)
  expect_lt(max(divergence(model, known, narrow)), 1e-6)
})
