# The `ends` and `sequences` of reported().
as_ends <- function(ends, sequences, n, order) {
  check_number(sequences, min = 1, max = n, whole = TRUE)
  if (order == 0L) {
    check_no_sequence(list(ends = ends, sequences = if (sequences != 1) sequences))
    return(NULL)
  }
  if (is.null(ends)) {
    list(sequences = as.double(sequences))
  } else if (is.list(ends) && setequal(setdiff(names(ends), "steps"), c("starts", "finishes"))) {
    as_known_ends(ends, sequences, n, order)
  } else {
    list(net = as_net_ends(ends, n, order))
  }
}

as_known_ends <- function(ends, sequences, n, order) {
  starts <- as_lags(ends$starts, order, "ends$starts")
  finishes <- as_lags(ends$finishes, order, "ends$finishes")
  steps <- ends[["steps"]]
  ends <- list(starts = new_tally(starts), finishes = new_tally(finishes))
  counts <- c(sum(ends$starts$count), sum(ends$finishes$count))
  if (counts[[1L]] != counts[[2L]] || counts[[1L]] > n || !sequences %in% c(1, counts)) {
    abort_sanov(c(
      "{.arg ends} has {counts[[1]]} start{?s} and {counts[[2]]} finish{?es}, with
       {.arg sequences} = {sequences} and {.arg n} = {n}.",
      i = "Give one start and one finish for each sequence that has a transition."
    ))
  }
  if (!is.null(steps)) {
    paths <- new_paths(starts, finishes, as_path_steps(steps, counts[[1L]], n))
    ends$paths <- pool_paths(list(paths))
  }
  ends
}

as_path_steps <- function(steps, sequences, n) {
  check_counts(steps, "ends$steps")
  if (!length(steps) %in% c(1L, sequences) || any(steps < 1)) {
    expected <- paste("one positive number, or one for each of the", sequences, "sequences")
    abort_argument(steps, expected, "ends$steps")
  }
  steps <- rep_len(as.double(steps), sequences)
  if (sum(steps) != n) {
    abort_sanov(c(
      "{.arg ends$steps} adds up to {format_count(sum(steps))}, but {.arg n} is {format_count(n)}.",
      i = "Count transitions: a sequence has one fewer than it has states."
    ))
  }
  steps
}

as_net_ends <- function(ends, n, order) {
  if (!is.numeric(ends) || length(ends) == 0L || !isTRUE(abs(sum(ends)) < 1e-9)) {
    abort_argument(
      ends, "NULL, 0, list(starts =, finishes =), or numbers that sum to zero", "ends",
      "The numbers are (starts - finishes) / n for each state."
    )
  }
  if (is.null(names(ends))) {
    return(list(count = if (any(ends != 0)) as.double(ends) * n else double()))
  }
  if (order > 1L) {
    abort_sanov("Above order 1, {.arg ends} cannot be named: use {.code list(starts, finishes)}.")
  }
  new_tally(list(support_from_names(names(ends), length(ends), "ends")), as.double(ends) * n)
}
