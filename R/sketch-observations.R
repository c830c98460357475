# From data as users have them to steps (see model-space.R), with their weights, their number `n`
# and the other counts of a sketch, and `age`: by how many steps they discount earlier data. A chain
# also has its ends and tails. With a `support`, values are snapped to it. `settings` are
# sketch()'s.
read_observations <- function(x, order, support = NULL,
                              settings = list(forget = 1, missing = "ignore"), tails = NULL,
                              arg = "x") {
  check_ungrouped(x, settings$group_by, arg)
  if (order == 0L) {
    return(read_independent(x, support, settings, arg))
  }
  if (is.table(x)) {
    abort_argument(x, "a sequence", arg, "For a table of transitions, use reported_counts().")
  }
  read <- if (is.list(x) && !is.data.frame(x)) read_sequence_list else read_long_sequences
  data <- clean_observations(read(x, settings, arg), support, arg)
  data <- arrange_sequences(data, tails, settings$step)
  split_into_steps(data, order, settings, keeps_paths(tails, settings))
}

# dplyr's groups ask for a result for each, so they are never pooled unless `group_by` names them as
# a chain's sequences.
check_ungrouped <- function(x, group_by, arg) {
  groups <- if (inherits(x, "grouped_df")) setdiff(names(attr(x, "groups")), ".rows")
  if (!all(groups %in% group_by)) {
    abort_dplyr_groups(groups, arg)
  }
}

abort_dplyr_groups <- function(groups, arg) {
  abort_sanov(c(
    "{.arg {arg}} is grouped by {.field {groups}}, but its rows would be pooled as one sample.",
    i = "To pool them, call {.fn dplyr::ungroup} first.",
    i = "For a result for each group, make a table of sketches with {.fn sketch}.",
    i = "If the groups are the sequences of a chain, name them in {.arg group_by} of {.fn sketch}."
  ))
}

check_no_sequence <- function(settings) {
  given <- names(settings)[lengths(settings) > 0L]
  if (length(given) > 0L) {
    abort_sanov(c(
      "{.arg {given[[1]]}} is for chains, but the statistic is for independent data.",
      i = "Leave it out. For a sketch of each group, use {.arg by}."
    ))
  }
}

read_independent <- function(x, support, settings, arg) {
  if (is.table(x)) {
    if (!is.null(settings$weights)) {
      abort_argument(settings$weights, "NULL for a table, which has its own counts", "weights")
    }
    if (settings$forget < 1) {
      abort_argument(settings$forget, "1 for a table, whose counts have no order", "forget")
    }
    check_counts(x, arg)
    settings$weights <- as.double(x)
    x <- as.data.frame(x)[seq_along(dim(x))]
  } else if (is.list(x) && !is.data.frame(x)) {
    abort_argument(
      x, "a vector, a matrix or a data frame for independent data", arg,
      "Join samples with unlist(), or put variables in a data frame."
    )
  }
  data <- read_values(x, settings$column, other_columns(x, settings), arg)
  if (!is.null(settings$weights)) {
    data$weights <- pull_column(x, settings$weights, "weights")
    check_counts(data$weights, "weights")
  }
  if (!is.null(settings$order_by)) {
    data$clock <- read_clock(pull_column(x, settings$order_by, "order_by"))
    rows <- row_order(NULL, data$clock)
    data <- if (is.null(rows)) data else take_observations(data, rows)
  }
  data <- clean_observations(data, support, arg)
  if (settings$missing == "ignore" && data$missing > 0) {
    data <- take_observations(data, which(!data$is_missing))
  }
  discounts <- discount_rows(data$weights, NROW(data$values), settings$forget)
  is_gap <- if (settings$missing != "ignore") data$is_missing
  weigh_steps(list(data$values), discounts, is_gap, data, settings)
}

# `is_gap` marks the steps that a missing value hides, and may be NULL for none.
weigh_steps <- function(steps, discounts, is_gap, data, settings) {
  weights <- discounts$weights
  gaps <- total_weight(weights[is_gap], sum(is_gap))
  if (any(is_gap)) {
    steps <- take_steps(steps, which(!is_gap))
    weights <- weights[!is_gap]
  }
  missing <- if (settings$missing == "ignore") data$missing else 0
  c(
    new_observations(steps, weights, missing),
    list(gaps = gaps, squares = discounts$squares, age = discounts$age, ranks = data$ranks)
  )
}

