#' Pool the sketches of different samples
#'
#' The result is the sketch that all the data together would have given, up to rounding. Bounds are
#' pooled like means. A chain's sequences stay separate and are closed, so that a later
#' [update()][update.sanov_sketch] starts new ones. If any sketch's ends are unknown, so are the
#' result's. A sketch that is merged with no other data comes back as it is.
#'
#' Sketches with forgetting need the same `forget`, and count as streams that ran side by side:
#' neither discounts the other. The result has the settings of the first sketch that holds data.
#'
#' @param x,y,... One or more sketches with the same statistic, whose names are ignored. A
#'   [statistic()] of a function is the same if the code and the values that it names are.
#' @returns A sketch.
#' @seealso [c()][c.sanov_statistic] joins facts about one sample. [sanov()] also takes a list of
#'   sketches, whose statistics may differ.
#' @examples
#' h <- statistic_moments(2)
#' merge(sketch(c(1, 2), h), sketch(c(3, 4, 5), h))
#' do.call(merge, lapply(split(mtcars$mpg, mtcars$cyl), sketch, h))
#' @export
merge.sanov_sketch <- function(x, y, ...) {
  # do.call() on a named list leaves `x` and `y` out.
  given <- c(if (!missing(x)) list(x = x), if (!missing(y)) list(y = y), list(...))
  args <- rlang::names2(given)
  Map(check_sketch, given, replace(args, args == "", "..."))
  given <- without_masked_variables(given)
  x <- given[[1L]]
  # Without their class, whose methods every subscript would look for.
  sketches <- lapply(lapply(unname(given), unclass), with_statistic, x$statistic)
  filled <- sketches[vapply(sketches, nobs.sanov_sketch, 0) > 0]
  check_same_forget(filled)
  if (length(filled) > 1L && x$statistic$order > 0L) {
    for (i in seq_along(filled)) {
      filled[[i]]$ends <- with_lone_path(filled[[i]]$ends, nobs.sanov_sketch(filled[[i]]))
    }
  }
  pooled <- if (length(filled) > 1L) pool_sketches(filled) else c(filled, list(x))[[1L]]
  pooled$missing <- sum(vapply(sketches, .subset2, 0, "missing"))
  class(pooled) <- "sanov_sketch"
  pooled
}

check_same_forget <- function(sketches) {
  forget <- unique(vapply(sketches, function(sketch) sketch$settings$forget, 0))
  if (length(forget) > 1L) {
    abort_sanov(c(
      "The sketches must have the same {.arg forget}, not {forget}.",
      i = "To use them together, give {.fn sanov} a list of the sketches."
    ))
  }
}

# Counts of the same labels in another order are the same statistic.
with_statistic <- function(sketch, statistic) {
  own <- sketch$statistic
  if (identical(own, statistic)) {
    return(sketch)
  }
  facts <- if (own$order == statistic$order && length(own$parts) == length(statistic$parts)) {
    Map(function(part, fact, target) {
      is_same <- is_same_part(defining_fields(part), defining_fields(target))
      if (is_same) fact else reorder_type(part, fact, target)
    }, own$parts, sketch$facts, statistic$parts)
  }
  if (is.null(facts) || any(lengths(facts) == 0L)) {
    abort_sanov(c(
      "Only sketches with the same {.arg statistic} can be merged.",
      i = "A function must have the same code, and the variables that it names the same values.",
      i = "To use different statistics together, give {.fn sanov} a list of the sketches."
    ))
  }
  sketch$statistic <- statistic
  sketch$facts <- facts
  sketch
}

pool_sketches <- function(sketches) {
  first <- sketches[[1L]]
  each <- function(name) vapply(sketches, .subset2, 0, name)
  n <- each("n")
  check_size(sum(n), 2^53, "observations", "x", "Larger counts cannot be held exactly.")
  facts <- lapply(seq_along(first$facts), function(i) {
    facts <- lapply(sketches[n > 0], function(sketch) sketch$facts[[i]])
    if (length(facts) > 1L) {
      part <- first$statistic$parts[[i]]
      part_kind(part)$pool(facts, n[n > 0], part)
    } else {
      c(facts, first$facts[i])[[1L]]
    }
  })
  ends <- drop_null(lapply(sketches, .subset2, "ends"))
  ends <- if (length(ends) > 0L) pool_ends(ends, first$settings$forget, sketch_support(first))
  new_sketch(
    first$statistic, sum(n), facts, ends, sum(each("missing")), sum(each("gaps")),
    sum(each("squares")), first$settings
  )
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
  check_same_forget(sketches)
  for (name in c("n", "gaps")) {
    check_same_count(unlist(field(name)), name)
  }
  first <- sketches[[1L]]
  ends <- if (statistic$order > 0L && nobs(first) > 0) {
    Reduce(function(x, y) join_ends(x, y, statistic_space(statistic)), field("ends"))
  }
  new_sketch(
    statistic, first$n, do.call(c, field("facts")), ends, max(unlist(field("missing"))),
    first$gaps, first$squares, first$settings, Find(Negate(is.null), field("tails"))
  )
}

# Sums of discounts depend a little on how the data were split.
check_same_count <- function(counts, name) {
  slack <- if (all(counts == round(counts))) 0 else 1e-10 * max(counts)
  if (max(counts) - min(counts) > slack) {
    abort_sanov(c(
      "Sketches of one sample must have the same {.arg {name}}, not
       {format_count(unique(counts))}.",
      i = "For different samples, use {.fn merge}, or give {.fn sanov} a {.fn list}."
    ))
  }
}
