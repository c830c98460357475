test_that("normal posteriors of any width and correlation have the right mass and quantiles", {
  withr::local_seed(1)
  cases <- expand.grid(dimension = 1:3, sd = c(0.02, 1e-7), correlation = c(0, 0.9, -0.45, 0.9999))
  for (case in split(cases, seq_len(nrow(cases)))) {
    centre <- runif(case$dimension, 0.2, 0.8)
    integral <- integrate_density(
      function(u) normal_bump(u, centre, case$sd, case$correlation), case$dimension
    )
    expect_lt(abs(integral$log_evidence), 1e-5)
    for (axis in seq_along(centre)) {
      expect_lt(quantile_gap(integral, axis, function(q) pnorm(q, centre[axis], case$sd)), 1e-3)
    }
  }
})

test_that("edges, poles, jumps, kinks and heavy tails are integrated", {
  shapes <- list(
    flat = list(function(u) 0 * u, identity),
    corner = list(function(u) dexp(u, 1e8, log = TRUE), function(q) pexp(q, 1e8)),
    wall = list(function(u) dexp(u - 0.31, 1e5, log = TRUE), function(q) pexp(q - 0.31, 1e5)),
    block = list(function(u) dunif(u, 0.21, 0.67, log = TRUE), function(q) punif(q, 0.21, 0.67)),
    poles = list(function(u) dbeta(u, 0.5, 0.5, log = TRUE), function(q) pbeta(q, 0.5, 0.5)),
    kink = list(
      function(u) dexp(abs(u - 0.43), 1e4, log = TRUE) - log(2),
      function(q) (1 + sign(q - 0.43) * pexp(abs(q - 0.43), 1e4)) / 2
    ),
    cauchy = list(function(u) dcauchy(u, 0.4, 1e-6, log = TRUE), function(q) pcauchy(q, 0.4, 1e-6))
  )
  for (name in names(shapes)) {
    for (dimension in 1:2) {
      integral <- integrate_density(function(u) rowSums(shapes[[name]][[1]](u)), dimension)
      expect_lt(abs(integral$log_evidence), 1e-3, label = name)
      expect_lt(quantile_gap(integral, 1, shapes[[name]][[2]]), 1e-3, label = name)
    }
  }
})

test_that("the grid keeps both arms of a thin ridge near its turning point", {
  for (turn in c(0.443, 0.475)) {
    integral <- integrate_density(function(u) {
      dnorm(u[, 2], 0.124 + 1.73 * (u[, 1] - turn)^2, 1e-6, log = TRUE) +
        dnorm(u[, 1], 0.5, 0.07, log = TRUE)
    }, 2)
    expect_lt(abs(integral$log_evidence), 1e-3)
  }
})

test_that("the grid follows a thin curved ridge, whichever way it lies", {
  for (axes in list(1:2, 2:1)) {
    for (width in c(0.02, 1e-5)) {
      integral <- integrate_density(function(u) {
        along <- u[, axes[1]]
        dnorm(u[, axes[2]], 0.3 + 4 * (along - 0.5)^2, width, log = TRUE) +
          dnorm(along, 0.5, 0.07, log = TRUE)
      }, 2)
      expect_lt(abs(integral$log_evidence), 1e-4)
      # Where a line crosses the ridge twice, quantiles are not interpolated between lines.
      allowed <- if (axes[1] == 1) 5e-3 else 1e-3
      expect_lt(quantile_gap(integral, axes[1], function(q) pnorm(q, 0.5, 0.07)), allowed)
    }
  }
})

test_that("a funnel keeps its neck", {
  integral <- integrate_density(function(u) dnorm(u[, 1], 0.5, 0.01 * exp(-9 * u[, 2]), TRUE), 2)
  expect_lt(abs(integral$log_evidence), 1e-4)
  expect_lt(quantile_gap(integral, 2, identity), 1e-3)
})

test_that("a wide panel beside a narrow one does not hide the mass at their seam", {
  fit <- sanov(wide_normal(), reported(statistic_moments(1), 1000, 1))
  probs <- c(0.1, 0.5, 0.9)
  expect_equal(unname(log10(quantile(fit, probs)["sd", ])), 4 * probs - 2, tolerance = 1e-3)
})

