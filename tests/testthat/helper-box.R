# A model of `dimension` parameters on the unit box, which the data cannot inform.
box_model <- function(dimension) {
  ranges <- stats::setNames(rep(list(continuous(0, 1)), dimension), letters[seq_len(dimension)])
  model_iid(function(x, ...) 0 * x, ranges, support = 1:2)
}

# A log density of a matrix of points as the core takes it, with no solver in the way. It keeps a
# count of its `evaluations`, and says that each has this `error`.
plain_density <- function(log_density, dimension, ..., error = 0) {
  evaluations <- 0
  box_density(function(u, row, floor) {
    evaluations <<- evaluations + nrow(u)
    list(log_likelihood = as.vector(log_density(u)), error = rep(error, nrow(u)))
  }, dimension, ...)
}

count_evaluations <- function(density) {
  environment(density$evaluate)$evaluations
}

# The core's result, with the nodes as a data frame `at`.
integrate_density <- function(log_density, dimension, ...) {
  density <- plain_density(log_density, dimension, ...)
  model <- box_model(dimension)
  result <- check_integral(core_integrate(density, 1, list()), model)
  at <- box_values(model, result$u, result$row)
  c(result, list(at = at, evaluations = count_evaluations(density)))
}

# In the unit box, a row for each.
mode_places <- function(log_density, dimension) {
  modes <- core_modes(plain_density(log_density, dimension), list())$modes
  stats::plogis(do.call(rbind, lapply(modes, `[[`, "z")))
}

# The largest gap between `probs` and the true distribution function, at the marginal quantiles and
# at those of evenly spread points.
quantile_gap <- function(integral, axis, distribution, probs = c(0.025, 0.2, 0.5, 0.8, 0.975)) {
  points <- integral_points(integral$shape, box_model(ncol(integral$u)), 2^15)
  quantiles <- c(
    quantile_positions(integral$shape, probs)[, axis],
    posterior_quantiles(list(value = points$at[[axis]], weight = points$weight), probs)
  )
  max(abs(distribution(quantiles) - probs))
}

# A normal log density with the same `sd` on every axis and `correlation` between each pair.
normal_bump <- function(u, centre, sd, correlation = 0) {
  root <- sd * t(chol((1 - correlation) * diag(ncol(u)) + correlation))
  scores <- forwardsolve(root, t(u) - centre)
  colSums(stats::dnorm(scores, log = TRUE)) - sum(log(diag(root)))
}

mix_logs <- function(first, second, share) {
  top <- pmax(first, second)
  top + log(share * exp(first - top) + (1 - share) * exp(second - top))
}

# The total variation between a fit's nodes and its prior times an exact likelihood.
distance_from_exact <- function(fit, log_likelihood) {
  nodes <- as.data.frame(fit)
  exact <- from_log_weights(log(nodes$prior) + log_likelihood(nodes))
  total_variation(nodes$posterior, exact)
}

# A mean of 1 and a root mean square deviation of 2.
normal_moments <- function(n) {
  reported(statistic_moments(2), n = n, value = c(1, 5))
}

wide_normal <- function() {
  model_normal(continuous(-100, 100), continuous(0.01, 100, log = TRUE))
}
