#' @rdname compare_fits
#' @param object,x The result of `compare_fits()`.
#' @exportS3Method ggplot2::autoplot
autoplot.sanov_comparison <- function(object, ...) { # nolint: object_name_linter.
  check_dots_empty(...)
  if (is.null(attr(object, "fits")) || length(object$model) == 0L) {
    abort_sanov("This part of a comparison has lost its fits: plot the whole of it.")
  }
  fits <- attr(object, "fits")[object$model]
  lapply(fits, function(fit) check_not_free_matrix(fit$model))
  curves <- unlist(recursive = FALSE, unname(Map(function(fit, series, lift) {
    lapply(names(fit$grid), function(name) {
      curve <- divergence_curve(fit, series, name)
      replace(curve, "y", list(curve$y + lift))
    })
  }, fits, object$model, attr(object, "lifts")[object$model])))
  curves <- share_axes(curves)
  is_fixed <- vapply(fits, function(fit) ncol(fit$grid) == 0L, NA)
  curves <- c(curves, level_lines(object$model[is_fixed], object$divergence[is_fixed], curves))
  highest <- max(unlist(lapply(curves, `[[`, "y")), na.rm = TRUE)
  # One vertical scale for all the panels, since heights are what is compared.
  plot_curves(curves, "Divergence D") + ggplot2::expand_limits(y = highest)
}

#' @rdname compare_fits
#' @export
plot.sanov_comparison <- function(x, ...) {
  draw_plot(autoplot.sanov_comparison(x, ...))
}

# A normal's mean and SD are a location and a scale, so they join those panels.
share_axes <- function(curves) {
  axes <- vapply(curves, `[[`, "", "axis")
  series <- vapply(curves, `[[`, "", "series")
  for (pair in list(c("mean", "location"), c("sd", "scale"))) {
    is_paired <- axes %in% pair
    if (all(pair %in% axes) && !anyDuplicated(series[is_paired])) {
      axes[is_paired] <- paste(pair, collapse = " or ")
    }
  }
  Map(replace, curves, "axis", axes)
}

# A model with no free parameter is a level line across each panel of the others' `curves`.
level_lines <- function(series, heights, curves) {
  panels <- curves[!duplicated(vapply(curves, `[[`, "", "axis"))]
  if (length(panels) == 0L) {
    panels <- list(list(axis = "no free parameter", x = ""))
  }
  unlist(recursive = FALSE, lapply(seq_along(series), function(i) {
    lapply(panels, function(panel) {
      new_curve(series[[i]], panel$axis, panel$x, rep(heights[[i]], length(panel$x)))
    })
  }))
}