test_that("an order between two parameters is followed", {
  integral <- integrate_density(function(u) ifelse(u[, 1] < u[, 2], log(2), -Inf), 2)
  expect_lt(abs(integral$log_evidence), 1e-3)
  expect_lt(quantile_gap(integral, 1, function(q) pbeta(q, 1, 2)), 1e-3)
})

test_that("a density that is all noise does not settle", {
  withr::local_seed(1)
  expect_sanov_error(integrate_density(function(u) rnorm(nrow(u)), 1), "has not settled")
})

# A normal's mean and SD from `n` observations, with ranges of this `width`.
student_posterior <- function(n, width) {
  function(u) {
    sd <- u[, 2] * width
    2 * log(width) + dnorm((u[, 1] - 0.4) * width, 0, sd / sqrt(n), log = TRUE) +
      dchisq(n / sd^2, n - 1, log = TRUE) + log(2 * n / sd^3)
  }
}

test_that("a smooth posterior of two parameters takes few values, however wide the ranges", {
  for (n in c(10, 40, 1e6)) {
    for (width in c(50, 5e4)) {
      start <- list(u = cbind(0.4 + 0.5 / sqrt(n) / width, (1 + 1 / sqrt(n)) / width), row = 1L)
      integral <- integrate_density(student_posterior(n, width), 2, starts = start, modes = "one")
      expect_lt(integral$evaluations, if (width == 50) 250 else 330)
      expect_lt(abs(integral$log_evidence), min(1e-5, integral$integration$error))
      expect_lt(quantile_gap(integral, 1, function(q) {
        pt((q - 0.4) * width * sqrt(n - 1), n - 1)
      }), 2e-4)
    }
  }
})

test_that("a closed ridge keeps both its sides, from a single start", {
  for (width in c(1e-2, 1e-5)) {
    integral <- integrate_density(function(u) {
      radius <- sqrt(rowSums((u - 0.5)^2))
      dnorm(radius, 0.3, width, log = TRUE) - log(2 * pi * radius)
    }, 2, starts = list(u = cbind(0.7, 0.7), row = 1L), modes = "one")
    expect_lt(abs(integral$log_evidence), 1e-3)
  }
  for (axis in 1:2) {
    expect_lt(quantile_gap(integral, axis, function(q) 0.5 + asin((q - 0.5) / 0.3) / pi), 2e-3)
  }
})

test_that("a kink on a node is seen, though the density is smooth on each side", {
  start <- list(u = cbind(0.5, 0.5), row = 1L)
  laplace <- function(u) rowSums(dexp(abs(u - 0.5), 100, log = TRUE) - log(2))
  integral <- integrate_density(laplace, 2, starts = start, modes = "one")
  expect_lt(abs(integral$log_evidence), min(5e-4, integral$integration$error))
})

test_that("noise within the values' own error is not chased, and joins the estimate", {
  withr::local_seed(1)
  noisy <- function(u) normal_bump(u, 0.4, 0.01, 0.5) + runif(nrow(u), -0.01, 0.01)
  start <- list(u = cbind(0.41, 0.4), row = 1L)
  integral <- integrate_density(noisy, 2, starts = start, modes = "one", error = 0.01)
  expect_lt(integral$evaluations, 250)
  expect_equal(integral$integration$error, 0.01, tolerance = 0.1)
})

test_that("values below the floor may be rough, and most of a search's are", {
  rough <- 0
  evaluate <- function(u, row, floor) {
    exact <- normal_bump(u, 0.4, 1e-3, 0.5)
    is_rough <- exact < floor - 1
    rough <<- rough + sum(is_rough)
    list(log_likelihood = exact + is_rough * (0.7 + 0.01 * exact))
  }
  for (modes in c("one", "few", "any")) {
    result <- core_integrate(box_density(evaluate, 2L, modes = modes), 1, list())
    expect_lt(abs(result$log_evidence), 1e-5)
  }
  expect_gt(rough, 300)
})

