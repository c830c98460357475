# For an SD with no mean: the centre about which the minimising type has that SD, for many parameter
# values at once.

# A function that projects the model at some `rows` of `at` onto the types whose mean square about
# their `centres` is `variance`. A row keeps its nodes until its centre is well away from them. With
# `gates`, the result also has a row of their cells' tilted `log_mass` for each.
spread_projector <- function(stretches, at, variance, tolerance) {
  step <- stretches$step
  homes <- rep(if (step < Inf) Inf else 0, nrow(at))
  function(rows, centres, extremes = FALSE, gates = NULL) {
    moved <- abs(centres - homes[rows]) > step
    homes[rows[moved]] <<- step * round(centres[moved] / step)
    groups <- split(seq_along(rows), match(homes[rows], homes[rows]))
    results <- lapply(groups, function(own) {
      values <- take_rows(at, rows[own])
      nodes <- stretches$nodes_at(homes[[rows[[own[[1L]]]]]], values)
      constraints <- nodes$constraints
      constraints$h <- constraints$h[, -1L, drop = FALSE]
      constraints$lower <- c(variance[1L], constraints$lower[-(1:2)])
      constraints$upper <- c(variance[2L], constraints$upper[-(1:2)])
      points <- as_numeric_variable(support_points(nodes$model), "support")
      bind_fields(map_sources(nodes$model, values, function(source, batch) {
        about <- centres[own[batch]]
        result <- core_centred_projections(source, constraints, points, about, tolerance, extremes)
        if (!is.null(gates)) {
          multipliers <- t(result$multipliers)
          squares <- outer(points, about, `-`)^2 - constraints$h[, 1L]
          tilt <- ifelse(is.finite(multipliers[1L, ]), multipliers[1L, ], 0)
          log_p <- core_log_table(source) + squares * rep(tilt, each = length(points))
          problem <- list(log_p = log_p, constraints = constraints, points = points)
          result$log_mass <- t(tilted_masses(problem, multipliers, gates))
        }
        result
      }), rbind)
    })
    take_nodes(bind_fields(results, rbind), order(unlist(groups, use.names = FALSE)))
  }
}

# The `divergence` and `status` at each `centre` that is within `precision` of its projection's
# mean, by the secant method within a bracket. A centre that allows no type closes the bracket on
# its side.
settle_centres <- function(project, centre, precision) {
  best <- project(seq_along(centre), centre)[c("divergence", "status", "shift")]
  below <- rep(-Inf, length(centre))
  above <- -below
  step <- best$shift
  open <- seq_along(centre)
  for (round in seq_len(200L)) {
    open <- open[is.finite(best$divergence[open]) & abs(best$shift[open]) > precision]
    rising <- best$shift[open] > 0
    below[open[rising]] <- centre[open[rising]]
    above[open[!rising]] <- centre[open[!rising]]
    open <- open[(above - below)[open] > pmax.int(precision, 1e-14 * abs(centre[open]))]
    if (length(open) == 0L) {
      break
    }
    trial <- centre + step
    fallback <- ifelse(is.finite(above - below), (below + above) / 2, centre + best$shift)
    trial <- ifelse(trial > below & trial < above, trial, fallback)[open]
    result <- project(open, trial)
    solved <- is.finite(result$divergence)
    is_high <- trial > centre[open]
    above[open[!solved & is_high]] <- trial[!solved & is_high]
    below[open[!solved & !is_high]] <- trial[!solved & !is_high]
    rows <- open[solved]
    step[rows] <- secant_step(best$shift[rows], result$shift[solved], trial[solved] - centre[rows])
    centre[rows] <- trial[solved]
    best <- Map(function(old, new) replace(old, rows, new[solved]), best, result[names(best)])
  }
  best$divergence[open] <- Inf
  best$status[open] <- status_unverified
  c(best, list(centre = centre))
}

# Towards where the shift would vanish, but never far beyond the last step.
secant_step <- function(before, shift, moved) {
  slope <- (before - shift) / moved
  longest <- pmax.int(abs(shift), 3 * abs(moved))
  sign(shift) * pmin.int(ifelse(slope > 0, abs(shift) / slope, Inf), longest, na.rm = TRUE)
}

take_nodes <- function(nodes, index) {
  lapply(nodes, function(x) if (is.matrix(x)) x[index, , drop = FALSE] else x[index])
}
