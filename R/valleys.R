# Whether a point belongs to a known peak, judged by the density along the way to it.

# Whether the straight way from each row of `u` to the nearest peak never dips by more than `depth`
# below both its ends.
is_linked <- function(target, u, row, peaks, depth, among = length(peaks)) {
  values <- values_towards(target, u, row, peaks, c(0, 0.02, 0.23, 0.5, 0.71, 1), among)
  linked <- -column_max(-values) >= pmin.int(values[1L, ], values[nrow(values), ]) - depth
  linked & !is.na(linked)
}

# Whether each of `climbers` could reach the nearest peak without going down, by way of a corner.
# That saves a long climb up a curved ridge, such as the funnel of a location and a scale.
leads_to_peak <- function(target, climbers, peaks) {
  u <- peak_places(climbers)
  row <- mode_rows(climbers)
  goals <- nearest_peaks(u, row, peaks)
  tried <- which(!is.na(goals[, 1L]) & peak_field(climbers, "gain") > 2)
  if (length(tried) == 0L) {
    return(logical(length(row)))
  }
  # One axis moves first, and then the others.
  leg <- c(0.01, 0.1, 0.3, 0.6, 1)
  size <- 2L * length(leg) + 1L
  shares <- do.call(rbind, lapply(seq_len(ncol(u)), function(axis) {
    others <- matrix(c(0, 0 * leg, leg), size, ncol(u))
    replace(others, col(others) == axis, c(0, leg, leg^0))
  }))
  way <- rep(tried, each = nrow(shares))
  shares <- shares[rep(seq_len(nrow(shares)), length(tried)), , drop = FALSE]
  points <- u[way, , drop = FALSE] * (1 - shares) + goals[way, , drop = FALSE] * shares
  values <- matrix(target(points, row[way], cbind(seq_along(way)))$value, size)
  # The peak's place is only approximate, so a way may fall by a little of all that it gains.
  allowed <- 0.01 + 0.01 * pmax.int(values[size, ] - values[1L, ], 0)
  falls <- apply(values, 2L, function(x) max(cummax(x) - x))
  seq_along(row) %in% way[size * which(falls <= allowed & values[2L, ] >= values[1L, ])]
}

# For each row of `u`, the place of the nearest of the first `among` peaks, or NA if its row of the
# grid has none.
nearest_peaks <- function(u, row, peaks, among = length(peaks)) {
  if (length(row) == 0L || max(among) == 0L) {
    return(u * NA)
  }
  distances <- spread_distances(t(stats::qlogis(u)), row, peaks)
  distances[col(distances) > among] <- Inf
  nearest <- replace(max.col(-distances, "first"), rowSums(distances < Inf) == 0, NA)
  peak_places(peaks)[nearest, , drop = FALSE]
}

# The target at `shares` of the way from each row of `u` (the columns) to its nearest_peaks().
values_towards <- function(target, u, row, peaks, shares, among = length(peaks)) {
  values <- matrix(NA_real_, length(shares), length(row))
  goals <- nearest_peaks(u, row, peaks, among)
  tried <- which(!is.na(goals[, 1L]))
  if (length(tried) > 0L) {
    way <- rep(tried, each = length(shares))
    points <- u[way, , drop = FALSE] * (1 - shares) + goals[way, , drop = FALSE] * shares
    values[, tried] <- target(points, row[way], cbind(way, shares))$value
  }
  values
}
