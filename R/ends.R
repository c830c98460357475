# What a chain's sketch knows of where its sequences start and finish. One of:
# - list(starts, finishes): a tally of each;
# - list(net): a tally of starts less finishes;
# - list(sequences): only how many there are.
#
# A tally is `lags` (states, latest value first) and a `count` for each. With no `lags`, the counts
# follow the order of a model's states, and no counts at all means zero everywhere.

new_tally <- function(lags, count = NULL) {
  ids <- row_ids(lags)
  first <- which(!duplicated(ids))
  count <- core_tabulate(ids, length(first), count)
  columns <- unname(do.call(c, lapply(take_steps(lags, first), variables_of)))
  rows <- do.call(order, c(columns, method = "radix"))
  rows <- rows[count[rows] != 0]
  list(lags = take_steps(lags, first[rows]), count = count[rows])
}

add_tallies <- function(tallies) {
  tallies <- Filter(function(tally) any(tally$count != 0), tallies)
  if (length(tallies) == 0L) {
    return(list(count = double()))
  }
  counts <- lapply(tallies, `[[`, "count")
  lags <- lapply(tallies, `[[`, "lags")
  if (all(lengths(lags) == 0L) && length(unique(lengths(counts))) == 1L) {
    return(list(count = Reduce(`+`, counts)))
  }
  if (any(lengths(lags) == 0L)) {
    abort_sanov(c(
      "The sketches' {.arg ends} do not list the same states.",
      i = "Name the states in each."
    ))
  }
  stacked <- lapply(seq_along(lags[[1L]]), function(lag) {
    states <- lapply(lags, `[[`, lag)
    bind_points(lapply(states, align_variables, states[[1L]], "ends", "the first sketch"))
  })
  new_tally(stacked, unlist(counts))
}

negate_tally <- function(tally) {
  tally$count <- -tally$count
  tally
}

net_tally <- function(ends) {
  if (is.null(ends$starts)) {
    return(ends$net)
  }
  add_tallies(list(ends$starts, negate_tally(ends$finishes)))
}

# For net ends, the fewest that could give them.
count_sequences <- function(ends) {
  if (!is.null(ends$net)) {
    max(1, ceiling(sum(pmax(ends$net$count, 0)) - 1e-6))
  } else {
    sum(ends$starts$count, ends$sequences)
  }
}

# Pooled samples know as much of their ends as the one that knows least.
pool_ends <- function(ends) {
  all_have <- function(field) all(lengths(lapply(ends, `[[`, field)) > 0L)
  if (all_have("starts")) {
    lapply(c(starts = "starts", finishes = "finishes"), function(side) {
      add_tallies(lapply(ends, `[[`, side))
    })
  } else if (is.null(unlist(lapply(ends, `[[`, "sequences")))) {
    list(net = add_tallies(lapply(ends, net_tally)))
  } else {
    list(sequences = sum(vapply(ends, count_sequences, 0)))
  }
}

# The ends of two sketches of one sample. Values are compared on `space`, if there is one.
join_ends <- function(x, y, space) {
  agree <- function(a, b) {
    difference <- if (is.null(space)) {
      add_tallies(list(a, negate_tally(b)))$count
    } else {
      tally_by_state(a, space) - tally_by_state(b, space)
    }
    all(abs(difference) < 1e-6)
  }
  same <- if (!is.null(x$sequences) || !is.null(y$sequences)) {
    identical(x, y)
  } else if (!is.null(x$starts) && !is.null(y$starts)) {
    agree(x$starts, y$starts) && agree(x$finishes, y$finishes)
  } else {
    agree(net_tally(x), net_tally(y))
  }
  if (!same) {
    abort_sanov(c(
      "Sketches of one sample must have the same {.arg ends}.",
      x = "One has {describe_ends(x)}; another has {describe_ends(y)}.",
      i = "Give {.fn reported} the same {.arg ends}. To pool different samples, use {.fn merge}."
    ))
  }
  if (is.null(x$starts)) y else x
}

tally_by_state <- function(tally, space) {
  states <- space$graph$states
  if (!any(tally$count != 0)) {
    return(double(states))
  }
  if (is.null(tally$lags)) {
    check_positional(length(tally$count), states, "ends")
    return(tally$count)
  }
  indices <- lapply(tally$lags, locate_points, space$support, "ends")
  sum_by(tally$count, tuple_states(indices, NROW(space$support)), states)
}

# The ends as the core takes them.
ends_constraint <- function(ends, n, space) {
  if (!is.null(ends$starts)) {
    lapply(ends, tally_by_state, space)
  } else if (!is.null(ends$net)) {
    list(net = tally_by_state(ends$net, space) / n)
  } else {
    ends
  }
}

describe_ends <- function(ends) {
  if (!is.null(ends$net)) {
    return(if (any(ends$net$count != 0)) "known starts less finishes" else "ends that cancel")
  }
  count <- count_sequences(ends)
  text <- paste(format_count(count), if (count == 1) "sequence" else "sequences")
  if (is.null(ends$starts)) {
    return(paste(text, "with unknown ends"))
  }
  places <- vapply(ends, function(tally) toString(step_labels(tally$lags), width = 30L), "")
  if (count == 0) text else paste(text, "from", places[["starts"]], "to", places[["finishes"]])
}

# The `ends` and `sequences` of reported().
as_ends <- function(ends, sequences, n, order) {
  check_number(sequences, min = 1, max = n, whole = TRUE)
  if (order == 0L) {
    check_no_sequence(list(ends = ends, sequences = if (sequences != 1) sequences))
    return(NULL)
  }
  if (is.null(ends)) {
    list(sequences = as.double(sequences))
  } else if (is.list(ends) && identical(sort(names(ends)), c("finishes", "starts"))) {
    as_known_ends(ends, sequences, n, order)
  } else {
    list(net = as_net_ends(ends, n, order))
  }
}

as_known_ends <- function(ends, sequences, n, order) {
  ends <- list(
    starts = new_tally(as_lags(ends$starts, order, "ends$starts")),
    finishes = new_tally(as_lags(ends$finishes, order, "ends$finishes"))
  )
  counts <- c(sum(ends$starts$count), sum(ends$finishes$count))
  if (counts[[1L]] != counts[[2L]] || counts[[1L]] > n || !sequences %in% c(1, counts)) {
    abort_sanov(c(
      "{.arg ends} has {counts[[1]]} start{?s} and {counts[[2]]} finish{?es}, with
       {.arg sequences} = {sequences} and {.arg n} = {n}.",
      i = "Give one start and one finish for each sequence that has a transition."
    ))
  }
  ends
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

# States as a user gives them: above order 1, a column for each lag, or one state as a vector.
as_lags <- function(states, order, arg) {
  if (order > 1L && is.atomic(states) && is.null(dim(states))) {
    states <- t(as_points(states, arg))
  }
  states <- as_complete_points(states, arg)
  if (order == 1L) {
    return(list(states))
  }
  if (NCOL(states) != order) {
    abort_argument(states, paste("a matrix of", order, "columns, the latest value first"), arg)
  }
  unname(as.list(states))
}