test_that("an unverified value is an error where it matters, and only there", {
  failing_above <- function(limit) {
    evaluate <- function(u, row, floor) {
      status <- ifelse(u[, 1] > limit, status_unverified, 1L)
      list(log_likelihood = normal_bump(u, 0.4, 0.01), status = status)
    }
    check_integral(core_integrate(box_density(evaluate, 2L), 1, list()), box_model(2))
  }
  expect_lt(abs(failing_above(0.46)$log_evidence), 1e-5)
  expect_sanov_error(failing_above(0.42), "verif")
  expect_sanov_error(failing_above(0), "verif")
})

test_that("a pole that holds infinite mass is an error", {
  expect_sanov_error(integrate_density(function(u) -log(u), 1), "has not settled")
  expect_sanov_error(integrate_density(function(u) -log1p(-u), 1), "has not settled")
})

test_that("each row of a grid gets its share, from one start", {
  shares <- c(0.5, 0, 0.2, 0.3)
  evaluate <- function(u, row, floor) {
    list(log_likelihood = log(shares[row]) + normal_bump(u - row / 5, 0, 1e-3))
  }
  density <- box_density(evaluate, 2L, 4L, list(u = cbind(0.2, 0.2), row = 1L), "one")
  result <- core_integrate(density, 1, list())
  expect_equal(sum_by(result$weight, result$row, 4L), shares, tolerance = 1e-5)
  points <- core_transform_uniforms(result$shape, core_even_points(1000L, 2L))
  expect_equal(tabulate(points$row, 4L) / 1000, shares)
  expect_lt(max(abs(points$u - points$row / 5)), 5e-3)
})

test_that("points keep the correlation of a thin ridge", {
  integral <- integrate_density(function(u) normal_bump(u, 0.5, 0.01, 0.9999), 3, modes = "one")
  at <- integral_points(integral$shape, box_model(3), 2^13)$at
  expect_equal(c(sd(at$a - at$b), sd(at$b - at$c)), rep(0.01 * sqrt(2e-4), 2), tolerance = 0.01)
})

test_that("no line loses a closed ridge, wherever its mass and the start lie", {
  withr::local_seed(2)
  for (case in 1:12) {
    width <- 10^runif(1, -7, -2)
    towards <- c(cospi(case / 6.1), sinpi(case / 6.1))
    integral <- integrate_density(function(u) {
      radius <- sqrt(rowSums((u - 0.5)^2))
      dnorm(radius, 0.3, width, log = TRUE) - log(2 * pi * radius) +
        log1p(0.8 * drop((u - 0.5) %*% towards) / radius)
    }, 2, starts = list(u = rbind(0.5 + 0.3 * towards), row = 1L), modes = "one")
    expect_lt(abs(integral$log_evidence), 1e-3)
  }
})

test_that("a wavy ridge is integrated along the axis that crosses it once", {
  integral <- integrate_density(function(u) {
    dnorm(u[, 2], 0.5 + 0.2 * sin(12 * (u[, 1] - 0.5)), 1e-6, log = TRUE)
  }, 2, starts = list(u = cbind(0.5, 0.5), row = 1L), modes = "one")
  expect_lt(abs(integral$log_evidence), 2e-4)
  expect_lt(quantile_gap(integral, 1, identity), 2e-4)
})

test_that("a plateau with steep sides, as rounded figures of a huge sample give, has quantiles", {
  side <- function(x) pnorm((0.01 - abs(x)) / 1e-5, log.p = TRUE) - log(0.02)
  diamond <- function(u) side(u[, 1] + u[, 2] - 1) + side(u[, 1] - u[, 2]) + log(2)
  start <- list(u = cbind(0.51, 0.48), row = 1L)
  integral <- integrate_density(diamond, 2, starts = start, modes = "one")
  expect_lt(abs(integral$log_evidence), 1e-3)
  triangular <- function(q) 0.5 + (q - 0.5) / 0.01 * (1 - abs(q - 0.5) / 0.02)
  for (axis in 1:2) {
    expect_lt(quantile_gap(integral, axis, triangular), 2e-3)
  }
})
