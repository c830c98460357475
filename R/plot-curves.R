# The look of every plot, and the one drawing of curves that fits, models and statistics share.

# Okabe and Ito's colours, which stay distinct under colour blindness, without the pale yellow.
plot_colours <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
plot_linetypes <- c("solid", "dashed", "dotdash", "longdash", "dotted", "twodash")

# As many as have a pair of colour and line type to themselves.
most_series <- length(plot_colours) * length(plot_linetypes)

plot_theme <- function() {
  ggplot2::theme_minimal(base_size = 12) +
    ggplot2::theme(
      legend.position = "bottom",
      panel.grid.minor = ggplot2::element_blank(),
      panel.spacing = ggplot2::unit(1.5, "lines"),
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      plot.margin = ggplot2::margin(8, 14, 8, 8),
      strip.clip = "off",
      strip.placement = "outside",
      strip.text = ggplot2::element_text(size = ggplot2::rel(1))
    )
}

draw_plot <- function(plot) {
  print(plot)
  invisible(plot)
}

# One curve: `y` against `x` (numbers or labels), in the panel whose axis is called `axis`.
new_curve <- function(series, axis, x, y) {
  list(series = series, axis = axis, x = x, y = as.vector(ifelse(is.finite(y), y, NA_real_)))
}

marginal_curve <- function(series, axis, column, weight) {
  total <- marginal(column, weight)
  new_curve(series, axis, total$value, total$weight)
}

# Draws a list of curves, with a panel for each axis and a colour and line type for each series.
plot_curves <- function(curves, y_label) {
  axis_names <- vapply(curves, `[[`, "", "axis")
  series_names <- unique(vapply(curves, `[[`, "", "series"))
  axes <- lapply(split(curves, factor(axis_names, unique(axis_names))), describe_axis)
  data <- do.call(rbind, lapply(curves, function(curve) {
    axis <- axes[[curve$axis]]
    data.frame(
      series = factor(curve$series, series_names),
      axis = factor(curve$axis, names(axes)),
      x = axis_positions(curve, axis, series_names, several = length(axes) > 1),
      y = curve$y,
      joined = is.null(axis$labels) && sum(!is.na(curve$y)) > 1,
      # A line alone would hide how few values there are.
      marked = !is.null(axis$labels) || sum(!is.na(curve$y)) <= 15
    )
  }))

  ggplot2::ggplot(data, ggplot2::aes(.data$x, .data$y, colour = .data$series)) +
    ggplot2::geom_line(
      ggplot2::aes(linetype = .data$series),
      data = function(data) data[data$joined, ], linewidth = 0.8, na.rm = TRUE
    ) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = 0, ymax = .data$y),
      data = function(data) data[!data$joined, ], linewidth = 0.8, na.rm = TRUE, show.legend = FALSE
    ) +
    ggplot2::geom_point(
      data = function(data) data[data$marked, ], size = 2, na.rm = TRUE,
      show.legend = !all(data$joined)
    ) +
    ggplot2::expand_limits(y = 0) +
    series_scales(series_names) +
    axis_layout(axes) +
    ggplot2::labs(y = y_label) +
    plot_theme() +
    ggplot2::theme(legend.key.width = ggplot2::unit(2.5, "lines"))
}

series_scales <- function(names, shapes = FALSE) {
  size <- length(names)
  # About 80 characters fit across a figure, and a key takes the room of 8.
  columns <- max(1, min(size, 80 %/% (max(nchar(names)) + 8)))
  guide <- if (size > 1) ggplot2::guide_legend(ncol = columns, byrow = TRUE) else "none"
  scale <- function(manual, values) {
    manual(name = NULL, values = rep_len(values, size), limits = names, guide = guide)
  }
  list(
    scale(ggplot2::scale_colour_manual, plot_colours),
    scale(ggplot2::scale_linetype_manual, plot_linetypes),
    if (shapes) scale(ggplot2::scale_shape_manual, c(16L, 17L, 15L, 18L, 1L, 2L))
  )
}

describe_axis <- function(curves) {
  xs <- lapply(curves, `[[`, "x")
  if (all(vapply(xs, is.numeric, NA))) {
    list(log = all(vapply(xs, is_log_spaced, NA)))
  } else {
    list(log = FALSE, labels = unique(unlist(lapply(xs, as.character))))
  }
}

axis_positions <- function(curve, axis, series_names, several) {
  if (!is.null(axis$labels)) {
    size <- length(series_names)
    dodge <- (match(curve$series, series_names) - (size + 1) / 2) * min(0.15, 0.6 / size)
    return(match(as.character(curve$x), axis$labels) + dodge)
  }
  if (axis$log && several) log10(curve$x) else curve$x
}

plain_numbers <- function(x) {
  vapply(x, format, "", digits = 6, scientific = 3)
}

axis_scale <- function(axis, several) {
  if (!is.null(axis$labels)) {
    size <- length(axis$labels)
    ggplot2::scale_x_continuous(
      breaks = seq_len(size), labels = axis$labels, limits = c(0.5, size + 0.5),
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    )
  } else if (axis$log && !several) {
    ggplot2::scale_x_log10(labels = plain_numbers)
  } else {
    panel_scale(axis$log, ggplot2::scale_x_continuous)
  }
}

# The `scale` of one panel among several. Positions on a log axis are transformed beforehand.
panel_scale <- function(is_log, scale) {
  guide <- ggplot2::guide_axis(check.overlap = TRUE)
  if (!is_log) {
    return(scale(breaks = roomy_breaks, labels = distinct_numbers, guide = guide))
  }
  scale(
    breaks = function(limits) log10(grDevices::axisTicks(limits, log = TRUE, nint = 4)),
    labels = function(x) plain_numbers(10^x), guide = guide
  )
}

roomy_breaks <- function(limits) {
  breaks <- pretty(limits, n = 4L)
  if (max(nchar(distinct_numbers(breaks))) > 5L) pretty(limits, n = 2L) else breaks
}

# The breaks across a needle differ only in digits that format() would drop.
distinct_numbers <- function(x) {
  format(signif(x, 13L), digits = 13L, trim = TRUE)
}

axis_layout <- function(axes) {
  if (length(axes) == 1) {
    return(list(axis_scale(axes[[1]], several = FALSE), ggplot2::labs(x = names(axes))))
  }
  list(own_scale_panels(lapply(axes, axis_scale, several = TRUE)), ggplot2::labs(x = NULL))
}

# Facets share one kind of scale, so the facet is extended to give each panel its own.
own_scale_panels <- function(x_scales, y_scales = NULL) {
  panels <- ggplot2::facet_wrap("axis", scales = "free", strip.position = "bottom")
  fresh <- function(scales) lapply(unname(scales), function(scale) scale$clone())
  own_scales <- function(layout, x_scale = NULL, y_scale = NULL, params) {
    scales <- ggplot2::FacetWrap$init_scales(layout, x_scale, y_scale, params)
    if (!is.null(x_scale)) {
      scales$x <- fresh(x_scales)
    }
    if (!is.null(y_scale) && !is.null(y_scales)) {
      scales$y <- fresh(y_scales)
    }
    scales
  }
  ggplot2::ggproto(NULL, panels, init_scales = own_scales)
}
