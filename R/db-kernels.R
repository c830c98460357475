# The pieces from which each of `family_entries` writes its log kernel in SQL.

# |x - location| / scale, plus 1e-100: too little to change a density, and enough to be squared.
sql_distance <- function(x, p) {
  p <- sql_number(c(p, 1e-100 * p[[2L]]))
  sprintf("((ABS(%s - %s) + %s) / %s)", x, p[[1L]], p[[3L]], p[[2L]])
}

sql_square <- function(x, p) {
  paste(sql_distance(x, p), "*", sql_distance(x, p))
}

# For a chain, `theta` is an autoregression's coefficient, scale and mean, and the family its noise.
sql_kernel <- function(theta, family, order, log_name) {
  x <- "sanov_v1_0"
  if (order > 0L) {
    centred <- sprintf("(%s - %s)", c(x, "sanov_v1_1"), sql_number(theta[[3L]]))
    x <- sprintf("(%s - %s)", centred[[1L]], sql_times(theta[[1L]], centred[[2L]]))
    theta <- c(0, theta[[2L]])
  }
  ln <- function(sql) sprintf("%s(%s)", log_name, sql)
  paste0("(", family_entries[[family]]$sql(x, theta, ln), ")")
}
