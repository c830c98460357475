# A built-in family at the rows of `thetas`, which are its standard parameters, cut to a range.

# What makes its kernel a density on `support`; -Inf where it has no mass there.
family_log_constants <- function(name, thetas, support) {
  core_log_constant(built_in_family(name), thetas)[1L, ] + log_truncation(name, thetas, support)
}

log_truncation <- function(name, thetas, support) {
  if (isTRUE(support$is_domain)) {
    return(numeric(nrow(thetas)))
  }
  lower <- support$lower - isTRUE(support$whole)
  mass <- core_log_masses(built_in_family(name), lower, support$upper, thetas)[1L, ]
  ifelse(mass == -Inf, -Inf, -mass)
}
