# A chain on a range, as the core takes it, and its densities.

core_transition <- function(model) {
  support <- model$space$support
  transition <- list(range = c(support$lower, support$upper))
  if (model$kind == "family") {
    transition$noise <- built_in_family(model$source$family)
    return(transition)
  }
  model$label_levels <- label_levels(model)
  transition$parameters <- length(model$grid)
  transition$log_kernel <- function(from, to, theta) {
    evaluate_log_density(model, list(to, from), theta_values(model, matrix(theta, 1L)))
  }
  transition
}

# A row for each of the `steps`, which lie on the support, and a column for each row of `at`.
chain_log_density <- function(model, steps, at) {
  model <- with_labels_of(model, at)
  table <- core_step_densities(
    core_transition(model), steps[[2L]], steps[[1L]], model_thetas(model, at)
  )
  if (anyNA(table)) {
    abort_sanov(c(
      "{.arg log_density} could not be integrated over {.arg to} at
       {describe_row(at, which(is.na(colSums(table)))[[1]])}.",
      i = "Check that its integral is finite from every value of {.arg from}."
    ))
  }
  table
}
