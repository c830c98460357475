#' Summarise a fit
#'
#' Gives the posterior mean, standard deviation, median and credible interval of each numeric
#' parameter, and the probability of each label. Printing a fit prints its summary.
#'
#' @section Notes:
#' If [misfit()] gives no p-value, a line above the estimates says that the model could not be
#' tested, and why. Under the estimates, a note says when:
#' * **the model misfits**: [misfit()] gives a p-value below 0.001;
#' * **ties may be what it misfits**: the model is continuous, but one value of the raw observations
#'   is common enough to fill a bin of the test;
#' * **the posterior lies outside a design**: most of a parameter's mass is beyond the values that a
#'   [statistic_design()] of the same model was made for;
#' * **the samples disagree**: by the same standard, a list of sketches fits better with a parameter
#'   value for each sample;
#' * **mass reaches an edge of the grid or range**, which may then be cutting the posterior off,
#'   unless the family has no values beyond it;
#' * **mass sits on one grid point**, so that the grid is too coarse to show the spread;
#' * **the posterior has separate modes**, which a mean and an interval describe badly;
#' * **a chain's sequences are taken to be long**: a finite chain's sketch has several sequences but
#'   not their lengths, or the chain mixes slowly and has too many states and steps to follow;
#' * **the likelihood is rough**: the sums turn on rare values and have too many totals to add up,
#'   the sample is tiny and its sums have no closed form, or a chain's sums are only bounded;
#' * **the data say nothing** about a parameter.
#'
#' @param object,x A fit from [sanov()].
#' @param derive `NULL`, or a vectorised function of some or all of the parameters, by name. It
#'   returns a numeric or logical vector, or a named list, data frame or matrix of several. Each is
#'   summarised like a parameter; the mean of a logical is its posterior probability. For a chain on
#'   points it may be the strings `"stationary"`, for the long-run share of each state, or
#'   `"absorption"`, for the chance of ending in each closed set of states from each other state.
#' @inheritParams coef.sanov_fit
#' @param digits A whole number: the fewest significant digits to print.
#' @return A `summary.sanov_fit`: a list with `estimates` (a data frame with columns `parameter`,
#'   `mean`, `sd`, `median`, `lower` and `upper`), `labels` (a named vector of probabilities for
#'   each label-valued parameter), `divergence` (the least on the grid), `is_relative` (`TRUE` for
#'   raw continuous data, whose [divergence()] is measured from the best value), `n` (the size of
#'   each sample), `missing` (how many `NA` were dropped), `disagree` (`NA` for one sample),
#'   `untested` (why [misfit()] gives no p-value, or `NULL`) and `notes`. With [continuous()]
#'   parameters, `integration` has the `method` (`"grid"` or `"importance"`), the estimated relative
#'   `error` of the posterior's total mass and, for importance sampling, the effective sample
#'   `size` and `pareto_k`, the weight of the importance weights' tail, which should be below 0.7.
#' @examples
#' model <- model_lognormal(
#'   meanlog = seq(1.5, 3, by = 0.02), sdlog = seq(0.3, 1.2, by = 0.02), support = 1:200
#' )
#' fit <- sanov(model, reported_counts(c(12, 31, 27, 10), breaks = c(0, 5.5, 10.5, 20.5, Inf)))
#' summary(fit, derive = function(meanlog, sdlog) list(mean = exp(meanlog + sdlog^2 / 2)))
#' @export
summary.sanov_fit <- function(object, derive = NULL, level = 0.95, ...) {
  check_dots_empty(...)
  summarise_fit(object, derive, level, printed_test(object))
}

