# Refines a plan's nodes until they integrate the guides' densities and the distributions that
# minimise their divergence, or until its budget of panels is spent.

most_rounds <- 30L

refine_nodes <- function(plan) {
  settled <- NULL
  for (round in seq_len(most_rounds)) {
    nodes <- onto_flat_face(solve_guides(lay_nodes(plan)))
    if (misses_sketch(nodes)) {
      plan <- reach_sketch(plan, nodes)
      if (!is.null(plan$shares)) {
        nodes$constraints <- plan$shares
        return(nodes)
      }
    } else {
      settled <- nodes
      plan <- improve_plan(plan, nodes)
    }
    if (plan$passes < 0L || identical(axis_layouts(plan$axes), axis_layouts(nodes$axes))) {
      break
    }
  }
  if (is.null(settled)) nodes else if (plan$model$order > 0L) finish_chain(settled) else settled
}

improve_plan <- function(plan, nodes) {
  plan$passes <- plan$passes - 1L
  if (plan$passes < 0L) {
    return(plan)
  }
  restarted <- if (plan$model$order > 0L) restart_chain(plan, nodes)
  plan$restarts <- 0L
  if (is.null(restarted)) improve_axes(plan, nodes) else restarted
}

axis_layouts <- function(axes) {
  lapply(axes, `[`, c("breaks", "cut", "atoms"))
}

# Nodes for a model alone, with the error below which they can be `accepted` for another value.
model_nodes <- function(model, at, weight = NULL) {
  nodes <- refine_nodes(new_node_plan(NULL, model, choose_guides(model, at, weight, 0L), 1L))
  best <- exp(nodes$log_p[, 1L, drop = FALSE])
  # Several variables may have run out of panels before the tolerance was met.
  nodes$accepted <- max(100 * nodes$tolerance, min(10 * total_errors(nodes, best), 1e-3))
  nodes
}

# "Nodes" are a plan with the `rules` of its axes, whose model is their stand-in.
lay_nodes <- function(plan) {
  rules <- lapply(plan$axes, function(axis) add_atoms(axis_rule(axis, plan$size), axis$atoms))
  is_line <- length(rules) == 1L
  crossed <- function(values) if (is_line) values else cross_values(values, max_nodes, "support")
  points <- if (is_line) rules[[1L]]$x else crossed(lapply(rules, `[[`, "x"))
  log_weight <- Reduce(`+`, crossed(lapply(rules, function(rule) log(rule$weight))))
  plan$rules <- rules
  nodes <- on_points(plan, points, log_weight)
  nodes$model$nodes$reach <- if (is_line && plan$model$order == 0L) range(plan$axes[[1L]]$breaks)
  if (plan$has_slivers && !is.null(plan$sketch)) {
    nodes$model$nodes$slivers <- find_slivers(plan$axes[[1L]], rules[[1L]])
  }
  nodes
}

on_points <- function(plan, points, log_weight) {
  nodes <- plan
  nodes$model <- stand_in(plan$model, points, log_weight)
  if (plan$model$order > 0L) {
    nodes$constraints <- chain_constraints(plan, nodes$model)
  } else if (!is.null(plan$sketch)) {
    inside <- Reduce(`&`, Map(within_cut, plan$axes, variables_of(points)))
    nodes$constraints <- without_dwarfing(
      restrict(sample_constraints(plan$sketch, nodes$model), inside)
    )
  }
  nodes
}

max_nodes <- 5e6

add_atoms <- function(rule, atoms) {
  for (field in names(atoms)) {
    rule[[field]] <- c(rule[[field]], atoms[[field]])
  }
  rule
}

within_cut <- function(axis, x) {
  if (is.null(axis$cut)) rep(TRUE, length(x)) else x > axis$cut[1] & x < axis$cut[2]
}

# Adds to where the data cannot have been, which includes where a built-in statistic overflows.
restrict <- function(constraints, allowed) {
  if (!all(is.finite(constraints$h))) {
    allowed <- allowed & is.finite(rowSums(constraints$h))
    constraints$h[!allowed, ] <- 0
  }
  if (!all(allowed)) {
    before <- constraints$allowed
    constraints$allowed <- if (is.null(before)) allowed else allowed & before
  }
  constraints
}

