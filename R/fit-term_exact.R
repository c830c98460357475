# The terms that need no quadrature: anything on a finite support, shares of intervals, and the
# observations themselves.

# The fields are those of sample_constraints(). A sample that `is_ordered` is one sequence, rather
# than any that has its counts.
finite_term <- function(data, model) {
  space <- .subset2(model, "space")
  if (inherits(data, "sanov_sketch")) {
    return(c(sample_constraints(data, model), list(kind = "finite", is_ordered = space$order > 0L)))
  }
  data <- read_raw(data, space)
  c(raw_constraints(data, space), list(kind = "finite", is_ordered = TRUE, missing = data$missing))
}

check_parts_on_range <- function(parts, support) {
  for (part in parts) {
    if (part$kind == "type" && (!isTRUE(support$whole) || part$positional)) {
      abort_sanov(c(
        "{.arg data} counts single points, but the model is on {describe_support(support)}.",
        i = if (isTRUE(support$whole)) "Name the values that were counted.",
        i = "Give the model those points as its {.arg support}, or give the counts {.arg breaks}."
      ))
    }
  }
}

counts_intervals <- function(sketch) {
  for (part in .subset2(sketch, c("statistic", "parts"))) {
    if (part$kind != "bins" && part$kind != "type") {
      return(FALSE)
    }
  }
  TRUE
}

# A finite term whose cells are the intervals between its `edges`. On the counts these lie halfway
# between whole numbers.
interval_term <- function(sketch, model) {
  support <- .subset2(model, "space")$support
  is_whole <- isTRUE(support$whole)
  ends <- c(support$lower, support$upper) + c(-0.5, 0.5) * is_whole
  parts <- .subset2(sketch, c("statistic", "parts"))
  breaks <- interval_breaks(parts, is_whole)
  breaks <- breaks[which(breaks > ends[[1L]] & breaks < ends[[2L]])]
  if (is.unsorted(breaks, strictly = TRUE)) {
    breaks <- sort.int(unique(breaks))
  }
  if (has_atom(model)) {
    return(atom_interval_term(sketch, unique(c(atom_width, breaks)), ends[[2L]]))
  }
  term <- list(kind = "finite", is_ordered = FALSE, edges = c(ends[[1L]], breaks, ends[[2L]]))
  fact <- .subset2(sketch, "facts")[[1L]]
  if (!is_whole && length(parts) == 1L && bins_are_intervals(parts[[1L]], fact, term$edges)) {
    return(c(type_constraints(fact$lower, .subset2(sketch, "n")), term))
  }
  points <- interior_points(c(ends[[1L]], breaks), c(breaks, ends[[2L]]))
  space <- new_space(if (is_whole) round(points) else points)
  space$is_continuous <- !is_whole
  c(sample_constraints(sketch, list(space = space)), term)
}

# In the core an atom lies just above zero, so a cell this narrow holds it alone.
atom_width <- 1e-300

# The first cell stands for the point zero, which may lie on a break.
atom_interval_term <- function(sketch, breaks, upper) {
  space <- new_space(c(0, interior_points(breaks, c(breaks[-1L], upper))))
  space$is_continuous <- TRUE
  for (i in seq_along(sketch$facts)) {
    part <- sketch$statistic$parts[[i]]
    # With no band below them, zeros can only be in the first.
    if (identical(part$breaks[1L], 0)) {
      sketch$statistic$parts[[i]]$breaks[[1L]] <- -atom_width
    }
  }
  term <- list(kind = "finite", is_ordered = FALSE, edges = c(0, breaks, upper))
  c(sample_constraints(sketch, list(space = space)), term)
}

# The usual case, which sanov_each() meets by the thousand: each interval is a bin of known share.
bins_are_intervals <- function(part, fact, edges) {
  breaks <- part$breaks
  last <- length(edges)
  is.null(part$keep) && length(breaks) == last && is_exact(fact) &&
    all(breaks[[1L]] <= edges[[1L]], breaks[[last]] >= edges[[last]], fact$lower >= 0) &&
    abs(1 - sum(fact$lower)) < share_rounding
}

# Where the parts that count intervals or single counts jump.
interval_breaks <- function(parts, is_whole) {
  breaks <- cutting_breaks(as.double(unlist(lapply(parts, function(part) {
    switch(part$kind, bins = part$breaks, type = parse_numbers(part$space$support))
  }))))
  # A count on a break has an interval to itself, so that the statistic can say where it goes.
  if (!is_whole) {
    return(breaks)
  }
  c(floor(breaks + count_slack) + 0.5, ceiling(breaks - count_slack) - 0.5)
}

# A number this close to a whole one is taken for it.
count_slack <- 1e-6

raw_term <- function(data, model) {
  points <- data$steps[[1L]]
  counts <- if (is.null(data$weights)) rep(1, length(points)) else data$weights
  if (isTRUE(model$space$support$whole)) {
    values <- sort.int(unique(points))
    counts <- core_tabulate(match(points, values), length(values), counts)
    points <- values
  }
  term <- list(kind = "raw", n = data$n, points = points, counts = counts)
  check_raw_poles(term, model, least_values(model))
  term
}

least_values <- function(model) {
  c(lapply(continuous_parameters(model), `[[`, "lower"), model$grid)
}

# `at` is a list that holds the least value of each free parameter.
check_raw_poles <- function(term, model, at) {
  if (term$kind == "raw" && !is.null(model$poles)) {
    check_poles(c(at, model$fixed), model$poles, term$points, "data")
  }
}

# Exact moments of one or two observations, or with no spread, give the observations away. Their
# distance from any density is infinite, so they are treated as raw data.
implied_observations <- function(sketch, model) {
  support <- model$space$support
  moments <- known_moments(sketch)
  if (!is_dense(support) || !isTRUE(moments$is_exact)) {
    return(NULL)
  }
  x <- moments$mean + c(-1, 1) * if (is.na(moments$sd)) 0 else moments$sd
  is_pair <- sketch$n == 2 && has_own_bounds(sketch)
  is_known <- if (is.na(moments$sd)) sketch$n == 1 else is_pair | moments$sd == 0
  if (is_known && all(in_range(x, support))) {
    new_observations(list(x), rep(sketch$n / 2, 2L), 0)
  }
}

# The mean and standard deviation (NA if unknown) that a sketch's moments give or roughly bound.
known_moments <- function(sketch) {
  for (i in seq_along(sketch$facts)) {
    part <- sketch$statistic$parts[[i]]
    fact <- sketch$facts[[i]]
    middle <- (fact$lower + fact$upper)[match(1:2, part$powers)] / 2
    if (is.finite(middle[[1L]])) {
      variance <- middle[[2L]] - middle[[1L]]^2
      is_possible <- variance >= -4 * .Machine$double.eps * middle[[2L]]
      return(list(
        mean = sum(fact$centre, middle[[1L]]),
        sd = if (isTRUE(is_possible & variance < Inf)) sqrt(max(variance, 0)) else NA,
        is_exact = is_exact(fact) & !isFALSE(is_possible)
      ))
    }
  }
  NULL
}
