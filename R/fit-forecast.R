# Forecasts (see fit-predict_intervals.R) that take a chain several steps on.

finite_forecast <- function(model, starts, steps, points) {
  space <- model$space
  graph <- space$graph
  symbols <- NROW(space$support)
  first <- tuple_states(lapply(starts, locate_points, space$support, "start"), symbols)
  shown <- locate_points(points, space$support, "x")
  latest <- (seq_len(graph$states) - 1L) %% symbols + 1L
  is_full <- graph$states^2 <= max(20 * length(graph$from), 1e4)
  if (!is_full) {
    check_installed("Matrix", "for several steps of a sparse chain")
  }
  values <- function(at) {
    by_value(at, function(row) {
      p <- model_probabilities(model, row)[, 1L]
      moves <- if (is_full) {
        matrix(sum_by(p, graph$to + graph$states * (graph$from - 1L), graph$states^2), graph$states)
      } else {
        Matrix::sparseMatrix(graph$to, graph$from, x = p, dims = rep(graph$states, 2L))
      }
      mass <- matrix(0, graph$states, length(first))
      mass[cbind(first, seq_along(first))] <- 1
      lapply(take_on(mass, moves, steps), function(mass) rowsum(mass, latest)[shown, ])
    })
  }
  cost <- 2000 + length(graph$from) * (1 + length(first) * min(max(steps), 200) / 20)
  new_forecast(points, starts, steps, values, cost)
}

by_value <- function(at, f) {
  do.call(cbind, lapply(seq_len(nrow(at)), function(row) {
    unlist(f(take_rows(at, row)), use.names = FALSE)
  }))
}

# The columns of `mass` after each of `steps` of the `[to, from]` matrix `moves`.
take_on <- function(mass, moves, steps) {
  wanted <- sort(unique(steps))
  reached <- vector("list", length(wanted))
  # A sparse matrix fills up as it is squared.
  columns <- ncol(mass) / if (is.matrix(moves)) 1 else nrow(mass)
  for (i in seq_along(wanted)) {
    count <- wanted[[i]] - c(0, wanted)[[i]]
    power <- moves
    while (count > 0) {
      # Squaring pays once it saves more products with the columns than it costs.
      if (count %% 2 == 0 && count * columns > 2 * nrow(mass)) {
        power <- power %*% power
        count <- count / 2
      } else {
        mass <- as.matrix(power %*% mass)
        count <- count - 1
      }
    }
    reached[[i]] <- mass
  }
  reached[match(steps, wanted)]
}

# A chain on a range. All steps but the last go between cells, and the last to the density at
# `points` or, if those are NULL, to the cells again.
range_forecast <- function(fit, starts, steps, points) {
  model <- fit$model
  start <- starts[[1L]]
  axis <- forecast_axis(fit, c(start, points), max(steps))
  arrive <- function(row, from) {
    if (is.null(points)) {
      return(step_masses(model, row, from, axis))
    }
    step_densities(model, row, from, points, axis)
  }
  values <- function(at) {
    by_value(at, function(row) {
      results <- rep(list(arrive(row, start)), length(steps))
      if (any(steps > 1)) {
        moves <- step_masses(model, row, axis$points, axis)
        last <- if (is.null(points)) moves else arrive(row, axis$points)
        before <- take_on(step_masses(model, row, start, axis), moves, steps[steps > 1] - 2)
        results[steps > 1] <- lapply(before, function(mass) last %*% mass)
      }
      results
    })
  }
  cost <- 5e4 + 4 * length(axis$points) * length(if (any(steps > 1)) axis$points else start)
  shown <- if (is.null(points)) axis$points else points
  c(new_forecast(shown, starts, steps, values, cost), list(axes = list(axis)))
}

# Even cells of a sixth of a step's spread wherever the chain is likely to go, and growing ones
# beyond.
forecast_axis <- function(fit, places, steps) {
  model <- fit$model
  at <- thinned_points(fit, 8L)$at
  outlines <- lapply(unique(range(places)), chain_outline, model = model, at = at, n = steps)
  quantiles <- do.call(cbind, lapply(outlines, `[[`, "step"))
  unit <- stats::median(outline_scale(quantiles))
  if (steps > 1) {
    quantiles <- cbind(quantiles, do.call(cbind, lapply(outlines, `[[`, "marginal")))
  }
  reach <- 0.6 * pmin.int(quantiles[5L, ] - quantiles[1L, ], 10 * outline_scale(quantiles))
  bulk <- range(quantiles[3L, ] - reach, quantiles[3L, ] + reach)
  bulk <- range(bulk, if (steps > 1) places)
  cells <- ceiling(6 * diff(bulk) / unit)
  if (!isTRUE(cells <= 3000)) {
    abort_sanov(c(
      "The chain ranges over too many times the size of one step to be followed.",
      i = "Ask for fewer {.arg steps} or one {.arg start} at a time, or use {.fn simulate}."
    ))
  }
  cells <- min(max(cells, if (steps > 1) 80 else 400), 1000)
  beyond <- cumsum(diff(bulk) / cells * exp(seq(0.2, 3.2, length.out = 40L)^2))
  breaks <- seq(bulk[[1L]], bulk[[2L]], length.out = cells + 1L)
  cell_axis(c(bulk[[1L]] - beyond, breaks, bulk[[2L]] + beyond), support_points(model))
}

# Cells within a `range`, with their `breaks` and a point in each.
cell_axis <- function(breaks, range) {
  breaks <- sort(unique(clamp(breaks[is.finite(breaks)], c(range$lower, range$upper))))
  list(breaks = breaks, points = breaks[-1L] - diff(breaks) / 2)
}

# The chance of each cell (the rows) from each of `from`.
step_masses <- function(model, at, from, axis) {
  log_mass <- if (model$kind == "family") {
    core_log_masses(
      built_in_family(model$source$family), utils::head(axis$breaks, -1L), axis$breaks[-1L],
      step_thetas(model, at, from)
    )
  } else {
    step_kernel(model, at, from, axis$points) + log(diff(axis$breaks))
  }
  exp(log_mass - rep(finite_log_sums(log_mass), each = nrow(log_mass)))
}

step_densities <- function(model, at, from, to, axis) {
  if (model$kind == "family") {
    return(exp(step_kernel(model, at, from, to, chain_log_density)))
  }
  totals <- finite_log_sums(step_kernel(model, at, from, axis$points) + log(diff(axis$breaks)))
  exp(step_kernel(model, at, from, to) - rep(totals, each = length(to)))
}

step_kernel <- function(model, at, from, to, log_density = evaluate_log_density) {
  steps <- list(rep(to, length(from)), rep(from, each = length(to)))
  matrix(log_density(model, steps, at), length(to))
}

# A column of no mass keeps none.
finite_log_sums <- function(table) {
  sums <- column_log_sums(table)
  replace(sums, sums == -Inf, 0)
}
