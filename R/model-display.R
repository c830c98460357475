# Evenly spaced points at which to show a model on an infinite support: they span most of the mass
# at the rows of `at` that have weight. The attribute "spacing" has each variable's (1 for points).
display_points <- function(model, at, weight = NULL) {
  if (!needs_nodes(model)) {
    return(support_points(model))
  }
  at <- take_rows(at, outermost_rows(at, weight))
  variables <- region_variables(model$space$support)
  quantiles <- if (model$order > 0L) {
    list(chain_outline(model, at, 20)$marginal)
  } else {
    model_quantiles(model, at, outline_scores)
  }
  count <- c(201L, 61L, 25L)[[sum(lengths(quantiles) > 0L) + model$order]]
  values <- Map(shown_values, variables, quantiles, count)
  spacing <- unlist(Map(function(x, variable) {
    if (is_continuous(variable) && length(x) > 1L) x[[2L]] - x[[1L]] else 1
  }, values, variables))
  structure(as_variables(cross_values(values, max_points, "support")), spacing = spacing)
}

# The weightiest row, and of those with some weight the first and last at each end of each column.
outermost_rows <- function(at, weight) {
  rows <- if (is.null(weight)) seq_len(nrow(at)) else which(weight > 0.02 * max(weight))
  places <- grid_coordinates(at)[rows, , drop = FALSE]
  ends <- lapply(matrix_columns(places), function(x) {
    c(range(which(x == min(x))), range(which(x == max(x))))
  })
  unique(c(which.max(weight), rows[c(1L, unlist(ends))]))
}

# `quantiles` have a row for each of `outline_scores`.
shown_values <- function(variable, quantiles, count) {
  if (!is_continuous(variable)) {
    return(variable)
  }
  if (all(is.na(quantiles))) {
    abort_sanov("The model has no probability at {.arg at}: choose other parameter values.")
  }
  middle <- rep(quantiles[3L, ], each = 2L)
  spread <- (quantiles[4L, ] - quantiles[2L, ]) / diff(outline_scores[c(2L, 4L)])
  # A heavy tail is cut short, or it would leave no room for the rest.
  limit <- rep(6 * spread + isTRUE(variable$whole), each = 2L)
  reach <- pmin(pmax(1.4 * (quantiles[c(1L, 5L), ] - middle), -limit), limit)
  ends <- pmin(pmax(range(middle + reach, na.rm = TRUE), variable$lower), variable$upper)
  if (isTRUE(variable$whole)) {
    return(seq(floor(ends[[1L]]), ceiling(ends[[2L]]), by = max(1, diff(ends) %/% count)))
  }
  # Midpoints, since a density may be infinite at an end.
  ends[[1L]] + diff(ends) * (seq_len(count) - 0.5) / count
}

# Densities (or probabilities of counts) with a row for each of `x`, or for a chain each pair of
# them, and the finite space that those rows make.
model_display <- function(model, at, x = NULL, weight = NULL) {
  if (is.null(x) && !needs_nodes(model)) {
    return(list(values = model_probabilities(model, at), space = model$space))
  }
  x <- if (is.null(x)) display_points(model, at, weight) else as_shown_points(x, model)
  space <- complete_space(x, model$order, "x", "Use fewer points.")
  size <- as.double(cell_count(space)) * nrow(at)
  check_size(size, max_table, "values", "at", "Ask for fewer parameter values at a time.")
  attr(x, "spacing") <- NULL
  log_values <- if (model$order == 0L) {
    model_log_density(model, x, at)
  } else if (needs_nodes(model)) {
    step_log_density(model, cell_steps(space), at)
  } else {
    table <- model_log_probabilities(model, at)
    table <- table[match_cells(cell_steps(space), model$space, "x"), , drop = FALSE]
    replace(table, is.na(table), -Inf)
  }
  list(values = exp(log_values), space = space)
}

as_shown_points <- function(x, model) {
  support <- model$space$support
  x <- align_variables(as_complete_points(x, "x"), support, "x")
  if (model$order > 0L) {
    x <- snap_points(x, support, "x")
  } else if (is_continuous(support)) {
    check_numbers(x)
  }
  x
}
