# A true sketch lies in the hull of the statistic over the whole support, but may lie outside its
# hull over the nodes: the data are far from the guides, or too few to leave the hull's boundary.
# The nearest point of the nodes' hull shows where more nodes are wanted.

misses_sketch <- function(nodes) {
  !is.null(nodes$constraints) && ncol(nodes$tilted$mass) == 0L
}

# Between two kinks a statistic may be linear. Data that all lie there are on a flat face of the
# hull, and rounding can put their means just outside. Such means are moved back onto it.
onto_flat_face <- function(nodes) {
  nearest <- if (misses_sketch(nodes) && nodes$model$order == 0L) nearest_type(nodes, nodes$log_p)
  if (!isTRUE(nearest$distance < 1e-7)) {
    return(nodes)
  }
  given <- nodes$constraints
  means <- colSums(given$h[nearest$cells, , drop = FALSE] * nearest$share) / sum(nearest$share)
  shift <- pmin.int(means - given$lower, 0) + pmax.int(means - given$upper, 0)
  moved <- nodes
  moved$constraints[c("lower", "upper")] <- list(given$lower + shift, given$upper + shift)
  moved <- solve_guides(moved)
  used <- if (misses_sketch(moved)) 0 else sum(moved$tilted$mass[, 1L] > 1e-6)
  if (used > 2 * length(nearest$cells)) moved else nodes
}

# The plan with more nodes; or with `shares`, once the sketch is seen to allow only one type; or
# unchanged, if the sketch is impossible.
reach_sketch <- function(plan, nodes) {
  if (isTRUE(plan$sketch$ends$is_rough & plan$stalls > 0L)) {
    return(forget_ends(plan))
  }
  moved <- move_to_data(plan, nodes)
  if (!is.null(moved)) {
    return(moved)
  }
  nearest <- nearest_type(nodes, nodes$log_p)
  is_gaining <- nearest$distance < 0.9 * min(plan$distance, Inf)
  plan$distance <- min(plan$distance, nearest$distance)
  plan$stalls <- if (is_gaining) 0L else plan$stalls + 1L
  is_full <- cell_count(nodes$model$space) > 2e5
  if (any(nearest$distance < 1e-9, plan$stalls > 2L, is_full)) {
    if (nearest$distance < 1e-5) {
      share <- nearest$share / sum(nearest$share)
      group <- match(seq_len(nrow(nodes$log_p)), nearest$cells)
      plan$shares <- list(n = nodes$constraints$n, group = group, share = share)
    }
    return(plan)
  }
  plan <- refine_near(plan, nodes, nearest$cells, widen = plan$stalls > 0L && plan$distance > 1e-5)
  if (plan$stalls > 0L) add_jumps(plan, probes = 4096L) else plan
}

refine_near <- function(plan, nodes, cells, widen) {
  sizes <- lengths(lapply(nodes$rules, `[[`, "x"))
  places <- arrayInd(cells, c(sizes, rep(sizes, plan$model$order)))
  for (k in range_axes(plan$axes)) {
    axis <- plan$axes[[k]]
    rule <- nodes$rules[[k]]
    last <- length(rule$panel)
    near <- unique(if (plan$model$order > 0L) c(places) else places[, k])
    near <- near[near <= last]
    outermost <- c(1L, last) %in% near
    is_open <- range(axis$breaks) != c(axis$lower, axis$upper)
    before <- length(axis$breaks)
    axis <- split_panels(axis, rule$panel[c(1L, last)][outermost & !is_open])
    axis <- add_breaks(axis, rule$x[setdiff(c(near - 1L, near + 1L), c(0L, last + 1L, near))])
    axis$free_panels <- axis$free_panels + length(axis$breaks) - before
    for (side in which(axis$is_guessed & plan$stalls > 0L)) {
      farther <- axis$centre + 16 * (axis$cut[[side]] - axis$centre)
      axis <- break_at_cuts(move_cut(axis, side, farther))
    }
    for (side in which(is_open & (outermost | widen))) {
      axis <- extend_axis(axis, side)
    }
    plan$axes[[k]] <- axis
  }
  plan
}

# The `cells` and `share` of the type that comes nearest to the constraints, and its `distance`.
nearest_type <- function(nodes, log_p) {
  constraints <- nodes$constraints
  possible <- rowSums(log_p > -Inf) > 0L
  cells <- which(if (is.null(constraints$allowed)) possible else possible & constraints$allowed)
  if (length(cells) == 0L || is.null(constraints$h)) {
    return(list(cells = integer(), distance = 1))
  }
  h <- constraints$h[cells, , drop = FALSE]
  is_equal <- constraints$lower == constraints$upper
  low <- which(is.finite(constraints$lower))
  high <- which(is.finite(constraints$upper) & !is_equal)
  misses <- t(h[, c(low, high), drop = FALSE]) - c(constraints$lower[low], constraints$upper[high])
  # The model's own spread is the unit, or for a component that it hardly varies, the nodes'.
  p <- exp(log_p[cells, 1L])
  spread <- pmin.int(abs(misses) %*% p / sum(p), rowMeans(abs(misses)), na.rm = TRUE)
  misses <- misses / pmax.int(spread, 1e-6 * apply(abs(misses), 1L, stats::median), 1e-300)
  slack <- diag(c(-!is_equal[low], rep(1, length(high))), nrow(misses))
  slack <- slack[, colSums(slack) != 0, drop = FALSE]
  flows <- flow_misses(nodes$model$space, constraints, cells)
  system <- cbind(rbind(misses, flows, 1), rbind(slack, matrix(0, NROW(flows) + 1L, ncol(slack))))
  solution <- non_negative_fit(system, c(numeric(nrow(system) - 1L), 1))
  used <- which(solution$x[seq_along(cells)] > 0)
  list(cells = cells[used], share = solution$x[used], distance = solution$distance)
}

# Lawson and Hanson's least squares with no coefficient below zero.
non_negative_fit <- function(system, target) {
  largest <- apply(abs(system), 2L, max)
  system <- system / rep(largest, each = nrow(system))
  x <- numeric(ncol(system))
  residual <- target
  for (iteration in seq_len(20L * nrow(system))) {
    gain <- replace(crossprod(system, residual), x > 0, 0)
    if (max(gain) <= 1e-9 * sqrt(sum(residual^2)) || sum(residual^2) < 1e-26) {
      break
    }
    free <- c(which(x > 0), which.max(gain))
    repeat {
      factors <- qr(system[, free, drop = FALSE], tol = 1e-13)
      fitted <- qr.coef(factors, target)
      fitted[is.na(fitted)] <- 0
      if (all(fitted > 0)) {
        break
      }
      room <- ifelse(fitted > 0, Inf, x[free] / (x[free] - fitted + 1e-300))
      x[free] <- x[free] + min(room) * (fitted - x[free])
      x[free[room == min(room)]] <- 0
      free <- free[room > min(room)]
    }
    x[free] <- fitted
    residual <- qr.resid(factors, target)
  }
  list(x = x / largest, distance = sqrt(sum(residual^2)))
}
