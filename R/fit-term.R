# What one sample says of a model, checked, as a plain list that the core makes a term of. It has a
# `kind`, its size `n`, and whatever that kind needs: see src/glue_term.cpp. Raw data add how many
# values were `missing`.
sample_term <- function(data, model) {
  if (has_summary(data)) {
    return(summary_term(data, model))
  }
  if (is_intervals(data)) {
    return(censored_term(data, model))
  }
  if (!needs_nodes(model)) {
    return(finite_term(data, model))
  }
  space <- .subset2(model, "space")
  if (!inherits(data, "sanov_sketch")) {
    data <- read_raw(data, space)
    term <- if (data$n == 0) empty_term else observations_term(data, model)
    return(c(term, missing = data$missing))
  }
  check_sketch_order(data, space)
  data <- cover_gaps(data, model)
  if (.subset2(data, "n") == 0) {
    return(empty_term)
  }
  check_parts_on_range(.subset2(data, c("statistic", "parts")), space$support)
  sketch_term(data, model)
}

empty_term <- list(kind = "empty", n = 0)

# These two are for an infinite support, and a sample that is not empty.
observations_term <- function(data, model) {
  if (.subset2(model, "order") > 0L) {
    return(path_term(data, model))
  }
  if (has_family(model)) {
    term <- raw_term(data, model)
    return(if (is_mixture(model)) with_ties_rounded(term, model) else term)
  }
  region_raw_term(data, model)
}

sketch_term <- function(sketch, model) {
  if (.subset2(model, "order") > 0L) {
    return(chain_term(sketch, model))
  }
  if (!has_family(model)) {
    return(region_means_term(sketch, model))
  }
  if (counts_intervals(sketch)) {
    return(interval_term(sketch, model))
  }
  known <- implied_observations(sketch, model)
  if (is.null(known)) means_term(sketch, model) else raw_term(known, model)
}

# Whether a model on an infinite support is a family of one variable in the core.
has_family <- function(model) {
  model <- unclass(model)
  model$order == 0L && is_continuous(model$space$support)
}

sample_terms <- function(samples, model) {
  add_places(lapply(samples, sample_term, model), samples, model)
}

term_sizes <- function(terms) {
  vapply(terms, .subset2, 0, "n", USE.NAMES = FALSE)
}

# What the `terms` share: the model's `family` or a user's `density`, on a finite support its
# `cells`, and a `typical` value among `thetas`.
core_model <- function(model, terms, thetas) {
  typical <- thetas[(nrow(thetas) + 1L) %/% 2L, ]
  if (is_user_density(model)) {
    density <- core_density(with_places(model, terms), sum(term_sizes(terms)))
    return(list(density = density, typical = typical))
  }
  if (needs_nodes(model)) {
    return(list(family = if (has_family(model)) core_family(model), typical = typical))
  }
  # Shares and means on points need no family, though a search takes its starts from one.
  is_searched <- !is.null(continuous_parameters(model)) && model$kind == "family"
  wants_family <- is_searched || any(vapply(terms, .subset2, "", "kind") != "finite")
  list(
    family = if (wants_family && model$order == 0L) core_family(model),
    cells = core_cells(model), typical = typical
  )
}

# The order of a table's columns says nothing of which are near each other.
walk_coordinates <- function(model, at) {
  if (.subset2(model, "kind") == "table") grid_coordinates(at)
}

# One term's outcomes at the rows of `at`, unverified ones included. The log likelihood is
# `log_constant + log_term - n * divergence`.
evaluate_term <- function(term, model, at, options = sweep_options(sanov_control(), TRUE),
                          level = 0L) {
  model <- with_labels_of(model, at)
  thetas <- model_thetas(model, at)
  core_evaluate(core_model(model, list(term), thetas), term, thetas, level, options)
}

verified_outcomes <- function(term, model, at, options) {
  outcomes <- evaluate_term(term, model, at, options)
  failed <- which(outcomes$status == status_unverified)
  if (length(failed) > 0L) {
    abort_unverified(describe_row(at, failed[[1L]]))
  }
  outcomes
}

# Raises the error for a `result` of the core that has failed.
check_result <- function(result, model, samples = list(), what = "The posterior") {
  failure <- result[["failure"]]
  if (is.null(failure)) {
    return(invisible())
  }
  if (failure$reason == "unverified_theta") {
    abort_unverified(parameter_labels(theta_values(model, matrix(failure$theta, 1L))))
  }
  if (failure$reason == "not_converged") {
    ends <- drop_null(lapply(samples[are_sketches(samples)], `[[`, "ends"))
    abort_unsettled_nodes(what, any(vapply(ends, has_free_ends, NA)))
  }
  check_integral(result, model)
}

abort_unsettled_nodes <- function(what, has_free_ends = FALSE) {
  abort_sanov(c(
    "{what} has not settled: it still changes with the quadrature over the support.",
    i = "The statistic or the density may have a jump or a pole, or tails too heavy to integrate.",
    i = if (has_free_ends) "Give the sequences' {.arg ends}, or {.code ends = 0} if they cancel.",
    i = "Give {.arg model} a bounded {.arg support}, or a support of points."
  ))
}