# Adds the guides' `log_p`, and as `tilted` the minimising `mass` of the leading ones (its
# `columns`) that have one.
solve_guides <- function(nodes) {
  nodes$log_p <- log_p <- model_log_probabilities(nodes$model, nodes$guides$at)
  constraints <- nodes$constraints
  leads <- if (!is.null(constraints)) seq_len(nodes$guides$leads) else integer()
  mass <- if (is.null(constraints$h)) {
    vapply(leads, function(column) spread_shares(constraints, log_p[, column]), log_p[, 1L])
  } else {
    source <- list(table = log_p, columns = leads, normalised = TRUE)
    source$graph <- nodes$model$space$graph
    core_minimisers(source, constraints, 1e-6)
  }
  dim(mass) <- c(nrow(log_p), length(leads))
  solved <- which(!is.na(mass[1L, ]))
  nodes$tilted <- list(mass = mass[, solved, drop = FALSE], columns = solved)
  nodes
}

spread_shares <- function(constraints, log_p) {
  group <- constraints$group
  largest <- as.vector(tapply(log_p, factor(group, seq_along(constraints$share)), max))
  p <- exp(log_p - largest[group])
  p[is.na(p)] <- 0
  total <- sum_by(p, group, length(largest))
  replace(p * (constraints$share / total)[group], p == 0, 0)
}

improve_axes <- function(plan, nodes) {
  tilted <- nodes$tilted
  importance <- plan$guides$importance
  p <- exp(nodes$log_p)
  if (plan$model$order > 0L) {
    p <- p * state_shares(nodes$model$space, tilted$mass[, 1L])[nodes$model$space$graph$from]
  }
  p <- p * rep(importance, each = nrow(p))
  spread <- weigh_by_spread(tilted$mass, nodes$constraints) *
    rep(importance[tilted$columns], each = nrow(p))
  if (plan$model$order > 0L) {
    # The same nodes must integrate over `from` as well as over `to`.
    states <- nodes$model$space$graph$states
    spread <- cbind(spread, spread[t(matrix(seq_len(nrow(p)), states)), ])
    # Unknown ends settle on the outermost nodes, however far out those are.
    spread <- spread * is.null(nodes$constraints$ends$sequences)
  }
  mass <- cbind(p, spread)
  for (k in range_axes(plan$axes)) {
    axis <- plan$axes[[k]]
    errors <- axis_errors(nodes, k, mass)
    worst <- errors[cbind(seq_len(nrow(errors)), max.col(errors, "first"))]
    room <- plan$budget + axis$free_panels - length(worst)
    # With few panels left, spend them on the worst errors alone.
    poor <- which(worst > max(plan$tolerance, 1e-4 * max(worst) * (room < length(worst))))
    if (length(poor) > room) {
      poor <- poor[order(worst[poor], decreasing = TRUE)[seq_len(max(room, 0))]]
    }
    axis <- split_panels(axis, poor)
    plan$axes[[k]] <- follow_tails(axis, plan, nodes, k, p, spread)
  }
  plan
}

# Each minimising distribution times a function that is large and rough where the statistic is,
# since its means and covariance must be right too.
weigh_by_spread <- function(mass, constraints) {
  h <- constraints$h
  if (is.null(h)) {
    return(mass)
  }
  means <- crossprod(mass, h)
  is_empty <- which(mass == 0)
  weighted <- mass
  for (j in seq_len(ncol(h))) {
    squares <- mass * (h[, j] - rep(means[, j], each = nrow(h)))^2
    squares[is_empty] <- 0
    variances <- .colSums(squares, nrow(mass), ncol(mass))
    variances[variances <= 1e-200] <- Inf
    weighted <- weighted + squares / rep(variances * ncol(h), each = nrow(h))
  }
  weighted
}

# `mass` with a row for each node of axis `k`, and the other variables' nodes in its columns.
along_axis <- function(nodes, k, mass) {
  sizes <- lengths(lapply(nodes$rules, `[[`, "x"))
  if (k > 1L) {
    dim(mass) <- c(prod(sizes[seq_len(k - 1L)]), sizes[[k]], length(mass) / prod(sizes[seq_len(k)]))
    mass <- aperm(mass, c(2L, 1L, 3L))
  }
  dim(mass) <- c(sizes[[k]], length(mass) / sizes[[k]])
  mass
}

# Adds up the columns of `values` that came from the same one of `count` columns.
sum_lines <- function(values, count) {
  lines <- ncol(values) / count
  if (lines == 1) values else t(rowsum(t(values), rep(seq_len(count), each = lines)))
}

axis_errors <- function(nodes, k, mass) {
  lines <- along_axis(nodes, k, mass)
  sum_lines(panel_errors(nodes$axes[[k]], nodes$rules[[k]], lines), ncol(mass))
}

# The likely error of each column's integral, with what may lie beyond the nodes.
total_errors <- function(nodes, mass) {
  ranges <- range_axes(nodes$axes)
  Reduce(`+`, lapply(ranges, function(k) {
    colSums(axis_errors(nodes, k, mass)) + colSums(edge_mass(nodes, k, mass))
  }), as.double(colSums(mass) == 0))
}
