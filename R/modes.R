# Finds the modes of a log density on the unit box, for each row of a grid. `target(u, row, walk)`
# returns a list whose `value` is the log density at the rows of `u`; `walk` has coordinates that
# keep neighbours together, for the solver's warm starts.
#
# A search keeps every peak that it climbs, however low: a second one shows that the density is
# rugged, and that a higher one may lie between the points tried so far. A peak `is_hill` if a
# valley parts it from those before.

# A mode whose log mass is this far below the greatest is left out.
negligible_mode <- 25

# The most points of one survey, and the most climbs that it starts in one row.
largest_survey <- 2^16
most_climbs <- 96L

# For each row.
most_modes <- function(dimension) {
  if (dimension == 1L) 1000L else 150L
}

# The modes that matter, greatest first; none if the target is zero wherever it was tried.
find_modes <- function(target, dimension, rows, margin = negligible_mode) {
  whole <- lapply(seq_len(rows), box_region, rep(0.5, dimension), 0.5)
  size <- survey_size(dimension, rows)
  seen <- survey(target, whole, size)
  if (length(seen$starts$row) == 0L) {
    size <- max(2^15 %/% rows, 4L * size)
    seen <- survey(target, whole, size)
  }
  peaks <- climb_starts(target, seen$starts, list(), margin, seen$floor, 4L * dimension)
  if (dimension > 2L && length(peaks) > 0L) {
    peaks <- climb_strays(target, seen, peaks, margin)
  }
  peaks <- climb_edges(target, peaks, margin)
  rugged <- function(peaks) whole[tabulate(mode_rows(hills(peaks)), rows) > 1L]
  distinct_modes(survey_until_settled(target, peaks, rugged, 4L * size, margin), margin)
}

# Adds the modes that are closer together than the points of a survey of the whole box.
add_neighbouring_modes <- function(target, modes) {
  peaks <- fresh <- modes
  while (length(fresh) > 0L) {
    count <- length(peaks)
    peaks <- climb_starts(target, ray_starts(target, fresh, peaks), peaks, negligible_mode)
    fresh <- peaks[seq_along(peaks) > count & is_weighty(peaks)]
    if (length(peaks) >= 4L * length(peaks[[1L]]$z) && is_on_ridge(target, peaks)) {
      break
    }
    check_mode_count(peaks)
  }
  size <- survey_size(length(modes[[1L]]$z))
  peaks <- survey_until_settled(target, peaks, crowded_regions, size, negligible_mode)
  regions <- nested_regions(peaks)
  if (length(regions) > 0L && !is_on_ridge(target, peaks)) {
    peaks <- climb_strays(target, survey(target, regions, size), peaks, negligible_mode)
  }
  distinct_modes(peaks)
}

# Surveys the `regions(peaks)` ever more densely, until a survey finds no new hill that holds mass
# or ranks among the highest few, and not many that come close.
survey_until_settled <- function(target, peaks, regions, size, margin) {
  if (length(regions(peaks)) == 0L || is_on_ridge(target, peaks)) {
    return(peaks)
  }
  last <- max(largest_survey / length(regions(peaks)), 16 * size)
  while (size <= last) {
    count <- length(peaks)
    seen <- survey(target, regions(peaks), size)
    peaks <- climb_starts(target, seen$starts, peaks, margin, seen$floor)
    peaks <- climb_strays(target, seen, peaks, margin)
    heights <- ifelse(peak_field(peaks, "is_hill", NA), peak_heights(peaks), -Inf)
    is_fresh <- seq_along(peaks) > count
    is_rival <- is_fresh & heights > (max(heights) + seen$floor) / 2
    has_news <- any(is_fresh & is_weighty(peaks), is_rival & rank(-heights) <= 4) ||
      sum(is_rival) > most_climbs / 2
    if (!has_news || length(regions(peaks)) == 0L) {
      return(peaks)
    }
    check_mode_count(peaks)
    size <- 4L * size
  }
  abort_many_modes("A search of {format_count(size / 4)} points still finds new ones.")
}

# Climbs from the points of a survey at which the density falls towards the nearest peak. They lie
# on the slopes of another, even if no summit of the survey shows it.
climb_strays <- function(target, seen, peaks, margin) {
  live <- which(seen$points$value > -Inf)
  points <- take_nodes(seen$points, live[unique(even_rows(rep(1, length(live)), 8192L))])
  nearer <- values_towards(target, points$u, points$row, peaks, 0.01)
  starts <- highest_starts(points, which(nearer < points$value - 0.01))
  climb_starts(target, starts, peaks, margin, seen$floor, 12L)
}

# A plateau has a peak in the logits, however much higher the density is in a sliver at its edge, as
# it is for small degrees of freedom in a range that runs to a million.
climb_edges <- function(target, peaks, margin) {
  starts <- edge_starts(target, peaks)
  climbers <- lapply(seq_along(starts$row), function(i) {
    new_climber(starts$z[i, ], starts$row[[i]], diag(0.1, ncol(starts$z)), 1)
  })
  if (length(climbers) == 0L) {
    return(peaks)
  }
  mark_hills(target, distinct_modes(climb(target, climbers, margin), Inf, peaks), peaks, -Inf)
}

check_mode_count <- function(peaks) {
  most <- most_modes(length(peaks[[1L]]$z))
  if (any(tabulate(mode_rows(peaks[is_weighty(peaks)])) > most)) {
    abort_many_modes("More than {most} of them hold mass.")
  }
}

abort_many_modes <- function(reason, .envir = parent.frame()) {
  abort_sanov(c(
    "The posterior over the continuous parameters of {.arg model} has not settled: it has too many
     modes.",
    x = reason,
    i = "Narrow the ranges, for example to one period or one order of the labels, or use a grid.",
    i = "If the data leave a combination of parameters free, fix one of them."
  ), .envir = .envir)
}

# Around each of the highest hills, a box that takes in the nearest other, if that is small.
crowded_regions <- function(peaks) {
  peaks <- hills(peaks)
  if (!anyDuplicated(mode_rows(peaks))) {
    return(list())
  }
  peaks <- peaks[order(peak_field(peaks, "value"), decreasing = TRUE)]
  u <- peak_places(peaks)
  rows <- mode_rows(peaks)
  is_covered <- logical(length(peaks))
  regions <- list()
  for (i in seq_len(min(length(peaks), 4L))) {
    distance <- ifelse(rows == rows[[i]], column_max(abs(t(u) - u[i, ])), Inf)
    reach <- 3 * min(distance[-i])
    if (!is_covered[[i]] && reach < 0.3) {
      regions <- c(regions, list(box_region(rows[[i]], u[i, ], reach)))
      is_covered <- is_covered | distance < reach / 2
    }
  }
  regions
}

# Where there are several modes, boxes of many sizes around the greatest.
nested_regions <- function(peaks) {
  peaks <- distinct_modes(hills(peaks))
  rows <- mode_rows(peaks)
  unlist(lapply(utils::head(peaks[rows %in% rows[duplicated(rows)]], 4L), function(peak) {
    reaches <- 4^-(1:12)
    reaches <- reaches[reaches > 3 * max(abs(box_root(peak)))]
    lapply(reaches, box_region, row = peak$row, centre = from_logits(peak$z))
  }), recursive = FALSE)
}
