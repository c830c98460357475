# How far the nodes reach. A minimising distribution that crowds against the last node needs more
# room, unless it would run off to infinity, as when a lognormal is asked for a larger mean. Then
# the data's own bounds restrict the set, and the model is not renormalised.

# Whether the statistic is known to keep the log-partition finite at the solution.
tilts_are_integrable <- function(sketch, model) {
  parts <- Filter(function(part) !part$kind %in% c("bins", "type"), sketch$statistic$parts)
  support <- model$space$support
  if (length(parts) == 0L || is_continuous(support) && support$upper - support$lower < Inf) {
    return(TRUE)
  }
  degree <- if (model$kind == "family") family_functions(model$source$family)$degree else 0
  all(vapply(parts, function(part) part$kind == "moments" && max(part$powers) <= degree, NA))
}

# Discounted observations can be outweighed, so they obey no bound.
has_own_bounds <- function(sketch) {
  !isTRUE(sketch$settings$forget < 1)
}

# The interval in which a sketch's moments confine every observation.
moment_bounds <- function(sketch, axis) {
  bounds <- c(-Inf, Inf)
  n <- sketch$n
  for (i in seq_len(if (has_own_bounds(sketch)) length(sketch$facts) else 0L)) {
    fact <- sketch$facts[[i]]
    known <- match(1:2, sketch$statistic$parts[[i]]$powers)
    if (is.na(known[[1L]])) {
      next
    }
    shift <- c(fact$lower[[known[[1L]]]], fact$upper[[known[[1L]]]])
    mean <- sum(fact$centre) + shift
    ends <- c(axis$upper, axis$lower) - c(1, -1) * axis$whole / 2
    own <- ifelse(is.finite(ends), ends + n * (mean - ends), c(-Inf, Inf))
    variance <- fact$upper[known[[2L]]] - max(0, shift[[1L]], -shift[[2L]])^2
    if (isTRUE(variance >= 0)) {
      spread <- mean + c(-1, 1) * sqrt(variance * max(n - 1, 1))
      own <- c(max(own[[1L]], spread[[1L]]), min(own[[2L]], spread[[2L]]))
    }
    # A sample can reach its bound, and rounding must not put it outside.
    own <- own + c(-1, 1) * 1e-7 * abs(own - mean)
    bounds <- c(max(bounds[1L], own[1L], na.rm = TRUE), min(bounds[2L], own[2L], na.rm = TRUE))
  }
  bounds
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
  for (side in 1:2) {
    edge <- max(tilted[side, ])
    if (max(edge, own[side, ]) <= plan$tolerance) {
      next
    }
    runs_away <- !plan$is_integrable && axis$extensions[[side]] >= 2L &&
      edge > max(axis$edge[[side]] / 2, plan$tolerance)
    axis$edge[[side]] <- edge
    if (runs_away) {
      axis <- stop_tail(axis, side, plan, nodes, k)
    } else if (axis$extensions[[side]] < 5L) {
      axis <- extend_axis(axis, side)
    }
  }
  axis
}

# Adds a panel, ever longer, below (`side` 1) or above (2).
extend_axis <- function(axis, side) {
  axis$extensions[[side]] <- axis$extensions[[side]] + 1L
  factor <- 2^min(2^axis$extensions[[side]] / 2 + 1, 20)
  outward <- c(-1, 1)[[side]]
  reach <- max(abs(range(axis$breaks)[[side]] - axis$centre), axis$scale) * factor
  axis$free_panels <- axis$free_panels + 1L
  add_breaks(axis, min(max(axis$centre + outward * reach, axis$lower), axis$upper))
}

stop_tail <- function(axis, side, plan, nodes, k) {
  end <- if (has_own_bounds(plan$sketch) && length(plan$axes) == 1L && plan$model$order == 0L) {
    statistic_bound(plan, nodes, side)
  }
  if (is.null(end)) {
    end <- plausible_bound(axis, side, plan$sketch$n)
  }
  range <- c(-Inf, Inf)
  range[[side]] <- end
  axis <- cut_axis(axis, range)
  axis$free_panels <- axis$free_panels + 1L
  add_breaks(axis, axis$cut)
}

# No one observation can carry more than the whole sum: h(x) - inf h <= n * (mean - inf h). This
# finds the outermost x that obeys it, or NULL if the statistic has no such bound.
statistic_bound <- function(plan, nodes, side) {
  axis <- nodes$axes[[1L]]
  constraints <- nodes$constraints
  if (any(vapply(plan$sketch$statistic$parts, `[[`, "", "kind") == "type")) {
    return(NULL)
  }
  signed <- function(h) cbind(h, -h)
  h <- signed(constraints$h)
  most <- c(constraints$upper, -constraints$lower)
  least <- apply(h, 2L, min)
  # A least value that is still falling in the outer panels is no bound.
  panel <- nodes$rules[[1L]]$panel
  is_open <- range(axis$breaks) != c(axis$lower, axis$upper)
  inner <- apply(h[!panel %in% range(panel)[is_open], , drop = FALSE], 2L, min, Inf)
  margin <- 0.01 * (most - least)
  limit <- most + (plan$sketch$n - 1) * (most - least + margin)
  limit[inner - least > margin] <- Inf
  outward <- c(-1, 1)[[side]]
  x <- axis$centre + outward * axis$scale * 2^seq.int(0, 80, by = 0.25)
  # Far enough out a user's function may overflow, so go a stretch at a time.
  for (stretch in row_batches(length(x), 8L)) {
    points <- if (axis$whole) round(x[stretch]) else x[stretch]
    values <- signed(sample_constraints(plan$sketch, model_at_points(plan$model, points))$h)
    beyond <- colSums(t(values) > limit, na.rm = TRUE) > 0
    if (all(beyond[4:8 - (8L - length(stretch))])) {
      return(points[[max(which(!beyond), 0L) + 1L]])
    }
    if (length(x) - max(stretch) < 8L) {
      break
    }
  }
  NULL
}

# With no bound from the data, as for a Cauchy's mean, the convex minimum is zero and says nothing.
# Stop where a sample of this size would have had one chance in a hundred of an observation.
plausible_bound <- function(axis, side, n) {
  score <- c(1, -1)[[side]] * stats::qnorm(0.01 / max(n, 1))
  ladders <- axis$ladders[, !is.na(axis$ladders[1L, ]), drop = FALSE]
  ends <- apply(ladders, 2L, function(ladder) {
    steps <- asinh((ladder - ladder[[ladder_middle]]) / axis$scale)
    reach <- sinh(stats::approx(ladder_scores, steps, score, rule = 2L)$y) * axis$scale
    c(ladder[[ladder_middle]], axis$centre) + reach
  })
  range(ends)[[side]]
}
