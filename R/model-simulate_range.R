# Samplers for models on infinite supports: each is a function of `n`.

range_sampler <- function(model, at_row, start) {
  if (model$order > 0L) {
    range_chain_sampler(model, at_row, start)
  } else if (model$kind == "family") {
    family_sampler(model, at_row)
  } else {
    density_sampler(model, at_row)
  }
}

family_sampler <- function(model, at_row) {
  if (has_own_draws(model)) {
    return(function(n) family_draws(model, at_row, n)[[1L]])
  }
  family <- core_family(model)
  theta <- model_thetas(model, at_row)
  if (!isTRUE(core_log_masses(family, -Inf, Inf, theta) > -Inf)) {
    abort_no_mass(at_row)
  }
  function(n) as.vector(core_quantiles(family, stats::rnorm(n), theta))
}

has_own_draws <- function(model) {
  model$space$support$is_domain && !is_compound(model)
}

# For each row of `at`, `n` draws from a family on its whole domain.
family_draws <- function(model, at, n) {
  random <- family_entries[[model$source$family]]$random
  thetas <- unname(matrix_columns(family_theta(model, at)))
  .mapply(function(...) as.double(random(n, ...)), thetas, NULL)
}

# Independent draws from a user's density on an infinite support: each variable in turn is a random
# quantile of its distribution given those before.
density_sampler <- function(model, at_row) {
  model <- with_labels_of(model, at_row)
  density <- core_density(model)
  theta <- model_thetas(model, at_row)
  size <- length(density$variables)
  function(n) {
    codes <- matrix(0, 0L, size)
    while (nrow(codes) < n) {
      # runif() has so few values that a long sample would have ties.
      uniform <- stats::pnorm(stats::rnorm((n - nrow(codes)) * size))
      drawn <- core_draw_points(density, theta, uniform)
      if (check_integrated(attr(drawn, "log_total"), at_row) == -Inf) {
        abort_no_mass(at_row)
      }
      drawn <- matrix(drawn, ncol = size)
      codes <- rbind(codes, drawn[!is.na(drawn[, 1L]), , drop = FALSE])
    }
    coded_points(matrix_columns(codes), model$space$support)
  }
}

range_chain_sampler <- function(model, at_row, start) {
  support <- model$space$support
  advance <- if (model$kind == "family") {
    autoregression_path(model, at_row)
  } else {
    density_path(model, at_row)
  }
  if (!is.null(start)) {
    check_number(start)
    snap_points(as.double(start), support, "start")
    return(function(n) advance(as.double(start), n))
  }
  centre <- chain_outline(model, at_row, 1e6)$marginal[[3L]]
  function(n) advance(advance(centre, burn_in)[[burn_in + 1L]], n)
}

burn_in <- 100L

# These give a function of a start and `n` that returns a path of n + 1 values.
autoregression_path <- function(model, at_row) {
  theta <- model_thetas(model, at_row)
  random <- family_entries[[model$source$family]]$random
  noise <- function(n) do.call(random, as.list(c(n, theta[-(1:3)], 0, theta[[2L]])))
  if (!model$space$support$is_domain) {
    return(bounded_path(model, at_row, noise))
  }
  function(start, n) {
    path <- stats::filter(noise(n), theta[[1L]], "recursive", init = start - theta[[3L]])
    c(start, as.vector(path) + theta[[3L]])
  }
}

# Unbounded noise is tried first, since inverting the truncated distribution is far slower.
bounded_path <- function(model, at_row, noise, tries = 30L) {
  theta <- model_thetas(model, at_row)
  limits <- c(model$space$support$lower, model$space$support$upper)
  draws <- NULL
  used <- 0L
  stepwise_path(function(from) {
    centre <- theta[[3L]] + theta[[1L]] * (from - theta[[3L]])
    for (try in seq_len(tries)) {
      if (used == length(draws)) {
        draws <<- noise(256L)
        used <<- 0L
      }
      used <<- used + 1L
      to <- centre + draws[[used]]
      if (to > limits[[1L]] && to < limits[[2L]]) {
        return(to)
      }
    }
    step_quantiles(model, at_row, from, stats::rnorm(1L))
  })
}

stepwise_path <- function(draw_next) {
  function(start, n) {
    path <- c(start, numeric(n))
    for (i in seq_len(n)) {
      path[[i + 1L]] <- draw_next(path[[i]])
    }
    path
  }
}

# Far beyond any mass a formula may overflow, which is no fault of the user's.
scan_log_density <- function(model, steps, at) {
  values <- suppressWarnings(evaluate_log_density(model, steps, at, lenient = TRUE))
  replace(values, is.na(values) | values == Inf, -Inf)
}

# Inverts the distribution function on fine cells, which are kept for as long as they suit.
density_path <- function(model, at_row) {
  support <- model$space$support
  next_value <- next_value_model(model)
  edges <- NULL
  cell_mass <- function(at) {
    middles <- (edges[-1L] + edges[-length(edges)]) / 2
    log_mass <- scan_log_density(next_value, list(middles), at) + log(diff(edges))
    cumsum(exp(log_mass - max(log_mass)))
  }
  stepwise_path(function(from) {
    at <- with_origins(at_row, from)
    mass <- if (!is.null(edges)) cell_mass(at)
    if (!isTRUE(mass[length(mass)] > 100)) {
      outline <- step_quantiles(model, at_row, from, outline_scores)
      if (anyNA(outline)) {
        abort_no_mass(at)
      }
      offsets <- 2 * sinh(c(-30:-6, seq(-5.5, 5.5, length.out = 2001L), 6:30))
      edges <<- outline[[3L]] + outline_scale(outline) * offsets
      edges <<- unique(pmin(pmax(edges, support$lower), support$upper))
      mass <- cell_mass(at)
    }
    cell <- findInterval(stats::runif(1L) * mass[[length(mass)]], mass) + 1L
    stats::runif(1L, edges[[cell]], edges[[cell + 1L]])
  })
}
