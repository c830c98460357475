# Nodes are fitted to a few parameter values, the "guides", that stand for all the others.

# `at` and `importance` of the guides, best first and then ever closer together, and their `rows`.
# The first `leads` of them have weight, and are worth a solve each.
choose_guides <- function(model, at, weight, level) {
  relative <- if (is.null(weight)) rep(1, nrow(at)) else weight / max(weight)
  places <- grid_coordinates(at)
  weighty <- which(relative > 1e-6)
  # With several variables a guide costs a pass over up to a million nodes.
  is_dear <- sum(vapply(region_variables(model$space$support), is_continuous, NA)) > 1L
  rows <- spread_rows(places, weighty, relative, if (is_dear) 6L else min(24L * 2L^level, 96L))
  leads <- min(length(rows), if (is_dear) 3L + level else 5L + 2L * level)
  if (model$kind == "function" && length(weighty) < nrow(at)) {
    # With no formula for its integral, a density is sane only where the nodes cover it.
    rows <- union(rows, spread_rows(places, seq_len(nrow(at)), relative, 8L))
  }
  importance <- pmax.int(sqrt(relative[rows]), 1e-5)
  # With no weights, the first level is only a survey of where the posterior lies.
  is_survey <- is.null(weight) && level == 0L
  list(
    at = take_rows(at, rows), importance = importance, leads = leads, rows = rows,
    is_survey = is_survey,
    # A search over continuous parameters needs only to come near the modes.
    is_search = is_survey && !is.null(continuous_parameters(model))
  )
}

# Up to `size` of `rows`: the weightiest, then each time the farthest from those before. Distances
# are between ranks, so that units and log scales make no difference.
spread_rows <- function(places, rows, weight, size) {
  if (length(rows) > 2000L) {
    thinned <- round((seq_len(2000L) * 0.6180339887) %% 1 * (length(rows) - 1L)) + 1
    rows <- rows[unique(c(which.max(weight[rows]), 1L, length(rows), thinned))]
  }
  ranks <- matrix(0, ncol(places), length(rows))
  for (j in seq_len(ncol(places))) {
    ranks[j, ] <- rank(places[rows, j]) - (length(rows) + 1) / 2
  }
  squares <- colSums(ranks^2)
  chosen <- which.min(replace(squares, weight[rows] < max(weight[rows]), Inf))
  ranks <- t(ranks)
  nearest <- Inf
  for (i in seq_len(min(size, length(rows)) - 1L)) {
    last <- chosen[[i]]
    nearest <- pmin.int(nearest, squares + squares[[last]] - 2 * ranks %*% ranks[last, ])
    chosen[[i + 1L]] <- which.max(nearest)
  }
  rows[unique(chosen)]
}

# A "ladder" is the quantiles at these normal scores, which are good breaks for one distribution.
ladder_scores <- c(-7.4, -4.8, -2.4, -0.7, 0, 0.7, 2.4, 4.8, 7.4)
ladder_middle <- 5L
ladder_rungs <- c(1:3, 5L, 7:9)

# For each variable, a matrix with the ladder of each guide, or NULL if it is on given points.
model_ladders <- function(model, at) {
  model_quantiles(model, at, ladder_scores)
}

ladder_scale <- function(ladders) {
  (ladders[ladder_middle + 1L, ] - ladders[ladder_middle - 1L, ]) / 1.4
}

# An axis with no panels yet. The data are known to lie within its `cut`.
new_axis <- function(variable, range = NULL) {
  if (!is_continuous(variable)) {
    return(list(points = variable))
  }
  whole <- isTRUE(variable$whole)
  axis <- list(
    lower = variable$lower - whole / 2, upper = variable$upper + whole / 2, whole = whole,
    cut = c(-Inf, Inf), is_guessed = c(FALSE, FALSE), extensions = c(0L, 0L), has_jumps = FALSE
  )
  if (is.null(range)) axis else cut_axis(axis, range)
}

cut_axis <- function(axis, range) {
  if (axis$whole) {
    range <- c(ceiling(range[[1L]] - 1e-6) - 0.5, floor(range[[2L]] + 1e-6) + 0.5)
  }
  axis$cut <- c(max(axis$cut[[1L]], range[[1L]]), min(axis$cut[[2L]], range[[2L]]))
  axis
}

# First panels: all of the first ladder, then what each other one needs, while `budget` lasts.
seed_axis <- function(axis, ladders, fixed, budget) {
  ladders <- ladders[, !is.na(ladders[1L, ]), drop = FALSE]
  if (ncol(ladders) == 0L) {
    # No guide has any mass, so any nodes will do.
    ladders <- cbind(interior_points(axis$lower, axis$upper) + ladder_scores)
  }
  axis$centre <- min(max(ladders[ladder_middle, 1L], axis$lower, -1e300), axis$upper, 1e300)
  axis$scale <- max(min(ladder_scale(ladders)[[1L]], 1e250), 1e-12 * abs(axis$centre), axis$whole)
  if (axis$scale < 1e-280) {
    axis$scale <- 1e-280
  }
  ladders[] <- pmin.int(pmax.int(ladders, -1e300, axis$lower), 1e300, axis$upper)
  # A second ladder may be the model's best, beside data on quite another scale.
  widest <- max(axis$scale, utils::head(ladder_scale(ladders), 2L))
  reach <- pmin.int(abs(range(ladders) - axis$centre), 1e40 * widest)
  reach <- pmax.int(reach, axis$scale)
  fixed <- fixed[fixed > axis$lower & fixed < axis$upper]
  outer <- range(axis$centre + c(-1, 1) * reach, fixed - axis$scale, fixed + axis$scale)
  ends <- c(axis$lower, axis$upper)
  is_near <- abs(ends - axis$centre) < 1e3 * diff(outer)
  outer[is_near] <- ends[is_near]
  axis <- add_breaks(axis, c(outer, fixed))
  rungs <- ladders[setdiff(ladder_rungs, plain_end_rungs(ladders[, 1L], ends)), 1L]
  breaks <- c(axis$breaks, spaced_from(rungs, axis$breaks, outer, axis$scale))
  for (j in seq_len(ncol(ladders))[-1L]) {
    ladder <- ladders[, j]
    middle <- ladder[[ladder_middle]]
    around <- min(breaks[breaks > middle], Inf) - max(breaks[breaks <= middle], -Inf)
    if (around > 1.5 * (ladder[[7L]] - ladder[[3L]]) && length(breaks) - length(fixed) < budget) {
      breaks <- c(breaks, ladder[c(2L, 3L, 7L, 8L)])
    }
  }
  add_breaks(axis, breaks[breaks > outer[[1L]] & breaks < outer[[2L]]])
}

# The rungs near an end at which the density is neither zero nor infinite, and so needs no grading.
plain_end_rungs <- function(ladder, ends) {
  even <- stats::pnorm(ladder_scores[[2L]]) / stats::pnorm(ladder_scores[[3L]])
  ratios <- (ladder[c(2L, 8L)] - ends) / (ladder[c(3L, 7L)] - ends) / even
  unlist(list(1:3, 7:9)[which(ratios > 0.2 & ratios < 5)])
}

# Those of `candidates` that would not make a sliver of a panel beside an inner break.
spaced_from <- function(candidates, breaks, outer, scale) {
  inner <- breaks[breaks > outer[[1L]] & breaks < outer[[2L]]]
  gaps <- pmin.int(scale, c(Inf, diff(candidates)), c(diff(candidates), Inf))
  below <- findInterval(candidates - gaps / 2, inner)
  candidates[below == findInterval(candidates + gaps / 2, inner)]
}
