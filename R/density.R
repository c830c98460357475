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
  if (model$kind == "family") {
    theta <- family_theta(model, at)
    check_poles(c(at, model$fixed), model$poles, steps[[1L]], "data")
    return(family_log_density(model$source$family, theta, model$space$support, steps))
  }
  if (model$order == 0L) {
    return(user_log_density(model, steps[[1L]], at))
  }
  evaluate_log_density(model, steps, at) - chain_log_totals(model, at, steps[[2L]])
}

family_log_density <- function(family, theta, support, steps) {
  if (length(steps) == 1L) {
    return(core_log_table(list(
      family = family, x = steps[[1L]], theta = theta, exact = TRUE,
      log_constant = family_log_constants(family, theta, support)
    )))
  }
  table <- vapply(seq_len(nrow(theta)), function(row) {
    own <- theta[row, , drop = FALSE]
    noise <- (steps[[1L]] - own[[3L]]) - own[[1L]] * (steps[[2L]] - own[[3L]])
    source <- list(
      family = family, x = noise, theta = cbind(0, own[[2L]]), exact = TRUE,
      log_constant = matrix(0)
    )
    as.vector(core_log_table(source)) + as.vector(
      family_log_constants(family, own, support, steps[[2L]])
    )
  }, steps[[1L]])
  matrix(table, ncol = nrow(theta))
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

# A chain's next value as a model of independent data, with the last as the parameter `.from`.
next_value_model <- function(model) {
  log_density <- model$log_density
  model$log_density <- function(x, .from, ...) log_density(rep(.from, length(x)), x, ...)
  model$order <- model$space$order <- 0L
  model$grid <- with_origins(model$grid, numeric(nrow(model$grid)))
  model
}

with_origins <- function(at, from) {
  new_data_frame(c(at, list(.from = from)), length(from))
}

# The totals are found at some of `from` and interpolated, with more found wherever that fails.
chain_log_totals <- function(model, at, from) {
  origins <- sort(unique(from))
  totals <- matrix(NA_real_, length(origins), nrow(at))
  totals_at <- function(rows) {
    pairs <- with_origins(
      take_rows(at, rep(seq_len(nrow(at)), each = length(rows))), rep(origins[rows], nrow(at))
    )
    function_log_totals(next_value_model(model), pairs)
  }
  interpolate <- function(known, rows) {
    apply(totals[known, , drop = FALSE], 2L, function(y) {
      stats::spline(origins[known], y, xout = origins[rows])$y
    })
  }
  known <- unique(round(seq(1, length(origins), length.out = 7L)))
  totals[known, ] <- totals_at(known)
  doubted <- known
  repeat {
    first <- known[-length(known)]
    last <- known[-1L]
    rows <- ((first + last) %/% 2)[last - first > 1 & (first %in% doubted | last %in% doubted)]
    if (length(rows) == 0L) {
      break
    }
    totals[rows, ] <- totals_at(rows)
    misses <- abs(totals[rows, , drop = FALSE] - interpolate(known, rows))
    doubted <- rows[rowSums(misses > 1e-4 / sqrt(length(from))) > 0]
    known <- sort(c(known, rows))
  }
  if (length(known) < length(origins)) {
    totals[-known, ] <- interpolate(known, -known)
  }
  totals[match(from, origins), , drop = FALSE]
}
