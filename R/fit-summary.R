#' Summarise a fit
#'
#' Gives the posterior mean, standard deviation, median and credible interval of each numeric
#' parameter, and the probability of each label. Printing a fit prints its summary.
#'
#' A posterior mean or SD is `NA`, and prints as a dash, if the far tail sets it or it does not
#' exist. That is so if what lies beyond the central 99.8% could move the mean by a tenth of the
#' posterior's spread, or adds a quarter to the SD. The mean of a lognormal whose `sdlog` is
#' unbounded is a common case. The median and the interval are always given.
#'
#' @section Notes:
#' If [misfit()] gives no p-value, a line above the estimates says that the model could not be
#' tested, and why. Under the estimates, a note says when:
#' * **the model misfits**: [misfit()] gives a p-value below 0.001;
#' * **ties may be what it misfits**: the model is continuous, but one value of the raw observations
#'   is common enough to fill a bin of the test;
#' * **the posterior lies outside a design**: most of a parameter's mass is beyond the values that a
#'   [statistic_design()] of the same model was made for;
#' * **the samples disagree**: by the same standard, a list of sketches fits better with a parameter
#'   value for each sample;
#' * **mass reaches an edge of the grid or range**, which may then be cutting the posterior off,
#'   unless the family has no values beyond it;
#' * **mass sits on one grid point**, so that the grid is too coarse to show the spread;
#' * **the posterior has separate modes**, which a mean and an interval describe badly;
#' * **a chain's sequences are taken to be long**: a finite chain's sketch has several sequences but
#'   not their lengths, or the chain mixes slowly and has too many states and steps to follow;
#' * **the likelihood is rough**: the sums turn on rare values and have too many totals to add up,
#'   the sample is tiny and its sums have no closed form, or a chain's sums are only bounded;
#' * **the data say nothing** about a parameter.
#'
#' @param object,x A fit from [sanov()].
#' @param derive Other quantities to summarise like the parameters. `NULL`, or one of:
#'   * strings that name features of the model's distribution: `"mean"`, `"sd"`, `"median"`, any
#'     percentile as `"q95"` or `"q2.5"`, and `"gini"`. A parameter of the same name gives way to
#'     it. If the two differ, as a truncated normal's mean does, it becomes `mean_parameter`;
#'   * for a chain on points, `"stationary"` for the long-run share of each state, or `"absorption"`
#'     for the chance of ending in each closed set of states from each other state;
#'   * a vectorised function of some or all of the parameters, by name. It returns a numeric or
#'     logical vector, or a named list, data frame or matrix of several. The mean of a logical is
#'     its posterior probability.
#' @inheritParams coef.sanov_fit
#' @param digits A whole number: the fewest significant digits to print.
#' @return A `summary.sanov_fit`: a list with `estimates` (a data frame with columns `parameter`,
#'   `mean`, `sd`, `median`, `lower` and `upper`), `stable` (the `centre` and `spread` of each, as
#'   [sanov_each()] gives them), `labels` (a named vector of probabilities for
#'   each label-valued parameter), `divergence` (the least on the grid), `is_relative` (`TRUE` for
#'   raw continuous data, whose [divergence()] is measured from the best value), `n` (the size of
#'   each sample), `missing` (how many `NA` were dropped), `disagree` (`NA` for one sample),
#'   `untested` (why [misfit()] gives no p-value, or `NULL`), `prior` (in words) and `notes`. With
#'   [continuous()]
#'   parameters, `integration` has the `method` (`"grid"` or `"importance"`), the estimated relative
#'   `error` of the posterior's total mass and, for importance sampling, the effective sample
#'   `size` and `pareto_k`, the weight of the importance weights' tail, which should be below 0.7.
#' @examples
#' model <- model_lognormal(
#'   meanlog = seq(1.5, 3, by = 0.02), sdlog = seq(0.3, 1.2, by = 0.02), support = 1:200
#' )
#' fit <- sanov(model, reported_counts(c(12, 31, 27, 10), breaks = c(0, 5.5, 10.5, 20.5, Inf)))
#' summary(fit, derive = c("mean", "q95"))
#' summary(fit, derive = function(meanlog) list(over_8 = meanlog > log(8)))
#' @export
summary.sanov_fit <- function(object, derive = NULL, level = 0.95, ...) {
  check_dots_empty(...)
  summarise_fit(object, derive, level, printed_test(object))
}

# The default `test` is enough for the notes, though not to tell whether there was a valid one.
summarise_fit <- function(object, derive, level,
                          test = if (could_be_rejected(object)) printed_test(object)) {
  probs <- estimate_probs(level)
  columns <- unclass(object$grid)
  is_numeric <- vapply(columns, is.numeric, NA)
  positions <- if (!is.null(object$integral)) {
    quantile_positions(object$integral, c(probs, note_probs))
  }
  asked <- seq_along(probs)
  estimates <- fit_estimates(object, derive, level, positions[asked, , drop = FALSE])
  summary <- list(
    estimates = new_data_frame(unclass(estimates)[summary_columns]),
    stable = unclass(estimates)[c("centre", "spread")],
    labels = lapply(rlang::set_names(names(columns)[!is_numeric]), function(name) {
      posterior <- listed_marginal(object, name)
      stats::setNames(posterior$weight, posterior$value)
    }),
    divergence = min(object$divergence),
    is_relative = has_relative_divergence(object) || has_histogram(object),
    n = object$samples$n,
    missing = count_dropped(object),
    disagree = samples_disagree(test),
    untested = why_untested(test),
    notes = fit_notes(object, positions[-asked, , drop = FALSE], test),
    model = object$model$name,
    prior = describe_prior(object$model, object$user_prior),
    order = object$model$order,
    values = nrow(object$grid),
    integration = object$integration,
    correction = object$correction,
    level = level
  )
  structure(summary, class = "summary.sanov_fit")
}

# The estimate_table() of the numeric parameters and of what `derive` gives.
fit_estimates <- function(fit, derive, level, positions = quantile_positions(fit$integral, probs)) {
  if (is_average(fit)) {
    return(average_estimates(fit, derive, level))
  }
  probs <- estimate_probs(level)
  columns <- numeric_grid(fit)
  nodes <- Map(
    function(x, is_listed) list(value = x, weight = fit$posterior, is_listed = is_listed),
    columns, !names(columns) %in% names(continuous_parameters(fit$model))
  )
  quantiles <- fit_quantiles(fit, names(nodes), probs, positions)
  derived <- derived_points(derive, fit)
  estimate_table(
    beside_derived(nodes, derived, derive, fit$model),
    beside_derived(quantiles, lapply(derived, posterior_quantiles, probs), derive, fit$model)
  )
}

# That of raw continuous data is measured from the best value, so its least says nothing of the fit.
has_relative_divergence <- function(fit) {
  model <- fit$model
  has_intervals(fit) ||
    (needs_nodes(model) && !isTRUE(support_points(model)$whole) && !all(are_sketches(fit$data)))
}

# Its divergence tells only how thin the bins are.
has_histogram <- function(fit) {
  any(lengths(lapply(fit$data, histogram_parts)) > 0L)
}

has_intervals <- function(fit) {
  any(vapply(fit$data, is_intervals, NA))
}

count_dropped <- function(fit) {
  sum(vapply(fit$data[are_sketches(fit$data)], `[[`, 0, "missing"), unlist(fit$raw_missing))
}
