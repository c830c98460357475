# A stand-in is a model on finitely many points of an infinite support, which it keeps in `nodes`
# with the points' log weights. With no weights it gives the density itself at each point.

stand_in <- function(model, points, log_weight) {
  support <- model$space$support
  model$nodes <- list(support = support, log_weight = log_weight)
  if (model$order > 0L) {
    model$nodes$log_weight <- rep(log_weight, length(points))
  }
  model$space <- complete_space(points, model$order)
  model$space$is_continuous <- !isTRUE(support$whole)
  if (model$kind == "family") {
    model$source$x <- points
    model$source$graph <- model$space$graph
  }
  model
}

# A chain's stand-in with other `cells`: each goes `from` a state `to` a state, but is evaluated at
# the next value `x`, and has a `weight`.
with_cells <- function(model, cells) {
  model$space$graph[c("from", "to")] <- cells[c("from", "to")]
  model$space$steps <- list(cells$x, model$space$support[cells$from])
  model$nodes$log_weight <- log(cells$weight)
  if (model$kind == "family") {
    model$source$graph <- model$space$graph
    model$source$next_values <- cells$x
  }
  model
}

model_at_points <- function(model, points) {
  stand_in(model, points, NULL)
}

without_nodes <- function(model) {
  model$space <- new_space(model$nodes$support, model$order)
  model$nodes <- NULL
  model
}

# In batches, since some of these sources hold a table.
map_node_sources <- function(model, source, f) {
  theta <- source$theta
  has_table <- !is.null(model$intervals) || !is.null(model$nodes$slivers) || model$order > 0L
  size <- if (has_table) max(1, 2^19 %/% length(source$x)) else 2^22
  lapply(row_batches(nrow(theta), size), function(rows) {
    source$theta <- theta[rows, , drop = FALSE]
    f(node_source(model, source), rows)
  })
}

# The core's source for a family's stand-in, whose `theta` is filled in.
node_source <- function(model, source) {
  support <- model$nodes$support
  if (!is.null(model$intervals)) {
    distribution <- as_distribution(source$family, source$theta)
    table <- interval_log_mass(distribution, model$intervals$from, model$intervals$to)
    return(list(table = table, columns = seq_len(ncol(table)), normalised = FALSE))
  }
  source$log_weight <- model$nodes$log_weight
  source$exact <- is.null(source$log_weight)
  from <- if (model$order > 0L) source$x
  # Only normal noise is integrated so well that any shortfall in a row is mass off the nodes.
  if (is.null(from) || source$family == "normal") {
    source$log_constant <- family_log_constants(source$family, source$theta, support, from)
  }
  if (!is.null(model$nodes$slivers)) {
    return(fill_slivers(source, model$nodes$slivers))
  }
  if (!is.null(model$nodes$reach)) {
    reach <- model$nodes$reach
    source$log_reached <- truncated_log_mass(source, reach[[1L]], reach[[2L]])[1L, ]
  }
  source
}

# The log probability of each interval (the rows) under a source's family, cut to its support.
truncated_log_mass <- function(source, from, to) {
  distribution <- as_distribution(source$family, source$theta)
  truncation <- source$log_constant - range_log_constant(distribution)
  interval_log_mass(distribution, from, to) + rep(truncation, each = length(from))
}

# A pole can hold much of a family's mass nearer to an end of the range than any double. So a panel
# there that is too narrow for its nodes to differ gets its mass from the distribution function.
find_slivers <- function(axis, rule) {
  last <- length(axis$breaks)
  ends <- list(from = axis$breaks[c(1L, last - 1L)], to = axis$breaks[c(2L, last)])
  found <- which(ends$to - ends$from < 1e-10 * axis$scale &
                   axis$breaks[c(1L, last)] == c(axis$lower, axis$upper))
  if (length(found) > 0L) {
    sliver <- match(rule$panel, c(1L, last - 1L)[found])
    cells <- which(!is.na(sliver))
    share <- rule$weight[cells] / sum_by(rule$weight[cells], sliver[cells], 2L)[sliver[cells]]
    c(lapply(ends, `[`, found), list(cells = cells, sliver = sliver[cells], share = share))
  }
}

fill_slivers <- function(source, slivers) {
  mass <- truncated_log_mass(source, slivers$from, slivers$to)
  source$exact <- TRUE
  table <- core_log_table(source)
  table[slivers$cells, ] <- mass[slivers$sliver, , drop = FALSE] + log(slivers$share)
  list(
    table = table, columns = seq_len(ncol(table)), normalised = FALSE,
    log_constant = matrix(0, 1L, ncol(table))
  )
}

# A column for each row of `theta`. A chain on part of the line has a row for each of `from`.
family_log_constants <- function(family, theta, support, from = NULL) {
  if (!is.null(from)) {
    theta <- step_theta(theta, if (support$is_domain) 0 else from)
  }
  constants <- range_log_constant(as_distribution(family, theta), support)
  matrix(constants, if (is.null(from) || support$is_domain) 1L else length(from))
}

# The location and scale of an autoregression's next value, with `from` varying fastest.
step_theta <- function(theta, from) {
  theta <- theta[rep(seq_len(nrow(theta)), each = length(from)), , drop = FALSE]
  cbind(theta[, 3L] + theta[, 1L] * (from - theta[, 3L]), theta[, 2L])
}
