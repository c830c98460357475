# A summary's extremes and quantiles as order statistics. Their intervals cut the line into cells,
# and all that they say of a model depends on the masses of those cells.

order_shares <- c(min = 0, q1 = 0.25, median = 0.5, q3 = 0.75, max = 1)

# The width given to a cell that is a single point: nothing beside any other cell.
log_point_width <- -200

# The rank of the quantile at `p` under each of the nine types of quantile(), then under fivenum()
# and the rule that leaves the median out of both halves.
quantile_ranks <- function(p, n) {
  np <- n * p
  hinges <- (c(ceiling(n / 2), floor(n / 2)) + 1) / 2
  ranks <- c(
    ceiling(np), (ceiling(np) + floor(np + 1)) / 2, round(np),
    np + c(0, 1 / 2, p, 1 - p, (p + 1) / 3, p / 4 + 3 / 8),
    if (p < 0.5) hinges else if (p > 0.5) n + 1 - hinges else rep((n + 1) / 2, 2L)
  )
  clamp(if (p == 0 || p == 1) rep(np, length(ranks)) else ranks, c(1, n))
}

# The ranks that an order figure may have. The likelihood takes the first. For an unknown rule that
# is type 5's, which lies midway between the usual ones. So it is for the median, which programs
# report as the middle of the sample whatever their rule for quartiles.
possible_ranks <- function(name, figures) {
  ranks <- quantile_ranks(order_shares[[name]], figures$n)
  type <- figures$quantile_type
  if (is.null(type)) c(ranks[[5L]], ranks) else ranks[c(if (name == "median") 5L, type)]
}

# For each order figure, its `rank` and what holds under every rule that may have made it:
# `at_least` so many observations are no greater, and `at_most` so many are less.
order_counts <- function(figures) {
  name <- names(order_shares)[names(order_shares) %in% names(figures$lower)]
  counts <- vapply(name, function(name) {
    possible <- possible_ranks(name, figures)
    c(possible[[1L]], floor(min(possible)), ceiling(max(possible)) - 1)
  }, numeric(3L), USE.NAMES = FALSE)
  list(name = name, rank = counts[1L, ], at_least = counts[2L, ], at_most = counts[3L, ])
}

# The ranks that enter the likelihood. In a tiny sample a quantile only repeats its neighbours, and
# gets NA.
distinct_ranks <- function(counts, n) {
  rank <- counts$rank
  if (n >= 5) {
    inner <- !counts$name %in% c("min", "max")
    rank[inner] <- clamp(rank[inner], c(1 + "min" %in% counts$name, n - "max" %in% counts$name))
  }
  kept <- numeric()
  for (i in order(match(counts$name, c("min", "max", "median", "q1", "q3")))) {
    if (any(abs(kept - rank[[i]]) < 1)) rank[[i]] <- NA else kept <- c(kept, rank[[i]])
  }
  rank
}

# Types 6 (SPSS and Minitab) and 7 (R and Excel) are the outermost of the usual rules. Their ranks
# differ by only a half, but that adds up over pooled studies, so an unknown rule is summed over as
# one that all the studies share. These are the prior weights of types 5, 6 and 7.
rule_weights <- c(0.2, 0.4, 0.4)

# The ranks under types 6 and 7; NULL if the rule is known, or a sample too small to tell them apart
# from its other figures.
other_rule_ranks <- function(figures, names) {
  if (is.null(figures$quantile_type) && figures$n >= 7 && any(names %in% c("q1", "q3"))) {
    lapply(6:7, function(type) order_counts(c(list(quantile_type = type), figures))$rank)
  }
}

# Adds the sum over an unknown rule. `by_rule` lists each study's, or NULL where it has none.
with_rule_term <- function(log_term, by_rule) {
  if (length(by_rule) == 0L) {
    return(log_term)
  }
  by_rule <- Reduce(`+`, by_rule[lengths(by_rule) > 0L])
  by_rule[!is.finite(by_rule)] <- 0
  log_term + column_log_sums(t(cbind(0, by_rule)) + log(rule_weights))
}

is_dense <- function(support) {
  is_continuous(support) && !isTRUE(support$whole)
}

# The `edges` of the cells, from -Inf to Inf, and for each order figure its counts and the edges
# `from` and `to` which it lies between. A figure that covers no mass (an exact one on a continuous
# support, or one interpolated between a discrete support's points) `is_point`, and has a cell of no
# width.
order_cells <- function(figures, support) {
  cells <- order_counts(figures)
  cells$rank <- distinct_ranks(cells, figures$n)
  lower <- unname(figures$lower[cells$name])
  upper <- unname(figures$upper[cells$name])
  if (is_dense(support)) {
    cells$other_ranks <- other_rule_ranks(figures, cells$name)
    # Figures that are out of order by rounding error are tied.
    below <- cummax(lower)
    above <- pmax.int(rev(cummin(rev(upper))), below)
  } else {
    points <- nearby_points(support, c(lower, upper))
    cuts <- c(-Inf, points[-1L] - diff(points) / 2, Inf)
    inside <- points_within(lower, upper, points, figure_slack(figures))
    is_empty <- inside$first > inside$last
    below <- cuts[inside$first]
    above <- cuts[inside$last + 1L]
    cells$neighbours <- points[rbind(inside$last, inside$first)[, is_empty]]
  }
  cells$is_point <- below == above
  cells$edges <- sort.int(c(unique(c(-Inf, below, above, Inf)), unique(below[cells$is_point])))
  cells$from <- match(below, cells$edges)
  cells$to <- findInterval(above, cells$edges)
  cells
}

