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
