# Newton's method from several starts at once, so that each round is one call of the target. It
# works on the logits of the unit box, Jacobian included: then a posterior piled against an edge has
# an interior mode, and a flat direction has curvature.

largest_logit <- 32

# `basis` holds the steps of the finite differences, a column for each.
new_start <- function(u, row, spacing) {
  reach <- pmin.int(spacing / (u * (1 - u)), 2)
  new_climber(stats::qlogis(u), row, diag(reach / 8, length(u)), 2 * max(reach))
}

restart_climber <- function(mode) {
  new_climber(mode$z, mode$row, mode$root / 4, 1)
}

new_climber <- function(z, row, basis, radius) {
  list(
    z = z, row = row, value = -Inf, step = 0 * z, basis = basis, root = basis, radius = radius,
    gain = Inf, stalls = 0L, misses = 0L, done = FALSE
  )
}

# The centre, a step each way along each axis, and a step each way along each pair's diagonal.
stencil <- function(dimension) {
  axes <- diag(dimension)
  pairs <- which(upper.tri(axes), arr.ind = TRUE)
  steps <- rbind(axes, axes[pairs[, 1L], , drop = FALSE] + axes[pairs[, 2L], , drop = FALSE])
  rbind(0, steps, -steps)
}

# For each start, a mode: its logits `z`, `row`, `value`, a `root` of its covariance, and its
# `log_mass` by Laplace's approximation. A climb stops early if it cannot come within `margin` of
# the best, or if it reaches a `known` mode. `is_spent(climbers, modes)` may give up others.
climb <- function(target, climbers, margin, known = list(), is_spent = NULL) {
  if (length(climbers) == 0L) {
    return(list())
  }
  offsets <- stencil(length(climbers[[1L]]$z))
  size <- nrow(offsets)
  best <- max(-Inf, vapply(known, `[[`, 0, "value"))
  active <- seq_along(climbers)
  for (round in seq_len(100L)) {
    z <- do.call(rbind, lapply(climbers[active], function(climber) {
      trial <- if (is.null(climber$detour)) climber else climber$detour
      tcrossprod(offsets, trial$basis) + rep(trial$z + trial$step, each = size)
    }))
    row <- rep(mode_rows(climbers[active]), each = size)
    walk <- cbind(rep(active, each = size), seq_along(row))
    values <- matrix(target(from_logits(z), row, walk)$value + log_jacobian(z), size)
    best <- max(best, values)
    for (i in seq_along(active)) {
      climber <- advance(climbers[[active[i]]], values[, i], offsets)
      hopeless <- climber$value + 20 * climber$gain < best - 2 * margin
      climber$done <- climber$done || isTRUE(hopeless)
      climbers[[active[i]]] <- climber
    }
    is_over <- peak_field(climbers[active], "done", NA)
    active <- active[!is_over & rowSums(within_spread(climbers[active], known)) == 0]
    if (round %% 3L == 0L) {
      climbers <- give_up_spent(climbers, active, known, is_spent)
      active <- active[!peak_field(climbers[active], "done", NA)]
    }
    if (length(active) == 0L) {
      break
    }
  }
  lapply(Filter(function(climber) climber$value > -Inf, climbers), as_mode)
}

give_up_spent <- function(climbers, active, known, is_spent) {
  if (!is.null(is_spent) && length(active) > 0L) {
    ended <- Filter(function(climber) climber$done && climber$value > -Inf, climbers)
    spent <- active[is_spent(climbers[active], c(known, ended))]
    climbers[spent] <- list(list(value = -Inf, done = TRUE))
  }
  climbers
}

# Beyond the largest logit, a double could not tell a point from the edge of the box.
from_logits <- function(z) {
  z[] <- stats::plogis(pmin.int(pmax.int(z, -largest_logit), largest_logit))
  z
}

log_jacobian <- function(z) {
  rowSums(stats::dlogis(z, log = TRUE))
}

as_mode <- function(climber) {
  log_volume <- determinant(climber$root)$modulus[[1L]]
  c(climber[c("z", "row", "value", "root")], log_mass = climber$value + log_volume)
}

