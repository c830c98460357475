#' An unknown family
#'
#' One of several families, each with its own parameters. A fit gives the probability of each, and
#' the posterior of the data's `mean`, `sd` and `median`, averaged over them.
#'
#' A family that cannot give the data, as a lognormal cannot give a negative mean, has probability
#' zero, and the fit says so. The others share one prior: see [families]. Unless all of them are on
#' the whole line, that prior takes the median to be positive. So use [model_normal()] for changes
#' and other values that may lie on either side of zero.
#'
#' Scores often have a minimum of zero or tied quartiles. If a [reported_summary()] has those and no
#' `digits`, its extremes and quantiles are read as rounded to the last decimal that they show.
#'
#' @param ... Two or more models from the built-in [families], which may be named. Either all leave
#'   out their parameters, or all give them finite ranges. With none: the normal, lognormal, gamma,
#'   Weibull and log-logistic.
#' @param weights `NULL` for equal prior probabilities, or a numeric vector with one for each model.
#' @returns A model for [sanov()] and [sanov_each()]. See [average-fits] for its fits.
#' @examples
#' sanov(model_average(), reported_summary(n = 61, q1 = 7, median = 11, q3 = 17, digits = 0))
#' @export
model_average <- function(..., weights = NULL) {
  if (...length() > 0L) {
    return(new_average(list(...), weights))
  }
  model <- usual_average()
  model$weights <- model_weights(weights, names(model$members), "weights")
  model
}

# It is built once, since that takes longer than a fit.
usual_average <- local({
  model <- NULL
  function() {
    if (is.null(model)) {
      families <- list(
        model_normal(), model_lognormal(), model_gamma(), model_weibull(), model_loglogistic()
      )
      model <<- new_average(families, NULL)
    }
    model
  }
})

new_average <- function(members, weights) {
  if (length(members) == 1L) {
    abort_sanov("{.arg ...} must hold two or more models, or none.")
  }
  for (member in members) {
    check_model(member, "...")
    check_no_formulas(member, "...")
    check_has_quantities("mean", member)
  }
  labels <- rlang::names2(members)
  labels[labels == ""] <- vapply(members[labels == ""], `[[`, "", "name")
  names(members) <- make.unique(labels, sep = " ")
  model <- new_model(
    "average", paste("Average of", toString(names(members))), new_space(new_range(-Inf, Inf)),
    list(grid = new_data_frame(list(), 1L), fixed = list()),
    members = members, shared_members = shared_members(members),
    weights = model_weights(weights, names(members), "weights")
  )
  class(model) <- c("sanov_average_model", class(model))
  model
}

shared_members <- function(members) {
  with_shared_prior(members, vapply(members, has_improper_prior, NA, NULL))
}

is_average <- function(x) {
  inherits(x, c("sanov_average_model", "sanov_average"))
}

model_weights <- function(weights, names, arg) {
  if (is.null(weights)) {
    return(rep(1 / length(names), length(names)))
  }
  check_non_negative(weights, arg)
  if (length(weights) != length(names) || !any(weights > 0) ||
        !(is.null(names(weights)) || setequal(names(weights), names))) {
    abort_argument(
      weights, "a weight for each model, not all zero", arg,
      paste0("The models are ", format_values(names), ".")
    )
  }
  normalised(log(as.vector(if (is.null(names(weights))) weights else weights[names])))
}

#' @export
print.sanov_average_model <- function(x, ...) {
  writeLines(c(
    "<sanov model> One of these families, for independent data",
    paste0("  ", names(x$members), ": prior probability ", format(x$weights, digits = 3))
  ))
  invisible(x)
}
