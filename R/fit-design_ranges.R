# The parameter values that a statistic_design() was made for, and a note on fits that leave them.

# The model's name, and the `lower` and `upper` end of each numeric parameter under the prior.
# `covered` are parameter values spread over the prior, which reach almost to its ends.
design_ranges <- function(model, prior, covered) {
  names <- numeric_parameters(model$grid)
  ends <- vapply(names, function(name) {
    range <- continuous_parameters(model)[[name]]
    if (!is.null(prior)) {
      range(covered[[name]])
    } else if (is.null(range)) {
      range(model$grid[[name]])
    } else {
      c(range$lower, range$upper)
    }
  }, numeric(2L), USE.NAMES = FALSE)
  if (length(names) > 0L) {
    list(model = model$name, parameters = names, lower = ends[1L, ], upper = ends[2L, ])
  }
}

# Another model's parameters mean something else, even under the same names. A sample with several
# designs is served if any of them covers the posterior.
design_notes <- function(fit, marginals) {
  unique(unlist(lapply(fit$data[are_sketches(fit$data) & fit$samples$n > 0], function(sketch) {
    designs <- lapply(sketch$statistic$parts, `[[`, "made_for")
    designs <- Filter(function(design) identical(design$model, fit$model$name), designs)
    notes <- lapply(designs, outside_notes, marginals)
    if (length(notes) > 0L && all(lengths(notes) > 0L)) notes[[1L]]
  })))
}

outside_notes <- function(design, marginals) {
  unlist(Map(function(name, lower, upper) {
    posterior <- marginals[[name]]
    if (!is.numeric(posterior$value)) {
      return(NULL)
    }
    # Two grids can differ by rounding at what is meant as the same value.
    slack <- sqrt(.Machine$double.eps) * (upper - lower)
    is_outside <- posterior$value < lower - slack | posterior$value > upper + slack
    if (sum(posterior$weight[is_outside]) > 0.5) {
      sprintf(
        paste(
          "The posterior of `%s` lies outside the range that the statistic was designed for (%s to",
          "%s), where it may keep little of the data. Design it for a wider range."
        ),
        name, format(lower, digits = 4), format(upper, digits = 4)
      )
    }
  }, design$parameters, design$lower, design$upper), use.names = FALSE)
}
