# Draws on a device that writes nothing, which finds errors that building alone does not.
expect_draws <- function(code) {
  withr::local_pdf(NULL)
  expect_silent(result <- withVisible(code))
  expect_s3_class(result$value, "ggplot")
  expect_false(result$visible)
}

series_of <- function(plot) {
  levels(plot$data$series)
}

x_axis_labels <- function(plot) {
  lapply(ggplot2::ggplot_build(plot)$layout$panel_params, function(panel) {
    as.character(panel$x$get_labels()[!is.na(panel$x$get_breaks())])
  })
}
