# The fields of a fit with continuous parameters. Their ranges are mapped to the unit box, where the
# posterior's modes are found and then integrated.

continuous_posterior <- function(model, samples, prior, options) {
  log_prior <- box_prior(prior, model)
  start <- search_box(model, samples, log_prior, options)
  modes <- start$modes
  solve <- function(prepared) {
    target <- posterior_target(model, prepared, log_prior, options)
    if (!identical(prepared, start$prepared)) {
      modes <<- climb_again(target, modes)
    }
    if (length(modes) == 0L) {
      abort_unexplained(model, prepared, log_prior, options)
    }
    modes <<- add_neighbouring_modes(target, modes)
    # A likelihood that is itself rough would have the grid chase its ripples.
    slack <- max(options$slack, 1, 500 * allowed_variation(prepared))
    integral <- integrate_target(target, modes, slack)
    fit <- node_fields(integral, model, environment(target)$samples)
    fit$divergence <- reported_divergence(fit, model, prepared, options, modes)
    fit
  }
  fit <- refine_posterior(solve, model, samples, start$prepared, options)
  fit$raw_missing <- lapply(start$prepared, .subset2, "missing")
  normalise_prior(fit, model, prior, log_prior)
}

# The `modes` that a search of the whole box finds, and the samples `prepared` for them.
search_box <- function(model, samples, log_prior, options) {
  dimension <- length(continuous_parameters(model))
  at <- if (needs_nodes(model)) survey_values(model, 64L * max(dimension - 1L, 1L))
  prepared <- prepare_samples(samples, model, at, NULL, 0L)
  target <- posterior_target(model, prepared, log_prior, options)
  if (!uses_nodes(model, prepared)) {
    return(list(modes = find_modes(target, dimension, nrow(model$grid)), prepared = prepared))
  }
  # Nodes that serve the whole box give only a rough D, which cannot rule out a close rival.
  margin <- negligible_mode + 0.01 * sum(vapply(prepared, sample_size, 0))
  modes <- find_modes(target, dimension, nrow(model$grid), margin)
  # On better nodes the modes may move to where those are no good either, and an integral there
  # would be slow as well as wasted.
  for (round in seq_len(if (length(modes) > 0L) 6L else 0L)) {
    around <- values_around(model, modes)
    prepared <- prepare_samples(samples, model, around$at, around$weight, 0L)
    aimed <- modes
    modes <- climb_again(posterior_target(model, prepared, log_prior, options), aimed)
    if (length(modes) == 0L || is_served(modes[[1L]], aimed)) {
      break
    }
  }
  list(modes = modes, prepared = prepared)
}

# Whether nodes `aimed` at some modes will do for another `mode`. Those that a large sample moves by
# many standard deviations may still have hardly moved at all.
is_served <- function(mode, aimed) {
  is_close <- vapply(aimed, function(other) max(abs(other$z - mode$z)) < 0.1, NA)
  any(is_close, spread_distances(cbind(mode$z), mode$row, aimed) < 4)
}

# Values spread over the box and the grid.
survey_values <- function(model, size) {
  rows <- nrow(model$grid)
  u <- even_points(max(size, rows), length(continuous_parameters(model)))
  box_values(model, u, rep_len(seq_len(rows), nrow(u)))
}

# Each mode, and the points three standard deviations from it along its principal axes.
values_around <- function(model, modes) {
  z <- do.call(rbind, lapply(modes, function(mode) t(mode$z + 3 * cbind(0, mode$root, -mode$root))))
  size <- nrow(z) / length(modes)
  row <- rep(mode_rows(modes), each = size)
  weight <- rep(c(1, rep(0.05, size - 1L)), length(modes))
  list(at = box_values(model, from_logits(z), row), weight = weight / sum(weight))
}

