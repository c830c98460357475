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
  lengths <- vapply(x, NROW, 0, USE.NAMES = FALSE)
  data <- stack_sequences(x[lengths > 0], settings$column, arg)
  data$stream <- rep.int(seq_along(x), lengths)
  if (!is.null(settings$weights)) {
    data$weights <- sequence_weights(settings$weights, length(x), names(x))[data$stream]
  }
  data$is_list <- TRUE
  data
}

stack_sequences <- function(x, column, arg) {
  # One conversion is much faster than many, and lets all the levels of factors decide together
  # whether they spell numbers.
  classes <- unique(lapply(x, class))
  is_plain <- length(classes) == 1L &&
    all(classes[[1L]] %in% c("numeric", "integer", "character", "ordered", "factor"))
  if (is_plain && is.null(column)) {
    ranks <- if (is.ordered(x[[1L]])) shared_ranks(lapply(x, factor_ranks))
    return(list(values = as_variable(unlist(x, use.names = FALSE), arg), ranks = ranks))
  }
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
  check_counts(weights)
  if (length(weights) != count) {
    abort_argument(weights, paste("one frequency for each of the", count, "sequences"), "weights")
  }
  positions <- match_component_names(labels, names(weights), "weights")
  as.double(if (is.null(positions)) weights else weights[positions])
}

read_long_sequences <- function(x, settings, arg) {
  data <- read_values(x, settings$column, other_columns(x, settings), arg)
  keys <- if (names_groups(x, settings$group_by)) {
    unname(as.list(select_columns(x, settings$group_by, "group_by")))
  } else if (!is.null(settings$group_by)) {
    list(pull_column(x, settings$group_by, "group_by"))
  }
  lapply(keys, check_group_labels)
  data$stream <- if (is.null(keys)) rep.int(1L, NROW(data$values)) else row_ids(keys)
  if (!is.null(keys)) {
    data$keys <- lapply(keys, `[`, which(!duplicated(data$stream)))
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

check_group_labels <- function(labels) {
  if (!is.atomic(labels) || NCOL(labels) > 1L) {
    abort_argument(labels, "a column of numbers or labels", "group_by")
  }
  check_each(labels, !is.na(labels), "a label for every row", "group_by", "Drop the other rows.")
}

# One frequency for each sequence, given as a column or as a vector, repeated along the sequence.
group_weights <- function(x, weights, group, keys) {
  first <- which(!duplicated(group))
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

# Joins the data to the sketch's tails and puts them in order. `is_linked` then says which rows
# follow the row before with no break.
arrange_sequences <- function(data, tails, step) {
  data <- prepend_tails(data, tails)
  if (!is.null(data$clock)) {
    data <- take_observations(data, order(data$stream, data$clock))
  } else if (is.unsorted(data$stream)) {
    data <- take_observations(data, order(data$stream))
  }
  data$is_linked <- data$stream == shift_down(data$stream, 0L)
  if (is.null(data$clock)) data else break_at_gaps(data, step, tails$spacing)
}

shift_down <- function(x, first) {
  c(first, x)[seq_along(x)]
}

# A break ends a sequence, and so does a missing value unless the worst case is to cover it. A
# sequence too short for one transition leaves no trace.
split_into_steps <- function(data, order, settings) {
  continues <- data$is_linked
  if (settings$missing == "ignore") {
    continues <- continues & !data$is_missing & !shift_down(data$is_missing, TRUE)
  }
  depth <- seq_along(continues) - which(!continues)[cumsum(!continues)]
  current <- which(depth >= order)
  lagged <- function(rows, lags) lapply(lags, function(lag) take_rows(data$values, rows - lag))
  is_gap <- Reduce(`|`, lapply(0:order, function(lag) data$is_missing[current - lag]))
  discounts <- discount_streams(data, current, settings$forget)
  observations <- weigh_steps(lagged(current, 0:order), discounts, is_gap, data, settings)
  first <- which(depth[current] == order)
  last <- which(!c(continues, FALSE)[current + 1L])
  is_resumed <- data$is_open[current[first] - 1L]
  fresh <- first[!is_resumed]
  observations$ends <- list(
    starts = new_tally(
      lagged(current[fresh], seq_len(order)),
      start_counts(discounts$weights[fresh], settings$forget)
    ),
    finishes = new_tally(lagged(current[last], seq_len(order) - 1L), discounts$weights[last])
  )
  resumed <- current[first[is_resumed]]
  observations$resumed <- new_tally(lagged(resumed, seq_len(order)), data$weights[resumed])
  observations$tails <- next_tails(data, depth >= order, order)
  observations
}
