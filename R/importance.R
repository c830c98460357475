# Adaptive importance sampling on the logits of the unit box, for more parameters than a grid can
# take. The proposal is a mixture of Student's t distributions that starts at the modes and is
# refitted to the weighted draws until it is efficient. Only draws from the last proposal are kept.

wanted_effective_size <- 1e4
most_draws <- 2e5

# The share of draws that must be effective. It falls with each refit, as hope of better fades.
first_bar <- 0.5

# The result is as integrate_box()'s, with no `axes`. Each row of the grid is sampled on its own,
# and as well as its share of the mass needs.
sample_box <- function(target, modes) {
  by_row <- lapply(unname(split(modes, mode_rows(modes))), follow_ridges, target = target)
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
  proposal <- first_proposal(modes)
  batch <- min(600 * length(modes[[1L]]$z), 4 * ceiling(wanted))
  bar <- first_bar
  pool <- NULL
  for (round in seq_len(ceiling(most_draws / batch))) {
    drawn <- draw_nodes(target, proposal, row, batch)
    pool <- if (is.null(pool)) drawn else bind_fields(list(pool, drawn), rbind)
    log_weight <- pool$value + pool$log_volume
    size <- effective_size(log_weight)
    is_on_course <- size < wanted & size >= bar * length(log_weight)
    if (is_on_course || size == 0) {
      next
    }
    # Where the modes' own proposal is efficient, the posterior has no ridge to explore.
    walkers <- if (bar < first_bar || size < wanted) explore(target, proposal, pool)
    if (size >= wanted && !has_strayed(walkers$log_weight, log_weight)) {
      pool$log_volume <- pool$log_volume - log(length(log_weight))
      return(pool)
    }
    proposal <- refit_proposal(proposal, pool$z, log_weight, walkers)
    bar <- max(0.8 * bar, 0.05)
    pool <- NULL
  }
  abort_unsettled(
    "After {format_count(most_draws)} draws, importance sampling still misses part of it. Its
     effective sample size is {round(size)}, and it needs {format_count(round(wanted))}."
  )
}

# Weights say nothing of mass that the proposal never reaches, such as the far end of a curved
# ridge. Short Metropolis walks from the weighted draws leak into it, and there their importance
# weight is beyond any that was drawn. Gives their ends `z` and that `log_weight`.
explore <- function(target, proposal, pool, count = 600L, steps = 32L) {
  weight <- normalised(pool$value + pool$log_volume)
  starts <- sample.int(length(weight), count, TRUE, weight)
  z <- pool$z[starts, , drop = FALSE]
  value <- pool$value[starts]
  for (step in seq_len(steps)) {
    trial <- if (step %% 2L == 0L) local_moves(proposal, z) else long_moves(pool$u[starts, ], z)
    walk <- cbind(sign(trial[, -1L] - rep(z[1L, -1L], each = count)), trial[, 1L])
    trial_value <- target(from_logits(trial), pool$row[starts], walk)$value
    gain <- trial_value - value + if (step %% 2L == 0L) log_jacobian(trial) - log_jacobian(z) else 0
    moved <- which(gain > log(stats::runif(count)))
    z[moved, ] <- trial[moved, ]
    value[moved] <- trial_value[moved]
  }
  list(z = z, log_weight = value + log_jacobian(z) - proposal_log_density(proposal, z))
}

# In the shape of the nearest component, and of many lengths, since a ridge may be thinner than it.
local_moves <- function(proposal, z) {
  component <- max.col(component_log_densities(proposal, squared_distances(proposal, z)), "first")
  scores <- matrix(stats::rnorm(length(z), sd = 2 / sqrt(ncol(z))), nrow(z))
  z + scale_by_component(proposal, component, scores * 4^-stats::runif(nrow(z)))
}

# By part of the difference of two `draws` in the box, where a ridge is often straight.
long_moves <- function(draws, z) {
  pick <- function() draws[sample.int(nrow(draws)), , drop = FALSE]
  u <- from_logits(z) + (pick() - pick()) * 10^-stats::runif(nrow(z))
  inside <- rowSums(u > 0 & u < 1) == ncol(u)
  z[inside, ] <- stats::qlogis(u[inside, ])
  z
}

# Whether more walkers have high weights than the draws can account for: the highest hundredth of
# the mass should hold a hundredth of them, and hardly any should pass the highest draw.
has_strayed <- function(walkers, draws) {
  high <- posterior_quantiles(list(value = draws, weight = normalised(draws)), c(0.99, 1))
  sum(walkers > high[1L]) > 0.02 * length(walkers) || sum(walkers > high[2L]) > 1L
}

# Randomly shifted even points take the place of independent ones, which lowers the error.
draw_nodes <- function(target, proposal, row, size) {
  dimension <- length(proposal[[1L]]$centre)
  uniforms <- even_points(size, dimension + 2L) + rep(stats::runif(dimension + 2L), each = size)
  uniforms <- pmin(pmax(uniforms %% 1, 1e-12), 1 - 1e-12)
  shares <- vapply(proposal, `[[`, 0, "share")
  component <- findInterval(uniforms[, dimension + 2L], c(0, cumsum(shares)), all.inside = TRUE)
  stretch <- sqrt(proposal_freedom / stats::qchisq(uniforms[, dimension + 1L], proposal_freedom))
  scores <- stats::qnorm(uniforms[, seq_len(dimension), drop = FALSE]) * stretch
  centres <- do.call(rbind, lapply(proposal, `[[`, "centre"))
  z <- centres[component, , drop = FALSE] + scale_by_component(proposal, component, scores)
  u <- from_logits(z)
  rows <- rep(row, size)
  result <- target(u, rows, cbind(component, sign(scores[, -1L]), scores[, 1L]))
  log_volume <- log_jacobian(z) - proposal_log_density(proposal, z)
  c(list(u = u, z = z, row = rows, log_volume = log_volume), result)
}
