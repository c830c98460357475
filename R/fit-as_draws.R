#' Draws from a fit
#'
#' Methods for the verbs of the posterior package, whose draws bayesplot takes. They appear when
#' posterior is loaded.
#'
#' A fit has one set of draws for each `ndraws` and `seed`, as if it had stored them. Every verb
#' sees that set, so variables that are extracted one at a time keep their joint distribution. The
#' session's random numbers are neither used nor changed.
#'
#' Fits with different posteriors have independent draws, even under one `seed`, so their draws can
#' be subtracted to compare groups. Two groups with exactly the same data make the same fit: give
#' each its own `seed`.
#'
#' @param x,.x A fit from [sanov()].
#' @param ndraws A whole number: how many draws.
#' @param seed `NULL`, or a whole number that picks another set of draws.
#' @inheritParams summary.sanov_fit
#' @param variable A string: the name of a parameter or of a derived quantity.
#' @param ... Passed on by `summarise_draws()` and the `extract_variable` methods. The others ignore
#'   it.
#' @return Independent, unweighted draws from the posterior, as one chain, in the format that the
#'   verb names; `as_draws()` gives a `draws_df`. A parameter whose values are strings is given by
#'   their positions, and a logical one as 0 and 1. `summarise_draws()` gives their summary.
#' @examples
#' model <- model_gamma(shape = continuous(0.1, 20), rate = continuous(0.01, 5))
#' fit <- sanov(model, reported_summary(n = 50, mean = 10, sd = 4))
#' if (requireNamespace("posterior", quietly = TRUE)) {
#'   print(posterior::as_draws_df(fit, ndraws = 100, seed = 1))
#'   cor(posterior::extract_variable(fit, "shape"), posterior::extract_variable(fit, "rate"))
#' }
#' @name as_draws.sanov_fit
NULL

# posterior's default methods call as_draws() with no arguments, so each verb needs its own.
# nolint start: object_name_linter, object_length_linter.

#' @rdname as_draws.sanov_fit
#' @exportS3Method posterior::as_draws
as_draws.sanov_fit <- function(x, ndraws = 4000, seed = NULL, derive = NULL, ...) {
  fit_draws(x, ndraws, seed, derive)
}

#' @rdname as_draws.sanov_fit
#' @exportS3Method posterior::as_draws_df
as_draws_df.sanov_fit <- function(x, ndraws = 4000, seed = NULL, derive = NULL, ...) {
  posterior::as_draws_df(fit_draws(x, ndraws, seed, derive))
}

#' @rdname as_draws.sanov_fit
#' @exportS3Method posterior::as_draws_array
as_draws_array.sanov_fit <- function(x, ndraws = 4000, seed = NULL, derive = NULL, ...) {
  posterior::as_draws_array(fit_draws(x, ndraws, seed, derive))
}

#' @rdname as_draws.sanov_fit
#' @exportS3Method posterior::as_draws_matrix
as_draws_matrix.sanov_fit <- function(x, ndraws = 4000, seed = NULL, derive = NULL, ...) {
  posterior::as_draws_matrix(fit_draws(x, ndraws, seed, derive))
}

#' @rdname as_draws.sanov_fit
#' @exportS3Method posterior::as_draws_list
as_draws_list.sanov_fit <- function(x, ndraws = 4000, seed = NULL, derive = NULL, ...) {
  posterior::as_draws_list(fit_draws(x, ndraws, seed, derive))
}

#' @rdname as_draws.sanov_fit
#' @exportS3Method posterior::as_draws_rvars
as_draws_rvars.sanov_fit <- function(x, ndraws = 4000, seed = NULL, derive = NULL, ...) {
  posterior::as_draws_rvars(fit_draws(x, ndraws, seed, derive))
}

#' @rdname as_draws.sanov_fit
#' @exportS3Method posterior::extract_variable
extract_variable.sanov_fit <- function(x, variable, ..., ndraws = 4000, seed = NULL,
                                       derive = NULL) {
  posterior::extract_variable(fit_draws(x, ndraws, seed, derive), variable, ...)
}

#' @rdname as_draws.sanov_fit
#' @exportS3Method posterior::extract_variable_matrix
extract_variable_matrix.sanov_fit <- function(x, variable, ..., ndraws = 4000, seed = NULL,
                                              derive = NULL) {
  posterior::extract_variable_matrix(fit_draws(x, ndraws, seed, derive), variable, ...)
}

#' @rdname as_draws.sanov_fit
#' @exportS3Method posterior::summarise_draws
summarise_draws.sanov_fit <- function(.x, ..., ndraws = 4000, seed = NULL, derive = NULL) {
  posterior::summarise_draws(fit_draws(.x, ndraws, seed, derive), ...)
}

# nolint end

fit_draws <- function(fit, ndraws, seed, derive) {
  check_number(ndraws, min = 1, max = max_draws, whole = TRUE)
  check_seed(seed)
  if (is_transition_fit(fit)) {
    return(transition_draws_df(fit, ndraws, seed, derive))
  }
  if (is_regression(fit)) {
    return(regression_draws_df(fit, ndraws, derive))
  }
  if (is_average(fit)) {
    drawn <- with_seed(
      hashed_seed(c(seed, nobs(fit), coef(fit))), average_draws(fit, ndraws, derive)
    )
    return(posterior::as_draws_df(new_data_frame(drawn)))
  }
  if (ncol(fit$grid) == 0L) {
    abort_sanov(c(
      "There is nothing to draw: the model of {.arg x} has no free parameter.",
      i = "For new data, use {.fn simulate}."
    ))
  }
  drawn <- with_seed(own_seed(fit, seed), posterior_sample(fit, ndraws))
  numbers <- Map(function(values, listed) {
    as.double(if (is.character(values)) match(values, unique(listed)) else values)
  }, drawn, fit$model$grid[names(drawn)])
  derived <- derived_columns(derive, model_near_data(fit), drawn)
  posterior::as_draws_df(new_data_frame(beside_derived(numbers, derived, derive, fit$model)))
}

# With a seed in common, the draws of two fits would rise and fall together, and their difference
# would have too little spread. So the seed is a hash of the posterior's moments.
own_seed <- function(fit, seed) {
  mean_row <- sum(fit$posterior * seq_along(fit$posterior))
  hashed_seed(c(seed, nobs(fit), node_means(fit), node_covariance(fit), mean_row))
}

hashed_seed <- function(figures) {
  digest <- cli::hash_raw_sha256(writeBin(figures, raw(), endian = "little"))
  strtoi(substr(digest, 1L, 7L), 16L)
}
