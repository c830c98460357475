#' Fits of an unknown family
#'
#' A fit of [model_average()] estimates the data's `mean`, `sd` and `median`, whichever family they
#' are from. It has the methods of any fit, with these differences.
#'
#' | To get | Call |
#' |---|---|
#' | The families' probabilities | `summary(fit)$labels$family` |
#' | One family's own fit | `fit$fits$Gamma` |
#' | Other quantities | `summary(fit, derive = "q95")`, or a function of `mean`, `sd` and `median` |
#'
#' A log-logistic's mean can be infinite, so the averaged posterior has no mean or SD. `coef()` and
#' `tidy()` give posterior medians, and `vcov()` is an error. [misfit()] tests the most probable
#' family. Draws have the position of their `family`.
#'
#' @param object,x A fit of [model_average()].
#' @inheritParams predict.sanov_fit
#' @param row.names,optional Ignored.
#' @return As for any fit, except that `as.data.frame()` has weighted points of the three terms, and
#'   `simulate()` gives the `family` of each data set as its attribute `"parameters"`.
#' @examples
#' fit <- sanov(model_average(), reported_summary(n = 101, min = 1.2, median = 9.4, max = 71))
#' summary(fit, derive = "q95")
#' predict(fit, interval = "prediction")
#' @name average-fits
NULL

#' @export
summary.sanov_average <- function(object, derive = NULL, level = 0.95, ...) {
  check_dots_empty(...)
  summarise_average(object, derive, level, printed_test(likeliest_fit(object)))
}

summarise_average <- function(fit, derive, level, test) {
  best <- likeliest_fit(fit)
  estimates <- average_estimates(fit, derive, level)
  summary <- list(
    estimates = estimates[summary_columns], stable = unclass(estimates)[c("centre", "spread")],
    labels = list(family = fit$probability),
    divergence = min(best$divergence),
    is_relative = has_relative_divergence(best) || has_histogram(best),
    n = fit$samples$n, missing = count_dropped(best), disagree = samples_disagree(test),
    untested = why_untested(test), notes = average_notes(fit, test), model = fit$model$name,
    prior = describe_prior(best$model, NULL), order = 0L, correction = fit$correction, level = level
  )
  structure(summary, class = "summary.sanov_fit")
}

#' @export
coef.sanov_average <- function(object, ...) {
  estimates <- average_estimates(object, NULL, 0.5)
  stats::setNames(estimates$median, estimates$parameter)
}

#' @export
vcov.sanov_average <- function(object, ...) {
  abort_sanov(c(
    "An average of families has no posterior covariance: its far tails would set it.",
    i = "Use {.fn confint}, or the {.field std.error} of {.fn tidy}."
  ))
}

#' @rdname average-fits
#' @export
as.data.frame.sanov_average <- function(x, row.names = NULL, # nolint: object_name_linter.
                                        optional = FALSE, ...) {
  new_data_frame(c(x$grid, list(posterior = x$posterior)))
}

#' @rdname average-fits
#' @export
predict.sanov_average <- function(object, x = NULL, interval = "none", level = 0.95, ...) {
  check_dots_empty(...)
  check_choice(interval, c("none", "credible", "prediction"))
  tails <- interval_tails(level)
  if (interval == "prediction") {
    if (!is.null(x)) {
      abort_argument(x, "NULL for a prediction interval", "x")
    }
    return(average_prediction(object, c(0.5, tails)))
  }
  if (is.null(x)) {
    best <- likeliest_fit(object)
    x <- if (needs_nodes(best$model)) {
      as.vector(predictive_points(best))
    } else {
      support_points(best$model)
    }
  }
  mixture <- stats::setNames(average_density(object, x), point_labels(x))
  if (interval == "none") {
    return(mixture)
  }
  members <- member_points(object, mixed_values[[1L]])
  values <- do.call(
    cbind, lapply(members, function(own) exp(model_log_density(own$model, x, own$at)))
  )
  weight <- unlist(lapply(members, `[[`, "weight"))
  bounds <- apply(
    values, 1L, function(value) posterior_quantiles(list(value = value, weight = weight), tails)
  )
  new_data_frame(
    list(x = x, probability = unname(mixture), lower = bounds[1L, ], upper = bounds[2L, ])
  )
}

average_density <- function(fit, x) {
  Reduce(
    `+`,
    lapply(
      member_shares(fit, 1L), function(share) share$weight * unname(predictive_at(share$fit, x))
    )
  )
}

# For each family of any fit: its `model`, and parameter values `at` with their `weight`.
member_points <- function(fit, size) {
  lapply(member_shares(fit, size), function(share) {
    points <- thinned_points(share$fit, share$size)
    list(model = model_near_data(share$fit), at = points$at, weight = share$weight * points$weight)
  })
}

# Each quantile of the mixture lies among those of its families.
average_prediction <- function(fit, probs) {
  members <- member_points(fit, mixed_values[[1L]])
  below <- function(x) {
    sum(vapply(members, function(own) {
      thetas <- model_thetas(own$model, own$at, check = FALSE)
      sum(own$weight * exp(core_log_masses(core_family(own$model), -Inf, x, thetas)))
    }, 0))
  }
  own <- vapply(
    members, function(own) mixture_quantiles(own$model, 1L, own$at, own$weight, probs), probs
  )
  is_dense <- is_dense(support_points(members[[1L]]$model))
  quantiles <- vapply(seq_along(probs), function(i) {
    ends <- range(own[i, ])
    excess <- function(x) below(x) - probs[[i]]
    if (excess(ends[[1L]]) >= 0 || excess(ends[[2L]]) <= 0) {
      return(ends[[1L + (excess(ends[[1L]]) < 0)]])
    }
    root <- stats::uniroot(excess, ends, tol = 1e-6 * diff(ends))$root
    if (is_dense) root else signif(root, 5L)
  }, 0)
  new_data_frame(list(median = quantiles[[1L]], lower = quantiles[[2L]], upper = quantiles[[3L]]))
}

#' @rdname average-fits
#' @export
simulate.sanov_average <- function(object, nsim = 1, seed = NULL, n = ceiling(nobs(object)), ...) {
  check_dots_empty(...)
  check_simulation_size(nsim, n)
  with_recorded_seed(seed, {
    sample <- average_sample(object, nsim)
    sets <- Map(
      function(member, at) draw_samples(member$model, at, n, NULL), sample$members, sample$at
    )
    sets <- in_drawn_order(do.call(c, unname(sets)), sample)
    family <- names(object$probability)[sample$family]
    with_parameters(collect_samples(sets), new_data_frame(list(family = family)))
  })
}
