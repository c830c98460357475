# Finds where a user's density has its mass, knowing nothing of its location or units.

# The ladder of each variable (NULL for one on given points) at one parameter value. With several
# continuous variables, each is that of a line through the middle of the mass.
locate_density <- function(model, at_row, hints) {
  variables <- region_variables(model$space$support)
  ranges <- which(vapply(variables, is_continuous, NA))
  hints <- c(hints, unlist(Filter(is.numeric, c(at_row, model$fixed)), use.names = FALSE))
  middle <- variables
  middle[ranges] <- lapply(variables[ranges], function(x) interior_points(x$lower, x$upper))
  middle <- Map(round_counts, middle, variables)
  along <- function(k) {
    function(x) sum_over_points(model, replace(middle, k, list(x)), k, at_row)
  }
  ladders <- vector("list", length(variables))
  for (pass in seq_len(if (length(ranges) > 1L) 12L else 1L)) {
    before <- unlist(middle[ranges])
    for (k in ranges) {
      ladder <- scan_ladder(along(k), variables[[k]], c(hints, if (pass > 1L) middle[[k]]), at_row)
      ladders[[k]] <- cbind(ladder)
      middle[[k]] <- if (is.na(ladder[[1L]])) middle[[k]] else ladder[[ladder_middle]]
    }
    middle <- Map(round_counts, middle, variables)
    scales <- vapply(ladders[ranges], ladder_scale, 0)
    move <- unlist(middle[ranges]) - before
    if (length(ranges) == 1L || isTRUE(all(abs(move) < scales / 2))) {
      break
    }
    middle[ranges] <- as.list(follow_ridge(model, middle, ranges, move, at_row))
  }
  ladders
}

# Moving one variable at a time crawls along a ridge, so go on in the direction of the last pass.
follow_ridge <- function(model, middle, ranges, move, at_row) {
  tries <- lapply(c(0, 2^(0:12)), function(stride) unlist(middle[ranges]) + stride * move)
  variables <- region_variables(model$space$support)[ranges]
  tries <- Filter(function(x) all(unlist(Map(in_range, x, variables))), tries)
  heights <- vapply(tries, function(x) {
    sum_over_points(model, replace(middle, ranges, as.list(x)), ranges[[1L]], at_row)
  }, 0)
  # A density may be unbounded, so only a clear gain counts.
  if (isTRUE(max(heights) > heights[[1L]] + 1)) tries[[which.max(heights)]] else tries[[1L]]
}

# The log density along variable `k`, summed over the others' values.
sum_over_points <- function(model, values, k, at_row) {
  values <- Map(round_counts, values, region_variables(model$space$support))
  if (length(values) == 1L) {
    return(scan_log_density(model, values, at_row)[, 1L])
  }
  few <- lapply(values[-k], function(x) x[unique(round(seq(1, length(x), length.out = 16L)))])
  points <- cross_values(c(values[k], few), max_points, "support")[names(values)]
  column_log_sums(t(matrix(scan_log_density(model, list(points), at_row), length(values[[k]]))))
}

round_counts <- function(x, variable) {
  if (is.list(variable) && isTRUE(variable$whole)) round(x) else x
}

# The scan goes far beyond any mass, where a formula may overflow, which is no fault of the user's.
scan_log_density <- function(model, steps, at) {
  values <- suppressWarnings(evaluate_log_density(model, steps, at, lenient = TRUE))
  replace(values, is.na(values) | values == Inf, -Inf)
}

scan_points <- function(range, hints) {
  offsets <- 10^seq.int(-30, 30, by = 0.5)
  near <- c(0, 10^(-10:0), -10^(-10:0))
  x <- c(
    offsets, -offsets, range$lower + offsets, range$upper - offsets, outer(hints, 1 + near),
    range$lower + (range$upper - range$lower) * seq_len(63L) / 64
  )
  unique(x[is.finite(x) & x > range$lower & x < range$upper])
}

# The ladder of the log density `f`, or NAs if it is zero wherever it was tried.
scan_ladder <- function(f, range, hints, at_row) {
  x <- values <- numeric()
  fresh <- scan_points(range, hints)
  has_tails <- FALSE
  for (round in seq_len(60L)) {
    x <- c(x, fresh)
    sorted <- order(x)
    x <- x[sorted]
    values <- c(values, f(fresh))[sorted]
    if (max(values) == -Inf) {
      return(rep(NA_real_, length(ladder_scores)))
    }
    gaps <- diff(x)
    mass <- values + log(c(0, gaps) + c(gaps, 0))
    mass <- exp(mass - max(mass))
    mass <- mass / sum(mass)
    ladder <- discrete_ladder(x, mass)
    heavy <- which(mass > 0.1)
    steps <- seq_len(7L) / 8
    fresh <- c(x[heavy] - c(0, gaps)[heavy] %o% steps, x[heavy] + c(gaps, 0)[heavy] %o% steps)
    if (length(setdiff(fresh, x)) == 0L && !has_tails) {
      has_tails <- TRUE
      offsets <- ladder_scale(cbind(ladder)) * 2^c(seq.int(-2, 5, by = 0.25), 6:40)
      fresh <- ladder[[ladder_middle]] + c(-offsets, offsets)
    }
    fresh <- setdiff(fresh[fresh > range$lower & fresh < range$upper], x)
    if (length(fresh) == 0L) {
      break
    }
  }
  check_integrable(ladder, range, at_row)
  ladder
}

discrete_ladder <- function(x, mass) {
  tail <- stats::pnorm(-abs(ladder_scores))
  low <- findInterval(tail, cumsum(mass))
  high <- length(x) + 1L - findInterval(tail, cumsum(rev(mass)))
  rungs <- ifelse(ladder_scores < 0, low, high - (ladder_scores == 0))
  x[pmin.int(pmax.int(rungs, 1L), length(x))]
}

check_integrable <- function(ladder, range, at_row) {
  if (ladder[[3L]] < -1e28 && range$lower == -Inf || ladder[[7L]] > 1e28 && range$upper == Inf) {
    abort_sanov(c(
      "{.arg log_density} has no finite integral over {describe_range(range)} at
       {parameter_labels(at_row)}.",
      i = "Give {.arg support} finite ends, or leave out that parameter value."
    ))
  }
}
