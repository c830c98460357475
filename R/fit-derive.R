# The posterior of what `derive` gives.

# How many points stand for it: for a function, for a name, and for a name that needs a user's
# density to be integrated at each.
derived_sizes <- c(2^15, 2^13, 2^9)

# A quantity may have no value on this share of the posterior, as a t's mean has none at few degrees
# of freedom. Its quantiles are then those of the rest.
most_undefined <- 0.01

# A scale is tried at this many times its posterior's, and at as small a share.
far_factor <- 1e3

derived_size <- function(derive, model) {
  derived_sizes[[if (!is.character(derive) || is_long_run(derive)) {
    1L
  } else {
    2L + (model$kind == "function")
  }]]
}

# For each quantity, its points as estimate_table() takes them.
derived_points <- function(derive, fit) {
  if (is.null(derive)) {
    return(list())
  }
  model <- model_near_data(fit)
  points <- posterior_points(fit, derived_size(derive, model))
  columns <- derived_columns(derive, model, points$at)
  derived <- Map(defined_points, columns, names(columns), list(points))
  if (is.null(fit$integral)) {
    return(lapply(derived, c, is_listed = TRUE))
  }
  if (!is_interpolated(fit$integral) || model$kind != "family" && is.character(derive)) {
    return(derived)
  }
  # The nodes go farther than a function need be finite, so here a failure only hides the moments.
  leniently <- function(at) {
    tryCatch(
      suppressWarnings(derived_columns(derive, model, at, FALSE)), sanov_error = function(e) NULL
    )
  }
  at_nodes <- leniently(fit$grid)
  far <- far_values(fit)
  at_far <- if (!is.null(far)) leniently(far)
  for (j in seq_along(derived)) {
    derived[[j]]$nodes <- list(
      value = c(at_nodes[[j]], if (is.null(at_nodes)) NaN), weight = fit$posterior
    )
    derived[[j]]$has_no_mean <- any(is.infinite(at_far[[j]]))
  }
  derived
}

defined_points <- function(column, name, points) {
  is_defined <- !is.na(column)
  lost <- sum(points$weight[!is_defined])
  if (lost > most_undefined) {
    abort_sanov(c(
      "The model has no {.field {name}} on {round(100 * lost)}% of the posterior, as at
       {describe_row(points$at, which.min(is_defined))}.",
      i = "Its tails may be too heavy. Ask for {.val median} or a percentile."
    ))
  }
  list(
    value = column[is_defined], weight = points$weight[is_defined] / (1 - lost),
    has_no_mean = lost > 0
  )
}

# A continuous model's likelihood falls only as a power of its scales and shapes. So if they are
# unbounded, a quantity that overflows far along one has no posterior mean. A lognormal's mean is
# so.
far_values <- function(fit) {
  ranges <- continuous_parameters(fit$model)
  names <- names(ranges)[vapply(ranges, function(range) is_open(range) && range$lower == 0, NA)]
  if (length(names) == 0L || !is_dense(support_points(fit$model))) {
    return(NULL)
  }
  at <- take_rows(fit$grid, rep(which.max(fit$posterior), 2L * length(names)))
  for (j in seq_along(names)) {
    at[[names[[j]]]][2L * j - 0:1] <- at[[names[[j]]]][[2L * j]] * far_factor^c(1, -1)
  }
  at
}

# A list with a vector for each quantity, over the rows of `grid`.
derived_columns <- function(derive, model, grid, is_finite = TRUE) {
  if (is.null(derive)) {
    return(list())
  }
  check_derive(derive, model)
  if (is_long_run(derive)) {
    return(long_run_columns(derive, model$space, t(model_probabilities(model, grid))))
  }
  if (is.character(derive)) {
    return(quantity_columns(derive, model, grid))
  }
  result <- evaluate_at_parameters(derive, model, grid, "derive")
  columns <- if (is.matrix(result)) matrix_columns(result) else result
  if (!is.list(columns)) {
    columns <- list(columns)
  }
  unnamed <- rlang::names2(columns) == ""
  names(columns)[unnamed] <- paste0("derived", if (length(columns) > 1) which(unnamed))
  Map(check_derived, columns, names(columns), list(grid), is_finite)
}

check_derived <- function(column, name, grid, is_finite) {
  if (!(is.numeric(column) || is.logical(column)) || length(column) != nrow(grid)) {
    abort_sanov(c(
      "{.arg derive} must return a number for each of the {nrow(grid)} value{?s} that it is given.",
      x = "{.field {name}} is {describe_value(column)}.",
      i = "Return several quantities with {.fn list} or {.fn cbind}."
    ))
  }
  bad <- which(is_finite & !is.finite(column))
  if (length(bad) > 0) {
    abort_sanov(c(
      "{.arg derive} must be finite wherever the posterior is positive.",
      x = "{.field {name}} is {column[bad[1]]} for {describe_row(grid, bad[1])}.",
      i = "Leave that value out of the grid, or give it no prior weight."
    ))
  }
  as.double(column)
}

# The named list of a model's `parameters`, and then that of what was `derived`.
beside_derived <- function(parameters, derived, derive, model) {
  if (is.character(derive)) {
    names(parameters) <- names_beside(names(parameters), derive, model)
    parameters <- parameters[!is.na(names(parameters))]
  }
  c(parameters, derived)
}
