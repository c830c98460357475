#' Plot one or more fits
#'
#' `plot()` draws the plot and `ggplot2::autoplot()` returns it for further changes. With several
#' parameters, each gets a panel: its marginal posterior, or the least divergence over the others.
#' A log-spaced grid gets a log axis, and so does a wide posterior with `continuous(log = TRUE)`.
#' A fit of [model_transitions()] is drawn as a heat map, unless `parameters` names some entries.
#'
#' @param object,x A fit from [sanov()].
#' @param ... More fits to overlay. The legend uses their names, as in
#'   `plot(sketch = fit1, full = fit2)`, or else the variables that hold them.
#' @param type A string:
#'   * `"posterior"`: the probability of each grid value, or a density if the grids differ. A
#'     [continuous()] parameter gets a smooth density, and two of them get their contours too;
#'   * `"pairs"`: contours that hold 50%, 80% and 95% of each pair of numeric parameters' mass;
#'   * `"divergence"`: the relative entropy `D`, with gaps where it is infinite. For a continuous
#'     parameter it is the least at the fit's nodes, which lie only where the posterior has mass;
#'   * `"predictive"`: the distribution of one new observation, or for a chain its transitions. A
#'     single sample's bands, observations or figures are drawn under it;
#'   * `"check"`: each reported band or figure, beside the interval that the fit predicts for it in
#'     another sample of that size. Observations are counted in bands. Censored ones get the shares
#'     that `survival::survfit()` estimates, which vary more than the intervals allow;
#'   * `"forest"`: for a model with [formulas], each group's own parameters.
#' @param parameters `NULL` for all free parameters, or the names or positions of some. A forest
#'   plot also takes quantities such as `"median"`.
#' @return A ggplot, invisibly from `plot()`.
#' @examples
#' example <- paper_example("cauchy_location")
#' plot(sketch = example$compressed, full = example$exact)
#' ggplot2::autoplot(example$compressed, type = "divergence") + ggplot2::ggtitle("Two numbers kept")
#'
#' model <- model_gamma(shape = continuous(0.1, 50), rate = continuous(0.01, 10))
#' plot(sanov(model, reported_summary(n = 40, mean = 12.3, sd = 6.1)), type = "pairs")
#'
#' bands <- sketch(rivers, statistic_bins(c(0, 250, 350, 500, 750, 1000, 2000, Inf), right = TRUE))
#' plot(sanov(model_gamma(), bands), type = "check")
#' @exportS3Method ggplot2::autoplot
autoplot.sanov_fit <- function(object, # nolint: object_name_linter.
                               ..., type = "posterior", parameters = NULL) {
  fits <- c(if (!missing(object)) list(object), list(...))
  plot_fits(fits, substitute(list(object, ...)), type, parameters)
}

#' @rdname autoplot.sanov_fit
#' @export
plot.sanov_fit <- function(x, ..., type = "posterior", parameters = NULL) {
  fits <- c(if (!missing(x)) list(x), list(...))
  draw_plot(plot_fits(fits, substitute(list(x, ...)), type, parameters))
}

plot_fits <- function(fits, written, type, parameters) {
  check_choice(type, c("posterior", "pairs", "divergence", "predictive", "check", "forest"))
  fits <- name_fits(fits, utils::tail(as.list(written), length(fits)))
  if (any(vapply(fits, is_regression, NA))) {
    return(plot_regression(fits, type, parameters))
  }
  if (type == "forest") {
    abort_sanov(
      "A forest plot needs a fit whose parameters follow formulas: see {.code ?formulas}."
    )
  }
  if (type == "predictive") {
    return(plot_predictive(fits))
  }
  if (type == "check") {
    return(plot_check(fits))
  }
  if (any(vapply(fits, is_average, NA))) {
    return(plot_averages(fits, type, parameters))
  }
  if (any(vapply(fits, is_transition_fit, NA))) {
    return(plot_transition_fits(fits, type, parameters))
  }
  plot_parameters(fits, type, parameters)
}

plot_parameters <- function(fits, type, parameters) {
  free <- unique(unlist(lapply(fits, function(fit) names(fit$grid))))
  if (length(free) == 0) {
    abort_sanov(c(
      "There is no {type} to plot: the model has no free parameter.",
      i = "Give a parameter several values, or use {.code type = \"predictive\"}."
    ))
  }
  if (!is.null(parameters)) {
    free <- unique(match_parameters(parameters, free, "parameters"))
  }
  if (type == "divergence") {
    return(plot_curves(fit_curves(fits, free, divergence_curve), "Divergence D"))
  }
  points <- lapply(fits, posterior_points, plotted_points)
  if (type == "posterior") {
    return(plot_posteriors(fits, points, free))
  }
  if (length(free) < 2) {
    abort_no_pair()
  }
  plot_pairs(fits, points, free)
}

