#' Distance from the model to the data
#'
#' The least relative entropy `D` from the model to any empirical distribution that agrees with
#' what is known of the data: the paper's equations (8) and (18). It is zero where the model
#' reproduces the summary, and never more than the distance to the full data.
#'
#' Raw observations on a continuous support are infinitely far from every density. Their divergence
#' is therefore measured from the best parameter value in the model's grid and ranges (or in `at`,
#' if that has a better one): it is the fall in mean log density from there.
#'
#' @inheritParams sanov
#' @param at The parameter values: a vector for a model with one free parameter, otherwise a named
#'   vector, a named list or a data frame with a row for each value. They may lie off the grid,
#'   except for a [model_table()]. `NULL` is the model's grid, if no parameter is [continuous()].
#' @return A numeric vector with an element for each parameter value, in nats per observation;
#'   `Inf` where the data are impossible. For a list of sketches, the mean weighted by sample size.
#' @examples
#' model <- model_poisson(lambda = 1:6, support = 0:40)
#' known <- reported(statistic(function(x) x), n = 50, value = 3.2)
#' divergence(model, known)
#' divergence(model, known, at = 3.2)
#' @export
divergence <- function(model, data, at = NULL, control = sanov_control()) {
  check_sweep_arguments(model, data, control)
  values <- resolve_at(model, at)
  at <- if (!is.null(at)) values
  options <- sweep_options(control, routes = FALSE, saddlepoint = FALSE)
  samples <- checked_samples(data, model)
  terms <- sample_terms(samples, model)
  if (!is.null(terms)) {
    model <- with_labels_of(model, values)
    thetas <- model_thetas(model, at)
    lapply(terms, check_raw_poles, model, values)
    tick <- progress_reporter(options$progress, length(terms) * nrow(values), environment())
    result <- core_divergence(
      core_model(model, terms, thetas), terms, thetas, walk_coordinates(model, values),
      model_thetas(model), core_ranges(model, continuous_parameters(model)), options, tick
    )
    check_result(result, model, samples, "The divergence")
    return(result$divergence)
  }
  previous <- NULL
  for (level in 0:finest_level) {
    prepared <- prepare_samples(samples, model, at, rep(1, nrow(values)), level)
    sweep <- sweep_samples(model, prepared, at, options)
    distance <- reported_divergence(sweep, model, prepared, options)
    if (!uses_nodes(model, prepared)) {
      return(distance)
    }
    slack <- allowed_variation(prepared) * (sqrt(distance) + 1 / sqrt(sum(sweep$samples$n)))^2
    slack <- slack + 1e-7 + 1e-4 * distance
    moved <- which(distance != previous & (abs(distance - previous) >= slack))
    if (level > 0L && length(moved) == 0L) {
      return(distance)
    }
    previous <- distance
  }
  abort_unsettled_nodes(paste("The divergence at", describe_row(values, moved[1L])))
}

# The `divergence` of a sweep as users see it, with that of continuous observations measured from
# the best parameter value. `modes` are those of the posterior, if they are known.
reported_divergence <- function(sweep, model, prepared, options, modes = NULL) {
  if (!needs_nodes(model)) {
    return(sweep$divergence)
  }
  n <- sweep$samples$n
  baseline <- 0
  for (i in which(vapply(prepared, is_raw_continuous, NA) & sweep$samples$least < Inf)) {
    least <- least_raw_distance(model, prepared[i], options, if (length(n) == 1L) modes)
    baseline <- baseline + n[i] / sum(n) * min(least, sweep$samples$least[i])
  }
  pmax.int(sweep$divergence - baseline, 0)
}

is_raw_continuous <- function(sample) {
  !is.null(sample$log_likelihood)
}

# The least of minus the mean log density of raw observations, over the model's parameter values.
least_raw_distance <- function(model, prepared, options, modes) {
  ranges <- continuous_parameters(model)
  if (is.null(ranges)) {
    return(min(sweep_samples(model, prepared, NULL, options)$divergence))
  }
  evaluate <- function(u, row, floor) {
    sweep <- sweep_samples(model, prepared, box_values(model, u, row), options)
    list(log_likelihood = -1e3 * sweep$divergence)
  }
  starts <- if (!is.null(modes)) {
    z <- do.call(rbind, lapply(modes, `[[`, "z"))
    list(u = stats::plogis(z), row = vapply(modes, `[[`, 0L, "row"))
  }
  found <- core_maxima(box_density(evaluate, length(ranges), nrow(model$grid), starts), 5)
  -max(vapply(check_integral(found, model)$maxima, `[[`, 0, "value")) / 1e3
}
