# What one sketch, or one sample of raw observations, says about the type on a model's cells, in
# the form that the core takes. This runs on every fit, so its usual path does little.
sample_constraints <- function(data, model) {
  space <- .subset2(model, "space")
  if (!inherits(data, "sanov_sketch")) {
    return(raw_constraints(read_raw(data, space), space))
  }
  check_sketch_order(data, space)
  data <- unclass(cover_gaps(data, model))
  parts <- .subset2(data$statistic, "parts")
  if (data$n == 0) {
    return(empty_constraints(space))
  }
  pieces <- vector("list", length(parts))
  for (i in seq_along(parts)) {
    fact <- data$facts[[i]]
    values <- part_kind(parts[[i]])$on_cells(parts[[i]], fact, space)
    pieces[[i]] <- list(values = values, lower = fact$lower, upper = fact$upper)
  }
  ends <- if (space$order > 0L) ends_constraint(data$ends, data$n, space)
  # Paths would give the chance of the bounds, which a worst case has not been seen to meet.
  if (isTRUE(data[["is_worst_case"]])) ends$paths <- NULL
  closed <- closed_form(pieces, parts, data$n, ends, space)
  if (is.null(closed)) c(general_form(pieces, data$n, ends), bound_events(data)) else closed
}

check_sketch_order <- function(data, space) {
  if (.subset2(data, c("statistic", "order")) != space$order) {
    abort_sanov(c(
      "{.arg data} is a sketch of {describe_order(data$statistic$order)}, but {.arg model}
       describes {describe_order(space$order)}.",
      i = "Use a statistic of the model's order: see {.arg order} in {.fn statistic}."
    ))
  }
}

read_raw <- function(data, space) {
  if (is.null(data) || inherits(data, c("sanov_model", "sanov_statistic", "sanov_fit"))) {
    abort_argument(data, "a sketch, a list of sketches, or observations", "data")
  }
  if (is_shares(data)) {
    abort_sanov(c(
      "{.arg data} comes from {.fn reported_shares}, which only a free transition matrix can use.",
      i = "Fit it with {.code sanov(model_transitions(), data)}."
    ))
  }
  if (inherits(data, "tbl_lazy")) {
    abort_sanov(c(
      "{.arg data} is a lazy database table.",
      i = "Reduce it there with {.fn sketch}, or fetch its rows with {.fn dplyr::collect}."
    ))
  }
  if (is_summary_vector(data)) {
    abort_sanov(c(
      "{.arg data} has the names {format_values(names(data))}, so it looks like a summary.",
      i = "Give such figures to {.fn reported_summary}. If they are observations, drop the names."
    ))
  }
  count_observations(data, space$order, space$support, "data")
}

is_summary_vector <- function(data) {
  figures <- c("n", "mean", "sd", "var", "min", "q1", "median", "q3", "max")
  is_short <- is.numeric(data) && !is.table(data) && length(data) <= length(figures)
  inherits(data, "summaryDefault") ||
    (is_short && !is.null(names(data)) && all(tolower(names(data)) %in% figures))
}

raw_constraints <- function(data, space) {
  if (data$n == 0) {
    return(empty_constraints(space))
  }
  type_constraints(count_cells(data$steps, data$weights, space, "data") / data$n, data$n)
}

type_constraints <- function(shares, n) {
  list(n = n, group = seq_along(shares), share = shares)
}

empty_constraints <- function(space) {
  nothing <- list(values = matrix(0, cell_count(space), 1L), lower = 0, upper = 0)
  general_form(list(nothing), 0, if (space$order > 0L) list(sequences = 1))
}

general_form <- function(pieces, n, ends) {
  h <- lower <- upper <- NULL
  for (piece in pieces) {
    check_components(length(lower) + length(piece$lower), "data")
    if (!is.matrix(piece$values)) {
      piece <- indicator_piece(piece)
    }
    h <- if (is.null(h)) piece$values else cbind(h, piece$values)
    lower <- c(lower, piece$lower)
    upper <- c(upper, piece$upper)
  }
  constraints <- list(n = n, h = h, lower = lower, upper = upper)
  constraints$ends <- ends
  constraints
}

# Cells where the data cannot have been get one more indicator, whose mean is zero.
indicator_piece <- function(piece) {
  grouping <- piece$values
  if (anyNA(grouping$group)) {
    size <- grouping$size + 1L
    grouping <- new_grouping(replace(grouping$group, is.na(grouping$group), size), size)
    piece$lower <- c(piece$lower, 0)
    piece$upper <- c(piece$upper, 0)
  }
  piece$values <- values_as_matrix(grouping)
  piece
}

# NULL if there is none. Facts that contradict each other are left to the solver to find infeasible.
closed_form <- function(pieces, parts, n, ends, space) {
  for (i in seq_along(parts)) {
    if (is_whole_type(parts[[i]]) && is_exact(pieces[[i]])) {
      return(whole_type_constraints(pieces[[i]], pieces[-i], n, ends, space))
    }
  }
  piece <- pieces[[1L]]
  if (!is.matrix(piece$values) && all(length(pieces) == 1L, space$order == 0L, is_exact(piece))) {
    group_constraints(piece, n)
  }
}

# The whole type settles every other mean, so those need only agree with it.
whole_type_constraints <- function(type, others, n, ends, space) {
  shares <- type$lower[type$values$group]
  shares[is.na(shares)] <- 0
  if (all(vapply(others, type_satisfies, NA, shares), has_ends(shares, ends, n, space))) {
    type_constraints(shares, n)
  }
}

type_satisfies <- function(piece, shares) {
  if (is.matrix(piece$values)) {
    means <- colSums(piece$values * shares)
    slack <- 1e-9 * colSums(abs(piece$values) * shares)
  } else {
    if (any(shares[is.na(piece$values$group)] > 0)) {
      return(FALSE)
    }
    means <- grouping_shares(piece$values, shares)
    slack <- 1e-12
  }
  all(means >= piece$lower - slack & means <= piece$upper + slack)
}

has_ends <- function(shares, ends, n, space) {
  if (is.null(ends) || !is.null(ends$sequences)) {
    return(TRUE)
  }
  graph <- space$graph
  net <- if (is.null(ends$net)) (ends$starts - ends$finishes) / n else ends$net
  leaving <- if (is.null(ends$forget)) shares else ends$forget * shares
  flow <- sum_by(leaving, graph$from, graph$states) - sum_by(shares, graph$to, graph$states)
  all(abs(flow - net) < 1e-9)
}

# Shares whose sum is this near 1 leave nothing over.
share_rounding <- 1e-14

# The components that were not kept form one more group, and the impossible cells another.
group_constraints <- function(piece, n) {
  size <- piece$values$size
  group <- piece$values$group
  group[is.na(group)] <- size + 2L
  group[group == 0L] <- size + 1L
  rest <- 1 - sum(piece$lower)
  share <- c(piece$lower, if (abs(rest) < share_rounding) 0 else rest, 0)
  used <- tabulate(group, size + 2L) > 0L
  if (any(share < 0) || any(share[!used] > 0)) {
    return(NULL)
  }
  list(n = n, group = cumsum(used)[group], share = share[used])
}
