#' Statistic from a function
#'
#' A sketch with this statistic holds the sample mean of `f`.
#'
#' `f` gets many observations at once, and must treat each on its own: `x - mean(x)` or
#' `cut(x, 3)` would mean one thing for the data and another for the model's support. Numbers
#' arrive as doubles. A factor arrives as its labels, which are numbers or logicals if they all
#' spell them and strings otherwise. The strings of an ordered factor compare by its levels, as in
#' `x >= "medium"`, and `as.integer()` gives their rank. Several variables arrive as a data frame.
#'
#' The statistic keeps the code of `f` and the present values of the variables and functions that
#' it names, and nothing else of the place where it was written. Two statistics are the same if
#' all of these are. Of a variable that is only summarised or indexed, as in `x - mean(pilot)`,
#' `coef(fit)` or `settings$shift`, only the result is kept. A function that needs a whole fitted
#' model, or the very data that are sketched, is an error, since the sketch would hold them.
#'
#' The version of R, the locale and `keep.source` make no difference to a statistic. Nor does a
#' variable that a column of the data masks, as in `with(x, a * b)`: a sketch drops it once it has
#' seen the columns. This holds for `with()`, `within()`, `transform()`, `model.matrix()`,
#' `model.frame()` and dplyr's `mutate()` and `transmute()`, when they are given the function's
#' argument. A [reported()] sketch has seen no columns, so for it write `x$a * x$b`.
#'
#' @param f A function `f(x)`, or `f(from, to)` for a chain. Above order 1, `from` is a matrix with
#'   a column for each lag, latest first. It returns a numeric or logical vector; or a matrix or
#'   data frame with a row for each observation and a column for each component; or a factor or
#'   strings, for the share of each level.
#' @param order A whole number: 0 for independent data, or the order of the chain.
#' @returns A statistic, of class `sanov_statistic`.
#' @seealso [statistic_moments()], [statistic_bins()], [statistic_log_ratios()] and
#'   [statistic_type()] are built in. [c()][c.sanov_statistic] combines statistics.
#' @examples
#' x <- c(0.5, 1, 2, 8)
#' sketch(x, statistic(function(x) cbind(mean = x, mean_log = log(x))))
#' sketch(x, statistic(function(x) ifelse(x > 1, "high", "low")))
#' sketch(x, statistic(function(from, to) from * to, order = 1))
#' @export
statistic <- function(f, order = 0) {
  check_function(f)
  check_order(order)
  check_signature(f, order)
  new_statistic(list(list(kind = "function", definition = capture_function(f))), order)
}

# Besides its bounds, a function's fact has `name` (NULL if the components have none), `shares`
# (TRUE if the names are a factor's levels), `prototype` (the type of data that it saw) and `ranks`
# (see utils-ranks.R), which are lent to the part while it is evaluated.
function_kind <- function() {
  list(
    describe = describe_function,
    size = function(part) NULL,
    names = function(part) NULL,
    values = function(part, steps, arg) function_values(part, steps),
    on_cells = function_on_cells,
    summarise = summarise_function,
    pool = pool_function_facts,
    select = select_function_components
  )
}

describe_function <- function(part) {
  code <- paste(trimws(deparse(restore_function(part$definition))), collapse = " ")
  if (nchar(code) > 76L) paste0(substr(code, 1L, 73L), "...") else code
}

function_values <- function(part, steps, f = restore_function(part$definition)) {
  arguments <- lapply(step_arguments(steps), with_ranks, part$ranks)
  result <- call_user_function(
    if (length(steps) == 1L) f(arguments[[1L]]) else f(arguments[[1L]], arguments[[2L]])
  )
  values <- as_values(result, steps)
  if (is.null(part$keep)) values else keep_function_components(values, part$keep)
}

call_user_function <- function(code) {
  with_user_errors(
    code, "statistic", "Its function must work on many values at once, of the data and the support."
  )
}

as_values <- function(result, steps) {
  if (is.data.frame(result)) {
    is_factor <- length(result) == 1L && is.factor(result[[1L]])
    result <- if (is_factor) result[[1L]] else as.matrix(result)
  }
  rows <- NROW(steps[[1L]])
  if (is.numeric(result) || is.logical(result)) {
    as_value_matrix(result, rows, steps)
  } else if (inherits(result, c("factor", "character")) && length(result) == rows) {
    as_value_grouping(result, steps)
  } else {
    abort_value_shape(result, rows)
  }
}

