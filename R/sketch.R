#' Sketch data
#'
#' Reduces data to the sample mean of a statistic. A sketch's size does not grow with the data, and
#' it holds no observation, except that a chain's sketch counts the states in which its sequences
#' start and finish. It is not a privacy guarantee.
#'
#' `NA` is dropped and counted; in a chain it splits the sequence. `NaN` and infinite values are
#' errors.
#'
#' @param x A vector, factor or `ts`; a matrix or data frame, whose columns are variables; for
#'   independent data, a `table` of counts; for a chain, a list of sequences; or `NULL`, for an
#'   empty sketch.
#' @param statistic A statistic, such as [statistic()] or [statistic_moments()] makes.
#' @param column Strings naming the columns of `x` that hold the observations. The default is every
#'   column that `order_by`, `group_by` and `weights` do not name.
#' @param order_by For a chain, the name of a column of times (numbers, dates or date-times), or a
#'   vector of them. Tied times in a sequence are an error, and so are uneven times without `step`.
#' @param group_by For a chain, the names of the columns that tell sequences apart, or a vector
#'   that does.
#' @param step A positive number or a `difftime`: the longest time between neighbours, in days for
#'   dates and seconds for date-times. A longer gap splits the sequence.
#' @param support A support, as in [model_iid()]. Observations are checked against it and snapped to
#'   its points, while a mistake can still be put right. A statistic that was made from a model
#'   brings that model's support.
#' @param weights Whole-number frequencies, or the name of a column of them: one for each
#'   observation or, for a chain, for each sequence. Survey weights would give false certainty, so
#'   fractions are an error.
#' @returns A sketch, of class `sanov_sketch`.
#' @seealso [reported()] when only the means are at hand, [merge()][merge.sanov_sketch] to pool
#'   samples, [sketch-methods], and [sanov()] for the posterior.
#' @examples
#' sketch(faithful, statistic_moments(2), column = "waiting")
#' sketch(c(0, 1, 2, NA), statistic_moments(1), weights = c(10, 5, 1, 2))
#'
#' changed <- statistic(function(from, to) cbind(changed = from != to), order = 1)
#' sketch(list(c("dry", "dry", "wet"), c("wet", "dry")), changed)
#'
#' visits <- data.frame(
#'   patient = c(1, 1, 1, 2, 2),
#'   day = as.Date("2024-03-01") + c(0, 1, 5, 0, 1),
#'   state = c("ill", "well", "ill", "ill", "ill")
#' )
#' sketch(visits, changed, order_by = "day", group_by = "patient", step = 1)
#' @export
sketch <- function(x, statistic, column = NULL, order_by = NULL, group_by = NULL, step = NULL,
                   support = NULL, weights = NULL) {
  check_required(x)
  check_statistic(statistic)
  support <- if (is.null(support)) statistic_support(statistic) else as_support(support)
  if (is.null(x)) {
    column <- order_by <- group_by <- step <- weights <- NULL
  }
  data <- read_observations(x, statistic$order, support, column, order_by, group_by, step, weights)
  if (data$n == 0) {
    return(empty_sketch(statistic, data$missing))
  }
  facts <- lapply(statistic$parts, function(part) {
    part_kind(part)$summarise(part, data$steps, data$weights)
  })
  new_sketch(statistic, data$n, facts, data$ends, data$missing)
}

# `facts` has one element for each of the statistic's parts (see statistic.R).
new_sketch <- function(statistic, n, facts, ends = NULL, missing = 0) {
  structure(
    list(statistic = statistic, n = as.double(n), facts = facts, ends = ends, missing = missing),
    class = "sanov_sketch"
  )
}

empty_sketch <- function(statistic, missing = 0) {
  facts <- lapply(statistic$parts, function(part) {
    size <- sum(part_size(part))
    list(lower = rep(-Inf, size), upper = rep(Inf, size))
  })
  new_sketch(statistic, 0, facts, missing = missing)
}

#' Methods for sketches
#'
#' `x[i]` keeps some components, and so knows less of the same sample. A chain's ends are kept.
#'
#' @param x,object A sketch.
#' @param i Components, by position (negative to drop them), by name or by a logical for each.
#' @param row.names,optional Ignored.
#' @param ... Must be empty for `[`, and is ignored otherwise.
#' @returns `[` returns a sketch. `nobs()` returns the number of observations or, for a chain, of
#'   transitions. `as.data.frame()` returns a row for each component, with its `name` and the
#'   `lower` and `upper` bounds on its mean, which are equal where it is known exactly. `print()`
#'   returns `x` invisibly.
#' @examples
#' moments <- sketch(c(1, 2, 2, 7), statistic_moments(3))
#' nobs(moments)
#' as.data.frame(moments)
#' moments[1:2]
#' @name sketch-methods
NULL

