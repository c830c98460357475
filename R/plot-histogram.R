# Counts in bands as a histogram, alone or under a predictive density.

# A data frame of bars: `from`, `to`, `height` and whether each `is_open`. An open band is drawn
# twice as wide as its neighbour, with its own area. NULL if no band has two ends.
histogram_bars <- function(bands) {
  width <- bands$to - bands$from
  is_open <- width == Inf
  if (all(is_open)) {
    return(NULL)
  }
  closed <- width[!is_open]
  from <- ifelse(bands$from == -Inf, bands$to - 2 * closed[[1L]], bands$from)
  to <- ifelse(bands$to == Inf, bands$from + 2 * closed[[length(closed)]], bands$to)
  bars <- new_data_frame(
    list(from = from, to = to, height = bands$share / (to - from), is_open = is_open)
  )
  take_rows(bars, which(!is_open | bands$share > 0))
}

histogram_layers <- function(bars, colour) {
  list(
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$from, xmax = .data$to, ymin = 0, ymax = .data$height),
      data = bars, inherit.aes = FALSE, fill = colour, colour = "white", linewidth = 0.2,
      alpha = ifelse(bars$is_open, 0.15, 0.4)
    ),
    if (any(bars$is_open)) {
      ggplot2::labs(caption = "A pale bar is an open band, whose width is not known.")
    }
  )
}

holds_all_shares <- function(sketch) {
  part <- sketch$statistic$parts[[1L]]
  length(sketch$facts) == 1L && part$kind == "bins" && is.null(part$keep) &&
    is_exact(sketch$facts[[1L]]) && sketch$gaps == 0
}

# NULL unless the sketch is the exact shares of some bins.
plot_histogram <- function(sketch) {
  if (!holds_all_shares(sketch)) {
    return(NULL)
  }
  fact <- sketch$facts[[1L]]
  breaks <- sketch$statistic$parts[[1L]]$breaks
  bars <- histogram_bars(list(from = breaks[-length(breaks)], to = breaks[-1L], share = fact$lower))
  if (!is.null(bars)) {
    ggplot2::ggplot() +
      histogram_layers(bars, plot_colours[[1L]]) +
      ggplot2::labs(x = paste0("x (n = ", format_count(nobs(sketch)), ")"), y = "Density") +
      plot_theme()
  }
}
