from_first <- rbind(c(1, 1), c(0, 0))

test_that("a periodic chain spends half its steps in each state", {
  p <- rbind(0:1, 1:0)
  expect_equal(markov_projection(p, list(from_first), 0.5)$divergence, 0)
  expect_identical(markov_projection(p, list(from_first), 0.6)$status, "infeasible")
  # Five steps from the first state do leave it three times.
  expect_equal(markov_projection(p, list(from_first), 0.6, ends = c(0.2, -0.2))$divergence, 0)
})

test_that("a chain stays out of an absorbing state at a price", {
  result <- markov_projection(rbind(c(0.9, 0.1), 0:1), list(from_first), 0.5)
  expect_equal(result$divergence, -log(0.9) / 2, tolerance = 1e-10)
  expect_equal(result$distribution, diag(0.5, 2), tolerance = 1e-9)
})

test_that("ends keep the bound that Theorem 4 breaks", {
  p <- rbind(c(0.7, 0.3), c(0.4, 0.6))
  h <- list(rbind(0:1, 0), rbind(1:0, 0))
  with_ends <- markov_projection(p, h, c(0.4, 0.2), ends = c(0.2, -0.2))
  expect_equal(with_ends$divergence, 0.17918, tolerance = 1e-4)
  expect_equal(markov_projection(p, h, c(0.4, 0.2))$divergence, 0.53753, tolerance = 1e-4)
})

test_that("without ends, D is equation (19) at the multipliers", {
  withr::local_seed(1)
  # Dense, and sparse enough for the other factorisation.
  for (states in c(8, 120)) {
    p <- matrix(rexp(states^2), states) * (abs(outer(1:states, 1:states, "-")) %% (states - 3) < 4)
    p <- p / rowSums(p)
    h <- list(matrix(rnorm(states^2), states), matrix(rnorm(states^2), states))
    result <- markov_projection(p, h, c(0.3, -0.2))
    tilted <- p * exp(result$multipliers[1] * h[[1]] + result$multipliers[2] * h[[2]])
    root <- max(Mod(eigen(tilted, only.values = TRUE)$values))
    expect_equal(result$divergence, sum(result$multipliers * c(0.3, -0.2)) - log(root))
    expect_equal(vapply(h, function(m) sum(m * result$distribution), 0), c(0.3, -0.2))
    expect_equal(rowSums(result$distribution), colSums(result$distribution))
    expect_equal(relative_entropy(result$distribution, p), result$divergence)
  }
})

test_that("random chains with zeros and ends match the oracle", {
  skip_if_not_installed("ECOSolveR")
  withr::local_seed(2)
  expect_like_oracle(lapply(1:200, function(i) {
    states <- sample(2:5, 1)
    p <- matrix(rexp(states^2) * (runif(states^2) < sample(c(0.5, 0.8, 1), 1)), states)
    p[cbind(1:states, sample(states, replace = TRUE))] <- 1
    p <- p / rowSums(p)
    counts <- 0 * p
    steps <- sample(c(2, 10, 60), 1)
    for (state in sample(states, sample(3, 1), replace = TRUE)) {
      for (step in seq_len(steps)) {
        to <- sample(states, 1, prob = p[state, ] > 0)
        counts[state, to] <- counts[state, to] + 1
        state <- to
      }
    }
    h <- replicate(sample(3, 1), matrix(random_values(states^2), states), simplify = FALSE)
    bounds <- random_bounds(vapply(h, function(m) sum(m * counts) / sum(counts), 0))
    ends <- (rowSums(counts) - colSums(counts)) / sum(counts) * (i %% 5 != 0)
    ours <- markov_projection(p, h, lower = bounds$lower, upper = bounds$upper, ends = ends)
    theirs <- cone_minimum(as_program(p, sapply(h, c), bounds$lower, bounds$upper, ends))
    list(ours = ours$divergence, theirs = theirs)
  }))
})

test_that("a sweep follows unknown ends from state to state", {
  skip_if_not_installed("ECOSolveR")
  states <- seq(-6, 6)
  model <- model_ar(seq(-0.9, 0.9, 0.15), 1.5, noise = "logistic", support = states)
  moves <- function(from, to) cbind(tanh(from) * tanh(to), abs(to - from))
  h <- moves(rep(states, 13), rep(states, each = 13))
  for (sequences in c(1, 20)) {
    known <- reported(statistic(moves, order = 1), 200, c(0.2, 2.3), sequences = sequences)
    expected <- vapply(model$grid$coef, function(coef) {
      p <- outer(states, states, function(from, to) dlogis(to, coef * from, 1.5))
      program <- as_program(p / rowSums(p), h, c(0.2, 2.3), c(0.2, 2.3), ends = numeric(13))
      cone_minimum(with_unknown_ends(program, 13, sequences / 200))
    }, 0)
    expect_equal(divergence(model, known), expected, tolerance = 1e-6)
  }
})

test_that("a long banded chain gives the closed form of its steps", {
  skip_if_not_installed("Matrix")
  # On a ring the steps are independent, so only the share of those that stay matters.
  states <- 1500
  ring <- function(stay) {
    from <- rep(seq_len(states), 3)
    to <- (from + rep(-1:1, each = states) - 1) %% states + 1
    chances <- c(0.2 * (1 - stay), stay, 0.8 * (1 - stay))
    Matrix::sparseMatrix(from, to, x = rep(chances, each = states))
  }
  stay <- c(0.1, 0.3, 0.5)
  stays <- statistic(function(from, to) from == to, order = 1)
  expect_equal(
    divergence(model_table(lapply(stay, ring)), reported(stays, 1e6, 0.25, ends = 0)),
    0.25 * log(0.25 / stay) + 0.75 * log(0.75 / (1 - stay)),
    tolerance = 1e-8
  )
})

test_that("a component that the flows all but fix acts as what is left of it", {
  p <- rbind(c(0.5, 0.3, 0.2), c(0.1, 0.6, 0.3), c(0.4, 0.4, 0.2))
  level <- c(0, 2, 5)
  ends <- c(1, 0, -1) / 8
  expected <- markov_projection(p, list(diag(3)), 0.75, ends = ends)$divergence
  for (small in 2^-c(10, 20, 26)) {
    h <- outer(level, level, "-") + 1 + small * diag(3)
    result <- markov_projection(p, list(h), sum(level * ends) + 1 + small * 0.75, ends = ends)
    expect_equal(result$divergence, expected, tolerance = 1e-6)
  }
})

test_that("a sparse chain whose factor fills in gives the projection of its independent steps", {
  symbols <- 1:13
  model <- model_markov(function(from, to, a) -a * to, list(a = c(0.1, 0.4)), symbols, order = 2)
  known <- reported(statistic(function(from, to) to, order = 2), 100, 8, ends = 0)
  expected <- vapply(c(0.1, 0.4), function(a) i_projection(exp(-a * symbols), symbols, 8)[[1]], 0)
  expect_equal(divergence(model, known), expected, tolerance = 1e-9)
})
