# The first panels of each line of the adaptive grid, from the curvature at the modes.

# A mode's normal approximation, with a triangular root that takes the outer axes first.
as_seed <- function(mode) {
  outer_first <- rev(seq_along(mode$z))
  root <- qr.R(qr(t(box_root(mode)[outer_first, , drop = FALSE]), tol = 0))
  list(row = mode$row, centre = stats::plogis(mode$z)[outer_first], root = root)
}

# Each line starts with a window for each mode that is near it or, if none is, for every mode. On
# the first axis, a far mode counts too if its ridge reaches the line.
seed_panels <- function(state, axis, lines) {
  windows <- do.call(rbind, lapply(state$seeds, seed_windows, axis, lines))
  if (axis == 1L) {
    suspect <- suspect_lines(windows, lines, state$seeds)
    windows <- centre_windows(windows, which(windows[, "near"] == 0), lines, state$target)
  }
  line <- windows[, "line"]
  near <- windows[, "near"] == 1
  windows <- windows[near | !line %in% line[near], , drop = FALSE]
  spread <- windows[, "spread"]
  # One axis can afford many more nodes than each of several.
  finest <- if (ncol(lines$u) == 1L) 1 / 4 else 1
  width <- pmax.int(2^floor(log2(pmin.int(5.6 * spread, 1 / 4) * finest)), narrowest_panel)
  reach <- spread * sqrt(2 * pmax.int(-log(state$tolerance * tail_share * spread), 1))
  first <- pmax.int(ceiling((windows[, "centre"] - reach) / width) - 1, 0)
  last <- pmin.int(floor((windows[, "centre"] + reach) / width) + 1, 1 / width)
  window <- rep(seq_along(first), last - first)
  lower <- (first[window] + sequence(last - first) - 1) * width[window]
  line <- as.integer(windows[, "line"])
  panels <- list(line = line[window], lower = lower, upper = lower + width[window])
  if (axis == 1L && length(suspect) > 0L) {
    own <- which(line %in% suspect & ncol(lines$u) == 2L)
    graded <- graded_panels(line[own], windows[own, "centre"], width[own])
    quarters <- rep(0:3 / 4, length(suspect))
    panels <- Map(c, panels, graded, list(rep(suspect, each = 4L), quarters, quarters + 1 / 4))
  }
  overlay_panels(panels$line, panels$lower, panels$upper)
}

# Ever wider pairs of panels around each `centre`. Near its turning point, a ridge crosses a line
# twice at any small distance.
graded_panels <- function(line, centre, width) {
  levels <- pmax.int(floor(-log(4 * width, 4)) - 1, 0)
  window <- rep(seq_along(line), levels)
  width <- 4^-(sequence(levels) + 1)
  middle <- pmin.int(pmax.int(round(centre[window] / width), 1), 1 / width - 1) * width
  lower <- c(middle - width, middle)
  list(line = rep(line[window], 2L), lower = lower, upper = lower + width)
}

# The lines that are searched from end to end, since a ridge may cross them more than once: those
# with several modes, and those far from a broad one. A narrow ridge shows up as several modes.
suspect_lines <- function(windows, lines, seeds) {
  rows <- mode_rows(seeds)
  far <- windows[, "near"] == 0 & windows[, "spread"] > 1 / 200
  as.integer(union(which(lines$row %in% rows[duplicated(rows)]), windows[far, "line"]))
}

# The seed's conditional distribution along `axis`, on each line of its row.
seed_windows <- function(seed, axis, lines) {
  line <- which(lines$row == seed$row)
  dimension <- length(seed$centre)
  own <- dimension + 1L - axis
  centre <- rep(seed$centre[own], length(line))
  distance <- numeric(length(line))
  if (own > 1L && length(line) > 0L) {
    held <- seq_len(own - 1L)
    offsets <- t(lines$u[line, dimension + 1L - held, drop = FALSE]) - seed$centre[held]
    scores <- backsolve(seed$root, offsets, k = own - 1L, transpose = TRUE)
    centre <- centre + drop(seed$root[held, own] %*% scores)
    distance <- colSums(scores^2)
  }
  cbind(
    line = line, centre = pmin.int(pmax.int(centre, 0), 1),
    spread = rep(abs(seed$root[own, own]), length(line)), near = distance < 64
  )
}

# Far from its mode a seed may miss a curved ridge by thousands of its widths. Newton's method along
# the line moves the `active` windows back onto it, for as long as it climbs.
centre_windows <- function(windows, active, lines, target) {
  best <- rep(-Inf, nrow(windows))
  centre <- windows[active, "centre"]
  step <- windows[active, "spread"]
  for (round in seq_len(6L)) {
    if (length(active) == 0L) {
      break
    }
    step <- pmin.int(pmax.int(step, narrowest_panel), 1 / 16)
    centre <- pmin.int(pmax.int(centre, 2 * step), 1 - 2 * step)
    line <- rep(windows[active, "line"], each = 3L)
    u <- lines$u[line, , drop = FALSE]
    u[, 1L] <- rbind(centre - step, centre, centre + step)
    values <- matrix(target(u, lines$row[line], cbind(seq_along(line)))$value, 3L)
    bend <- 2 * values[2L, ] - values[1L, ] - values[3L, ]
    rising <- which(values[2L, ] > best[active] & bend > 0 & bend < Inf)
    active <- active[rising]
    best[active] <- values[2L, rising]
    spread <- pmin.int(step[rising] / sqrt(bend[rising]), 1)
    shift <- (step * (values[3L, ] - values[1L, ]) / (2 * bend))[rising]
    windows[active, "centre"] <- centre[rising]
    shift <- pmin.int(pmax.int(shift, -centre[rising]), 1 - centre[rising])
    centre <- centre[rising] + shift
    moving <- abs(shift) > 3 * spread
    windows[active[!moving], c("centre", "spread")] <- c(centre[!moving], spread[!moving])
    windows[active[!moving], "near"] <- 1
    active <- active[moving]
    centre <- centre[moving]
    step <- pmax.int(spread, abs(shift) / 100)[moving]
  }
  windows
}

# The union of panels that may overlap, cut at all their edges.
overlay_panels <- function(line, lower, upper) {
  line <- c(line, line)
  edge <- c(lower, upper)
  sorted <- order(line, edge)
  edge <- edge[sorted]
  covered <- cumsum(rep(c(1L, -1L), each = length(lower))[sorted]) > 0L
  starts <- which(covered & c(edge[-1L], 0) > edge)
  list(line = line[sorted][starts], lower = edge[starts], upper = edge[starts + 1L])
}
