#' Estimates from a fit
#'
#' `coef()` and `vcov()` give the posterior mean and covariance, `quantile()` the quantiles of each
#' marginal posterior, and `confint()` equal-tailed credible intervals. The quantiles of a parameter
#' on a grid are grid values, so that an interval holds at least `level` of the mass. Those of a
#' [continuous()] parameter are interpolated between the nodes.
#' Label-valued parameters are left out: [summary.sanov_fit()] gives their probabilities. Where the
#' far tail sets a mean or a variance, `coef()` gives the median and `vcov()` gives `NA`, with a
#' warning.
#'
#' @param object,x A fit from [sanov()].
#' @param parm Names or positions of numeric parameters; all of them by default. Negative positions
#'   leave parameters out.
#' @param complete `TRUE` or `FALSE`, as in [stats::vcov()]. It makes no difference, since no
#'   parameter of a posterior is aliased.
#' @param level A number between 0 and 1: the mass that an interval holds.
#' @param probs A numeric vector of probabilities.
#' @param ... Must be empty.
#' @return `coef()`: a named vector. `vcov()`, `confint()` and `quantile()`: a matrix with a row for
#'   each parameter. `nobs()`: the number of observations, or of transitions, in all samples.
#' @examples
#' model <- model_normal(
#'   mean = seq(-1, 3, by = 0.05), sd = seq(1, 4, by = 0.05), support = seq(-15, 15, by = 0.25)
#' )
#' fit <- sanov(model, reported(statistic(function(x) cbind(x, x^2)), n = 60, value = c(1, 5)))
#' coef(fit)
#' vcov(fit)
#' confint(fit, "sd", level = 0.9)
#' quantile(fit, 0.5)
#' nobs(fit)
#' @export
coef.sanov_fit <- function(object, complete = TRUE, ...) {
  check_dots_empty(...)
  check_flag(complete)
  estimates <- fit_estimates(object, NULL, 0.5)
  lacking <- is.na(estimates$mean)
  warn_of_tails(estimates$parameter[lacking], "mean", "this is the median")
  stats::setNames(ifelse(lacking, estimates$median, estimates$mean) + 0, estimates$parameter)
}

#' @rdname coef.sanov_fit
#' @export
vcov.sanov_fit <- function(object, complete = TRUE, ...) {
  check_dots_empty(...)
  check_flag(complete)
  covariance <- node_covariance(object)
  lacking <- is.na(fit_estimates(object, NULL, 0.5)$sd)
  warn_of_tails(rownames(covariance)[lacking], "variance", "it is NA")
  covariance[lacking, ] <- covariance[, lacking] <- NA
  covariance
}

node_means <- function(fit) {
  vapply(numeric_grid(fit), posterior_mean, 0, weight = fit$posterior)
}

node_covariance <- function(fit) {
  crossprod(sweep(data.matrix(numeric_grid(fit)), 2, node_means(fit)) * sqrt(fit$posterior))
}

#' @rdname coef.sanov_fit
#' @export
confint.sanov_fit <- function(object, parm, level = 0.95, ...) {
  check_dots_empty(...)
  probs <- interval_tails(level)
  names <- parameter_names(object)
  if (!missing(parm)) {
    names <- if (is_exclusion(parm, names)) names[parm] else match_parameters(parm, names, "parm")
  }
  # The labels of stats::confint(), by which callers pick the columns.
  labels <- paste(format.default(100 * probs, trim = TRUE, scientific = FALSE, digits = 3), "%")
  quantile_table(fit_quantiles(object, names, probs), labels)
}

#' @rdname coef.sanov_fit
#' @export
quantile.sanov_fit <- function(x, probs = c(0.025, 0.25, 0.5, 0.75, 0.975), ...) {
  check_dots_empty(...)
  check_ranges(list(probs = probs), c(probs = "probability"))
  quantile_table(fit_quantiles(x, parameter_names(x), probs), percent_labels(probs, "%"))
}

#' @rdname coef.sanov_fit
#' @export
nobs.sanov_fit <- function(object, ...) {
  sum(object$samples$n)
}

