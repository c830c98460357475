# Near a model that fits, the deviance is the squared length of a few standardised means. Their
# number gives the degrees of freedom, and their shape says whether chi-squared can be trusted.
#
# For a chain they are the combinations of h, a constant and forget * g(from) - g(to) that have mean
# zero from every state. That leaves out whatever the flows alone determine, and takes in what the
# ends add, such as which of several absorbing states the sequences reached.

# Beyond this many states the functions g are not solved for, and the core counts the rank.
most_dense_states <- 1000L

# The finite problem that a `term` of the `problem` solves at the first row of `at`, as in
# src/core/likelihood/cells.h, with a column of probabilities `p` for each row. NULL if it has none.
term_cells <- function(term, problem, at) {
  thetas <- model_thetas(problem$model, at, check = FALSE)
  cells <- core_term_cells(problem$core, term, thetas, problem$level, problem$options)
  if (!is.null(cells)) c(cells, list(p = exp(cells$log_p), n = term$n))
}

# What one term measures at the single value `at`, which is the first that its `cells` are for:
# - `flow`: the expected share of each cell, or of each group of cells;
# - `features`: orthonormal columns, each a standardised mean times sqrt(flow); NULL if the shares
#   themselves are known;
# - `rank`: how many features there are;
# - `slack`: the total width of the bounds, in standard errors;
# - `shifts(change)`: from columns of changes in the model's probabilities to those in the flow,
#   over sqrt(flow).
sample_geometry <- function(term, cells, problem, at, size) {
  p <- cells$p[, 1L]
  graph <- cells$graph
  if (!is.null(cells$share)) {
    return(share_geometry(cells, p, graph))
  }
  occupancy <- 1
  if (problem$model$order > 0L) {
    if (is.null(cells$nearest)) {
      abort_unverified(parameter_labels(at))
    }
    occupancy <- sum_by(cells$nearest, graph$from, graph$states)
  }
  if (cells$are_nodes && problem$model$order > 0L) {
    # An exact finish on a continuous support is a node of no width, not a cell to be counted.
    p[cells$finishes[graph$to] > 0] <- 0
    # A far node whose share was rounded to zero must not pass for a state that cannot be left.
    arrivals <- sum_by(occupancy[graph$from] * p, graph$to, graph$states)
    occupancy <- ifelse(occupancy > 0 | size * arrivals > 1, occupancy, arrivals)
  }
  geometry <- mean_geometry(cells, p, graph, occupancy, size)
  if (graph$states > most_dense_states) {
    geometry$rank <- evaluate_term(term, problem$model, at, problem$options, problem$level)$rank
  }
  geometry
}

share_geometry <- function(cells, p, graph) {
  group <- cells$group
  size <- length(cells$share) + sum(is.na(group))
  group[is.na(group)] <- length(cells$share) + seq_len(sum(is.na(group)))
  from <- graph$from[match(seq_len(size), group)]
  visits <- sum_by(cells$share, from[seq_along(cells$share)], graph$states)
  flow <- replace(visits[from] * sum_by(p, group, size), is.na(from), 0)
  # The only way out of a state says nothing, however seldom it is taken.
  exits <- tabulate(from[flow > 0], graph$states)
  used <- which(flow > 0 & exits[from] > 1L)
  list(
    flow = flow[used], rank = length(used) - sum(exits > 1L), slack = 0,
    shifts = function(change) {
      changes <- vapply(seq_len(ncol(change)), function(j) sum_by(change[, j], group, size), flow)
      matrix(changes, size)[used, , drop = FALSE] * (visits[from] / sqrt(flow))[used]
    }
  )
}

mean_geometry <- function(cells, p, graph, occupancy, size) {
  flow <- occupancy[graph$from] * p
  used <- which(flow > 0)
  flow <- flow[used]
  known <- standard_components(cells, used, flow)
  from <- graph$from[used]
  to <- graph$to[used]
  forget <- cells$forget
  if (graph$states > most_dense_states) {
    means <- rowsum(known$h * p[used], from)
    features <- known$h - means[match(from, sort(unique(from))), , drop = FALSE]
    parts <- list(h = diag(ncol(features)), g = matrix(0, graph$states, ncol(features)))
  } else {
    # Where the nearest type leaves a state empty that the model would fill, its ends forbid a stay.
    arrivals <- sum_by(flow, to, graph$states)
    is_barred <- occupancy < 1e-4 * arrivals & size * arrivals > 1
    parts <- martingale_parts(known$h, p[used], from, to, forget, occupancy > 0 & !is_barred)
    features <- known$h %*% parts$h + forget * parts$g[from, , drop = FALSE] -
      parts$g[to, , drop = FALSE]
  }
  basis <- orthonormal_basis(features * sqrt(flow))
  lengths_of <- function(coefficients) sqrt(rowSums((coefficients %*% basis$mixing)^2))
  weights <- lengths_of(parts$h)
  centred <- parts$g - rep(colSums(occupancy * parts$g), each = graph$states)
  ends <- 2 * cells$sequences * sum(occupancy * lengths_of(centred)) / cells$n
  list(
    flow = flow, features = basis$columns, rank = ncol(basis$columns),
    slack = sqrt(size) * (sum((known$width * weights)[weights > 1e-6]) + ends),
    shifts = function(change) change[used, , drop = FALSE] * (occupancy[from] / sqrt(flow))
  )
}

