# Drawing in the triangle of distributions on three points.

simplex_corners <- cbind(x = c(0, 0.5, 1), y = c(0, sqrt(0.75), 0))

# Each column of `mass`, by cell, as a place in the triangle; for a chain, one for each state.
place_marks <- function(model, mass, role, group = seq_len(ncol(mass)), label = "") {
  space <- model$space
  is_chain <- space$order > 0L
  panels <- if (is_chain) paste("From", point_labels(space$support)) else ""
  marks <- lapply(seq_along(panels), function(state) {
    cells <- if (is_chain) which(space$graph$from == state) else 1:3
    corners <- simplex_corners[if (is_chain) cell_symbols(space)[cells] else cells, , drop = FALSE]
    own <- mass[cells, , drop = FALSE]
    data.frame(
      role, group, label, panel = panels[[state]], crossprod(own, corners) / colSums(own),
      row.names = NULL
    )
  })
  do.call(rbind, marks)
}

draw_simplex <- function(marks, model) {
  marks$panel <- factor(marks$panel, unique(marks$panel))
  marks <- marks[is.finite(marks$x), ]
  keys <- c(
    curve = "Model", value = "Model", type = "Type of the data", set = "Constraint set",
    projection = "Projection"
  )
  marks$key <- unname(keys[marks$role])
  # What has one place only is drawn as a point, and the rest as a line.
  marks$is_alone <- stats::ave(marks$x, marks$role, marks$group, marks$panel, FUN = length) == 1
  joined <- function(role) function(marks) marks[marks$role == role & !marks$is_alone, ]
  dotted <- function(marks) marks[marks$is_alone & marks$role != "link", ]
  corners <- data.frame(simplex_corners, label = point_labels(support_points(model)))
  grouped <- ggplot2::aes(group = .data$group)

  ggplot2::ggplot(marks, ggplot2::aes(.data$x, .data$y, colour = .data$key)) +
    ggplot2::geom_polygon(data = corners, colour = "grey55", fill = "grey98") +
    ggplot2::geom_polygon(
      data = joined("set"), fill = plot_colours[[3L]], alpha = 0.2, linewidth = 0.9,
      show.legend = FALSE
    ) +
    ggplot2::geom_path(grouped, joined("link"), colour = "grey30", linetype = "22") +
    ggplot2::geom_path(grouped, joined("curve"), linewidth = 0.9, show.legend = FALSE) +
    value_labels(marks[marks$role == "value", ]) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$key), dotted, size = 2.8, stroke = 1.1) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$label, vjust = ifelse(.data$y > 0, -0.6, 1.6)), corners,
      colour = "black"
    ) +
    simplex_scales(unique(keys), marks$key) +
    ggplot2::coord_equal(xlim = c(-0.12, 1.12), ylim = c(-0.05, 0.92), clip = "off") +
    (if (nlevels(marks$panel) > 1L) ggplot2::facet_wrap("panel", nrow = 1L)) +
    plot_theme() +
    ggplot2::theme(
      axis.title = ggplot2::element_blank(), axis.text = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_blank()
    )
}

# Labels lean away from the middle, where the links are. Any that would coincide are left out.
value_labels <- function(values) {
  values$label <- gsub(", ", "\n", values$label, fixed = TRUE)
  places <- row_ids(list(values$panel, round(20 * values$x), round(20 * values$y)))
  values <- values[tabulate(places)[places] == 1L, ]
  ggplot2::geom_label(
    ggplot2::aes(label = .data$label, hjust = pmin(pmax(0.5 - 6 * (.data$x - 0.5), -0.05), 1.05)),
    values, vjust = -0.4, size = 2.8, alpha = 0.85, label.padding = ggplot2::unit(0.12, "lines"),
    show.legend = FALSE
  )
}

simplex_scales <- function(keys, present) {
  scale <- function(manual, values) {
    manual(name = NULL, values = rlang::set_names(values, keys), limits = intersect(keys, present))
  }
  list(
    scale(ggplot2::scale_colour_manual, plot_colours[c(1L, 2L, 3L, 7L)]),
    scale(ggplot2::scale_shape_manual, c(16L, 17L, 15L, 1L))
  )
}
