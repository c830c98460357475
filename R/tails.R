# How far the nodes reach. A minimising distribution that crowds against the last node needs more
# room, unless it would run off to infinity, as when a lognormal is asked for a larger mean. Then
# the data's own bounds restrict the set, and the model is not renormalised.

# Cuts each tail in which the log-partition can be infinite.
bound_tails <- function(plan) {
  measured <- measured_parts(plan)
  for (k in if (length(measured) > 0L) range_axes(plan$axes)) {
    axis <- plan$axes[[k]]
    line <- probe_lines(plan, k)[[1L]]
    values <- function(x) statistic_at(plan$sketch, measured, line(x))
    density <- function(x) leading_log_density(plan, line(x), lenient = TRUE)
    sides <- Filter(function(side) outgrows_density(axis, side, values, density), 1:2)
    if (length(sides) > 0L) {
      plan$axes[[k]] <- cut_tails(plan, axis, sides, values, measured)
    }
  }
  plan
}

cut_tails <- function(plan, axis, sides, values, measured) {
  is_simple <- length(plan$axes) == 1L && plan$model$order == 0L && has_own_bounds(plan$sketch)
  if (is_simple) {
    axis <- cut_axis(axis, moment_bounds(plan$sketch, axis))
  }
  for (side in sides[is.infinite(axis$cut[sides])]) {
    end <- if (is_simple) statistic_bound(axis, side, values, plan$sketch, measured)
    axis$is_guessed[[side]] <- is.null(end)
    axis <- move_cut(axis, side, if (is.null(end)) plausible_bound(axis, side, plan) else end)
  }
  break_at_cuts(axis)
}

move_cut <- function(axis, side, end) {
  axis$cut[[side]] <- c(-Inf, Inf)[[side]]
  cut_axis(axis, replace(c(-Inf, Inf), side, end))
}

# Mass may crowd against a cut, so a narrow panel lies just within it.
break_at_cuts <- function(axis) {
  axis$free_panels <- axis$free_panels + 2L
  far <- axis$cut[axis$cut > axis$lower & axis$cut < axis$upper &
                    abs(axis$cut - axis$centre) > 8 * axis$scale]
  room <- pmin.int(abs(far - axis$centre), far - axis$lower, axis$upper - far)
  add_breaks(axis, c(axis$cut, far - sign(far - axis$centre) * room / 8))
}

# The parts of the statistic that are no shares, and so may be unbounded.
measured_parts <- function(plan) {
  parts <- plan$sketch$statistic$parts
  Filter(function(i) {
    if (parts[[i]]$kind != "function") {
      return(parts[[i]]$kind == "moments" || is_ratio_formula(parts[[i]]))
    }
    k <- range_axes(plan$axes)[[1L]]
    steps <- probe_lines(plan, k)[[1L]](probe_points(plan$axes[[k]], 2L))
    is.matrix(custom_values(parts[[i]], plan$sketch$facts[[i]], steps))
  }, seq_along(parts))
}

statistic_at <- function(sketch, parts, steps) {
  space <- list(support = steps[[1L]], steps = steps, is_continuous = TRUE)
  do.call(cbind, lapply(parts, function(i) {
    part <- sketch$statistic$parts[[i]]
    part_kind(part)$on_cells(part, sketch$facts[[i]], space)
  }))
}

# Points `factors` times as far from the centre as the last break, or as near to a finite end.
tail_points <- function(axis, side, factors) {
  end <- c(axis$lower, axis$upper)[[side]]
  x <- if (is.finite(end)) {
    end + (axis$centre - end) / factors
  } else {
    axis$centre + (range(axis$breaks)[[side]] - axis$centre) * factors
  }
  if (axis$whole) round(x) else x
}

