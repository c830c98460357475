# Normalised densities at any points of a model's support.

# A row for each point of `x` and a column for each row of `at`. Points off the support get -Inf.
model_log_density <- function(model, x, at) {
  support <- model$space$support
  if (!needs_nodes(model)) {
    table <- model_log_probabilities(model, at)[match_points(x, support, "x"), , drop = FALSE]
    return(replace(table, is.na(table), -Inf))
  }
  inside <- which(on_support(x, support))
  table <- matrix(-Inf, NROW(x), nrow(at))
  x <- take_rows(x, inside)
  table[inside, ] <- if (model$kind == "family") {
    check_poles(c(at, model$fixed), model$poles, x, "data")
    core_log_density(core_family(model), x, model_thetas(model, at))
  } else {
    user_log_density(model, x, at)
  }
  table
}

on_support <- function(x, support) {
  Reduce(`&`, Map(function(values, variable) {
    if (is_continuous(variable)) in_range(values, variable) else values %in% variable
  }, variables_of(x), region_variables(support)))
}

# Likewise at steps that lie on an infinite support.
step_log_density <- function(model, steps, at) {
  if (model$order > 0L) {
    return(chain_log_density(model, steps, at))
  }
  model_log_density(model, steps[[1L]], at)
}

family_log_density <- function(family, theta, support, steps) {
  if (length(steps) > 1L) {
    transition <- list(range = c(support$lower, support$upper), noise = built_in_family(family))
    return(core_step_densities(transition, steps[[2L]], steps[[1L]], theta))
  }
  core_log_density(built_in_family(family), steps[[1L]], theta) +
    rep(log_truncation(family, theta, support), each = length(steps[[1L]]))
}

# What makes a built-in family's kernel a density on `support`, at each row of its standard
# parameters `thetas`; -Inf where it has no mass there.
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
