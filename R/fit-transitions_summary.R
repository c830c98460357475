#' Use the fit of a free transition matrix
#'
#' A fit of [model_transitions()] has the methods of any fit, with a parameter for each allowed
#' transition.
#'
#' | For | Use |
#' |---|---|
#' | The posterior mean, as a matrix | `predict(fit)` |
#' | Intervals | `summary()`, `confint()`, `quantile()`, `tidy()`, `as.data.frame()` |
#' | The long run | `summary(fit, derive = "stationary")`, or `"absorption"` |
#' | Several steps ahead | `predict(fit, steps = 12)`, with `interval = "credible"` |
#' | A heat map, on a log scale | `plot(fit)` |
#' | The density of some entries | `plot(fit, parameters = "dry->wet")` |
#' | More data | `update()` |
#'
#' `as.data.frame()` has the columns `from` and `to`, then those of the summary's `estimates`.
#' [compare_fits()] needs the closed form, and [misfit()] tests only [reported_shares()].
#'
#' The estimates of a closed form are exact. What is derived from it rests on `ndraws` draws, which
#' are the same in every call. Forecasts of several steps, and their intervals, rest on 200 to 4,000
#' draws and take up to 40,000 transitions. A sampled fit prints its least effective sample size;
#' the Monte Carlo error of a mean is at most its SD over the square root of that.
#' `posterior::as_draws()` gives such a fit's own chains, thinned to about `ndraws`.
#'
#' @param object A fit of [model_transitions()].
#' @inheritParams summary.sanov_fit
#' @param ndraws A whole number: how many draws to `derive` from. Each takes about a quarter of a
#'   second for 1,000 states.
#' @returns A `summary.sanov_transitions`: a list with `estimates`, `n`, `missing` and `notes` as in
#'   [summary.sanov_fit()], and the `matrix` of posterior means. For a sampled fit, `sampling` has
#'   the `method`, the number of `chains`, the least effective sample `size`, the largest `r_hat`,
#'   and the share of trajectories that were `divergent`.
#' @examples
#' fit <- sanov(model_transitions(), cut(Nile, c(0, 800, 1000, Inf), c("low", "middle", "high")))
#' predict(fit)
#' summary(fit, derive = function(`low->low`) list(years_low = 1 / (1 - `low->low`)))
#' predict(fit, start = "low", steps = c(1, 5), interval = "credible")
#' @name transition-fits
#' @export
summary.sanov_transitions <- function(object, derive = NULL, level = 0.95, ndraws = 4000, ...) {
  check_dots_empty(...)
  check_number(ndraws, min = 1, max = max_draws, whole = TRUE)
  probs <- c(0.5, interval_tails(level))
  estimates <- transition_estimates(object, probs)
  derived <- if (!is.null(derive)) derived_transitions(object, derive, ndraws)
  derived <- estimate_table(derived, lapply(derived, posterior_quantiles, estimate_probs(level)))
  summary <- list(
    estimates = bind_points(list(estimates, derived[summary_columns])),
    matrix = cell_matrix(estimates$mean, object$model$space),
    n = object$samples$n, missing = count_dropped(object), sampling = object$sampling,
    notes = transition_notes(object, estimates), model = object$model, level = level
  )
  structure(summary, class = "summary.sanov_transitions")
}

# Beyond these, only the largest entries are printed.
most_printed_states <- 12L
most_printed_entries <- 40L

#' @export
print.summary.sanov_transitions <- function(x, digits = 3, ...) {
  check_number(digits, min = 1, max = 15, whole = TRUE)
  space <- x$model$space
  writeLines(c(
    paste("<sanov_fit> a transition matrix on", count_of(space$graph$states, "state")),
    describe_dirichlet(x$model),
    paste("Data: ", count_of(sum(x$n), "transition")),
    if (x$missing > 0) paste("      ", count_of(x$missing, "missing value"), "dropped"),
    describe_sampling(x$sampling)
  ))
  if (space$graph$states <= most_printed_states) {
    means <- as.matrix(x$matrix)
    means[] <- ifelse(means == 0, ".", formatC(means, digits, format = "g", flag = "#"))
    writeLines(c("", "Posterior mean:"))
    print(means, quote = FALSE, right = TRUE)
  }
  cells <- seq_len(cell_count(space))
  shown <- sort(utils::head(order(-x$estimates$mean[cells]), most_printed_entries))
  rows <- c(shown, seq_len(nrow(x$estimates))[-cells])
  writeLines("")
  table <- format_estimates(take_rows(x$estimates, rows), x$level, digits)
  print(table, quote = FALSE, right = TRUE)
  if (length(shown) < length(cells)) {
    writeLines(paste0(
      "(", format_count(length(cells) - length(shown)), " smaller entries: see as.data.frame(fit))"
    ))
  }
  if (length(x$notes) > 0) {
    writeLines(c("", strwrap(paste("!", x$notes), exdent = 2)))
  }
  invisible(x)
}

