# From a table's rows to a batch (see read_observations()) whose `steps` are still a query.

# A window function over each stream's rows in order of time.
over_stream <- function(sql, table, frame = NULL, order = "sanov_time") {
  partition <- if (length(table$groups) > 0L) paste("PARTITION BY", toString(table$groups))
  paste(sql, "OVER (", partition, "ORDER BY", order, frame, ")")
}

sum_of_later <- function(column, table) {
  frame <- "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"
  paste(over_stream(sprintf("SUM(%s)", column), table, frame, "sanov_time DESC"), "-", column)
}

sql_complete <- function(table, lags) {
  paste0("(", paste(step_columns(table$names, lags), "IS NOT NULL", collapse = " AND "), ")")
}

# Adds each step's weight and squared discount. `discounted(rate)` gives the SQL for them.
weigh_rows <- function(steps, table, forget, ages, discounted) {
  if (forget == 1) {
    return(add_columns(steps, sanov_weight = "sanov_copies", sanov_square = "sanov_copies"))
  }
  steps <- add_columns(steps, sanov_later = sql_double(sum_of_later(ages, table), steps))
  rate <- log(forget)
  add_columns(steps, sanov_weight = discounted(rate), sanov_square = discounted(2 * rate))
}

sql_decay <- function(column, rate) {
  sql_exp(paste(column, "*", sql_number(rate)))
}

# expm1(rate * count) / expm1(rate). Not every engine has expm1(), so near zero it is a series.
sql_geometric_sum <- function(column, rate) {
  z <- sprintf("(%s * %s)", column, sql_number(rate))
  horner <- function(k, rest) sprintf("(1 + %s / %d * %s)", z, k, rest)
  series <- paste(z, "*", Reduce(horner, 2:7, "1", right = TRUE))
  numerator <- sql_if(paste(z, "> -2e-2"), series, paste(sql_decay(column, rate), "- 1"))
  sprintf("(%s / %s)", numerator, sql_number(expm1(rate)))
}

# `steps` include the gaps, and each ages earlier data by `age`.
table_batch <- function(steps, table, lags, age) {
  is_known <- sql_complete(table, lags)
  sums <- c(
    n = sql_if(is_known, "sanov_weight"), gaps = sql_if(is_known, "0", "sanov_weight"),
    squares = "sanov_square", age = age
  )
  batch <- fetch_aggregates(steps, rlang::set_names(sprintf("SUM(%s)", sums), names(sums)))
  c(lapply(batch, sum, na.rm = TRUE), list(steps = keep_rows(steps, is_known)))
}

count_missing <- function(rows, table, settings) {
  if (settings$missing != "ignore") {
    return(0)
  }
  rows <- keep_rows(rows, paste("NOT", sql_complete(table, 0L)))
  sum(fetch_aggregates(rows, "SUM(sanov_copies)")[[1L]], na.rm = TRUE)
}

independent_table <- function(table, settings) {
  rows <- table$rows
  if (settings$forget < 1) {
    tied <- find_value(count_rows(rows, "sanov_time", "1"), "sanov_time", "sanov_total > 1")
    check_untied(as_clock(tied, table))
  }
  steps <- if (settings$missing == "ignore") keep_rows(rows, sql_complete(table, 0L)) else rows
  steps <- weigh_rows(steps, table, settings$forget, "sanov_copies", function(rate) {
    paste(sql_decay("sanov_later", rate), "*", sql_geometric_sum("sanov_copies", rate))
  })
  c(table_batch(steps, table, 0L, "sanov_copies"), missing = count_missing(rows, table, settings))
}

as_clock <- function(time, table) {
  in_class_of(as.double(time), table$prototype$sanov_time)
}
