#' Plot one or more fits
#'
#' `plot()` draws the plot and `ggplot2::autoplot()` returns it for further changes. With several
#' parameters, each gets a panel: its marginal posterior, or the least divergence over the others.
#' A log-spaced grid gets a log axis.
#'
#' @param object,x A fit from [sanov()].
#' @param ... More fits to overlay. The legend uses their names, as in
#'   `plot(sketch = fit1, full = fit2)`, or else the variables that hold them.
#' @param type A string:
#'   * `"posterior"`: the probability of each grid value, or a density if the grids differ;
#'   * `"divergence"`: the relative entropy `D`, with gaps where it is infinite;
#'   * `"predictive"`: the distribution of one new observation, or for a chain its transitions.
#' @param parameters `NULL` for all free parameters, or the names or positions of some.
#' @return A ggplot, invisibly from `plot()`.
#' @examples
#' example <- paper_example("cauchy_location")
#' plot(sketch = example$compressed, full = example$exact)
#' ggplot2::autoplot(example$compressed, type = "divergence") + ggplot2::ggtitle("Two numbers kept")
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
  check_choice(type, c("posterior", "divergence", "predictive"))
  fits <- name_fits(fits, utils::tail(as.list(written), length(fits)))
  if (type == "predictive") {
    return(plot_predictive(fits))
  }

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
  curves <- list()
  for (name in free) {
    having <- Filter(function(fit) name %in% names(fit$grid), fits)
    curve <- if (type == "posterior") posterior_curve else divergence_curve
    curves <- c(curves, unname(Map(curve, having, names(having), name)))
  }

  if (type == "divergence") {
    plot_curves(curves, "Divergence D")
  } else if (same_grids(curves)) {
    plot_curves(curves, "Posterior probability")
  } else {
    plot_curves(lapply(curves, as_density), "Posterior density")
  }
}

name_fits <- function(fits, expressions) {
  for (fit in fits) {
    check_class(
      fit, "sanov_fit", "fits to overlay", "...",
      "Name the other arguments, as in type = \"divergence\"."
    )
  }
  labels <- rlang::names2(fits)
  for (i in which(labels == "")) {
    labels[i] <- written_name(expressions[[i]], paste("fit", i))
  }
  stats::setNames(fits, make.unique(labels, sep = " "))
}

posterior_curve <- function(fit, series, name) {
  marginal_curve(series, name, fit$grid[[name]], fit$posterior)
}

divergence_curve <- function(fit, series, name) {
  column <- fit$grid[[name]]
  value <- unique(column)
  least <- vapply(split(fit$divergence, match(column, value)), min, 0, USE.NAMES = FALSE)
  new_curve(series, name, value, least)
}

same_grids <- function(curves) {
  axes <- vapply(curves, `[[`, "", "axis")
  firsts <- curves[match(axes, axes)]
  agree <- function(curve, first) !is.numeric(curve$x) || isTRUE(all.equal(curve$x, first$x))
  all(mapply(agree, curves, firsts))
}

# Probabilities on different grids are not comparable: a finer grid has smaller ones.
as_density <- function(curve) {
  if (is.numeric(curve$x)) {
    curve$y <- curve$y / cell_widths(curve$x)
  }
  curve
}

plot_predictive <- function(fits) {
  is_chain <- vapply(fits, function(fit) fit$model$order > 0, NA)
  if (all(is_chain)) {
    return(plot_matrices(lapply(fits, predict), "Predictive\nprobability"))
  }
  if (any(is_chain)) {
    abort_sanov(c(
      "{.code type = \"predictive\"} cannot overlay a chain and independent data.",
      i = "Plot {.val {names(fits)[is_chain]}} separately."
    ))
  }
  shown <- lapply(fits, predictive_points)
  supports <- Map(function(fit, x) if (is.null(x)) support_points(fit$model) else x, fits, shown)
  label <- paste("Predictive", tolower(mass_label(fits[[1L]]$model)))
  plot_distributions(Map(predictive_at, fits, shown), supports, label)
}
