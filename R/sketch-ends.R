# What a chain's sketch knows of where its sequences start and finish. One of:
# - list(starts, finishes): a tally of each, and any `paths` between them (see sketch-paths.R);
# - list(net): a tally of starts less finishes;
# - list(sequences): only how many there are.
# With forgetting, counts are discounted and `forget` is added. Binned states add their `width`.
#
# A tally is `lags` (states, latest value first) and a `count` for each. With no `lags`, the counts
# follow the order of a model's states, and no counts at all means zero everywhere.

new_tally <- function(lags, count = NULL) {
  size <- NROW(lags[[1L]])
  if (size <= 1L && all(count != 0)) {
    return(list(lags = lags, count = if (is.null(count)) rep(1, size) else as.double(count)))
  }
  ids <- row_ids(lags)
  first <- first_rows(ids)
  count <- core_tabulate(ids, length(first), count)
  columns <- unname(do.call(c, lapply(take_steps(lags, first), variables_of)))
  rows <- do.call(order, c(columns, method = "radix"))
  rows <- rows[count[rows] != 0]
  list(lags = take_steps(lags, first[rows]), count = count[rows])
}

add_tallies <- function(tallies) {
  tallies <- tallies[vapply(tallies, function(tally) any(tally$count != 0), NA)]
  if (length(tallies) <= 1L) {
    return(c(tallies, list(list(count = double())))[[1L]])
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

scale_tally <- function(tally, factor) {
  tally$count <- factor * tally$count
  tally
}

negate_tally <- function(tally) {
  scale_tally(tally, -1)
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
    sum(ends$finishes$count, ends$sequences)
  }
}

# Pooled samples know as much of their ends as the one that knows least.
pool_ends <- function(ends, forget, support) {
  all_have <- function(field) all(lengths(lapply(ends, `[[`, field)) > 0L)
  any_has <- function(field) !is.null(unlist(lapply(ends, `[[`, field)))
  pooled <- if (all_have("starts")) {
    pool_known_ends(ends, is_finite_support(support))
  } else if (any_has("sequences") || any_has("width") || any(vapply(ends, has_unknown_state, NA))) {
    list(sequences = sum(vapply(ends, count_sequences, 0)))
  } else {
    list(net = add_tallies(lapply(ends, net_tally)))
  }
  if (!is.null(pooled$starts) && is.null(pooled$width)) {
    pooled$paths <- pool_paths(lapply(ends, `[[`, "paths"))
  }
  pooled$forget <- if (forget < 1) forget
  pooled
}

# Under the worst case, a sequence may start or finish in a gap.
has_unknown_state <- function(ends) {
  anyNA(list(ends$starts$lags, ends$finishes$lags), recursive = TRUE)
}

# Ends that are not exact states become unknown, which is always true.
usable_ends <- function(ends) {
  if (is.null(ends$width) && !has_unknown_state(ends)) {
    return(ends)
  }
  drop_null(list(sequences = count_sequences(ends), forget = ends$forget))
}

# The ends of two sketches of one sample. Values are compared on `space`, if there is one.
join_ends <- function(x, y, space) {
  is_exact_space <- is_finite_support(space$support) && identical(usable_ends(x), x)
  agree <- function(a, b) {
    difference <- if (!is_exact_space) {
      add_tallies(list(a, negate_tally(b)))$count
    } else {
      tally_by_state(a, space) - tally_by_state(b, space)
    }
    all(abs(difference) < 1e-6)
  }
  same <- if (!is.null(x$sequences) || !is.null(y$sequences)) {
    identical(x, y)
  } else if (!is.null(x$starts) && !is.null(y$starts)) {
    all(agree(x$starts, y$starts), agree(x$finishes, y$finishes), lengths_agree(x$paths, y$paths))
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
  if (any(is.null(x$starts), !is.null(y$paths))) y else x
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
  ends <- usable_ends(ends)
  if (!is.null(ends$starts)) {
    ends <- with_lone_path(ends, n)
    ends[c("starts", "finishes")] <- lapply(ends[c("starts", "finishes")], tally_by_state, space)
    ends$paths <- if (!is.null(ends$paths)) paths_by_state(ends$paths, space)
    ends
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
  if (count == 0 || !is.null(ends$width)) {
    return(if (count == 0) text else paste(text, "with binned ends"))
  }
  places <- function(tally) toString(step_labels(tally$lags), width = 30L)
  paste(text, "from", places(ends$starts), "to", places(ends$finishes))
}

has_free_ends <- function(ends) {
  is.null(ends$starts) && (is.null(ends$net) || any(ends$net$count != 0))
}
