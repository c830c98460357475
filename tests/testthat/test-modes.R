test_that("two needles get their shares, far apart or close", {
  for (dimension in 1:3) {
    for (gap in c(0.3, 1e-4)) {
      integral <- integrate_density(function(u) {
        mix_logs(normal_bump(u, 0.35, 1e-5, 0.5), normal_bump(u, 0.35 + gap, 1e-5), 0.7)
      }, dimension)
      expect_lt(abs(integral$log_evidence), 1e-4)
      expect_equal(sum(integral$weight[integral$at$a < 0.35 + gap / 2]), 0.7, tolerance = 1e-3)
    }
  }
})

test_that("twenty equal modes are all found", {
  integral <- integrate_density(function(u) 200 * cos(40 * pi * u[, 1] + 1) - 200, 1)
  expect_equal(integral$log_evidence, log(besselI(200, 0, expon.scaled = TRUE)), tolerance = 1e-6)
})

test_that("a Cauchy location from two clusters has both modes in a range far wider than they", {
  x <- c(rep(-7, 200), rep(7.5, 200), 0.2)
  fit <- sanov(model_cauchy(continuous(-1e4, 1e4), 0.5), x)
  location <- seq(-10, 10, by = 1e-3)
  exact <- from_log_weights(vapply(location, function(at) sum(dcauchy(x, at, 0.5, TRUE)), 0))
  nodes <- as.data.frame(fit)
  expect_equal(sum(nodes$posterior[nodes$location < 0]), sum(exact[location < 0]), tolerance = 1e-4)
  expect_match(printed(fit), "`location` has separate modes")
})

test_that("the search costs no more for a needle", {
  calls <- vapply(c(1e-2, 1e-9), function(sd) {
    density <- plain_density(function(u) normal_bump(u, c(0.31, 0.77), sd, 0.8), 2L, modes = "few")
    core_modes(density, list())
    count_evaluations(density)
  }, 0)
  expect_lt(calls[2], 3 * calls[1])
})

test_that("clusters, frequencies and switched labels get their shares at any sample size", {
  withr::local_seed(1)
  for (n in c(10, 1e3, 1e8)) {
    expect_lt(mode_cases[[1]](n), 1e-3)
    expect_lt(mode_cases[[2]](n), 1e-3)
  }
  expect_lt(mode_cases[[3]](1e8, 3), 3e-3)
})

test_that("all 24 orders of four labels are found in a range far wider than they", {
  labels <- function(u) normal_bump(t(apply(u, 1, sort)), c(0.4, 0.41, 0.425, 0.43), 1e-5)
  expect_identical(nrow(mode_places(labels, 4L)), 24L)
})

test_that("a narrower needle is found beside one of several modes", {
  integral <- integrate_density(function(u) {
    broad <- mix_logs(normal_bump(u, c(0.3, 0.6), 4e-5), normal_bump(u, c(0.8, 0.2), 4e-5), 0.5)
    mix_logs(broad, normal_bump(u, c(0.303, 0.6013), 1e-5), 0.6)
  }, 2)
  expect_lt(abs(integral$log_evidence), 1e-3)
})

test_that("more modes than a search can tell apart are an error", {
  waves <- function(u) 1e4 * rowSums(cos(1e6 * u %*% c(1, sqrt(2), pi)))
  expect_sanov_error(integrate_density(waves, 1), "too many modes")
})

test_that("a mode is found in the narrow strip at the edge of a plateau", {
  x <- qt(ppoints(500), 3)
  df_up_to <- function(upper) {
    coef(sanov(model_student_t(continuous(0, upper), 0, continuous(0, 10)), x))
  }
  expect_equal(df_up_to(1e6), df_up_to(50), tolerance = 1e-3)
  expect_equal(df_up_to(1e9), df_up_to(50), tolerance = 1e-3)
})

test_that("a narrower mode is found under the tail of a lone broader one", {
  withr::local_seed(1)
  for (dimension in c(2, 2, 2, 2, 3, 3)) {
    direction <- rnorm(dimension)
    hidden <- 0.5 + direction / sqrt(sum(direction^2)) * 10^runif(1, -3, -1.5)
    narrow <- 1e-5 * dimension / 7
    both <- function(u) mix_logs(normal_bump(u, 0.5, 1e-5), normal_bump(u, hidden, narrow), 0.5)
    expect_lt(min(colSums(abs(t(mode_places(both, dimension)) - hidden))), 1e-5)
  }
})

test_that("the light guard costs a few dozen values, and finds a second broad mode", {
  start <- list(u = cbind(0.3, 0.3), row = 1L)
  cost <- function(modes) {
    density <- plain_density(function(u) normal_bump(u, 0.3, 0.01), 2L, 1L, start, modes)
    core_modes(density, list())
    count_evaluations(density)
  }
  expect_lt(cost("one"), 25)
  expect_lt(cost("few") - cost("one"), 50)
  both <- function(u) mix_logs(normal_bump(u, 0.3, 0.01), normal_bump(u, c(0.8, 0.6), 0.01), 0.5)
  expect_lt(abs(integrate_density(both, 2, starts = start, modes = "few")$log_evidence), 1e-4)
})

test_that("a maximum has no Jacobian, and may lie on an edge", {
  bowl <- function(u) -30 * (u[, 1] - 0.02)^2 - 5 * (u[, 2] - 1.2)^2
  top <- core_maxima(plain_density(bowl, 2L), 5)$maxima[[1]]
  expect_equal(top$u, c(0.02, 1), tolerance = 1e-3)
  expect_lt(abs(top$value + 0.2), 1e-5)
  expect_identical(top$interior, c(TRUE, FALSE))
})

test_that("a profile has a maximum for each start, however low", {
  evaluate <- function(u, row, floor) list(log_likelihood = -1e3 * row - 1e4 * (u[, 1] - row / 5)^2)
  starts <- list(u = cbind(c(0, 0.5, 1)), row = 1:3)
  maxima <- core_maxima(box_density(evaluate, 1L, 3L, starts), Inf)$maxima
  expect_equal(vapply(maxima, `[[`, 0, "u"), 1:3 / 5, tolerance = 1e-6)
})

test_that("a start at the bottom of a valley is not taken for a mode", {
  both <- function(u) mix_logs(normal_bump(u, 0.48, 0.005), normal_bump(u, 0.52, 0.005), 0.5)
  density <- plain_density(both, 1L, 1L, list(u = cbind(0.5), row = 1L), "one")
  z <- core_modes(density, list())$modes[[1]]$z
  expect_equal(abs(plogis(z) - 0.5), 0.02, tolerance = 0.1)
})

test_that("log ratios that have the same means at two members are searched for both", {
  withr::local_seed(1)
  x <- rexp(400)
  model <- model_weibull(continuous(0.4, 4), continuous(exp(-2.5), exp(2.5)))
  data <- sketch(x, statistic_design(model, 2))
  exact <- sanov(model, x)
  expect_lt(max(abs(coef(sanov(model, data)) - coef(exact)) / sqrt(diag(vcov(exact)))), 0.5)
})
