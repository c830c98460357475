#' Predict and simulate from a fit
#'
#' `predict()` gives the posterior predictive distribution: the model's probabilities, averaged over
#' the posterior. `simulate()` draws a parameter value from the posterior for each data set, and
#' then the data from the model.
#'
#' Several steps ahead, a chain keeps one parameter value all the way, so the result is not a power
#' of the one-step matrix. Intervals, and several steps on a continuous support, use a few hundred
#' to a few thousand values that stand for the posterior. `predict()` uses no random numbers.
#'
#' @param object A fit from [sanov()].
#' @param x `NULL`, or the points at which to predict, as in [predict.sanov_model()]. By default,
#'   all of a finite support, or evenly spaced points that span most of the mass.
#' @param interval A string:
#'   * `"none"`;
#'   * `"credible"`, for the uncertainty of each probability;
#'   * `"prediction"`, for the range in which a new numeric value will fall.
#' @param level A number between 0 and 1: the mass that an equal-tailed interval holds.
#' @param steps For a chain, a whole number: how far ahead. With an interval, there may be several.
#' @param nsim A whole number: how many data sets.
#' @param seed `NULL`, or a whole number that seeds this call and leaves the session's random
#'   numbers as they were.
#' @param n A whole number: the observations, or transitions, in each data set. By default, as many
#'   as were fitted.
#' @param at `NULL` to draw from the posterior, or one parameter value as in [divergence()].
#' @param start For a chain, `NULL` or its first `order` values, earliest first, as in
#'   [simulate.sanov_model()]. `predict()` also takes several starts: a vector or, above order 1, a
#'   row for each. Its default is every state, except that a prediction interval goes on from where
#'   the data finished, if they were one sequence.
#' @param ... Must be empty.
#' @return `predict()`: a named vector with the probability of each point (its density, on a
#'   continuous support), or for a chain a `[from, to]` matrix of those. With an interval, a data
#'   frame. Credible intervals have a row for each point `x`, with its `probability`, `lower` and
#'   `upper`. Prediction intervals have the `median`, `lower` and `upper`, of each `variable` if
#'   there are several. For a chain, the columns `start` and `step` come first.
#'
#'   `simulate()`: a data frame with a column for each data set (a
#'   list of data frames if there are several variables), whose attribute `"parameters"` holds the
#'   values drawn. Its attribute `"seed"` is as in [simulate.sanov_model()].
#' @examples
#' fit <- sanov(model_binomial(size = 4, prob = 1:19 / 20), c(1, 3, 2, 2, 4))
#' predict(fit)
#' predict(fit, interval = "credible")
#' simulate(fit, nsim = 3, seed = 1)
#'
#' lake <- sanov(model_ar(continuous(0, 1), continuous(0.1, 2), mean = 579), LakeHuron)
#' predict(lake, interval = "prediction", steps = c(1, 2, 10))
#' @export
predict.sanov_fit <- function(object, x = NULL, interval = "none", level = 0.95, steps = 1,
                              start = NULL, ...) {
  check_dots_empty(...)
  check_choice(interval, c("none", "credible", "prediction"))
  tails <- interval_tails(level)
  check_horizon(steps, start, object$model$order, interval)
  object$model <- model_near_data(object)
  if (interval == "prediction") {
    if (!is.null(x)) {
      abort_argument(x, "NULL for a prediction interval", "x", "Give a chain's state as `start`.")
    }
    return(prediction_intervals(object, steps, start, tails))
  }
  if (is.null(x)) {
    x <- predictive_points(object)
  }
  if (interval == "credible") {
    credible_bands(object, x, steps, start, tails)
  } else if (steps == 1 && is.null(start)) {
    predictive_at(object, x)
  } else {
    forecast_matrix(object, x, steps, start)
  }
}

check_horizon <- function(steps, start, order, interval) {
  check_size(length(steps), max_transitions, "forecasts", "steps", "Ask for fewer.")
  check_numbers(steps)
  valid <- steps >= 1 & steps <= 1e9 & steps == round(steps)
  check_each(steps, valid, "whole numbers from 1 to 1e9", "steps")
  if (length(steps) == 0L || (length(steps) > 1L && interval == "none")) {
    abort_argument(steps, "one number", "steps", "With an `interval`, it may be several.")
  }
  if (order == 0L && (any(steps != 1) || !is.null(start))) {
    abort_sanov(c(
      "{.arg {if (is.null(start)) 'steps' else 'start'}} is for chains, but the model describes
       independent data.",
      i = "Leave it out: every new observation has the same distribution."
    ))
  }
}

# Where to show the predictive distribution: NULL for all the points of a finite support.
predictive_points <- function(fit) {
  if (needs_nodes(fit$model)) display_points(fit$model, fit$grid, fit$posterior)
}

predictive_at <- function(fit, x) {
  # On a finite support even the least weight is kept: it may be all that a point has.
  rows <- which(fit$posterior > if (needs_nodes(fit$model)) 1e-10 else 0)
  space <- model_display(fit$model, take_rows(fit$grid, rows[1L]), x)$space
  mixture <- 0
  # In batches, so that no table of points by parameter values is ever held.
  for (batch in row_batches(length(rows), max(1, 1e6 %/% cell_count(space)))) {
    values <- model_display(fit$model, take_rows(fit$grid, rows[batch]), x)$values
    mixture <- mixture + as.vector(values %*% fit$posterior[rows[batch]])
  }
  if (space$order > 0) {
    return(cell_matrix(mixture, space))
  }
  stats::setNames(mixture, point_labels(space$support))
}

#' @rdname predict.sanov_fit
#' @export
simulate.sanov_fit <- function(object, nsim = 1, seed = NULL, n = ceiling(nobs(object)),
                               at = NULL, start = NULL, ...) {
  check_dots_empty(...)
  object$model <- model_near_data(object)
  if (!is.null(at)) {
    samples <- simulate(object$model, nsim = nsim, seed = seed, n = n, at = at, start = start)
    drawn <- resolve_at(object$model, at)[rep(1, nsim), , drop = FALSE]
    return(with_parameters(samples, drawn))
  }
  check_simulation_size(nsim, n)
  with_recorded_seed(seed, {
    drawn <- posterior_sample(object, nsim)
    with_parameters(collect_samples(draw_samples(object$model, drawn, n, start)), drawn)
  })
}

with_parameters <- function(samples, drawn) {
  rownames(drawn) <- names(samples)
  structure(samples, parameters = drawn)
}
