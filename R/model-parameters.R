# Columns that a fit adds to the parameters'.
result_columns <- c("divergence", "prior", "posterior", "status")

# The grid of the free parameters and the list of the fixed ones. Each column of a data frame is
# free. A continuous parameter holds the middle of its range in the grid, and the range itself in
# the grid's attribute "continuous".
as_parameters <- function(parameters, arg = "parameters") {
  check_required(parameters, arg)
  if (!is.list(parameters) || is_continuous(parameters)) {
    abort_argument(parameters, "a named list or a data frame", arg, "Try list(theta = ...).")
  }
  for (name in setdiff(names(parameters)[vapply(parameters, is_formula, NA)], "")) {
    parameters[[name]] <- formula_range(parameters[[name]], default_range("real"), name)
  }
  check_named_list(if (is.data.frame(parameters)) parameters else without_ranges(parameters), arg)
  check_each(
    names(parameters), !names(parameters) %in% result_columns,
    "names other than those of a fit's columns", arg, "Rename that parameter."
  )
  if (!is.data.frame(parameters)) {
    check_grid_size(parameters)
  }
  values <- Map(as_parameter_values, parameters, names(parameters))
  if (is.data.frame(parameters)) {
    grid <- new_data_frame(values)
    check_distinct(grid, arg)
    return(list(grid = grid, fixed = list()))
  }
  ranges <- Filter(is_continuous, values)
  values[names(ranges)] <- lapply(ranges, range_values, 0.5)
  free <- lengths(values) > 1L | names(values) %in% names(ranges)
  grid <- cross_values(values[free], max_grid, arg)
  Map(check_distinct, values, names(values))
  attr(grid, "continuous") <- if (length(ranges) > 0L) ranges
  list(grid = grid, fixed = values[!free])
}

check_grid_size <- function(values) {
  sizes <- lengths(without_ranges(values))
  check_size(
    prod(sizes), max_grid, "parameter values", paste(names(values)[sizes > 1L], collapse = " * "),
    "Use a coarser grid, or continuous()."
  )
}

without_ranges <- function(parameters) {
  lapply(parameters, function(values) if (is_continuous(values)) values$lower else values)
}

# The ranges of a model's continuous parameters, by name; NULL if it has none.
continuous_parameters <- function(model) {
  attr(.subset2(model, "grid"), "continuous")
}

as_parameter_values <- function(values, arg) {
  if (!is_continuous(values)) {
    return(as_listed_values(values, arg))
  }
  if (isTRUE(values$whole)) {
    abort_whole_numbers("A parameter", "Give its values as a grid, such as 1:20.")
  }
  if (!is_open(values) && !values$log && values$upper - values$lower == Inf) {
    abort_argument(values, "a range whose length is a number", arg, "Use Inf for an open end.")
  }
  values
}

# The nodes of a chain on a range are laid for the ends of its parameters' ranges.
check_chain_ranges <- function(model) {
  if (model$order > 0L && needs_nodes(model) && has_open_range(model)) {
    if (has_formulas(model)) {
      abort_sanov("A chain's parameters can follow formulas only on a {.arg support} of points.")
    }
    abort_open_range(Filter(is_open, continuous_parameters(model)))
  }
}

abort_open_range <- function(open) {
  abort_sanov(c(
    "{.arg {names(open)[[1]]}} must have a finite range, but is {format(open[[1]])}.",
    i = "A chain on a range needs finite ends. A wide range costs little."
  ))
}

as_listed_values <- function(values, arg) {
  if (length(values) == 0L) {
    abort_sanov("{.arg {arg}} is empty: give one value to fix it, or several for a grid.")
  }
  check_size(length(values), max_grid, "values", arg, "Use a coarser grid.")
  values <- as_variable(values, arg)
  check_complete(values, arg)
  values
}

parameter_ranges <- list(
  real = list(text = "finite numbers", holds = is.finite),
  positive = list(text = "positive numbers", holds = function(x) x > 0),
  non_negative = list(text = "numbers that are zero or more", holds = function(x) x >= 0),
  count = list(
    text = "whole numbers that are zero or more", holds = function(x) x >= 0 & x == round(x)
  ),
  probability = list(text = "numbers from 0 to 1", holds = function(x) x >= 0 & x <= 1),
  positive_probability = list(
    text = "numbers above 0 and at most 1", holds = function(x) x > 0 & x <= 1
  )
)

