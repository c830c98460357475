# Parameter values as the core takes them. A family's `theta` is all its parameters, fixed ones too.
# A user's density has the columns of its grid, with labels as codes. A table has a column's number.

# A matrix with a row for each row of `at` (NULL: the grid). Values that a search has found in
# the model's own ranges need no `check`.
model_thetas <- function(model, at = NULL, check = TRUE) {
  kind <- .subset2(model, "kind")
  grid <- parameter_grid(model)
  if (kind == "family") {
    ranges <- .subset2(model, "ranges")
    values <- c(if (is.null(at)) grid else at, .subset2(model, "fixed"))[names(ranges)]
    if (!is.null(at) && check) {
      check_ranges(values, ranges)
      check_poles(values, model$poles, if (!needs_nodes(model)) model$space$support)
    }
    size <- .row_names_info(if (is.null(at)) grid else at, 2L)
    thetas <- as.double(unlist(lapply(values, rep_len, size), use.names = FALSE))
    dim(thetas) <- c(size, length(values))
    return(thetas)
  }
  if (kind == "table") {
    columns <- if (is.null(at)) seq_len(.row_names_info(grid, 2L)) else table_columns(model, at)
    return(cbind(as.double(columns)))
  }
  if (kind == "transitions") {
    at <- grid <- if (is.null(at)) resolve_at(model, NULL) else at
  }
  if (is.null(at)) {
    at <- grid
  }
  columns <- unclass(at)[names(grid)]
  levels <- label_levels(model)
  columns[names(levels)] <- Map(match, columns[names(levels)], levels)
  matrix(as.double(unlist(columns, use.names = FALSE)), nrow(at), length(columns))
}

# The inverse of model_thetas(): a data frame like the grid.
theta_values <- function(model, thetas) {
  grid <- parameter_grid(model)
  kind <- .subset2(model, "kind")
  if (kind == "table") {
    return(take_rows(grid, thetas[, 1L]))
  }
  places <- if (kind == "family") match(names(grid), names(model$ranges)) else seq_along(grid)
  columns <- lapply(places, function(j) thetas[, j])
  names(columns) <- names(grid)
  levels <- label_levels(model)
  for (name in names(levels)) {
    columns[[name]] <- levels[[name]][columns[[name]]]
  }
  new_data_frame(columns, nrow(thetas))
}

# The labels that each parameter's codes stand for.
label_levels <- function(model) {
  levels <- .subset2(model, "label_levels")
  if (!is.null(levels)) {
    return(levels)
  }
  columns <- unclass(parameter_grid(model))
  lapply(columns[!vapply(columns, is.numeric, NA)], unique)
}

# A user's density can be evaluated at labels that its grid does not have.
with_labels_of <- function(model, at) {
  if (.subset2(model, "kind") == "function") {
    levels <- label_levels(model)
    model$label_levels <- Map(union, levels, at[names(levels)])
  }
  model
}

# The `ranges`, each with the place in theta of its `parameter` and, for a family's location, of the
# scale that is its `unit`.
core_ranges <- function(model, ranges) {
  domains <- .subset2(model, "ranges")
  places <- match(names(ranges), names(if (is.null(domains)) parameter_grid(model) else domains))
  described <- vector("list", length(ranges))
  for (j in seq_along(ranges)) {
    place <- places[[j]]
    is_location <- !is.null(domains) && domains[[place]] == "real"
    described[[j]] <- c(unclass(ranges[[j]]), parameter = place, unit = (place + 1) * is_location)
  }
  described
}
