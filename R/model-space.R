# A space is a support, an order and, for a chain, the graph of its possible transitions. Its
# cells are the support's points, or those transitions. Above order 1 a state is a tuple of points,
# numbered with the latest varying fastest.
#
# "Steps" are observations in the form that statistics take: a list of the current values, then
# those at lag 1, 2, ..., `order`. Independent data have the current values alone.

new_space <- function(support, order = 0L, graph = NULL, sparse = FALSE) {
  list(support = support, order = as.integer(order), graph = graph, sparse = sparse)
}

# The space in which every point may follow every state.
complete_space <- function(support, order, ...) {
  if (order == 0L) {
    return(new_space(support))
  }
  if (is_infinite_support(support)) {
    if (order > 1L || !is_continuous(support)) {
      abort_sanov(c(
        "A chain on a continuous support must have one variable and {.arg order} 1.",
        i = "Give the support as points, such as {.code seq(-5, 5, by = 0.5)}."
      ))
    }
    if (isTRUE(support$whole)) {
      abort_whole_numbers("The support of a chain", "Give its states as points, such as 0:50.")
    }
    return(new_space(support, order))
  }
  check_transition_count(support, order, ...)
  symbols <- NROW(support)
  states <- seq_len(symbols^order)
  new_space(support, order, list(
    states = length(states), from = rep.int(states, rep.int(symbols, length(states))),
    to = rep.int(states, symbols)
  ))
}

check_transition_count <- function(
    support, order, arg = "support",
    advice = "Use fewer points, or give model_table() sparse matrices.") {
  if (order > 0L && !rlang::is_bare_list(support) && !is_infinite_support(support)) {
    check_size(NROW(support)^(order + 1), max_transitions, "transitions", arg, advice)
  }
}

# The space of the transitions whose cell_keys() are `keys`, in increasing order.
keyed_space <- function(support, order, keys, sparse = FALSE) {
  symbols <- NROW(support)
  # These are exact for whole numbers below 2^53, and several times faster than %/% and %%.
  from <- floor((keys - 1) / symbols)
  to <- (keys - 1) - symbols^order * floor((keys - 1) / symbols^order)
  graph <- list(
    states = as.integer(symbols^order), from = as.integer(from + 1), to = as.integer(to + 1)
  )
  new_space(support, order, graph, sparse)
}

cell_count <- function(space) {
  if (space$order == 0L) NROW(space$support) else length(space$graph$from)
}

# The support point at which each cell arrives.
cell_symbols <- function(space) {
  to <- space$graph$to
  if (space$order == 1L) to else rep_len(seq_len(NROW(space$support)), space$graph$states)[to]
}

transition_keys <- function(state, symbol, symbols) {
  (state - 1) * symbols + symbol
}

cell_keys <- function(space) {
  transition_keys(space$graph$from, cell_symbols(space), NROW(space$support))
}

# The number of the tuple whose points have these indices, latest first.
tuple_states <- function(indices, symbols) {
  Reduce(function(latest, earlier) latest + symbols * (earlier - 1), indices, right = TRUE)
}

state_lags <- function(states, space) {
  symbols <- NROW(space$support)
  lapply(seq_len(space$order) - 1L, function(lag) {
    take_rows(space$support, (states - 1L) %/% symbols^lag %% symbols + 1L)
  })
}

# States as a user gives them: above order 1, a column for each lag, or one state as a vector.
as_lags <- function(states, order, arg) {
  if (order > 1L && is.atomic(states) && is.null(dim(states))) {
    states <- t(as_points(states, arg))
  }
  states <- as_complete_points(states, arg)
  if (order == 1L) {
    return(list(states))
  }
  if (NCOL(states) != order) {
    abort_argument(states, paste("a matrix of", order, "columns, the latest value first"), arg)
  }
  unname(as.list(states))
}

cell_steps <- function(space) {
  if (!is.null(space$steps)) {
    return(space$steps)
  }
  if (space$order == 0L) {
    return(list(space$support))
  }
  lags <- take_steps(state_lags(seq_len(space$graph$states), space), space$graph$from)
  c(list(take_rows(space$support, cell_symbols(space))), lags)
}

take_steps <- function(steps, rows) {
  lapply(steps, take_rows, rows)
}

# Steps as the leading arguments of a user's function: `x`, or `from` and `to`.
step_arguments <- function(steps) {
  if (length(steps) <= 2L) {
    return(rev(steps))
  }
  if (is.data.frame(steps[[1L]])) {
    abort_sanov(c(
      "A chain of several variables must have {.arg order} 1, not {length(steps) - 1}.",
      i = "Combine the variables into one label, for example with {.fn paste}."
    ))
  }
  list(do.call(cbind, steps[-1L]), steps[[1L]])
}

step_labels <- function(steps) {
  do.call(paste, c(lapply(rev(steps), point_labels), sep = " -> "))
}

step_label <- function(steps, row) {
  step_labels(take_steps(steps, row))
}

step_keys <- function(indices, symbols) {
  transition_keys(tuple_states(indices[-1L], symbols), indices[[1L]], symbols)
}

# The cell of each step, or NA.
match_cells <- function(steps, space, arg) {
  indices <- lapply(steps, match_points, space$support, arg)
  if (space$order == 0L) {
    return(indices[[1L]])
  }
  keys <- step_keys(indices, NROW(space$support))
  complete <- cell_count(space) == NROW(space$support)^(space$order + 1)
  if (complete) as.integer(keys) else match(keys, cell_keys(space))
}

# As match_cells(), but a step that is no cell is an error.
locate_cells <- function(steps, space, arg) {
  cells <- match_cells(steps, space, arg)
  if (anyNA(cells)) {
    lapply(steps, locate_points, space$support, arg)
    abort_impossible_step(step_label(steps, which(is.na(cells))[[1L]]), arg)
  }
  cells
}

abort_impossible_step <- function(label, arg) {
  abort_sanov(c(
    "{.arg {arg}} holds the transition {.val {label}}, which no parameter value allows.",
    i = "Give it a positive probability, and check that matrices are {.code [from, to]}."
  ))
}

count_cells <- function(steps, weights, space, arg) {
  core_tabulate(locate_cells(steps, space, arg), cell_count(space), weights)
}

# A chain's values by cell as a matrix, with a row for each state and a column for each next point.
cell_matrix <- function(values, space) {
  states <- space$graph$states
  labels <- list(
    from = step_labels(state_lags(seq_len(states), space)), to = point_labels(space$support)
  )
  if (space$sparse) {
    check_installed("Matrix", "for sparse matrices")
    return(Matrix::sparseMatrix(
      space$graph$from, cell_symbols(space), x = values, dims = unname(lengths(labels)),
      dimnames = labels
    ))
  }
  result <- matrix(0, states, NROW(space$support), dimnames = labels)
  result[cbind(space$graph$from, cell_symbols(space))] <- values
  result
}

describe_order <- function(order) {
  if (order == 0L) "independent data" else paste("a chain of order", order)
}