# `ranges` names an element of `parameter_ranges` for each parameter.
check_ranges <- function(values, ranges) {
  for (name in names(ranges)) {
    range <- parameter_ranges[[ranges[[name]]]]
    if (is_continuous(values[[name]])) {
      check_continuous_range(values[[name]], range, name)
    } else {
      check_numbers(values[[name]], arg = name)
      check_each(values[[name]], range$holds(values[[name]]), range$text, name)
    }
  }
}

# The ends are never evaluated, so a positive parameter may start at zero.
check_continuous_range <- function(values, range, name) {
  ends <- clamp(
    c(values$lower + .Machine$double.xmin, values$upper), c(-1, 1) * .Machine$double.xmax
  )
  if (!all(range$holds(c(ends, range_values(values, 1 / pi))))) {
    abort_sanov(c(
      "{.arg {name}} must hold {range$text}, but is {format(values)}.",
      i = "Change the range, or list the values."
    ))
  }
}

# Every fit asks several times, and `$` would look for a method each time.
parameter_grid <- function(model) {
  .subset2(model, "grid")
}

# A user's parameter values as a data frame like the grid.
resolve_at <- function(model, at, arg = "at") {
  if (is_free_matrix(model)) {
    return(resolve_matrices(model, at, arg))
  }
  if (is_average(model)) {
    check_model(model)
  }
  if (is.null(at)) {
    check_listed(model, arg)
    return(model$grid)
  }
  free <- names(model$grid)
  at <- at_as_list(at, model, arg)
  check_at_names(at, model, arg)
  values <- lapply(as.list(at)[free], as_listed_values, arg)
  for (name in free) {
    if (is.numeric(model$grid[[name]])) {
      check_numbers(values[[name]], arg = arg)
    }
  }
  if (is.data.frame(at)) new_data_frame(values, nrow(at)) else cross_values(values, max_grid, arg)
}

check_listed <- function(model, arg) {
  names <- names(continuous_parameters(model))
  if (length(names) > 0L) {
    abort_sanov(c(
      "{.arg {arg}} is needed, because {.field {names}} {?is/are} continuous.",
      i = "Give the values to use, as in {.code {arg} = list({names[1]} = ...)}."
    ))
  }
}

at_as_list <- function(at, model, arg) {
  free <- names(model$grid)
  if (is.matrix(at) && !is.null(colnames(at))) {
    return(as.data.frame(at, stringsAsFactors = FALSE))
  }
  if (is.list(at) || any(names(at) %in% c(free, names(model$fixed)))) {
    at <- if (is.data.frame(at)) at else as.list(at)
    check_named_list(at, arg)
    return(at)
  }
  if (length(free) != 1L) {
    abort_argument(
      at, "a data frame or a named list", arg,
      paste("The model's free parameters:", if (length(free) > 0L) toString(free) else "none")
    )
  }
  rlang::set_names(list(at), free)
}

# A data frame may have other columns, so that rows of a fit's table can be passed back.
check_at_names <- function(at, model, arg) {
  free <- names(model$grid)
  for (name in intersect(names(at), names(model$fixed))) {
    if (!isTRUE(all(at[[name]] == model$fixed[[name]]))) {
      abort_sanov(c(
        "{.arg {arg}} sets {.field {name}}, which the model fixes at {model$fixed[[name]]}.",
        i = "Leave it out, or give the model several values of it."
      ))
    }
  }
  absent <- setdiff(free, names(at))
  if (length(absent) > 0L) {
    abort_sanov("{.arg {arg}} has no value for {.field {absent}}: give every free parameter.")
  }
  if (!is.data.frame(at)) {
    known <- names(at) %in% c(free, names(model$fixed))
    check_each(names(at), known, "only the model's parameters", arg)
  }
}

# "location = 1, scale = 2" for each row.
parameter_labels <- function(at) {
  if (length(at) == 0L) {
    return(rep("the fixed values", nrow(at)))
  }
  settings <- Map(function(name, x) paste(name, "=", short_labels(x)), names(at), at)
  point_labels(settings)
}

short_labels <- function(x) {
  point_labels(if (is.numeric(x)) signif(x, 7L) else x)
}
