#' Fit each sample alone
#'
#' Where [sanov()] pools a list of sketches under one parameter value, this fits each by itself and
#' tabulates the results, ready for a random-effects meta-analysis such as
#' `metafor::rma(estimate, sei = std.error, data = )`.
#'
#' An estimate is a posterior median, and its standard error is half the width of the central 68%
#' interval. Neither follows the far tail, but both reflect the prior wherever a study says little,
#' so read the column `note` before passing them on. A study that cannot be fitted gets `NA`, and
#' the reason as its note. It is an error if none can be. On a grid, those quantiles are
#' interpolated. An event, or a parameter with fewer than five values, has its mean and SD instead.
#'
#' The studies are fitted side by side on the threads that `control` allows. A `prior`, density or
#' statistic that is an R function can only be called on one of them.
#'
#' @inheritParams sanov
#' @param data A [table of sketches][sketch_keys], such as [reported_summary()] makes from a data
#'   frame, or a list of anything that [sanov()] takes as `data`. Its names label the studies.
#' @param derive `NULL`, or other quantities to estimate, by name or as a function of the
#'   parameters: see [summary.sanov_fit()].
#' @param level A number between 0 and 1: the mass of the credible intervals.
#' @returns A data frame with a row for each study and each numeric parameter or derived quantity:
#'   * `study`: the study's name, or its position; then a table's other keys; `n`: its size;
#'   * `term`: the parameter or derived quantity;
#'   * `estimate`, `std.error`, `conf.low` and `conf.high`;
#'   * `yi` and `vi`: the estimate and its variance, under the names that metafor looks for;
#'   * `divergence`: the least `D` for that study;
#'   * `note`: the notes that printing its fit would show, or `""`.
#'
#'   It prints its main columns, and only the first rows if there are many. [as.data.frame()] shows
#'   everything.
#' @seealso `vignette("summaries")`
#' @examples
#' studies <- reported_summary(data.frame(
#'   study = c("A", "B", "C"), n = c(40, 25, 61),
#'   mean = c(12.3, NA, NA), sd = c(9.1, NA, NA),
#'   min = c(NA, 2, NA), q1 = c(NA, NA, 7), median = c(NA, 9, 11), q3 = c(NA, NA, 17),
#'   max = c(NA, 41, NA)
#' ))
#' each <- sanov_each(model_lognormal(), studies, derive = "mean")
#' each[each$term == "mean", c("study", "estimate", "std.error")]
#' @export
sanov_each <- function(model, data, prior = NULL, correction = "saddlepoint",
                       control = sanov_control(), derive = NULL, level = 0.95) {
  check_sweep_arguments(model, data, control)
  check_not_free_matrix(model)
  check_no_formulas(model)
  check_choice(correction, c("saddlepoint", "none"))
  interval_tails(level)
  if (!is_average(model)) {
    check_derive(derive, model)
  }
  keys <- if (is_table(data)) sketch_keys(data)
  if (inherits(data, c("sanov_sketch", "sanov_intervals", "Surv"))) {
    data <- list(data)
  }
  if (!(rlang::is_bare_list(data) || is_table(data)) || length(data) == 0L) {
    abort_argument(data, "a list of sketches", "data", "For a data frame, use reported_summary().")
  }
  is_labelled_by_key <- is_column_table(data) && "study" %in% names(keys)
  data <- as.list(data)
  labels <- if (is_labelled_by_key) as.character(keys$study) else rlang::names2(data)
  studies <- list(data = unname(data), labels = labels, positions = seq_along(data))
  rows <- if (is_average(model)) {
    settings <- list(prior = prior, correction = correction, control = control)
    averaged_rows(studies, model, settings, derive, level)
  } else {
    study_rows(studies, fit_plan(model, prior, correction, control), derive, level)
  }
  keys <- lapply(keys[names(keys) != "study"], `[`, rows$study)
  names(keys) <- utils::tail(make.unique(c(names(rows), names(keys)), sep = "_"), length(keys))
  unnamed <- which(!nzchar(labels))
  rows$study <- replace(labels, unnamed, unnamed)[rows$study]
  structure(new_data_frame(c(rows[1L], keys, rows[-1L])), class = c("sanov_each", "data.frame"))
}

#' @export
print.sanov_each <- function(x, digits = 3L, ...) {
  figures <- c(median = "estimate", sd = "std.error", lower = "conf.low", upper = "conf.high")
  if (!all(figures %in% names(x)) || nrow(x) == 0L || !all(vapply(x[figures], is.numeric, NA))) {
    return(NextMethod())
  }
  size <- if (nrow(x) > 60L) 20L else nrow(x) # A screen holds 60 rows.
  rows <- as.data.frame(x)[seq_len(size), ]
  values <- as.matrix(stats::setNames(rows[figures], names(figures)))
  rows[figures] <- matrix_columns(t(apply(values, 1L, format_row, digits)))
  is_hidden <- names(x) %in% c("yi", "vi", "divergence", "note") | duplicated(as.list(x))
  print(rows[!is_hidden], row.names = FALSE)
  noted <- sum(nzchar(x[["note"]]))
  writeLines(strwrap(c(
    if (size < nrow(x)) paste("and", format_count(nrow(x) - size), "more: see as.data.frame()"),
    if (any(is_hidden)) paste("Other columns:", toString(names(x)[is_hidden])),
    if (noted > 0L) paste0("Rows with a note: ", format_count(noted), ". Read the column `note`.")
  )))
  invisible(x)
}