#' The posterior as a table
#'
#' @param x A fit from [sanov()].
#' @param row.names,optional,... Ignored.
#' @return A data frame with a row for each value of the grid, in its order. It has a column for
#'   each free parameter, then:
#'   * `divergence`: the least relative entropy `D`; for several samples, its mean weighted by size;
#'   * `prior` and `posterior`: probabilities, each summing to one;
#'   * `status`: `"optimal"`; `"boundary"` if the data force some probabilities to zero; or
#'     `"infeasible"` if the data are impossible, where `D` is `Inf`.
#'
#'   With [continuous()] parameters the rows are weighted nodes, placed only where the posterior has
#'   mass. A node's `prior` is the prior density times the volume that the node stands for, so
#'   `posterior` is still proportional to `prior` times the likelihood, and a sum weighted by it is
#'   an expectation. Use [quantile.sanov_fit()] for quantiles.
#' @examples
#' fit <- sanov(model_binomial(size = 4, prob = 1:4 / 5), c(1, 3, 2, 2, 4))
#' as.data.frame(fit)
#' @export
as.data.frame.sanov_fit <- function(x, row.names = NULL, # nolint: object_name_linter.
                                    optional = FALSE, ...) {
  new_data_frame(c(x$grid, list(
    divergence = x$divergence,
    prior = x$prior,
    posterior = x$posterior,
    status = status_names[x$status]
  )))
}

parameter_names <- function(fit) {
  if (is_transition_fit(fit)) transition_names(fit$model$space) else numeric_parameters(fit$grid)
}

numeric_grid <- function(fit) {
  new_data_frame(unclass(fit$grid)[numeric_parameters(fit$grid)], length(fit$posterior))
}

# A list with the quantiles of each named parameter. Nodes are exact for one on a grid.
fit_quantiles <- function(fit, names, probs, positions = quantile_positions(fit$integral, probs)) {
  if (is_transition_fit(fit)) {
    quantiles <- transition_quantiles(fit, probs, match(names, parameter_names(fit)))
    return(stats::setNames(matrix_columns(t(quantiles)), names))
  }
  if (is_regression(fit)) {
    return(lapply(fit$grid[names], stats::quantile, probs, names = FALSE))
  }
  ranges <- continuous_parameters(fit$model)
  axes <- match(names, names(ranges))
  for_axis <- function(i) {
    if (is.na(axes[[i]])) {
      posterior_quantiles(marginal(.subset2(fit$grid, names[[i]]), fit$posterior), probs)
    } else {
      range_values(ranges[[axes[[i]]]], positions[, axes[[i]]])
    }
  }
  lapply(`names<-`(seq_along(names), names), for_axis)
}

# Each parameter's posterior, as a list of `value` and `weight`. The `positions` in the ranges have
# equal weights.
marginal_points <- function(fit, positions) {
  ranges <- continuous_parameters(fit$model)
  marginals <- lapply(fit$grid[!names(fit$grid) %in% names(ranges)], marginal, fit$posterior)
  for (j in seq_along(ranges)) {
    value <- range_values(ranges[[j]], positions[, j])
    marginals[[names(ranges)[[j]]]] <- list(value = value, weight = normalised(0 * value))
  }
  marginals
}

posterior_quantiles <- function(points, probs) {
  sorted <- order(points$value, method = "radix")
  sorted <- sorted[points$weight[sorted] > 0]
  below <- cumsum(points$weight[sorted])
  # The slack stops rounding in the sum from pushing an exact tie to the next value.
  index <- findInterval(probs * (1 - 1e-12), below, left.open = TRUE) + 1
  index[probs == 1] <- length(below)
  as.double(points$value[sorted[pmin(index, length(below))]])
}

quantile_table <- function(quantiles, labels) {
  matrix(
    as.double(unlist(quantiles, use.names = FALSE)), length(quantiles), length(labels),
    byrow = TRUE, dimnames = list(names(quantiles), labels)
  )
}

interval_tails <- function(level) {
  check_number(level, min = 0, max = 1)
  c(1 - level, 1 + level) / 2
}

percent_labels <- function(probs, suffix) {
  paste0(signif(100 * probs, 6), suffix, recycle0 = TRUE)
}

is_exclusion <- function(chosen, available) {
  check_length(chosen, "parm")
  is.numeric(chosen) && all(-chosen %in% seq_along(available))
}

match_parameters <- function(chosen, available, arg) {
  check_length(chosen, arg)
  index <- match(chosen, if (is.numeric(chosen)) seq_along(available) else available)
  if (length(index) == 0 || anyNA(index)) {
    abort_sanov(c(
      "{.arg {arg}} must name parameters of the fit, not {.code {deparse1(chosen)}}.",
      i = if (length(available) > 0) "Choose from {.val {available}}." else "None can be chosen."
    ))
  }
  available[index]
}
