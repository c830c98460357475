# Each group's own parameters, from a fit with formulas.

# So many draws of parameters are held at a time.
predicted_draws <- 2^20

#' @rdname regression-fits
#' @export
predict.sanov_regression <- function(object, newdata = NULL, derive = NULL, level = 0.95, ...) {
  check_dots_empty(...)
  keys <- if (is.null(newdata)) sketch_keys(object$data) else newdata
  if (!is.data.frame(keys) || nrow(keys) == 0L) {
    abort_argument(keys, "a data frame of keys, with at least one row", "newdata")
  }
  keys <- new_data_frame(as.list(keys), nrow(keys))
  model <- without_formulas(object$model)
  check_derive(derive, model)
  draw <- group_sampler(object, keys)
  size <- ncol(object$states$coefficients)
  varying <- object$predictors$name[object$predictors$has_formula]
  rows <- bind_points(lapply(row_batches(nrow(keys), predicted_draws %/% size), function(rows) {
    at <- draw(rows, seq_len(size))
    columns <- beside_derived(at[varying], derived_columns(derive, model, at, FALSE), derive, model)
    by_group <- do.call(rbind, lapply(columns, matrix, size))
    draws <- matrix(by_group, size)
    is_defined <- colSums(is.na(draws)) == 0L
    quantiles <- matrix(NA_real_, 5L, ncol(draws))
    quantiles[, is_defined] <- draw_quantiles(draws[, is_defined, drop = FALSE], level)
    estimates <- quantile_estimates(rep(names(columns), length(rows)), quantiles)
    new_data_frame(list(
      row = rep(rows, each = length(columns)), term = estimates$parameter,
      estimate = estimates$centre, std.error = estimates$spread, conf.low = estimates$lower,
      conf.high = estimates$upper
    ))
  }))
  with_keys(take_rows(keys, rows$row), as.list(rows)[-1L])
}

# function(rows, states) that gives a data frame of parameters: those states for one row of `keys`
# after another. Each new level has the same effects wherever it occurs.
group_sampler <- function(fit, keys) {
  design <- regression_design(fit$recipes, keys)
  states <- fit$states
  count <- length(design$varying$owner)
  labels <- union(states$levels, design$level)
  new_levels <- length(labels) - length(states$levels)
  if (new_levels > 0L) {
    seed <- hashed_seed(coef(fit))
    states$effects <- rbind(
      states$effects, with_seed(seed, new_effects(states$root, count, new_levels))
    )
  }
  cluster <- match(design$level, labels)
  function(rows, chosen) {
    columns <- lapply(seq_len(nrow(fit$predictors)), function(k) {
      own <- design$fixed$owner == k
      values <- design$offsets[rows, k] +
        design$fixed$values[rows, own, drop = FALSE] %*%
          states$coefficients[own, chosen, drop = FALSE]
      for (a in which(design$varying$owner == k)) {
        effects <- states$effects[(cluster[rows] - 1L) * count + a, chosen, drop = FALSE]
        values <- values + design$varying$values[rows, a] * effects
      }
      link_values(c(t(values)), fit$predictors, k)
    })
    new_data_frame(stats::setNames(columns, fit$predictors$name))
  }
}

new_effects <- function(roots, count, levels) {
  matrix(vapply(matrix_columns(roots), function(root) {
    c(matrix(root, count) %*% matrix(stats::rnorm(count * levels), count))
  }, double(count * levels)), count * levels)
}

#' @rdname regression-fits
#' @export
simulate.sanov_regression <- function(object, nsim = 1, seed = NULL, ...) {
  check_dots_empty(...)
  n <- ceiling(object$samples$n)
  check_simulation_size(nsim, sum(n))
  model <- without_formulas(object$model)
  if (model$order > 0L || length(variable_names(support_points(model))) > 1L) {
    abort_sanov(c(
      "Only independent observations of one variable can be simulated from a fit with formulas.",
      i = "Give a group's parameters from {.fn predict} to the {.fn simulate} method of a model."
    ))
  }
  keys <- take_rows(sketch_keys(object$data), which(n > 0))
  n <- n[n > 0]
  draw <- group_sampler(object, keys)
  with_recorded_seed(seed, {
    chosen <- sample.int(ncol(object$states$coefficients), nsim, replace = TRUE)
    sets <- lapply(
      seq_along(n), function(row) draw_samples(model, draw(row, chosen), n[[row]], NULL)
    )
    columns <- stats::setNames(.mapply(c, sets, NULL), paste0("sim_", seq_len(nsim)))
    with_keys(take_rows(keys, rep(seq_along(n), n)), columns)
  })
}
