# The list of peaks that a search has climbed.

peak_field <- function(peaks, name, type = 0) {
  vapply(peaks, `[[`, type, name)
}

mode_rows <- function(modes) {
  peak_field(modes, "row", 0L)
}

# In the unit box, a row for each.
peak_places <- function(peaks) {
  from_logits(do.call(rbind, lapply(peaks, `[[`, "z")))
}

# The log density in the unit box, where a peak's `value` is that of the logits.
peak_heights <- function(peaks) {
  peak_field(peaks, "value") - log_jacobian(do.call(rbind, lapply(peaks, `[[`, "z")))
}

# A square root of a mode's covariance in the unit box, where climb() gives it for the logits.
box_root <- function(mode) {
  mode$root * stats::dlogis(mode$z)
}

hills <- function(peaks) {
  peaks[peak_field(peaks, "is_hill", NA)]
}

# The hills that hold enough mass to change a result.
is_weighty <- function(peaks) {
  log_mass <- peak_field(peaks, "log_mass")
  peak_field(peaks, "is_hill", NA) & log_mass > log_sum_exp(log_mass) + log(1e-4)
}

# The `peaks`, and then the new ones that are reached from up to `most` of the `starts` in each row.
# None below the `floor` counts as a hill.
climb_starts <- function(target, starts, peaks, margin, floor = -Inf, most = most_climbs) {
  starts$is_linked <- is_linked(target, starts$u, starts$row, peaks, 0.01)
  starts <- take_nodes(starts, replace(!starts$is_linked, starts$is_apart, TRUE))
  chosen <- unlist(lapply(unique(starts$row), function(row) {
    own <- which(starts$row == row)
    if (length(own) <= most) {
      return(own)
    }
    # The highest may all be on the slopes of one broad mode, so some are chosen to lie far apart.
    union(own[seq_len(0.75 * most)], spread_rows(starts$u, own, starts$value, most %/% 4L + 1L))
  }))
  climbers <- lapply(chosen, function(i) {
    c(new_start(starts$u[i, ], starts$row[i], starts$spacing[i]), is_linked = starts$is_linked[[i]])
  })
  # A start that looks linked may hide a peak close by. One that is slow to arrive is on a ridge.
  is_spent <- function(climbers, peaks) {
    is_slow <- peak_field(climbers, "is_linked", NA) & peak_field(climbers, "gain") > 2
    if (all(is_slow)) is_slow else is_slow | leads_to_peak(target, climbers, peaks)
  }
  climbed <- climb(target, climbers, margin, peaks, is_spent)
  mark_hills(target, distinct_modes(climbed, Inf, peaks), peaks, floor)
}

# The same modes, on a target that has changed a little.
climb_again <- function(target, modes) {
  climbed <- distinct_modes(climb(target, lapply(modes, restart_climber), negligible_mode))
  mark_hills(target, climbed, list(), -Inf)
}

# The `peaks` and then the `fresh` ones, each of which now says whether it `is_hill`.
mark_hills <- function(target, fresh, peaks, floor) {
  if (length(fresh) == 0L) {
    return(peaks)
  }
  all <- c(peaks, fresh)
  heights <- peak_heights(fresh)
  # A climb with no hope stops short of its top, so a deep peak needs a deep valley.
  depth <- 1 + 0.1 * (max(peak_heights(all)) - heights)
  earlier <- length(peaks) + seq_along(fresh) - 1L
  is_hill <- heights >= floor &
    !is_linked(target, peak_places(fresh), mode_rows(fresh), all, depth, earlier)
  c(peaks, Map(function(peak, is_hill) c(peak, is_hill = is_hill), fresh, is_hill))
}

# Those of `modes` within `margin` of the greatest that repeat neither each other nor the `known`.
distinct_modes <- function(modes, margin = negligible_mode, known = list()) {
  log_mass <- peak_field(modes, "log_mass")
  ranked <- order(log_mass, decreasing = TRUE)
  modes <- modes[ranked[log_mass[ranked] > max(log_mass, -Inf) - margin]]
  if (length(modes) == 0L || length(modes) + length(known) == 1L) {
    return(modes)
  }
  is_near <- within_spread(modes, c(known, modes))
  kept <- rep(TRUE, ncol(is_near))
  for (i in length(known) + seq_along(modes)) {
    before <- seq_len(i - 1L)
    kept[[i]] <- !any(is_near[i - length(known), before] & kept[before])
  }
  modes[kept[length(known) + seq_along(modes)]]
}

# Whether each of `points` (the rows) is within a standard deviation of each of `modes`.
within_spread <- function(points, modes) {
  z <- matrix(unlist(lapply(points, `[[`, "z")), ncol = length(points))
  spread_distances(z, mode_rows(points), modes) < 1
}

# Squared, in standard deviations: a row for each column of logits `z`, and a column for each mode.
spread_distances <- function(z, row, modes) {
  distances <- vapply(modes, function(mode) {
    replace(colSums(solve(mode$root, z - mode$z, tol = 0)^2), row != mode$row, Inf)
  }, numeric(length(row)))
  matrix(distances, length(row))
}
