# Composite Gauss-Legendre quadrature along one variable. An "axis" has the `lower` and `upper` ends
# of its range, increasing `breaks` between panels, and the `centre` and `scale` of the data. Counts
# are `whole`, and their ends and breaks lie halfway between them. A variable on given points is an
# axis of `points` alone.

gauss_rules <- new.env(parent = emptyenv())

# Nodes and weights on [-1, 1], by Golub and Welsch's method.
gauss_rule <- function(size) {
  key <- as.character(size)
  if (is.null(gauss_rules[[key]])) {
    k <- seq_len(size - 1L)
    jacobi <- matrix(0, size, size)
    jacobi[cbind(k + 1L, k)] <- k / sqrt(4 * k^2 - 1)
    spectrum <- eigen(jacobi, symmetric = TRUE)
    gauss_rules[[key]] <- new_rule(rev(spectrum$values), 2 * rev(spectrum$vectors[1L, ])^2)
  }
  gauss_rules[[key]]
}

# `null` turns the masses at the nodes into the integrand's four highest Legendre coefficients.
new_rule <- function(t, weight) {
  basis <- qr.Q(qr(legendre(t) * sqrt(weight))) / sqrt(weight / 2)
  list(t = t, weight = weight, null = basis[, length(t) - 0:3])
}

legendre <- function(t) {
  legendre_basis((t + 1) / 2, length(t))
}

# A panel that spans several scales is even in the log of the distance from a `pivot`: an end of the
# range, where the density may be singular, or a point near the data, for a tail. Others have NA.
panel_pivots <- function(axis) {
  from <- axis$breaks[-length(axis$breaks)]
  to <- axis$breaks[-1L]
  pivot <- rep(NA_real_, length(from))
  least <- rep(3, length(from))
  above <- from >= axis$centre
  candidates <- list(axis$lower, axis$upper, axis$centre + (1 - 2 * above) * axis$scale)
  for (i in which(c(axis$lower > -Inf, axis$upper < Inf, TRUE))) {
    candidate <- rep_len(candidates[[i]], length(from))
    ratio <- (to - candidate) / (from - candidate)
    ratio <- pmax.int(ratio, 1 / ratio)
    better <- which(ratio > least & ratio < Inf & (i < 3L | above | to <= axis$centre))
    pivot[better] <- candidate[better]
    least[better] <- ratio[better]
  }
  pivot
}

# The points a `share` of the way along each of `panels`, and the derivative of that map.
panel_points <- function(axis, share, panels = seq_len(length(axis$breaks) - 1L)) {
  panel_map(axis, rep(share, length(panels)), rep(panels, each = length(share)))
}

panel_map <- function(axis, share, panel) {
  from <- axis$breaks[panel]
  slope <- axis$breaks[panel + 1L] - from
  x <- from + share * slope
  pivot <- panel_pivots(axis)[panel]
  i <- which(!is.na(pivot))
  span <- log((axis$breaks[panel[i] + 1L] - pivot[i]) / (from[i] - pivot[i]))
  x[i] <- pivot[i] + (from[i] - pivot[i]) * exp(share[i] * span)
  slope[i] <- (x[i] - pivot[i]) * span
  list(x = x, slope = slope, panel = panel)
}

# The nodes `x`, with the `weight` and `panel` of each. The `ruled` ones, `size` to a panel, have
# errors that `null` measures; the rest are exact.
axis_rule <- function(axis, size) {
  if (!is.null(axis$points)) {
    return(list(x = axis$points, weight = rep(1, length(axis$points))))
  }
  if (axis$whole) {
    return(count_rule(axis, size + 4L))
  }
  rule <- gauss_rule(size)
  nodes <- panel_points(axis, (rule$t + 1) / 2)
  list(
    x = nodes$x, weight = nodes$slope * rule$weight / 2, panel = nodes$panel, size = size,
    ruled = seq_along(nodes$x), null = rule$null
  )
}

# Every count of a short panel, and in a long one the counts nearest to Gauss's nodes.
count_rule <- function(axis, size) {
  widths <- diff(axis$breaks)
  rules <- lapply(widths, function(width) {
    if (width <= size^2) list(x = seq_len(width), weight = rep(1, width)) else sum_rule(width, size)
  })
  gather <- function(field) lapply(rules, `[[`, field)
  panel <- rep.int(seq_along(widths), lengths(gather("x")))
  list(
    x = axis$breaks[panel] - 0.5 + unlist(gather("x")), weight = unlist(gather("weight")),
    panel = panel, size = size, ruled = which(widths[panel] > size^2),
    null = do.call(rbind, gather("null"))
  )
}