#' @rdname sketch-methods
#' @export
`[.sanov_sketch` <- function(x, i, ...) {
  check_dots_empty(...)
  if (missing(i)) {
    return(x)
  }
  sizes <- lengths(lapply(x$facts, `[[`, "lower"))
  i <- as_component_index(i, sum(sizes), component_names(x))
  owner <- rep.int(seq_along(sizes), sizes)[i]
  position <- sequence(sizes)[i]
  # A part keeps each component at most once, so a repeat begins another part.
  repeats <- integer(length(i))
  repeats[order(i)] <- sequence(rle(sort(i))$lengths)
  runs <- split(seq_along(i), cumsum(c(TRUE, diff(owner) != 0L | diff(repeats) != 0L)))
  selected <- lapply(unname(runs), function(run) {
    select_components(x, owner[[run[[1L]]]], position[run])
  })
  x$statistic$parts <- lapply(selected, `[[`, "part")
  x$facts <- lapply(selected, `[[`, "fact")
  x
}

select_components <- function(sketch, owner, i) {
  part <- sketch$statistic$parts[[owner]]
  fact <- sketch$facts[[owner]]
  if (identical(i, seq_along(fact$lower))) {
    return(list(part = part, fact = fact))
  }
  part_kind(part)$select(part, fact, i)
}

as_component_index <- function(i, size, names) {
  if (is.character(i)) {
    advice <- paste0("The components are ", format_values(names), ".")
    check_each(i, i %in% names, "names of components", "i", advice)
    i <- match(i, names)
  } else if (is.logical(i) && length(i) %in% c(1L, size)) {
    check_each(i, !is.na(i), "TRUE or FALSE", "i")
  } else if (is.numeric(i)) {
    valid <- i == round(i) & i != 0 & abs(i) <= size & sign(i) == sign(i[1L])
    check_each(i, valid, paste0("positions from 1 to ", size, ", or only their negatives"), "i")
  } else {
    abort_argument(i, paste("positions, names or", size, "logicals"), "i")
  }
  i <- if (size > 0L) seq_len(size)[i]
  if (length(i) == 0L) {
    abort_sanov("{.arg i} selects no component: keep at least one.")
  }
  i
}

component_names <- function(sketch) {
  complete_names(as.character(unlist(Map(function(part, fact) {
    names <- if (part$kind == "function") fact$name else part_names(part)
    if (is.null(names)) character(length(fact$lower)) else names
  }, sketch$statistic$parts, sketch$facts))))
}

#' @rdname sketch-methods
#' @importFrom stats nobs
#' @export
nobs.sanov_sketch <- function(object, ...) {
  object$n
}

#' @rdname sketch-methods
#' @export
as.data.frame.sanov_sketch <- function(x, row.names = NULL, # nolint: object_name_linter.
                                       optional = FALSE, ...) {
  facts <- lapply(x$facts, plain_fact)
  new_data_frame(list(
    name = component_names(x),
    lower = unlist(lapply(facts, `[[`, "lower")),
    upper = unlist(lapply(facts, `[[`, "upper"))
  ))
}

#' @rdname sketch-methods
#' @export
print.sanov_sketch <- function(x, ...) {
  order <- x$statistic$order
  unit <- paste0(if (order == 0L) "observation" else "transition", if (x$n != 1) "s")
  writeLines(c(
    paste("<sanov sketch>", format_count(x$n), unit, "of", describe_order(order)),
    if (x$missing > 0) paste("Missing values dropped:", format_count(x$missing)),
    if (!is.null(x$ends)) paste("Ends:", describe_ends(x$ends)),
    unique(unlist(lapply(x$facts, describe_moments, x$n))),
    if (x$n > 0) format_components(as.data.frame(x))
  ))
  invisible(x)
}

format_components <- function(components, most = 20L) {
  shown <- take_rows(components, seq_len(min(nrow(components), most)))
  lower <- short_labels(shown$lower)
  upper <- short_labels(shown$upper)
  means <- paste("from", lower, "to", upper)
  means[shown$lower == -Inf] <- paste("at most", upper)[shown$lower == -Inf]
  means[shown$upper == Inf] <- paste("at least", lower)[shown$upper == Inf]
  means[shown$lower == -Inf & shown$upper == Inf] <- "unknown"
  means[shown$lower == shown$upper] <- lower[shown$lower == shown$upper]
  hidden <- nrow(components) - nrow(shown)
  c(
    paste0("  ", format(shown$name), "  ", means),
    if (hidden > 0L) paste("  and", format_count(hidden), "more: see as.data.frame()")
  )
}
