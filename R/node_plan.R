# A "plan" holds what the nodes of one sample must serve, and an axis for each variable.

# With no `sketch`, the nodes serve the model alone.
new_node_plan <- function(sketch, model, guides, level, range = NULL) {
  variables <- region_variables(model$space$support)
  dimensions <- sum(vapply(variables, is_continuous, NA)) + model$order
  n <- if (is.null(sketch)) 1e6 else sketch$n
  plan <- list(
    sketch = sketch, model = model, guides = guides, stalls = 0L, has_moved = FALSE,
    passes = if (guides$is_survey && !is.null(sketch)) 2L else most_rounds,
    # Near the best value, an error in a mean matters in proportion to the square root of n.
    tolerance = max(c(1e-4, 1e-3, 1e-2)[[dimensions]] / sqrt(n) / 30^level, 1e-12),
    size = c(8L, 8L, 7L)[[dimensions]] + min(level, 4L) * c(4L, 2L, 1L)[[dimensions]],
    budget = panel_budget(model, dimensions, level),
    # Only a statistic that is smooth at the ends cannot tell a sliver's points apart.
    has_slivers = !is.null(model$poles) && all(part_kinds(sketch) %in% c("moments", "bins")),
    axes = lapply(variables, new_axis, range)
  )
  if (model$order > 0L) {
    return(seed_chain(plan))
  }
  lay_axes(plan, if (length(variables) == 1L) known_moments(sketch))
}

panel_budget <- function(model, dimensions, level) {
  if (model$order > 0L) {
    return(round(8 * 1.4^level))
  }
  round(c(40, 14, 6)[[dimensions]] * c(2, 1.15, 1.1)[[dimensions]]^min(level, 5L))
}

# `moments` are NULL, or roughly the data's `mean` and `sd` (NA if unknown).
lay_axes <- function(plan, moments) {
  add_jumps(bound_tails(seed_axes(plan, moments)))
}

# The log density at the leading guides, up to a constant for each of them (and of a chain's rows).
leading_log_density <- function(plan, steps, lenient = FALSE) {
  model <- plan$model
  leads <- take_rows(plan$guides$at, seq_len(plan$guides$leads))
  if (model$kind == "family") {
    whole_line <- new_range(-Inf, Inf, is_domain = TRUE)
    family_log_density(model$source$family, family_theta(model, leads), whole_line, steps)
  } else if (lenient) {
    scan_log_density(model, steps, leads)
  } else {
    evaluate_log_density(model, steps, leads)
  }
}

part_kinds <- function(sketch) {
  vapply(sketch$statistic$parts, `[[`, "", "kind")
}

seed_axes <- function(plan, moments) {
  guides <- plan$guides
  count <- length(guides$rows)
  # Finding a user's density takes a search, so only the first guides and the outermost get one.
  rows <- if (plan$model$kind == "family") seq_len(count) else unique(c(
    seq_len(min(count, if (length(plan$axes) > 1L) 5L else 10L)), which(guides$importance < 1e-3)
  ))
  ladders <- model_ladders(plan$model, take_rows(guides$at, rows))
  for (k in which(lengths(ladders) > 0L)) {
    axis <- plan$axes[[k]]
    fixed <- c(axis$cut, statistic_breaks(plan$sketch, axis), family_kinks(plan))
    anchors <- anchor_ladders(plan)
    fixed <- c(fixed, anchor_breaks(anchors, ladders[[k]]))
    own <- cbind(data_ladder(moments, ladders[[k]], axis), ladders[[k]], anchors)
    if (length(plan$axes) > 1L) {
      own[c(1:2, 8:9), ] <- own[c(2L, 2L, 8L, 8L), ]
    }
    plan$axes[[k]] <- seed_axis(axis, own, fixed[is.finite(fixed)], 0.6 * plan$budget)
    plan$axes[[k]]$free_panels <- sum(is.finite(fixed))
    plan$axes[[k]]$ladders <- ladders[[k]]
  }
  plan
}

