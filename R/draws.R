# Between the nodes. The weighted nodes of a fit integrate smooth functions well, but are too few
# for quantiles, plots and simulation. These need the distribution that the panels interpolate.

# Parameter values that follow a fit's posterior: a list of `at` (a data frame) and `weight`.
posterior_points <- function(fit, size = 2^15) {
  if (is.null(fit$integral)) {
    held <- which(fit$posterior > 0)
    return(list(at = take_rows(fit$grid, held), weight = fit$posterior[held]))
  }
  integral_points(fit$integral, fit$model, size)
}

# An adaptive grid gives `size` evenly spread points of equal weight; importance sampling, its own.
integral_points <- function(integral, model, size) {
  if (is.null(integral$axes)) {
    return(list(at = box_values(model, integral$u, integral$row), weight = integral$weight))
  }
  points <- transform_uniforms(integral, even_points(size, length(integral$axes)))
  list(at = box_values(model, points$u, points$row), weight = rep(1 / size, size))
}

# A data frame of `size` independent draws from a fit's posterior.
posterior_sample <- function(fit, size) {
  axes <- fit$integral$axes
  if (is.null(axes)) {
    return(take_rows(fit$grid, sample.int(nrow(fit$grid), size, TRUE, fit$posterior)))
  }
  points <- transform_uniforms(fit$integral, matrix(stats::runif(size * length(axes)), size))
  box_values(fit$model, points$u, points$row)
}

# Inverts the distribution function of the outer axis, picks the node that stands for that place,
# and goes on along that node's line. The inner coordinates are then moved from the node to the
# place itself.
transform_uniforms <- function(integral, uniforms) {
  axes <- integral$axes
  dimension <- length(axes)
  shares <- lapply(seq_len(dimension), function(axis) {
    node_shares(axes[[axis]], pooled = axis == dimension)
  })
  u <- uniforms
  places <- vector("list", dimension)
  line <- rep(1L, nrow(u))
  for (axis in rev(seq_len(dimension))) {
    places[[axis]] <- locate_on_lines(axes[[axis]], shares[[axis]], line, uniforms[, axis])
    u[, axis] <- places[[axis]]$u
    line <- places[[axis]]$node
  }
  slices <- NULL
  for (axis in seq_len(dimension - 1L)) {
    slices <- line_moments(axes[[axis]], shares[[axis]], slices)
    for (inner in seq_len(axis)) {
      u[, inner] <- follow_slices(u[, inner], places[[axis + 1L]], slices, inner)
    }
  }
  row <- integral$rows[axes[[dimension]]$line[places[[dimension]]$panel]]
  list(u = u, row = row)
}

# Each node's `share` of its `line`; the lines of the outer axis are `pooled` into one.
node_shares <- function(panels, pooled) {
  if (pooled) {
    panels$line <- rep(1L, length(panels$line))
  }
  log_mass <- weigh_panels(panels)$log_mass
  log_mass[log_mass == -Inf] <- 0
  density <- exp(panels$values - rep(log_mass[panels$line], each = panel_size))
  list(share = density * panel_volumes(panels), density = density, line = panels$line)
}

cells_per_panel <- 64L

# The quantile `p` of each `line`: its position `u`, and its `panel`, `node` and `offset` there.
locate_on_lines <- function(panels, shares, line, p) {
  mass <- colSums(shares$share)
  live <- which(mass > 1e-13)
  ends <- cumsum(group_sums(mass[live], shares$line[live]))
  slot <- match(line, unique(shares$line[live]))
  starts <- c(0, ends)[slot]
  wanted <- starts + (ends[slot] - starts) * pmin.int(pmax.int(p, 1e-9), 1 - 1e-9)

  cells <- cell_shares(panels$values[, live, drop = FALSE])
  below <- c(0, cumsum(cells * rep(mass[live], each = cells_per_panel)))
  cell <- findInterval(wanted, below, all.inside = TRUE)
  within <- (wanted - below[cell]) / (below[cell + 1L] - below[cell])
  slot <- (cell - 1L) %/% cells_per_panel
  offset <- (cell - 1L - slot * cells_per_panel + within) / cells_per_panel
  node <- findInterval(wanted, c(0, cumsum(shares$share[, live])), all.inside = TRUE)
  panel <- live[slot + 1L]
  list(
    u = panels$lower[panel] + offset * (panels$upper - panels$lower)[panel],
    panel = panel, offset = offset,
    node = outer(seq_len(panel_size), (live - 1L) * panel_size, "+")[node]
  )
}

# How a panel's mass is shared among equal cells: by its polynomial or, if rough, its nearest nodes.
cell_shares <- function(values) {
  middles <- (seq_len(cells_per_panel) - 0.5) / cells_per_panel
  values <- values - rep(column_max(values), each = panel_size)
  cells <- values[findInterval(middles, c(0, cumsum(gauss$weights))), , drop = FALSE]
  smooth <- which(panel_roughness(values) < 0.5)
  cells[, smooth] <- panel_interpolation(middles) %*% values[, smooth, drop = FALSE]
  cells <- exp(cells - rep(column_max(cells), each = cells_per_panel))
  cells / rep(colSums(cells), each = cells_per_panel)
}

# The `mean` and `sd` on each line of its own coordinate and, through `slices`, of the inner ones.
# A line is `compact` unless it has modes far apart, which no shift of the whole would follow.
line_moments <- function(panels, shares, slices) {
  line <- rep(panels$line, each = panel_size)
  share <- as.vector(shares$share)
  means <- cbind(slices$mean, as.vector(panel_positions(panels)))
  mean <- rowsum(share * means, line)
  variances <- (means - mean[line, , drop = FALSE])^2 + cbind(slices$sd^2, numeric(length(line)))
  sd <- sqrt(rowsum(share * variances, line))
  typical_density <- group_sums(share * as.vector(shares$density), line)
  list(mean = unname(mean), sd = unname(sd), compact = sd[, ncol(sd)] * typical_density < 0.8)
}

# Shifts and scales coordinate `inner` by the polynomials through its slices' means and log SDs.
follow_slices <- function(u, place, slices, inner) {
  mean <- matrix(slices$mean[, inner], panel_size)
  sd <- matrix(slices$sd[, inner], panel_size)
  travel <- abs(mean[panel_size, ] - mean[1L, ])
  regular <- colSums(matrix(slices$compact, panel_size)) == panel_size &
    panel_roughness(log(sd)) < 0.1 & panel_roughness(mean) < 0.05 * (colMeans(sd) + travel)
  moved <- which(regular[place$panel])
  basis <- legendre_basis(place$offset[moved], panel_size)
  at_place <- function(values) {
    rowSums(basis * t(gauss$to_coefficients %*% values)[place$panel[moved], , drop = FALSE])
  }
  node <- place$node[moved]
  shifted <- at_place(mean) + (u[moved] - mean[node]) * exp(at_place(log(sd))) / sd[node]
  # Reflection keeps a posterior that is cut off by an edge inside it.
  replace(u, moved, 1 - abs(1 - abs(shifted)))
}
