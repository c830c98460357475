#' Add data to a fit
#'
#' Fits the model again, to its old data and the new together. The result is the fit that all of
#' them at once would have given.
#'
#' Observations are added as [update()][update.sanov_sketch] adds them to a sketch: with its
#' statistic and settings, forgetting included. A chain goes on from its last state, and a list
#' holds new sequences. A sketch, or a list of them, joins the fit as further samples, which
#' [misfit()] then tests for agreement; their statistics may differ from the old ones.
#'
#' @param object A fit from [sanov()].
#' @param x New observations, a sketch or a list of sketches; or `NULL`, to change only the
#'   arguments below.
#' @param ... For a fit to a sketch, the arguments of [update.sanov_sketch()] that describe `x`.
#' @param model,prior,correction,control As in [sanov()]. By default, those of `object`.
#' @param wide `TRUE` or `FALSE`: whether `x` has a row for each sequence, as in [sketch()].
#' @return A `sanov_fit`.
#' @examples
#' model <- model_poisson(lambda = continuous(0, 10))
#' fit <- sanov(model, sketch(discoveries[1:50], statistic_moments(1)))
#' update(fit, discoveries[51:100])
#' update(fit, reported_counts(c(20, 22, 8), breaks = c(-Inf, 2.5, 4.5, Inf)))
#' update(fit, prior = function(lambda) dgamma(lambda, 2, 1))
#' @export
update.sanov_fit <- function(object, x = NULL, ..., model = object$model,
                             prior = object$user_prior, correction = object$correction,
                             control = object$control, wide = FALSE) {
  old <- lapply(object$data, as_histogram)
  is_sample <- !is.null(x) && any(are_reduced(as_samples(x)), is_shares(old[[1L]]))
  if (is.null(x) || is_sample || !any(are_sketches(old))) {
    check_dots_empty(...)
    x <- as_sequences(x, wide, model, "x")
  }
  data <- if (is_sample) {
    c(old, as_samples(x))
  } else if (is.null(x)) {
    if (any(are_reduced(old))) old else old[[1L]]
  } else if (length(old) > 1L) {
    abort_sanov(c(
      "{.arg x} holds observations, but the fit has {length(old)} samples that they could join.",
      i = "Give {.code sketch(x, statistic)} to add them as a sample of their own."
    ))
  } else if (is_intervals(old[[1L]])) {
    c(old, list(x))
  } else if (are_sketches(old)) {
    update(old[[1L]], x, ..., wide = wide)
  } else {
    join_observations(old[[1L]], x, object$model$space)
  }
  sanov(model, data, prior, correction, control)
}

join_observations <- function(old, new, space) {
  # Reading them first lets an error name the new observation that is at fault.
  read_observations(new, space$order, space$support)
  if (space$order == 0L) {
    return(bind_points(lapply(list(old, new), listed_observations, space)))
  }
  is_list <- vapply(list(old, new), function(x) is.list(x) && !is.data.frame(x), NA)
  if (any(is_list)) {
    return(c(if (is_list[[1L]]) old else list(old), if (is_list[[2L]]) new else list(new)))
  }
  bind_points(lapply(list(old, new), function(x) {
    snap_points(as_points(x, "x"), space$support, "x")
  }))
}

# One value for each observation, even from a table of counts.
listed_observations <- function(x, space) {
  data <- read_observations(x, 0L, space$support)
  if (is.null(data$weights)) {
    return(data$steps[[1L]])
  }
  check_size(data$n, 1e8, "observations", "x", "Fit a sketch of the table, and update that.")
  take_rows(data$steps[[1L]], rep(seq_along(data$weights), data$weights))
}
