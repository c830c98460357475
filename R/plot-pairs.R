# Contours of the joint posterior of pairs of parameters, alone or beside marginal densities.

contour_masses <- c(0.5, 0.8, 0.95)

# `curves` are marginal densities to show first. `points` has each fit's posterior_points().
plot_pairs <- function(fits, points, names, curves = list()) {
  pairs <- utils::combn(names, 2L, simplify = FALSE)
  marginals <- lapply(curves, function(curve) {
    list(
      series = curve$series, panel = paste("Density of", curve$axis), x = curve$x, y = curve$y,
      line = 1L, log = c(is_log_spaced(curve$x), FALSE)
    )
  })
  contours <- lapply(pairs, function(pair) {
    having <- vapply(fits, function(fit) all(pair %in% numeric_parameters(fit$grid)), NA)
    unname(Map(pair_contours, fits[having], points[having], names(fits)[having], list(pair)))
  })
  paths <- c(marginals, unlist(contours, recursive = FALSE))
  if (length(paths) == 0L) {
    abort_no_pair()
  }
  panel_names <- vapply(paths, `[[`, "", "panel")
  panels <- factor(panel_names, unique(panel_names))
  is_log <- lapply(split(paths, panels), function(own) Reduce(`&`, lapply(own, `[[`, "log")))
  data <- do.call(rbind, Map(path_table, paths, panels, is_log[panels], list(names(fits))))
  scales <- function(j, scale) lapply(is_log, function(log) panel_scale(log[j], scale))
  alone <- length(is_log) == 1L

  ggplot2::ggplot(data, ggplot2::aes(.data$x, .data$y, colour = .data$series)) +
    ggplot2::geom_path(
      ggplot2::aes(linetype = .data$series, group = interaction(.data$series, .data$line)),
      linewidth = 0.7
    ) +
    ggplot2::geom_blank(ggplot2::aes(y = 0), function(data) {
      data[data$axis %in% panel_names[seq_along(marginals)], ]
    }) +
    series_scales(names(fits)) +
    own_scale_panels(
      scales(1L, ggplot2::scale_x_continuous), scales(2L, ggplot2::scale_y_continuous)
    ) +
    ggplot2::labs(
      x = if (alone) paths[[1L]]$pair[1L], y = if (alone) paths[[1L]]$pair[2L],
      caption = paste("Contours hold", toString(percent_labels(contour_masses, "%")), "of the mass")
    ) +
    plot_theme() +
    ggplot2::theme(legend.key.width = ggplot2::unit(2.5, "lines")) +
    if (alone) ggplot2::theme(strip.text = ggplot2::element_blank())
}

abort_no_pair <- function() {
  abort_sanov(c(
    "{.code type = \"pairs\"} needs two numeric parameters that are free.",
    i = "Use {.code type = \"posterior\"}, or name more {.arg parameters}."
  ))
}

# The outlines of the smallest regions that hold `contour_masses`.
pair_contours <- function(fit, points, series, pair) {
  joint <- smooth_pair(fit, points, pair)
  axes <- joint$axes
  mass <- joint$density * outer(axes[[1L]]$volume, axes[[2L]]$volume)
  heights <- list(value = joint$density, weight = mass / sum(mass))
  # A border of zeros closes a contour along the edge of the range.
  bordered <- lapply(axes, function(axis) {
    c(axis$x[1L] - axis$volume[1L] / 100, axis$x, max(axis$x) + rev(axis$volume)[1L] / 100)
  })
  lines <- grDevices::contourLines(
    bordered[[1L]], bordered[[2L]], rbind(0, cbind(0, joint$density, 0), 0),
    levels = unique(posterior_quantiles(heights, 1 - contour_masses)) * (1 - 1e-3)
  )
  is_log <- vapply(axes, `[[`, NA, "log")
  natural <- function(j) (if (is_log[j]) exp else identity)(unlist(lapply(lines, `[[`, j + 1L)))
  list(
    series = series, panel = paste(pair[2L], "against", pair[1L]), pair = pair, x = natural(1L),
    y = natural(2L), line = rep(seq_along(lines), lengths(lapply(lines, `[[`, "x"))), log = is_log
  )
}

path_table <- function(path, panel, is_log, series_names) {
  data.frame(
    series = factor(path$series, series_names), axis = panel, line = path$line,
    x = if (is_log[1L]) log10(path$x) else path$x, y = if (is_log[2L]) log10(path$y) else path$y
  )
}
