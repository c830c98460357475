# The parameter values that stand for a prior, and their neighbours, as src/design.cpp reads them.
design_members <- function(model, prior, least = 1L, derivative = FALSE) {
  points <- prior_points(model, prior, max(member_count(model), least))
  neighbours <- neighbouring_values(model, points$at, derivative)
  spares <- spare_anchors(model, points$at)
  at <- bind_points(c(list(points$at), neighbours, spares))
  members <- list(
    at = at, weights = points$weight, parameters = length(neighbours),
    spares = seq_len(nrow(at))[-seq_len(nrow(points$at) * (length(neighbours) + 1L))]
  )
  c(members, if (needs_nodes(model)) range_members(model, at) else finite_members(model, at))
}

# A prior that is even over a wide range of a shape or a scale leaves out its small orders of
# magnitude, whose log densities may serve best. A user's density need not be valid there.
spare_anchors <- function(model, at) {
  ranges <- Filter(function(range) {
    !range$log && range$lower >= 0 && !is_open(range)
  }, continuous_parameters(model))
  if (length(ranges) == 0L || model$kind != "family" || !needs_nodes(model)) {
    return(list())
  }
  at <- take_rows(at, seq(1L, nrow(at), by = 2L))
  lapply(names(ranges), function(name) {
    range <- ranges[[name]]
    orders <- continuous(max(range$lower, least_spare_share * range$upper), range$upper, log = TRUE)
    at[[name]] <- range_values(orders, range_positions(range, at[[name]]))
    at
  })
}

least_spare_share <- 1e-5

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
