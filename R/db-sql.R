# Queries. They are built as text: dbplyr would take longer to translate them than most engines
# take to run them.

# The most aggregates or breaks in one query. PostgreSQL allows 1,664 columns and SQLite 2,000, but
# planning slows down well before that.
max_query_terms <- 200L

# `select` may read from the named queries in `earlier`. Nesting them instead would overflow
# SQLite's parser.
new_query <- function(connection, select, earlier = NULL) {
  sql <- if (is.null(earlier)) select else paste("WITH", toString(earlier), select)
  list(connection = connection, select = select, earlier = earlier, sql = sql)
}

# `columns` are expressions, which get their names if they have any. `...` are further clauses.
select_from <- function(rows, columns, ...) {
  names <- rlang::names2(columns)
  columns <- paste0(columns, ifelse(names == "", "", " AS "), names, collapse = ", ")
  name <- paste0("sanov_rows", length(rows$earlier))
  select <- paste(c("SELECT", columns, "FROM", name, ...), collapse = " ")
  new_query(rows$connection, select, c(rows$earlier, paste0(name, " AS (", rows$select, "\n)")))
}

add_columns <- function(rows, ...) {
  select_from(rows, c("*", ...))
}

keep_rows <- function(rows, condition) {
  select_from(rows, "*", "WHERE", condition)
}

# The distinct values of `columns`, with their total weight and any other aggregates.
count_rows <- function(rows, columns, weight = "sanov_weight", ...) {
  total <- sprintf("SUM(%s)", weight)
  select_from(rows, c(columns, sanov_total = total, ...), "GROUP BY", toString(columns))
}

fetch_rows <- function(rows, most = NULL) {
  DBI::dbGetQuery(rows$connection, paste0(rows$sql, sprintf(" LIMIT %.0f", most)))
}

# One row of aggregates, as a list of doubles.
fetch_aggregates <- function(rows, columns) {
  rlang::set_names(as.list(fetch_by_key(rows, NULL, columns)$values), names(columns))
}

# The distinct `keys`, and a matrix of `values` with a row for each and a column for each aggregate.
fetch_by_key <- function(rows, keys, columns) {
  grouping <- if (length(keys) > 0L) paste("GROUP BY", toString(keys))
  found <- NULL
  values <- lapply(row_batches(length(columns), max_query_terms), function(batch) {
    aliased <- rlang::set_names(columns[batch], paste0("sanov_a", batch))
    frame <- fetch_rows(select_from(rows, c(keys, aliased), grouping))
    if (is.null(found)) {
      found <<- frame[keys]
    } else if (length(keys) > 0L) {
      frame <- frame[vctrs::vec_match(found, frame[keys]), ]
    }
    lapply(frame[names(aliased)], as.double)
  })
  list(keys = found, values = matrix(unlist(values), ncol = length(columns)))
}

# One value of `column` among the rows that meet `condition`, or none. sparklyr fills an empty
# column of dates with NA, so another column says whether there is a row.
find_value <- function(rows, column, condition) {
  columns <- c(sanov_found = column, sanov_one = "1")
  found <- fetch_rows(select_from(rows, columns, "WHERE", condition), 1L)
  found[[1L]][which(found[[2L]] == 1)]
}

sql_double <- function(sql, rows) {
  sql_cast(sql, engine_of(rows)$double)
}

# LOG or LN, whichever is the engine's natural logarithm.
sql_log_name <- function(rows) {
  sub("[(].*", "", dbplyr::translate_sql(log(1), con = rows$connection))
}

# Calls `f` with a query of a temporary copy of `rows`.
with_copy <- function(rows, f) {
  name <- basename(tempfile("sanov_copy_"))
  withCallingHandlers(engine_of(rows)$copy(rows, name), error = function(error) {
    abort_sanov(parent = error, c(
      "The database could not copy the rows of {.arg x} to a temporary table.",
      i = "If it allows none, fetch the rows in chunks and add each with {.fn update}."
    ))
  })
  on.exit(DBI::dbExecute(rows$connection, paste("DROP TABLE", name)))
  f(new_query(rows$connection, paste("SELECT * FROM", name)))
}

# Reduce(f, chunks, state) over the rows of a query, in bounded memory.
reduce_rows <- function(rows, f, state) {
  if (!engine_of(rows)$can_stream) {
    return(reduce_pages(rows, f, state))
  }
  result <- DBI::dbSendQuery(rows$connection, rows$sql)
  on.exit(DBI::dbClearResult(result))
  while (nrow(chunk <- DBI::dbFetch(result, chunk_rows)) > 0L) {
    state <- f(state, chunk)
  }
  state
}

# Where a driver would bring a whole result into R, a long one is numbered and kept in the engine.
reduce_pages <- function(rows, f, state) {
  first <- fetch_rows(rows, chunk_rows + 1)
  if (nrow(first) <= chunk_rows) {
    return(if (nrow(first) > 0L) f(state, first) else state)
  }
  ordering <- if (is_spark(rows)) "ORDER BY MONOTONICALLY_INCREASING_ID()"
  numbered <- add_columns(rows, sanov_number = paste("ROW_NUMBER() OVER (", ordering, ")"))
  with_copy(numbered, function(pages) {
    for (done in seq(0, fetch_aggregates(pages, "COUNT(*)")[[1L]] - 1, by = chunk_rows)) {
      is_due <- sprintf("sanov_number BETWEEN %.0f AND %.0f", done + 1, done + chunk_rows)
      state <- f(state, fetch_rows(keep_rows(pages, is_due)))
    }
    state
  })
}
