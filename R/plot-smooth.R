# Smooth densities for plots, from the weighted points of posterior_points(): linear binning and a
# Gaussian kernel, reflected at the ends so that a posterior cut off by its range keeps its height.

# Many more than for quantiles, since a density is a difference of them.
plotted_points <- 2^17

# The share of the mass that a plot may leave out at each end.
unplotted_tail <- 2e-4

# A continuous parameter's marginal density `y` on its natural scale, at `x`. Modes that are far
# apart each get their own bins, so that even needles are resolved.
smooth_marginal <- function(value, weight, range, roughness) {
  # Each of the quantiles below would otherwise sort again.
  sorted <- order(value)
  weight <- weight[sorted]
  scale <- plot_scale(value[sorted], weight, range)
  quantiles <- posterior_quantiles(list(value = scale$value, weight = weight), 1:999 / 1000)
  gaps <- diff(quantiles)
  apart <- which(gaps > 1000 * min(diff(quantiles, lag = 20L)) / 20 & gaps > sum(gaps) / 20)
  group <- findInterval(scale$value, quantiles[apart] + gaps[apart] / 2)
  pieces <- lapply(split(seq_along(value), group), function(rows) {
    bins <- smooth_bins(scale$value[rows], weight[rows], scale$ends, 256L, roughness)
    mass <- sum_by(weight[rows] * (1 - bins$within), bins$index, 256L) +
      sum_by(weight[rows] * bins$within, bins$index + 1L, 256L)
    # Between modes the curve lies on the axis.
    inner <- c(group[rows[1L]] > 0L, logical(254L), group[rows[1L]] < length(apart))
    list(x = bins$x, y = drop(bins$kernel %*% mass) * !inner)
  })
  curve <- bind_fields(pieces)
  if (scale$log) list(x = exp(curve$x), y = curve$y / exp(curve$x)) else curve
}

# A log axis is used only where the posterior spans enough of one to show.
plot_scale <- function(value, weight, range) {
  span <- if (range$log) posterior_quantiles(list(value = value, weight = weight), c(0.001, 0.999))
  is_log <- range$log && span[2L] > 8 * span[1L]
  transform <- if (is_log) log else identity
  list(value = transform(value), ends = transform(c(range$lower, range$upper)), log = is_log)
}

# Even bins at `x`. Each value lies a share `within` of the way from bin `index` to the next (NA
# beyond them), and `kernel` takes the bins' masses to densities. Its width is `roughness` times
# the spread of the sharpest peak.
smooth_bins <- function(value, weight, ends, size, roughness) {
  points <- list(value = value, weight = weight / sum(weight))
  quantiles <- posterior_quantiles(points, c(unplotted_tail, 1:49 / 50, 1 - unplotted_tail))
  limits <- range(quantiles) + c(-0.08, 0.08) * diff(range(quantiles))
  limits <- pmin(pmax(limits, ends[1L]), ends[2L])
  step <- diff(limits) / (size - 1L)
  width <- max(roughness * 4 * min(diff(quantiles, lag = 5L)) / step, 0.3)
  place <- (value - limits[1L]) / step
  place[place < 0 | place >= size - 1L] <- NA
  bin <- seq_len(size) - 1L
  bell <- function(from) exp(-(outer(bin, from, "-") / width)^2 / 2)
  kernel <- bell(bin) + bell(-bin) + bell(2L * (size - 1L) - bin)
  # The outer bins are half as wide as the others.
  volume <- c(0.5, rep(1, size - 2L), 0.5) * step
  list(
    x = limits[1L] + bin * step, index = floor(place) + 1, within = place - floor(place),
    kernel = kernel / rep(colSums(kernel * volume), each = size), volume = volume
  )
}

# The kernel's width for a fit's points. Those of the adaptive grid are far more even than random.
plot_roughness <- function(fit, dimension) {
  if (is_interpolated(fit$integral)) c(0.05, 0.1)[dimension] else c(0.22, 0.3)[dimension]
}

# The joint `density` of two parameters on the plot's scale, with their `axes` from pair_axis().
smooth_pair <- function(fit, points, names) {
  axes <- lapply(names, pair_axis, fit, points)
  sizes <- lengths(lapply(axes, `[[`, "x"))
  mass <- 0
  for (up in 0:1) {
    for (right in 0:1) {
      share <- abs(1 - right - axes[[1L]]$within) * abs(1 - up - axes[[2L]]$within)
      cell <- axes[[1L]]$index + right + (axes[[2L]]$index + up - 1) * sizes[1L]
      mass <- mass + sum_by(points$weight * share, cell, prod(sizes))
    }
  }
  dim(mass) <- sizes
  list(axes = axes, density = axes[[1L]]$kernel %*% tcrossprod(mass, axes[[2L]]$kernel))
}

# As smooth_bins(), with `log`. The bins of a parameter on a grid are its values, unsmoothed.
pair_axis <- function(name, fit, points) {
  value <- points$at[[name]]
  range <- continuous_parameters(fit$model)[[name]]
  if (!is.null(range)) {
    scale <- plot_scale(value, points$weight, range)
    bins <- smooth_bins(scale$value, points$weight, scale$ends, 128L, plot_roughness(fit, 2L))
    return(c(bins, log = scale$log))
  }
  x <- sort(unique(fit$model$grid[[name]]))
  bin <- match(value, x)
  is_log <- is_log_spaced(x)
  x <- if (is_log) log(x) else x
  volume <- cell_widths(x)
  index <- pmin.int(bin, length(x) - 1L)
  list(
    x = x, index = index, within = bin - index, kernel = diag(1 / volume), volume = volume,
    log = is_log
  )
}

# Joins lists that have the same fields, with `bind` for those that are matrices.
bind_fields <- function(pieces, bind) {
  if (length(pieces) == 1L) {
    return(pieces[[1L]])
  }
  lapply(rlang::set_names(names(pieces[[1L]])), function(name) {
    fields <- lapply(pieces, `[[`, name)
    if (is.matrix(fields[[1L]])) do.call(bind, fields) else unlist(fields, use.names = FALSE)
  })
}
