# The worst case. A sketch's facts cover the steps that were seen. With a share `e` of gaps, any
# filling has the mean (1 - e) * seen + e * (a value from the least to the greatest of h).

# An ordinary sketch of bounds, true of every filling from the model's support.
cover_gaps <- function(sketch, model) {
  if (.subset2(sketch, "gaps") == 0) {
    return(sketch)
  }
  if (sketch$n == 0) {
    return(empty_sketch(sketch$statistic))
  }
  sketch$facts <- Map(widen_fact, sketch$statistic$parts, sketch$facts, list(model$space),
                      sketch$gaps / nobs(sketch))
  sketch$n <- nobs(sketch)
  sketch$gaps <- 0
  sketch$is_worst_case <- TRUE
  sketch["ends"] <- list(usable_ends(sketch$ends))
  sketch
}

# What the core's `Events` must know of a sketch's bounds, once its gaps are covered.
bound_events <- function(sketch) {
  variance <- if (length(sketch$facts) > 0L) sketch$facts[[1L]][["variance"]]
  list(are_events = is.null(sketch[["is_worst_case"]]), variance = variance)
}

# The facts in plain units, as far as the sketch itself knows the support.
plain_bounds <- function(sketch) {
  facts <- lapply(sketch$facts, plain_fact)
  if (sketch$gaps == 0 || sketch$n == 0) {
    return(facts)
  }
  space <- statistic_space(sketch$statistic)
  support <- sketch$settings$support
  if (is.null(space) && !is.null(support)) {
    make <- if (is_finite_support(support)) complete_space else new_space
    space <- make(support, sketch$statistic$order)
  }
  Map(widen_fact, sketch$statistic$parts, facts, list(space), sketch$gaps / nobs(sketch))
}

widen_fact <- function(part, fact, space, share) {
  range <- value_range(part, fact, space)
  fact$lower <- (1 - share) * fact$lower + share * range$lower
  fact$upper <- (1 - share) * fact$upper + share * range$upper
  fact$residual <- NULL
  # A filling may have a level that the data never showed.
  if (isTRUE(fact$shares)) {
    fact$shares <- FALSE
    fact$is_partial <- TRUE
  }
  fact
}

# Bounds on each component over `space`, which may be NULL for unknown, in the units of `fact`.
value_range <- function(part, fact, space) {
  support <- space$support
  if (part$kind %in% c("bins", "type") || isTRUE(fact$shares)) {
    list(lower = 0, upper = 1)
  } else if (is_finite_support(support)) {
    values <- unname(values_as_matrix(part_kind(part)$on_cells(part, fact, space)))
    list(lower = apply(values, 2L, min), upper = apply(values, 2L, max))
  } else if (part$kind == "moments") {
    limits <- if (is.null(support)) c(-Inf, Inf) else c(support$lower, support$upper)
    power_range(limits - sum(fact$centre), part$powers)
  } else if (!is.null(support) && space$order == 0L && has_location(linear_form(part))) {
    form_range(linear_form(part), c(support$lower, support$upper))
  } else {
    list(lower = -Inf, upper = Inf)
  }
}

power_range <- function(limits, powers) {
  nearest_zero <- min(max(0, limits[[1L]]), limits[[2L]])
  values <- outer(c(limits, nearest_zero), powers, `^`)
  list(lower = apply(values, 2L, min), upper = apply(values, 2L, max))
}

has_location <- function(form) {
  "location" %in% colnames(form$theta)
}

# Log ratios of heavy-tailed families are often bounded. They bend only on the scale of their
# anchors, so probes that spread out from each anchor miss little, and a margin covers that.
form_range <- function(form, limits) {
  spread <- sinh(seq(-15, 15, by = 0.01))
  x <- outer(form$theta[, "scale"], spread) + form$theta[, "location"]
  x <- sort(unique(c(x[x > limits[[1L]] & x < limits[[2L]]], limits[is.finite(limits)])))
  family <- built_in_family(form$family)
  constants <- rep(core_log_constant(family, form$theta), each = length(x))
  values <- (core_log_density(family, x, form$theta) - constants) %*% form$coefficients
  greatest <- function(h) {
    count <- length(h)
    still_rises <- c(h[[1L]] - h[min(100L, count)], h[[count]] - h[max(1L, count - 99L)]) > 1e-5
    is_unbounded <- any((still_rises | count < 200L) & is.infinite(limits))
    if (is_unbounded) Inf else max(h) + 1e-3 * max(abs(h))
  }
  list(
    lower = form$offset - apply(-values, 2L, greatest),
    upper = form$offset + apply(values, 2L, greatest)
  )
}
