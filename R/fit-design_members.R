# The parameter values that stand for a prior, and their neighbours, as src/design.cpp reads them.
# The most central value comes first, since the log ratios of a design are taken to it.
design_members <- function(model, prior, least = 1L, derivative = FALSE) {
  points <- prior_points(model, prior, max(member_count(model), least))
  rows <- central_first(points$at)
  at <- take_rows(points$at, rows)
  neighbours <- neighbouring_values(model, at, derivative)
  all <- bind_points(c(list(at), neighbours))
  members <- list(at = at, weights = points$weight[rows], parameters = length(neighbours))
  c(members, if (needs_nodes(model)) range_members(model, all) else finite_members(model, all))
}

# Fewer values where each is dear.
member_count <- function(model) {
  if (!needs_nodes(model)) {
    return(min(max(2e6 %/% cell_count(model$space), 24L), 256L))
  }
  if (model$kind != "family") {
    return(if (model$order > 0L) 16L else 32L * min(length(model$grid), 2L))
  }
  if (model$order > 0L) 96L else 40L * min(length(model$grid), 3L)
}

central_first <- function(at) {
  distances <- lapply(matrix_columns(grid_coordinates(at)), function(x) {
    (rank(x) - (length(x) + 1) / 2)^2
  })
  order(Reduce(`+`, distances))
}

finite_members <- function(model, at) {
  rows <- seq_len(nrow(at))
  # All the members at once could pass the limit on a table's size, where each share does not.
  shares <- split(rows, (rows - 1L) %/% member_count(model))
  log_p <- lapply(shares, function(rows) model_log_probabilities(model, take_rows(at, rows)))
  drop_null(list(log_p = do.call(cbind, log_p), graph = model$space$graph))
}

range_members <- function(model, at) {
  support <- model$space$support
  thetas <- model_thetas(model, at)
  members <- list(
    thetas = t(thetas), variables = variable_count(model), is_positive = model$kind == "family"
  )
  if (model$order > 0L) {
    return(c(members, list(transition = core_transition(model))))
  }
  family <- core_family(model)
  if (is_continuous(support)) {
    members$family <- family
  } else {
    members$nodes <- function(member, is_fine) {
      nodes <- core_nodes(family, thetas[member, ], if (is_fine) 1e-6 else 1e-3)
      if (is.null(nodes)) {
        abort_unintegrated(take_rows(at, member))
      }
      held <- nodes$mass > 1e-9 * max(nodes$mass, 0)
      list(points = do.call(rbind, nodes$points)[, held], mass = nodes$mass[held])
    }
  }
  if (model$kind != "family") {
    # A design needs no normalising constants, and each would cost an integral.
    members$log_kernel <- function(points, members) {
      evaluate_log_density(model, member_steps(points, model), take_rows(at, members))
    }
  }
  members
}

variable_count <- function(model) {
  length(region_variables(model$space$support)) * (model$order + 1L)
}

# From the core's points, which come one after another, to steps as statistics take them.
member_steps <- function(points, model) {
  if (!needs_nodes(model)) {
    return(cell_steps(model$space))
  }
  codes <- matrix_columns(matrix(points, ncol = variable_count(model), byrow = TRUE))
  if (model$order > 0L) codes else list(coded_points(codes, model$space$support))
}

# Raises the error for a `result` of the core that has failed.
check_members <- function(result, members) {
  if (is.null(result$failure)) {
    return(result)
  }
  abort_sanov(switch(result$failure,
    no_mass = c(
      "{.arg model} gives its support no probability at
       {parameter_labels(take_rows(members$at, result$member))}.",
      i = "Leave that value out, or give it no weight in {.arg prior}."
    ),
    zero_density = c(
      "The density of {.arg model} is zero at points that other values allow, for
       {describe_row(members$at, result$member)}.",
      i = "Log ratios must be finite: give a {.arg support} of points, or use {.fn statistic_bins}."
    ),
    no_difference = c(
      "{.arg model} has the same distribution at every value to which {.arg prior} gives weight.",
      i = "Give weight to at least two values that the data could tell apart."
    )
  ))
}
