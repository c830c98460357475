# What print() says about a fit besides its estimates.

# A note appears by chance in at most this share of fits of a correct model.
false_alarm_rate <- 0.001

# A sparse cell adds up to this much to the expected deviance, where chi-squared allows it one.
sparse_cell_inflation <- 1.16

# `marginals` is from marginal_points().
fit_notes <- function(fit, marginals = marginal_points(fit)) {
  ranges <- continuous_parameters(fit$model)
  c(
    misfit_note(fit),
    disagreement_note(fit),
    unlist(lapply(setdiff(names(fit$grid), names(ranges)), parameter_note, fit = fit)),
    if (!is.null(ranges)) range_notes(fit, marginals[names(ranges)])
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
  if (freedom <= 0) NA else is_surprising(2 * min(fit$excess, fit$profile), freedom, fit)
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
  grid <- listed_grid(fit$model)
  excess <- if (is.null(fit$profile)) fit$excess else fit$profile
  rise <- 2 * (excess - min(excess))
  best <- which.min(rise)
  steps <- vapply(numeric_parameters(grid), function(name) {
    neighbours <- grid_neighbours(grid, best, name)
    if (length(neighbours) == 0) {
      # Scattered values have no lines to follow: the runners-up stand in.
      neighbours <- utils::head(order(rise), 2 * ncol(grid) + 1)
    }
    max(0, rise[neighbours][is.finite(rise[neighbours])])
  }, 0)
  (sum(sqrt(steps)) / 2)^2
}

# The marginal of a parameter on a grid. Beside continuous ones, not all its values have nodes.
listed_marginal <- function(fit, name, of = "posterior") {
  weight <- if (is.null(fit$row_weights)) fit[[of]] else fit$row_weights[[of]]
  marginal(fit$model$grid[[name]], weight)
}

nothing_note <- function(name) {
  sprintf("The data say nothing about `%s`: its posterior is its prior.", name)
}

edge_note <- function(name, edges, what) {
  sprintf(
    "The posterior of `%s` reaches the %s edge of its %s (%s). Widen the %s if you can.",
    name, paste(names(edges), collapse = " and the "), what,
    toString(vapply(edges, format, "", digits = 4)), what
  )
}

parameter_note <- function(name, fit) {
  posterior <- listed_marginal(fit, name)
  weight <- posterior$weight
  if (length(weight) == 1) {
    return(NULL)
  }
  if (isTRUE(sum(abs(weight - listed_marginal(fit, name, "prior")$weight)) / 2 < 1e-3)) {
    return(nothing_note(name))
  }
  # Labels and a handful of numbers are hypotheses, not a stand-in for a range.
  if (!is.numeric(posterior$value) || length(weight) < 5) {
    return(NULL)
  }
  edges <- c(lower = 1, upper = length(weight))
  edges <- edges[weight[edges] > max(weight) / 10]
  if (length(edges) > 0) {
    return(edge_note(name, stats::setNames(posterior$value[edges], names(edges)), "grid"))
  }
  if (max(weight) > 0.9) {
    sprintf(
      "The posterior of `%s` sits on one grid point (%s). Refine the grid there to see its spread.",
      name, format(posterior$value[which.max(weight)], digits = 6)
    )
  }
}

range_notes <- function(fit, marginals) {
  ranges <- continuous_parameters(fit$model)
  probs <- 1:199 / 200
  prior <- if (!is.null(fit$prior_integral)) integral_points(fit$prior_integral, fit$model, 2^13)
  # Importance sampling leaves this much noise in a distribution function.
  noise <- if (fit$integration$method == "grid") 0.003 else 0.02
  unlist(Map(function(name, range, points) {
    positions <- range_positions(range, posterior_quantiles(points, probs))
    prior_probs <- if (is.null(prior)) {
      positions
    } else {
      sorted <- order(prior$at[[name]])
      below <- findInterval(positions, range_positions(range, prior$at[[name]][sorted]))
      c(0, cumsum(prior$weight[sorted]))[below + 1L]
    }
    unmoved <- max(abs(prior_probs - probs)) < noise
    if (unmoved) nothing_note(name) else shape_notes(name, range, positions)
  }, names(ranges), ranges, marginals), use.names = FALSE)
}

# `positions` are the quantiles of a parameter at each half of a percent, as shares of its range.
shape_notes <- function(name, range, positions) {
  gaps <- diff(c(0, positions, 1))
  narrowest <- min(diff(positions, lag = 10L)) / 10
  # The density is inversely as the gap: at the edge, it is over a tenth of its peak.
  edges <- c(lower = range$lower, upper = range$upper)[gaps[c(1L, length(gaps))] < 10 * narrowest]
  c(
    if (length(edges) > 0L) edge_note(name, edges, "range"),
    if (has_valley(diff(positions, lag = 2L))) {
      sprintf("The posterior of `%s` has separate modes. Plot it before using its estimates.", name)
    }
  )
}

# Whether the density somewhere falls to a quarter of what it reaches on both sides.
has_valley <- function(gaps) {
  any(gaps > 4 * pmax(cummin(gaps), rev(cummin(rev(gaps)))))
}
