# The fields of a fit whose free parameters are all on a grid.
grid_posterior <- function(model, samples, prior, options) {
  grid <- parameter_grid(model)
  prior <- prior_weights(prior, model)
  terms <- sample_terms(samples, model)
  if (is.null(terms)) {
    return(prepared_grid_posterior(model, samples, prior, options))
  }
  thetas <- model_thetas(model)
  tick <- progress_reporter(options$progress, length(terms) * length(prior), environment())
  result <- core_fit_grid(
    core_model(model, terms, thetas), terms, thetas, walk_coordinates(model, grid), log(prior),
    options, tick
  )
  check_result(result, model, samples)
  if (options$progress) {
    tick(Inf)
  }
  sizes <- sample_fields(terms, result$least)
  if (result$log_evidence == -Inf) {
    check_explained(list(excess = 0, log_term = result$log_likelihood, samples = sizes), prior)
  }
  list(
    grid = grid, divergence = result$divergence, prior = prior, posterior = result$posterior,
    status = result$status, log_likelihood = result$log_likelihood,
    log_evidence = result$log_evidence, samples = sizes,
    raw_missing = lapply(terms, .subset2, "missing")
  )
}

prepared_grid_posterior <- function(model, samples, prior, options) {
  grid <- parameter_grid(model)
  log_prior <- log(prior)
  is_finite <- !needs_nodes(model)
  solve <- function(prepared) {
    sweep <- sweep_samples(model, prepared, NULL, options)
    sweep$log_term <- settle_log_terms(sweep, grid, log_prior, options)
    # `excess` grows with n and would round the other terms away, so its least value goes first.
    offset <- min(sweep$excess[log_prior + sweep$log_term > -Inf], Inf)
    if (offset == Inf) {
      check_explained(sweep, prior)
    }
    log_likelihood <- sweep$log_term - (sweep$excess - offset)
    if (!is_finite) {
      sweep$divergence <- reported_divergence(sweep, model, prepared, options)
    }
    log_weight <- log_prior + log_likelihood
    top <- max(log_weight)
    weight <- exp(log_weight - top)
    list(
      grid = grid,
      divergence = sweep$divergence,
      prior = prior,
      posterior = weight / sum(weight),
      status = sweep$status,
      log_likelihood = log_likelihood,
      log_evidence = top + log(sum(weight)) - offset - sum(sweep$samples$n * sweep$samples$least),
      samples = sweep$samples,
      raw_missing = lapply(prepared, .subset2, "missing")
    )
  }
  prepared <- prepare_samples(samples, model, NULL, rep(1, length(prior)), 0L)
  if (is_finite) solve(prepared) else refine_posterior(solve, model, samples, prepared, options)
}

check_explained <- function(sweep, prior) {
  possible <- sweep$excess < Inf & sweep$log_term > -Inf
  if (any(possible & prior > 0)) {
    return(invisible())
  }
  if (any(possible)) {
    abort_sanov(c(
      "{.arg prior} is zero at every parameter value that can explain {.arg data}.",
      i = "Give weight to some of the {sum(possible)} value{?s} where {.fn divergence} is finite."
    ))
  }
  unexplained <- which(sweep$samples$least == Inf)
  several <- length(sweep$samples$n) > 1
  problem <- if (!several) {
    "No parameter value of {.arg model} can explain {.arg data}."
  } else if (length(unexplained) > 0) {
    "No parameter value of {.arg model} can explain sample {unexplained[1]} of {.arg data}."
  } else {
    "No one parameter value of {.arg model} can explain all the samples in {.arg data}."
  }
  abort_sanov(c(
    problem,
    x = "What is known has probability zero at each of the {length(prior)} value{?s} tried.",
    i = "Widen the support, the grid or the ranges, or give rounded figures as {.arg lower} and
         {.arg upper}."
  ), unexplained = TRUE)
}
