#' The whole type
#'
#' The share of each point of a model's support or, for a chain, of each transition that some
#' parameter value allows. It loses nothing: the posterior is exact, and is found in closed form.
#'
#' @param model A model on a finite support, of independent data or of a chain.
#' @returns A statistic of the model's order, of class `sanov_statistic`.
#' @seealso [reported_counts()] for data that are already counted, and [empirical_type()].
#' @examples
#' model <- model_binomial(size = 3, prob = seq(0.1, 0.9, by = 0.1))
#' sketch(c(0, 2, 2, 3), statistic_type(model))
#' @export
statistic_type <- function(model) {
  check_model(model)
  check_has_states(model)
  if (needs_nodes(model)) {
    abort_sanov(c(
      "{.arg model} is on {describe_support(support_points(model))}, so its type has no end.",
      i = "Give the model a {.arg support} of points, or use {.fn statistic_bins}.",
      i = "For the exact posterior, give {.fn sanov} the observations themselves."
    ))
  }
  type_statistic(model$space)
}

# A `positional` type came from counts with no names, which follow the order of a model's support.
type_statistic <- function(space, positional = FALSE) {
  new_statistic(list(list(kind = "type", space = space, positional = positional)), space$order)
}

type_kind <- function() {
  list(
    describe = function(part) paste("The type on", describe_support(part$space$support)),
    size = function(part) cell_count(part$space),
    names = function(part) step_labels(cell_steps(part$space)),
    values = function(part, steps, arg) type_values(part, locate_cells(steps, part$space, arg)),
    on_cells = type_on_cells,
    summarise = summarise_shares,
    pool = pool_bounds,
    select = select_by_position
  )
}

is_whole_type <- function(part) {
  part$kind == "type" && is.null(part$keep)
}

type_values <- function(part, cells) {
  keep_components(new_grouping(cells, cell_count(part$space)), part$keep)
}

type_on_cells <- function(part, fact, space) {
  if (identical(space, part$space)) {
    return(type_values(part, seq_len(cell_count(space))))
  }
  if (part$positional) {
    check_positional(NROW(part$space$support), NROW(space$support), "counts")
    part$space$support <- space$support
  }
  # The type's cells are looked up in the model's, whose spacing sets the tolerance.
  own <- match_cells(cell_steps(part$space), space, "data")
  grouping <- type_values(part, match(seq_len(cell_count(space)), own))
  check_reachable(grouping, fact, part_names(part), is_transition = space$order > 0L)
  grouping
}

check_positional <- function(count, expected, arg) {
  if (count != expected) {
    abort_sanov(c(
      "{.arg {arg}} has no names and covers {count} value{?s}, but the model has {expected}.",
      i = "Name the values, or give all of them in the order of the support."
    ))
  }
}

# The fact of `part`, reordered for `target` if both are whole types on the same cells; else NULL.
reorder_type <- function(part, fact, target) {
  if (!is_whole_type(part) || !is_whole_type(target) || part$positional || target$positional) {
    return(NULL)
  }
  cells <- match_cells(cell_steps(target$space), part$space, "y")
  if (!anyNA(cells) && length(cells) == length(fact$lower)) select_bounds(fact, cells)
}
