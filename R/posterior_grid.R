# The fields of a fit whose free parameters are all on a grid.
grid_posterior <- function(model, samples, prior, options) {
  grid <- parameter_grid(model)
  prior <- prior_weights(prior, model)
  log_prior <- log(prior)
  is_finite <- !needs_nodes(model)
  solve <- function(prepared) {
    sweep <- sweep_samples(model, prepared, NULL, options)
    sweep$log_term <- settle_log_terms(sweep, grid, log_prior, options)
    # `excess` grows with n and would round the other terms away, so its least value goes first.
    offset <- min(sweep$excess[log_prior + sweep$log_term > -Inf], Inf)
    if (offset == Inf) {
      check_sweep_explained(sweep, prior)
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

check_sweep_explained <- function(sweep, prior) {
  fields <- list(log_likelihood = sweep$log_term - sweep$excess)
  result <- list(fields = fields, least = sweep$samples$least[sweep$samples$n > 0])
  check_explained(result, prior, lapply(sweep$samples$n, function(n) list(n = n)))
}
