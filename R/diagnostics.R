# What print() says about a fit besides its estimates.

# A note appears by chance in at most this share of fits of a correct model.
false_alarm_rate <- 0.001

# A sparse cell adds up to this much to the expected deviance, where chi-squared allows it one.
sparse_cell_inflation <- 1.16

fit_notes <- function(fit) {
  c(
    misfit_note(fit),
    disagreement_note(fit),
    unlist(lapply(names(fit$grid), parameter_note, fit = fit))
  )
}

# The deviance 2 n D at the true value is at most chi-squared on the number of facts known, and its
# minimum is lower still. So this reading holds for bounds, labels and unidentified parameters too.
misfit_note <- function(fit) {
  freedom <- sum(fit$samples$freedom)
  deviance <- 2 * nobs(fit) * min(fit$divergence)
  if (freedom == 0 || !is_surprising(deviance, freedom, fit)) {
    return(NULL)
  }
  sprintf(
    paste(
      "The model misfits: 2 n min D is %s, where a correct model gives under %s.",
      "Try another family or a wider grid before trusting the intervals."
    ),
    format(deviance, digits = 3), format(deviance_limit(freedom), digits = 3)
  )
}

# The likelihood ratio of one shared value against a value for each sample; NA if there is no test.
samples_disagree <- function(fit) {
  freedom <- (sum(fit$samples$n > 0) - 1) * ncol(fit$grid)
  if (freedom <= 0) NA else is_surprising(2 * min(fit$excess), freedom, fit)
}

disagreement_note <- function(fit) {
  if (isTRUE(samples_disagree(fit))) {
    paste(
      "The samples disagree: they fit much better with a parameter value each.",
      "The shared intervals are too narrow; fit the samples one at a time."
    )
  }
}

deviance_limit <- function(freedom) {
  sparse_cell_inflation * stats::qchisq(false_alarm_rate, freedom, lower.tail = FALSE)
}

is_surprising <- function(deviance, freedom, fit) {
  limit <- deviance_limit(freedom)
  deviance > limit && deviance - grid_allowance(fit) > limit
}

# How far the deviance could fall between grid points. If a step along parameter j raises a
# quadratic by c_j, it rises at most (sum sqrt(c_j) / 2)^2 within half a step of its minimum.
grid_allowance <- function(fit) {
  rise <- 2 * (fit$excess - min(fit$excess))
  best <- which.min(rise)
  steps <- vapply(numeric_parameters(fit$grid), function(name) {
    neighbours <- grid_neighbours(fit$grid, best, name)
    if (length(neighbours) == 0) {
      # Scattered values have no lines to follow: the runners-up stand in.
      neighbours <- utils::head(order(rise), 2 * ncol(fit$grid) + 1)
    }
    max(0, rise[neighbours][is.finite(rise[neighbours])])
  }, 0)
  (sum(sqrt(steps)) / 2)^2
}

parameter_note <- function(name, fit) {
  posterior <- marginal(fit$grid[[name]], fit$posterior)
  weight <- posterior$weight
  if (length(weight) == 1) {
    return(NULL)
  }
  if (sum(abs(weight - marginal(fit$grid[[name]], fit$prior)$weight)) / 2 < 1e-3) {
    return(sprintf("The data say nothing about `%s`: its posterior is its prior.", name))
  }
  # Labels and a handful of numbers are hypotheses, not a stand-in for a range.
  if (!is.numeric(posterior$value) || length(weight) < 5) {
    return(NULL)
  }
  edges <- c(lower = 1, upper = length(weight))
  edges <- edges[weight[edges] > max(weight) / 10]
  if (length(edges) > 0) {
    return(sprintf(
      "The posterior of `%s` reaches the %s edge of its grid (%s). Widen the grid if you can.",
      name, paste(names(edges), collapse = " and the "),
      toString(vapply(posterior$value[edges], format, "", digits = 4))
    ))
  }
  if (max(weight) > 0.9) {
    sprintf(
      "The posterior of `%s` sits on one grid point (%s). Refine the grid there to see its spread.",
      name, format(posterior$value[which.max(weight)], digits = 6)
    )
  }
}
