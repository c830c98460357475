#' Test whether the model fits
#'
#' A posterior only ranks a model's parameter values: it looks the same when all of them are far
#' from the data. `misfit()` tests that distance. Under a true model the deviance `2 n min D` is
#' chi-squared, on as many degrees of freedom as the statistic has components to spare.
#'
#' The minimum is taken over the [continuous()] ranges and, unless the model is a table, between the
#' points of a crossed grid too. The prior plays no part. With forgetting, `n` is the effective
#' size `sum(w)^2 / sum(w^2)` of the discounts `w`. Raw observations of one variable on an infinite
#' support are first counted in bins of equal size; the model is also rejected if the values that
#' suit the observations are far from suiting the bins.
#'
#' Where bins, values or transitions have small expected counts, neighbours are pooled for the test,
#' from the tails inwards, until each pool expects five observations, or more if there are very many
#' pools. Labels are pooled rarest first, and transitions within the state that they leave. A mean
#' beside such counts is left out. The posterior, `estimate` and `divergence` use all that is known.
#'
#' The extremes and quartiles of a [reported_summary()] of ten or more continuous observations are
#' tested by their normal scores, each given the figures on either side; the deviance is the least
#' sum of their squares. A five-number summary thus has three degrees of freedom under a model with
#' two parameters. A mean or SD beside them counts only towards the cautious bound below.
#'
#' The degrees of freedom are the statistic's rank less the parameters that it measures. The rank
#' leaves out constants, repeats and, for a chain, anything of the form `g(to) - g(from)`; known
#' ends add to it where they say which absorbing states were reached. A parameter whose best value
#' is on the edge of its range takes no degree of freedom, and neither does a label.
#'
#' @section When there is no test:
#' The p-value is `NA`, and `reason` says why, if:
#' * the statistic has **no spare components**;
#' * it is known only within **wide bounds**, over a quarter of a standard error (the unknown ends
#'   of many short sequences count as such);
#' * there are **small expected counts** (by Cochran's rule, one below 1 or a fifth below 5), and
#'   too few observations to pool them. For a statistic other than counts, a component's variance
#'   rests on values as rare as that;
#' * a parameter sets the statistic's spread but is not measured, as a normal's SD for means alone;
#' * a **table is coarser than the posterior**, or its values are scattered;
#' * the data are order statistics that are tied, discrete or of fewer than ten observations, or
#'   raw observations that cannot be binned, as censored ones cannot.
#'
#' A model can still be too far from the data for any of this to matter. If a cautious upper bound
#' on the p-value is below 0.001, that bound is given as `p.value`, along with the `reason`.
#'
#' @param fit A fit from [sanov()].
#' @return An `htest`, with the deviance as its `statistic`, the degrees of freedom as its
#'   `parameter`, a `p.value`, and the nearest numeric parameter values as its `estimate`. It also
#'   has the least `divergence`, and the `reason` with a one-word `fault` that names it (both `NULL`
#'   for a valid test). For a list of sketches, `agreement` is a test of the same form of whether
#'   the samples share one parameter value.
#' @seealso [compare_fits()] to weigh models against each other.
#' @examples
#' set.seed(1)
#' bands <- sketch(rcauchy(500), statistic_bins(c(-Inf, -4, -2, -1, 0, 1, 2, 4, Inf)))
#' misfit(sanov(model_normal(continuous(-5, 5), continuous(0.1, 20)), bands))
#' misfit(sanov(model_cauchy(continuous(-5, 5), continuous(0.1, 20)), bands))
#'
#' # Do two sites share one rate?
#' h <- statistic_moments(2)
#' sites <- list(sketch(rpois(300, 4), h), sketch(rpois(300, 5), h))
#' misfit(sanov(model_poisson(continuous(1, 10)), sites))
#' @export
misfit <- function(fit) {
  check_fit(fit)
  check_not_regression(fit, "test of fit")
  name <- written_name(substitute(fit), "the fit")
  fit <- likeliest_fit(fit)
  name <- paste0(name, " (", fit$model$name, ")")
  title <- "Chi-squared test of fit"
  if (all(fit$samples$n == 0)) {
    return(new_test(title, name, 0, 0, "empty"))
  }
  if (is_transition_fit(fit)) {
    return(test_transitions(fit, name))
  }
  fault <- pooling_fault(fit)
  if (!is.null(fault)) {
    return(new_test(title, name, NA_real_, NA_real_, fault))
  }
  if (has_scores(fit)) test_summaries(fit, name, title) else test_samples(fit, name, title)
}

# Why the samples have no test, whatever their values.
pooling_fault <- function(fit) {
  if (has_intervals(fit)) {
    "intervals"
  } else if (length(fit$data) == 1L) {
    NULL
  } else if (any(vapply(fit$data, is_censored_count, NA))) {
    "censored"
  } else if (needs_nodes(fit$model) && !all(are_sketches(fit$data))) {
    "raw"
  }
}

