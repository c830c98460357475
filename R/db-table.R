# Sketching a lazy dbplyr table. The engine copies the columns in use (db-columns.R), turns the copy
# into a table of steps (db-steps.R and db-chain.R) and reduces that for each part of the statistic
# (db-facts.R). The results are added as one batch, just as data in memory are.
#
# Users' column names appear in one select(), where dbplyr quotes them, and their labels never enter
# a query. From there on the SQL holds only numbers and our own names:
# - sanov_v<j>_<lag>: variable j, so many rows back;
# - sanov_g<j>, sanov_gk<j>, sanov_time, sanov_copies: from `group_by`, `by`, `order_by`, `weights`;
# - sanov_weight: a step's frequency and discount together.

add_table <- function(sketch, x, settings) {
  if (!all(dplyr::group_vars(x) %in% settings$group_by)) {
    abort_dplyr_groups(dplyr::group_vars(x), "x")
  }
  with_open_table(x, sketch, settings, NULL, function(table) {
    add_copied_table(sketch, table, settings)
  })
}

# A sketch takes several queries, and they must all see the same rows even if `x` is a random
# sample or is being written to. So `x` is read only once, into a temporary table. `f` gets that
# from open_table(), with the user's names of any `keys` and the sketch's `support`.
with_open_table <- function(x, sketch, settings, keys, f) {
  support <- sketch_support(sketch)
  columns <- c(table_columns_used(x, settings, sketch$statistic$order, support), keys)
  # A column may have two uses.
  selected <- dplyr::transmute(dplyr::ungroup(x), !!!rlang::syms(columns))
  connection <- dbplyr::remote_con(x)
  if (inherits(connection, "Pool")) {
    # Only the connection that made a temporary table can see it.
    connection <- pool::localCheckout(connection)
  }
  rows <- new_query(connection, as.character(dbplyr::sql_render(selected, con = connection)))
  prototype <- column_types(rows)
  with_copy(as_collected(rows, prototype), function(copy) {
    table <- c(open_table(copy, prototype, columns), list(keys = keys, support = support))
    f(table)
  })
}

add_copied_table <- function(sketch, table, settings) {
  order <- sketch$statistic$order
  if (nrow(fetch_rows(table$rows, 1L)) == 0L) {
    return(sketch)
  }
  if (order == 0L) {
    batch <- independent_table(table, settings)
  } else {
    chain <- chain_rows(table, settings, order, sketch$tails$spacing)
    # The first rows of each stream meet the sketch's tails in memory.
    skip <- if (is.null(sketch$tails)) 0L else order + 1L
    first <- NULL
    if (skip > 0L) {
      rows <- stream_rows(fetch_rows(keep_rows(chain$rows, paste("sanov_rank <=", skip))), table)
      first <- read_chunk(sketch, rows, own_settings(table, settings))
      sketch <- add_observations(sketch, first)
    }
    batch <- chain_table(chain, table, sketch, skip, met_sequences(first))
  }
  add_batch(sketch, batch, if (batch$n > 0) table_facts(batch$steps, table, sketch))
}

# `rows` is a query under our names, `prototype` has the types of its columns, `names` are the
# user's for the variables, and `unit` is that of the times, if there are any.
open_table <- function(rows, prototype, columns) {
  table <- list(
    rows = rows, names = unname(columns[startsWith(names(columns), "sanov_v")]),
    groups = grep("^sanov_g[0-9]", names(columns), value = TRUE),
    prototype = if (is_sqlite(rows)) sqlite_types(rows, prototype, columns) else prototype
  )
  check_types(table)
  check_case_kept(table, columns)
  times <- table$prototype$sanov_time
  table$unit <- if (!is.null(times)) clock_unit(read_clock(times))
  table$rows <- checked_rows(table)
  table
}

table_columns_used <- function(x, settings, order, support) {
  for (arg in c("column", "order_by", "group_by", "weights")) {
    if (!is.null(settings[[arg]])) {
      check_columns(x, settings[[arg]], arg)
    }
  }
  for (arg in c("order_by", "weights")) {
    if (length(settings[[arg]]) > 1L) {
      abort_argument(settings[[arg]], "the name of one column", arg)
    }
  }
  if (is.null(settings$order_by) && (order > 0L || settings$forget < 1)) {
    abort_sanov(c(
      "{.arg order_by} is missing, but the rows of a database table have no order.",
      i = "For a chain or with {.arg forget}, name the column of times."
    ))
  }
  variables <- table_variables(x, settings, support)
  groups <- as.character(settings$group_by)
  c(
    rlang::set_names(variables, step_columns(variables, 0L)),
    rlang::set_names(groups, sprintf("sanov_g%d", seq_along(groups))),
    sanov_time = unname(settings$order_by), sanov_copies = unname(settings$weights)
  )
}

table_variables <- function(x, settings, support) {
  variables <- settings$column
  if (is.null(variables)) {
    variables <- setdiff(colnames(x), unlist(settings[c("order_by", "group_by", "weights")]))
  }
  empty <- as_points(new_data_frame(rlang::rep_named(variables, list(double())), 0L), "x")
  aligned <- names(if (!is.null(support)) align_variables(empty, support, "x"))
  if (length(aligned) > 0L && all(aligned %in% variables)) aligned else variables
}

step_columns <- function(variables, lags) {
  sprintf("sanov_v%d_%d", seq_along(variables), rep(lags, each = length(variables)))
}

# Checks frequencies, times and labels, and drops rows of frequency zero.
checked_rows <- function(table) {
  has_copies <- !is.null(table$prototype$sanov_copies)
  rows <- select_from(table$rows, c(
    typed_columns(table), sanov_copies = if (!has_copies) sql_double("1", table$rows)
  ))
  for (group in table$groups) {
    as_group_labels(find_value(rows, group, paste(group, "IS NULL")))
  }
  if (!is.null(table$unit)) {
    read_clock(as.double(find_value(rows, "sanov_time", sql_not_finite("sanov_time"))))
  }
  if (has_copies) {
    is_invalid <- paste(
      sql_not_finite("sanov_copies"), "OR sanov_copies < 0 OR sanov_copies <> FLOOR(sanov_copies)"
    )
    check_counts(as.double(find_value(rows, "sanov_copies", is_invalid)), "weights")
  }
  keep_rows(rows, "sanov_copies > 0")
}

# The variables at one lag of fetched rows, under the user's names.
fetched_variables <- function(frame, table, lag) {
  new_data_frame(rlang::set_names(as.list(frame)[step_columns(table$names, lag)], table$names))
}

# Fetched rows as steps (see model-space.R) that have been checked and snapped.
fetched_steps <- function(frame, table, lags, support) {
  lapply(lags, function(lag) {
    values <- as_points(fetched_variables(frame, table, lag), "x")
    clean_observations(list(values = values), support, "x")$values
  })
}
