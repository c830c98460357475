# The fields of a fit with continuous parameters. Their ranges are mapped to the unit box, where the
# posterior's modes are found and then integrated.

continuous_posterior <- function(model, samples, prior, options) {
  log_prior <- box_prior(prior, model)
  start <- search_box(model, samples, log_prior, options)
  modes <- start$modes
  solve <- function(prepared) {
    target <- posterior_target(model, prepared, log_prior, options)
    if (length(modes) == 0L) {
      abort_unexplained(model, prepared, log_prior, options)
    }
    # A likelihood that is itself rough would have the grid chase its ripples.
    slack <- max(options$slack, 1, 500 * allowed_variation(prepared))
    fit <- posterior_fields(core_integrate(target, slack, modes), model)
    fit$samples <- environment(target$evaluate)$samples
    fit$divergence <- reported_divergence(fit, model, prepared, options, modes)
    fit
  }
  fit <- refine_posterior(solve, model, samples, start$prepared, options)
  fit$raw_missing <- lapply(start$prepared, .subset2, "missing")
  whole <- fit_plan(model, prior, "none", sanov_control())$whole_prior
  fit$log_evidence <- fit$log_evidence - whole$log_mass
  fit$row_weights$prior <- whole$row_weights
  fit$prior_integral <- whole$integral
  fit$prior_failure <- whole$failure
  fit
}

# The `modes` that a search of the whole box finds, and the samples `prepared` for them.
search_box <- function(model, samples, log_prior, options) {
  dimension <- length(continuous_parameters(model))
  at <- if (needs_nodes(model)) survey_values(model, 64L * max(dimension - 1L, 1L))
  prepared <- prepare_samples(samples, model, at, NULL, 0L)
  target <- posterior_target(model, prepared, log_prior, options)
  modes <- find_modes(target, model)
  if (!uses_nodes(model, prepared)) {
    return(list(modes = modes, prepared = prepared))
  }
  # On better nodes the modes may move to where those are no good either, and an integral there
  # would be slow as well as wasted.
  for (round in seq_len(if (length(modes) > 0L) 6L else 0L)) {
    around <- values_around(model, modes)
    prepared <- prepare_samples(samples, model, around$at, around$weight, 0L)
    aimed <- modes
    modes <- find_modes(posterior_target(model, prepared, log_prior, options), model, aimed)
    if (length(modes) == 0L || is_served(modes[[1L]], aimed)) {
      break
    }
  }
  list(modes = modes, prepared = prepared)
}

find_modes <- function(target, model, similar = list()) {
  check_integral(core_modes(target, similar), model)$modes
}

# Whether nodes `aimed` at some modes will do for another `mode`. Those that a large sample moves by
# many standard deviations may still have hardly moved at all.
is_served <- function(mode, aimed) {
  any(vapply(aimed, function(other) {
    gap <- mode$z - other$z
    max(abs(gap)) < 0.1 || (mode$row == other$row && sum(forwardsolve(other$root, gap)^2) < 4)
  }, NA))
}

# Values spread over the box and the grid.
survey_values <- function(model, size) {
  rows <- nrow(model$grid)
  u <- core_even_points(max(size, rows), length(continuous_parameters(model)))
  box_values(model, u, rep_len(seq_len(rows), nrow(u)))
}

# Each mode, and the points three standard deviations from it, or six if it fills a range.
values_around <- function(model, modes) {
  z <- do.call(rbind, lapply(modes, function(mode) {
    t(mode$z + (if (max(mode$root) > 1) 6 else 3) * cbind(0, mode$root, -mode$root))
  }))
  size <- nrow(z) / length(modes)
  row <- rep(vapply(modes, `[[`, 0L, "row"), each = size)
  weight <- rep(c(1, rep(0.05, size - 1L)), length(modes))
  list(at = box_values(model, stats::plogis(pmin(z, 32)), row), weight = weight / sum(weight))
}

# The log posterior density on the unit box, up to a constant. Nothing is solved where the prior is
# zero. Its environment keeps the `samples`' sizes and the least divergence seen for each.
posterior_target <- function(model, prepared, log_prior, options) {
  options$lenient <- TRUE
  samples <- list(n = vapply(prepared, sample_size, 0), least = Inf)
  evaluate <- function(u, row, floor) {
    at <- box_values(model, u, row)
    prior <- log_prior(at, row)
    live <- which(prior > -Inf)
    log_likelihood <- rep(-Inf, length(row))
    divergence <- rep(NA_real_, length(row))
    status <- rep(1L, length(row))
    if (length(live) > 0L) {
      at <- take_rows(at, live)
      options$walk <- cbind(as.double(live))
      sweep <- sweep_samples(model, prepared, at, options)
      log_likelihood[live] <- settle_log_terms(sweep, at, prior[live], options) -
        sum(samples$n) * sweep$divergence
      divergence[live] <- sweep$divergence
      status[live] <- sweep$status
      samples$least <<- pmin.int(samples$least, sweep$samples$least)
    }
    list(
      log_prior = prior, log_likelihood = log_likelihood, divergence = divergence, status = status
    )
  }
  box_density(evaluate, length(continuous_parameters(model)), nrow(model$grid))
}

# The search found no mass: a sweep that verifies its results tells why.
abort_unexplained <- function(model, prepared, log_prior, options) {
  at <- survey_values(model, 1024L)
  prior <- log_prior(at, rep_len(seq_len(nrow(model$grid)), nrow(at)))
  check_sweep_explained(sweep_samples(model, prepared, at, options), exp(prior))
  check_integral(list(failure = list(reason = "no_mass", figure = 0)), model)
}
