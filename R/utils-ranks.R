# An ordered factor reaches a user's function as strings that compare by its levels. A real factor
# would index `score[x]` by its codes, and so give another sketch than the same values as strings.
#
# `ranks` is a list with the levels of each variable, NULL for those that have no order; or NULL.

factor_ranks <- function(x) {
  ranks <- lapply(variables_of(x), function(variable) {
    if (is.ordered(variable) && is.character(restore_labels(levels(variable)))) levels(variable)
  })
  if (any(lengths(ranks) > 0L)) if (length(ranks) == 1L) unname(ranks) else ranks
}

shared_ranks <- function(each) {
  each <- unique(drop_null(each))
  if (length(each) > 1L) {
    abort_sanov(c(
      "The data are ordered factors with different levels: {format_values(unlist(each[[1]]))}
       and {format_values(unlist(each[[2]]))}.",
      i = "Give them the same levels in the same order."
    ))
  }
  if (length(each) > 0L) each[[1L]]
}

lend_ranks <- function(part, ranks) {
  if (part$kind == "function") {
    part$ranks <- ranks
  }
  part
}

with_ranks <- function(points, ranks) {
  if (is.null(ranks)) {
    points
  } else if (is.data.frame(points)) {
    new_data_frame(Map(new_ranked, points, ranks[names(points)]))
  } else {
    new_ranked(points, ranks[[1L]])
  }
}

new_ranked <- function(labels, levels) {
  if (is.null(levels) || !is.character(labels)) {
    return(labels)
  }
  structure(labels, levels = levels, class = c("sanov_ranked", "character"))
}

rank_of <- function(labels, levels) {
  rank <- match(labels, levels)
  check_each(unclass(labels), !is.na(rank), "levels of the ordered factor", "statistic")
  dim(rank) <- dim(labels)
  rank
}

#' @export
Ops.sanov_ranked <- function(e1, e2) {
  generic <- get(".Generic")
  if (!generic %in% c("<", "<=", ">", ">=")) {
    return(NextMethod())
  }
  levels <- levels(if (inherits(e1, "sanov_ranked")) e1 else e2)
  match.fun(generic)(rank_of(e1, levels), rank_of(e2, levels))
}

#' @export
`[.sanov_ranked` <- function(x, ...) {
  new_ranked(NextMethod(), levels(x))
}

#' @export
as.integer.sanov_ranked <- function(x, ...) {
  as.vector(rank_of(x, levels(x)))
}

#' @export
as.double.sanov_ranked <- function(x, ...) {
  as.double(as.integer(x))
}
