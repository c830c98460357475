# The terms of several variables on an infinite support. The core takes their points as one vector:
# the numbers of point_codes(), one variable after another.

region_raw_term <- function(data, model) {
  points <- data$steps[[1L]]
  list(
    kind = "region_raw", n = data$n, points = points,
    codes = unlist(point_codes(points, model$space$support), use.names = FALSE),
    counts = if (is.null(data$weights)) rep(1, nrow(points)) else data$weights
  )
}

region_means_term <- function(sketch, model) {
  support <- model$space$support
  as_points <- function(codes) {
    coded_points(matrix_columns(matrix(codes, ncol = length(support))), support)
  }
  sums <- core_sums(sketch$statistic$parts, sketch$facts, sketch$n, model, as_points)
  c(sums, bound_events(unclass(sketch)), list(kind = "region_means", measure = means_measure))
}
