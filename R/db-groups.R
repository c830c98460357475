# The groups of a lazy table. Their keys are the columns sanov_gk<j>. Every query covers all the
# groups at once.

add_lazy_groups <- function(table, x, by, settings) {
  check_columns(x, by, "by")
  empty <- attr(table, "empty")
  if (is.null(settings$column)) {
    settings$column <- setdiff(colnames(x), c(by, other_columns(x, settings)))
  }
  keys <- rlang::set_names(by, sprintf("sanov_gk%d", seq_along(by)))
  with_open_table(x, empty, settings, keys, function(source) {
    parts <- empty$statistic$parts
    in_sql <- reduces_in_sql(source, empty)
    if (empty$statistic$order > 0L || settings$forget < 1) {
      add_fetched_rows(table, ordered_rows(source), source, settings)
    } else if (all(in_sql) && length(parts) == 1L && !is.null(sql_binner(parts[[1L]]))) {
      add_fetched(table, sql_binner(parts[[1L]])(parts[[1L]], source), source, settings)
    } else if (all(in_sql)) {
      add_columns_by_key(table, summed_groups(source, empty))
    } else {
      add_fetched_rows(table, unordered_rows(source, empty), source, settings)
    }
  })
}

# function(part, table) that fetches a row for each group's bin, with a value that stands for it.
sql_binner <- function(part) {
  switch(part$kind, bins = fetch_bins, histogram = fetch_histogram_bins)
}

ordered_rows <- function(source) {
  columns <- c(names(source$keys), source$groups, "sanov_time")
  select_from(source$rows, "*", "ORDER BY", toString(columns))
}

unordered_rows <- function(source, empty) {
  if (!has_few_values(source, empty)) {
    return(source$rows)
  }
  columns <- c(names(source$keys), step_columns(source$names, 0L))
  total <- c(sanov_copies = "SUM(sanov_copies)")
  select_from(source$rows, c(columns, total), "GROUP BY", toString(columns))
}

add_fetched_rows <- function(table, rows, source, settings) {
  reduce_rows(rows, function(table, frame) add_fetched(table, frame, source, settings), table)
}

add_fetched <- function(table, frame, source, settings) {
  frame <- restore_groups(frame, source)
  others <- intersect(c(source$groups, "sanov_time", "sanov_copies"), names(frame))
  rows <- new_data_frame(c(fetched_variables(frame, source, 0L), as.list(frame)[others]))
  settings <- own_settings(source, settings)
  settings$order_by <- if ("sanov_time" %in% others) "sanov_time"
  add_keyed_rows(table, rows, users_keys(frame, source), settings)
}

users_keys <- function(frame, source) {
  row_keys(new_data_frame(rlang::set_names(frame[names(source$keys)], source$keys)), source$keys)
}

# For a statistic whose parts all have SQL.
summed_groups <- function(source, empty) {
  keys <- names(source$keys)
  is_known <- sql_complete(source, 0L)
  sizes <- fetch_by_key(source$rows, keys, sprintf("SUM(%s)", c(
    sql_if(is_known, "sanov_copies"), sql_if(is_known, "0", "sanov_copies")
  )))
  groups <- key_groups(users_keys(restore_dates(sizes$keys, source), source))
  sorted <- order(groups$id)
  steps <- add_columns(keep_rows(source$rows, is_known), sanov_weight = "sanov_copies")
  if (sum(sizes$values[, 1L]) > 0) {
    check_extremes(steps, empty$statistic$parts, empty)
  }
  facts <- lapply(empty$statistic$parts, function(part) {
    own <- sql_reducer(part)(part, steps, 1, keys)
    own$facts[vctrs::vec_match(take_rows(sizes$keys, sorted), own$keys)]
  })
  unordered_table(empty, groups$keys, sizes$values[sorted, 1L], sizes$values[sorted, 2L], facts)
}
