# Plots of a free transition matrix and of its fits.

# Up to these numbers of states, counted across the panels, a tile has room for its probability, and
# for its interval too.
most_labelled_states <- 14L
most_states_with_intervals <- 7L

# Longer names along the bottom are slanted.
most_level_characters <- 45L

plot_transition_fits <- function(fits, type, parameters) {
  if (type == "divergence") {
    abort_sanov(c(
      "A free transition matrix has too many parameters for {.code type = \"divergence\"}.",
      i = "Use {.fn divergence} at the matrices that you want to compare."
    ))
  }
  if (!all(vapply(fits, is_transition_fit, NA))) {
    abort_sanov(c(
      "A free transition matrix shares no parameters with another model.",
      i = "Plot the fits separately, or use {.code type = \"predictive\"}."
    ))
  }
  if (type == "posterior" && is.null(parameters)) {
    return(plot_heat_map(fits))
  }
  names <- Reduce(intersect, lapply(fits, parameter_names))
  if (!is.null(parameters)) {
    names <- unique(match_parameters(parameters, names, "parameters"))
  }
  panels <- if (type == "pairs") choose(length(names), 2) else length(names)
  check_size(panels, most_series, "panels", "parameters", "Name fewer transitions.")
  plot_fits(lapply(fits, as_sampled_ranges, names), vector("list", length(fits)), type, NULL)
}

plot_free_matrix <- function(model, at) {
  shown <- resolve_at(model, at)
  check_size(nrow(shown), most_series, "panels", "at", "Pick fewer matrices.")
  matrices <- lapply(matrix_columns(model_probabilities(model, shown)), cell_matrix, model$space)
  names(matrices) <- if (is.null(at)) "Prior mean" else paste("Matrix", seq_along(matrices))
  plot_matrices(matrices, "Probability", is_log = TRUE)
}

# The draws of some entries, as a fit with continuous parameters holds those of importance sampling.
as_sampled_ranges <- function(fit, names) {
  fit <- as_weighted_draws(fit)
  fit$grid <- fit$grid[names]
  fixed <- names[lengths(lapply(fit$grid, unique)) == 1L]
  if (length(fixed) > 0L) {
    abort_sanov("{.field {fixed}} {?is/are} always 1: leave {?it/them} out of {.arg parameters}.")
  }
  fit$model$grid <- as_parameters(lapply(fit$grid, function(column) continuous(0, 1)))$grid
  fit$integral <- list(
    u = as.matrix(fit$grid), row = rep(1L, nrow(fit$grid)), weight = fit$posterior
  )
  size <- if (is_dirichlet(fit)) nrow(fit$grid) else fit$sampling$size
  fit$integration <- list(method = "importance", size = size)
  fit
}

# Most of a sticky chain's entries are near zero, so the colours follow the logarithm.
plot_heat_map <- function(fits) {
  matrices <- lapply(fits, function(fit) cell_matrix(transition_means(fit), fit$model$space))
  plot <- plot_matrices(matrices, "Posterior\nmean", is_log = TRUE)
  width <- length(unique(plot$data$to)) * ceiling(sqrt(length(fits)))
  if (length(fits) == 1L) {
    plot <- plot + ggplot2::facet_null()
  }
  if (max(nchar(colnames(matrices[[1L]]))) * width > most_level_characters) {
    plot <- plot + ggplot2::guides(x = ggplot2::guide_axis(angle = 45, check.overlap = width > 30L))
  }
  if (width > most_labelled_states) {
    return(plot)
  }
  has_intervals <- width <= most_states_with_intervals
  tiles <- plot$data
  # The tiles run down each column of each matrix.
  tiles$label <- unlist(lapply(fits, function(fit) {
    graph <- fit$model$space$graph
    tile_labels(fit, has_intervals)[order(graph$to, graph$from)]
  }))
  is_dark <- tiles$value <= mean(range(tiles$value))
  tiles$colour <- ifelse(is_dark, "white", "black")
  plot +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$label, colour = I(.data$colour)), tiles,
      size = if (has_intervals) min(4, 17 / width) else min(3.5, 32 / width), lineheight = 0.9
    ) +
    ggplot2::labs(caption = if (has_intervals) "95% credible intervals in brackets")
}

tile_labels <- function(fit, has_intervals) {
  means <- format_probability(transition_means(fit))
  if (!has_intervals) {
    return(means)
  }
  ends <- transition_quantiles(fit, interval_tails(0.95))
  intervals <- paste0(
    "\n(", format_probability(ends[, 1L]), " to\n", format_probability(ends[, 2L]), ")"
  )
  paste0(means, ifelse(ends[, 1L] < 1, intervals, ""))
}

# Two digits of the probability, or of what it lacks of one.
format_probability <- function(p) {
  rounded <- ifelse(p > 0.99, 1 - signif(1 - p, 1L), signif(p, 2L - (p < 1e-3)))
  sub("e-0", "e-", ifelse(p < 1e-3, sprintf("%.0e", rounded), sprintf("%.6g", rounded)))
}
