# Independent draws from a user's density on an infinite support.

# Rejection, under a ceiling that is flat on a cell around each quadrature node.
density_sampler <- function(model, at_row) {
  nodes <- model_nodes(model, at_row)
  sides <- Map(cell_sides, nodes$axes, nodes$rules)
  sizes <- lengths(lapply(sides, `[[`, "x"))
  places <- matrix_columns(arrayInd(seq_len(prod(sizes)), sizes))
  field <- function(name) Map(function(side, place) side[[name]][place], sides, places)
  log_density <- function(x) evaluate_log_density(model, list(as_variables(x)), at_row)[, 1L]
  at_nodes <- log_density(field("x"))
  if (max(at_nodes) == -Inf) {
    abort_no_mass(at_row)
  }
  roof <- cell_ceilings(at_nodes, Reduce(`+`, lapply(field("width"), log)), sides)
  draw <- function(n) {
    # So many that some are accepted, unless the density has no mass between the nodes.
    tries <- min(ceiling((1.03 * n + 40) / roof$acceptance), 2^20)
    cells <- sample.int(prod(sizes), tries, TRUE, roof$chance)
    x <- Map(function(side, place) side$draw(place[cells]), sides, places)
    kept <- which(stats::runif(tries) < exp(log_density(x) - roof$log_height[cells]))
    if (length(kept) == 0L) {
      abort_no_mass(at_row)
    }
    as_variables(lapply(x, `[`, utils::head(kept, n)))
  }
  function(n) {
    pieces <- list()
    while (n > 0) {
      pieces <- c(pieces, list(draw(n)))
      n <- n - NROW(pieces[[length(pieces)]])
    }
    bind_points(pieces)
  }
}

# The cells along one variable: their nodes `x`, their `width`, and how to `draw` within them.
cell_sides <- function(axis, rule) {
  if (is.null(axis$breaks)) {
    return(list(x = rule$x, width = rep(1, length(rule$x)), draw = function(cells) rule$x[cells]))
  }
  edges <- c(0, (rule$x[-1L] + rule$x[-length(rule$x)]) / 2, 0)
  edges[c(which(!duplicated(rule$panel)), length(edges))] <- axis$breaks
  if (axis$whole) {
    edges <- floor(edges) + 0.5
  }
  width <- diff(edges)
  list(x = rule$x, width = width, is_range = TRUE, draw = function(cells) {
    round_counts(edges[cells] + width[cells] * stats::runif(length(cells)), axis)
  })
}

# The nodes resolve the density, so a cell's is highest at its node or towards a neighbour's, give
# or take a margin for a peak. A narrow cell at a pole must not raise a wide one to its own height.
cell_ceilings <- function(log_density, log_volume, sides) {
  log_mass <- log_density + log_volume
  log_height <- 0.1 + pmin.int(
    highest_nearby(log_density, sides), 4 + highest_nearby(log_mass, sides) - log_volume,
    na.rm = TRUE
  )
  chance <- exp(log_height + log_volume - max(log_mass))
  acceptance <- sum(exp(log_mass - max(log_mass))) / sum(chance)
  list(log_height = log_height, chance = chance, acceptance = acceptance)
}

highest_nearby <- function(values, sides) {
  for (side in sides) {
    values <- matrix(values, length(side$x))
    if (isTRUE(side$is_range)) {
      below <- rbind(-Inf, values[-nrow(values), , drop = FALSE])
      values <- pmax(values, below, rbind(values[-1L, , drop = FALSE], -Inf))
    }
    values <- t(values) # Brings the next variable first.
  }
  as.vector(values)
}
