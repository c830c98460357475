# A "view" is one step of the data that one parameter value produces: some `steps`, and the `mass`
# of each. A chain's view adds what chain_view() describes.

# A view for each row of `at`. On an infinite support it has about `count` steps, and a chain's
# values go out to the normal score `reach`.
model_views <- function(model, at, count, reach) {
  lapply(seq_len(nrow(at)), function(row) {
    value <- take_rows(at, row)
    view <- if (!needs_nodes(model)) {
      finite_view(model, value)
    } else if (model$order > 0L) {
      range_chain_view(model, value, seq(-reach, reach, length.out = sqrt(count)))
    } else {
      range_view(model, value, count)
    }
    if (!isTRUE(sum(view$mass) > 0)) {
      abort_sanov(c(
        "{.arg model} gives its support no probability at {parameter_labels(value)}.",
        i = "Leave that value out, or give it no weight in {.arg prior}."
      ))
    }
    view$mass <- view$mass / sum(view$mass)
    view
  })
}

# The steps are the model's cells, and are left out because every view shares them.
finite_view <- function(model, value) {
  p <- model_probabilities(model, value)[, 1L]
  graph <- model$space$graph
  if (is.null(graph)) list(mass = p) else chain_view(graph$states, graph$from, p, graph$to, 0)
}

range_view <- function(model, value, count) {
  if (is_continuous(model$space$support)) {
    rule <- quantile_rule(model, value, count)
    return(list(steps = list(rule$x), mass = rule$mass))
  }
  nodes <- model_nodes(model, value)$model
  mass <- model_probabilities(nodes, value)[, 1L]
  held <- which(mass > 1e-9 * max(mass))
  list(steps = take_steps(cell_steps(nodes$space), held), mass = mass[held])
}

# Points at probabilities that crowd towards 0 and 1, which resolves both the centre and the tails.
quantile_rule <- function(model, value, count) {
  angle <- pi * (seq_len(count) - 0.5) / count
  probability <- sin(angle / 2)^2
  support <- model$space$support
  if (model$kind == "family") {
    x <- range_quantiles(model_distribution(model, value), support, stats::qnorm(probability))[, 1L]
  } else {
    nodes <- model_nodes(model, value)$model
    p <- model_probabilities(nodes, value)[, 1L]
    x <- stats::approx(cumsum(p) - p / 2, nodes$space$support, probability, rule = 2, ties = min)$y
  }
  if (model$kind == "family" && !support$whole) {
    # A quantile can round onto an end of the range, where the density may have a pole.
    inside <- which(x > support$lower & x < support$upper)
    return(list(x = x[inside], mass = sin(angle[inside])))
  }
  x <- unique(if (isTRUE(support$whole)) round(c(x, range(x) + c(-1, 1))) else x)
  x <- sort(x[in_range(x, support)])
  gaps <- diff(x)
  log_density <- log_kernel(model, list(x), value)[, 1L]
  width <- if (length(x) > 1L) c(gaps[[1L]], gaps) + c(gaps, gaps[[length(gaps)]]) else 1
  list(x = x, mass = exp(log_density - max(log_density)) * width)
}

# States across the chain's marginal, and from each of them steps across the next value.
range_chain_view <- function(model, value, scores) {
  ladder <- chain_ladders(model, value, NULL, 1e3)$marginal
  states <- unique(ladder_quantiles(ladder, scores))
  nexts <- next_quantiles(model, value, states, scores)
  from <- as.vector(col(nexts))
  steps <- list(as.vector(nexts), states[from])
  place <- stats::approx(states, seq_along(states), steps[[1L]], rule = 2)$y
  left <- pmin.int(floor(place), length(states) - 1L)
  p <- rep(stats::dnorm(scores) / sum(stats::dnorm(scores)), length(states))
  c(chain_view(length(states), from, p, left, place - left), list(steps = steps))
}

next_quantiles <- function(model, value, from, scores) {
  if (model$kind == "family") {
    step <- as_distribution(model$source$family, step_theta(family_theta(model, value), from))
    return(range_quantiles(step, model$space$support, scores))
  }
  ladders <- next_ladders(model, take_rows(value, rep(1L, length(from))), from)
  apply(ladders, 2L, function(ladder) ladder_quantiles(cbind(ladder), scores))
}

