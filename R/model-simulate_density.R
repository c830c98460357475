# Independent draws from a user's density on an infinite support: each variable in turn is a random
# quantile of its distribution given those before.
density_sampler <- function(model, at_row) {
  model <- with_labels_of(model, at_row)
  density <- core_density(model)
  theta <- model_thetas(model, at_row)
  size <- length(density$variables)
  function(n) {
    codes <- matrix(0, 0L, size)
    while (nrow(codes) < n) {
      # runif() has so few values that a long sample would have ties.
      drawn <- core_draw_points(density, theta, stats::pnorm(stats::rnorm((n - nrow(codes)) * size)))
      if (check_integrated(attr(drawn, "log_total"), at_row) == -Inf) {
        abort_no_mass(at_row)
      }
      drawn <- matrix(drawn, ncol = size)
      codes <- rbind(codes, drawn[!is.na(drawn[, 1L]), , drop = FALSE])
    }
    coded_points(matrix_columns(codes), model$space$support)
  }
}
