# A statistic is a list of parts, each plain data with a `kind` and, once components have been
# selected, `keep`. What a sketch knows of a part is its "fact": `lower` and `upper` for each
# component, and whatever else the kind needs.
#
# A part's values at some steps are a matrix with a row for each step or, for shares, a "grouping":
# `group` numbers the one component that is 1 at each step, out of `size`. It is 0 for a component
# that was not kept, and NA where the data cannot have been.

# `order` is how many earlier values each step holds: 0 for independent data.
new_statistic <- function(parts, order) {
  structure(list(parts = parts, order = as.integer(order)), class = "sanov_statistic")
}

# Each kind is a list of functions:
# - describe(part): a phrase.
# - size(part), names(part): of all its components; NULL if only evaluating can tell.
# - values(part, steps, arg): its values at observations.
# - on_cells(part, fact, space): its values on a model's cells, in the order and units of `fact`.
# - summarise(part, steps, weights): the fact that the observations give.
# - summarise_groups(part, steps, weights, group, groups): optionally, the same for many groups.
# - pool(facts, n, part): one fact from those of samples of sizes `n`.
# - select(part, fact, i): the part and the fact of some components.
part_kind <- function(part) {
  switch(part$kind,
    "function" = function_kind(),
    moments = moments_kind(),
    bins = bins_kind(),
    histogram = histogram_kind(),
    log_ratios = log_ratios_kind(),
    type = type_kind(),
    summary = summary_kind()
  )
}

part_size <- function(part) {
  if (is.null(part$keep)) part_kind(part)$size(part) else length(part$keep)
}

part_names <- function(part) {
  names <- part_kind(part)$names(part)
  if (is.null(part$keep)) names else names[part$keep]
}

holds_function <- function(part) {
  !is.null(part[["definition"]])
}

# A part less the fields that only guard its use. They do not change what its facts mean, and
# stored sketches may lack them.
defining_fields <- function(part) {
  part[!names(part) %in% c("impossible", "made_for", "histogram")]
}

new_grouping <- function(group, size, names = NULL) {
  list(group = group, size = size, names = names)
}

keep_components <- function(values, keep) {
  if (is.null(keep)) {
    return(values)
  }
  if (is.matrix(values)) {
    return(values[, keep, drop = FALSE])
  }
  position <- match(seq_len(values$size), keep, nomatch = 0L)
  new_grouping(position[values$group], length(keep), values$names[keep])
}

values_as_matrix <- function(values) {
  if (is.matrix(values)) {
    return(values)
  }
  rows <- length(values$group)
  check_size(
    as.double(rows) * values$size, 5e7, "indicator values", "statistic",
    "Use fewer components. All the shares, known exactly and given alone, need no such table."
  )
  indicators <- matrix(0, rows, values$size)
  colnames(indicators) <- values$names
  marked <- which(values$group > 0L)
  indicators[cbind(marked, values$group[marked])] <- 1
  indicators
}

# The space that a built-in statistic took from a model, or NULL.
statistic_space <- function(statistic) {
  for (part in statistic$parts) {
    if (!is.null(part[["space"]])) {
      return(part[["space"]])
    }
  }
  NULL
}

statistic_support <- function(statistic) {
  statistic_space(statistic)$support
}

# Unnamed components are called after their position.
complete_names <- function(names) {
  blank <- is.na(names) | names == ""
  names[blank] <- paste0("h", which(blank))
  make.unique(names)
}

#' Combine statistics, or facts about one sample
#'
#' `c()` of statistics has the components of all of them. `c()` of sketches joins different facts
#' about *the same sample*, such as its bands and its mean. To pool different samples, use
#' [merge()][merge.sanov_sketch].
#'
#' @param ... Statistics of the same order, or sketches of the same order and sample size. Sketches
#'   of a chain must also have the same ends.
#' @returns A statistic or a sketch.
#' @examples
#' bands <- statistic_bins(c(-Inf, 0, Inf))
#' c(bands, statistic_moments(1))
#'
#' x <- c(-1.5, 0.5, 1, 4)
#' c(sketch(x, bands), sketch(x, statistic_moments(1)))
#' @export
c.sanov_statistic <- function(...) {
  statistics <- unname(list(...))
  lapply(statistics, check_statistic, "...")
  orders <- unique(vapply(statistics, `[[`, 0L, "order"))
  if (length(orders) > 1L) {
    abort_sanov(c(
      "Statistics must have the same {.arg order}, not {orders}.",
      i = "Write them all as {.code statistic(function(from, to) ..., order = {max(orders)})}."
    ))
  }
  new_statistic(do.call(c, lapply(statistics, `[[`, "parts")), orders)
}

