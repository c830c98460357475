# The distribution of a new observation, over what is known of the old ones.

plot_predictive <- function(fits) {
  is_chain <- vapply(fits, function(fit) fit$model$order > 0, NA)
  mass <- tolower(mass_label(likeliest_fit(fits[[1L]])$model))
  if (all(is_chain)) {
    return(plot_matrices(lapply(fits, predict), paste0("Predictive\n", mass)))
  }
  if (any(is_chain)) {
    abort_sanov(c(
      "{.code type = \"predictive\"} cannot overlay a chain and independent data.",
      i = "Plot {.val {names(fits)[is_chain]}} separately."
    ))
  }
  overlay <- data_overlay(likeliest_fit(fits[[1L]]))
  best <- lapply(fits, likeliest_fit)
  shown <- lapply(best, function(fit) reaching(predictive_points(fit), overlay$reach, fit$model))
  supports <- Map(function(fit, x) if (is.null(x)) support_points(fit$model) else x, best, shown)
  densities <- Map(function(fit, x, support) {
    if (is_average(fit)) average_density(fit, as.vector(support)) else predictive_at(fit, x)
  }, fits, shown, supports)
  plot_distributions(densities, supports, paste("Predictive", mass)) + overlay$layers
}

# Evenly spaced points `x` of one variable, stretched to take in `reach`.
reaching <- function(x, reach, model) {
  if (!is.numeric(x) || length(reach) == 0L || all(reach >= min(x) & reach <= max(x))) {
    return(x)
  }
  support <- support_points(model)
  step <- attr(x, "spacing")
  ends <- clamp(
    range(range(x) + c(-step, step) / 2 * is_dense(support), reach), support_limits(support)
  )
  size <- 2L * length(x)
  x <- if (is_dense(support)) {
    ends[[1L]] + diff(ends) * (seq_len(size) - 0.5) / size
  } else {
    seq(ceiling(ends[[1L]]), ends[[2L]], by = max(1, diff(ends) %/% size))
  }
  structure(x, spacing = x[[2L]] - x[[1L]])
}

# The `layers` that show a fit's one sample, and how far they `reach`; NULL if it cannot be shown.
data_overlay <- function(fit) {
  support <- support_points(fit$model)
  data <- fit$data[[1L]]
  if (length(fit$data) > 1L || nobs(fit) == 0 || !has_linear_axis(support) || is_intervals(data)) {
    return(NULL)
  }
  if (has_summary(data)) {
    return(figure_overlay(summary_figures(data)))
  }
  bands <- reported_bands(with_plotted_bins(data), fit$model)
  if (!is.null(bands)) bars_overlay(bands, support)
}

has_linear_axis <- function(support) {
  is_continuous(support) || (is.numeric(support) && !is_log_spaced(support))
}

bars_overlay <- function(bands, support) {
  bars <- histogram_bars(if (is_dense(support)) bands else bands_of_points(bands, support))
  if (is.null(bars)) {
    return(NULL)
  }
  if (is.numeric(support) && length(support) > 1L) {
    bars$height <- bars$height * stats::median(diff(sort(support)))
  }
  held <- take_rows(bars, which(bars$height > 0))
  list(layers = histogram_layers(bars, "grey50"), reach = range(held$from, held$to))
}

# Each band's ends moved halfway between the points, so that a bar's height is a point's
# probability.
bands_of_points <- function(bands, support) {
  step <- if (is.numeric(support)) stats::median(diff(sort(support))) else 1
  origin <- if (is.numeric(support)) support[[1L]] else 0
  between <- function(x) origin + step * (floor((x - origin) / step + count_slack^2) + 0.5)
  bands[c("from", "to")] <- lapply(bands[c("from", "to")], between)
  lapply(bands[c("from", "to", "share")], `[`, bands$to > bands$from)
}

figure_overlay <- function(figures) {
  middles <- (figures$lower + figures$upper) / 2
  middles <- middles[!names(middles) %in% c("sd", "iqr")]
  marks <- new_data_frame(list(name = as.character(names(middles)), x = unname(middles)))
  list(reach = marks$x, layers = list(
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$x), marks, colour = "grey50", linetype = "dotted"
    ),
    ggplot2::geom_text(
      ggplot2::aes(.data$x, 0, label = .data$name), marks, inherit.aes = FALSE,
      angle = 90, hjust = -0.1, vjust = -0.4, colour = "grey30", size = 3.3, check_overlap = TRUE
    )
  ))
}