# Whether some component grows faster along a tail than the log density falls.
outgrows_density <- function(axis, side, values, density) {
  end <- c(axis$lower, axis$upper)[[side]]
  if (any(is.finite(axis$cut[[side]]), is.finite(end) & axis$whole, end == axis$centre)) {
    return(FALSE)
  }
  # So far out a user's function may overflow, and is then tried nearer in.
  for (factors in list(10^c(2, 6, 10), c(1, 2, 4))) {
    x <- tail_points(axis, side, factors)
    h <- tryCatch(suppressWarnings(values(x)), sanov_error = function(error) NA)
    if (all(is.finite(h))) {
      log_mass <- density(x) + log(abs(x - if (is.finite(end)) end else axis$centre))
      falls <- abs(diff(log_mass))
      rises <- abs(diff(h))
      is_growing <- rises[2L, ] > 1.5 * rises[1L, ] & rises[2L, ] > 1e-6 * abs(h[3L, ])
      slowest <- min(falls[2L, ] / falls[1L, ], Inf, na.rm = TRUE)
      faster <- is_growing & rises[2L, ] > factors[[2L]]^0.05 * 1.5 * slowest * rises[1L, ]
      # A bounded wave can pass for growth at three points.
      largest <- function() apply(abs(values(probe_points(axis, 4L))), 2L, max)
      return(any(faster) && any(faster & abs(h[3L, ]) > 2 * largest(), na.rm = TRUE))
    }
  }
  TRUE
}

# Roughly the mass of each column that lies beyond the first node and the last, as two rows.
edge_mass <- function(nodes, k, mass) {
  axis <- nodes$axes[[k]]
  outermost <- c(1L, length(nodes$rules[[k]]$panel))
  edges <- sum_lines(along_axis(nodes, k, mass)[outermost, , drop = FALSE], ncol(mass))
  10 * edges * (range(axis$breaks) != c(axis$lower, axis$upper))
}

# `p` holds the guides' own distributions and `spread` the minimising ones, from weigh_by_spread().
follow_tails <- function(axis, plan, nodes, k, p, spread) {
  # A family's integral is known, so its nodes need only reach where the minimisers do.
  own <- if (plan$model$kind == "function") edge_mass(nodes, k, p) else matrix(0, 2L)
  tilted <- if (ncol(spread) > 0L) edge_mass(nodes, k, spread) else matrix(0, 2L)
  tilted[range(nodes$axes[[k]]$breaks) == axis$cut, ] <- 0
  # A chain pays far more for a panel.
  tolerance <- plan$tolerance * if (plan$model$order > 0L) 100 else 1
  # A sliver of mass may run off for ever, but the bulk of far data must be followed.
  bulk <- if (plan$has_moved) edge_mass(nodes, k, nodes$tilted$mass) else matrix(0, 2L)
  for (side in 1:2) {
    has_room <- axis$extensions[[side]] < 5L || any(bulk[side, ] > 1e-3)
    if (max(tilted[side, ], own[side, ]) > tolerance && has_room) {
      cut <- cut_runaway(axis, side, plan, nodes)
      axis <- if (is.null(cut)) extend_axis(axis, side) else cut
    }
  }
  axis
}

# Where noise and statistic both have exponential tails, a chain's minimiser sends a fraction of one
# step ever further out. The axis cut where the path would hardly go, or NULL if that is not so.
cut_runaway <- function(axis, side, plan, nodes) {
  is_open <- is.infinite(axis$cut[[side]]) && is.infinite(c(axis$lower, axis$upper)[[side]])
  if (plan$model$order == 0L || !is_open || axis$extensions[[side]] == 0L) {
    return(NULL)
  }
  end <- plausible_bound(axis, side, plan)
  is_beyond <- c(-1, 1)[[side]] * (nodes$rules[[1L]]$x - end) > 0
  shares <- state_shares(nodes$model$space, nodes$tilted$mass[, 1L])
  if (any(is_beyond) && plan$sketch$n * sum(shares[is_beyond]) < 0.5) {
    axis$is_guessed[[side]] <- TRUE
    break_at_cuts(move_cut(axis, side, end))
  }
}

# Adds a panel, ever longer, below (`side` 1) or above (2).
extend_axis <- function(axis, side) {
  axis$extensions[[side]] <- axis$extensions[[side]] + 1L
  factor <- 2^min(2^axis$extensions[[side]] / 2, 20)
  outward <- c(-1, 1)[[side]]
  reach <- max(abs(range(axis$breaks)[[side]] - axis$centre), axis$scale) * factor
  axis$free_panels <- axis$free_panels + 1L
  add_breaks(axis, min(max(axis$centre + outward * reach, axis$lower), axis$upper))
}
