# Adaptive quadrature along many lines of the unit box at once. A line is covered, where it has
# mass, by panels of Gauss-Legendre nodes. `panels` is a list of `line`, `lower` and `upper`, sorted
# by line and position, and `values`: the log density, a column for each panel.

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

# The rule on the interval from 0 to 1.
unit_rule <- function(size) {
  rule <- gauss_rule(size)
  list(nodes = (rule$t + 1) / 2, weights = rule$weight / 2)
}

panel_size <- 8L
gauss <- unit_rule(panel_size)
gauss$to_coefficients <- solve(legendre_basis(gauss$nodes, panel_size))

# The matrix that takes a panel's values to their polynomial at `position`.
panel_interpolation <- function(position) {
  legendre_basis(position, panel_size) %*% gauss$to_coefficients
}

gauss$to_edges <- panel_interpolation(0:1)
gauss$finer <- unit_rule(2L * panel_size)
gauss$to_finer <- panel_interpolation(gauss$finer$nodes)

panel_positions <- function(panels) {
  gauss$nodes %*% t(panels$upper - panels$lower) + rep(panels$lower, each = panel_size)
}

panel_volumes <- function(panels) {
  gauss$weights %*% t(panels$upper - panels$lower)
}

# How far the polynomial through each column may be off: the size of its last two terms.
panel_roughness <- function(values) {
  colSums(abs(gauss$to_coefficients[panel_size - 0:1, ] %*% values))
}

take_panels <- function(panels, index) {
  lapply(panels, function(x) if (is.matrix(x)) x[, index, drop = FALSE] else x[index])
}

join_panels <- function(first, second) {
  both <- bind_fields(list(first, second), cbind)
  take_panels(both, order(both$line, both$lower))
}

column_max <- function(x) {
  top <- x[1L, ]
  for (i in seq_len(nrow(x))[-1L]) {
    top <- pmax.int(top, x[i, ])
  }
  top
}

# `group` takes every value from 1 to its largest.
group_sums <- function(x, group) {
  as.vector(rowsum(x, group))
}

log_sum_exp <- function(x) {
  top <- max(x, -Inf)
  if (top == -Inf) top else top + log(sum(exp(x - top)))
}

# Each line's highest value (`peak`, always finite) and `log_mass`, and each panel's `mass` in units
# of exp(peak).
weigh_panels <- function(panels) {
  top <- column_max(panels$values)
  rising <- order(top)
  peak <- numeric(max(panels$line))
  peak[panels$line[rising]] <- top[rising]
  peak[peak == -Inf] <- 0
  density <- exp(panels$values - rep(peak[panels$line], each = panel_size))
  mass <- drop(gauss$weights %*% density) * (panels$upper - panels$lower)
  list(peak = peak, mass = mass, log_mass = peak + log(group_sums(mass, panels$line)))
}

# Whether each panel touches the next.
is_joined <- function(panels) {
  c(panels$line[-1L], 0L) == panels$line & c(panels$lower[-1L], 0) == panels$upper
}

# How much higher than a node the density could be beside it, if its logarithm is concave there.
# This is what shows a needle between two nodes.
hidden_rise <- function(panels, joined) {
  values <- as.vector(panels$values)
  x <- as.vector(panel_positions(panels))
  last <- which(!joined) * panel_size
  first <- c(0L, last[-length(last)]) + 1L
  gap_after <- replace(c(x[-1L], 0), last, panels$upper[!joined]) - x
  gap_before <- x - replace(c(0, x[-length(x)]), first, panels$lower[first %/% panel_size + 1L])
  fall_after <- values - replace(c(values[-1L], 0), last, -Inf)
  fall_before <- values - replace(c(0, values[-length(x)]), first, -Inf)
  tops <- which(fall_after >= 0 & fall_before >= 0)
  ratio <- gap_after[tops] / gap_before[tops]
  rises <- c(fall_before[tops] * ratio, fall_after[tops] / ratio)
  rises[!is.finite(rises)] <- 0
  rise <- numeric(length(x))
  rise[tops] <- pmax.int(rises[seq_along(tops)], rises[-seq_along(tops)])
  matrix(rise, panel_size)
}

# The `error` of each panel's mass in units of exp(`unit`), which has an element for each line. A
# `smooth` panel is checked against a finer rule on the polynomial through its log density; any
# other could be wrong by all that it could hold.
mass_errors <- function(panels, unit) {
  joined <- is_joined(panels)
  width <- panels$upper - panels$lower
  values <- panels$values - rep(unit[panels$line], each = panel_size)
  rise <- hidden_rise(panels, joined)
  ceiling <- exp(values + rise)
  roughness <- panel_roughness(values)
  edges <- gauss$to_edges %*% values
  # However well a polynomial fits, its peak may be between the nodes or beyond them.
  unseen <- colSums(rise) + column_max(edges - values[c(1L, panel_size), , drop = FALSE])
  smooth <- is.finite(roughness) & roughness < 0.5 & unseen < 4
  mass <- drop(gauss$weights %*% exp(values))
  finer <- drop(gauss$finer$weights %*% exp(gauss$to_finer %*% values))
  error <- column_max(ceiling)
  error[smooth] <- pmin.int(error, abs(finer - mass) + mass * roughness)[smooth]

  # A jump or a needle may lie between the outer nodes of two panels.
  left <- which(joined)
  right <- left + 1L
  seam <- pmax.int(ceiling[panel_size, left], ceiling[1L, right])
  both <- smooth[left] & smooth[right]
  seam[both] <- abs(exp(edges[2L, left]) - exp(edges[1L, right]))[both]
  error[left] <- error[left] + gauss$nodes[1L] * seam
  error[right] <- error[right] + gauss$nodes[1L] * seam
  list(error = error * width, smooth = smooth)
}

divide_panels <- function(panels, index, pieces) {
  parent <- rep(index, pieces)
  width <- (panels$upper - panels$lower)[parent] / rep(pieces, pieces)
  lower <- panels$lower[parent] + (sequence(pieces) - 1) * width
  list(line = panels$line[parent], lower = lower, upper = lower + width)
}

# New panels beyond each free edge where the density is rising, or would hold more than
# exp(`log_allowed`) of its line if it stayed level across the gap.
extend_panels <- function(panels, log_allowed, empty) {
  count <- length(panels$line)
  same_line <- c(panels$line[-1L], 0L) == panels$line
  gap_above <- replace(c(panels$lower[-1L], 1), !same_line, 1) - panels$upper
  gap_below <- replace(panels$lower, c(FALSE, same_line[-count]), gap_above[same_line])
  reach <- function(gap, nodes) {
    edge <- panels$values[nodes[1L], ]
    open <- edge > panels$values[nodes[2L], ] | edge + log(gap) > log_allowed[panels$line]
    growth <- 2 + 6 * (edge >= panels$values[nodes[3L], ] - 2)
    (open | empty[panels$line]) * pmin.int(gap, growth * (panels$upper - panels$lower))
  }
  above <- reach(gap_above, c(panel_size, panel_size - 1L, 1L))
  below <- reach(gap_below, c(1L, 2L, panel_size))
  # Two panels that reach into one gap must not overlap.
  facing <- which(same_line)
  below[facing + 1L] <- pmin.int(below[facing + 1L], gap_above[facing] - above[facing])
  up <- above > 0
  down <- below > 0
  list(
    line = c(panels$line[up], panels$line[down]),
    lower = c(panels$upper[up], (panels$lower - below)[down]),
    upper = c((panels$upper + above)[up], panels$lower[down])
  )
}
