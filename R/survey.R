# Where to start climbing: the points of an even design, or of rays from a known mode, that are
# higher than their neighbours. "Starts" have a row of `u` in the unit box, a `row` of the grid, a
# `value` and the `spacing` of the points around them, highest first.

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

# A first survey costs a fraction of what the integral will.
survey_size <- function(dimension, rows = 1L) {
  max(c(64L, 192L, 768L, 2048L)[[min(dimension, 4L)]] %/% rows, 64L * max(dimension - 1L, 1L))
}

# A part of the unit box, for one row of the grid.
box_region <- function(row, centre, reach) {
  lower <- pmax.int(centre - reach, 0)
  list(row = row, lower = lower, width = pmin.int(centre + reach, 1) - lower)
}

# `size` `points` in each region, their summits as `starts`, and the top quarter's `floor`.
survey <- function(target, regions, size) {
  dimension <- length(regions[[1L]]$lower)
  points <- even_points(size, dimension)
  u <- do.call(rbind, lapply(regions, function(x) t(t(points) * x$width + x$lower)))
  region <- rep(seq_along(regions), each = size)
  row <- mode_rows(regions)[region]
  # Strips lead the solver through the scattered points.
  strips <- floor(points[, -1L, drop = FALSE] * ceiling(size^(1 / dimension)))
  walk <- cbind(region, strips[rep(seq_len(size), length(regions)), , drop = FALSE], u[, 1L])
  values <- target(u, row, walk)$value
  tops <- unlist(lapply(seq_along(regions), function(i) {
    (i - 1L) * size + summits(points, values[region == i])
  }))
  spacing <- vapply(regions, function(x) max(x$width), 0) * size^(-1 / dimension)
  quartile <- ceiling(0.75 * length(values))
  points <- list(u = u, row = row, value = values, spacing = spacing[region])
  list(
    points = points, starts = highest_starts(points, tops),
    floor = sort.int(values, partial = quartile)[[quartile]]
  )
}

highest_starts <- function(points, index) {
  take_nodes(points, index[order(points$value[index], decreasing = TRUE)])
}

# Which of some evenly spread points are higher than all their neighbours, highest first.
summits <- function(points, values) {
  dimension <- ncol(points)
  if (dimension == 1L) {
    along <- order(points)
    tops <- along[is_top(values[along], seq_along(along) == 1L)]
    return(tops[order(values[tops], decreasing = TRUE)])
  }
  ranked <- order(values, decreasing = TRUE)[seq_len(min(sum(values > -Inf), 2048L))]
  # The radius of a ball that holds a few points. In many dimensions, one that held more would span
  # the box and leave a single start.
  ball <- pi^(dimension / 2) / gamma(dimension / 2 + 1)
  radius <- (c(3, 6, 4, 2)[min(dimension, 4L)] / nrow(points) / ball)^(1 / dimension)
  near <- which(stats::dist(points[ranked, , drop = FALSE]) < radius)
  # dist() lists the pairs by their higher point, so this is the lower of each.
  lower <- sequence(rev(seq_along(ranked))[-1L], seq_along(ranked)[-1L])
  ranked[!seq_along(ranked) %in% lower[near]]
}

# Whether each value is a local maximum of its run. `first` marks where the runs begin.
is_top <- function(values, first, least_rise = 0) {
  before <- replace(c(-Inf, values[-length(values)]), first, -Inf)
  after <- replace(c(values[-1L], -Inf), c(first[-1L], TRUE), -Inf)
  values > before + least_rise & values >= after
}

# Looks outwards from each mode, at ever longer distances, for the density to rise again, or to
# fall less. A start `is_apart` from the `peaks` if none is nearer than its own ray's mode.
ray_starts <- function(target, modes, peaks) {
  directions <- ray_directions(length(modes[[1L]]$z))
  rays <- lapply(modes, mode_rays, directions, own_rays(ncol(directions), length(modes)))
  points <- bind_fields(rays, rbind)
  if (length(points$row) == 0L) {
    return(points)
  }
  points$value <- target(points$u, points$row, cbind(cumsum(points$first), points$spacing))$value
  is_summit <- is_top(points$value, points$first, 0.01) & !points$first
  is_start <- is_summit | is_notch(points$height - points$value, points$first)
  starts <- highest_starts(points, which(is_start))
  starts$is_apart <- rowSums(nearest_peaks(starts$u, starts$row, peaks) != starts$origin) == 0
  starts
}

