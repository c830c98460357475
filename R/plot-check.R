# What was reported, against what a fit predicts for it.

most_checked_samples <- 12L

plot_check <- function(fits) {
  if (length(fits) > 1L) {
    abort_sanov("{.code type = \"check\"} shows one fit at a time, not {length(fits)}.")
  }
  fit <- fits[[1L]]
  samples <- likeliest_fit(fit)$data[fit$samples$n > 0]
  if (length(samples) == 0L) {
    abort_sanov("The fit has no data to check it against.")
  }
  check_size(
    length(samples), most_checked_samples, "panels", "x", "Fit fewer samples to check them."
  )
  titles <- rlang::names2(samples)
  titles <- make.unique(
    ifelse(nzchar(titles), titles, paste("Sample", seq_along(samples))), sep = " "
  )
  rows <- lapply(samples, checked_figures, fit)
  panel <- rep(seq_along(rows), vapply(rows, nrow, 0L))
  what <- unique(ifelse(vapply(samples, has_summary, NA), "Value", "Share"))
  rows <- bind_points(unname(rows))
  rows$panel <- factor(titles[panel], titles)
  # Panels may share a label, and each has its own order.
  rows$place <- factor(seq_along(panel), rev(seq_along(panel)))
  verdicts <- c("Reported, as predicted", "Reported, outside the prediction")
  is_missed <- rows$reported < rows$lower | rows$reported > rows$upper
  rows$verdict <- factor(verdicts[1L + is_missed], verdicts)

  ggplot2::ggplot(rows, ggplot2::aes(y = .data$place)) +
    ggplot2::geom_segment(
      ggplot2::aes(x = .data$lower, xend = .data$upper, yend = .data$place),
      colour = "grey80", linewidth = 3
    ) +
    ggplot2::geom_point(ggplot2::aes(x = .data$median), colour = "grey45", shape = 3, size = 1.5) +
    ggplot2::geom_point(
      ggplot2::aes(x = .data$reported, colour = .data$verdict, shape = .data$verdict), size = 2.5
    ) +
    ggplot2::scale_colour_manual(NULL, values = stats::setNames(plot_colours[1:2], verdicts)) +
    ggplot2::scale_shape_manual(NULL, values = stats::setNames(c(16L, 17L), verdicts)) +
    ggplot2::scale_y_discrete(
      labels = function(place) rows$label[as.integer(place)],
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    (if (length(samples) > 1L) ggplot2::facet_wrap("panel", scales = "free")) +
    ggplot2::labs(
      x = paste0(paste(what, collapse = " or "), ", with 95% prediction intervals"), y = NULL
    ) +
    plot_theme()
}