#' Methods for statistics
#'
#' `predict()` evaluates a statistic, giving the plain tables that [i_projection()] and
#' [markov_projection()] take. `print()` describes it.
#'
#' @param object A statistic.
#' @param x For `print()`, a statistic. For `predict()`, the points at which to evaluate it: a
#'   vector, or a data frame for several variables. For a chain these are the states, or else a
#'   list or data frame of transitions, with elements `from` and `to`. The default is the support
#'   of a statistic that was made from a model.
#' @param ... Must be empty for `predict()`, and is ignored by `print()`.
#' @returns `predict()` returns a matrix with a row for each point or transition and a column for
#'   each component. For the states of a chain it returns a list with a `[from, to]` matrix for each
#'   component, shaped like those of [predict.sanov_model()]. If the statistic was made from a
#'   model, transitions that the model never allows get zero. `print()` returns `x` invisibly.
#' @examples
#' predict(statistic_moments(3), x = 1:4)
#'
#' moved <- statistic(function(from, to) cbind(up = to > from, down = to < from), order = 1)
#' moved
#' predict(moved, x = 1:3)
#' predict(moved, x = data.frame(from = c(1, 3), to = 2))
#' @importFrom stats predict
#' @export
predict.sanov_statistic <- function(object, x = NULL, ...) {
  check_dots_empty(...)
  if (is.null(x)) {
    x <- statistic_support(object)
    if (is.null(x)) {
      abort_sanov("{.arg x} is missing: give the points at which to evaluate the statistic.")
    }
  }
  size <- sum(pmax(vapply(object$parts, function(part) sum(part_size(part)), 0), 1))
  check_size(size * NROW(x), max_table, "values", "x", "Give fewer points at a time.")
  ranks <- factor_ranks(if (object$order > 0L && is_transition_list(x)) x$to else x)
  object$parts <- lapply(object$parts, lend_ranks, ranks)
  if (object$order == 0L) {
    return(evaluate_statistic(object, list(as_complete_points(x, "x"))))
  }
  if (is_transition_list(x)) {
    return(evaluate_statistic(object, transition_steps(x, object$order)))
  }
  space <- prediction_space(object, as_support(x, "x"))
  values <- evaluate_statistic(object, cell_steps(space))
  lapply(rlang::set_names(colnames(values)), function(name) cell_matrix(values[, name], space))
}

is_transition_list <- function(x) {
  is.list(x) && setequal(names(x), c("from", "to"))
}

evaluate_statistic <- function(statistic, steps) {
  values <- do.call(cbind, lapply(statistic$parts, function(part) {
    values <- values_as_matrix(part_kind(part)$values(part, steps, "x"))
    names <- if (part$kind == "function") colnames(values) else part_names(part)
    dimnames(values) <- list(NULL, if (is.null(names)) character(ncol(values)) else names)
    values
  }))
  colnames(values) <- complete_names(colnames(values))
  values
}

transition_steps <- function(x, order) {
  steps <- c(list(as_complete_points(x$to, "x$to")), as_lags(x$from, order, "x$from"))
  if (NROW(steps[[1L]]) != NROW(steps[[2L]])) {
    abort_argument(x$from, "as long as `x$to`", "x$from")
  }
  steps
}

# The transitions between `states`, less those on which the statistic is not defined.
prediction_space <- function(statistic, states) {
  own <- statistic_space(statistic)
  if (is.null(own) || is_infinite_support(own$support)) {
    advice <- "Give the possible transitions, as a data frame of `from` and `to`."
    return(complete_space(states, statistic$order, "x", advice))
  }
  locate_points(states, own$support, "x")
  keys <- step_keys(lapply(cell_steps(own), match_points, states, "x"), NROW(states))
  keyed_space(states, own$order, sort(keys), own$sparse)
}

#' @rdname predict.sanov_statistic
#' @export
print.sanov_statistic <- function(x, ...) {
  phrases <- vapply(x$parts, function(part) {
    kept <- if (!is.null(part$keep)) paste0(" (", length(part$keep), " selected)")
    paste0("  ", part_kind(part)$describe(part), kept)
  }, "")
  writeLines(c(paste("<sanov statistic> for", describe_order(x$order)), phrases))
  invisible(x)
}
