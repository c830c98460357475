# Arithmetic as SQL text that every engine takes. Queries and `family_entries` are written with it.

# All 17 digits, with an exponent, since an engine may take 0.1 for a decimal. PostgreSQL does even
# so, and makes it a double only where it meets one: so every column of numbers must be a double.
sql_number <- function(x) {
  sprintf("(%.16e)", x)
}

sql_cast <- function(sql, type) {
  sprintf("CAST(%s AS %s)", sql, type)
}

# Engines that have NaN sort it above infinity.
sql_not_finite <- function(column) {
  sprintf("(%s IS NULL OR ABS(%s) > 1e308)", column, column)
}

sql_if <- function(condition, yes, no = "0") {
  sprintf("(CASE WHEN %s THEN %s ELSE %s END)", condition, yes, no)
}

# PostgreSQL makes an error of any result that underflows, and SQLite of an exponential that does.
# So results below this are taken as zero without being computed.
least_sql_result <- 1e-307

sql_exp <- function(exponent) {
  sql_if(paste(exponent, ">", sql_number(log(least_sql_result))), sprintf("EXP(%s)", exponent))
}

# `factor` is a number.
sql_times <- function(factor, sql) {
  least <- if (factor == 0 || abs(factor) >= 1) 0 else least_sql_result / abs(factor)
  sql_if(sprintf("ABS(%s) > %s", sql, sql_number(least)), paste(sql_number(factor), "*", sql))
}

sql_powers <- function(column, powers) {
  is_large <- sprintf("ABS(%s) > %s", column, sql_number(least_sql_result^(1 / powers)))
  sql_if(is_large, paste0(column, strrep(paste(" *", column), powers - 1L)))
}

# |x - location| / scale, where `p` holds the last two. It adds 1e-100: too little to change a
# density, and enough to be squared.
sql_distance <- function(x, p) {
  p <- sql_number(c(p, 1e-100 * p[[2L]]))
  sprintf("((ABS(%s - %s) + %s) / %s)", x, p[[1L]], p[[3L]], p[[2L]])
}

sql_square <- function(x, p) {
  paste(sql_distance(x, p), "*", sql_distance(x, p))
}

# log((x / scale) ^ power), where `p` starts with the power and the scale.
sql_log_power <- function(log_x, p) {
  sprintf("(%s * (%s - %s))", sql_number(p[[1L]]), log_x, sql_number(log(p[[2L]])))
}
