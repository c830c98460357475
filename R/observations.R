# From data as users have them to steps (see space.R), with their weights, their number, the count
# of missing values and, for a chain, its ends. With a `support`, values are snapped to it.
read_observations <- function(x, order, support = NULL, column = NULL, order_by = NULL,
                              group_by = NULL, step = NULL, weights = NULL, arg = "x") {
  if (order == 0L) {
    check_no_sequence(list(order_by = order_by, group_by = group_by, step = step))
    return(read_independent(x, support, column, weights, arg))
  }
  if (is.table(x)) {
    abort_argument(x, "a sequence", arg, "For a table of transitions, use reported_counts().")
  }
  sequences <- if (is.list(x) && !is.data.frame(x)) {
    read_sequence_list(x, column, order_by, group_by, step, weights, arg)
  } else {
    read_long_sequences(x, column, order_by, group_by, step, weights, arg)
  }
  split_into_steps(clean_observations(sequences, support, arg), order)
}

check_no_sequence <- function(settings) {
  given <- names(settings)[lengths(settings) > 0L]
  if (length(given) > 0L) {
    abort_sanov(c(
      "{.arg {given[[1]]}} is for chains, but the statistic is for independent data.",
      i = "Leave it out. For a sketch of each group, {.fn split} the data first."
    ))
  }
}

read_independent <- function(x, support, column, weights, arg) {
  if (is.table(x)) {
    if (!is.null(weights)) {
      abort_argument(weights, "NULL for a table, which has its own counts", "weights")
    }
    check_counts(x, arg)
    weights <- as.double(x)
    x <- as.data.frame(x)[seq_along(dim(x))]
  } else if (is.list(x) && !is.data.frame(x)) {
    abort_argument(
      x, "a vector, a matrix or a data frame for independent data", arg,
      "Join samples with unlist(), or put variables in a data frame."
    )
  }
  values <- read_values(x, column, column_names(weights), arg)
  if (!is.null(weights)) {
    weights <- pull_column(x, weights, "weights")
    check_counts(weights)
  }
  data <- clean_observations(list(values = values, weights = weights), support, arg)
  if (data$missing > 0) {
    data <- take_observations(data, which(!data$is_missing))
  }
  new_observations(list(data$values), data$weights, data$missing)
}

new_observations <- function(steps, weights, missing, ends = NULL) {
  n <- total_weight(weights, NROW(steps[[1L]]))
  check_size(n, 2^53, "observations", "weights", "Larger counts cannot be held exactly.")
  list(steps = steps, weights = weights, n = n, missing = missing, ends = ends)
}

total_weight <- function(weights, count) {
  if (is.null(weights)) as.double(count) else sum(weights)
}

column_names <- function(spec) {
  if (is.character(spec)) spec
}

# The observed variables: `column`, or every column that has no other use.
read_values <- function(x, column, other_columns, arg) {
  if (is.null(x)) {
    return(double())
  }
  if (!is.null(column)) {
    x <- select_columns(x, column, "column")
  } else if (length(other_columns) > 0L && !is.null(colnames(x))) {
    x <- as.data.frame(x)[setdiff(colnames(x), other_columns)]
  }
  as_points(x, arg)
}

select_columns <- function(x, names, arg) {
  if (!is.character(names) || length(names) == 0L) {
    abort_argument(names, "the name of a column, as a string", arg)
  }
  available <- if (length(dim(x)) == 2L) colnames(x)
  check_each(
    names, names %in% available, "names of the data's columns", arg,
    paste("Columns:", if (is.null(available)) "none with names" else format_values(available, 20L))
  )
  check_distinct(names, arg)
  as.data.frame(x)[names]
}

# A value for each observation: the column that `spec` names, or `spec` itself.
pull_column <- function(x, spec, arg) {
  if (is.character(spec) && length(spec) == 1L) {
    return(select_columns(x, spec, arg)[[1L]])
  }
  if (length(spec) != NROW(x)) {
    expected <- paste("a column's name or a value for each of the", NROW(x), "observations")
    abort_argument(spec, expected, arg)
  }
  spec
}

# `data` has `values` and optionally `weights` and `run`, each with a row for each observation.
take_observations <- function(data, rows) {
  for (field in intersect(c("values", "weights", "run"), names(data))) {
    data[[field]] <- take_rows(data[[field]], rows)
  }
  data
}

# Drops rows of weight zero, snaps to the support, and marks and counts what is missing.
clean_observations <- function(data, support, arg) {
  if (!is.null(data$weights)) {
    data$weights <- as.double(data$weights)
    data <- take_observations(data, which(data$weights > 0))
  }
  snap <- !is.null(support) && NROW(data$values) > 0L
  values <- if (snap) align_variables(data$values, support, arg) else data$values
  for (variable in Filter(is.double, variables_of(values))) {
    check_each(
      variable, !is.infinite(variable) & !is.nan(variable), "finite numbers or NA", arg,
      "If that value is missing, replace it by NA."
    )
  }
  data$is_missing <- Reduce(`|`, lapply(variables_of(values), is.na))
  data$missing <- total_weight(data$weights[data$is_missing], sum(data$is_missing))
  data$values <- if (snap) snap_points(values, support, arg) else values
  data
}
