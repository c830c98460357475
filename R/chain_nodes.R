# Nodes for a chain on a range: one axis serves both `from` and `to`.

# The solver's cost grows with the cube of the nodes, so a chain settles for less, and sooner.
chain_variation <- 0.02
finest_chain_level <- 3L

seed_chain <- function(plan) {
  places <- end_places(plan$sketch$ends)
  plan$own_ends <- plan$sketch$ends
  leads <- take_rows(plan$guides$at, seq_len(plan$guides$leads))
  ladders <- chain_ladders(plan$model, leads, places, plan$sketch$n)
  axis <- plan$axes[[1L]]
  axis$ladders <- ladders$marginal
  axis$step <- ladders$step
  axis$places <- places
  plan$axes[[1L]] <- axis
  plan$restarts <- 4L
  bulk <- ladder_bulk(ladders$marginal)
  plan$sketch$ends <- condense_ends(plan$own_ends, plan$sketch$n, measures_ends(plan, bulk))
  lay_chain_axis(plan, bulk)
}

# Where the ladders have nearly all their mass, but for heavy tails.
ladder_bulk <- function(ladders) {
  middle <- rep(ladders[ladder_middle, ], each = 2L)
  limit <- rep(3.5 * ladder_scale(ladders), each = 2L)
  range(middle + pmin(pmax(1.4 * (ladders[c(3L, 7L), ] - middle), -limit), limit), na.rm = TRUE)
}

# For each row of `at`, the ladder of one `step` about its median, and roughly that of the
# `marginal` over `n` steps from among `places`.
chain_ladders <- function(model, at, places, n) {
  support <- model$space$support
  origin <- if (length(places) > 0L) {
    stats::median(places)
  } else {
    interior_points(support$lower, support$upper)
  }
  step <- next_ladders(model, at, rep(origin, nrow(at)))
  step[, is.na(step[1L, ])] <- origin + ladder_scores
  middle <- step[ladder_middle, ]
  room <- c(support$lower, support$upper) - origin
  nudge <- pmin.int(ladder_scale(step), max(abs(room)) / 2) * sign(room[[which.max(abs(room))]])
  slope <- (next_ladders(model, at, origin + nudge)[ladder_middle, ] - middle) / nudge
  slope[is.na(slope)] <- 0
  centre <- origin + (middle - origin) * ifelse(slope < 1, pmin.int(1 / (1 - slope), n), 0)
  step <- step - rep(middle, each = nrow(step))
  growth <- 1 / sqrt(pmax.int(1 - slope^2, 1 / min(n, 1e3)))
  marginal <- step * rep(growth, each = nrow(step)) + rep(centre, each = nrow(step))
  list(step = step, marginal = pmin(pmax(marginal, support$lower), support$upper))
}

# The ladder of the next value, for each row of `at` from the matching element of `from`.
next_ladders <- function(model, at, from) {
  if (model$kind == "function") {
    return(model_ladders(next_value_model(model), with_origins(at, from))[[1L]])
  }
  theta <- family_theta(model, at)
  theta <- cbind(theta[, 3L] + theta[, 1L] * (from - theta[, 3L]), theta[, 2L])
  range_quantiles(as_distribution(model$source$family, theta), model$space$support, ladder_scores)
}

# Even panels over `bulk`, where the chain spends its time, and beyond it room for one more step.
lay_chain_axis <- function(plan, bulk) {
  axis <- plan$axes[[1L]]
  step <- axis$step[, 1L]
  unit <- ladder_scale(cbind(step))
  bulk <- bulk + c(-1, 1) * max(0, unit - diff(bulk) / 2)
  bulk <- c(max(bulk[[1L]], axis$lower), min(bulk[[2L]], axis$upper))
  # Guides that are far apart make a first look, for which the best of them says little.
  most <- if (max(ladder_scale(axis$step)) > 3 * min(ladder_scale(axis$step))) 6 else 24
  is_smooth <- !any(plan$model$source$family == c("laplace", "cauchy"))
  panels <- min(max(ceiling(diff(bulk) / (unit * if (is_smooth) 4 else 3)), 2), most)
  axis$centre <- mean(bulk)
  axis$scale <- diff(bulk) / 4
  axis$bulk <- bulk
  axis$extensions <- c(0L, 0L)
  beyond <- c(min(axis$step[2L, ], -axis$scale / 2), max(axis$step[8L, ], axis$scale / 2))
  outer <- range(bulk + beyond, axis$places - unit, axis$places + unit)
  outer <- pmin.int(pmax.int(outer, axis$lower), axis$upper)
  axis$cut <- c(-Inf, Inf)
  fixed <- statistic_breaks(plan$sketch, axis)
  if (needs_guessed_cuts(plan, step)) {
    axis$is_guessed <- is.infinite(c(axis$lower, axis$upper))
    reach <- vapply(1:2, function(side) plausible_bound(axis, side, plan), 0)
    axis$cut[axis$is_guessed] <- reach[axis$is_guessed]
    fixed <- c(fixed, axis$cut)
    outer <- clamp(range(outer, reach + beyond), c(axis$lower, axis$upper))
  }
  axis$breaks <- NULL
  axis <- add_breaks(axis, c(outer, seq(bulk[[1L]], bulk[[2L]], length.out = panels + 1L), fixed))
  axis$free_panels <- max(panels - 10, 0) + 6 * has_heavy_tails(step)
  axis$atoms <- end_atoms(plan$sketch, unit)
  plan$axes[[1L]] <- axis
  add_jumps(bound_tails(confine_path(plan)))
}

# A free end could explain any mean from far enough out. A user's chain that drifts could rest at
# the last node for nothing, and so could one whose tails reach where the nodes are steps apart.
needs_guessed_cuts <- function(plan, step) {
  ends <- plan$sketch$ends
  may_drift <- plan$model$kind == "function" && !is.null(ends$net)
  has_free_ends(ends) || may_drift || has_heavy_tails(step)
}

has_heavy_tails <- function(ladder) {
  diff(ladder[c(2L, 8L)]) > 1e3 * ladder_scale(cbind(ladder))
}

# The plan laid afresh over where the minimising chains go; NULL if it lies there already.
restart_chain <- function(plan, nodes) {
  axis <- plan$axes[[1L]]
  if (plan$restarts == 0L) {
    return(NULL)
  }
  x <- nodes$rules[[1L]]$x
  sorted <- order(x)
  ladders <- apply(nodes$tilted$mass, 2L, function(mass) {
    shares <- state_shares(nodes$model$space, mass)[sorted]
    below <- cumsum(shares) - shares / 2
    stats::approx(below, x[sorted], stats::pnorm(ladder_scores), rule = 2L, ties = mean)$y
  })
  bulk <- ladder_bulk(ladders)
  if (max(abs(bulk - axis$bulk)) < 0.25 * diff(axis$bulk)) {
    return(NULL)
  }
  if (identical(plan$model$source$family, "normal")) {
    # Its rows' integrals are known, so the nodes need not hold steps that no minimiser takes.
    shrinking <- pmin.int(max(ladder_scale(ladders)) / ladder_scale(axis$step), 1)
    plan$axes[[1L]]$step <- axis$step * rep(shrinking, each = nrow(axis$step))
  }
  plan$restarts <- plan$restarts - 1L
  plan$distance <- NULL
  lay_chain_axis(plan, bulk)
}

state_shares <- function(space, mass) {
  sum_by(mass, space$graph$from, space$graph$states)
}
