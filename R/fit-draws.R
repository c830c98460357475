# Between the nodes. The weighted nodes of a fit integrate smooth functions well, but are too few
# for quantiles, plots and simulation. These come from the fit's `integral`, in which the core
# interpolates: see src/core/posterior/shape.h.

# Parameter values that follow a fit's posterior: a list of `at` (a data frame) and `weight`.
posterior_points <- function(fit, size = 2^15) {
  if (is.null(fit$integral)) {
    held <- which(fit$posterior > 0)
    return(list(at = take_rows(fit$grid, held), weight = fit$posterior[held]))
  }
  integral_points(fit$integral, fit$model, size)
}

# Quadrature gives `size` evenly spread points of equal weight; importance sampling, its own draws.
integral_points <- function(integral, model, size) {
  if (!is_interpolated(integral)) {
    return(list(at = box_values(model, integral$u, integral$row), weight = integral$weight))
  }
  uniforms <- core_even_points(size, length(continuous_parameters(model)))
  points <- core_transform_uniforms(current_integral(integral), uniforms)
  list(at = box_values(model, points$u, points$row), weight = rep(1 / size, size))
}

is_interpolated <- function(integral) {
  !is.null(integral) && is.null(integral[["u"]])
}

# A data frame of `size` independent draws from a fit's posterior.
posterior_sample <- function(fit, size) {
  if (is_transition_fit(fit)) {
    draws <- if (is_dirichlet(fit)) {
      transition_draws(fit, size)
    } else {
      fit$draws[sample.int(nrow(fit$draws), size, TRUE), , drop = FALSE]
    }
    return(transition_frame(draws, fit$model$space))
  }
  if (!is_interpolated(fit$integral)) {
    return(take_rows(fit$grid, sample.int(nrow(fit$grid), size, TRUE, fit$posterior)))
  }
  dimension <- length(continuous_parameters(fit$model))
  uniforms <- matrix(stats::runif(size * dimension), size, dimension)
  points <- core_transform_uniforms(current_integral(fit$integral), uniforms)
  box_values(fit$model, points$u, points$row)
}

# Marginal quantiles as shares of the ranges: a row for each of `probs`, a column for each range.
quantile_positions <- function(integral, probs) {
  core_marginal_quantiles(current_integral(integral), probs)
}
