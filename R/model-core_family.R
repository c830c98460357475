# A model of one numeric variable, as glue::family() reads it. For a built-in family the core's
# `theta` holds every parameter as the user names it, and for a table the number of a column.
core_family <- function(model) {
  model <- unclass(model)
  support <- model$space$support
  if (model$kind == "family") {
    return(source_family(model$source, support, names(model$ranges)))
  }
  if (needs_nodes(model)) {
    return(core_density(model))
  }
  points <- as_numeric_variable(support, "support")
  if (model$kind == "table") {
    return(list(kind = "table", points = points, table = model$source$table))
  }
  steps <- cell_steps(model$space)
  list(
    kind = "weights", points = points, parameters = length(model$grid),
    log_weights = function(theta) {
      evaluate_log_density(model, steps, theta_values(model, matrix(theta, 1L)))
    }
  )
}

# The same for a model's `source`, which may be made of other families.
source_family <- function(source, support, parameters) {
  family <- built_in_family(source$family, support, parameters)
  family$components <- source[["components"]]
  family
}

# `support` is a range, some points, or NULL for the family's own. With no `parameters`, the family
# takes its standard ones.
built_in_family <- function(name, support = NULL, parameters = character()) {
  family <- list(kind = "built_in", name = name, parameters = parameters)
  if (is.numeric(support)) {
    family$points <- as.double(support)
  } else if (is.null(support) || isTRUE(support$is_domain)) {
    family$range <- c(-Inf, Inf)
  } else {
    family$range <- c(support$lower, support$upper)
  }
  family
}
