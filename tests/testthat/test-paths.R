# The likelihood of a chain on a few states, against dynamic programming: see helper-paths.R.

log_likelihood_of <- function(model, data) {
  outcome <- evaluate_term(sample_term(data, model), model, parameter_grid(model))
  outcome$log_term - nobs(data) * outcome$divergence
}

exact_of <- function(problem, ...) {
  vapply(problem$tables, exact_path_likelihood, 0, problem$paths, problem$h, ...)
}

flipping <- function(p) {
  model_markov(function(from, to, p) log(ifelse(from == to, 1 - p, p)), list(p = I(p)), 1:2)
}
switches <- statistic(function(from, to) from != to, order = 1)

test_that("whole sums of short paths have their exact probability, in any units", {
  withr::local_seed(1)
  for (kind in names(path_kinds)) {
    for (steps in list(sample(5:40, 1), sample(5:12, 1), sample(4, 10, TRUE))) {
      problem <- random_paths(kind, sample(2:8, 1), steps, sample(2, 1), stats::rnorm(1), 4)
      expect_equal(log_likelihood_of(problem$model, problem$sketch), exact_of(problem), info = kind)
    }
  }
})

test_that("so do bounds on them", {
  withr::local_seed(2)
  for (kind in names(path_kinds)) {
    problem <- random_paths(kind, 5, c(12, 7), values = 4)
    sum <- path_sums(problem$paths, problem$h)
    ends <- list(
      starts = vapply(problem$paths, head, 0, 1), finishes = vapply(problem$paths, tail, 0, 1),
      steps = c(12, 7)
    )
    data <- reported(problem$statistic, 19, NULL, (sum - 2.5) / 19, (sum + 1) / 19, ends)
    expect_equal(log_likelihood_of(problem$model, data), exact_of(problem, sum - 2, sum + 1))
  }
})

test_that("longer paths and larger panels are near the exact posterior", {
  withr::local_seed(3)
  for (kind in names(path_kinds)) {
    expect_lt(path_error(random_paths(kind, 4, 300, values = 8)), 0.02)
  }
  expect_lt(path_error(random_paths("walk", 6, rep(3, 700), values = 4)), 0.005)
})

test_that("a probability too small for a double keeps its digits", {
  p <- c(1e-200, 1e-30, 0.5)
  data <- sketch(c(1, 2, 1, 1, 2, 2, 2, 1), switches)
  expect_equal(log_likelihood_of(flipping(p), data), stats::dbinom(4, 7, p, log = TRUE))
})

test_that("long chains have the binomial probability of their switches, however seldom those are", {
  for (n in c(1e3, 1e6, 1e9)) {
    for (count in c(40, 0.3 * n)) {
      p <- count / n * (1 + c(-1, 0, 2) / sqrt(count))
      data <- reported(switches, n, count / n, ends = list(starts = 1, finishes = 1))
      gap <- log_likelihood_of(flipping(p), data) - stats::dbinom(count, n, p, log = TRUE)
      # Stirling's formula is off by 1 / (12 * count).
      expect_lt(max(abs(gap)), 0.005)
    }
  }
})

test_that("each of several long sequences pays for its finish", {
  ends <- list(starts = c(1, 1, 2), finishes = c(1, 2, 1), steps = 1e5)
  p <- c(0.299, 0.3, 0.301)
  data <- reported(switches, 3e5, 0.3, ends = ends)
  # The total's parity follows from the finishes, and those of two sequences are a coin's tosses.
  exact <- stats::dbinom(9e4, 3e5, p, log = TRUE) + 2 * log(0.5)
  expect_lt(max(abs(log_likelihood_of(flipping(p), data) - exact)), 0.005)
})

test_that("log ratios of short paths give the exact odds between their anchors", {
  withr::local_seed(4)
  for (kind in c("dense", "absorbing", "reducible")) {
    problem <- random_paths(kind, 6, c(9, 4), values = 3)
    data <- sketch(problem$paths, statistic_log_ratios(problem$model, 1:3))
    exact <- vapply(problem$tables, function(p) path_sums(problem$paths, list(log(p))), 0)
    expect_lt(max(abs(diff(log_likelihood_of(problem$model, data) - exact))), 2e-3)
  }
})

test_that("states that no path can reach change nothing, on a lattice or off one", {
  inner <- function(p) proportions(rbind(c(1, p, 1), c(2, 1, p), c(p, 1, 3)), 1)
  apart <- function(p) rbind(cbind(inner(p), 0, 0), c(0, 0, 0, 0.2, 0.8), c(0, 0, 0, 0.6, 0.4))
  path <- c(1, 2, 3, 3, 1, 1, 2, 1, 3, 2, 2, 3, 1, 2)
  for (power in c(1, 0.5)) {
    h <- statistic(function(from, to) ((from + 2 * to) %% 4)^power, order = 1)
    posterior <- function(table) sanov(model_table(lapply(1:4, table)), sketch(path, h))$posterior
    expect_equal(posterior(apart), posterior(inner), tolerance = 0.01)
  }
})

test_that("the paths leave the divergence alone", {
  withr::local_seed(5)
  problem <- random_paths("walk", 6, rep(4, 10), values = 4)
  unpaired <- problem$sketch
  unpaired$ends$paths <- NULL
  expect_identical(divergence(problem$model, problem$sketch), divergence(problem$model, unpaired))
  plain <- sanov(problem$model, problem$sketch, correction = "none")$posterior
  expect_equal(plain, proportions(exp(-40 * unname(divergence(problem$model, unpaired)))))
})

test_that("a fit says when it takes the sequences to be long", {
  skip_if_not_installed("Matrix")
  notes <- function(model, data) paste(summary(sanov(model, data))$notes, collapse = "")
  ends <- list(starts = c(1, 1), finishes = c(1, 2))
  model <- flipping(1:9 / 10)
  expect_match(notes(model, reported(switches, 10, 0.5, ends = ends)), "number of steps")
  expect_no_match(notes(model, reported(switches, 10, 0.5, ends = c(ends, steps = 5))), "long")

  states <- 600
  from <- rep(seq_len(states), 2)
  to <- (from + rep(0:1, each = states) - 1) %% states + 1
  ring <- model_table(lapply(c(0.4, 0.5), function(p) {
    Matrix::sparseMatrix(from, to, x = ifelse(from == to, 1 - p, p))
  }))
  laps <- reported(switches, 6e7, 0.5, ends = list(starts = 1, finishes = 1))
  expect_match(notes(ring, laps), "too many states and steps")
})
