# A user's statistic or density may jump anywhere. Each jump is found to the last digit, and becomes
# a break between panels. Kinks are left to the refinement.

most_jumps <- c(400L, 24L, 8L)

add_jumps <- function(plan, probes = 128L) {
  parts <- which(vapply(plan$sketch$statistic$parts, is_custom_part, NA))
  if (length(parts) == 0L && plan$model$kind == "family") {
    return(plan)
  }
  ranges <- range_axes(plan$axes)
  thresholds <- named_numbers(lapply(plan$sketch$statistic$parts[parts], `[[`, "definition"))
  for (k in ranges) {
    axis <- plan$axes[[k]]
    jumps <- unlist(lapply(probe_lines(plan, k), function(line) {
      search_axis(function(x) probe_values(plan, parts, line(x)), axis, probes, thresholds)
    }))
    jumps <- unique(jumps[order(abs(jumps - axis$centre))])
    jumps <- utils::head(jumps, most_jumps[[length(ranges) + plan$model$order]])
    axis$has_jumps <- length(jumps) > 0L
    before <- length(axis$breaks)
    outer <- range(axis$breaks, jumps - axis$scale, jumps + axis$scale)
    axis <- add_breaks(axis, c(jumps, pmin.int(pmax.int(outer, axis$lower), axis$upper)))
    axis$free_panels <- axis$free_panels + length(axis$breaks) - before
    plan$axes[[k]] <- axis
  }
  plan
}

# Probes on either side of each jump can show another that it hid.
search_axis <- function(f, axis, probes, thresholds) {
  around <- function(x) {
    x <- x[abs(x - axis$centre) < 1e3 * diff(range(axis$breaks))]
    offsets <- 1e-8 * axis$scale + 1e-12 * abs(x)
    x <- if (axis$whole) outer(round(x), -2:2, `+`) else x + offsets %o% c(-2, -1, 1, 2)
    x[x > axis$lower & x < axis$upper]
  }
  x <- probe_points(axis, probes)
  guesses <- around(c(thresholds, -as.double(thresholds)))
  # A number that is no threshold may lie where the function overflows.
  is_safe <- length(guesses) > 0L &&
    !is.null(tryCatch(suppressWarnings(f(guesses)), sanov_error = function(error) NULL))
  fresh <- if (is_safe) guesses
  jumps <- NULL
  for (pass in 1:4) {
    x <- sort.int(unique(c(x, fresh)), method = "quick")
    known <- length(jumps)
    jumps <- c(jumps, find_jumps(f, x, axis$whole, jumps))
    if (length(jumps) == known) {
      break
    }
    fresh <- around(jumps)
  }
  jumps
}

round_counts <- function(x, variable) {
  if (is.list(variable) && isTRUE(variable$whole)) round(x) else x
}

is_custom_part <- function(part) {
  part$kind == "function" || identical(part$model$order, 0L)
}

probe_points <- function(axis, probes) {
  x <- panel_points(axis, (seq_len(probes) - 0.5) / probes)$x
  if (axis$whole) {
    ends <- range(axis$breaks) + c(0.5, -0.5)
    x <- c(round(x), seq.int(ends[[1L]], min(ends[[2L]], ends[[1L]] + 4096)))
  }
  sort.int(unique(x[x > axis$lower & x < axis$upper]), method = "quick")
}

# Functions that turn values of variable `k` into steps, along a few lines through the data.
probe_lines <- function(plan, k) {
  if (length(plan$axes) == 1L && plan$model$order == 0L) {
    return(list(list))
  }
  unlist(lapply(c(-0.83, 0.11, 1.07), function(score) {
    through <- lapply(plan$axes, function(axis) {
      if (is.null(axis$breaks)) {
        return(axis$points[[ceiling(stats::pnorm(score) * length(axis$points))]])
      }
      room <- c(axis$lower, axis$upper) * 0.9 + axis$centre * 0.1
      round_counts(min(max(axis$centre + score * axis$scale, room[[1L]]), room[[2L]]), axis)
    })
    line <- function(x) replace(lapply(through, rep, length(x)), k, list(x))
    if (plan$model$order == 0L) {
      return(function(x) list(new_data_frame(line(x))))
    }
    list(function(x) list(x, rep(through[[1L]], length(x))), function(x) {
      list(rep(through[[1L]], length(x)), x)
    })
  }))
}

# The custom components of the statistic, and a custom density at the leading guides.
probe_values <- function(plan, parts, steps) {
  density <- if (plan$model$kind == "function") leading_log_density(plan, steps)
  values <- cbind(probe_statistic(plan, parts, steps), density)
  # Passing to or from zero density is a jump like any other.
  replace(values, !is.finite(values), -1e100)
}

probe_statistic <- function(plan, parts, steps) {
  do.call(cbind, lapply(parts, function(i) {
    values <- custom_values(plan$sketch$statistic$parts[[i]], plan$sketch$facts[[i]], steps)
    if (is.matrix(values)) values else values$group
  }))
}

custom_values <- function(part, fact, steps) {
  if (part$kind != "function") {
    return(formula_ratios(part, steps))
  }
  if (!is.null(fact$prototype)) {
    steps <- lapply(steps, like_prototype, fact$prototype)
  }
  function_values(part, steps)
}

# `f` gives a row of values for each of the increasing `x`. The `known` jumps are left out.
find_jumps <- function(f, x, whole, known) {
  if (length(x) < 4L) {
    return(NULL)
  }
  values <- f(x)
  excess <- excess_rise(values, x)
  last <- length(x)
  sizes <- abs(values[-1L, , drop = FALSE]) + abs(values[-last, , drop = FALSE])
  found <- which(excess > 0.2 * abs(diff(values)) & excess > 1e-9 * sizes, arr.ind = TRUE)
  is_known <- found[, 1L] %in% findInterval(known, x)
  found <- found[!duplicated(found[, 1L]) & !is_known, , drop = FALSE]
  from <- x[found[, 1L]]
  to <- x[found[, 1L] + 1L]
  column <- found[, 2L]
  size <- excess[found]
  shares <- 0:32 / 32
  for (round in seq_len(if (length(from) > 0L) 11L else 0L)) {
    grid <- shares %o% (to - from) + rep(from, each = 33L)
    grid[] <- pmin.int(if (whole) round(grid) else grid, rep(to, each = 33L))
    values <- f(as.vector(grid))[cbind(seq_along(grid), rep(column, each = 33L))]
    rises <- diff(matrix(values, 33L))
    steepest <- cbind(max.col(t(abs(rises)), "first"), seq_along(from))
    # A smooth rise shrinks with its interval, and a jump does not.
    kept <- which(abs(rises[steepest]) > size / 3)
    from <- grid[steepest][kept]
    to <- grid[steepest + rep(1:0, each = nrow(steepest))][kept]
    column <- column[kept]
    size <- size[kept]
    if (all(to - from <= whole)) {
      break
    }
  }
  (from + to) / 2
}

# How far each rise between neighbours departs from the middle one of the three slopes around it.
excess_rise <- function(values, x) {
  gaps <- diff(x)
  slopes <- diff(values) / gaps
  rows <- seq_along(gaps)
  before <- slopes[c(2L, rows[-length(rows)]), , drop = FALSE]
  after <- slopes[c(rows[-1L], length(rows) - 1L), , drop = FALSE]
  middle <- pmax.int(pmin.int(before, after), pmin.int(pmax.int(before, after), slopes))
  abs(slopes - middle) * gaps
}
