# Normalised densities at any points of a model's support, and the likelihood of raw observations.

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
  if (model$kind == "function") {
    return(user_log_density(model, steps[[1L]], at))
  }
  check_poles(c(at, model$fixed), model$poles, steps[[1L]], "data")
  family_log_density(model$source$family, family_theta(model, at), model$space$support, steps)
}

family_log_density <- function(family, theta, support, steps) {
  if (length(steps) > 1L) {
    transition <- list(range = c(support$lower, support$upper), noise = built_in_family(family))
    return(core_step_densities(transition, steps[[2L]], steps[[1L]], theta))
  }
  core_log_table(list(
    family = family, x = steps[[1L]], theta = theta, exact = TRUE,
    log_constant = family_log_constants(family, theta, support)
  ))
}

points_log_likelihood <- function(model, points, counts) {
  if (model$kind == "function") {
    model$places <- spread_places(points)
    return(path_log_likelihood(model, list(steps = list(points), weights = counts)))
  }
  at_points <- model_at_points(model, points)
  function(at) {
    check_poles(c(at, model$fixed), model$poles, points, "data")
    unlist(map_sources(at_points, at, function(source, rows) core_log_likelihood(source, counts)))
  }
}

path_log_likelihood <- function(model, data) {
  size <- NROW(data$steps[[1L]])
  weights <- if (is.null(data$weights)) 1 else data$weights
  function(at) {
    unlist(lapply(row_batches(nrow(at), max(1, 2^21 %/% size)), function(rows) {
      colSums(step_log_density(model, data$steps, take_rows(at, rows)) * weights)
    }))
  }
}

column_log_sums <- function(table) {
  largest <- table[cbind(max.col(t(table), "first"), seq_len(ncol(table)))]
  largest[largest == -Inf] <- 0
  largest + log(colSums(exp(table - rep(largest, each = nrow(table)))))
}
