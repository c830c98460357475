# An SD with no mean. The types of a given variance are no convex set, so for each parameter value
# this bounds the mean square about a centre, and moves the centre to the minimising type's mean.

# With `gates`, a sweep's result also has the tilted `log_mass` of their cells.
prepare_spread <- function(figures, known, gates, model, aim) {
  n <- figures$n
  stretches <- spread_nodes(figures, known, gates$range, model, aim)
  # The slack lets a sample of the least possible variance be found.
  variance <- variance_interval(figures) * c(1 - 1e-12, 1 + 1e-12)
  precision <- 1e-3 * sqrt(variance[2L] / n)
  sweep <- function(at, options) {
    at <- if (is.null(at)) parameter_grid(model) else at
    project <- spread_projector(stretches, at, variance, options$tolerance)
    best <- settle_centres(project, first_centres(figures, model, at), precision)
    failed <- which(best$status == status_unverified)
    if (length(failed) > 0L && is.null(options$lenient)) {
      abort_unverified(describe_row(at, failed[[1L]]))
    }
    result <- list(divergence = best$divergence, log_term = rep(0, nrow(at)), status = best$status)
    result$log_mass <- if (!is.null(gates)) matrix(0, length(gates$edges) - 1L, nrow(at))
    rows <- which(is.finite(best$divergence) & options$saddlepoint & variance[2L] > 0)
    if (length(rows) > 0L) {
      centres <- best$centre[rows]
      last <- project(rows, centres, extremes = is.null(options$gaussian), gates = gates)
      result$log_term[rows] <- last$log_term + spread_log_term(last, variance, n) +
        centre_log_term(function(centres) project(rows, centres), centres, last$square, n)
      if (!is.null(gates)) {
        result$log_mass[, rows] <- t(last$log_mass)
      }
    }
    result
  }
  list(n = n, freedom = 1 + count_facts(known), sweep = sweep)
}

# `nodes_at(centre, at)` gives a prepared sample for means within `step` of `centre`. On an infinite
# support each multiple of the SD has its own, which reaches as far as n observations can.
spread_nodes <- function(figures, known, range, model, aim) {
  n <- figures$n
  sd <- figure_interval(figures, "sd")
  step <- max(sd[2L], needs_nodes(model) && !is_dense(support_points(model)))
  if (step == 0 && needs_nodes(model)) {
    abort_sanov(c(
      "An {.arg sd} of exactly 0 has probability zero on a continuous support.",
      i = "Give {.arg digits}, or another figure that says where the observations lie."
    ))
  }
  prepared <- new.env()
  nodes_at <- function(centre, at) {
    key <- point_labels(centre)
    if (is.null(prepared[[key]])) {
      near <- list(n = n, lower = c(mean = centre - step, sd = sd[1L]))
      near$upper <- c(mean = centre + step, sd = sd[2L])
      if (needs_nodes(model)) {
        reach <- centre + c(-1, 1) * step * (sqrt(n - 1) + 0.5)
        aim <- list(at = at, level = aim$level + 1L, reach = reach)
      }
      nodes <- prepare_within(join_facts(moment_facts(near), known), n, range, model, aim)
      assign(key, nodes, envir = prepared)
    }
    prepared[[key]]
  }
  list(nodes_at = nodes_at, step = if (needs_nodes(model)) step else Inf)
}

# Where to start for each row of `at`. With order statistics, that is the mean of the least spread
# sample that they allow, about which any possible variance can be had.
first_centres <- function(figures, model, at) {
  support <- support_points(model)
  if (!any(has_figure(figures, names(order_shares)))) {
    return(model_middles(model, at))
  }
  runs <- rank_runs(figures, support_limits(support))
  levels <- tightest_level(runs, c(-Inf, Inf))
  if (!is_dense(support)) {
    ends <- c(runs$lower, runs$upper)
    points <- nearby_points(support, ends[is.finite(ends)])
    inward <- points_within(runs$lower, runs$upper, points, figure_slack(figures))
    runs$lower <- ifelse(runs$lower > -Inf, points[inward$first], -Inf)
    runs$upper <- ifelse(runs$upper < Inf, c(-Inf, points)[inward$last + 1L], Inf)
    level <- tightest_level(runs, c(-Inf, Inf))
    points <- nearby_points(support, level)
    levels <- points[clamp(findInterval(level, points) + 0:1, c(1L, length(points)))]
  }
  best <- levels[[which.min(vapply(levels, run_variance, 0, runs = runs))]]
  rep(run_mean(runs, best), nrow(at))
}

# A point at the heart of each distribution: its median or, on a finite support, its mode.
model_middles <- function(model, at) {
  if (needs_nodes(model)) {
    return(model_ladders(model, at)[[1L]][ladder_middle, ])
  }
  points <- as_numeric_variable(support_points(model), "support")
  points[map_log_tables(model, at, function(log_p) rbind(max.col(t(log_p), "first")))]
}

# The chance that the variance falls in its interval, or within one observation's effect of it.
spread_log_term <- function(projections, variance, n) {
  cell <- variance[2L] - variance[1L] + variance[2L] / n
  -log1p((2 * pi * projections$square_variance / (n * cell^2))^2) / 4
}

# The unknown mean is summed over. The more closely the minimising type's mean follows the centre,
# the more means are nearly as good as the best; for a normal this turns n into n - 1. The
# difference spans a standard error each way, since it jumps where a bound starts to hold.
centre_log_term <- function(project, centres, squares, n) {
  step <- sqrt(squares / n)
  firmness <- (project(centres - step)$shift - project(centres + step)$shift) / (2 * step)
  ifelse(is.finite(firmness), -log(firmness^2 + 0.01 / n) / 4, 0)
}
