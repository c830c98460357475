#' Plot a model, a statistic or a sketch
#'
#' `plot()` draws the plot and `ggplot2::autoplot()` returns it for further changes.
#'
#' * A **model** shows its distribution at a few parameter values: curves for independent data (the
#'   marginals, for several variables) and a map of transition probabilities for a chain.
#' * A **statistic** shows each component over the support, in the same two ways.
#' * A **sketch** shows the mean of each component as a point, or its bounds as a line, which runs
#'   to the edge where there is no bound. Counts in bins are drawn as a histogram.
#'
#' @param object,x A model, a statistic or a sketch.
#' @param at The parameter values to show, as in [divergence()]. `NULL` picks a few along the grid.
#' @param support A vector of the points at which to show the statistic, a data frame of them for
#'   several variables, or a finite [continuous()] range.
#'   `NULL` is the support of the model that it was made from.
#' @param ... Must be empty, except that `plot()` passes `at` and `support` on.
#' @return A ggplot, invisibly from `plot()`.
#' @examples
#' model <- model_cauchy(location = -5:5, scale = 2, support = seq(-20, 20, by = 0.5))
#' plot(model, at = c(-3, 0, 3))
#' h <- statistic_log_ratios(model, anchors = c(-3, 0, 3))
#' plot(h)
#' plot(sketch(c(0.5, 2, 1.5, -7, 1), h))
#' @exportS3Method ggplot2::autoplot
autoplot.sanov_model <- function(object, at = NULL, ...) { # nolint: object_name_linter.
  check_dots_empty(...)
  check_model(object)
  if (is_free_matrix(object)) {
    return(plot_free_matrix(object, at))
  }
  shown <- if (is.null(at)) sample_values(object) else resolve_at(object, at)
  check_size(nrow(shown), most_series, "curves or panels", "at", "Pick fewer parameter values.")
  check_tiles(as.double(length(object$space$graph$from)) * nrow(shown))
  display <- model_display(object, shown)
  probabilities <- matrix_columns(display$values)
  names(probabilities) <- make.unique(parameter_labels(shorten_numbers(shown)))
  if (object$order > 0) {
    plot_matrices(lapply(probabilities, cell_matrix, display$space), mass_label(object))
  } else {
    plot_distributions(probabilities, list(display$space$support), mass_label(object))
  }
}

# A few values along the grid and across any ranges.
sample_values <- function(model) {
  ranges <- continuous_parameters(model)
  rows <- round(seq(1, nrow(model$grid), length.out = if (is.null(ranges)) 4 else 3))
  shown <- take_rows(model$grid, if (is.null(ranges)) unique(rows) else rows)
  shown[names(ranges)] <- lapply(ranges, range_values, c(0.25, 0.5, 0.75))
  shown
}

mass_label <- function(model) {
  if (needs_nodes(model) && !isTRUE(support_points(model)$whole)) "Density" else "Probability"
}

# Points at which to show a statistic: those across a finite range, or where its anchors lie.
statistic_points <- function(statistic, support) {
  if (!is_infinite_support(support)) {
    return(support)
  }
  if (is_continuous(support) && support$upper - support$lower < Inf) {
    even <- cbind(seq(support$lower, support$upper, length.out = length(outline_scores)))
    return(shown_values(support, even, if (statistic$order == 0L) 201L else 61L))
  }
  part <- Find(function(part) identical(part$space$support, support), statistic$parts)
  if (is.null(part)) {
    abort_argument(support, "points, or one range with finite ends", "support")
  }
  anchored <- anchor_model(part)
  points <- display_points(anchored$model, anchored$at)
  attr(points, "spacing") <- NULL
  points
}

#' @rdname autoplot.sanov_model
#' @exportS3Method ggplot2::autoplot
autoplot.sanov_statistic <- function(object, support = NULL, ...) { # nolint: object_name_linter.
  check_dots_empty(...)
  support <- as_support(if (is.null(support)) statistic_support(object) else support)
  support <- statistic_points(object, support)
  values <- predict(object, support)
  components <- if (is.list(values)) values else matrix_columns(values)
  check_size(
    length(components), most_series, "curves or panels", "object",
    "Plot a statistic with fewer components."
  )
  if (object$order > 0) {
    return(plot_matrices(components, "h(from, to)"))
  }
  x <- if (is.data.frame(support)) point_labels(support) else support
  plot_curves(unname(Map(new_curve, names(components), "x", list(x), components)), "h(x)")
}

#' @rdname autoplot.sanov_model
#' @exportS3Method ggplot2::autoplot
autoplot.sanov_sketch <- function(object, ...) { # nolint: object_name_linter.
  check_dots_empty(...)
  if (nobs(object) == 0) {
    abort_sanov("{.arg object} is a sketch of no data, so there is nothing to plot.")
  }
  histogram <- plot_histogram(with_plotted_bins(as_bins(object)))
  if (!is.null(histogram)) {
    return(histogram)
  }
  known <- as.data.frame(object)
  known$name <- factor(make.unique(known$name), rev(make.unique(known$name)))
  what <- if (has_summary(object)) "Reported" else "Sample mean"
  exact <- known$lower == known$upper
  bounds <- data.frame(name = known$name[!exact], at = c(known$lower[!exact], known$upper[!exact]))

  ggplot2::ggplot(known, ggplot2::aes(y = .data$name)) +
    ggplot2::geom_segment(
      ggplot2::aes(x = .data$lower, xend = .data$upper, yend = .data$name),
      colour = plot_colours[1], linewidth = 0.8
    ) +
    ggplot2::geom_point(
      ggplot2::aes(x = .data$lower),
      data = known[exact, ], colour = plot_colours[1], size = 2.5
    ) +
    ggplot2::geom_point(
      ggplot2::aes(x = .data$at),
      data = bounds[is.finite(bounds$at), ], colour = plot_colours[1], shape = 3, size = 2.5
    ) +
    ggplot2::expand_limits(x = 0) +
    ggplot2::scale_y_discrete(guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(x = paste0(what, " (n = ", format_count(nobs(object)), ")"), y = NULL) +
    plot_theme()
}

#' @rdname autoplot.sanov_model
#' @export
plot.sanov_model <- function(x, ...) {
  draw_plot(ggplot2::autoplot(x, ...))
}

#' @rdname autoplot.sanov_model
#' @export
plot.sanov_statistic <- plot.sanov_model

#' @rdname autoplot.sanov_model
#' @export
plot.sanov_sketch <- plot.sanov_model

shorten_numbers <- function(at) {
  short <- at
  numbers <- numeric_parameters(at)
  short[numbers] <- lapply(at[numbers], signif, 3)
  if (anyDuplicated(short)) at else short
}

# Named distributions on their supports, as the marginal of each variable.
plot_distributions <- function(distributions, supports, y_label) {
  marginals <- function(series, probabilities, support) {
    variables <- if (is.data.frame(support)) support else list(x = support)
    # Densities are integrated over the other variables, not summed.
    spacing <- attr(support, "spacing")
    weights <- if (is.null(spacing)) 1 else prod(spacing) / spacing
    Map(marginal_curve, series, names(variables), variables, lapply(weights, `*`, probabilities))
  }
  curves <- Map(marginals, names(distributions), distributions, supports)
  plot_curves(unname(do.call(c, curves)), y_label)
}