test_samples <- function(fit, name, title, describe = sample_term) {
  samples <- lapply(fit$data, with_test_bins)
  if (needs_bins(fit)) {
    samples <- list(equal_bins(samples[[1L]], fit$model))
    title <- paste0(title, ", in ", length(samples[[1L]]$facts[[1L]]$lower), " bins")
  }
  minimum <- least_deviance(fit, samples, describe)
  if (minimum$best$is_relative) {
    return(new_test(title, name, NA_real_, NA_real_, "raw"))
  }
  shape <- deviance_shape(minimum)
  test <- test_fit(title, name, minimum, shape)
  divergence <- unname(test$statistic) / (2 * sum(minimum$problem$sizes))
  if (any(test$fault == c("sparse", "wide"))) {
    test <- test_pooled(test, fit, samples, describe, minimum, shape)
  }
  test$estimate <- if (shape$rank > 0) unlist(minimum$best$at[numeric_parameters(fit$grid)])
  if (needs_bins(fit) && !is_rejected(test)) {
    test <- test_raw_estimate(test, fit, minimum, shape)
  }
  test$divergence <- divergence
  if (length(shape$samples) > 1L && ncol(fit$grid) > 0L) {
    test$agreement <- test_agreement(name, minimum, shape, separate_deviances(minimum, fit))
  }
  test
}

check_fit <- function(x, arg = rlang::caller_arg(x)) {
  check_required(x, arg)
  check_class(x, "sanov_fit", "a fit from sanov()", arg)
}

written_name <- function(expression, otherwise) {
  text <- if (is.language(expression)) deparse1(expression) else ""
  if (nchar(text) %in% 1:30) text else otherwise
}

# A count in one band was split from the other samples by value, so they are bound to disagree.
is_censored_count <- function(data) {
  inherits(data, "sanov_sketch") && identical(unname(part_kinds(data)), "bins") &&
    length(data$facts[[1L]]$lower) == 1L
}

# Raw observations on an infinite support have a cell each, and so no test of their own.
needs_bins <- function(fit) {
  model <- fit$model
  is_continuous(model$space$support) && model$order == 0L && !any(are_reduced(fit$data))
}

# The distinct `values` of `n` raw observations, in order, and their `counts`.
tally_raw <- function(x, model) {
  data <- read_raw(x, model$space)
  values <- sort(unique(data$steps[[1L]]))
  counts <- core_tabulate(match(data$steps[[1L]], values), length(values), data$weights)
  list(n = data$n, values = values, counts = counts)
}

# As many as Moore advises, each of ten observations or more.
count_bins <- function(n) {
  max(min(ceiling(2 * n^0.4), n %/% 10, 200), 1)
}

# Breaks lie between the values, so that ties stay together.
equal_bins <- function(x, model) {
  data <- tally_raw(x, model)
  values <- data$values
  below <- cumsum(data$counts)
  bins <- count_bins(data$n)
  lasts <- integer()
  for (wanted in data$n * seq_len(bins - 1L) / bins) {
    last <- which.min(abs(below - wanted))
    if (below[[last]] - sum(below[lasts[length(lasts)]]) >= 8 && data$n - below[[last]] >= 8) {
      lasts <- c(lasts, last)
    }
  }
  gaps <- values[lasts + 1L] - values[lasts]
  breaks <- values[lasts] + if (isTRUE(model$space$support$whole)) gaps %/% 2 + 0.5 else gaps / 2
  reported_counts(diff(c(0, below[lasts], data$n)), c(-Inf, breaks, Inf))
}

# Bins hide outliers, which drag the fit itself away. At the estimate from the raw observations the
# bins' deviance is at most chi-squared on their whole rank (Chernoff and Lehmann).
test_raw_estimate <- function(test, fit, binned, shape) {
  at <- least_deviance(fit)$best$at
  deviance <- sum(sample_deviances(binned$problem, at))
  bound <- cautious_bound(deviance, shape$facts, binned, shape)
  if (bound >= false_alarm_rate) {
    return(test)
  }
  test <- new_test(test$method, test$data.name, deviance, shape$rank, "outliers", bound)
  test$estimate <- unlist(at[numeric_parameters(at)])
  test
}

#' @export
print.sanov_test <- function(x, ...) {
  shown <- structure(x[setdiff(names(x), if (!is.null(x$reason)) "p.value")], class = "htest")
  print(shown, ...)
  if (!is.null(x$reason)) {
    verdict <- if (is.na(x$p.value)) {
      "No p-value:"
    } else {
      sprintf(
        "Rejected, with p-value < %s by a cautious bound. There is no exact test:",
        format(max(x$p.value, 1e-16), digits = 2)
      )
    }
    writeLines(c(strwrap(paste(verdict, x$reason)), ""))
  }
  if (!is.null(x$agreement)) {
    print(x$agreement, ...)
  }
  invisible(x)
}
