# A chain's data are read into `values` in order of time, `run` (equal along each unbroken
# sequence) and optionally `weights`, each with a row for each observation.

read_sequence_list <- function(x, column, order_by, group_by, step, weights, arg) {
  if (!is.null(order_by) || !is.null(group_by) || !is.null(step)) {
    abort_argument(
      x, "a data frame when `order_by`, `group_by` or `step` is given", arg,
      "Stack the sequences in one data frame, with a column that tells them apart."
    )
  }
  lengths <- vapply(x, NROW, 0, USE.NAMES = FALSE)
  run <- rep.int(seq_along(x), lengths)
  if (!is.null(weights)) {
    weights <- sequence_weights(weights, length(x), names(x))[run]
  }
  list(values = stack_sequences(x[lengths > 0], column, arg), run = run, weights = weights)
}

stack_sequences <- function(x, column, arg) {
  # One conversion is much faster than many, and lets all the levels of factors decide together
  # whether they spell numbers.
  classes <- unique(lapply(x, class))
  is_plain <- length(classes) == 1L &&
    all(classes[[1L]] %in% c("numeric", "integer", "character", "ordered", "factor"))
  if (is_plain && is.null(column)) {
    return(as_variable(unlist(x, use.names = FALSE), arg))
  }
  pieces <- lapply(x, read_values, column, NULL, arg)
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
  if (length(pieces) == 0L) double() else bind_points(pieces)
}

sequence_weights <- function(weights, count, labels) {
  check_counts(weights)
  if (length(weights) != count) {
    abort_argument(weights, paste("one frequency for each of the", count, "sequences"), "weights")
  }
  positions <- match_component_names(labels, names(weights), "weights")
  as.double(if (is.null(positions)) weights else weights[positions])
}

read_long_sequences <- function(x, column, order_by, group_by, step, weights, arg) {
  is_named <- length(dim(x)) == 2L && is.character(group_by) &&
    (length(group_by) != NROW(x) || all(group_by %in% colnames(x)))
  used <- c(column_names(order_by), if (is_named) group_by, column_names(weights))
  values <- read_values(x, column, used, arg)
  keys <- if (is_named) {
    select_columns(x, group_by, "group_by")
  } else if (!is.null(group_by)) {
    list(pull_column(x, group_by, "group_by"))
  }
  lapply(keys, check_group_labels)
  group <- if (is.null(keys)) rep.int(1L, NROW(values)) else row_ids(keys)
  if (!is.null(weights)) {
    weights <- group_weights(x, weights, group, keys)
  }
  data <- list(values = values, run = group, weights = weights)
  if (!is.null(order_by)) {
    return(order_in_time(data, pull_column(x, order_by, "order_by"), step))
  }
  if (!is.null(step)) {
    abort_sanov("{.arg step} needs {.arg order_by}: name the column of times.")
  }
  if (is.null(keys)) data else take_observations(data, order(group))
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
    check_each(
      weights, weights == weights[first][group], "the same frequency along a sequence", "weights",
      "A chain's weights count whole sequences."
    )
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

order_in_time <- function(data, times, step) {
  step <- as_step(step, times)
  if (!is.numeric(times) && !inherits(times, c("Date", "POSIXt", "difftime"))) {
    abort_argument(
      times, "a column of numbers, dates or date-times", "order_by",
      "Text sorts in the wrong order: convert it with as.Date() or as.numeric()."
    )
  }
  clock <- as.double(times)
  check_each(clock, is.finite(clock), "finite times", "order_by", "Drop the rows with no time.")
  rows <- order(data$run, clock)
  data <- take_observations(data, rows)
  gaps <- diff(clock[rows])
  gaps[diff(data$run) != 0L] <- NA
  if (any(gaps == 0, na.rm = TRUE)) {
    abort_sanov(c(
      "{.arg order_by} holds the time {format(times[rows[which(gaps == 0)[[1]]]])} more than once.",
      i = "If the rows belong to different sequences, tell them apart with {.arg group_by}."
    ))
  }
  usual <- if (is.null(step)) min(gaps, Inf, na.rm = TRUE) else step
  is_gap <- gaps > usual * (1 + 1e-6) + 4 * .Machine$double.eps * max(abs(clock), 0)
  if (is.null(step) && any(is_gap, na.rm = TRUE)) {
    abort_sanov(c(
      "{.arg order_by} is uneven: its steps run from {usual} to {max(gaps, na.rm = TRUE)}.",
      i = "Give {.arg step}, the longest time between neighbours. A longer gap splits the sequence."
    ))
  }
  data$run <- cumsum(c(TRUE, is.na(is_gap) | is_gap))[seq_along(rows)]
  data
}

# In the units of as.double(times).
as_step <- function(step, times) {
  if (inherits(step, "difftime") && !is.numeric(times)) {
    unit <- if (inherits(times, "Date")) "days" else "secs"
    step <- as.double(step, units = if (inherits(times, "difftime")) units(times) else unit)
  }
  if (!is.null(step)) {
    check_number(step, above = 0)
  }
  step
}

# A missing value ends its sequence, and a sequence too short for one transition leaves no trace.
split_into_steps <- function(data, order) {
  count <- length(data$run)
  present <- !data$is_missing
  continues <- present & c(FALSE, present[-count] & data$run[-count] == data$run[-1L])
  beginnings <- which(!continues)
  depth <- seq_len(count) - beginnings[cumsum(!continues)]
  current <- which(depth >= order)
  first <- which(depth == order)
  last <- current[!c(continues[-1L], FALSE)[current]]
  lagged <- function(rows, lags) lapply(lags, function(lag) take_rows(data$values, rows - lag))
  ends <- list(
    starts = new_tally(lagged(first, seq_len(order)), data$weights[first]),
    finishes = new_tally(lagged(last, seq_len(order) - 1L), data$weights[last])
  )
  new_observations(lagged(current, 0:order), data$weights[current], data$missing, ends)
}