as_value_matrix <- function(result, rows, steps) {
  # For one observation, sapply() and indexing drop a matrix to a vector.
  if (rows == 1L && length(result) > 1L && is.null(dim(result))) {
    result <- t(result)
  }
  if (length(result) == 0L || NROW(result) != rows || length(dim(result)) > 2L) {
    abort_value_shape(result, rows)
  }
  values <- as.double(result)
  dim(values) <- c(rows, length(values) %/% rows)
  dimnames(values) <- list(NULL, if (is.matrix(result)) dimnames(result)[[2L]])
  if (!core_surely_finite(values)) {
    check_finite_values(values, steps)
  }
  values
}

as_value_grouping <- function(result, steps) {
  levels <- if (is.factor(result)) levels(result) else sort_labels(unique(result))
  levels <- levels[!is.na(levels)]
  group <- match(result, levels)
  check_finite_values(group, steps)
  new_grouping(group, length(levels), levels)
}

# The same order in any locale. The radix sort refuses text in the session's own encoding.
sort_labels <- function(labels) {
  sort(enc2utf8(labels), method = "radix")
}

abort_value_shape <- function(result, rows) {
  abort_sanov(c(
    "The function of {.arg statistic} returned {describe_value(result)} for {rows} value{?s}.",
    i = "Return a number, a level or a row for each. Join components with {.fn cbind}, and leave
         the averaging to {.fn sketch}."
  ))
}

check_finite_values <- function(values, steps) {
  first <- match(FALSE, is.finite(values))
  if (!is.na(first)) {
    abort_sanov(c(
      "{.arg statistic} is {format_values(values[[first]])} at
       {.val {step_label(steps, (first - 1) %% NROW(values) + 1)}}.",
      i = "It must be finite for every observation and on the whole support: change it there, or
           leave that value out."
    ))
  }
}

# `keep` is a factor's levels, or positions. Names on positions win where the values have them.
keep_function_components <- function(values, keep) {
  names <- if (is.character(keep)) keep else names(keep)
  if (!is.matrix(values) && !is.null(names)) {
    position <- match(values$names, names, nomatch = 0L)
    return(new_grouping(position[values$group], length(names), names))
  }
  keep <- named_columns(names, colnames(values), otherwise = keep)
  if (is.character(keep) || max(keep) > count_components(values)) {
    abort_component_count(values, if (is.character(keep)) length(keep) else max(keep))
  }
  keep_components(values, keep)
}

named_columns <- function(names, available, otherwise) {
  columns <- match(names, available, incomparables = "")
  if (length(columns) == 0L || anyNA(columns) || anyDuplicated(available)) otherwise else columns
}

count_components <- function(values) {
  if (is.matrix(values)) ncol(values) else values$size
}

abort_component_count <- function(values, expected) {
  abort_sanov(c(
    "The function of {.arg statistic} gives {count_components(values)} component{?s} here, but the
     sketch has {expected}.",
    i = "Report one value for each, and make the function return the same columns for any input."
  ))
}

function_on_cells <- function(part, fact, space) {
  steps <- cell_steps(space)
  if (!is.null(fact$prototype)) {
    steps <- lapply(steps, like_prototype, fact$prototype)
  }
  part$ranks <- fact$ranks
  values <- function_values(part, steps)
  if (is.matrix(values)) {
    positions <- match_component_names(fact$name, colnames(values), "value")
    values <- keep_components(values, positions)
  } else if (!is.null(fact$name)) {
    values <- match_levels(values, fact, is.null(part$keep))
  }
  if (count_components(values) != length(fact$lower)) {
    abort_component_count(values, length(fact$lower))
  }
  values
}

like_prototype <- function(points, prototype) {
  if (is.double(points) && is.double(prototype)) {
    return(points)
  }
  cast_points(align_variables(points, prototype, "support", "the sketch"), prototype)
}

# Levels that the data never showed have share zero. Those that a report leaves out are unknown.
match_levels <- function(values, fact, is_whole) {
  if (!isTRUE(fact$shares) && !isTRUE(fact$is_partial)) {
    check_each(
      fact$name, fact$name %in% values$names | fact$upper == 0, "names of the statistic's levels",
      "value", paste0("On the support they are ", format_values(values$names), ".")
    )
  }
  if (is_whole) {
    values <- keep_function_components(values, fact$name)
    values$group[values$group == 0L & isTRUE(fact$shares)] <- NA
  }
  check_reachable(values, fact, fact$name)
  values
}
