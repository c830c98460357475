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
  check_model(model)
  values <- resolve_at(model, at)
  at <- if (!is.null(at)) values
  options <- sweep_options(control, saddlepoint = FALSE)
  samples <- checked_samples(data, model)
  terms <- sample_terms(samples, model)
  lapply(terms, check_raw_poles, model, values)
  model <- with_labels_of(model, values)
  thetas <- model_thetas(model, at)
  tick <- progress_reporter(options$progress, length(terms) * nrow(values), environment())
  result <- core_divergence(
    core_model(model, terms, thetas), terms, thetas, walk_coordinates(model, values),
    if (is.null(at)) thetas else model_thetas(model),
    core_ranges(model, continuous_parameters(model)), options, tick
  )
  check_result(result, model, samples, "The divergence")
  result$divergence
}