new_observations <- function(steps, weights, missing) {
  n <- total_weight(weights, NROW(steps[[1L]]))
  check_size(n, 2^53, "observations", "weights", "Larger counts cannot be held exactly.")
  list(steps = steps, weights = weights, n = n, missing = missing)
}

total_weight <- function(weights, count) {
  if (is.null(weights)) as.double(count) else sum(weights)
}

# `group_by` may be strings that label the rows rather than name columns.
names_groups <- function(x, group_by) {
  length(dim(x)) == 2L && is.character(group_by) &&
    (!isTRUE(length(group_by) == NROW(x)) || all(group_by %in% colnames(x)))
}

other_columns <- function(x, settings) {
  specs <- settings[c("order_by", "weights", if (names_groups(x, settings$group_by)) "group_by")]
  unlist(Filter(is.character, specs), use.names = FALSE)
}

# The observed variables: `column`, or every column that has no other use.
read_values <- function(x, column, other_columns, arg) {
  if (is.null(x)) {
    return(list(values = double()))
  }
  if (!is.null(column)) {
    x <- select_columns(x, column, "column")
  } else if (length(other_columns) > 0L && !is.null(colnames(x))) {
    x <- as.data.frame(x)[setdiff(colnames(x), other_columns)]
  }
  list(values = as_points(x, arg), ranks = factor_ranks(x))
}

select_columns <- function(x, names, arg) {
  check_columns(x, names, arg)
  as.data.frame(x)[names]
}

check_columns <- function(x, names, arg) {
  if (!is.character(names) || length(names) == 0L) {
    abort_argument(names, "the name of a column, as a string", arg)
  }
  available <- if (length(dim(x)) == 2L) colnames(x)
  check_each(
    names, names %in% available, "names of the data's columns", arg,
    paste("Columns:", if (is.null(available)) "none with names" else format_values(available, 20L))
  )
  check_distinct(names, arg)
}

# A value for each observation: the column that `spec` names, or `spec` itself.
pull_column <- function(x, spec, arg, decode = decode_variable) {
  if (is.character(spec) && length(spec) == 1L) {
    return(decode(select_columns(x, spec, arg)[[1L]]))
  }
  if (length(spec) != NROW(x)) {
    expected <- paste("a column's name or a value for each of the", NROW(x), "observations")
    abort_argument(spec, expected, arg)
  }
  decode(spec)
}

# The fields of `data` that may have a row for each observation.
row_fields <- c("values", "weights", "is_missing", "stream", "clock", "is_old", "is_open")

take_observations <- function(data, rows) {
  for (field in intersect(row_fields, names(drop_null(data)))) {
    data[[field]] <- take_rows(data[[field]], rows)
  }
  data
}

# Drops rows of weight zero, snaps to the support, and marks and counts what is missing.
clean_observations <- function(data, support, arg) {
  if (!is.null(data$weights)) {
    data$weights <- as.double(data$weights)
    if (min(data$weights, 1) == 0) {
      data <- take_observations(data, which(data$weights > 0))
    }
  }
  snap <- !is.null(support) && NROW(data$values) > 0L
  values <- if (snap) align_variables(data$values, support, arg) else data$values
  for (variable in variables_of(values)) {
    if (is.double(variable) && !core_surely_finite(variable)) {
      odd <- variable[!is.finite(variable)]
      check_each(
        odd, is.na(odd) & !is.nan(odd), "finite numbers or NA", arg,
        "If that value is missing, replace it by NA."
      )
    }
  }
  data$is_missing <- is_incomplete(values)
  missing <- which(data$is_missing)
  data$missing <- total_weight(data$weights[missing], length(missing))
  data$values <- if (snap) snap_points(values, support, arg) else values
  data
}

is_incomplete <- function(values) {
  Reduce(`|`, lapply(variables_of(values), is.na))
}
