# How far out a sample's own means allow an observation to lie.

# Discounted observations can be outweighed, so they obey no bound.
has_own_bounds <- function(sketch) {
  !isTRUE(sketch$settings$forget < 1)
}

# The interval in which a sketch's moments confine every observation.
moment_bounds <- function(sketch, axis) {
  bounds <- c(-Inf, Inf)
  n <- sketch$n
  for (i in seq_len(if (has_own_bounds(sketch)) length(sketch$facts) else 0L)) {
    fact <- sketch$facts[[i]]
    known <- match(1:2, sketch$statistic$parts[[i]]$powers)
    if (is.na(known[[1L]])) {
      next
    }
    shift <- c(fact$lower[[known[[1L]]]], fact$upper[[known[[1L]]]])
    mean <- sum(fact$centre) + shift
    ends <- c(axis$upper, axis$lower) - c(1, -1) * axis$whole / 2
    own <- ifelse(is.finite(ends), ends + n * (mean - ends), c(-Inf, Inf))
    variance <- fact$upper[known[[2L]]] - max(0, shift[[1L]], -shift[[2L]])^2
    if (isTRUE(variance >= 0)) {
      spread <- mean + c(-1, 1) * sqrt(variance * max(n - 1, 1))
      own <- c(max(own[[1L]], spread[[1L]]), min(own[[2L]], spread[[2L]]))
    }
    # A sample can reach its bound, and rounding must not put it outside.
    own <- own + c(-1, 1) * 1e-7 * abs(own - mean)
    bounds <- c(max(bounds[1L], own[1L], na.rm = TRUE), min(bounds[2L], own[2L], na.rm = TRUE))
  }
  bounds
}

# No one observation can carry more than the whole sum: h(x) - inf h <= n * (mean - inf h). This
# finds the outermost x that obeys it, or NULL if the `measured` parts have no such bound.
statistic_bound <- function(axis, side, values, sketch, measured) {
  signed <- function(x) {
    h <- tryCatch(suppressWarnings(values(x)), sanov_error = function(error) NULL)
    if (!is.null(h)) cbind(h, -h)
  }
  bounds <- function(side) unlist(lapply(sketch$facts[measured], `[[`, side))
  most <- c(bounds("upper"), -bounds("lower"))
  within <- signed(probe_points(axis, 64L))
  lowest <- function(factors) {
    x <- c(tail_points(axis, 1L, factors), tail_points(axis, 2L, factors))
    apply(rbind(within, signed(x[x > axis$lower & x < axis$upper])), 2L, min)
  }
  least <- lowest(1e4)
  margin <- 0.01 * (most - least)
  # A lone observation lies on the bound itself, where the nodes could not surround it.
  limit <- most + max(sketch$n - 1, 1) * (most - least + margin) + 1e-4 * margin
  # A least value that is still falling is no bound.
  limit[!(lowest(c(1e4, 1e8)) >= least - margin & margin > 0)] <- Inf
  is_beyond <- function(x) {
    h <- signed(x)
    if (is.null(h)) rep(NA, length(x)) else colSums(t(h) > limit, na.rm = TRUE) > 0
  }
  outermost_within(axis, side, is_beyond)
}

# Between known ends, a path both enters and leaves each value that it takes. So a component of
# `from` alone, or of `to` alone, bounds those values as it would independent ones.
confine_path <- function(plan) {
  sketch <- plan$sketch
  measured <- if (!is.null(sketch$ends$starts) && has_own_bounds(sketch)) measured_parts(plan)
  values <- if (length(measured) > 0L) single_value_components(plan, measured)
  # The one value within a path of two steps can lie on the bound, and nodes must surround it.
  sketch$n <- sketch$n + 2
  axis <- plan$axes[[1L]]
  for (side in if (!is.null(values)) 1:2) {
    end <- statistic_bound(axis, side, values, sketch, measured)
    if (isTRUE(within_cut(axis, end) & end > min(axis$breaks) & end < max(axis$breaks))) {
      axis$is_guessed[[side]] <- FALSE
      axis <- add_breaks(move_cut(axis, side, end), end)
    }
  }
  plan$axes[[1L]] <- axis
  plan
}

# Those components as a function of the one value, with the others zero; NULL if there are none.
single_value_components <- function(plan, measured) {
  on_steps <- function(to, from) statistic_at(plan$sketch, measured, list(to, from))
  x <- probe_points(plan$axes[[1L]], 4L)
  to <- rep(x, length(x))
  from <- rep(x, each = length(x))
  h <- on_steps(to, from)
  is_single <- colSums(h != on_steps(to, to)) %in% 0 | colSums(h != on_steps(from, from)) %in% 0
  if (any(is_single)) {
    function(x) on_steps(x, x) * rep(is_single, each = length(x))
  }
}

# Works inward from the last of some ever farther points that are all beyond.
outermost_within <- function(axis, side, is_beyond) {
  x <- axis$centre
  beyond <- FALSE
  for (stretch in 0:11) {
    ahead <- tail_points(axis, side, 2^(stretch * 6 + 1:12 / 2 - 1 / 2))
    x <- c(x, ahead)
    beyond <- c(beyond, is_beyond(ahead))
    if (!isFALSE(all(utils::tail(beyond, 4L)))) {
      break
    }
  }
  last <- max(which(!beyond))
  if (!isTRUE(beyond[last + 1L])) {
    return(NULL)
  }
  for (round in seq_len(12L)) {
    x <- seq(x[[last]], x[[last + 1L]], length.out = 65L)
    last <- max(which(!is_beyond(if (axis$whole) round(x) else x)[-65L]), 1L)
    if (last > 1L && abs(x[[2L]] - x[[1L]]) < 1e-5 * abs(x[[last]] - axis$centre)) {
      break
    }
  }
  x[[last + 1L]]
}

# With no bound from the data, as for a Cauchy's mean, the convex minimum is zero and says nothing.
# Stop where a sample of this size would have had one chance in a hundred of an observation.
plausible_bound <- function(axis, side, plan) {
  score <- c(1, -1)[[side]] * stats::qnorm(0.01 / max(plan$sketch$n, 1))
  ladders <- axis$ladders[, !is.na(axis$ladders[1L, ]), drop = FALSE]
  end <- c(axis$lower, axis$upper)[[side]]
  ends <- apply(ladders, 2L, function(ladder) {
    between <- function(y) stats::approx(ladder_scores, y, score, rule = 2L)$y
    if (is.finite(end)) {
      return(end + c(1, -1)[[side]] * exp(between(log(abs(ladder - end) + 1e-300))))
    }
    middle <- ladder[[ladder_middle]]
    c(middle, axis$centre) + axis$scale * sinh(between(asinh((ladder - middle) / axis$scale)))
  })
  range(ends, axis$centre, axis$places)[[side]]
}
