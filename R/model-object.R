# Every model has:
# - `name`, as it is printed, and its `space` (see model-space.R), whose `order` it repeats;
# - the `grid` of its free parameters and the list of `fixed` ones: see as_parameters();
# - `kind`, which says what `...` holds:
#   - "family": the `ranges` of its parameters and its `poles`, as in `family_entries`, and a
#     `source` with the `family`'s name, its points `x` on a finite support, a chain's `graph`,
#     and the `components` of a mixture or of a family with extra zeros;
#   - "function": the user's `log_density`, to which model_iid() adds `uniform` and `cdf`;
#   - "table": a `source` with the `table` of log probabilities, a column for each row of `grid`,
#     and a chain's `graph`;
#   - "transitions": the `concentration` of a free matrix's prior (see model-transitions.R);
#   - "average": its `members`, those as `shared_members` under one prior, and their `weights`.
# While it is evaluated, a copy may also carry `label_levels` (see model-theta.R) and the `places`
# where the data lie (see fit-places.R).
new_model <- function(kind, name, space, parameters, ...) {
  structure(
    list(
      kind = kind, name = name, order = space$order, space = space,
      grid = parameters$grid, fixed = parameters$fixed, ...
    ),
    class = "sanov_model"
  )
}

support_points <- function(model) {
  model$space$support
}

# Log probabilities, with a row for each cell and a column for each row of `at`.
model_log_probabilities <- function(model, at, arg = "at") {
  check_size(
    as.double(cell_count(model$space)) * nrow(if (is.null(at)) model$grid else at), max_table,
    "probabilities", arg, "Ask for fewer parameter values at a time."
  )
  model <- with_labels_of(model, at)
  core_cell_table(core_cells(model), model_thetas(model, at))
}

model_probabilities <- function(model, at) {
  exp(model_log_probabilities(model, at))
}

core_cells <- function(model) {
  space <- .subset2(model, "space")
  cells <- list(graph = space$graph, size = cell_count(space))
  kind <- .subset2(model, "kind")
  if (kind == "table") {
    cells[c("table", "normalised")] <- list(.subset2(model, "source")$table, TRUE)
  } else if (kind == "transitions") {
    cells$parameters <- cells$size
    cells$log_weights <- function(thetas) t(log(thetas))
  } else if (kind == "family") {
    parameters <- if (space$order == 0L) names(.subset2(model, "ranges")) else character()
    cells$family <- source_family(.subset2(model, "source"), NULL, parameters)
    cells$points <- space$support
  } else {
    steps <- cell_steps(space)
    model$label_levels <- label_levels(model)
    cells$parameters <- length(model$grid)
    cells$log_weights <- function(thetas) {
      evaluate_log_density(model, steps, theta_values(model, thetas))
    }
  }
  cells
}

#' Methods for models
#'
#' `predict()` gives a model's probabilities as the plain tables that [i_projection()] and
#' [markov_projection()] take, or on a continuous support its density. `as.data.frame()` gives its
#' grid, and `print()` describes it.
#'
#' @param object A model.
#' @param x For `predict()`, the points at which to evaluate the model: a vector, or a data frame
#'   for several variables. For a chain these are states. `NULL` is the support or, if that is
#'   infinite, evenly spaced points across most of the mass. For the other methods, a model.
#' @param at Parameter values: a vector if one parameter is free; otherwise a named vector, a named
#'   list (whose elements are crossed) or a data frame with a row for each value. `NULL` is the
#'   model's grid. Values may lie off the grid, except for a [model_table()].
#' @param row.names,optional Ignored.
#' @param ... Must be empty for `predict()`, and is ignored otherwise.
#' @returns For independent data, `predict()` returns a matrix with a row for each point
#'   and a column for each parameter value. For a chain it returns a list of `[from, to]` transition
#'   matrices, or one matrix for one value; these are sparse if the model's were. Above order 1 they
#'   have a row for each history and a column for each next value.
#'
#'   `as.data.frame()` returns a column for each free parameter. `print()` returns `x` invisibly.
#' @examples
#' model <- model_binomial(size = 3, prob = c(0.2, 0.5, 0.8))
#' model
#' as.data.frame(model)
#' predict(model, at = c(0.5, 0.6))
#' predict(model_gamma(shape = 1:3, rate = 1), x = c(0.5, 1, 2))
#' @name model-methods
NULL

#' @rdname model-methods
#' @importFrom stats predict
#' @export
predict.sanov_model <- function(object, at = NULL, x = NULL, ...) {
  check_dots_empty(...)
  at <- resolve_at(object, at)
  shown <- model_display(object, at, x)
  probabilities <- shown$values
  labels <- parameter_labels(at)
  if (object$order == 0L) {
    dimnames(probabilities) <- list(point_labels(shown$space$support), labels)
    return(probabilities)
  }
  matrices <- lapply(seq_along(labels), function(j) cell_matrix(probabilities[, j], shown$space))
  if (length(matrices) == 1L) matrices[[1L]] else rlang::set_names(matrices, labels)
}

#' @rdname model-methods
#' @export
as.data.frame.sanov_model <- function(x, row.names = NULL, # nolint: object_name_linter.
                                      optional = FALSE, ...) {
  resolve_at(x, NULL)
}

#' @rdname model-methods
#' @export
print.sanov_model <- function(x, ...) {
  if (is_free_matrix(x)) {
    writeLines(describe_free_matrix(x))
    return(invisible(x))
  }
  free <- vapply(x$grid, function(values) describe_grid(unique(values)), "")
  ranges <- continuous_parameters(x)
  free[names(ranges)] <- vapply(ranges, format, "")
  fixed <- vapply(x$fixed, function(value) paste("fixed at", short_labels(value)), "")
  writeLines(c(
    paste0("<sanov model> ", x$name, ", for ", describe_order(x$order)),
    paste("Support:", describe_support(support_points(x))),
    if (is.null(ranges)) paste("Parameter values:", format_count(nrow(x$grid))),
    paste0("  ", names(c(free, fixed)), ": ", c(free, fixed)),
    if (any(vapply(ranges, is_default, NA)) && !has_formulas(x)) {
      paste("Default prior:", describe_prior(x, NULL))
    }
  ))
  invisible(x)
}

describe_grid <- function(values) {
  if (is.numeric(values) && length(values) > 5L) {
    limits <- short_labels(range(values))
    paste(format_count(length(values)), "values from", limits[[1L]], "to", limits[[2L]])
  } else {
    format_values(if (is.numeric(values)) signif(values, 7L) else values)
  }
}
