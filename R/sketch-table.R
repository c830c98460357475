#' Tables of sketches
#'
#' A table has a sketch for each group, and the keys that tell the groups apart.
#' [reported_summary()] makes one from a data frame, and [reported_counts()] from a matrix. It works
#' wherever a list of sketches does: `[[` gives one group's sketch, `[` a smaller table, and
#' `length()` the number of groups.
#'
#' @param x A table of sketches.
#' @returns `sketch_keys()` gives a data frame with a row for each group and a column for each key.
#' @examples
#' arms <- reported_summary(data.frame(
#'   study = c("A", "A", "B", "B"), arm = c("control", "treated"),
#'   n = c(40, 41, 25, 24), mean = c(12.3, 10.1, 14, 11.2), sd = c(9.1, 7.7, 8.2, 8)
#' ))
#' arms
#' arms[sketch_keys(arms)$arm == "treated"]
#' @export
sketch_keys <- function(x) {
  check_class(x, "sanov_table", "a table of sketches")
  keys <- attr(x, "keys")
  if (nrow(keys) != length(x)) {
    abort_sanov(
      "{.arg x} has {length(x)} sketch{?es} but keys for {nrow(keys)}: make the table again."
    )
  }
  keys
}

new_table <- function(sketches, keys) {
  structure(sketches, keys = keys, class = "sanov_table")
}

is_table <- function(x) {
  inherits(x, "sanov_table")
}

#' @export
as.list.sanov_table <- function(x, ...) {
  attributes(x) <- list(names = names(x))
  x
}

#' @export
`[.sanov_table` <- function(x, i, ...) {
  check_dots_empty(...)
  rows <- table_rows(x, i)
  new_table(as.list(x)[rows], take_rows(sketch_keys(x), rows))
}

table_rows <- function(x, i) {
  rows <- stats::setNames(seq_along(x), names(x))[i]
  if (anyNA(rows) || (is.logical(i) && !length(i) %in% c(1L, length(x)))) {
    abort_argument(i, paste("positions, names or logicals for the", length(x), "groups"), "i")
  }
  unname(rows)
}

most_printed_groups <- 6L

#' @export
print.sanov_table <- function(x, ...) {
  shown <- x[seq_len(min(length(x), most_printed_groups))]
  writeLines(
    paste0("<sanov table> ", format_count(length(x)), " sketch", if (length(x) != 1L) "es")
  )
  if (length(shown) > 0L) {
    known <- vapply(shown, function(sketch) toString(component_names(sketch), width = 40L), "")
    print(cbind(sketch_keys(shown), n = vapply(shown, nobs, 0), known = known), row.names = FALSE)
  }
  if (length(x) > length(shown)) {
    writeLines(paste("and", format_count(length(x) - length(shown)), "more: see sketch_keys()"))
  }
  invisible(x)
}
