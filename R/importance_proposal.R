# The proposal of importance sampling: a mixture of Student's t distributions.

proposal_freedom <- 6
most_components <- 30L

# `root` is a lower triangular square root of the scale matrix.
new_component <- function(share, centre, root) {
  list(share = share, centre = centre, root = root)
}

# Every mode gets some share, in case Laplace's approximation undervalues it.
first_proposal <- function(modes) {
  shares <- normalised(vapply(modes, `[[`, 0, "log_mass")) + 0.05
  Map(function(mode, share) {
    new_component(share, mode$z, t(qr.R(qr(t(mode$root), tol = 0))))
  }, modes, shares / sum(shares))
}

scale_by_component <- function(proposal, component, scores) {
  for (k in unique(component)) {
    own <- component == k
    scores[own, ] <- tcrossprod(scores[own, , drop = FALSE], proposal[[k]]$root)
  }
  scores
}

proposal_log_density <- function(proposal, z) {
  row_log_sums(component_log_densities(proposal, squared_distances(proposal, z)))
}

# A row for each draw and a column for each component.
squared_distances <- function(proposal, z) {
  columns <- t(z)
  distances <- function(x) colSums(forwardsolve(x$root, columns - x$centre)^2)
  vapply(proposal, distances, numeric(nrow(z)))
}

component_log_densities <- function(proposal, distances) {
  dimension <- length(proposal[[1L]]$centre)
  power <- (proposal_freedom + dimension) / 2
  constant <- lgamma(power) - lgamma(proposal_freedom / 2) -
    dimension * log(pi * proposal_freedom) / 2
  heights <- vapply(proposal, function(x) log(x$share) - sum(log(abs(diag(x$root)))), 0)
  rep(constant + heights, each = nrow(distances)) - power * log1p(distances / proposal_freedom)
}

row_log_sums <- function(x) {
  top <- column_max(t(x))
  top + log(rowSums(exp(x - top)))
}

# Adds components where the proposal is thinnest, then takes a few steps of weighted EM on the draws
# and on the `walkers` that explore() sent out from them.
refit_proposal <- function(proposal, z, log_weight, walkers) {
  weight <- tempered_weights(log_weight)
  # Resampling bounds the work, however many draws there are.
  kept <- sample.int(length(weight), min(length(weight), 3000L), TRUE, weight)
  count <- nrow(walkers$z)
  weight <- c(0.7 * tabulate(kept)[unique(kept)] / length(kept), rep(0.3 / count, count))
  log_weight <- c(log_weight[unique(kept)], walkers$log_weight)
  z <- rbind(z[unique(kept), , drop = FALSE], walkers$z)
  for (added in seq_len(min(3L, max(most_components - length(proposal), 0L)))) {
    thinnest <- which.max(log_weight)
    distances <- squared_distances(proposal, z)
    nearest <- proposal[[which.min(distances[thinnest, ])]]
    before <- row_log_sums(component_log_densities(proposal, distances))
    proposal <- c(proposal, list(new_component(0.1, z[thinnest, ], nearest$root)))
    log_weight <- log_weight + before - proposal_log_density(proposal, z)
  }
  for (step in seq_len(6L)) {
    distances <- squared_distances(proposal, z)
    log_densities <- component_log_densities(proposal, distances)
    owned <- exp(log_densities - row_log_sums(log_densities)) * weight
    proposal <- lapply(seq_along(proposal), function(k) {
      refit_component(proposal[[k]], z, owned[, k], distances[, k])
    })
  }
  total <- sum(vapply(proposal, `[[`, 0, "share"))
  lapply(proposal, function(x) new_component(x$share / total, x$centre, x$root))
}

# Weights that rest on a few draws would collapse the proposal, so they are flattened by a power.
tempered_weights <- function(log_weight) {
  enough <- 0.1 * sum(log_weight > -Inf)
  power <- 1
  while (effective_size(power * log_weight) < enough) {
    power <- 0.8 * power
  }
  normalised(power * log_weight)
}

# The old component counts as a few draws, which keeps a thinly supported one from degenerating. The
# scale is fitted in the old one's frame, where even a needle is well conditioned.
refit_component <- function(component, z, weight, distances) {
  dimension <- ncol(z)
  share <- sum(weight)
  if (share < 1e-12) {
    return(new_component(0.002, component$centre, component$root))
  }
  weight <- weight / share
  trust <- 1 / (1 + 2 * dimension * sum(weight^2))
  pull <- weight * (proposal_freedom + dimension) / (proposal_freedom + distances)
  scores <- t(forwardsolve(component$root, t(z) - component$centre))
  shift <- trust * colSums(pull * scores) / sum(pull)
  spread <- crossprod((scores - rep(shift, each = nrow(z))) * sqrt(pull))
  new_component(
    max(share, 0.002), component$centre + drop(component$root %*% shift),
    component$root %*% t(chol(trust * spread + diag(1 - trust, dimension)))
  )
}
