# What the kinds of statistic share in making, pooling and selecting facts.

# `residual` is what rounding has left out of the means, so that it cannot pile up along a stream.
exact_fact <- function(means, ..., residual = double(length(means))) {
  means <- as.vector(means)
  list(lower = means, upper = means, residual = residual, ...)
}

is_exact <- function(fact) {
  all(fact$lower == fact$upper)
}

# colMeans() and colSums() add in extended precision. The core decides at rounding level whether a
# mean lies on a face, so it must be good to a few ulps.
weighted_means <- function(values, weights) {
  if (is.null(weights)) colMeans(values) else colSums(values * (weights / sum(weights)))
}

grouping_shares <- function(grouping, weights) {
  total <- if (is.null(weights)) length(grouping$group) else sum(weights)
  counts <- core_tabulate(grouping$group + 1L, grouping$size + 1L, weights)
  counts[-1L] / total
}

summarise_shares <- function(part, steps, weights) {
  exact_fact(grouping_shares(part_kind(part)$values(part, steps, "x"), weights))
}

# Pools `summarise(steps, weights)` over chunks, so that no table of all observations by all
# components is held.
summarise_in_chunks <- function(steps, weights, columns, summarise, pool) {
  batches <- row_batches(NROW(steps[[1L]]), ceiling(2^19 / columns))
  if (length(batches) == 1L) {
    return(summarise(steps, weights))
  }
  facts <- lapply(batches, function(rows) summarise(take_steps(steps, rows), weights[rows]))
  sizes <- vapply(batches, function(rows) {
    if (is.null(weights)) length(rows) else sum(weights[rows])
  }, 0)
  # Discounts may have underflowed.
  pool(facts[sizes > 0], sizes[sizes > 0])
}

# The mean of intervals holds every mean of points within them.
pool_bounds <- function(facts, n, ...) {
  if (all(vapply(facts, function(fact) !is.null(fact$residual) && is_exact(fact), NA))) {
    return(pool_means(facts, n))
  }
  fact <- facts[[1L]]
  fact$residual <- NULL
  for (side in c("lower", "upper")) {
    sides <- lapply(facts, `[[`, side)
    means <- weighted_means(do.call(rbind, sides), n)
    # Rounding must not move a mean that all the samples share.
    fact[[side]] <- pmin(pmax(means, Reduce(pmin, sides)), Reduce(pmax, sides))
  }
  fact
}

# The largest sample comes first, so that the others only ever correct it.
pool_means <- function(facts, n) {
  fact <- facts[[which.max(n)]]
  total <- max(n)
  for (i in seq_along(n)[-which.max(n)]) {
    total <- total + n[[i]]
    fact <- move_means(fact, facts[[i]]$lower, n[[i]] / total, facts[[i]]$residual)
  }
  fact
}

# Gives `share` of the weight to new `values`, by Kahan's summation.
move_means <- function(fact, values, share, residual = 0) {
  old <- fact$lower
  change <- fact$residual + ((values - old) + (residual - fact$residual)) * share
  fact$lower <- fact$upper <- means <- old + change
  fact$residual <- change - (means - old)
  fact
}

select_bounds <- function(fact, i) {
  fact$lower <- fact$lower[i]
  fact$upper <- fact$upper[i]
  fact$residual <- fact$residual[i]
  fact
}

select_by_position <- function(part, fact, i) {
  part$keep <- if (is.null(part$keep)) i else part$keep[i]
  list(part = part, fact = select_bounds(fact, i))
}

# Where each of the `given` names stands among the `available` ones, or NULL if they are only the
# user's own labels for components in their usual order.
match_component_names <- function(given, available, arg) {
  if (is.null(given) || is.null(available) || identical(given, available)) {
    return(NULL)
  }
  positions <- match(given, available, incomparables = "")
  if (!anyNA(positions) && !anyDuplicated(positions)) {
    return(positions)
  }
  if (any(given != available[seq_along(given)] & !is.na(positions), na.rm = TRUE)) {
    abort_sanov(c(
      "{.arg {arg}} has the names {format_values(given)}, which only partly match the components'.",
      i = "Use {format_values(available)}, or no names."
    ))
  }
  NULL
}

# A share can be positive only if the model has somewhere to put it.
check_reachable <- function(grouping, fact, names, is_transition = FALSE) {
  stranded <- fact$lower > 0 & tabulate(grouping$group, grouping$size) == 0L
  if (any(stranded)) {
    if (is_transition) {
      abort_impossible_step(names[stranded][[1L]], "data")
    }
    abort_sanov(c(
      "{.arg data} has observations in {format_values(names[stranded])}, off the model's support.",
      i = "Widen the support, or check the labels."
    ))
  }
}
