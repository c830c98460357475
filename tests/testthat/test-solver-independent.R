die <- rep(1 / 6, 6)

expect_projection <- function(result, divergence, status) {
  testthat::expect_equal(result$divergence, divergence, tolerance = 1e-8)
  testthat::expect_identical(result$status, status)
}

test_that("a die with mean 4.5 has the known divergence in any units", {
  expect_projection(i_projection(die, 1:6, 4.5), 0.178178371, "optimal")
  for (scale in c(1e9, 1e-9, -1, 1e100, 1e-100)) {
    expect_projection(i_projection(die, 1:6 * scale, 4.5 * scale), 0.178178371, "optimal")
  }
  expect_projection(i_projection(die, 1:6 + 1e9, 4.5 + 1e9), 0.178178371, "optimal")
})

test_that("the projection is the model tilted by the multipliers", {
  h <- cbind(1:6, (1:6)^2)
  result <- i_projection(die, h, c(4, 18))
  tilted <- exp(drop(h %*% result$multipliers))
  expect_equal(result$distribution, tilted / sum(tilted), tolerance = 1e-10)
  expect_equal(colSums(h * result$distribution), c(4, 18), tolerance = 1e-12)
})

test_that("repeated components are dropped, and contradictory ones are infeasible", {
  h <- cbind(1:6, 2 * 1:6, 1)
  expect_projection(i_projection(die, h, c(4.5, 9, 1)), 0.178178371, "optimal")
  expect_projection(i_projection(die, h, c(4.5, 8, 1)), Inf, "infeasible")
  expect_projection(i_projection(die, h, c(4.5, 9, 1.1)), Inf, "infeasible")
  opposed <- function(most) {
    i_projection(die, h[, 1:2], lower = c(4.5, -Inf), upper = c(Inf, most))
  }
  expect_projection(opposed(9), 0.178178371, "optimal")
  expect_projection(opposed(8.9), Inf, "infeasible")
})

test_that("a value on the hull is a boundary, and one just beyond it is infeasible", {
  expect_projection(i_projection(die, 1:6, 6), log(6), "boundary")
  expect_identical(i_projection(die, 1:6, 6)$multipliers[[1]], Inf)
  expect_projection(i_projection(die, 1:6, 6.000001), Inf, "infeasible")
  expect_identical(i_projection(die, 1:6, 6 - 1e-9)$status, "optimal")
  expect_projection(i_projection(die, 1:6 == 1, 0), log(6 / 5), "boundary")

  # Only threes and fours have so small a variance, though neither moment is at its edge.
  h <- cbind(1:6, (1:6)^2) / 7
  means <- colMeans(h[c(3, 3, 4), ])
  expect_projection(i_projection(die, h, means), 2 / 3 * log(4) + log(2) / 3, "boundary")
  expect_projection(i_projection(die, h, means - c(0, 1e-7)), Inf, "infeasible")
})

test_that("a slack bound returns the model", {
  result <- i_projection(die, 1:6, lower = 3)
  expect_projection(result, 0, "optimal")
  expect_equal(result$distribution, die)
})

test_that("zero and tiny probabilities are exact", {
  expect_projection(i_projection(c(0.5, 0.5, 0), 1:3, 2), log(2), "boundary")
  expect_projection(i_projection(c(0.5, 0.5, 0), 1:3, 2.5), Inf, "infeasible")
  expect_projection(i_projection(c(1, 1e-300), 0:1, 0.5), 150 * log(10) - log(2), "optimal")
})

test_that("a support far wider than the data does not hide them", {
  # Poisson(3) is a tilt of Poisson(2) with these moments, and so is the projection.
  x <- 0:20000
  moments <- c(3, 12, 57, 309)
  for (degree in 2:4) {
    known <- reported(statistic_moments(degree), 100, moments[1:degree])
    expect_equal(divergence(model_poisson(2, x), known), 3 * log(1.5) - 1, tolerance = 1e-8)
  }
})

test_that("log probabilities of -1e6 still give the closed form", {
  x <- seq(-10, 10, by = 0.1)
  model <- model_normal(c(-9, 0, 9), c(0.01, 0.3, 50), x)
  tilted <- dnorm(x, 1, 2) / sum(dnorm(x, 1, 2))
  known <- reported(statistic_moments(2), 100, c(sum(tilted * x), sum(tilted * x^2)))
  expected <- mapply(rep(c(-9, 0, 9), 3), rep(c(0.01, 0.3, 50), each = 3), FUN = function(m, s) {
    sum(tilted * (log(tilted) - dnorm(x, m, s, log = TRUE))) + log(sum(dnorm(x, m, s)))
  })
  expect_equal(divergence(model, known) / expected, rep(1, 9), tolerance = 1e-9)
})

