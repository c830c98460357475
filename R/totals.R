# The integral of a user's density over an infinite support, for many parameter values at once.

# In logs, for each row of `at`. Values that shared nodes serve badly get nodes of their own. A
# `memory`, if given, is an environment that keeps the latest nodes for the next call.
function_log_totals <- function(model, at, memory = NULL) {
  totals <- numeric(nrow(at))
  left <- seq_len(nrow(at))
  nodes <- memory$nodes
  while (length(left) > 0L) {
    own <- NULL
    if (is.null(nodes)) {
      nodes <- model_nodes(model, take_rows(at, left))
      nodes$divided <- divide_at_jumps(nodes)$model
      own <- nodes$guides$rows[[1L]]
      if (!is.null(memory)) memory$nodes <- nodes
    }
    settled <- logical(length(left))
    for (batch in row_batches(length(left), max(1, 2^19 %/% cell_count(nodes$model$space)))) {
      found <- totals_on_nodes(model, nodes, take_rows(at, left[batch]))
      totals[left[batch]] <- found$totals
      settled[batch] <- found$settled
    }
    left <- left[!replace(settled, own, TRUE)]
    nodes <- NULL
  }
  # With no mass at all the density stays zero.
  replace(totals, totals == -Inf, 0)
}

remembering_nodes <- function(model) {
  model$memory <- new.env(parent = emptyenv())
  model
}

# The log `totals`, and whether each has `settled`.
totals_on_nodes <- function(model, nodes, at) {
  log_masses <- function(on) {
    evaluate_log_density(model, cell_steps(on$space), at) + on$nodes$log_weight
  }
  table <- log_masses(nodes$model)
  totals <- column_log_sums(table)
  mass <- exp(table - rep(totals, each = nrow(table)))
  mass[is.na(mass)] <- 0
  errors <- total_errors(nodes, mass)
  settled <- errors < nodes$accepted
  if (cell_count(nodes$divided$space) > nrow(table)) {
    totals <- column_log_sums(log_masses(nodes$divided))
  }
  axis <- nodes$axes[[1L]]
  if (length(nodes$axes) == 1L && !axis$whole) {
    # A jump can hide between a panel's last node and its end.
    is_covered <- colSums(edge_mass(nodes, 1L, mass)) < nodes$accepted / 2 & totals > -Inf
    rough <- which(is_covered & (errors > nodes$tolerance | axis$has_jumps))
    factors <- divide_by_value(model, nodes, take_rows(at, rough), totals[rough])$totals
    totals[rough] <- totals[rough] + ifelse(is.na(factors), 0, log(factors))
    settled[rough] <- !is.na(factors) | settled[rough]
  }
  list(totals = totals, settled = settled)
}
