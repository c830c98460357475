#' A continuous range
#'
#' Stands for every number between two ends, as a parameter of a model or as its support. For a
#' parameter, [sanov()] finds the posterior wherever it lies in the range, so no grid is needed and
#' a generous range costs little.
#'
#' @param lower,upper Numbers: the ends of the range. They may be infinite, except for a parameter
#'   of a chain on a range. A parameter's ends are never evaluated, so a scale can start at 0. An
#'   infinite end makes the prior improper.
#' @param log `TRUE` or `FALSE`: whether a parameter is uniform over its logarithm, rather than over
#'   the range itself, when [sanov()] is given no prior. It suits a scale or a rate whose order of
#'   magnitude is unknown, and needs `lower` above 0, or the range from 0 to `Inf`.
#' @returns A `sanov_continuous`: a list of `lower`, `upper` and `log`.
#' @examples
#' model_cauchy(continuous(-10, 10), scale = continuous(0.1, 10, log = TRUE), support = -50:50)
#' @export
continuous <- function(lower, upper, log = FALSE) {
  check_range_end(lower)
  check_range_end(upper)
  check_flag(log)
  if (lower >= upper) {
    abort_sanov(c(
      "{.arg lower} must be below {.arg upper}, but they are {lower} and {upper}.",
      i = "Swap them, or give one number to fix a parameter."
    ))
  }
  if (log && (lower < 0 || (lower == 0 && upper < Inf))) {
    abort_argument(lower, "above 0 when `log` is TRUE", "lower", "Use a small positive number.")
  }
  range <- list(lower = as.double(lower), upper = as.double(upper), log = log)
  structure(range, class = "sanov_continuous")
}

check_range_end <- function(x, arg = rlang::caller_arg(x)) {
  check_required(x, arg)
  if (!is.numeric(x) || length(x) != 1L || is.na(x)) {
    abort_argument(x, "one number", arg)
  }
}

is_continuous <- function(x) {
  inherits(x, "sanov_continuous")
}

#' @export
format.sanov_continuous <- function(x, ...) {
  if (!is.null(x[["formula"]])) {
    return(paste("~", deparse1(x$formula[[2L]])))
  }
  if (is_default(x)) {
    return("free")
  }
  ends <- short_labels(c(x$lower, x$upper))
  kind <- if (isTRUE(x$whole)) "whole numbers" else "continuous"
  paste0(kind, " from ", ends[[1L]], " to ", ends[[2L]], if (x$log) ", on a log scale")
}

#' @export
print.sanov_continuous <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

# The values at some positions from 0 to 1: see src/core/posterior/range.h.
range_values <- function(range, position) {
  core_range_values(range, position, FALSE)
}

range_positions <- function(range, values) {
  core_range_values(range, values, TRUE)
}

# A range, or the least and the greatest of some numbers.
support_limits <- function(support) {
  if (is.list(support)) c(support$lower, support$upper) else range(support)
}