test_that("many points give the tilt that made the means", {
  withr::local_seed(1)
  h <- matrix(rnorm(30000 * 5), ncol = 5)
  p <- rexp(30000)
  multipliers <- c(0.5, -0.3, 0.1, 0, 0.2)
  tilted <- p * exp(drop(h %*% multipliers))
  result <- i_projection(p, h, colSums(h * tilted) / sum(tilted))
  expect_equal(unname(result$multipliers), multipliers, tolerance = 1e-9)
})

test_that("random problems match the oracle", {
  skip_if_not_installed("ECOSolveR")
  withr::local_seed(2)
  expect_like_oracle(lapply(1:250, function(i) {
    points <- sample(2:25, 1)
    p <- exp(rnorm(points, sd = sample(c(1, 5), 1))) * c(1, runif(points - 1) < 0.85)
    p <- p / sum(p)
    h <- matrix(random_values(points * sample(4, 1)), points)
    drawn <- sample(points, sample(c(2, 5, 100), 1), replace = TRUE)
    bounds <- random_bounds(colMeans(h[drawn, , drop = FALSE]))
    scale <- 10^runif(ncol(h), -12, 12)
    scaled <- sweep(h, 2, scale, "*")
    ours <- i_projection(p, scaled, lower = bounds$lower * scale, upper = bounds$upper * scale)
    theirs <- cone_minimum(as_program(p, h, bounds$lower, bounds$upper))
    list(ours = ours$divergence, theirs = theirs)
  }))
})

test_that("extreme problems come with a duality certificate", {
  withr::local_seed(3)
  gaps <- vapply(1:200, function(i) {
    points <- sample(5:40, 1)
    p <- 10^-runif(points, 0, 300)
    p <- p / sum(p)
    h <- matrix(rnorm(points * sample(3, 1)), points)
    type <- rexp(points)^4
    bounds <- random_bounds(colSums(h * type) / sum(type))
    result <- i_projection(p, h, lower = bounds$lower, upper = bounds$upper)

    r <- result$distribution
    means <- colSums(h * r)
    primal <- sum((r * (log(r) - log(p)))[r > 0])
    pushes <- result$multipliers != 0
    limits <- ifelse(result$multipliers > 0, bounds$lower, bounds$upper)
    exponents <- log(p) + drop(h %*% result$multipliers)
    log_total <- max(exponents) + log(sum(exp(exponents - max(exponents))))
    dual <- sum((result$multipliers * limits)[pushes]) - log_total
    errors <- abs(c(primal, dual) - result$divergence) / (1 + primal)
    max(errors, bounds$lower - means, means - bounds$upper, abs(sum(r) - 1))
  }, 0)
  expect_lt(max(gaps), 1e-7)
})

test_that("opposing bounds on nearly equal components act as the bound on their difference", {
  # With x >= 3 and 2 x + y / 2^k <= 6 + 5 / 2^k, both bind: the mean of x is 3 and that of y is 5.
  x <- 1:8
  y <- c(1, 9, 4, 16, 2, 7, 12, 30)
  p <- 2^-x
  expected <- i_projection(p, cbind(x, y), c(3, 5))$divergence
  for (small in 2^-c(10, 20, 26)) {
    h <- cbind(x, 2 * x + small * y)
    result <- i_projection(p, h, lower = c(3, -Inf), upper = c(Inf, 6 + 5 * small))
    expect_equal(result$divergence, expected, tolerance = 1e-7)
    expect_equal(sum(result$distribution * y), 5, tolerance = 1e-6)
  }
})

test_that("a mean that rounds onto the edge of its range refuses no true sketch", {
  h <- cbind(c(-1.6, 0.6087, 0.6083), c(-0.6, -2.1, 1.2))
  value <- c(0.6087, -2.1 + 2e-13)
  expect_equal(i_projection(1:3, h, value)$divergence, log(3))
})

test_that("many points with nearly collinear components start from a sample of them", {
  x <- seq(-50, 50, length.out = 30000)
  h <- statistic(function(x) cbind(x, x^3))
  shifted <- reported(h, 10, c(20.1, 20.1^3 + 3 * 20.1 * 0.2^2))
  expect_equal(divergence(model_normal(20, 0.2, x), shifted), 0.125, tolerance = 1e-4)
})
