# Adaptive importance sampling on the logits of the unit box, for more parameters than a grid can
# take. The proposal is a mixture of Student's t distributions that starts at the modes and is
# refitted to the weighted draws until it is efficient. Only draws from the last proposal are kept.

wanted_effective_size <- 1e4
most_draws <- 4e5
proposal_freedom <- 6
most_components <- 24L

# The result is as integrate_box()'s, with no `axes`. Each row of the grid is sampled on its own,
# and as well as its share of the mass needs.
sample_box <- function(target, modes) {
  by_row <- unname(split(modes, vapply(modes, `[[`, 0L, "row")))
  laplace <- vapply(by_row, function(modes) log_sum_exp(vapply(modes, `[[`, 0, "log_mass")), 0)
  shares <- normalised(laplace)
  samples <- Map(sample_row, list(target), by_row, pmax(wanted_effective_size * shares, 200))
  # Laplace's shares are only a guide, so a row that proves heavier is sampled again.
  shares <- normalised(vapply(samples, function(x) log_sum_exp(x$value + x$log_volume), 0))
  sizes <- vapply(samples, function(x) effective_size(x$value + x$log_volume), 0)
  for (i in which(sizes < 0.8 * wanted_effective_size * shares)) {
    samples[[i]] <- sample_row(target, by_row[[i]], wanted_effective_size * shares[i])
  }
  nodes <- bind_fields(samples, rbind)
  log_weight <- nodes$value + nodes$log_volume
  log_mass <- log_sum_exp(log_weight)
  # A draw that the solver failed on matters if such draws are more than strays.
  failures <- mean(nodes$status == status_unverified)
  nodes$log_nearby <- if (isTRUE(failures > 1e-3)) 0 * nodes$log_volume else log_weight - log_mass
  size <- effective_size(log_weight)
  error <- sqrt(max(1 / size - 1 / length(log_weight), 0))
  list(
    nodes = nodes, log_mass = log_mass,
    diagnostics = list(method = "importance", error = error, size = size)
  )
}

effective_size <- function(log_weight) {
  if (max(log_weight) == -Inf) 0 else 1 / sum(normalised(log_weight)^2)
}

sample_row <- function(target, modes, wanted) {
  row <- modes[[1L]]$row
  shares <- normalised(vapply(modes, `[[`, 0, "log_mass")) + 0.05
  proposal <- Map(function(mode, share) {
    new_component(share / sum(shares), mode$z, t(qr.R(qr(t(mode$root), tol = 0))))
  }, modes, shares)
  batch <- min(600 * length(modes[[1L]]$z), 4 * ceiling(wanted))
  # The share of draws that must be effective. It falls with each refit, as hope of better fades.
  bar <- 0.5
  pool <- NULL
  for (round in seq_len(ceiling(most_draws / batch))) {
    drawn <- draw_nodes(target, proposal, row, batch)
    pool <- if (is.null(pool)) drawn else bind_fields(list(pool, drawn), rbind)
    log_weight <- pool$value + pool$log_volume
    size <- effective_size(log_weight)
    if (size >= wanted) {
      pool$log_volume <- pool$log_volume - log(length(log_weight))
      return(pool)
    }
    if (size > 0 && size < bar * length(log_weight)) {
      proposal <- refit_proposal(proposal, pool$z, log_weight)
      bar <- max(0.85 * bar, 0.04)
      pool <- NULL
    }
  }
  abort_unsettled(
    "After {format_count(most_draws)} draws, importance sampling has an effective sample size of
     {round(size)}, and needs {format_count(round(wanted))}."
  )
}

# `root` is a lower triangular square root of the scale matrix.
new_component <- function(share, centre, root) {
  list(share = share, centre = centre, root = root)
}

# Randomly shifted even points take the place of independent ones, which lowers the error.
draw_nodes <- function(target, proposal, row, size) {
  dimension <- length(proposal[[1L]]$centre)
  uniforms <- even_points(size, dimension + 2L) + rep(stats::runif(dimension + 2L), each = size)
  uniforms <- pmin(pmax(uniforms %% 1, 1e-12), 1 - 1e-12)
  shares <- vapply(proposal, `[[`, 0, "share")
  component <- findInterval(uniforms[, dimension + 2L], c(0, cumsum(shares)), all.inside = TRUE)
  stretch <- sqrt(proposal_freedom / stats::qchisq(uniforms[, dimension + 1L], proposal_freedom))
  z <- scores <- stats::qnorm(uniforms[, seq_len(dimension), drop = FALSE]) * stretch
  for (k in unique(component)) {
    drawn <- component == k
    z[drawn, ] <- t(proposal[[k]]$centre + tcrossprod(proposal[[k]]$root, z[drawn, , drop = FALSE]))
  }
  u <- from_logits(z)
  rows <- rep(row, size)
  result <- target(u, rows, cbind(component, sign(scores[, -1L]), scores[, 1L]))
  log_proposal <- row_log_sums(component_log_densities(proposal, squared_distances(proposal, z)))
  log_volume <- rowSums(stats::dlogis(z, log = TRUE)) - log_proposal
  c(list(u = u, z = z, row = rows, log_volume = log_volume), result)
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

# Adds components where the proposal is thinnest, then takes a few steps of weighted EM.
refit_proposal <- function(proposal, z, log_weight) {
  weight <- tempered_weights(log_weight)
  added <- min(2L, most_components - length(proposal))
  for (i in utils::head(order(weight, decreasing = TRUE), max(added, 0L))) {
    nearest <- proposal[[which.min(squared_distances(proposal, z[c(i, i), ])[1L, ])]]
    proposal <- c(proposal, list(new_component(0.1, z[i, ], nearest$root)))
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
