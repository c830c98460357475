# What differs between database engines. An engine is a list of:
# - `double`: the name of the type of doubles;
# - `number(column)`, `label(column)`, `clock(column, type)` and `other(column)`: SQL that gives a
#   column the values that R would collect. Labels then compare byte by byte, and dates and times
#   are numbers in the unit of `type`, their class in R;
# - `copy(rows, name)`: runs a query into a temporary table;
# - `can_stream`: whether the driver fetches a result in pieces, rather than all of it at once.

engine_of <- function(rows) {
  connection <- rows$connection
  own <- if (is_sqlite(rows)) {
    sqlite_engine()
  } else if (is_spark(rows)) {
    spark_engine()
  } else if (inherits(connection, "duckdb_connection")) {
    duckdb_engine()
  } else if (inherits(connection, c("PqConnection", "PostgreSQLConnection", "PostgreSQL"))) {
    postgres_engine()
  }
  utils::modifyList(standard_engine(), as.list(own))
}

is_spark <- function(rows) {
  inherits(rows$connection, "spark_connection")
}

is_sqlite <- function(rows) {
  inherits(rows$connection, "SQLiteConnection")
}

standard_engine <- function() {
  list(
    double = "DOUBLE",
    number = function(column) sql_cast(column, "DOUBLE"),
    label = identity,
    clock = function(column, type) {
      sql_in_unit(sql_cast(sprintf("EXTRACT(EPOCH FROM %s)", column), "DOUBLE"), type)
    },
    other = identity,
    copy = function(rows, name) {
      DBI::dbExecute(rows$connection, paste("CREATE TEMPORARY TABLE", name, "AS", rows$sql))
    },
    can_stream = TRUE
  )
}

sql_in_unit <- function(seconds, type) {
  if (inherits(type, "Date")) sprintf("(%s / 86400)", seconds) else seconds
}

duckdb_engine <- function() {
  list(
    label = function(column) paste(sql_cast(column, "VARCHAR"), "COLLATE \"C\""),
    # EXTRACT() would need the ICU extension for a time with a zone.
    clock = function(column, type) sql_in_unit(sprintf("(EPOCH_US(%s) / 1e6)", column), type),
    can_stream = FALSE
  )
}

postgres_engine <- function() {
  list(
    double = "DOUBLE PRECISION",
    # R is sent text, so a REAL reaches it as 0.1, where a cast gives 0.10000000149. The plus sign
    # reduces a domain to its base type.
    number = function(column) {
      is_real <- sprintf("PG_TYPEOF(+%s) = 'real'::REGTYPE", column)
      sql_if(is_real, paste0(column, "::TEXT::FLOAT8"), paste0(column, "::FLOAT8"))
    },
    # Unlike a cast, CONCAT() keeps the padding of CHAR(n), as the driver does.
    label = function(column) {
      text <- sprintf("CONCAT(%s) COLLATE \"C\"", column)
      sql_if(paste(column, "IS NULL"), "NULL", text)
    },
    clock = function(column, type) sql_in_unit(sprintf("DATE_PART('epoch', %s)", column), type)
  )
}

spark_engine <- function() {
  list(
    label = function(column) sql_cast(column, "STRING"),
    clock = function(column, type) {
      sql_cast(if (inherits(type, "Date")) sprintf("UNIX_DATE(%s)", column) else column, "DOUBLE")
    },
    # A view made in SQL is parsed again for each query, so RAND() would get a new seed and miss
    # the cache. A registered data frame keeps its plan.
    copy = function(rows, name) {
      sparklyr::sdf_register(sparklyr::sdf_sql(rows$connection, rows$sql), name)
      DBI::dbExecute(rows$connection, paste("CACHE TABLE", name))
    },
    can_stream = FALSE
  )
}

# Any column may hold any type, so values are copied as they are and looked at afterwards. The plus
# sign stops the copy from converting them. A copy has no collation.
sqlite_engine <- function() {
  as_stored <- function(column) paste0("+", column)
  list(
    number = as_stored, label = function(column) sql_cast(column, "TEXT"), clock = sqlite_clock,
    other = as_stored
  )
}

# Under `extended_types`, RSQLite takes both numbers and ISO text for dates and times.
sqlite_clock <- function(column, type) {
  is_text <- sprintf("TYPEOF(%s) IN ('text', 'blob')", column)
  if (inherits(type, "Date")) {
    days <- sprintf("JULIANDAY(SUBSTR(%s, 1, 10)) - JULIANDAY('1970-01-01')", column)
    return(sql_if(is_text, days, sql_cast(column, "INTEGER")))
  }
  # SQLite would round to milliseconds, so the fraction is cut out and added back.
  point <- sprintf("INSTR(%s || '.', '.')", column)
  rest <- sprintf("SUBSTR(%s, %s + 1)", column, point)
  whole <- sprintf("SUBSTR(%s, 1, %s - 1) || LTRIM(%s, '0123456789')", column, point, rest)
  origin <- if (inherits(type, "difftime")) "00:00" else "1970-01-01"
  seconds <- sprintf(
    "STRFTIME('%%s', %s) - STRFTIME('%%s', '%s') + CAST('0.' || %s AS REAL)", whole, origin, rest
  )
  sql_if(is_text, seconds, column)
}
