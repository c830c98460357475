# A chain's data are read into `values`, `stream` (the number of the list element or group) and
# optionally `weights` and `clock`, each with a row for each observation. Groups also have `keys`:
# their labels, with a row for each stream.

read_sequence_list <- function(x, settings, arg) {
  if (!is.null(settings$order_by) || !is.null(settings$group_by) || !is.null(settings$step)) {
    abort_argument(
      x, "a data frame when `order_by`, `group_by` or `step` is given", arg,
      "Stack the sequences in one data frame, with a column that tells them apart."
    )
  }
  is_plain <- is.null(settings$column) && core_are_alike(x)
  lengths <- if (is_plain) lengths(x, FALSE) else vapply(x, NROW, 0, USE.NAMES = FALSE)
  data <- if (is_plain) {
    stack_vectors(x[lengths > 0], arg)
  } else {
    stack_sequences(x[lengths > 0], settings$column, arg)
  }
  data$stream <- rep.int(seq_along(x), lengths)
  if (!is.null(settings$weights)) {
    data$weights <- sequence_weights(settings$weights, length(x), names(x))[data$stream]
  }
  data$is_list <- TRUE
  data
}

# One conversion is much faster than many, and lets all the levels of factors decide together
# whether they spell numbers.
stack_vectors <- function(x, arg) {
  ranks <- if (is.ordered(x[[1L]])) shared_ranks(lapply(x, factor_ranks))
  list(values = as_variable(unlist(x, use.names = FALSE), arg), ranks = ranks)
}

stack_sequences <- function(x, column, arg) {
  read <- lapply(x, read_values, column, NULL, arg)
  pieces <- lapply(read, `[[`, "values")
  kinds <- lapply(pieces, function(piece) {
    if (!all(is.na(piece))) vapply(variables_of(piece), is.character, NA)
  })
  shapes <- unique(lapply(pieces, names))
  if (length(unique(kinds[lengths(kinds) > 0L])) > 1L || length(shapes) > 1L) {
    abort_sanov(c(
      "The sequences in {.arg {arg}} are of different kinds.",
      i = "Give each the same variables, as numbers in all or as labels in all."
    ))
  }
  list(
    values = if (length(pieces) == 0L) double() else bind_points(pieces),
    ranks = shared_ranks(lapply(read, `[[`, "ranks"))
  )
}

sequence_weights <- function(weights, count, labels) {
  weights <- decode_variable(weights)
  check_counts(weights)
  if (length(weights) != count) {
    abort_argument(weights, paste("one frequency for each of the", count, "sequences"), "weights")
  }
  positions <- match_component_names(labels, names(weights), "weights")
  as.double(if (is.null(positions)) weights else weights[positions])
}

read_long_sequences <- function(x, settings, arg) {
  data <- read_values(x, settings$column, other_columns(x, settings), arg)
  keys <- group_keys(x, settings$group_by)
  data$is_sorted <- settings$is_sorted
  data$stream <- if (is.null(keys)) rep.int(1L, NROW(data$values)) else row_ids(keys)
  if (!is.null(keys)) {
    data$keys <- lapply(keys, `[`, first_rows(data$stream))
  }
  if (!is.null(settings$weights)) {
    data$weights <- group_weights(x, settings$weights, data$stream, keys)
  }
  if (!is.null(settings$order_by)) {
    data$clock <- read_clock(pull_column(x, settings$order_by, "order_by"))
  } else if (!is.null(settings$step)) {
    abort_sanov("{.arg step} needs {.arg order_by}: name the column of times.")
  }
  data
}

# The columns of labels that tell sequences apart, or NULL.
group_keys <- function(x, group_by) {
  if (names_groups(x, group_by)) {
    lapply(unname(as.list(select_columns(x, group_by, "group_by"))), as_group_labels)
  } else if (!is.null(group_by)) {
    list(pull_column(x, group_by, "group_by", as_group_labels))
  }
}

as_group_labels <- function(labels) {
  load_classes(labels)
  # Doubles would merge identifiers of more than 53 bits.
  is_long <- inherits(labels, "integer64") && any(abs(labels) > 2^53, na.rm = TRUE)
  labels <- if (is_long) as.character(labels) else decode_variable(labels)
  if (!is.atomic(labels) || NCOL(labels) > 1L) {
    abort_argument(labels, "a column of numbers or labels", "group_by")
  }
  if (anyNA(unclass(labels))) {
    check_each(labels, !is.na(labels), "a label for every row", "group_by", "Drop the other rows.")
  }
  labels
}

# One frequency for each sequence, given as a column or as a vector, repeated along the sequence.
group_weights <- function(x, weights, group, keys) {
  first <- first_rows(group)
  if (is.character(weights) || length(weights) == length(group)) {
    weights <- pull_column(x, weights, "weights")
    check_counts(weights)
    check_one_frequency(weights, weights[first][group])
    return(weights)
  }
  keys <- lapply(keys, `[`, first)
  labels <- if (length(keys) > 0L) point_labels(keys)
  is_clear <- setequal(names(weights), labels) || length(first) <= 1L ||
    !is.unsorted(do.call(order, unname(keys)))
  if (!is_clear) {
    abort_sanov(c(
      "{.arg weights} could follow the groups as they appear or as they sort.",
      i = "Name the weights after the groups, or give them as a column."
    ))
  }
  sequence_weights(weights, length(first), labels)[group]
}

check_one_frequency <- function(weights, earlier) {
  check_each(
    weights, weights == earlier, "the same frequency along a sequence", "weights",
    "A chain's weights count whole sequences."
  )
}
