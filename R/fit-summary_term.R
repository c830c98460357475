# A published summary as a term. Order statistics alone have a closed form, and a mean with or
# without an SD is an ordinary sketch.
summary_term <- function(data, model) {
  support <- summary_support(model)
  figures <- readable_figures(summary_figures(data), support, model)
  others <- other_facts(data)
  has_moments <- any(names(figures$lower) %in% c("mean", "sd"))
  is_order <- length(figures$lower) > 0L && !has_moments && length(others$facts) == 0L
  is_means <- "mean" %in% names(figures$lower) && all(names(figures$lower) %in% c("mean", "sd"))
  if (is_means && has_family(model) && is_exact(figures)) {
    known <- join_facts(moment_facts(figures), others)
    return(sketch_term(new_sketch(new_statistic(known$parts, 0L), figures$n, known$facts), model))
  }
  if (!is_order || (needs_nodes(model) && !has_family(model))) {
    return(NULL)
  }
  measure <- if (is_dense(support)) "a density of the figures" else "a probability of the figures"
  c(figures, list(kind = "order", freedom = length(figures$lower), measure = measure))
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

support_limits <- function(support) {
  if (is.list(support)) c(support$lower, support$upper) else range(support)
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
  sum(lengths(lapply(known$facts, `[[`, "lower")))
}
