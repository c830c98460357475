# A model of `dimension` parameters on the unit box, which the data cannot inform.
box_model <- function(dimension) {
  ranges <- stats::setNames(rep(list(continuous(0, 1)), dimension), letters[seq_len(dimension)])
  model_iid(function(x, ...) 0 * x, ranges, support = 1:2)
}

# Searches and integrates a log density of a matrix of points, with no solver in the way.
integrate_density <- function(log_density, dimension) {
  target <- function(u, row, walk) list(value = log_density(u), status = rep(1L, nrow(u)))
  modes <- add_neighbouring_modes(target, find_modes(target, dimension, 1L))
  integral <- integrate_target(target, modes)
  c(integral, integral_points(integral_shape(integral), box_model(dimension), 2^15))
}

# The largest gap between `probs` and the true distribution function at the quantiles found.
quantile_gap <- function(integral, axis, distribution, probs = c(0.025, 0.2, 0.5, 0.8, 0.975)) {
  points <- list(value = integral$at[[axis]], weight = integral$weight)
  max(abs(distribution(posterior_quantiles(points, probs)) - probs))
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
