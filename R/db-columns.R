# Gives a table's columns the types and values that they would have if they were collected. A
# `prototype` is a list with an empty vector of each column's type.

# One row of NULLs, which costs no reading. With no rows at all, sparklyr would lose the types.
column_types <- function(rows) {
  none <- keep_rows(rows, "0 = 1")
  sql <- sprintf("SELECT b.* FROM (SELECT 1 AS one) a LEFT JOIN (%s) b ON 1 = 1", none$sql)
  lapply(fetch_rows(new_query(rows$connection, sql)), take_rows, 0L)
}

is_group_column <- function(columns) {
  startsWith(columns, "sanov_g")
}

# The query that is copied. Numbers that label groups keep their type, since doubles would merge
# long identifiers.
as_collected <- function(rows, prototype) {
  engine <- engine_of(rows)
  select_from(rows, unlist(Map(function(type, column) {
    if (is_dated(type)) {
      engine$clock(column, type)
    } else if (is.character(type)) {
      engine$label(column)
    } else if (is.numeric(type) && !is_group_column(column)) {
      engine$number(column)
    } else {
      engine$other(column)
    }
  }, prototype, names(prototype))))
}

# In SQLite a column has no type but that of its values. `names` are the user's.
sqlite_types <- function(rows, prototype, names) {
  Map(function(type, column, name) {
    if (is_dated(type)) {
      return(type)
    }
    stored_as <- function(types) {
      find_value(rows, column, sprintf("TYPEOF(%s) IN (%s)", column, types))
    }
    text <- stored_as("'text', 'blob'")
    if (length(text) == 0L) {
      return(double())
    }
    # SQLite would sum the text as zero.
    if (!is_group_column(column) && length(stored_as("'integer', 'real'")) > 0L) {
      abort_sanov(c(
        "The column {.val {name}} of {.arg x} mixes numbers with text, such as
         {.val {as.character(text)}}.",
        i = "If that value is missing, make it NULL, for example with {.fn dplyr::na_if}."
      ))
    }
    text[0L]
  }, prototype, names(prototype), names)
}

# Refuses the types that would be refused in memory.
check_types <- function(table) {
  types <- table$prototype
  as_points(fetched_variables(types, table, 0L), "x")
  lapply(types[table$groups], as_group_labels)
  if (!is.null(types$sanov_copies)) {
    check_counts(decode_variable(types$sanov_copies), "weights")
  }
  if (is.character(types$sanov_time) && is_sqlite(table$rows)) {
    abort_argument(
      types$sanov_time, "a column of numbers, dates or date-times", "order_by",
      "Text sorts in the wrong order, and as.Date() fails in SQLite: convert it with julianday()."
    )
  }
}

# An engine that we do not know may keep a column's collation in the copy.
check_case_kept <- function(table, names) {
  for (column in names(Filter(is.character, table$prototype))) {
    # The letter a, under the column's collation.
    letter <- sprintf("COALESCE(NULLIF(%s, %s), 'a')", column, column)
    first <- select_from(table$rows, column, "LIMIT 1")
    if (length(find_value(first, column, paste(letter, "= 'A'"))) > 0L) {
      abort_sanov(c(
        "The database ignores case in the column {.val {names[[column]]}} of {.arg x}, so it would
         merge labels that differ.",
        i = "Give the column a binary collation, with {.code COLLATE} in {.fn dplyr::sql}."
      ))
    }
  }
}

# SQL for the copy's columns, with one type for each in whichever rows are fetched.
typed_columns <- function(table) {
  rows <- table$rows
  unlist(Map(function(type, column) {
    if (!is_group_column(column)) {
      return(if (is.numeric(type) || is_dated(type)) sql_double(column, rows) else column)
    }
    is_text <- is.character(type) ||
      (is.numeric(type) && column %in% table$groups && has_long_labels(rows, column))
    if (is_text) engine_of(rows)$label(column) else column
  }, table$prototype, names(table$prototype)))
}

# Whether as_group_labels() would turn the whole column into text.
has_long_labels <- function(rows, column) {
  is_long <- sprintf("%s NOT BETWEEN %.0f AND %.0f", column, -2^53, 2^53)
  is.character(as_group_labels(find_value(rows, column, is_long)))
}

# Fetched rows, with their dates and times as such again.
restore_dates <- function(frame, table) {
  dated <- intersect(names(Filter(is_dated, table$prototype)), names(frame))
  frame[dated] <- Map(in_class_of, lapply(frame[dated], as.double), table$prototype[dated])
  frame
}