# A discrete support's points in order; of all the counts, only those around `values`.
nearby_points <- function(support, values) {
  if (!is_continuous(support)) {
    return(sort.int(as_numeric_variable(support, "support")))
  }
  points <- outer(floor(values), -1:2, `+`)
  sort.int(unique(clamp(points, c(support$lower, support$upper))))
}

# The positions of the `first` and the `last` of the sorted `points` in each closed interval.
points_within <- function(lower, upper, points, slack) {
  snap <- function(x) {
    matched <- core_match(x, points)
    ifelse(is.na(matched), x, points[matched])
  }
  list(
    first = findInterval(snap(lower) - slack, points, left.open = TRUE) + 1L,
    last = findInterval(snap(upper) + slack, points)
  )
}

# Bounds on the number of observations before each edge.
order_gates <- function(cells, n, support) {
  size <- length(cells$edges)
  gates <- list(lower = c(numeric(size - 1L), n), upper = c(0, rep(n, size - 1L)))
  at_least <- cells$at_least
  at_most <- cells$at_most
  if (is_dense(support)) {
    # No share fits on a point, so observations that lie on one may count on either side of it.
    for (i in which(cells$is_point)) {
      tied <- cells$is_point & cells$from == cells$from[[i]]
      counts <- c(cells$at_least[tied], cells$at_most[tied])
      is_end <- c("min", "max") %in% cells$name[tied]
      at_least[[i]] <- if (is_end[[2L]] && !is_end[[1L]]) n else min(counts)
      at_most[[i]] <- if (is_end[[1L]] && !is_end[[2L]]) 0 else max(counts)
    }
  }
  for (i in seq_along(at_least)) {
    gates$lower[cells$to[[i]]] <- max(gates$lower[cells$to[[i]]], at_least[[i]])
    gates$upper[cells$from[[i]]] <- min(gates$upper[cells$from[[i]]], at_most[[i]])
  }
  gates
}

# The one observation in a rounded figure's cell costs more the finer the rounding, and that is no
# misfit. It is left to the log term, as it is for an exact figure.
loosened <- function(cells) {
  is_held <- cells$at_least > cells$at_most & !cells$is_point
  count <- ifelse(cells$name == "max", cells$at_least, cells$at_most)
  cells$at_least[is_held] <- cells$at_most[is_held] <- count[is_held]
  cells
}

gate_divergence <- function(log_mass, gates, n) {
  core_gate_divergence(log_mass, gates$lower / n, gates$upper / n)
}

# The log probability of the order figures; for exact ones on a continuous support, their density.
# That is `value`. If their rule is unknown, `by_rule` has a column for what each other rule adds.
order_log_likelihood <- function(cells, n, log_mass, model, at) {
  kept <- !is.na(cells$rank)
  if (any(cells$is_point)) {
    densities <- point_log_densities(cells, n, model, at)
    log_mass[cells$from[cells$is_point], ] <- densities + log_point_width
  }
  points <- length(unique(cells$from[kept & cells$is_point]))
  gaps_of <- function(ranks) c(ranks, n + 1) - c(0, ranks)
  at_ranks <- function(ranks) {
    constant <- lgamma(n + 1) - sum(lgamma(gaps_of(ranks))) - points * log_point_width
    constant + core_order_probability(log_mass, n, ranks, cells$from[kept], cells$to[kept])
  }
  value <- at_ranks(cells$rank[kept])
  # Between distinct exact figures, a change of rank only moves powers from one mass to the next.
  is_plain <- all(cells$is_point) && points == length(cells$rank)
  by_rule <- do.call(cbind, lapply(cells$other_ranks, function(ranks) {
    if (!is_plain) {
      return(at_ranks(ranks) - value)
    }
    change <- gaps_of(ranks) - gaps_of(cells$rank)
    moved <- which(change != 0)
    crossprod(log_mass[2L * moved - 1L, , drop = FALSE], change[moved]) +
      sum(lgamma(gaps_of(cells$rank)) - lgamma(gaps_of(ranks)))
  }))
  list(value = value, by_rule = by_rule)
}

point_log_densities <- function(cells, n, model, at) {
  if (is.null(cells$neighbours)) {
    return(model_log_density(model, cells$edges[cells$from[cells$is_point]], at))
  }
  # A quantile falls between two points if the count below is just right, which has a chance like
  # that of a cell of mass 1 / n, and if both points were observed.
  masses <- model_log_density(model, cells$neighbours, at)
  is_below <- rep_len(c(TRUE, FALSE), nrow(masses))
  nearby <- log_add(masses[is_below, , drop = FALSE], masses[!is_below, , drop = FALSE]) - log(2)
  nearby - log_add(nearby + log(n), 0)
}
