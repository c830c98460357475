# Finds the modes of a log density on the unit box, for each row of a grid. `target(u, row, walk)`
# returns a list whose `value` is the log density at the rows of `u`; `walk` has coordinates that
# keep neighbours together, for the solver's warm starts.

# A mode whose log mass is this far below the greatest is left out.
negligible_mode <- 25

# `size` points spread evenly over the unit box. The last coordinate is evenly spaced, and the
# others follow multiples of square roots of primes.
even_points <- function(size, dimension) {
  index <- seq_len(size) - 0.5
  multiples <- outer(index, lattice_steps(dimension - 1L))
  cbind(multiples - floor(multiples), index / size)
}

lattice_steps <- function(count) {
  steps <- (1 + sqrt(5)) / 2
  candidate <- 2
  while (length(steps) < count) {
    if (candidate != 5 && sum(candidate %% seq_len(candidate) == 0) == 2) {
      steps <- c(steps, sqrt(candidate))
    }
    candidate <- candidate + 1
  }
  steps[seq_len(count)]
}

# The first search is coarse, because values far from the data are the slowest to solve.
survey_size <- function(dimension) {
  if (dimension <= 2L) 64L else 64L * dimension
}

# For each row. A ridge has as many modes as it is given starts, so the search must stop somewhere.
most_modes <- function(dimension) {
  if (dimension == 1L) 48L else min(4L * dimension, 24L)
}

# Coordinates that lead through scattered points in strips.
strip_walk <- function(u, row) {
  strips <- ceiling((nrow(u) / length(unique(row)))^(1 / ncol(u)))
  cbind(row, floor(u[, -1L, drop = FALSE] * strips), u[, 1L])
}

# The modes that matter, greatest first; none if the target is zero wherever it was tried.
find_modes <- function(target, dimension, rows, margin = negligible_mode) {
  starts <- survey(target, dimension, rows, survey_size(dimension))
  if (length(starts) == 0L) {
    starts <- survey(target, dimension, rows, max(2^15 %/% rows, 4L * survey_size(dimension)))
  }
  distinct_modes(climb(target, starts, margin), margin)
}

# Starts for climb(): the points of an even design that are higher than their neighbours.
survey <- function(target, dimension, rows, size) {
  points <- even_points(size, dimension)
  u <- points[rep(seq_len(size), rows), , drop = FALSE]
  row <- rep(seq_len(rows), each = size)
  values <- matrix(target(u, row, strip_walk(u, row))$value, size)
  spacing <- size^(-1 / dimension)
  starts <- lapply(seq_len(rows), function(row) {
    lapply(summits(points, values[, row]), function(i) new_start(points[i, ], row, spacing))
  })
  unlist(starts, recursive = FALSE)
}

summits <- function(points, values) {
  dimension <- ncol(points)
  ranked <- utils::head(order(values, decreasing = TRUE), min(sum(values > -Inf), 512L))
  if (length(ranked) < 2L) {
    return(ranked)
  }
  # The radius of a ball that holds a few points. In many dimensions, one that held more would span
  # the box and leave a single start.
  ball <- pi^(dimension / 2) / gamma(dimension / 2 + 1)
  radius <- (c(3, 6, 3, 1)[min(dimension, 4L)] / nrow(points) / ball)^(1 / dimension)
  near <- which(stats::dist(points[ranked, , drop = FALSE]) < radius)
  # dist() lists the pairs by their higher point, so this is the lower of each.
  lower <- sequence(rev(seq_along(ranked))[-1L], seq_along(ranked)[-1L])
  tops <- ranked[!seq_along(ranked) %in% lower[near]]
  half <- most_modes(dimension) %/% 2L
  if (length(tops) <= 2L * half) {
    return(tops)
  }
  # The highest may all be on the slopes of one broad mode, so half are chosen to lie far apart.
  union(tops[seq_len(half)], spread_rows(points, tops, values, half + 1L))
}

# Modes closer together than the survey's points are found by looking outwards from each known one,
# at distances that grow geometrically, for a place where the density rises again.
add_neighbouring_modes <- function(target, modes) {
  fresh <- modes
  for (round in seq_len(8L)) {
    starts <- ray_summits(target, fresh)
    if (length(starts) == 0L) {
      break
    }
    known <- modes
    modes <- distinct_modes(c(known, climb(target, starts, negligible_mode, known)))
    has_room <- tabulate(mode_rows(modes)) < most_modes(length(modes[[1L]]$z))
    fresh <- Filter(function(mode) has_room[mode$row] && !is_known_mode(mode, known), modes)
    if (length(fresh) == 0L) {
      break
    }
  }
  modes
}

ray_summits <- function(target, modes) {
  rays <- lapply(modes, mode_rays)
  u <- do.call(rbind, lapply(rays, `[[`, "u"))
  if (nrow(u) == 0L) {
    return(list())
  }
  sizes <- lengths(lapply(rays, `[[`, "distance"))
  distance <- unlist(lapply(rays, `[[`, "distance"))
  row <- rep(mode_rows(modes), sizes)
  first <- unlist(lapply(rays, `[[`, "first"))
  values <- target(u, row, cbind(cumsum(first), distance))$value
  before <- c(Inf, values[-length(values)])
  after <- replace(c(values[-1L], -Inf), c(first[-1L], TRUE), -Inf)
  tops <- which(!first & values > before + 0.01 & values >= after)
  tops <- utils::head(tops[order(values[tops], decreasing = TRUE)], 8L * length(unique(row)))
  lapply(tops, function(i) new_start(u[i, ], row[i], distance[i] / 4))
}

# Along the axes and, in two dimensions, the diagonals.
mode_rays <- function(mode) {
  dimension <- length(mode$z)
  directions <- rbind(diag(dimension), if (dimension == 2L) rbind(c(1, 1), c(1, -1)))
  directions <- rbind(directions, -directions)
  nearest <- max(2 * min(sqrt(rowSums(box_root(mode)^2))), 1e-12)
  ratio <- if (dimension == 1L) 1.25 else 2.5
  steps <- nearest * ratio^(0:max(0, -log(nearest, ratio)))
  ray <- rep(seq_len(nrow(directions)), each = length(steps))
  distance <- rep(steps, nrow(directions))
  u <- directions[ray, , drop = FALSE] * distance + rep(stats::plogis(mode$z), each = length(ray))
  inside <- rowSums(u > 0 & u < 1) == dimension
  list(u = u[inside, , drop = FALSE], distance = distance[inside], first = !duplicated(ray[inside]))
}

distinct_modes <- function(modes, margin = negligible_mode) {
  log_mass <- vapply(modes, `[[`, 0, "log_mass")
  kept <- list()
  for (i in order(log_mass, decreasing = TRUE)) {
    if (log_mass[i] > max(log_mass) - margin && !is_known_mode(modes[[i]], kept)) {
      kept <- c(kept, modes[i])
    }
  }
  kept
}

mode_rows <- function(modes) {
  vapply(modes, `[[`, 0L, "row")
}

is_known_mode <- function(mode, known) {
  for (other in known) {
    if (other$row == mode$row && sum(solve(other$root, mode$z - other$z, tol = 0)^2) < 1) {
      return(TRUE)
    }
  }
  FALSE
}

# A square root of a mode's covariance in the unit box, where climb() gives it for the logits.
box_root <- function(mode) {
  mode$root * stats::dlogis(mode$z)
}
