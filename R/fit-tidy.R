#' A fit as tidy tables
#'
#' Methods for `generics::tidy()` and `generics::glance()`, which broom also exports. They appear
#' when generics is loaded.
#'
#' @param x A fit from [sanov()].
#' @param conf.int `TRUE` or `FALSE`: whether to give credible intervals.
#' @param conf.level A number between 0 and 1: the mass that an interval holds.
#' @inheritParams summary.sanov_fit
#' @param ... Ignored, since callers of these generics pass their own arguments to every method.
#' @return `tidy()`: a data frame with a row for each numeric parameter and derived quantity: its
#'   `term`, posterior mean `estimate`, standard deviation `std.error`, `conf.low` and `conf.high`.
#'   Where the far tail sets a mean or SD, the row has the median and half the width of the central
#'   68% interval instead.
#'
#'   `glance()`: a data frame of one row, with the least `divergence`; the `statistic`, `df` and
#'   `p.value` of [misfit()]; the `log_evidence`; and `nobs`. Use [compare_fits()] to weigh models,
#'   as it checks that their evidence is on one scale. It is `NA` under an improper prior, for an
#'   average of families, and for a sampled transition matrix.
#' @seealso [as_draws.sanov_fit()] for draws.
#' @examples
#' fit <- sanov(model_poisson(continuous(0, 10)), sketch(discoveries, statistic_moments(2)))
#' if (requireNamespace("generics", quietly = TRUE)) {
#'   print(generics::tidy(fit, derive = function(lambda) list(none = exp(-lambda))))
#'   print(generics::glance(fit))
#' }
#' @name tidy.sanov_fit
NULL

# nolint start: object_name_linter.

#' @rdname tidy.sanov_fit
#' @exportS3Method generics::tidy
tidy.sanov_fit <- function(x, conf.int = TRUE, conf.level = 0.95, derive = NULL, ...) {
  check_flag(conf.int)
  check_number(conf.level, min = 0, max = 1)
  estimates <- if (is_transition_fit(x) || is_regression(x)) {
    summary(x, derive, conf.level)$estimates
  } else {
    with_stable_moments(fit_estimates(x, derive, conf.level))
  }
  columns <- c(term = "parameter", estimate = "mean", std.error = "sd")
  if (conf.int) {
    columns <- c(columns, conf.low = "lower", conf.high = "upper")
  }
  stats::setNames(estimates[columns], names(columns))
}

#' @rdname tidy.sanov_fit
#' @exportS3Method generics::glance
glance.sanov_fit <- function(x, ...) {
  if (is_regression(x)) {
    return(data.frame(
      nobs = nobs(x), groups = sum(x$samples$n > 0), rhat = x$sampling$r_hat, ess = x$sampling$size
    ))
  }
  test <- misfit(x)
  has_evidence <- is.null(x[["sampling"]]) && !is_average(x) &&
    !has_improper_prior(x$model, x$user_prior)
  evidence <- if (has_evidence) fit_evidence(x, on_lattice = !needs_nodes(x$model))
  data.frame(
    divergence = least_distances(list(likeliest_fit(x)), list(test))$least,
    statistic = unname(test$statistic), df = unname(test$parameter), p.value = test$p.value,
    log_evidence = c(evidence$log_evidence, NA_real_)[[1L]], nobs = nobs(x)
  )
}

# nolint end