# One round, given the values on the stencil around the trial point. A straight step falls off a
# curved ridge, so a lower trial point gets a `detour`: Newton's step from there, which often lands
# on the ridge further up.
advance <- function(climber, values, offsets) {
  trial <- if (is.null(climber$detour)) climber else climber$detour
  rise <- values[1L] - climber$value
  is_clear <- all(values > -Inf)
  stalls <- if (isTRUE(rise > 0.1)) 0L else climber$stalls + 1L
  trial[c("z", "value", "stalls")] <- list(trial$z + trial$step, values[1L], stalls)
  if (isTRUE(rise >= 0) || all(climber$step == 0)) {
    trial$misses <- 0L
    climber <- (if (is_clear) newton_step else step_along_wall)(trial, values, offsets)
  } else if (is_clear && trial$misses < 2L && is_promising(trial, climber)) {
    trial$misses <- trial$misses + 1L
    climber$detour <- newton_step(trial, values, offsets)
  } else {
    climber$stalls <- stalls
    climber <- retreat(climber)
  }
  climber$done <- climber$done || climber$stalls >= 10L
  climber
}

# A first detour is always tried, and a second if the first made up most of the loss.
is_promising <- function(trial, climber) {
  before <- climber$detour$value
  is.null(before) || climber$value - trial$value < (climber$value - before) / 4
}

newton_step <- function(climber, values, offsets) {
  dimension <- ncol(offsets)
  axes <- seq_len(dimension)
  count <- (length(values) - 1L) / 2L
  ahead <- values[1L + seq_len(count)] - values[1L]
  behind <- values[1L + count + seq_len(count)] - values[1L]
  bends <- -(ahead + behind)
  curvature <- diag(bends[axes], dimension)
  pairs <- upper.tri(curvature)
  curvature[pairs] <- (bends[-axes] - outer(bends[axes], bends[axes], "+")[pairs]) / 2
  principal <- eigen(t(curvature), symmetric = TRUE)
  directions <- climber$basis %*% principal$vectors
  lengths <- sqrt(colSums(directions^2))
  # The Jacobian alone spreads the logits no wider than this.
  bend <- pmax.int(abs(principal$values), lengths^2 / 4)
  slope <- drop(crossprod(principal$vectors, (ahead - behind)[axes] / 2))
  gain <- sum(slope^2 / bend) / 2

  # Cutting each direction on its own keeps a flat one from holding back the others.
  moves <- slope / bend
  limits <- climber$radius / lengths
  cut <- abs(moves) > limits
  moves[cut] <- sign(moves[cut]) * limits[cut]
  climber$step <- drop(directions %*% moves)
  climber$radius <- min(climber$radius * if (any(cut)) 2 else 1, 4)
  climber$gain <- if (all(principal$values > 0)) gain else Inf
  climber$root <- directions * rep(1 / sqrt(bend), each = dimension)
  # Differences are taken over a twentieth of the way to go, so that the rounds do not depend on n.
  scale <- pmin.int(max(0.5, sqrt(2 * gain) / 20) / sqrt(bend), 4, 0.25 / lengths)
  climber$basis <- directions * rep(scale, each = dimension)
  climber$done <- gain < 0.2 && max(bend) < 16
  climber
}

# Some of the stencil is impossible: move to its best point, or look closer.
step_along_wall <- function(climber, values, offsets) {
  best <- which.max(values)
  climber$step <- drop(climber$basis %*% offsets[best, ])
  climber$root <- climber$basis
  climber$gain <- Inf
  axes <- seq_len(ncol(offsets))
  # Along a blind axis both steps are impossible, so nothing is known of the slope yet.
  blind <- pmax.int(values[1L + axes], values[(length(values) + 1L) / 2L + axes]) == -Inf
  climber$done <- !any(blind) && values[best] - min(values[values > -Inf]) < 1
  is_stuck <- values[best] < values[1L] + 0.1
  shrunk <- if (any(blind)) blind else is_stuck
  climber$basis[, shrunk] <- climber$basis[, shrunk] / 4
  climber$stalls <- climber$stalls - (any(shrunk) && values[1L] > -Inf)
  climber
}

# The trial point was lower. Once the step is within the stencil, the differences were too coarse.
retreat <- function(climber) {
  climber$detour <- NULL
  climber$step <- climber$step / 4
  climber$radius <- max(abs(climber$step)) * 2
  if (sum(solve(climber$basis, climber$step, tol = 0)^2) < 1) {
    climber$step <- 0 * climber$step
    climber$basis <- climber$basis / 4
  } else {
    climber$stalls <- climber$stalls - 1L
  }
  climber
}
