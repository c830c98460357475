#' Posterior from a summary of the data
#'
#' For each parameter value, finds the least relative entropy `D` from the model to any empirical
#' distribution that agrees with what is known of the data. The posterior is proportional to
#' `prior * exp(-n * D)`, times a saddlepoint term. Nothing is simulated.
#'
#' The saddlepoint term accounts for how the spread of the statistic changes with the parameters.
#' Without it, many small samples that report only their means would be misread. It is constant for
#' bins and for full data. With it, the likelihood of rounded or bounded means is the probability of
#' their intervals. It is exact where one or two sums have few possible totals, and for the mean of
#' a normal, gamma, Cauchy, Poisson or negative binomial sample, and for a normal's SD.
#'
#' For a chain on finitely many states with known ends, the likelihood is the probability of the
#' sums and the finishes, given each sequence's start and length. It is exact for short sequences if
#' each component takes evenly spaced values, as counts do, and the possible sums are few enough.
#' Otherwise it is a saddlepoint approximation for sequences of just those lengths.
#'
#' @section Continuous parameters:
#' Newton's method climbs from values that suit the data, so the time hardly depends on how narrow
#' the posterior is. Unless the family and the summary allow only one mode, the [continuous()]
#' ranges are also searched for others: lightly for a built-in family's moments, and thoroughly for
#' your own density or prior, or a likelihood that is known to be rugged. If a thorough search meets
#' a second peak, however low, it is made denser until it finds no new mode; if that never happens,
#' the fit is an error. It can still miss a mode whose slopes fill less than about a thousandth of
#' the ranges, under the tail of one several times as broad.
#'
#' Up to three continuous parameters are then integrated on an adaptive grid, which uses no random
#' numbers. More, or three that are too rough for the grid, are integrated by adaptive importance
#' sampling, to an effective sample size of 10,000: use [set.seed()] to repeat such a fit. Each
#' value of any other parameters' grid is treated in turn. On a continuous or infinite support, the
#' quadrature over the data is refined as well, and the estimated error that a fit prints covers
#' both. A posterior that does not converge is an error.
#'
#' @param model A model, such as [model_lognormal()], [model_average()], [model_iid()], [model_ar()]
#'   or [model_table()].
#' @param data What is known of the data. One of:
#'   * a sketch, from [sketch()], [reported()], [reported_summary()] or [reported_counts()];
#'   * a [table of sketches][sketch_keys], whose groups share every parameter that does not follow
#'     one of the model's [formulas];
#'   * censored observations, from [reported_intervals()] or `survival::Surv()`;
#'   * for [model_transitions()], counts by period from [reported_shares()];
#'   * a list of sketches of independent samples that share one parameter value, whose statistics
#'     may differ. Raw samples may stand beside them, as event times do beside a censored count;
#'   * raw observations (for a chain, a sequence or a list of sequences), which give the exact
#'     posterior.
#' @param prior One of:
#'   * `NULL`, for equal weight on each value of the grid, a uniform density over each
#'     [continuous()] range (over its logarithm with `log = TRUE`), and the default prior of
#'     [families] for a parameter that was left out;
#'   * a numeric vector of non-negative weights, one for each value of the grid, the first
#'     parameter varying fastest. With one label-valued parameter, names are matched to the labels;
#'   * a function of some or all of the parameters, by name, that returns a density on their natural
#'     scale, up to a constant. On a crossed grid each value gets the density times the width of its
#'     cell, so `function(scale) 1 / scale` is uniform on a log-spaced grid. The density is flat on
#'     the natural scale in any parameter that it does not name, even one with `log = TRUE`,
#'     except that one which was left out keeps its default prior.
#' @param correction A string: `"saddlepoint"`, or `"none"` for the paper's equations (7) and (17).
#' @param control Settings from [sanov_control()].
#' @param wide `TRUE` or `FALSE`: whether `data` is a matrix or data frame with a row for each of a
#'   chain's sequences, as in [sketch()].
#' @return A `sanov_fit`. See [summary.sanov_fit()], [coef.sanov_fit()],
#'   [as.data.frame.sanov_fit()], [predict.sanov_fit()] and [autoplot.sanov_fit()].
#' @references Kulhavý, R. and Hrnčíř, F. Approximation and Uncertainty in Parameter Estimation.
#' @seealso [divergence()] for `D` at any parameter values.
#' @examples
#' sanov(model_lognormal(), reported_summary(n = 40, mean = 12.3, sd = 9.1))
#'
#' points <- seq(-20, 20, by = 0.5)
#' model <- model_cauchy(location = continuous(-10, 10), scale = 2, support = points)
#' h <- statistic_log_ratios(model, anchors = c(-2, 0, 2))
#'
#' set.seed(1)
#' x <- sample(points, 200, replace = TRUE, prob = dcauchy(points, 1, 2))
#' sanov(model, sketch(x, h))
#'
#' # Two samples summarised differently, and a prior
#' bands <- reported_counts(c(11, 24, 15), breaks = c(-Inf, -1.25, 2.25, Inf))
#' sanov(model, list(sketch(x, h), bands), prior = function(location) dnorm(location))
#' @export
sanov <- function(model, data, prior = NULL, correction = "saddlepoint",
                  control = sanov_control(), wide = FALSE) {
  check_sweep_arguments(model, data, control)
  if (!missing(correction)) {
    check_choice(correction, c("saddlepoint", "none"))
  }
  if (is_average(model)) {
    return(fit_average(model, data, prior, correction, control))
  }
  if (has_formulas(model)) {
    return(fit_regression(model, data, prior, correction, control))
  }
  if (!missing(wide)) {
    data <- as_sequences(data, wide, model, "data")
  }
  samples <- checked_samples(data, model)
  if (is_free_matrix(model)) {
    return(fit_transitions(model, samples, prior, correction, control))
  }
  fit_terms(sample_terms(samples, model), samples, fit_plan(model, prior, correction, control))
}

fit_terms <- function(terms, samples, plan) {
  check_enough_figures(samples, plan)
  model <- plan$model
  total <- if (length(plan$ranges) == 0L) length(terms) * nrow(plan$thetas) else NA
  tick <- progress_reporter(plan$options$progress, total, environment())
  result <- core_fit(core_model(model, terms, plan$thetas), terms, plan, plan$options, tick)
  if (!is.null(tick) && !is.na(total)) {
    tick(total)
  }
  fit_from_result(result, plan, samples, terms)
}

#' Settings of the solver
#'
#' @param threads A whole number: the most threads to use. Results do not depend on it.
#' @param tolerance A number between 1e-14 and 0.01: how closely the solver must meet the
#'   constraints.
#' @param progress `TRUE` or `FALSE`: whether a fit that takes more than two seconds shows a
#'   progress bar. The delay is cli's option `cli.progress_show_after`.
#' @return A `sanov_control`, for the `control` argument of [sanov()] and [divergence()].
#' @examples
#' model <- model_poisson(lambda = seq(1, 6, by = 0.1), support = 0:30)
#' sanov(model, c(2, 5, 3, 3, 1, 4), control = sanov_control(threads = 1))
#' @export
sanov_control <- function(threads = 2L, tolerance = 1e-8, progress = interactive()) {
  # The defaults go unchecked because every fit builds them.
  if (!missing(threads)) {
    check_number(threads, min = 1, max = 1024, whole = TRUE)
  }
  if (!missing(tolerance)) {
    check_number(tolerance, min = 1e-14, max = 0.01)
  }
  if (!missing(progress)) {
    check_flag(progress)
  }
  control <- list(threads = as.integer(threads), tolerance = tolerance, progress = progress)
  class(control) <- "sanov_control"
  control
}
