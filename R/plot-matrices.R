# Maps of `[from, to]` matrices, a panel for each element of a named list. Of a sparse matrix, only
# the entries that are not zero are drawn, as on a log scale.
plot_matrices <- function(matrices, fill_label, is_log = FALSE) {
  check_tiles(sum(vapply(matrices, function(x) if (is_sparse(x)) 0 else length(x), 0)))
  from <- matrix_axis(unique(unlist(lapply(matrices, rownames))))
  to <- matrix_axis(unique(unlist(lapply(matrices, colnames))))
  tiles <- do.call(rbind, Map(function(values, panel) {
    entries <- if (is_sparse(values)) {
      matrix_entries(values, "object")
    } else {
      list(row = c(row(values)), column = c(col(values)), value = c(values))
    }
    data.frame(
      panel = factor(rep(panel, length(entries$value)), names(matrices)),
      from = from$position[match(rownames(values), from$names)][entries$row],
      to = to$position[match(colnames(values), to$names)][entries$column],
      value = entries$value
    )
  }, matrices, names(matrices)))
  breaks <- labels <- ggplot2::waiver()
  if (is_log) {
    tiles <- take_rows(tiles, which(tiles$value > 0))
    tiles$value <- log10(tiles$value)
    breaks <- log_breaks
    labels <- function(breaks) format_probability(10^breaks)
  }

  ggplot2::ggplot(tiles, ggplot2::aes(.data$to, .data$from, fill = .data$value)) +
    # Tiles that only touch can leave a seam.
    ggplot2::geom_tile(width = 1.001 * to$step, height = 1.001 * from$step) +
    ggplot2::facet_wrap("panel") +
    ggplot2::scale_x_continuous(
      breaks = to$breaks, labels = to$labels, expand = c(0, 0),
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    ggplot2::scale_y_reverse(
      breaks = from$breaks, labels = from$labels, expand = c(0, 0),
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    ggplot2::scale_fill_viridis_c(
      name = fill_label, na.value = "white", breaks = breaks, labels = labels
    ) +
    plot_theme() +
    ggplot2::theme(legend.position = "right", panel.grid = ggplot2::element_blank())
}

# Both are logs to base ten. Powers of ten are enough once there are a few.
log_breaks <- function(limits) {
  breaks <- pretty(limits, 4L)
  unique(if (diff(limits) > 2) round(breaks) else log10(signif(10^breaks, 2L)))
}

check_tiles <- function(count) {
  check_size(count, max_tiles, "tiles", "x", "Plot a chain with fewer states, or fewer panels.")
}

# Many evenly spaced numbers keep their own scale. Other states get a tile each, under their names.
matrix_axis <- function(names) {
  values <- restore_labels(names)
  if (is.numeric(values) && length(values) > 10) {
    gaps <- diff(sort(values))
    if (max(gaps) < 1.001 * min(gaps)) {
      automatic <- ggplot2::waiver()
      return(list(
        names = names, position = values, step = max(gaps), breaks = automatic, labels = automatic
      ))
    }
  }
  breaks <- seq(1, length(names), by = ceiling(length(names) / 30))
  labels <- if (is.numeric(values)) short_labels(values) else names
  list(
    names = names, position = seq_along(names), step = 1, breaks = breaks, labels = labels[breaks]
  )
}
