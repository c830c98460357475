# A stand-in is a model on finitely many points of an infinite support, which it keeps in `nodes`
# with the points' log weights. With no weights it gives the density itself at each point.

stand_in <- function(model, points, log_weight) {
  support <- model$space$support
  model$nodes <- list(support = support, log_weight = log_weight)
  model$space <- complete_space(points, model$order)
  model$space$is_continuous <- !isTRUE(support$whole)
  if (model$kind == "family") {
    model$source$x <- points
    model$source$graph <- model$space$graph
  }
  model
}

model_at_points <- function(model, points) {
  stand_in(model, points, NULL)
}

# In batches, since some of these sources hold a table.
map_node_sources <- function(model, source, f) {
  theta <- source$theta
  has_table <- !is.null(model$intervals) || model$order > 0L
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
  source$log_constant <- family_log_constants(source$family, source$theta, support, from)
  source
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
