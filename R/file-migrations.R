# What earlier versions stored differently.

# The digests that version 0.1.0 may have written for a `part` of `sketch`. It took a definition as
# it was captured, with R's own code, references to source files and text in the session's encoding.
# It also took in the variables that columns mask, which the writer may or may not have had.
former_digests <- function(part, sketch) {
  forms <- list(whole_part(part), without_masked(whole_part(part), data_columns(sketch)))
  vapply(forms, function(form) hash_tokens(value_tokens(sort_fields(unclass(form)), enc2utf8)), "")
}

# Version 0.1.0 integrated on `axes` of Gauss-Legendre panels, the innermost first. Each panel had
# its `line` (a node of the next axis or, for the last, one of the `rows`), its `lower` and `upper`
# ends in the unit box, and a column of log density `values`.
current_integral <- function(integral) {
  axes <- integral[["axes"]]
  if (is.null(axes)) {
    return(integral)
  }
  lines <- list(row = integral$rows, knot = 0L * integral$rows, log_volume = 0 * integral$rows)
  levels <- list()
  count <- 0L
  for (panels in rev(axes)) {
    level <- lattices_from_panels(panels, lines, count)
    count <- count + length(level$lattices$t)
    levels <- c(levels, list(level$lattices))
    lines <- level$nodes
  }
  c(list(levels = rev(seq_along(axes))), do.call(Map, c(c, levels)))
}

# Nodes and weights on [-1, 1], by Golub and Welsch's method.
gauss_rule <- function(size) {
  k <- seq_len(size - 1L)
  jacobi <- matrix(0, size, size)
  jacobi[cbind(k + 1L, k)] <- k / sqrt(4 * k^2 - 1)
  spectrum <- eigen(jacobi, symmetric = TRUE)
  list(t = rev(spectrum$values), weight = 2 * rev(spectrum$vectors[1L, ])^2)
}

# Each run of adjoining panels becomes a lattice, whose knots follow the `count` of outer levels.
# Panels had no nodes at their ends, so knots of no weight are added there.
lattices_from_panels <- function(panels, lines, count) {
  rule <- gauss_rule(nrow(panels$values))
  width <- panels$upper - panels$lower
  u <- outer((rule$t + 1) / 2, width) + rep(panels$lower, each = length(rule$t))
  line <- panels$line[col(u)]
  log_volume <- log(outer(rule$weight / 2, width)) + lines$log_volume[line]
  weight <- normalised(panels$values + log_volume)
  is_joined <- diff(panels$line) == 0L & panels$lower[-1L] == panels$upper[-length(width)]
  towards_end <- 3^-(1:6)
  lattices <- lapply(unname(split(seq_along(u), cumsum(c(1L, !is_joined))[col(u)])), function(own) {
    ends <- range(own)
    panel <- (ends - 1L) %/% nrow(u) + 1L
    beyond <- function(end, node, inner) {
      places <- end + (u[node] - end) * towards_end
      slope <- diff(panels$values[c(node, inner)]) / diff(u[c(node, inner)])
      cbind(places, panels$values[node] + if (is.finite(slope)) slope * (places - u[node]) else 0)
    }
    knots <- rbind(
      beyond(panels$lower[panel[1L]], ends[1L], ends[1L] + 1L)[rev(seq_along(towards_end)), ],
      cbind(u[own], panels$values[own]),
      beyond(panels$upper[panel[2L]], ends[2L], ends[2L] - 1L)
    )
    z <- stats::qlogis(knots[, 1L])
    # So wide a scale makes the stretch linear.
    centre <- stats::qlogis(u[own][which.max(weight[own])])
    scale <- 1e3 * diff(range(z))
    log_density <- knots[, 2L] + stats::dlogis(z, log = TRUE)
    list(
      parent = lines$knot[line[own[1L]]], row = lines$row[line[own[1L]]], size = length(z),
      centre = centre, scale = scale, t = (z - centre) / scale,
      log_density = log_density - max(log_density, -.Machine$double.xmax),
      weight = c(0 * towards_end, weight[own], 0 * towards_end),
      is_node = c(towards_end == 0, own > 0L, towards_end == 0)
    )
  })
  lattices <- do.call(Map, c(c, lattices))
  list(
    lattices = lattices[names(lattices) != "is_node"],
    nodes = list(
      row = lines$row[line], knot = count + which(lattices$is_node), log_volume = log_volume
    )
  )
}

# A fit of version 0.1.0 left constants out of its log evidence, so that takes a new fit.
lacks_evidence <- function(fit) {
  is.null(fit[["error"]])
}
