# A published summary as a term. Order statistics alone have a closed form, and a mean with or
# without an SD is an ordinary sketch. Anything else is one projection that takes them all.
summary_term <- function(data, model) {
  support <- summary_support(model)
  given <- with_atom_cell(summary_figures(data), model)
  figures <- readable_figures(given, support, model)
  others <- other_facts(data)
  has_width <- has_figure(given, "iqr")
  if (has_width) {
    figures$iqr <- quartile_width(given, others, support)
  }
  order_figures <- sum(!names(figures$lower) %in% c("mean", "sd")) + has_width
  freedom <- length(figures$lower) + has_width + count_facts(others)
  if (freedom == 0L) {
    return(empty_term)
  }
  measure <- if (is_dense(support)) "a density of the figures" else "a probability of the figures"
  term <- c(figures, list(freedom = freedom, measure = measure))
  if (order_figures == freedom) {
    return(c(term, kind = "order"))
  }
  projected_summary_term(term, others, order_figures > 0L, model)
}

# A figure of exactly zero lies in the atom, if the model has one. The cell that stands for it is
# this share of the largest figure, which is wide enough not to pass for rounding error.
atom_share <- 1e-8

with_atom_cell <- function(figures, model) {
  if (has_atom(model)) {
    is_zero <- is_order_figure(names(figures$upper)) & figures$upper == 0
    figures$upper[is_zero] <- atom_share * max(figures$upper, atom_width)
  }
  figures
}

fewest_for_width <- 5L

quartile_width <- function(figures, others, support) {
  width <- figure_interval(figures, "iqr")
  fault <- if (!is_dense(support)) {
    "a continuous {.arg model}"
  } else if (figures$n < fewest_for_width) {
    "{fewest_for_width} or more observations"
  } else if (count_facts(others) > 0L || any(has_figure(figures, c("q1", "q3")))) {
    "a summary that {.fn c} has not joined to another sketch"
  } else if (width[[2L]] == 0) {
    "{.arg digits} if it is zero, since only rounded data tie"
  }
  if (!is.null(fault)) {
    abort_sanov(
      c(paste0("An {.arg iqr} needs ", fault, "."), i = "Or give {.arg q1} and {.arg q3}.")
    )
  }
  width
}

# `term` has the figures, and `known` the other facts.
projected_summary_term <- function(term, known, has_order, model) {
  is_spread <- has_figure(term, "sd") && !has_figure(term, "mean")
  if (has_figure(term, "mean")) {
    known <- with_moments(known, term)
  }
  if (!has_order && !is_spread) {
    return(sample_term(new_sketch(new_statistic(known$parts, 0L), term$n, known$facts), model))
  }
  if (needs_nodes(model)) {
    check_parts_on_range(known$parts, support_points(model))
  }
  sums <- core_sums(known$parts, known$facts, term$n, model)
  c(term, list(kind = "summary", sums = c(sums, bound_events(known))))
}

# The moments are about the reported mean, since bounds on plain powers would lose the variance in
# the rounding of the mean's square.
with_moments <- function(known, figures) {
  mean <- figure_interval(figures, "mean")
  half <- (mean[[2L]] - mean[[1L]]) / 2
  fact <- list(lower = -half, upper = half, centre = mean[[1L]] + half)
  if (has_figure(figures, "sd")) {
    variance <- figure_interval(figures, "sd")^2 * (figures$n - 1) / figures$n
    fact$lower[[2L]] <- variance[[1L]]
    fact$upper[[2L]] <- variance[[2L]] + half^2
    fact$variance <- variance
  }
  part <- list(kind = "moments", powers = seq_along(fact$lower))
  list(parts = c(list(part), known$parts), facts = c(list(fact), known$facts))
}

# A range, or numbers.
summary_support <- function(model) {
  space <- .subset2(model, "space")
  support <- space$support
  if (space$order > 0L || (is.list(support) && !is_continuous(support))) {
    abort_sanov(c(
      "{.fn reported_summary} describes independent observations of one variable, but {.arg model}
       has {if (model$order > 0L) describe_order(model$order) else 'several variables'}.",
      i = "Use {.fn reported} with a {.fn statistic} that suits the model."
    ))
  }
  if (is.list(support)) support else as_numeric_variable(support, "support")
}

# The same knowledge in the fewest figures, which a sample from `model` must be able to have.
readable_figures <- function(figures, support, model) {
  simplified <- core_simplified_summary(figures, support)
  if (is.null(simplified)) {
    check_possible(figures, support_limits(support))
  }
  for (name in attr(simplified, "suspects")) {
    if (!is_dense(support)) {
      abort_extreme_off_support(keep_figures(simplified, name), support_points(model))
    }
    check_density_at_end(name, simplified$lower[[name]], model)
  }
  simplified
}

abort_extreme_off_support <- function(figure, support) {
  abort_sanov(c(
    "{.code {describe_figures(figure)}} is an observation off the support.",
    i = "The support is {describe_support(support)}.",
    i = "Widen the support, or give {.arg digits} if the figure was rounded."
  ))
}

# A printed minimum of 0 is a rounded one, where the density at 0 can only be zero or infinite.
check_density_at_end <- function(name, end, model) {
  is_flat <- vapply(names(model$poles), function(name) isTRUE(model$fixed[[name]] == 1), NA)
  open_ends <- if (model$kind == "family") family_entries[[model$source$family]]$open_ends
  if (end %in% c(model$poles[!is_flat], open_ends)) {
    abort_sanov(c(
      "{.arg {name}} is exactly {end}, where the density of {.arg model} is zero or infinite.",
      i = "If it was rounded, give {.arg digits} in {.fn reported_summary}."
    ))
  }
}

# What c() has joined to the summary.
other_facts <- function(data) {
  parts <- .subset2(data, "statistic")$parts
  is_other <- if (length(parts) > 1L) !vapply(parts, is_summary_part, NA)
  list(parts = parts[is_other], facts = .subset2(data, "facts")[is_other])
}

count_facts <- function(known) {
  if (length(known$facts) == 0L) 0L else sum(lengths(lapply(known$facts, `[[`, "lower")))
}
