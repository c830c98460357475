# The log densities of src/core/family.cpp in SQL, less terms in x alone. <1>, <2> and <3> are the
# parameters, and <z> is x standardised by the last two. Count families need none: their values are
# few, and are counted instead.
family_kernels <- c(
  cauchy = "-<log>(1 + <z> * <z>)",
  student_t = "-(<1> + 1) / 2 * <log>(1 + <z> * <z> / <1>)",
  laplace = "-ABS(<z>)",
  logistic = "-ABS(<z>) - 2 * <log>(1 + CASE WHEN ABS(<z>) < 700 THEN EXP(-ABS(<z>)) ELSE 0 END)",
  normal = "-<z> * <z> / 2",
  lognormal = "-((<log>(<x>) - <1>) / <2>) * ((<log>(<x>) - <1>) / <2>) / 2",
  gamma = "(<1> - 1) * <log>(<x>) - <2> * <x>",
  weibull = paste(
    "(<1> - 1) * <log>(<x>) -",
    "CASE WHEN <1> * <log>(<x> / <2>) > -700 THEN EXP(<1> * <log>(<x> / <2>)) ELSE 0 END"
  ),
  beta = "(<1> - 1) * <log>(<x>) + (<2> - 1) * <log>(1 - <x>)",
  poisson = NA, negbinomial = NA, binomial = NA
)

# For a chain, `theta` is an autoregression's coefficient, scale and mean, and the family its noise.
sql_kernel <- function(theta, family, order, log_name) {
  p <- sql_number(theta)
  x <- sql_double("sanov_v1_0")
  if (order > 0L) {
    from <- sql_double("sanov_v1_1")
    x <- sprintf("((%s - %s) - %s * (%s - %s))", x, p[[3L]], p[[1L]], from, p[[3L]])
    p <- c("0", p[[2L]])
  }
  z <- sprintf("((%s - %s) / %s)", x, p[[length(p) - 1L]], p[[length(p)]])
  fields <- c(rlang::set_names(p, seq_along(p)), x = x, z = z, log = log_name)
  sql <- family_kernels[[family]]
  for (name in names(fields)) {
    sql <- gsub(paste0("<", name, ">"), fields[[name]], sql, fixed = TRUE)
  }
  paste0("(", sql, ")")
}
