# Queries, and the little that differs between engines. They are nested as text: dbplyr would take
# longer to translate them than most engines take to run them.

new_query <- function(connection, sql) {
  list(connection = connection, sql = sql)
}

# `columns` are expressions, which get their names if they have any. `...` are further clauses.
select_from <- function(rows, columns, ...) {
  names <- rlang::names2(columns)
  columns <- paste0(columns, ifelse(names == "", "", " AS "), names, collapse = ", ")
  from <- paste0("FROM (", rows$sql, "\n) sanov_rows")
  new_query(rows$connection, paste(c("SELECT", columns, from, ...), collapse = " "))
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
  aliases <- paste0("sanov_a", seq_along(columns))
  row <- fetch_rows(select_from(rows, rlang::set_names(columns, aliases)))
  rlang::set_names(lapply(row, as.double), names(columns))
}

# One value of `column` among the rows that meet `condition`, or none. sparklyr fills an empty
# column of dates with NA, so another column says whether there is a row.
find_value <- function(rows, column, condition) {
  columns <- c(sanov_found = column, sanov_one = "1e0")
  found <- fetch_rows(select_from(rows, columns, "WHERE", condition), 1L)
  found[[1L]][which(found[[2L]] == 1)]
}

# All 17 digits, with an exponent, since an engine may take 0.1 for a decimal.
sql_number <- function(x) {
  sprintf("(%.17e)", x)
}

# Sums and products of integer columns would overflow, and their quotients be rounded.
sql_double <- function(column) {
  sprintf("(%s * 1e0)", column)
}

# Engines that have NaN sort it above infinity.
sql_not_finite <- function(column) {
  sprintf("(%s IS NULL OR ABS(%s) > 1e308)", column, column)
}

sql_if <- function(condition, yes, no = "0e0") {
  sprintf("(CASE WHEN %s THEN %s ELSE %s END)", condition, yes, no)
}

# SQLite makes an error of underflow.
sql_exp <- function(exponent) {
  sql_if(paste(exponent, "> -700"), sprintf("EXP(%s)", exponent))
}

# LOG or LN, whichever is the engine's natural logarithm.
sql_log_name <- function(rows) {
  sub("[(].*", "", dbplyr::translate_sql(log(1), con = rows$connection))
}

is_spark <- function(rows) {
  inherits(rows$connection, "spark_connection")
}

is_sqlite <- function(rows) {
  inherits(rows$connection, "SQLiteConnection")
}

# The time as a number, in the `unit` that R would use.
sql_clock <- function(rows, unit) {
  if (unit == "") {
    sql_double("sanov_time")
  } else if (is_spark(rows)) {
    sprintf("CAST(%s AS DOUBLE)", if (unit == "days") "UNIX_DATE(sanov_time)" else "sanov_time")
  } else {
    paste("EXTRACT(EPOCH FROM sanov_time) /", sql_number(if (unit == "days") 86400 else 1))
  }
}

# In SQLite a computed column has no type but that of its values.
column_types <- function(rows, columns) {
  if (!is_sqlite(rows)) {
    return(lapply(fetch_rows(select_from(rows, "*"), 1L), `[`, 0L))
  }
  lapply(rlang::set_names(columns), function(column) {
    value <- find_value(rows, column, paste(column, "IS NOT NULL"))
    if (length(value) == 0L) double() else value[0L]
  })
}

# SQLite lets text into a column of numbers, and then sums it as zero.
check_storage <- function(rows, columns) {
  for (column in if (is_sqlite(rows)) names(columns)) {
    stored_as <- function(types) {
      is_stored <- sprintf("TYPEOF(%s) IN (%s)", column, types)
      find_value(rows, sprintf("CAST(%s AS TEXT)", column), is_stored)
    }
    text <- stored_as("'text', 'blob'")
    if (length(text) > 0L && length(stored_as("'integer', 'real'")) > 0L) {
      abort_sanov(c(
        "The column {.val {columns[[column]]}} of {.arg x} mixes numbers with text, such as
         {.val {text}}.",
        i = "If that value is missing, make it NULL, for example with {.fn dplyr::na_if}."
      ))
    }
  }
}

# Reduce(f, chunks, state) over the rows of a query, in bounded memory.
reduce_rows <- function(rows, f, state) {
  if (is_spark(rows) || inherits(rows$connection, "duckdb_connection")) {
    return(reduce_pages(rows, f, state))
  }
  result <- DBI::dbSendQuery(rows$connection, rows$sql)
  on.exit(DBI::dbClearResult(result))
  while (nrow(chunk <- DBI::dbFetch(result, chunk_rows)) > 0L) {
    state <- f(state, chunk)
  }
  state
}

# These drivers bring a whole result into R before dbFetch() sees it, so a long one is numbered
# and kept in the engine, as a temporary table.
reduce_pages <- function(rows, f, state) {
  first <- fetch_rows(rows, chunk_rows + 1)
  if (nrow(first) <= chunk_rows) {
    return(if (nrow(first) > 0L) f(state, first) else state)
  }
  name <- basename(tempfile("sanov_pages_"))
  ordering <- if (is_spark(rows)) "ORDER BY MONOTONICALLY_INCREASING_ID()"
  numbered <- add_columns(rows, sanov_number = paste("ROW_NUMBER() OVER (", ordering, ")"))
  create <- if (is_spark(rows)) "CACHE TABLE" else "CREATE TEMPORARY TABLE"
  DBI::dbExecute(rows$connection, paste(create, name, "AS", numbered$sql))
  on.exit(DBI::dbExecute(rows$connection, paste("DROP TABLE", name)))
  pages <- new_query(rows$connection, paste("SELECT * FROM", name))
  for (done in seq(0, fetch_aggregates(pages, "COUNT(*)")[[1L]] - 1, by = chunk_rows)) {
    is_due <- sprintf("sanov_number BETWEEN %.0f AND %.0f", done + 1, done + chunk_rows)
    state <- f(state, fetch_rows(keep_rows(pages, is_due)))
  }
  state
}