# The log posterior density on the unit box, up to a constant. Nothing is solved where the prior is
# zero. Its environment keeps the `samples`' sizes and the least divergence seen for each.
posterior_target <- function(model, prepared, log_prior, options) {
  options$lenient <- TRUE
  samples <- list(n = vapply(prepared, sample_size, 0), least = Inf)
  function(u, row, walk) {
    at <- box_values(model, u, row)
    prior <- log_prior(at, row)
    live <- which(prior > -Inf)
    log_likelihood <- rep(-Inf, length(row))
    divergence <- rep(NA_real_, length(row))
    status <- integer(length(row))
    if (length(live) > 0L) {
      at <- take_rows(at, live)
      options$walk <- walk[live, , drop = FALSE]
      sweep <- sweep_samples(model, prepared, at, options)
      log_likelihood[live] <- settle_log_terms(sweep, at, prior[live], options) -
        sum(samples$n) * sweep$divergence
      divergence[live] <- sweep$divergence
      status[live] <- sweep$status
      samples$least <<- pmin.int(samples$least, sweep$samples$least)
    }
    list(
      value = prior + log_likelihood, log_prior = prior, log_likelihood = log_likelihood,
      divergence = divergence, status = status
    )
  }
}

# In three dimensions, jumps and poles can need more nodes than sampling needs draws.
integrate_target <- function(target, modes, slack = 1) {
  dimension <- length(modes[[1L]]$z)
  if (dimension < 3L) {
    return(integrate_box(target, modes, slack))
  }
  if (dimension > 3L) {
    return(sample_box(target, modes))
  }
  tryCatch(integrate_box(target, modes, slack), sanov_error = function(error) {
    if (isTRUE(error$unsettled)) sample_box(target, modes) else stop(error)
  })
}

node_fields <- function(integral, model, samples) {
  nodes <- integral$nodes
  failed <- nodes$status == status_unverified
  mattered <- which(failed & nodes$log_nearby > log(1e-5))
  if (length(mattered) > 0L) {
    abort_unverified(describe_row(box_values(model, nodes$u, nodes$row), mattered[1L]))
  }
  wanted <- nodes$log_prior > -Inf & nodes$log_nearby > log(negligible_weight)
  nodes <- take_nodes(nodes, wanted & !failed)
  posterior <- normalised(nodes$value + nodes$log_volume)
  list(
    grid = box_values(model, nodes$u, nodes$row),
    divergence = nodes$divergence,
    prior = normalised(nodes$log_prior + nodes$log_volume),
    posterior = posterior,
    status = nodes$status,
    log_likelihood = nodes$log_likelihood,
    log_evidence = integral$log_mass,
    samples = samples,
    row_weights = list(posterior = sum_by(posterior, nodes$row, nrow(model$grid))),
    integral = integral_shape(integral),
    integration = integral$diagnostics
  )
}

normalised <- function(log_weight) {
  weight <- exp(log_weight - max(log_weight))
  weight / sum(weight)
}

# What integral_points() needs of an integral.
integral_shape <- function(integral) {
  if (!is.null(integral$axes)) {
    return(integral[c("axes", "rows")])
  }
  nodes <- take_nodes(integral$nodes, integral$nodes$value > -Inf)
  list(u = nodes$u, row = nodes$row, weight = normalised(nodes$value + nodes$log_volume))
}

# A prior density is known only up to a constant, and the posterior's nodes cover only part of it.
# The evidence needs its whole mass, and the notes its marginals. An improper prior has neither.
normalise_prior <- function(fit, model, prior, log_prior) {
  rows <- nrow(model$grid)
  if (!is.function(prior)) {
    fit$row_weights$prior <- exp(log_prior(NULL, seq_len(rows)))
    return(fit)
  }
  target <- function(u, row, walk) list(value = log_prior(box_values(model, u, row), row))
  integral <- tryCatch(
    {
      modes <- find_modes(target, length(continuous_parameters(model)), rows)
      if (length(modes) > 0L) integrate_target(target, modes)
    },
    sanov_error = function(error) NULL
  )
  if (is.null(integral)) {
    fit$log_evidence <- NA_real_
    fit$row_weights$prior <- rep(NA_real_, rows)
    return(fit)
  }
  nodes <- integral$nodes
  fit$log_evidence <- fit$log_evidence - integral$log_mass
  fit$row_weights$prior <- sum_by(normalised(nodes$value + nodes$log_volume), nodes$row, rows)
  fit$prior_integral <- integral_shape(integral)
  fit
}

# The search found no mass: a sweep that verifies its results tells why.
abort_unexplained <- function(model, prepared, log_prior, options) {
  at <- survey_values(model, 1024L)
  prior <- log_prior(at, rep_len(seq_len(nrow(model$grid)), nrow(at)))
  check_explained(sweep_samples(model, prepared, at, options), exp(prior))
  abort_unsettled("Its mass lies in too small a part of the ranges to be found.")
}