# An average's upper tail is heavy, so a plot stops this many times as far out as its quartile.
plotted_quartiles <- 12

plot_averages <- function(fits, type, parameters) {
  if (type != "posterior" || !all(vapply(fits, is_average, NA))) {
    abort_sanov(c(
      "An average of families has no {.val {type}} plot, and can be overlaid only on another.",
      i = "Plot one family's fit, from {.code fit$fits}."
    ))
  }
  terms <- if (is.null(parameters)) {
    average_terms
  } else {
    match_parameters(parameters, average_terms, "parameters")
  }
  points <- lapply(fits, average_points, terms, plotted_points / 4)
  curves <- fit_curves(fits, unique(terms), function(fit, series, name) {
    own <- defined_points(points[[series]]$at[[name]], name, points[[series]])
    ends <- posterior_quantiles(own, c(0.5, 0.75))
    is_shown <- own$value <= ends[[1L]] + plotted_quartiles * diff(ends) & is.finite(own$value)
    range <- list(lower = -Inf, upper = max(own$value[is_shown]), log = FALSE)
    density <- smooth_marginal(own$value[is_shown], own$weight[is_shown], range, 0.1)
    new_curve(series, name, density$x, density$y)
  })
  plot_curves(curves, "Posterior density")
}

# `curve(fit, series, name)` for each parameter and each fit that has it.
fit_curves <- function(fits, free, curve) {
  unlist(recursive = FALSE, lapply(free, function(name) {
    having <- Filter(function(fit) name %in% names(fit$grid), fits)
    unname(Map(curve, having, names(having), name))
  }))
}

plot_posteriors <- function(fits, points, free) {
  curves <- fit_curves(fits, free, function(fit, series, name) {
    posterior_curve(fit, series, name, points[[series]])
  })
  is_smooth <- vapply(curves, function(curve) isTRUE(curve$is_density), NA)
  has_pair <- vapply(fits, function(fit) all(free %in% names(fit$grid)), NA)
  if (all(is_smooth) && length(free) == 2 && any(has_pair)) {
    return(plot_pairs(fits, points, free, curves))
  }
  if (!any(is_smooth) && same_grids(curves)) {
    return(plot_curves(curves, "Posterior probability"))
  }
  # A grid that has its panel to itself keeps its probabilities.
  axes <- vapply(curves, `[[`, "", "axis")
  shared <- !is_smooth & (axes %in% axes[is_smooth] | !same_grids(curves[!is_smooth]))
  curves[shared] <- lapply(curves[shared], as_density)
  plot_curves(curves, paste0("Posterior density", if (!all(is_smooth | shared)) " or probability"))
}

posterior_curve <- function(fit, series, name, points) {
  range <- continuous_parameters(fit$model)[[name]]
  if (is.null(range)) {
    posterior <- listed_marginal(fit, name)
    return(new_curve(series, name, posterior$value, posterior$weight))
  }
  density <- smooth_marginal(points$at[[name]], points$weight, range, plot_roughness(fit, 1L))
  c(new_curve(series, name, density$x, density$y), is_density = TRUE)
}

# The least divergence at each value.
divergence_curve <- function(fit, series, name) {
  column <- fit$grid[[name]]
  ranges <- continuous_parameters(fit$model)
  if (name %in% names(ranges) && ncol(fit$grid) > 1 && nobs(fit) > 0) {
    profile <- profile_divergence(fit, name)
    return(new_curve(series, name, profile$value, profile$divergence))
  }
  band <- match(column, unique(column))
  rows <- order(band, fit$divergence)
  rows <- rows[!duplicated(band[rows])]
  new_curve(series, name, column[rows], fit$divergence[rows])
}

same_grids <- function(curves) {
  axes <- vapply(curves, `[[`, "", "axis")
  firsts <- curves[match(axes, axes)]
  agree <- function(curve, first) !is.numeric(curve$x) || isTRUE(all.equal(curve$x, first$x))
  all(unlist(Map(agree, curves, firsts)))
}

# Probabilities on different grids are not comparable: a finer grid has smaller ones.
as_density <- function(curve) {
  if (is.numeric(curve$x)) {
    curve$y <- curve$y / cell_widths(curve$x)
  }
  curve
}
