#' Roll up, merge and update tables of sketches
#'
#' `merge(table, by)` pools the groups that agree in some of their keys, and `merge(table)` pools
#' them all. `merge(a, b)` pools the groups of several tables that have the same keys, and
#' `update()` adds rows to their groups. Groups that are new are added.
#'
#' Each group is pooled as by [merge.sanov_sketch()], so its sketches must have the same statistic.
#'
#' @param x,object A [table of sketches][sketch_keys]. For `update()`, one that [sketch()] made, and
#'   `x` is then more data, with the same key columns.
#' @param y,... For `merge()`, more tables. For `update()`, `...` takes `column`, `order_by`,
#'   `group_by` and `weights`, as in [update.sanov_sketch()].
#' @param by Strings naming the keys to keep. The default is none for one table, and all of them for
#'   several. For `update()`, the keys of the new rows, as in [sketch()].
#' @returns A table, sorted by its keys, or a sketch if no key is kept.
#' @examples
#' cars <- sketch(mtcars, column = "mpg", by = c("cyl", "am"))
#' merge(cars, by = "am")
#' update(cars, data.frame(mpg = 50, cyl = 3, am = 1))
#' @export
merge.sanov_table <- function(x, y, ..., by = NULL) {
  tables <- unname(c(if (!missing(x)) list(x), if (!missing(y)) list(y), list(...)))
  if (length(tables) == 2L && is.character(tables[[2L]]) && is.null(by)) {
    return(merge(tables[[1L]], by = tables[[2L]]))
  }
  for (table in tables) {
    check_class(table, "sanov_table", "a table of sketches", "y", "To pool a table, merge() it.")
  }
  merge_tables(tables, by)
}

merge_tables <- function(tables, by) {
  keys <- lapply(tables, sketch_keys)
  if (is.null(by) && length(tables) > 1L) {
    by <- unique(unlist(lapply(keys, names)))
  }
  sketches <- unname(do.call(c, tables))
  empties <- drop_null(lapply(tables, attr, "empty"))
  if (length(by) == 0L) {
    return(do.call(merge, c(sketches, empties)))
  }
  groups <- key_groups(bind_keys(lapply(keys, select_columns, by, "by")))
  pooled <- lapply(group_rows(groups), function(rows) do.call(merge, sketches[rows]))
  if (length(empties) < length(tables)) {
    return(new_table(stats::setNames(pooled, key_labels(groups$keys)), groups$keys))
  }
  check_same_forget(empties)
  column_table(
    do.call(merge, empties), pooled, groups$keys, intersect(by, attr(tables[[1L]], "by"))
  )
}

# The table of `sketches` whose statistic is that of `empty`, in that order of its components.
column_table <- function(empty, sketches, keys, by) {
  sketches <- without_masked_variables(c(list(empty), sketches))
  aligned <- lapply(sketches[-1L], with_statistic, sketches[[1L]]$statistic)
  new_column_table(sketches[[1L]], sketch_columns(aligned), keys, by)
}

#' @rdname merge.sanov_table
#' @export
update.sanov_table <- function(object, x, ..., by = NULL) {
  if (!is_column_table(object)) {
    abort_sanov("A table of reported figures cannot take observations: use {.fn merge}.")
  }
  check_required(x)
  settings <- updated_settings(attr(object, "empty"), x, ...)
  if (is.null(by) && !identical(attr(object, "by"), names(sketch_keys(object)))) {
    abort_sanov("{.arg by} is missing: the table's keys did not come from columns of its data.")
  }
  add_groups(object, x, if (is.null(by)) attr(object, "by") else by, settings)
}