# Under one mode, the log of the `depth` below it grows steadily along a ray. A narrower mode that
# the ray only grazes makes it lag, and then catch up.
is_notch <- function(depth, first) {
  depth[depth == Inf] <- NA
  growth <- replace(c(NA, diff(log(pmax.int(depth, 1)))), first, NA)
  shifted <- function(by) growth[pmax.int(seq_along(growth) + by, 1L)]
  catch_up <- pmax.int(shifted(1L), shifted(2L) + 0 * shifted(1L), na.rm = TRUE)
  (growth < shifted(-1L) - 0.1 & catch_up > growth + 0.2) %in% TRUE
}

# How many rays follow each mode's own shape. A narrower mode fills a fixed angle at any distance,
# and so an ever smaller share of the directions in more dimensions, where integrals cost more too.
own_rays <- function(dimension, modes) {
  ceiling(c(0, 16, 96, 256, 512)[[min(dimension, 5L)]] * if (modes > 1L) max(8 / modes, 0.2) else 1)
}

# Looks ever closer to both edges, along each axis on which a peak is broad, for the density of the
# logits to rise again. These starts have logits `z`.
edge_starts <- function(target, peaks) {
  rays <- unlist(lapply(peaks, function(peak) {
    lapply(which(rowSums(peak$root^2) > 0.5), function(axis) {
      z <- matrix(peak$z, 2L * length(edge_logits), length(peak$z), byrow = TRUE)
      z[, axis] <- c(-edge_logits, edge_logits)
      list(z = z, row = rep(peak$row, nrow(z)), first = abs(z[, axis]) == edge_logits[[1L]])
    })
  }), recursive = FALSE)
  if (length(rays) == 0L) {
    return(list())
  }
  points <- bind_fields(rays, rbind)
  walk <- cbind(cumsum(points$first), seq_along(points$row))
  points$value <- target(from_logits(points$z), points$row, walk)$value + log_jacobian(points$z)
  is_weighty <- points$value > max(peak_field(peaks, "value")) - negligible_mode
  highest_starts(points, which(is_top(points$value, points$first) & !points$first & is_weighty))
}

edge_logits <- seq(3, 24, by = 1.5)

# The axes, and the diagonals of each pair, along which two labels would switch.
ray_directions <- function(dimension) {
  axes <- diag(dimension)
  pairs <- which(upper.tri(axes), arr.ind = TRUE)
  first <- axes[pairs[, 1L], , drop = FALSE]
  second <- axes[pairs[, 2L], , drop = FALSE]
  directions <- rbind(axes, first + second, first - second)
  rbind(directions, -directions)
}

even_directions <- function(count, dimension) {
  u <- even_points(count, dimension)
  if (dimension == 2L) cbind(cospi(2 * u[, 2L]), sinpi(2 * u[, 2L])) else stats::qnorm(u)
}

# Rays go in the `directions` both of the box and of the mode's own shape.
mode_rays <- function(mode, directions, count) {
  root <- box_root(mode)
  if (ncol(root) > 1L) {
    own <- tcrossprod(even_directions(count, ncol(root)), root)
    directions <- rbind(directions, own / sqrt(rowSums(own^2)))
  }
  nearest <- max(2 * min(sqrt(rowSums(root^2))), 1e-12)
  ratio <- if (ncol(directions) == 1L) 1.2 else 1.5
  steps <- nearest * ratio^(0:max(0, -log(nearest, ratio)))
  ray <- rep(seq_len(nrow(directions)), each = length(steps))
  distance <- rep(steps, nrow(directions))
  origin <- peak_places(list(mode))[rep(1L, length(ray)), , drop = FALSE]
  u <- directions[ray, , drop = FALSE] * distance + origin
  inside <- rowSums(u > 0 & u < 1) == ncol(u)
  list(
    u = u[inside, , drop = FALSE], row = rep(mode$row, sum(inside)), spacing = distance[inside] / 4,
    first = !duplicated(ray[inside]), origin = origin[inside, , drop = FALSE],
    height = rep(peak_heights(list(mode)), sum(inside))
  )
}
