# Finds the variables that a user's density only conditions on: summed over the other variables, it
# is the same for all their values.

# How much the log of that sum may vary by rounding and by the error of integration.
flat_tolerance <- 1e-6

# The ways to read the density as a conditional one: a list of sets of names, usually one or none.
conditioning_variables <- function(model, at) {
  names <- variable_names(support_points(model))
  log_totals <- marginal_log_totals(model, at)
  candidates <- unique(c(as.list(names), lapply(names, setdiff, x = names)))
  totals <- lapply(candidates, log_totals)
  is_flat <- mapply(is_flat_margin, candidates, totals, MoreArgs = list(model = model, at = at))
  given <- intersect(names, unlist(candidates[is_flat]))
  if (length(given) < length(names)) {
    return(if (length(given) > 0L) list(given))
  }
  # Every margin is uniform. That is a symmetry of a joint density, as between two spins, unless the
  # sums are 1.
  is_normalised <- function(x) any(colSums(abs(x) > flat_tolerance) == 0, na.rm = TRUE)
  candidates[is_flat][vapply(totals[is_flat], is_normalised, NA)]
}

# A support that cuts off the response's tail spoils the sums at some parameter values, so not all
# need be flat. Any margin may be flat by chance, as at a probability of one half, but then a change
# in one parameter alone tilts it.
is_flat_margin <- function(given, totals, model, at) {
  if (NROW(totals) < 2L) {
    return(FALSE)
  }
  flat <- are_flat(totals)
  stays_flat <- function(row) {
    all(are_flat(marginal_log_totals(model, moved_singly(at, row))(given)))
  }
  all(flat) || !is.null(Find(stays_flat, which(flat)))
}

are_flat <- function(totals) {
  spread <- apply(totals, 2L, max) - apply(totals, 2L, min)
  !is.na(spread) & spread < flat_tolerance
}

# A copy of one row of `at` for each parameter, which is moved to the next value in its column.
moved_singly <- function(at, row) {
  moved <- take_rows(at, rep(row, length(at)))
  for (j in seq_along(at)) {
    values <- sort(unique(at[[j]]))
    place <- match(at[[j]][[row]], values)
    inward <- if (place > length(values) / 2) -1L else 1L
    moved[[j]][[j]] <- values[[max(place + inward, 1L)]]
  }
  moved
}

# A function of some variables' names. It gives the log of the density summed over the others, with
# a row for each of their values and a column for each row of `at`; or NULL.
marginal_log_totals <- function(model, at) {
  support <- support_points(model)
  if (!is.data.frame(support)) {
    return(function(given) region_log_totals(model, given, at))
  }
  table <- quiet_log_density(model, support, at)
  largest <- apply(table, 2L, max)
  table <- exp(table - rep(largest, each = nrow(table)))
  function(given) {
    totals <- log(rowsum(table, row_ids(support[given])))
    totals + rep(largest, each = nrow(totals))
  }
}

# Nothing is uniform on an endless range, and only one range is integrated over.
region_log_totals <- function(model, given, at) {
  variables <- region_variables(support_points(model))
  summed <- lapply(variables[setdiff(names(variables), given)], summed_values)
  range <- names(Filter(is_continuous, summed))
  if (any(vapply(variables[given], is_endless, NA)) || length(range) > 1L ||
        prod(lengths(without_ranges(summed))) > 2^16) {
    return(NULL)
  }
  probes <- unique(scattered_points(variables[given], 12L))
  others <- cross_values(summed[setdiff(names(summed), range)], max_points, "support")
  lines <- c(
    take_rows(probes, rep(seq_len(nrow(probes)), each = nrow(others))),
    lapply(others, rep, nrow(probes))
  )
  totals <- vapply(seq_len(nrow(at)), function(row) {
    # `x` has a row for each line, and holds values of the range.
    log_density <- function(x) {
      points <- lapply(lines, rep_len, length(x))
      points[range] <- list(as.vector(x))
      points <- new_data_frame(points[names(variables)])
      matrix(quiet_log_density(model, points, take_rows(at, row)), NROW(x))
    }
    count <- length(lines[[1L]])
    on_lines <- if (length(range) == 0L) {
      log_density(double(count))
    } else {
      line_log_integrals(log_density, variables[[range]], count)
    }
    row_log_sums(matrix(on_lines, nrow(probes), byrow = TRUE))
  }, double(nrow(probes)))
  matrix(totals, nrow(probes))
}

is_endless <- function(variable) {
  is_continuous(variable) && !is.finite(variable$upper - variable$lower)
}

# The counts nearest zero stand for all of them.
summed_values <- function(variable) {
  if (!is_continuous(variable) || !isTRUE(variable$whole)) {
    return(variable)
  }
  nearest <- clamp(0, c(variable$lower, variable$upper))
  as.double(seq(max(variable$lower, nearest - 2^10), min(variable$upper, nearest + 2^10)))
}

# The integral of each of `count` densities over `range`. The trapezoid rule in the log of the
# distance from the mode needs no scale, and a kink at the mode does it no harm.
line_log_integrals <- function(log_density, range, count) {
  mode <- line_modes(log_density, range, count)
  step <- 1 / 4
  u <- seq(-36, 36, by = step)
  sides <- lapply(c(range$lower, range$upper), function(end) {
    if (is.finite(end)) {
      x <- end + outer(mode - end, stats::plogis(u))
      log_weight <- outer(log(abs(mode - end)), stats::dlogis(u, log = TRUE), `+`)
    } else {
      x <- outer(mode, sign(end) * exp(u), `+`)
      log_weight <- rep(u, each = count)
    }
    log_density(x) + log_weight
  })
  row_log_sums(do.call(cbind, sides)) + log(step)
}

# Searches every order of magnitude, and then ever closer around the highest point.
line_modes <- function(log_density, range, count) {
  offsets <- 10^seq(-12, 12, by = 1 / 2)
  x <- c(-offsets, offsets, range$lower + offsets, range$upper - offsets)
  x <- c(x, spread_over(range, 1:7 / 8))
  x <- sort(unique(x[x > range$lower & x < range$upper]))
  x <- matrix(x, count, length(x), byrow = TRUE)
  for (zoom in seq_len(6L)) {
    best <- max.col(log_density(x), "first")
    beside <- function(shift) x[cbind(seq_len(count), clamp(best + shift, c(1L, ncol(x))))]
    mode <- beside(0L)
    x <- beside(-1L) + outer(beside(1L) - beside(-1L), 0:64 / 64)
  }
  mode
}

row_log_sums <- function(x) {
  largest <- x[cbind(seq_len(nrow(x)), max.col(x, "first"))]
  largest[largest == -Inf] <- 0
  largest + log(rowSums(exp(x - largest)))
}

# The search goes far beyond any mass, where a formula may overflow through no fault of the user's.
quiet_log_density <- function(model, points, at) {
  values <- suppressWarnings(evaluate_log_density(model, list(points), at, lenient = TRUE))
  replace(values, is.na(values) | values == Inf, -Inf)
}
