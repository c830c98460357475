family_functions <- function(family) {
  list(r = family_entries[[family]]$random)
}

# A built-in family at some values of its standard parameters, which are the rows of `thetas`.
as_distribution <- function(family, thetas) {
  theta <- lapply(seq_len(ncol(thetas)), function(j) as.vector(thetas[, j]))
  list(name = family, thetas = thetas, theta = theta, r = family_entries[[family]]$random)
}

model_distribution <- function(model, at) {
  as_distribution(model$source$family, family_theta(model, at))
}

# The log probability of each interval (lower, upper], with a column for each parameter value.
interval_log_mass <- function(distribution, lower, upper) {
  core_log_masses(built_in_family(distribution$name), lower, upper, distribution$thetas)
}

family_log_mass <- function(model, lower, upper, at) {
  interval_log_mass(model_distribution(model, at), lower, upper)
}

range_log_mass <- function(distribution, range) {
  interval_log_mass(distribution, range$lower - isTRUE(range$whole), range$upper)[1L, ]
}

# What makes the core's kernel a density on `range`; -Inf where it has no mass there.
range_log_constant <- function(distribution, range = NULL) {
  constant <- core_log_constant(built_in_family(distribution$name), distribution$thetas)[1L, ]
  if (is.null(range) || isTRUE(range$is_domain)) {
    return(constant)
  }
  mass <- range_log_mass(distribution, range)
  ifelse(mass == -Inf, -Inf, constant - mass)
}

# The quantiles on `range` at the normal scores `z`, with a column for each parameter value.
range_quantiles <- function(distribution, range, z) {
  core_quantiles(built_in_family(distribution$name, range), z, distribution$thetas)
}

log_add <- function(a, b) {
  larger <- pmax.int(a, b)
  ifelse(larger == -Inf, -Inf, larger + log1p(exp(-abs(a - b))))
}