# A constant and the components that are known at all, each with mean 0 and variance 1, and the
# `width` of their bounds on that scale.
standard_components <- function(cells, used, flow) {
  h <- cells$h[used, , drop = FALSE]
  limits <- apply(h, 2L, range)
  kept <- limits[1L, ] < limits[2L, ] &
    (cells$lower > limits[1L, ] | cells$upper < limits[2L, ])
  h <- h[, kept, drop = FALSE]
  for (pass in 1:2) {
    h <- h - rep(colSums(flow * h) / sum(flow), each = nrow(h))
  }
  spread <- pmax.int(sqrt(colSums((h * sqrt(flow))^2)), 1e-150)
  list(
    h = cbind(1, h / rep(spread, each = nrow(h))),
    width = c(0, (cells$upper - cells$lower)[kept] / spread)
  )
}

# The coefficients on `h`, and the functions `g`, of the combinations with mean zero from each
# `visited` state.
martingale_parts <- function(h, p, from, to, forget, visited) {
  states <- length(visited)
  totals <- sum_by(p, from, states)
  steps <- matrix(sum_by(p, from + states * (to - 1L), states^2), states)
  means <- vapply(seq_len(ncol(h)), function(j) sum_by(h[, j] * p, from, states), totals)
  balance <- cbind(diag(forget * totals, states) - steps, matrix(means, states))
  decomposed <- qr(t(balance[visited, , drop = FALSE]), tol = 1e-10)
  free <- seq_len(ncol(balance)) > decomposed$rank
  solutions <- qr.qy(decomposed, diag(ncol(balance))[, free, drop = FALSE])
  is_state <- seq_len(ncol(balance)) <= states
  list(g = solutions[is_state, , drop = FALSE], h = solutions[!is_state, , drop = FALSE])
}

# Orthonormal `columns` that span those of `x`, and the `mixing` of those that gives them.
orthonormal_basis <- function(x, negligible = 1e-10) {
  if (length(x) == 0L) {
    return(list(columns = x[, 0L, drop = FALSE], mixing = matrix(0, ncol(x), 0L)))
  }
  parts <- La.svd(x)
  kept <- parts$d > negligible
  list(
    columns = parts$u[, kept, drop = FALSE],
    mixing = t(parts$vt[kept, , drop = FALSE]) / rep(parts$d[kept], each = ncol(x))
  )
}

# Cochran's rule for any statistic. A bin's leverage is the sample size over its expected count, so
# a feature counts as a rare bin if nearly all its variance lies on cells of high leverage. `bias`
# is how much the cells raise the mean deviance, after Williams.
count_rarities <- function(flow, features, rank, size) {
  freedom <- if (is.null(features)) 1 - flow else rowSums(features^2)
  expected <- size * flow / (freedom + flow)
  count_below <- function(limit) {
    rare <- expected < limit
    if (is.null(features) || rank == 0 || !any(rare)) {
      return(sum(rare))
    }
    shares <- svd(features[rare, , drop = FALSE], 0L, 0L)$d^2
    max(sum(shares > 0.85), sum(flow > 0.15 & size * flow < limit))
  }
  is_sparse <- count_below(1) > 0 || count_below(5) > 0.2 * (rank + 1)
  c(rank = rank, sparse = is_sparse * rank, bias = sum(freedom / pmax.int(expected, 1)) / 6)
}

# `rarities` has a column from count_rarities() for each sample.
has_small_counts <- function(rarities, freedom) {
  totals <- rowSums(rarities)
  totals[["sparse"]] > 0.2 * totals[["rank"]] || totals[["bias"]] > 0.2 * sqrt(2 * max(freedom, 1))
}
