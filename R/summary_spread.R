# An SD with no mean. The types of a given variance are no convex set, so for each parameter value
# this bounds the mean square about a centre, and moves the centre to the minimising type's mean.

# With `gates`, a sweep's result also has the tilted `log_mass` of their cells.
prepare_spread <- function(figures, known, gates, model, aim) {
  n <- figures$n
  nodes_near <- spread_nodes(figures, known, gates$range, model, aim)
  # The slack lets a sample of the least possible variance be found.
  variance <- variance_interval(figures) * c(1 - 1e-12, 1 + 1e-12)
  solve_row <- function(row, start, options) {
    project <- spread_projector(nodes_near, row, variance, options$tolerance)
    best <- settle_centre(project, start, 1e-3 * sqrt(variance[2L] / n))
    if (best$status == status_unverified && is.null(options$lenient)) {
      abort_unverified(describe_row(row, 1L))
    }
    result <- list(divergence = best$divergence, log_term = 0, status = best$status)
    result$log_mass <- if (!is.null(gates)) matrix(0, length(gates$edges) - 1L)
    if (options$saddlepoint && is.finite(best$divergence) && variance[2L] > 0) {
      result$log_term <- spread_log_term(best, variance, n) + centre_log_term(best, project, n)
      if (!is.null(gates)) {
        result$log_mass <- tilted_masses(best$problem, best$multipliers, gates)
      }
    }
    result
  }
  sweep <- function(at, options) {
    at <- if (is.null(at)) parameter_grid(model) else at
    starts <- first_centres(figures, model, at)
    rows <- lapply(seq_along(starts), function(i) solve_row(take_rows(at, i), starts[[i]], options))
    bind_fields(rows, cbind)
  }
  list(n = n, freedom = 1 + count_facts(known), sweep = sweep)
}

# A function that gives a prepared sample for means near `centre`. On an infinite support each
# stretch of one SD has its own, which reaches as far as n observations can.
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
  serves <- if (needs_nodes(model)) step else Inf
  prepared <- new.env()
  function(centre, row) {
    centre <- if (needs_nodes(model)) step * round(centre / step) else 0
    key <- point_labels(centre)
    if (is.null(prepared[[key]])) {
      near <- list(n = n, lower = c(mean = centre - step, sd = sd[1L]))
      near$upper <- c(mean = centre + step, sd = sd[2L])
      if (needs_nodes(model)) {
        reach <- centre + c(-1, 1) * step * (sqrt(n - 1) + 0.5)
        range <- c(max(range[1L], reach[1L]), min(range[2L], reach[2L]))
        aim <- list(at = row, level = aim$level + 1L)
      }
      nodes <- prepare_within(join_facts(moment_facts(near), known), n, range, model, aim)
      assign(key, c(nodes, list(centre = centre, serves = serves)), envir = prepared)
    }
    prepared[[key]]
  }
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

# A function that projects the model at `row` onto the types whose mean square about a centre is
# `variance`. It keeps its nodes until the centre is well away from them.
spread_projector <- function(nodes_near, row, variance, tolerance) {
  nodes <- source <- constraints <- points <- NULL
  function(centre) {
    if (is.null(nodes) || abs(centre - nodes$centre) > nodes$serves) {
      nodes <<- nodes_near(centre, row)
      points <<- as_numeric_variable(support_points(nodes$model), "support")
      log_p <- model_log_probabilities(nodes$model, row)
      source <<- list(table = log_p, columns = 1L, normalised = TRUE)
      constraints <<- nodes$constraints
      constraints$h <<- constraints$h[, -1L, drop = FALSE]
      constraints$lower <<- c(variance[1L], constraints$lower[-(1:2)])
      constraints$upper <<- c(variance[2L], constraints$upper[-(1:2)])
    }
    deviations <- points - centre
    constraints$h[, 1L] <<- deviations^2
    result <- core_project(source, constraints, tolerance)
    result$shift <- sum(result$distribution * deviations)
    result$centre <- centre
    result$problem <- list(log_p = source$table, constraints = constraints, points = points)
    result
  }
}

# The projection whose mean is within `precision` of its centre, by the secant method within a
# bracket. A centre that allows no type closes the bracket on its side.
settle_centre <- function(project, centre, precision) {
  best <- project(centre)
  bracket <- c(-Inf, Inf)
  step <- best$shift
  for (round in seq_len(200L)) {
    if (!is.finite(best$divergence) || abs(best$shift) <= precision) {
      return(best)
    }
    bracket[[1L + (best$shift < 0)]] <- centre
    if (bracket[2L] - bracket[1L] <= max(precision, 1e-14 * abs(centre))) {
      return(best)
    }
    trial <- centre + step
    if (trial <= bracket[1L] || trial >= bracket[2L]) {
      trial <- if (all(is.finite(bracket))) sum(bracket) / 2 else centre + best$shift
    }
    result <- project(trial)
    if (!is.finite(result$divergence)) {
      bracket[[1L + (trial > centre)]] <- trial
      next
    }
    step <- secant_step(best$shift, result$shift, trial - centre)
    centre <- trial
    best <- result
  }
  list(divergence = Inf, status = status_unverified)
}

# Towards where the shift would vanish, but never far beyond the last step.
secant_step <- function(before, shift, moved) {
  slope <- (before - shift) / moved
  longest <- max(abs(shift), 3 * abs(moved))
  sign(shift) * if (isTRUE(slope > 0)) min(abs(shift) / slope, longest) else longest
}

# The chance that the variance falls in its interval, or within one observation's effect of it.
spread_log_term <- function(best, variance, n) {
  cell <- variance[2L] - variance[1L] + variance[2L] / n
  squares <- best$problem$constraints$h[, 1L]
  spread <- sum(best$distribution * (squares - sum(best$distribution * squares))^2)
  -log1p((2 * pi * spread / (n * cell^2))^2) / 4
}

# The unknown mean is summed over. The more closely the minimising type's mean follows the centre,
# the more means are nearly as good as the best; for a normal this turns n into n - 1. The
# difference spans a standard error each way, since it jumps where a bound starts to hold.
centre_log_term <- function(best, project, n) {
  step <- sqrt(sum(best$distribution * best$problem$constraints$h[, 1L]) / n)
  firmness <- (project(best$centre - step)$shift - project(best$centre + step)$shift) / (2 * step)
  if (is.finite(firmness)) -log(firmness^2 + 0.01 / n) / 4 else 0
}
