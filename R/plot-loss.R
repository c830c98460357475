#' @rdname information_loss
#' @param object,x The result of `information_loss()`.
#' @param ... Must be empty.
#' @exportS3Method ggplot2::autoplot
autoplot.sanov_loss <- function(object, ...) { # nolint: object_name_linter.
  check_dots_empty(...)
  data <- loss_points(object)
  is_joined <- function(data) {
    stats::ave(data$size, data$series, data$measure, FUN = length) > 1
  }
  sizes <- sort(unique(data$size))
  ggplot2::ggplot(data, ggplot2::aes(.data$size, .data$loss, colour = .data$series)) +
    ggplot2::geom_line(
      ggplot2::aes(linetype = .data$series),
      data = function(data) data[is_joined(data), ], linewidth = 0.8
    ) +
    ggplot2::geom_linerange(
      ggplot2::aes(
        ymin = pmax(.data$loss - .data$margin, 0), ymax = pmin(.data$loss + .data$margin, 1)
      ),
      show.legend = FALSE
    ) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$series), size = 2.4) +
    ggplot2::facet_wrap("measure") +
    ggplot2::expand_limits(y = 0) +
    ggplot2::scale_x_continuous(breaks = sizes, guide = ggplot2::guide_axis(check.overlap = TRUE)) +
    series_scales(levels(data$series), shapes = TRUE) +
    ggplot2::labs(x = "Components kept", y = "Loss") +
    plot_theme() +
    ggplot2::theme(legend.key.width = ggplot2::unit(2.5, "lines"))
}

#' @rdname information_loss
#' @export
plot.sanov_loss <- function(x, ...) {
  draw_plot(autoplot.sanov_loss(x, ...))
}

loss_points <- function(loss) {
  columns <- c("statistic", "size", "n", "total_variation", "std_error", "efficiency")
  if (nrow(loss) == 0L || !all(columns %in% names(loss))) {
    abort_sanov("To be plotted, a loss needs a row and the columns {.field {columns}}: keep them.")
  }
  series <- loss$statistic
  if (length(unique(loss$n)) > 1L) {
    series <- paste0(series, ", n = ", vapply(loss$n, format_count, ""))
  }
  measures <- c("Total variation", "Fisher information lost")
  points <- data.frame(
    series = factor(series, unique(series)), size = loss$size,
    measure = factor(rep(measures, each = nrow(loss)), measures),
    loss = c(loss$total_variation, 1 - loss$efficiency),
    margin = c(2 * loss$std_error, numeric(nrow(loss)))
  )
  leading <- utils::head(attr(loss, "leading"), -1L)
  if (length(leading) == 0L || length(unique(loss$size)) > 1L) {
    return(points)
  }
  rbind(points, data.frame(
    series = points$series[[1L]], size = seq_along(leading), measure = measures[[2L]],
    loss = 1 - leading, margin = 0
  ))
}
