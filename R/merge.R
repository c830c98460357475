#' Pool the sketches of different samples
#'
#' The result is the sketch that all the data together would have given, up to rounding. Bounds are
#' pooled like means. A chain's sequences stay separate, and if any sketch's ends are unknown, so
#' are the result's.
#'
#' @param x,y,... Sketches with the same statistic. A [statistic()] of a function is the same if the
#'   code and the values that it names are.
#' @returns A sketch.
#' @seealso [c()][c.sanov_statistic] joins facts about one sample. [sanov()] also takes a list of
#'   sketches, whose statistics may differ.
#' @examples
#' h <- statistic_moments(2)
#' merge(sketch(c(1, 2), h), sketch(c(3, 4, 5), h))
#' @export
merge.sanov_sketch <- function(x, y, ...) {
  check_sketch(y)
  lapply(list(...), check_sketch, "...")
  sketches <- lapply(unname(list(x, y, ...)), with_statistic, x$statistic)
  missing <- sum(vapply(sketches, `[[`, 0, "missing"))
  sketches <- Filter(function(sketch) sketch$n > 0, sketches)
  pooled <- if (length(sketches) > 1L) pool_sketches(sketches) else c(sketches, list(x))[[1L]]
  pooled$missing <- missing
  pooled
}

# Counts of the same labels in another order are the same statistic.
with_statistic <- function(sketch, statistic) {
  own <- sketch$statistic
  if (identical(own, statistic)) {
    return(sketch)
  }
  facts <- if (own$order == statistic$order && length(own$parts) == length(statistic$parts)) {
    Map(function(part, fact, target) {
      if (identical(part, target)) fact else reorder_type(part, fact, target)
    }, own$parts, sketch$facts, statistic$parts)
  }
  if (is.null(facts) || any(lengths(facts) == 0L)) {
    abort_sanov(c(
      "Only sketches with the same {.arg statistic} can be merged.",
      i = "A function must have the same code, and the variables that it names the same values.",
      i = "To use different statistics together, give {.fn sanov} a list of the sketches."
    ))
  }
  new_sketch(statistic, sketch$n, facts, sketch$ends, sketch$missing)
}

pool_sketches <- function(sketches) {
  statistic <- sketches[[1L]]$statistic
  n <- vapply(sketches, `[[`, 0, "n")
  facts <- lapply(seq_along(statistic$parts), function(i) {
    part_kind(statistic$parts[[i]])$pool(lapply(sketches, function(sketch) sketch$facts[[i]]), n)
  })
  ends <- if (statistic$order > 0L) pool_ends(lapply(sketches, `[[`, "ends"))
  new_sketch(statistic, sum(n), facts, ends)
}

#' @rdname c.sanov_statistic
#' @export
c.sanov_sketch <- function(...) {
  sketches <- unname(list(...))
  for (sketch in sketches) {
    check_class(
      sketch, "sanov_sketch", "sketches only", "...", "To give sanov() several samples, use list()."
    )
  }
  field <- function(name) lapply(sketches, `[[`, name)
  statistic <- do.call(c, field("statistic"))
  n <- unique(unlist(field("n")))
  if (length(n) > 1L) {
    abort_sanov(c(
      "Sketches of one sample must have the same {.arg n}, not {format_count(n)}.",
      i = "For different samples, use {.fn merge}, or give {.fn sanov} a {.fn list}."
    ))
  }
  ends <- if (statistic$order > 0L && n > 0) {
    Reduce(function(x, y) join_ends(x, y, statistic_space(statistic)), field("ends"))
  }
  new_sketch(statistic, n, do.call(c, field("facts")), ends, max(unlist(field("missing"))))
}
