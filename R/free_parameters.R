# Which parameters the minimum deviance has used up. One that rests on an edge of its range, that
# the statistic cannot see, or that only picks among distant alternatives, takes no freedom.

# Listed values pass for a range if a step between them raises the deviance by no more than this.
finest_rise <- 3

# `pairs` of values close to the best, one for each parameter that can move, and whether it
# `is_free` to go both ways; the `tolerance` of their differences; and what held_lines() says.
parameter_moves <- function(minimum) {
  best <- minimum$best
  ranges <- minimum$search$ranges
  pairs <- lapply(seq_along(ranges), function(j) {
    pair <- take_rows(best$at, c(1L, 1L))
    name <- names(ranges)[[j]]
    position <- range_positions(ranges[[j]], best$at[[name]])
    steps <- if (best$interior[[j]]) c(-1, 1) * best$step[[j]] else c(1, 2) * (0.5 - position) / 1e5
    pair[[name]] <- range_values(ranges[[j]], position + steps)
    pair
  })
  held <- held_lines(minimum)
  held$tolerance <- if (length(held$pairs) > 0L) 1e-2 else 1e-4
  held$is_free <- as.logical(c(best$interior, rep(TRUE, length(held$pairs))))
  held$pairs <- c(pairs, held$pairs)
  held
}

# Along each numeric parameter that is held to its listed values: the `pairs` of neighbours where
# these are close; the `fault`, if the list is a poor stand-in for a range; and the `allowance` by
# which the deviance could then fall between the values.
held_lines <- function(minimum) {
  model <- minimum$problem$model
  best <- minimum$best
  grid <- listed_grid(model)
  names <- intersect(minimum$search$held, numeric_parameters(grid))
  names <- names[lengths(lapply(grid[names], unique)) > 1L]
  lines <- lapply(names, held_line, minimum)
  rises <- vapply(lines, function(line) mean(line$rises), 0)
  is_count <- vapply(names, function(name) {
    model$kind != "table" && is_crossed(grid) && all(grid[[name]] == round(grid[[name]]))
  }, NA)
  is_close <- rises <= finest_rise & vapply(lines, function(line) nrow(line$at) == 2L, NA)
  is_scattered <- any(vapply(lines, `[[`, NA, "is_scattered"))
  is_coarse <- sum(rises[!is_count]) > finest_rise
  # If a step along parameter j raises a quadratic by c_j, it rises at most (sum sqrt(c_j) / 2)^2
  # within half a step of its minimum.
  steps <- vapply(lines[!is_count], function(line) max(0, line$rises[line$rises < Inf]), 0)
  list(
    pairs = if (!is_scattered) lapply(lines[is_close], `[[`, "at"),
    fault = if (is_coarse) "coarse" else if (is_scattered) "scattered",
    allowance = min((sum(sqrt(steps)) / 2)^2, best$deviance)
  )
}

held_line <- function(name, minimum) {
  best <- minimum$best
  held <- unique(listed_grid(minimum$problem$model)[minimum$search$held])
  row <- which(Reduce(`&`, Map(`==`, held, best$at[names(held)])))
  rows <- grid_neighbours(held, row, name)
  is_scattered <- length(rows) == 0L
  if (is_scattered) {
    rows <- seq_len(nrow(held))[-row]
  }
  at <- take_rows(best$at, rep(1L, length(rows)))
  at[names(held)] <- take_rows(held, rows)
  rises <- pmax.int(rowSums(sample_deviances(minimum$problem, at)) - best$deviance, 0)
  # Scattered values have no lines to follow: the runners-up stand in.
  list(at = at, rises = utils::head(sort(rises), 2L * ncol(held)), is_scattered = is_scattered)
}

# A column for each move: its effect on the `means` of a sample's features and on their `squares`,
# and its `size` in all the cells. `p` has a column of the cells' probabilities for each pair's value.
move_effects <- function(p, geometry) {
  if (ncol(p) == 0L) {
    return(list(means = matrix(0, 0L, 0L), size = numeric()))
  }
  behind <- p[, c(TRUE, FALSE), drop = FALSE]
  ahead <- p[, c(FALSE, TRUE), drop = FALSE]
  size <- 2 * sqrt(colSums((sqrt(ahead) - sqrt(behind))^2) / sum(p[, 1L]))
  shifts <- geometry$shifts(ahead - behind)
  features <- geometry$features
  if (is.null(features)) {
    return(list(means = shifts, size = size))
  }
  squares <- crossprod(features^2 / sqrt(geometry$flow), shifts)
  list(means = crossprod(features, shifts), squares = squares, size = size)
}

# Orthonormal columns that span the directions in which the `chosen` moves take the `fields` of some
# samples' effects.
moved_directions <- function(effects, chosen, tolerance, fields = "means") {
  effect <- do.call(rbind, unlist(lapply(effects, `[`, fields), recursive = FALSE))
  size <- do.call(pmax, lapply(effects, `[[`, "size"))
  # A parameter that the statistic sees only faintly still counts, unless that is rounding error.
  seen <- sqrt(colSums(effect^2))
  scale <- ifelse(chosen & seen > 1e-5 * size & size > 1e-15, 1 / seen, 0)
  orthonormal_basis(effect * rep(scale, each = nrow(effect)), tolerance)$columns
}

# Whether the parameters can change the features' spread but not their means, as a normal's SD does
# for a sample mean. The minimum then runs off to wherever the spread is greatest.
has_hidden_spread <- function(effects, moves) {
  ncol(moved_directions(effects, TRUE, 0.1, c("means", "squares"))) >
    ncol(moved_directions(effects, TRUE, moves$tolerance))
}
