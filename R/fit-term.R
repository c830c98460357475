# What one sample says of a model, checked, as a plain list that the core makes a term of. It has a
# `kind`, its size `n`, and whatever that kind needs: see src/glue_term.cpp. Raw data add how many
# values were `missing`.
sample_term <- function(data, model) {
  if (has_summary(data)) {
    return(NULL)
  }
  if (!needs_nodes(model)) {
    return(finite_term(data, model))
  }
  NULL
}

sample_terms <- function(samples, model) {
  terms <- lapply(samples, sample_term, model)
  if (all(lengths(terms) > 0L)) terms
}

term_sizes <- function(terms) {
  vapply(terms, .subset2, 0, "n", USE.NAMES = FALSE)
}

finite_term <- function(data, model) {
  space <- .subset2(model, "space")
  if (inherits(data, "sanov_sketch")) {
    return(c(sample_constraints(data, model), list(kind = "finite", is_ordered = space$order > 0L)))
  }
  data <- read_raw(data, space)
  c(raw_constraints(data, space), list(kind = "finite", is_ordered = TRUE, missing = data$missing))
}

# What the `terms` share: on a finite support its `cells`, and a `typical` value among `thetas`.
core_model <- function(model, terms, thetas) {
  list(
    cells = if (!needs_nodes(model)) core_cells(model),
    typical = thetas[(nrow(thetas) + 1L) %/% 2L, ]
  )
}

core_cells <- function(model) {
  space <- .subset2(model, "space")
  if (.subset2(model, "kind") != "function") {
    return(c(.subset2(model, "source"), size = cell_count(space)))
  }
  steps <- cell_steps(space)
  model$label_levels <- label_levels(model)
  list(
    graph = space$graph, size = cell_count(space), parameters = length(model$grid),
    log_weights = function(thetas) evaluate_log_density(model, steps, theta_values(model, thetas))
  )
}

# The order of a table's columns says nothing of which are near each other.
walk_coordinates <- function(model, at) {
  if (.subset2(model, "kind") == "table") grid_coordinates(at)
}

# One term's outcomes at the rows of `at`, unverified ones included. The log likelihood is
# `log_constant + log_term - n * divergence`.
evaluate_term <- function(term, model, at, options = sweep_options(sanov_control(), TRUE, TRUE),
                          level = 0L) {
  model <- with_labels_of(model, at)
  thetas <- model_thetas(model, at)
  core_evaluate(core_model(model, list(term), thetas), term, thetas, level, options)
}

# Raises the error for a `result` of the core that has failed.
check_result <- function(result, model, samples, what = "The posterior") {
  failure <- result[["failure"]]
  if (is.null(failure)) {
    return(invisible())
  }
  if (failure == "unverified_theta") {
    abort_unverified(parameter_labels(theta_values(model, matrix(result$theta, 1L))))
  }
  ends <- drop_null(lapply(samples[are_sketches(samples)], `[[`, "ends"))
  abort_unsettled_nodes(what, any(vapply(ends, has_free_ends, NA)))
}

# Each sample's size `n`, and its `least` divergence: 0 for an empty one.
sample_fields <- function(terms, least) {
  n <- term_sizes(terms)
  list(n = n, least = replace(n, n > 0, least))
}
