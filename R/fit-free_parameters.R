# Which parameters the minimum deviance has used up. One that rests on an edge of its range, that
# the statistic cannot see, or that only picks among distant alternatives, takes no freedom.

# Listed values pass for a range if a step between them raises the deviance by no more than this.
finest_rise <- 3

# The rows of `at` are the best value and then a pair of values close to it for each parameter that
# can move. Also whether each of those `is_free` to go both ways; the `tolerance` of their
# differences; and what held_lines() says.
parameter_moves <- function(minimum) {
  best <- minimum$best
  ranges <- minimum$search$ranges
  size <- 1L + 2L * length(ranges)
  columns <- lapply(unclass(best$at), rep.int, size)
  for (j in seq_along(ranges)) {
    name <- names(ranges)[[j]]
    range <- unclass(ranges[[j]])
    position <- range_positions(range, columns[[name]][[1L]])
    steps <- if (best$interior[[j]]) c(-1, 1) * best$step[[j]] else c(1, 2) * (0.5 - position) / 1e5
    columns[[name]][2L * j + 0:1] <- range_values(range, position + steps)
  }
  at <- new_data_frame(columns, size)
  held <- if (length(minimum$search$held) > 0L) held_lines(minimum) else list(allowance = 0)
  has_pairs <- length(held$pairs) > 0L
  list(
    at = if (has_pairs) bind_points(c(list(at), held$pairs)) else at,
    is_free = c(best$interior, rep(TRUE, length(held$pairs))),
    tolerance = if (has_pairs) 1e-2 else 1e-4, fault = held$fault, allowance = held$allowance
  )
}

# Along each numeric parameter that is held to its listed values: the `pairs` of neighbours where
# these are close; the `fault`, if the list approximates a range poorly; and the `allowance` by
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
  # Scattered values have no lines to follow: the next best values are used instead.
  list(at = at, rises = utils::head(sort(rises), 2L * ncol(held)), is_scattered = is_scattered)
}

# A column for each move: its effect on the `means` of a sample's features and on their `squares`,
# and its `size` in all the cells. `p` has the cells' probabilities at the values of the pairs.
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
  size <- do.call(pmax.int, lapply(effects, `[[`, "size"))
  # A parameter that the statistic sees only faintly still counts, unless that is rounding error.
  seen <- sqrt(colSums(effect^2))
  scale <- ifelse(chosen & seen > 1e-5 * size & size > 1e-15, 1 / seen, 0)
  orthonormal_basis(effect * rep(scale, each = nrow(effect)), tolerance)$columns
}

# Whether the parameters can change the features' spread but not their means, as a normal's SD does
# for a sample mean. The minimum then runs off to wherever the spread is greatest.
has_hidden_spread <- function(effects, moves) {
  if (all(lengths(lapply(effects, `[[`, "squares")) == 0L)) {
    return(FALSE)
  }
  ncol(moved_directions(effects, TRUE, 0.1, c("means", "squares"))) >
    ncol(moved_directions(effects, TRUE, moves$tolerance))
}
