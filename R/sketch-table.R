#' Tables of sketches
#'
#' A table has a sketch for each group, and the keys that tell the groups apart. [sketch()] makes
#' one with `by`, [reported_summary()] from a data frame, and [reported_counts()] from a matrix.
#'
#' It works wherever this package takes a list of sketches. `[[` gives one group's sketch, `[` a
#' smaller table, `length()` the number of groups, and `as.list()` a plain list, as a `for` loop or
#' [do.call()] needs. `subset()` picks groups by their keys. [merge()][merge.sanov_table] and
#' `update()` work by key, [write_sketch()] puts a table in one file, and a model's parameters may
#' follow [formulas] in the keys.
#'
#' @param x,object A table of sketches.
#' @param subset A logical expression in the keys. A group for which it is `NA` is dropped.
#' @param row.names,optional Ignored.
#' @param ... Must be empty, except for `as.data.frame()`, which ignores it.
#' @returns `sketch_keys()` gives a data frame with a row for each group and a column for each key.
#'   `as.data.frame()` gives the keys and each group's size `n`, and `nobs()` the total size.
#' @examples
#' ozone <- sketch(airquality, column = "Ozone", by = "Month")
#' ozone
#' subset(ozone, Month > 7)
#'
#' arms <- reported_summary(data.frame(
#'   study = c("A", "A", "B", "B"), arm = c("control", "treated"),
#'   n = c(40, 41, 25, 24), mean = c(12.3, 10.1, 14, 11.2), sd = c(9.1, 7.7, 8.2, 8)
#' ))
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

# Reported groups each have a statistic of their own, so their table is a list of sketches.
new_table <- function(sketches, keys) {
  structure(sketches, keys = keys, class = "sanov_table")
}

# Groups that share the statistic and settings of one `empty` sketch are stored as `columns`, one
# for each of the `group_fields`. `by` names the columns of later data that hold the keys.
new_column_table <- function(empty, columns, keys, by = names(keys)) {
  structure(
    columns[group_fields], empty = empty, keys = keys, by = by,
    class = c("sanov_column_table", "sanov_table")
  )
}

group_counts <- c("n", "missing", "gaps", "squares")
group_fields <- c(group_counts, "facts", "ends", "tails")

is_table <- function(x) {
  inherits(x, "sanov_table")
}

is_column_table <- function(x) {
  inherits(x, "sanov_column_table")
}

sketch_columns <- function(sketches) {
  lapply(rlang::set_names(group_fields), function(field) {
    values <- lapply(unname(sketches), .subset2, field)
    if (field %in% group_counts) as.double(unlist(values)) else values
  })
}

table_columns_of <- function(x) {
  if (is_column_table(x)) .subset(x, group_fields) else sketch_columns(as.list(x))
}

table_statistics <- function(x) {
  if (is_column_table(x)) {
    return(rep(list(attr(x, "empty")$statistic), length(x)))
  }
  lapply(unname(as.list(x)), .subset2, "statistic")
}

# The keys' values, as one string for each group.
key_labels <- function(keys) {
  do.call(paste, c(lapply(unname(as.list(keys)), as.character), sep = ", "))
}

# A data frame of `keys` and then `columns`. A key gives way to a column of the same name.
with_keys <- function(keys, columns) {
  names <- make.unique(c(names(columns), names(keys)), sep = "_")
  new_data_frame(c(rlang::set_names(as.list(keys), utils::tail(names, length(keys))), columns))
}

#' @export
as.list.sanov_table <- function(x, ...) {
  attributes(x) <- list(names = names(x))
  x
}

#' @export
as.list.sanov_column_table <- function(x, ...) {
  empty <- attr(x, "empty")
  sketch_of <- function(...) {
    new_sketch(empty$statistic, ..., settings = empty$settings)
  }
  stats::setNames(.mapply(sketch_of, table_columns_of(x), NULL), names(x))
}

#' @export
length.sanov_column_table <- function(x) {
  length(.subset2(x, "n"))
}

#' @export
names.sanov_column_table <- function(x) {
  key_labels(attr(x, "keys"))
}

#' @export
`[[.sanov_column_table` <- function(x, i, ...) {
  chosen <- x[i]
  if (length(chosen) != 1L) {
    abort_argument(i, "the position or name of one group", "i")
  }
  as.list(chosen)[[1L]]
}

#' @export
`$.sanov_column_table` <- function(x, name) {
  x[[name]]
}

#' @export
`[<-.sanov_column_table` <- function(x, ..., value) {
  abort_sanov(c(
    "The groups of a table from {.fn sketch} cannot be assigned to.",
    i = "Use {.fn update} or {.fn merge}, or take a plain list with {.fn as.list}."
  ))
}

#' @export
`[[<-.sanov_column_table` <- `[<-.sanov_column_table`

#' @export
c.sanov_table <- function(...) {
  lists <- lapply(list(...), function(x) if (inherits(x, "sanov_sketch")) list(x) else as.list(x))
  do.call(c, lists)
}

#' @export
`[.sanov_table` <- function(x, i, ...) {
  check_dots_empty(...)
  rows <- if (missing(i)) seq_along(x) else table_rows(x, i)
  keys <- take_rows(sketch_keys(x), rows)
  if (!is_column_table(x)) {
    return(new_table(as.list(x)[rows], keys))
  }
  new_column_table(attr(x, "empty"), lapply(table_columns_of(x), `[`, rows), keys, attr(x, "by"))
}

table_rows <- function(x, i) {
  rows <- if (is.character(i)) match(i, names(x)) else seq_along(x)[i]
  if (anyNA(rows) || is.factor(i) || (is.logical(i) && !length(i) %in% c(1L, length(x)))) {
    abort_argument(i, paste("positions, names or logicals for the", length(x), "groups"), "i")
  }
  rows
}

#' @rdname sketch_keys
#' @export
subset.sanov_table <- function(x, subset, ...) {
  check_dots_empty(...)
  is_kept <- rlang::eval_tidy(rlang::enquo(subset), sketch_keys(x))
  if (!is.logical(is_kept)) {
    abort_argument(is_kept, "TRUE or FALSE for each group", "subset")
  }
  x[is_kept & !is.na(is_kept)]
}

#' @rdname sketch_keys
#' @export
as.data.frame.sanov_table <- function(x, row.names = NULL, # nolint: object_name_linter.
                                      optional = FALSE, ...) {
  columns <- table_columns_of(x)
  with_keys(sketch_keys(x), list(n = columns$n + columns$gaps))
}

#' @rdname sketch_keys
#' @export
nobs.sanov_table <- function(object, ...) {
  sum(as.data.frame(object)$n)
}

most_printed_groups <- 6L

#' @export
print.sanov_table <- function(x, ...) {
  shown <- x[seq_len(min(length(x), most_printed_groups))]
  writeLines(paste0(
    "<sanov table> ", format_count(length(x)), " sketch", if (length(x) != 1L) "es",
    ", of ", format_count(nobs(x)), " in all"
  ))
  rows <- as.data.frame(shown)
  if (is_column_table(x)) {
    print(attr(x, "empty")$statistic)
  } else {
    known <- vapply(shown, function(sketch) toString(component_names(sketch), width = 40L), "")
    rows <- with_keys(rows, list(known = unname(known)))
  }
  if (length(shown) > 0L) {
    print(rows, row.names = FALSE)
  }
  if (length(x) > length(shown)) {
    writeLines(paste("and", format_count(length(x) - length(shown)), "more: see sketch_keys()"))
  }
  invisible(x)
}
