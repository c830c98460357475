#' Fit each sample alone
#'
#' Where [sanov()] pools a list of sketches under one parameter value, this fits each by itself and
#' tabulates the results, ready for a random-effects meta-analysis such as
#' `metafor::rma(estimate, sei = std.error, data = )`.
#'
#' Estimates and standard errors are posterior means and standard deviations. They reflect the
#' prior wherever a study says little, as when it gives a median and nothing about spread, so read
#' the column `note` before passing them on.
#'
#' The studies are fitted side by side on the threads that `control` allows. A `prior`, density or
#' statistic that is an R function can only be called on one of them.
#'
#' @inheritParams sanov
#' @param data A list of sketches, such as [reported_summary()] makes from a data frame, or of
#'   anything else that [sanov()] takes as `data`. Its names, if any, label the studies.
#' @param derive `NULL`, or a function of the parameters that gives other quantities to estimate, as
#'   in [summary.sanov_fit()].
#' @param level A number between 0 and 1: the mass of the credible intervals.
#' @returns A data frame with a row for each study and each numeric parameter or derived quantity:
#'   * `study`: the study's name, or its position; `n`: its size;
#'   * `term`: the parameter or derived quantity;
#'   * `estimate`, `std.error`, `conf.low` and `conf.high`;
#'   * `yi` and `vi`: the estimate and its variance, under the names that metafor looks for;
#'   * `divergence`: the least `D` for that study;
#'   * `note`: the notes that printing its fit would show, or `""`.
#' @seealso `vignette("summaries")`
#' @examples
#' studies <- reported_summary(data.frame(
#'   study = c("A", "B", "C"), n = c(40, 25, 61),
#'   mean = c(12.3, NA, NA), sd = c(9.1, NA, NA),
#'   min = c(NA, 2, NA), q1 = c(NA, NA, 7), median = c(NA, 9, 11), q3 = c(NA, NA, 17),
#'   max = c(NA, 41, NA)
#' ))
#' model <- model_lognormal(meanlog = continuous(-2, 5), sdlog = continuous(0.1, 3))
#' each <- sanov_each(model, studies, derive = function(meanlog, sdlog) {
#'   list(log_mean = meanlog + sdlog^2 / 2)
#' })
#' each[each$term == "log_mean", c("study", "estimate", "std.error")]
#' @export
sanov_each <- function(model, data, prior = NULL, correction = "saddlepoint",
                       control = sanov_control(), derive = NULL, level = 0.95) {
  check_sweep_arguments(model, data, control)
  check_not_free_matrix(model)
  check_choice(correction, c("saddlepoint", "none"))
  interval_tails(level)
  if (is.character(derive)) {
    check_long_run(derive, model)
  } else if (!is.null(derive)) {
    check_function(derive)
  }
  if (inherits(data, "sanov_sketch")) {
    data <- list(data)
  }
  if (!rlang::is_bare_list(data) || length(data) == 0L) {
    abort_argument(data, "a list of sketches", "data", "For a data frame, use reported_summary().")
  }
  labels <- rlang::names2(data)
  studies <- list(data = unname(data), labels = labels, positions = seq_along(data))
  rows <- study_rows(studies, fit_plan(model, prior, correction, control), derive, level)
  unnamed <- which(!nzchar(labels))
  rows$study <- replace(labels, unnamed, unnamed)[rows$study]
  rows
}