describe_sampling <- function(sampling) {
  if (is.null(sampling)) {
    return("Posterior: Dirichlet, in closed form")
  }
  c(
    paste("Posterior:", sampling$method, "in", sampling$chains, "chains"),
    sprintf(
      "       least effective sample size %s, largest R-hat %.3f%s",
      format_count(round(sampling$size)), sampling$r_hat,
      if (sampling$divergent > 0) sprintf(", %.2g%% divergent", 100 * sampling$divergent) else ""
    )
  )
}

# Below this variance of a count, its saddlepoint probability can be off by a tenth.
least_saddlepoint_variance <- 2

# Data that leave this share of the prior's SD have said little.
vague_share <- 0.9

# Some trajectories break down wherever the density vanishes at a probability of zero.
most_divergent <- 0.05

transition_notes <- function(fit, estimates) {
  space <- fit$model$space
  prior <- fit$model$concentration
  is_vague <- if (is_dirichlet(fit)) {
    row_totals(fit$concentration, space) < 2 * row_totals(prior, space)
  } else {
    estimates$sd > vague_share * dirichlet_sds(prior, space)
  }
  exits <- tabulate(space$graph$from, space$graph$states)
  vague <- space$support[exits > 1L & tabulate(space$graph$from[is_vague], length(exits)) == exits]
  c(
    if (length(vague) > 0L) {
      paste0(
        "The prior outweighs the data on where the chain goes from ", format_values(vague),
        ". Check that `concentration` says what you mean."
      )
    },
    if (isTRUE(fit$sampling$divergent > most_divergent)) {
      "Many of the sampler's trajectories diverged, so it may have missed part of the posterior."
    },
    if (ncol(fit$periods$before) > 0L) period_notes(fit)
  )
}

period_notes <- function(fit) {
  saddlepoints <- period_saddlepoints(fit)
  test <- test_periods(saddlepoints, "the fit")
  variances <- apply(saddlepoints$variance, 1L, stats::median, na.rm = TRUE)
  still <- fit$model$space$support[which(variances < least_saddlepoint_variance)]
  c(
    if (is_rejected(test)) {
      paste0(
        "The model misfits (", describe_test(test), "), so the intervals are too narrow. ",
        "The matrix may change over time, or the counts may not follow the same members."
      )
    },
    if (length(still) > 0L && fit$sampling$method != "data augmentation") {
      paste0(
        "Hardly anyone enters or leaves ", format_values(still), " in a period, so the ",
        "likelihood of those moves is rough. Merge such a state with another."
      )
    }
  )
}

period_saddlepoints <- function(fit) {
  result <- core_period_saddlepoints(fit$model$space$graph, fit$periods, transition_means(fit))
  if (anyNA(result$distance)) {
    abort_unverified("the posterior mean")
  }
  result
}

# It takes no freedom away for the parameters, most of which such counts hardly measure, and it
# allows for sparse cells.
test_periods <- function(saddlepoints, name) {
  freedom <- sum(!is.na(saddlepoints$variance))
  deviance <- 2 * sum(saddlepoints$distance)
  title <- "Conservative chi-squared test of the counts by period"
  test <- new_test(title, name, deviance, freedom, if (freedom == 0) "spare")
  if (freedom > 0) {
    test$p.value <- stats::pchisq(deviance / sparse_cell_inflation, freedom, lower.tail = FALSE)
  }
  test
}

test_transitions <- function(fit, name) {
  if (ncol(fit$periods$before) > 0L) {
    saddlepoints <- period_saddlepoints(fit)
    test <- test_periods(saddlepoints, name)
    test$divergence <- sum(saddlepoints$distance) / sum(fit$periods$before)
    return(test)
  }
  test <- new_test("Chi-squared test of fit", name, NA_real_, NA_real_, "spare")
  test$reason <- "a free transition matrix can match whatever is known of one sample's transitions."
  test$divergence <- if (length(fit$data) == 1L) 0 else NA_real_
  test
}
