#' Distance from the model to the data
#'
#' The least relative entropy `D` from the model to any empirical distribution that agrees with
#' what is known of the data: the paper's equations (8) and (18). It is zero where the model
#' reproduces the summary, and never more than the distance to the full data.
#'
#' @inheritParams sanov
#' @param at The parameter values: a vector for a model with one free parameter, otherwise a named
#'   vector, a named list or a data frame with a row for each value. They may lie off the grid,
#'   except for a [model_table()]. `NULL` is the model's grid.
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
  if (!is.null(at)) {
    at <- resolve_at(model, at)
  }
  options <- sweep_options(control, routes = FALSE, saddlepoint = FALSE)
  sweep_samples(model, as_samples(data), at, options)$divergence
}
