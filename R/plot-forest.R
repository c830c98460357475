# Plots of a fit with formulas: an interval for each term, or for each group.

# Beyond so many rows the labels are left out, and the rows sorted by their estimates.
most_labelled_rows <- 60L

plot_regression <- function(fits, type, parameters) {
  fit <- fits[[1L]]
  if (length(fits) > 1L || !type %in% c("posterior", "forest")) {
    abort_sanov(
      "A fit with formulas is plotted alone, with {.arg type} {.val posterior} or {.val forest}."
    )
  }
  if (type == "posterior") {
    terms <- names(fit$grid)
    rows <- regression_estimates(fit, NULL, 0.95)
    if (!is.null(parameters)) {
      rows <- rows[match(match_parameters(parameters, terms, "parameters"), terms), ]
    }
    panel <- ifelse(
      grepl("[.]cor_", rows$parameter), "Correlations", sub("[.].*", "", rows$parameter)
    )
    return(plot_intervals(rows$parameter, rows[c("median", "lower", "upper")], panel, 1L))
  }
  derive <- setdiff(parameters, fit$predictors$name)
  rows <- predict(fit, derive = if (length(derive) > 0L) derive)
  labels <- make.unique(key_labels(sketch_keys(fit$data)))
  rows$label <- rep(labels, each = nrow(rows) / length(labels))
  rows <- rows[is.null(parameters) | rows$term %in% parameters, ]
  if (nrow(rows) == 0L) {
    abort_sanov("{.arg parameters} must name what varies between the groups, or a quantity.")
  }
  plot_intervals(rows$label, rows[c("estimate", "conf.low", "conf.high")], rows$term, NULL)
}

# `ends` has the estimates and their lower and upper ends. The panels are in so many `columns`.
plot_intervals <- function(labels, ends, panel, columns) {
  is_crowded <- length(unique(labels)) > most_labelled_rows
  first <- panel == panel[[1L]]
  order <- unique(c(if (is_crowded) labels[first][order(-ends[[1L]][first])], labels))
  rows <- data.frame(
    label = factor(labels, rev(order)), estimate = ends[[1L]], lower = ends[[2L]],
    upper = ends[[3L]], panel = factor(panel, unique(panel))
  )
  ggplot2::ggplot(rows, ggplot2::aes(.data$estimate, .data$label)) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$lower, xmax = .data$upper),
      colour = plot_colours[[1L]], alpha = if (is_crowded) 0.3 else 1
    ) +
    ggplot2::geom_point(colour = plot_colours[[1L]], size = if (is_crowded) 0.4 else 1.8) +
    ggplot2::facet_wrap(
      ggplot2::vars(.data$panel), ncol = columns,
      scales = if (is.null(columns)) "free_x" else "free"
    ) +
    ggplot2::scale_y_discrete(breaks = if (!is_crowded) ggplot2::waiver()) +
    ggplot2::labs(x = "Posterior median and 95% interval", y = if (is_crowded) "Groups") +
    plot_theme()
}
