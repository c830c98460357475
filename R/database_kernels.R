# The log densities of src/core/family.cpp in SQL, less terms in x alone. Each is a function of the
# SQL for x, the parameters `p`, and `ln`, which writes a logarithm. No step may underflow: see
# `least_sql_result`. Count families need none: their values are few, and are counted instead.
family_kernels <- list(
  cauchy = function(x, p, ln) paste0("-", ln(paste("1 +", sql_square(x, p)))),
  student_t = function(x, p, ln) {
    ratio <- sql_square(x, c(p[[2L]], p[[3L]] * sqrt(p[[1L]])))
    paste(sql_number(-(p[[1L]] + 1) / 2), "*", ln(paste("1 +", ratio)))
  },
  laplace = function(x, p, ln) paste0("-", sql_distance(x, p)),
  logistic = function(x, p, ln) {
    exponent <- paste0("-", sql_distance(x, p))
    paste(exponent, "- 2 *", ln(paste("1 +", sql_exp(exponent))))
  },
  normal = function(x, p, ln) paste0("-", sql_square(x, p), " / 2"),
  lognormal = function(x, p, ln) paste0("-", sql_square(ln(x), p), " / 2"),
  gamma = function(x, p, ln) {
    paste(sql_number(p[[1L]] - 1), "*", ln(x), "-", sql_times(p[[2L]], x))
  },
  weibull = function(x, p, ln) {
    exponent <- sprintf("%s * (%s - %s)", sql_number(p[[1L]]), ln(x), sql_number(log(p[[2L]])))
    paste(sql_number(p[[1L]] - 1), "*", ln(x), "-", sql_exp(exponent))
  },
  beta = function(x, p, ln) {
    paste(sql_number(p - 1), "*", ln(c(x, paste("1 -", x))), collapse = " + ")
  },
  poisson = NA, negbinomial = NA, binomial = NA
)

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
  paste0("(", family_kernels[[family]](x, theta, ln), ")")
}