# Weights that sum polynomials over 1, ..., `width`, by the Euler-Maclaurin formula.
sum_rule <- function(width, size) {
  x <- round((width + 1 + width * gauss_rule(size)$t) / 2)
  t <- (2 * x - 1) / width - 1
  k <- seq_len(size) - 1L
  step <- 2 / width
  sums <- 2 * (k == 0L) - step^2 / 24 * k * (k + 1) + step^4 * 7 / 192 * choose(k + 3, 6)
  rule <- new_rule(t, solve(t(legendre(t)), sums * (k %% 2L == 0L)))
  list(x = x, weight = rule$weight / step, null = rule$null)
}

# The likely error in each panel (the rows) of each column of `mass`, which has a row for each node.
panel_errors <- function(axis, rule, mass) {
  errors <- matrix(0, length(axis$breaks) - 1L, ncol(mass))
  if (length(rule$ruled) == 0L) {
    return(errors)
  }
  panels <- unique(rule$panel[rule$ruled])
  ruled <- if (length(rule$ruled) == nrow(mass)) mass else mass[rule$ruled, , drop = FALSE]
  errors[panels, ] <- rule_errors(ruled, rule$null, rule$size)

  # A wide panel can miss the mass that spills into it from a narrow neighbour.
  last_nodes <- which(diff(rule$panel) != 0L)
  for (side in 0:1) {
    own <- last_nodes + side
    other <- last_nodes + 1L - side
    ratio <- rule$weight[other] / rule$weight[own]
    wide <- which(ratio > 30 & rule$panel[other] %in% panels)
    if (length(wide) == 0L) {
      next
    }
    spill <- mass[own[wide], , drop = FALSE] * pmin.int(ratio[wide], 1e3)
    spill[spill < 10 * mass[other[wide], , drop = FALSE]] <- 0
    errors[rule$panel[other[wide]], ] <- errors[rule$panel[other[wide]], ] + spill
  }
  errors
}

# The likely error of each run of `size` masses. It is about the Legendre coefficient of twice the
# rule's degree; the extrapolation stops short of that, to be safe. `null` has a row for each mass
# of a column, or of one run if all share a rule.
rule_errors <- function(mass, null, size, is_smooth = TRUE) {
  runs <- length(mass) / size
  coefficients <- abs(if (nrow(null) == size) {
    crossprod(matrix(mass, size), null)
  } else {
    matrix(vapply(1:4, function(k) .colSums(mass * null[, k], size, runs), numeric(runs)), runs)
  })
  last <- coefficients[, 1L] + coefficients[, 2L]
  decay <- pmin.int(last / (coefficients[, 3L] + coefficients[, 4L] + 1e-300), 1)
  last * decay^(is_smooth * size * 3 / 8)
}

# Halves panels. One at an end of the range is cut ever nearer to it, so as to reach a singularity
# in few steps.
split_panels <- function(axis, panels) {
  if (length(panels) == 0L) {
    return(axis)
  }
  from <- axis$breaks[panels]
  to <- axis$breaks[panels + 1L]
  cuts <- panel_points(axis, 0.5, panels)$x
  toward <- function(end) {
    share <- pmin.int((to - from) / abs(axis$centre - end), 0.5, na.rm = TRUE)
    pmax.int((to - from) * pmax.int(share, 1e-20), 1e-13 * abs(end), 1e-290)
  }
  cuts <- ifelse(from == axis$lower, from + toward(axis$lower), cuts)
  cuts <- ifelse(to == axis$upper & from != axis$lower, to - toward(axis$upper), cuts)
  add_breaks(axis, cuts[cuts > from & cuts < to])
}

# Leaves out any that are off the range, or too near another for nodes to fit between them.
add_breaks <- function(axis, breaks) {
  if (axis$whole) {
    breaks <- floor(pmin.int(breaks, 1e15)) + 0.5
  }
  breaks <- breaks[is.finite(breaks) & breaks >= axis$lower & breaks <= axis$upper]
  breaks <- sort.int(unique(c(axis$breaks, breaks)), method = "quick")
  last <- length(breaks)
  close <- which(breaks[-1L] - breaks[-last] < 5e-15 * abs(breaks[-1L]) + 1e-295)
  # Of a close pair, the newer goes, but never an end of the range.
  upper <- breaks[close + 1L]
  gone <- close + !(upper %in% axis$breaks | upper == axis$upper)
  axis$breaks <- if (length(gone) > 0L) breaks[-gone] else breaks
  axis
}

range_axes <- function(axes) {
  which(vapply(axes, function(axis) is.null(axis$points), NA))
}

# Legendre polynomials of degrees below `size`, a column for each, at positions from 0 to 1.
legendre_basis <- function(position, size) {
  x <- 2 * position - 1
  basis <- matrix(1, length(x), size)
  basis[, 2L] <- x
  for (k in seq_len(size - 2L)) {
    basis[, k + 2L] <- ((2 * k + 1) * x * basis[, k + 1L] - k * basis[, k]) / (k + 1)
  }
  basis
}
