# Each row from a Dirichlet distribution. A concentration of zero rules a transition out.
random_matrix <- function(states, concentration = 1) {
  weights <- matrix(rgamma(states^2, concentration), states)
  weights / rowSums(weights)
}

# The counts by state of a population that starts as `first`.
simulate_shares <- function(p, first, periods) {
  step <- function(counts, period) {
    rowSums(vapply(seq_along(counts), function(i) rmultinom(1, counts[[i]], p[i, ])[, 1], p[1, ]))
  }
  do.call(rbind, Reduce(step, seq_len(periods - 1), first, accumulate = TRUE))
}

simulate_rows <- function(p, sequences, times) {
  step <- function(states, time) vapply(states, function(i) sample(nrow(p), 1, prob = p[i, ]), 0L)
  first <- sample(nrow(p), sequences, replace = TRUE)
  matrix(unlist(Reduce(step, seq_len(times - 1), first, accumulate = TRUE)), sequences)
}

# The exact probability of the counts `after`, by adding one member at a time.
exact_period <- function(p, before, after) {
  size <- sum(before) + 1
  others <- seq_len(nrow(p) - 1L)
  mass <- c(1, double(size^length(others) - 1))
  for (from in rep(seq_along(before), before)) {
    shifted <- lapply(others, function(to) {
      p[from, to] * c(double(size^(to - 1)), mass)[seq_along(mass)]
    })
    mass <- Reduce(`+`, shifted, p[from, nrow(p)] * mass)
  }
  mass[[1 + sum(after[others] * size^(others - 1))]]
}

# The sampler's means are within four standard errors of those of `draws` with these `weights`, and
# its SDs are near theirs.
expect_weighted_draws <- function(fit, draws, weights) {
  expected <- cov.wt(draws, weights / sum(weights))
  sds <- sqrt(diag(expected$cov))
  error <- sds * sqrt(1 / fit$sampling$size + sum(weights^2) / sum(weights)^2)
  varies <- sds > 1e-9
  expect_lt(max(abs(coef(fit) - expected$center)[varies] / error[varies]), 4)
  expect_lt(max(abs(log(sqrt(diag(vcov(fit))) / sds))[varies]), 0.2)
}

# A row for each matrix from the prior, and a column for each allowed transition.
prior_matrices <- function(model, size) {
  from <- model$space$graph$from
  weights <- matrix(rgamma(size * length(from), model$concentration), length(from))
  t(weights / rowsum(weights, from)[from, ])
}

# A free matrix on two states, whose posterior is found by quadrature.
weather_by_hand <- function() {
  model_markov(
    function(from, to, rain, clear) {
      leave <- ifelse(from == "dry", rain, clear)
      log(ifelse(from == to, 1 - leave, leave))
    },
    list(rain = continuous(0, 1), clear = continuous(0, 1)), c("dry", "wet")
  )
}

loan_states <- c("current", "late", "repaid", "lost")
loan_moves <- rbind(c(1, 1, 1, 0), c(1, 1, 1, 1), c(0, 0, 1, 0), c(0, 0, 0, 1))
