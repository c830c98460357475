# The core integrates over continuous parameters on the unit box of their ranges. This file makes a
# fit's fields of its result, and words its failures.

# A log density on the unit box, as core_integrate() and core_maxima() take it. `evaluate(u, row,
# floor)` gets a row of `u` for each point, and returns a list of their `log_likelihood` and perhaps
# `log_prior`, `divergence`, `status` and `error`. `starts` is NULL or a list of `u` and `row`.
box_density <- function(evaluate, dimension, rows = 1L, starts = NULL, modes = "any") {
  list(
    evaluate = evaluate, dimension = dimension, rows = rows, starts = starts,
    modes = match(modes, c("one", "few", "any"))
  )
}

posterior_fields <- function(result, model) {
  check_integral(result, model)
  rows <- .row_names_info(model$grid, 2L)
  list(
    grid = box_values(model, result$u, result$row),
    divergence = result$divergence,
    prior = normalised(result$log_prior + result$log_volume),
    posterior = result$weight,
    status = result$status,
    log_likelihood = result$log_likelihood,
    log_evidence = result$log_evidence,
    row_weights = list(posterior = if (rows == 1L) 1 else sum_by(result$weight, result$row, rows)),
    integral = result$shape,
    integration = result$integration
  )
}

# Returns the core's `result` unless it is a failure.
check_integral <- function(result, model) {
  failure <- .subset2(result, "failure")
  if (is.null(failure)) {
    return(result)
  }
  if (failure$reason == "unverified") {
    abort_unverified(describe_row(box_values(model, rbind(failure$u), failure$row), 1L))
  }
  if (failure$reason %in% c("many_modes", "endless_modes")) {
    abort_sanov(c(
      "The posterior over the continuous parameters of {.arg model} has not settled: it has too many
       modes.",
      x = describe_failure(failure),
      i = "Narrow the ranges, for example to one period or one order of the labels, or use a grid.",
      i = "If the data leave a combination of parameters free, fix one of them."
    ))
  }
  abort_sanov(c(
    "The posterior over the continuous parameters of {.arg model} has not settled.",
    x = describe_failure(failure),
    i = "The data may leave a combination of parameters free. Fix one of them, give it a grid, or
         narrow the ranges."
  ))
}

describe_failure <- function(failure) {
  count <- format_count(round(failure$figure))
  switch(failure$reason,
    no_mass = "Its mass lies in too small a part of the ranges to be found.",
    unverified = "One of its values could not be verified.",
    many_modes = sprintf("More than %s of its modes hold mass.", count),
    endless_modes = sprintf("A search of %s points still finds new modes.", count),
    many_nodes = sprintf("The grid needs more than %s nodes.", count),
    large_error = sprintf(
      "The grid's estimated error is %s of the whole mass.", signif(failure$figure, 2)
    ),
    thin_ridge = "It lies along a ridge that is too thin and curved to sample.",
    few_draws = sprintf(
      "Importance sampling still misses part of it, at an effective sample size of %s.", count
    )
  )
}

# A prior density is known only up to a constant, and the posterior's nodes cover only part of it.
# The evidence needs its `log_mass`, and the notes its `row_weights` and its `integral`. An improper
# prior has none, though its posterior may be sound, so the reason is kept as its `failure`.
integrate_prior <- function(model, log_density) {
  rows <- .row_names_info(model$grid, 2L)
  # Far from the posterior, a pole may overflow.
  evaluate <- function(u, row, floor) {
    values <- tryCatch(log_density(u, row), sanov_error = function(error) NaN)
    list(log_likelihood = rep_len(values, length(row)))
  }
  density <- box_density(evaluate, length(continuous_parameters(model)), rows)
  result <- core_integrate(density, 1, list())
  if (!is.null(result$failure)) {
    failure <- describe_failure(result$failure)
    return(list(log_mass = NA_real_, row_weights = rep(NA_real_, rows), failure = failure))
  }
  list(
    log_mass = result$log_evidence, row_weights = sum_by(result$weight, result$row, rows),
    integral = result$shape
  )
}

check_mixed <- function(result, advice) {
  if (!result$has_mixed) {
    abort_sanov(c(
      "The sampler's chains have not mixed.",
      x = "The largest R-hat is {signif(result$r_hat, 3)}, and the least effective sample size is
           {round(result$size)}.",
      i = "The posterior may have separate modes, or lie along too thin a ridge.",
      i = "{advice}"
    ))
  }
}
