# Where a chain goes in the long run: see src/core/transitions/long_run.h.

long_run_names <- c("stationary", "absorption")

# `p` has a row for each matrix and a column for each cell of `space`. The result is a list with a
# vector for each quantity of the `kinds` asked for.
long_run_columns <- function(kinds, space, p) {
  is_used <- colSums(p) > 0
  graph <- space$graph
  graph[c("from", "to")] <- lapply(graph[c("from", "to")], `[`, is_used)
  p <- p[, is_used, drop = FALSE]
  classes <- core_closed_classes(graph)
  states <- step_labels(state_lags(seq_len(graph$states), space))
  closed <- vapply(split(states[classes > 0L], classes[classes > 0L]), paste, "", collapse = "+")
  do.call(c, lapply(unique(kinds), function(kind) {
    if (kind == "stationary") {
      stationary_columns(graph, p, closed, space)
    } else {
      absorption_columns(graph, p, closed, states[classes == 0L])
    }
  }))
}

check_long_run <- function(derive, model) {
  if (length(derive) == 0L || !all(derive %in% long_run_names)) {
    abort_argument(derive, "a function, or for a chain \"stationary\" or \"absorption\"", "derive")
  }
  if (model$order == 0L || needs_nodes(model)) {
    abort_sanov(c(
      "{.code derive = \"{derive[[1]]}\"} needs a chain with finitely many states.",
      i = "Give {.arg derive} a function of the parameters."
    ))
  }
}

stationary_columns <- function(graph, p, closed, space) {
  if (length(closed) > 1L) {
    abort_sanov(c(
      "The chain has no one stationary distribution: it never leaves {format_values(closed)}.",
      i = "Use {.code derive = \"absorption\"} for the chance of ending in each."
    ))
  }
  # Above order 1, a point's share is that of the states in which it is the latest.
  points <- point_labels(space$support)
  latest <- rep_len(seq_along(points), graph$states)
  shares <- t(rowsum(t(core_long_run(graph, p, TRUE)), latest))
  rlang::set_names(matrix_columns(shares), paste0("stationary.", points))
}

absorption_columns <- function(graph, p, closed, transient) {
  if (length(transient) == 0L) {
    abort_sanov(c(
      "The chain has no absorption probabilities: it can return to every state that it leaves.",
      i = "In {.fn model_transitions}, an absorbing state is {.arg allowed} to follow only itself."
    ))
  }
  names <- paste0("absorption.", rep(transient, each = length(closed)), "->", closed)
  rlang::set_names(matrix_columns(core_long_run(graph, p, FALSE)), names)
}