# The default `test` is enough for the notes, though not to tell whether there was a valid one.
summarise_fit <- function(object, derive, level,
                          test = if (could_be_rejected(object)) printed_test(object)) {
  probs <- c(0.5, interval_tails(level))
  columns <- unclass(object$grid)
  is_numeric <- vapply(columns, is.numeric, NA)
  positions <- if (!is.null(object$integral)) {
    quantile_positions(object$integral, c(probs, note_probs))
  }
  asked <- seq_along(probs)
  nodes <- lapply(columns[is_numeric], function(x) list(value = x, weight = object$posterior))
  quantiles <- fit_quantiles(object, names(nodes), probs, positions[asked, , drop = FALSE])
  derived <- derived_points(derive, object)
  quantiles <- c(quantiles, lapply(derived, posterior_quantiles, probs))

  summary <- list(
    estimates = estimate_table(c(nodes, derived), quantiles),
    labels = lapply(rlang::set_names(names(columns)[!is_numeric]), function(name) {
      posterior <- listed_marginal(object, name)
      stats::setNames(posterior$weight, posterior$value)
    }),
    divergence = min(object$divergence),
    is_relative = has_relative_divergence(object),
    n = object$samples$n,
    missing = count_dropped(object),
    disagree = samples_disagree(test),
    untested = why_untested(test),
    notes = fit_notes(object, positions[-asked, , drop = FALSE], test),
    model = object$model$name,
    order = object$model$order,
    values = nrow(object$grid),
    integration = object$integration,
    correction = object$correction,
    level = level
  )
  structure(summary, class = "summary.sanov_fit")
}

#' @rdname summary.sanov_fit
#' @export
print.sanov_fit <- function(x, digits = 3, ...) {
  print(summary(x), digits = digits)
  invisible(x)
}

#' @export
print.summary.sanov_fit <- function(x, digits = 3, ...) {
  check_number(digits, min = 1, max = 15, whole = TRUE)
  writeLines(summary_header(x, digits))
  if (nrow(x$estimates) > 0) {
    writeLines("")
    print(format_estimates(x$estimates, x$level, digits), quote = FALSE, right = TRUE)
  }
  for (name in names(x$labels)) {
    likeliest <- utils::head(sort(x$labels[[name]], decreasing = TRUE), 10)
    others <- length(x$labels[[name]]) - length(likeliest)
    left_out <- if (others > 0) sprintf(" (%d less likely values not shown)", others)
    writeLines(c("", paste0("Posterior probability of ", name, left_out, ":")))
    print(round(likeliest, digits))
  }
  if (nrow(x$estimates) == 0 && length(x$labels) == 0) {
    writeLines(c("", "The model has no free parameter."))
  }
  if (length(x$notes) > 0) {
    writeLines(c("", strwrap(paste("!", x$notes), exdent = 2)))
  }
  invisible(x)
}

# That of raw continuous data is measured from the best value, so its least says nothing of the fit.
has_relative_divergence <- function(fit) {
  model <- fit$model
  needs_nodes(model) && !isTRUE(support_points(model)$whole) && !all(are_sketches(fit$data))
}

count_dropped <- function(fit) {
  sum(vapply(fit$data[are_sketches(fit$data)], `[[`, 0, "missing"), unlist(fit$raw_missing))
}

count_of <- function(n, noun) {
  paste0(format_count(n), " ", noun, if (n != 1) "s")
}

summary_header <- function(x, digits) {
  data <- count_of(sum(x$n), if (x$order == 0) "observation" else "transition")
  if (length(x$n) > 1) {
    data <- paste(data, "in", length(x$n), "samples that share one parameter value")
  }
  least <- format(round(x$divergence, 14), digits = digits)
  c(
    paste0(
      "<sanov_fit> posterior on ",
      count_of(x$values, if (is.null(x$integration)) "parameter value" else "weighted node"),
      if (x$correction == "none") ", uncorrected"
    ),
    paste("Model:", x$model),
    paste("Data: ", data),
    if (x$missing > 0) paste("      ", count_of(x$missing, "missing value"), "dropped"),
    if (isFALSE(x$disagree)) "       no sign that the samples disagree",
    if (!x$is_relative) paste("Least divergence:", least),
    if (!is.null(x$untested)) paste("The model could not be tested:", x$untested),
    describe_integration(x$integration)
  )
}