# Where the data lie, if their moments say and the best guide does not lie there already.
data_ladder <- function(moments, ladders, axis) {
  if (!isTRUE(moments$mean > axis$lower & moments$mean < axis$upper)) {
    return(NULL)
  }
  own <- ladder_scale(ladders)[[1L]]
  ends <- c(axis$lower, axis$upper)
  scale <- if (isTRUE(moments$sd > 0)) moments$sd else min(own, 2 * abs(ends - moments$mean))
  is_near <- abs(moments$mean - ladders[ladder_middle, 1L]) < scale & abs(log(scale / own)) < 0.7
  if (is.na(scale) || isTRUE(is_near)) {
    return(NULL)
  }
  # Rungs that would pass an end of the range approach it geometrically instead.
  room <- ifelse(ladder_scores < 0, moments$mean - axis$lower, axis$upper - moments$mean)
  offsets <- abs(ladder_scores) * scale
  moments$mean + sign(ladder_scores) * ifelse(room < Inf, -room * expm1(-offsets / room), offsets)
}

# A log ratio turns where its anchors have their mass.
anchor_ladders <- function(plan) {
  do.call(cbind, lapply(plan$sketch$statistic$parts, function(part) {
    if (!is.null(part$family)) {
      range_quantiles(as_distribution(part$family, part$theta), part$space$support, ladder_scores)
    }
  }))
}

# Anchors that crowd into a small part of what the guides cover could all fall between two nodes,
# whose hull would then miss a true sketch.
anchor_breaks <- function(anchors, ladders) {
  if (is.null(anchors)) {
    return(NULL)
  }
  middles <- anchors[ladder_middle, ]
  if (isTRUE(diff(range(ladders[ladder_middle, ])) > 3 * diff(range(anchors[c(4L, 6L), ])))) {
    unique(stats::quantile(middles, 0:4 / 4, names = FALSE, type = 1L))
  }
}

# Values between and beyond the guides have kinks of their own, which only narrow panels can serve.
family_kinks <- function(plan) {
  if (identical(plan$model$source$family, "laplace")) {
    kinks <- unique(family_theta(plan$model, plan$guides$at)[, 1L])
    between <- min(kinks) + diff(range(kinks)) * seq(-0.25, 1.25, length.out = plan$budget / 4)
    unique(c(utils::head(kinks, 16L), between))
  }
}

# The jumps and kinks that built-in statistics are known to have.
statistic_breaks <- function(sketch, axis) {
  breaks <- unlist(lapply(sketch$statistic$parts, function(part) {
    switch(part$kind,
      bins = part$breaks,
      type = parse_numbers(part$space$support),
      log_ratios = if (identical(part$family, "laplace")) part$theta[, 1L]
    )
  }))
  breaks <- cutting_breaks(breaks)
  if (!axis$whole) {
    return(breaks)
  }
  # A count on a break has a panel to itself, so that the statistic can say which side it takes.
  c(floor(breaks + 1e-6) + 0.5, ceiling(breaks - 1e-6) - 0.5)
}

# The mean and standard deviation (NA if unknown) that a sketch's moments give or roughly bound.
known_moments <- function(sketch) {
  for (i in seq_along(sketch$facts)) {
    part <- sketch$statistic$parts[[i]]
    fact <- sketch$facts[[i]]
    middle <- (fact$lower + fact$upper)[match(1:2, part$powers)] / 2
    if (is.finite(middle[[1L]])) {
      variance <- middle[[2L]] - middle[[1L]]^2
      is_possible <- variance >= -4 * .Machine$double.eps * middle[[2L]]
      return(list(
        mean = sum(fact$centre, middle[[1L]]),
        sd = if (isTRUE(is_possible & variance < Inf)) sqrt(max(variance, 0)) else NA,
        is_exact = is_exact(fact) & !isFALSE(is_possible)
      ))
    }
  }
  NULL
}