# Interpolates on a scale that makes heavy tails nearly straight.
ladder_quantiles <- function(ladder, scores) {
  middle <- ladder[[ladder_middle]]
  scale <- 4 * ladder_scale(ladder)
  rungs <- asinh((ladder[, 1L] - middle) / scale)
  middle + scale * sinh(stats::splinefun(ladder_scores, rungs, method = "monoH.FC")(scores))
}

# The chance at each step that a chain starts afresh, so that every chain has one stationary law.
restart_chance <- 1e-7

# Each step leaves `from` with probability `p`, and arrives a `share` of the way from state `to` to
# the next. `system` is the identity less the transition matrix.
chain_view <- function(states, from, p, to, share) {
  above <- pmin.int(to + 1L, states)
  system <- state_matrix(
    states, c(seq_len(states), from, from), c(seq_len(states), to, above),
    c(rep(1, states), (restart_chance - 1) * c(p * (1 - share), p * share))
  )
  visits <- solve_states(system, cbind(rep(1, states)), transposed = TRUE)
  list(
    mass = pmax.int(visits[from], 0) * p, states = states, from = from, p = p, to = to,
    above = above, share = share, system = system
  )
}

# Entries in the same place are added.
state_matrix <- function(states, row, column, value) {
  if (states > 200L) {
    check_installed("Matrix", "for a chain with over 200 states")
    return(Matrix::sparseMatrix(row, column, x = value, dims = c(states, states)))
  }
  matrix(sum_by(value, row + states * (column - 1L), states^2), states)
}

solve_states <- function(system, values, transposed = FALSE) {
  if (is.matrix(system)) {
    solve(if (transposed) t(system) else system, values, tol = 0)
  } else {
    as.matrix(Matrix::solve(if (transposed) Matrix::t(system) else system, values))
  }
}

sum_rows_by <- function(values, index, size) {
  sums <- matrix(0, size, ncol(values))
  sums[unique(index), ] <- rowsum(values, index, reorder = FALSE)
  sums
}

# What is new in `values` at each step, scaled so that their cross product is n times the covariance
# of their means over n steps. For a chain, Poisson's equation adds a step's later effects.
innovations <- function(view, values) {
  values <- values - rep(crossprod(view$mass, values), each = nrow(values))
  if (!is.null(view$system)) {
    future <- solve_states(view$system, sum_rows_by(values * view$p, view$from, view$states))
    values <- values - future[view$from, , drop = FALSE] +
      future[view$to, , drop = FALSE] * (1 - view$share) +
      future[view$above, , drop = FALSE] * view$share
  }
  values * sqrt(view$mass)
}

# Log densities, up to a term that is the same for all steps from one state.
log_kernel <- function(model, steps, at) {
  if (!needs_nodes(model)) {
    model_log_probabilities(model, at)
  } else if (model$kind == "family") {
    step_log_density(model, steps, at)
  } else {
    evaluate_log_density(model, steps, at)
  }
}

# The log ratios of each of `neighbours` to row `row` of `at`, as innovations of variance 1 (or 0).
view_scores <- function(view, model, at, neighbours, row) {
  values <- bind_points(lapply(c(list(at), neighbours), take_rows, row))
  log_s <- log_kernel(model, view$steps, values)
  ratios <- log_s[, -1L, drop = FALSE] - log_s[, 1L]
  ratios[view$mass == 0 | log_s[, 1L] == -Inf, ] <- 0
  ratios[ratios == -Inf] <- min(ratios[ratios > -Inf], 0) - 10
  from <- if (is.null(view$from)) rep(1L, nrow(ratios)) else view$from
  expected <- sum_rows_by(ratios * if (is.null(view$p)) view$mass else view$p, from, max(from))
  scores <- (ratios - expected[from, , drop = FALSE]) * sqrt(view$mass)
  spread <- sqrt(colSums(scores^2))
  scores * rep(ifelse(spread > 1e-13, 1 / spread, 0), each = nrow(scores))
}