describe_integration <- function(integration) {
  if (is.null(integration)) {
    return(NULL)
  }
  accuracy <- if (integration$method == "grid") {
    paste("adaptive grid, estimated error", format(max(integration$error, 1e-6), digits = 1))
  } else {
    paste0(
      "importance sampling, effective sample size ", format_count(round(integration$size)),
      sprintf(", Pareto k %.2f", integration$pareto_k)
    )
  }
  paste("Integration:", accuracy)
}

# Each row gets enough digits to show its own spread, however large its mean.
format_estimates <- function(estimates, level, digits) {
  values <- do.call(rbind, unclass(estimates)[-1L])
  text <- t(vapply(seq_len(ncol(values)), function(j) {
    row <- values[, j]
    size <- max(abs(row))
    spread <- max(row[["sd"]], size * 1e-12)
    if (size == 0) {
      return(format(row))
    }
    rounded <- round(row, digits - 1 - floor(log10(spread)))
    format(rounded, digits = 15, trim = TRUE, scientific = size < 1e-4 || size > 1e15)
  }, character(nrow(values))))
  tails <- percent_labels(interval_tails(level), "%")
  dimnames(text) <- list(estimates$parameter, c("mean", "sd", "median", tails))
  text
}

# Each of the `nodes` is a list of value and weight, and each of the `quantiles` a median and the
# ends of an interval.
estimate_table <- function(nodes, quantiles) {
  moments <- vapply(nodes, function(x) {
    mean <- posterior_mean(x$value, x$weight)
    c(mean, sqrt(sum(x$weight * (x$value - mean)^2)))
  }, numeric(2L), USE.NAMES = FALSE)
  quantiles <- vapply(quantiles, identity, numeric(3L), USE.NAMES = FALSE)
  new_data_frame(list(
    parameter = as.character(names(nodes)), mean = moments[1L, ], sd = moments[2L, ],
    median = quantiles[1L, ], lower = quantiles[2L, ], upper = quantiles[3L, ]
  ))
}

derived_points <- function(derive, fit) {
  if (is.null(derive)) {
    return(list())
  }
  points <- posterior_points(fit)
  lapply(derived_columns(derive, fit$model, points$at), function(x) {
    list(value = x, weight = points$weight)
  })
}

derived_columns <- function(derive, model, grid) {
  if (is.null(derive)) {
    return(list())
  }
  result <- if (is.character(derive)) {
    check_long_run(derive, model)
    long_run_columns(derive, model$space, t(model_probabilities(model, grid)))
  } else {
    check_function(derive)
    evaluate_at_parameters(derive, model, grid, "derive")
  }
  columns <- if (is.matrix(result)) matrix_columns(result) else result
  if (!is.list(columns)) {
    columns <- list(columns)
  }
  unnamed <- rlang::names2(columns) == ""
  names(columns)[unnamed] <- paste0("derived", if (length(columns) > 1) which(unnamed))
  Map(check_derived, columns, names(columns), list(grid))
}

check_derived <- function(column, name, grid) {
  if (!(is.numeric(column) || is.logical(column)) || length(column) != nrow(grid)) {
    abort_sanov(c(
      "{.arg derive} must return a number for each of the {nrow(grid)} value{?s} that it is given.",
      x = "{.field {name}} is {describe_value(column)}.",
      i = "Return several quantities with {.fn list} or {.fn cbind}."
    ))
  }
  bad <- which(!is.finite(column))
  if (length(bad) > 0) {
    abort_sanov(c(
      "{.arg derive} must be finite wherever the posterior is positive.",
      x = "{.field {name}} is {column[bad[1]]} for {describe_row(grid, bad[1])}.",
      i = "Leave that value out of the grid, or give it no prior weight."
    ))
  }
  as.double(column)
}
