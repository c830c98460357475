#' Empirical distribution of values or transitions
#'
#' The type of a sample: Definitions 1 and 4 of Kulhavý and Hrnčíř. `NA` is dropped; in a chain it
#' splits the sequence.
#'
#' @param x Observations, as in [sketch()]: for a chain, a sequence or a list of sequences.
#' @param support The values that an observation can take, as in [model_iid()]. The default is a
#'   factor's levels, or else the sorted values of `x`.
#' @param order A whole number: 0 for the shares of values, 1 for those of transitions, and more
#'   for those of longer histories with their next value.
#' @returns Shares that sum to one. For order 0, a named vector. Otherwise a `[from, to]` matrix,
#'   with a row for each history (the latest value varying fastest) and a column for each next
#'   value; beyond four million entries it is a sparse matrix.
#' @seealso [relative_entropy()].
#' @examples
#' empirical_type(c(1, 1, 2, 2, 1, 2), support = 1:3)
#' empirical_type(c(1, 1, 2, 2, 1, 2), order = 1)
#' @export
empirical_type <- function(x, support = NULL, order = 0) {
  check_required(x)
  check_order(order)
  if (is.null(support) && is.factor(x)) {
    support <- restore_labels(setdiff(levels(x), NA))
  }
  if (!is.null(support)) {
    support <- as_finite_support(support)
  }
  data <- count_observations(x, order, support, "x")
  if (data$n == 0) {
    abort_sanov("{.arg x} has no type: give at least {order + 1} value{?s} in a row, with no NA.")
  }
  if (is.null(support)) {
    support <- new_tally(list(bind_points(data$steps)))$lags[[1L]]
  }
  space <- if (order == 0) new_space(support) else observed_space(data$steps, support, order)
  shares <- count_cells(data$steps, data$weights, space, "x") / data$n
  if (order == 0) rlang::set_names(shares, point_labels(support)) else cell_matrix(shares, space)
}

observed_space <- function(steps, support, order) {
  symbols <- NROW(support)
  check_size(symbols^order, max_transitions, "histories", "order", "Use a lower order.")
  keys <- step_keys(lapply(steps, match_points, support, "x"), symbols)
  keyed_space(support, order, sort(unique(keys)), sparse = symbols^(order + 1) > 4e6)
}
