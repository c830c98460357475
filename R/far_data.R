# Data may lie orders of magnitude from the model's own scale, beyond the reach of any refinement.
# Each component of the statistic passes through its mean somewhere among the data, so a search for
# those points finds them.

# The plan laid afresh about the data; NULL if every mean is within the range of the nodes' values,
# or is reached nowhere.
move_to_data <- function(plan, nodes) {
  if (plan$has_moved || length(plan$axes) > 1L || plan$model$order > 0L) {
    return(NULL)
  }
  measured <- measured_parts(plan)
  if (length(measured) == 0L) {
    return(NULL)
  }
  values <- function(x) statistic_at(plan$sketch, measured, list(x))
  bounds <- function(side) unlist(lapply(plan$sketch$facts[measured], `[[`, side))
  reached <- apply(values(nodes$rules[[1L]]$x), 2L, range)
  missed <- which(bounds("upper") < reached[1L, ] | bounds("lower") > reached[2L, ])
  targets <- ifelse(bounds("upper") < reached[1L, ], bounds("upper"), bounds("lower"))
  places <- unlist(lapply(missed, function(j) {
    far_roots(function(x) values(x)[, j] - targets[[j]], plan$axes[[1L]])
  }))
  if (length(places) == 0L) {
    return(NULL)
  }
  half <- diff(range(places)) / 2
  plan$has_moved <- TRUE
  plan$axes <- list(new_axis(plan$model$space$support, plan$sketch[["range"]]))
  lay_axes(plan, list(mean = min(places) + half, sd = if (half > 0) half else NA))
}

# Where `f` changes sign, searching ever more decades to and from the ends, the centre and zero.
far_roots <- function(f, axis) {
  pivots <- unique(c(axis$lower, axis$upper, axis$centre, 0))
  whole_f <- function(x) f(if (axis$whole) round(x) else x)
  for (decades in c(2, 6, 15, 40, 100, 150, 300)) {
    offsets <- axis$scale * 10^seq.int(-decades, decades)
    x <- sort.int(unique(outer(pivots, c(-offsets, offsets), `+`)))
    x <- x[x > axis$lower & x < axis$upper]
    # So far out a user's function may overflow.
    signs <- tryCatch(sign(suppressWarnings(whole_f(x))), sanov_error = function(error) NULL)
    changes <- utils::head(which(diff(signs) != 0), 4L)
    if (is.null(signs) || length(changes) > 0L) {
      return(vapply(changes, function(i) {
        stats::uniroot(whole_f, x[i + 0:1], tol = 1e-305)$root
      }, 0))
    }
  }
  NULL
}

# Beside values that dwarf a mean's distance from its least value, the core would take that distance
# for rounding error. No sample could have one, so their nodes are ruled out.
without_dwarfing <- function(constraints) {
  h <- constraints$h
  bounds <- if (!is.null(h)) c(constraints$upper, -constraints$lower)
  for (j in which(is.finite(bounds))) {
    values <- if (j > ncol(h)) -h[, j - ncol(h)] else h[, j]
    least <- min(values)
    factor <- 1e6 * max(constraints$n, 1e6)
    if (bounds[[j]] > least && max(values) - least > factor * (bounds[[j]] - least)) {
      # The next value beyond the mean stays, however far it is.
      is_near <- values - least <= factor * (min(values[values > bounds[[j]]]) - least)
      constraints <- restrict(constraints, is_near)
    }
  }
  constraints
}
