#' Methods for sketches
#'
#' `x[i]` keeps some components, and so knows less of the same sample. A chain's ends are kept.
#'
#' @param x,object A sketch.
#' @param i Components, by position (negative to drop them), by name or by a logical for each.
#' @param row.names,optional Ignored.
#' @param ... Must be empty for `[`, and is ignored otherwise.
#' @returns `[` returns a sketch. `nobs()` returns the number of observations or, for a chain, of
#'   transitions; with forgetting, the sum of their discounts. `as.data.frame()` returns a row for
#'   each component, with its `name` and the `lower` and `upper` bounds on its mean, which are equal
#'   where it is known exactly. `print()` returns `x` invisibly.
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
  x <- as_bins(x)
  x$statistic$parts <- lapply(x$statistic$parts, `[[<-`, "histogram", NULL)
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
  check_length(i, "i")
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
  object$n + object$gaps
}

#' @rdname sketch-methods
#' @export
as.data.frame.sanov_sketch <- function(x, row.names = NULL, # nolint: object_name_linter.
                                       optional = FALSE, ...) {
  x <- as_bins(x)
  facts <- plain_bounds(x)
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
  unit <- paste0(if (order == 0L) "observation" else "transition", if (nobs(x) != 1) "s")
  forget <- x$settings$forget
  writeLines(c(
    paste("<sanov sketch>", format_count(nobs(x)), unit, "of", describe_order(order)),
    if (forget < 1) paste("Forgetting: each counts", forget, "times as much as the next"),
    if (x$missing > 0) paste("Missing values dropped:", format_count(x$missing)),
    if (x$gaps > 0) paste("Missing, and taken at their worst:", format_count(x$gaps)),
    if (!is.null(x$ends)) paste("Ends:", describe_ends(x$ends)),
    if (x$gaps == 0) unique(unlist(lapply(x$facts, describe_moments, effective_nobs(x)))),
    if (x$n > 0 && identical(part_kinds(x), "histogram")) {
      describe_histogram(x)
    } else if (x$n > 0) {
      format_components(as.data.frame(x))
    }
  ))
  invisible(x)
}

describe_histogram <- function(sketch) {
  fact <- sketch$facts[[1L]]
  quantiles <- signif(quantile(sketch, 0:4 / 4)$estimate, 4L + (fact$resolution > 16) * 3L)
  c(
    paste0(
      "A histogram of ", format_count(length(fact$counts) + (fact$zeros > 0)), " counts",
      if (fact$is_whole) ", of whole numbers"
    ),
    paste0("  ", format(c("min", "q1", "median", "q3", "max")), "  about ", point_labels(quantiles))
  )
}

format_components <- function(components, most = 20L) {
  shown <- take_rows(components, seq_len(min(nrow(components), most)))
  lower <- format_means(shown$lower)
  upper <- format_means(shown$upper)
  is_close <- lower == upper & shown$lower < shown$upper
  lower[is_close] <- point_labels(shown$lower[is_close])
  upper[is_close] <- point_labels(shown$upper[is_close])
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
