#' Add data to a sketch
#'
#' The result is the sketch that all the data at once would have given, up to rounding, however
#' they were cut into chunks. The new data are read with the settings that [sketch()] was given.
#'
#' A chain goes on from its last state, so the step across the border counts, and each group of
#' `group_by` goes on from its own. A list holds new sequences, and so does anything after a
#' [merge()][merge.sanov_sketch]. Beyond 1,000 groups, chunks must come sorted by group.
#'
#' With forgetting, the new data discount the old, so chunks must come in order of time. The
#' sequences of a list and new groups run beside the old data instead. To let a new sequence
#' discount the old ones, begin it with `NA`.
#'
#' @param object A sketch.
#' @param x More data, in any form that [sketch()] takes.
#' @param column,order_by,group_by,weights As in [sketch()], for these data only. The default is the
#'   columns that `sketch()` was given by name.
#' @param wide `TRUE` or `FALSE`: whether `x` has a row for each sequence, as in [sketch()].
#' @param ... Must be empty.
#' @returns A sketch.
#' @examples
#' stream <- sketch(NULL, statistic_moments(2), forget = 0.95)
#' for (flow in Nile) stream <- update(stream, flow)
#' stream
#'
#' changed <- statistic(function(from, to) cbind(changed = from != to), order = 1)
#' update(sketch(c("dry", "dry"), changed), "wet")
#' @importFrom stats update
#' @export
update.sanov_sketch <- function(object, x, column = NULL, order_by = NULL, group_by = NULL,
                                weights = NULL, wide = FALSE, ...) {
  updated <- if (nargs() == 2L && !missing(x)) add_one(object, x)
  if (!is.null(updated)) {
    return(updated)
  }
  check_required(x)
  check_flag(wide)
  settings <- updated_settings(object, x, column, order_by, group_by, weights, ...)
  if (wide) add_rows(object, x, settings) else add_data(object, x, settings)
}

updated_settings <- function(sketch, x, column = NULL, order_by = NULL, group_by = NULL,
                             weights = NULL, ...) {
  check_dots_empty(...)
  if (inherits(x, c("sanov_sketch", "sanov_table"))) {
    abort_argument(x, "observations", "x", "To pool two sketches, use merge().")
  }
  settings <- sketch$settings
  if (is.null(colnames(x)) && !is.list(x)) {
    settings$column <- NULL
  }
  given <- list(column = column, order_by = order_by, group_by = group_by, weights = weights)
  settings[names(drop_null(given))] <- drop_null(given)
  check_settings(settings, sketch$statistic$order)
  settings
}

add_data <- function(sketch, x, settings) {
  if (is.null(x)) {
    return(sketch)
  }
  if (inherits(x, "tbl_lazy")) {
    return(add_table(sketch, x, settings))
  }
  check_ungrouped(x, settings$group_by, "x")
  check_data_not_kept(sketch$statistic, x)
  load_classes(x)
  if (!can_be_cut(sketch, x, settings)) {
    return(add_chunk(sketch, x, settings))
  }
  scanned <- add_scanned(sketch, x, settings)
  if (is.null(scanned)) add_in_chunks(sketch, x, settings) else scanned
}

add_chunk <- function(sketch, x, settings) {
  add_observations(sketch, read_chunk(sketch, x, settings))
}

read_chunk <- function(sketch, x, settings) {
  read_observations(x, sketch$statistic$order, sketch_support(sketch), settings, sketch$tails)
}

add_observations <- function(sketch, data) {
  add_batch(sketch, data, if (data$n > 0) summarise_steps(sketch, data))
}

summarise_steps <- function(sketch, data) {
  Map(function(part, fact) {
    part <- lend_ranks(part, if (is.null(data$ranks)) fact$ranks else data$ranks)
    part_kind(part)$summarise(part, data$steps, data$weights)
  }, sketch$statistic$parts, sketch$facts)
}

# `batch` has the counts, ends and tails that read_observations() gives.
add_batch <- function(sketch, batch, facts) {
  ends <- if (batch$n + batch$gaps > 0) batch$ends
  added <- new_sketch(
    sketch$statistic, batch$n, facts, ends, batch$missing, batch$gaps, batch$squares
  )
  earlier <- age_sketch(reopen_ends(sketch, batch$resumed), batch$age)
  pooled <- pool_sketches(list(earlier, added))
  pooled["tails"] <- list(batch$tails)
  without_masked_variables(list(pooled))[[1L]]
}
