#' Use the fit of a model with formulas
#'
#' The terms of such a fit are named after their parameter: `"meanlog.(Intercept)"` and
#' `"meanlog.armtreated"` for coefficients, `"meanlog.sd_study.armtreated"` for the SD of an effect
#' between studies, and `"meanlog.cor_study.(Intercept).armtreated"` for a correlation. These are on
#' the scale of the link. A shared parameter keeps its own name and scale.
#'
#' `print()`, `summary()`, `coef()`, `vcov()`, `confint()`, `quantile()`, `tidy()`, `glance()` and
#' `posterior::as_draws_df()` work on the terms, and `as.data.frame()` gives their draws. There,
#' `derive` may be a function of the terms, by name. `update()` takes more groups as a table, more
#' rows, or another `model`. `plot()` draws the terms' intervals, and `plot(type = "forest")` those
#' of the groups. There is no evidence and no test of fit: [sanov_each()] tests the family in each
#' group.
#'
#' `predict()` gives each group's own parameters, shrunken towards those of the others. In
#' `newdata`, a level of the grouping factor that is new, `NA` or left out stands for a new group,
#' whose effects are drawn afresh.
#'
#' @param object A fit of a model with [formulas].
#' @param newdata `NULL` for the groups that were fitted, or a data frame of keys.
#' @param derive `NULL`, or other quantities to estimate. For `predict()` these are names or a
#'   function of a group's parameters, as in [summary.sanov_fit()].
#' @param level A number between 0 and 1: the mass of the credible intervals.
#' @param nsim,seed As in [stats::simulate()].
#' @param ... Must be empty.
#' @returns `predict()` gives a data frame with the keys and, for each parameter that has a formula
#'   and each derived quantity, its `term`, its posterior median `estimate`, `std.error`, `conf.low`
#'   and `conf.high`. `simulate()` gives the keys of each observation, and a column for each
#'   simulation, for independent data of one variable.
#' @examples
#' sprays <- sketch(InsectSprays, column = "count", by = "spray")
#' set.seed(1)
#' fit <- sanov(model_poisson(lambda = ~ (1 | spray)), sprays)
#' predict(fit)
#' predict(fit, data.frame(spray = "new"))
#' plot(fit, type = "forest")
#' @name regression-fits
NULL

#' @rdname regression-fits
#' @export
summary.sanov_regression <- function(object, derive = NULL, level = 0.95, ...) {
  check_dots_empty(...)
  estimates <- regression_estimates(object, derive, level)
  summary <- c(
    unclass(object)[c("sampling", "error", "rough_groups", "correction")],
    list(
      estimates = estimates[summary_columns], model = object$model, n = object$samples$n,
      levels = length(object$states$levels), grouping = object$recipes$grouping, level = level
    )
  )
  structure(summary, class = "summary.sanov_regression")
}

# As fit_estimates().
regression_estimates <- function(fit, derive, level) {
  columns <- c(fit$grid, derived_terms(fit, derive, fit$grid))
  quantiles <- draw_quantiles(do.call(cbind, unname(columns)), level)
  moments <- list(
    mean = vapply(columns, mean, 0, USE.NAMES = FALSE),
    sd = vapply(columns, stats::sd, 0, USE.NAMES = FALSE), median = quantiles[1L, ]
  )
  new_data_frame(c(quantile_estimates(names(columns), quantiles), moments))
}

draw_quantiles <- function(draws, level) {
  apply(draws, 2L, stats::quantile, estimate_probs(level)[1:5], names = FALSE)
}

derived_terms <- function(fit, derive, draws) {
  if (is.character(derive)) {
    abort_sanov(c(
      "Each group has its own {.val {derive}}, so the fit as a whole has none.",
      i = "Use {.code predict(fit, derive = )}, or give a function of the terms."
    ))
  }
  derived_columns(derive, list(grid = fit$grid, kind = "function"), draws)
}

#' @export
print.summary.sanov_regression <- function(x, digits = 3, ...) {
  check_number(digits, min = 1, max = 15, whole = TRUE)
  ranges <- Filter(function(range) !is.null(range$formula), continuous_parameters(x$model))
  links <- link_names[predictor_table(x$model)$link[match(names(ranges), names(x$model$grid))]]
  left <- ifelse(links == "identity", names(ranges), sprintf("%s(%s)", links, names(ranges)))
  writeLines(c(
    paste0("<sanov_fit> regression", if (x$correction == "none") ", uncorrected"),
    paste("Model:", x$model$name),
    paste("      ", left, vapply(ranges, format, "")),
    "Prior: weak, in the data's units: see ?formulas",
    paste0(
      "Data:  ", count_of(sum(x$n), if (x$model$order == 0L) "observation" else "transition"),
      " in ", count_of(sum(x$n > 0), "group"),
      if (x$levels > 0L) {
        paste0(", and ", count_of(x$levels, "level"), " of ", deparse1(x$grouping[[2L]]))
      }
    ),
    "The model could not be tested: sanov_each() tests its family in each group",
    sprintf(
      "Sampling: effective sample size %s, R-hat %.3f, error of a log likelihood %s",
      format_count(round(x$sampling$size)), x$sampling$r_hat, format(max(x$error, 1e-6), digits = 1)
    ),
    ""
  ))
  print(format_estimates(x$estimates, x$level, digits), quote = FALSE, right = TRUE)
  if (x$rough_groups > 0) {
    writeLines(c("", paste0(
      "! The likelihood is rough in ", count_of(x$rough_groups, "group"),
      ": fit one alone to see why."
    )))
  }
  invisible(x)
}

#' @export
coef.sanov_regression <- function(object, complete = TRUE, ...) {
  check_dots_empty(...)
  colMeans(object$grid)
}

#' @export
vcov.sanov_regression <- function(object, complete = TRUE, ...) {
  check_dots_empty(...)
  stats::cov(object$grid)
}

#' @export
as.data.frame.sanov_regression <- function(x, row.names = NULL, # nolint: object_name_linter.
                                           optional = FALSE, ...) {
  new_data_frame(c(x$grid, list(posterior = x$posterior)))
}

#' @export
update.sanov_regression <- function(object, x = NULL, ..., model = object$model,
                                    correction = object$correction, control = object$control) {
  data <- object$data
  if (is.null(x) || is_table(x)) {
    check_dots_empty(...)
  }
  if (!is.null(x)) {
    data <- if (!is_table(x)) {
      update(data, x, ...)
    } else if (is_column_table(data) && is_column_table(x)) {
      merge(data, x)
    } else {
      new_table(c(data, x), bind_keys(list(sketch_keys(data), sketch_keys(x))))
    }
  }
  sanov(model, data, NULL, correction, control)
}

# At most `ndraws` of the sampler's draws, evenly from each chain, as the posterior package has
# them.
regression_draws_df <- function(fit, ndraws, derive) {
  chains <- fit$sampling$chains
  drawn <- take_rows(fit$grid, rows_of_chains(nrow(fit$grid), chains, ndraws))
  chain <- list(.chain = rep(seq_len(chains), each = nrow(drawn) / chains))
  posterior::as_draws_df(new_data_frame(c(drawn, derived_terms(fit, derive, drawn), chain)))
}

check_not_regression <- function(fit, what) {
  if (is_regression(fit)) {
    abort_sanov(c(
      "A fit with formulas has no {what}.",
      i = "{.fn sanov_each} tests the family in each group, and {.fn confint} judges a term."
    ))
  }
}
