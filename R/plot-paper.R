#' The paper's examples and figures
#'
#' `paper_example()` fits one of the four examples of Kulhavý and Hrnčíř, from two log-likelihood
#' ratios and from the full data. `paper_figure()` draws their Figures 1 to 12: solid curves are
#' from the compressed data and dashed ones from the full data.
#'
#' The paper's samples were not published. The ones used here were simulated from its two models, so
#' the figures agree with the printed ones in kind but not point for point. The statistic is taken
#' as an equality, and a chain's first and last states are kept. See `vignette("paper")`.
#'
#' | `name` | Model | Estimated | Figures |
#' |---|---|---|---|
#' | `"cauchy_location"` | Cauchy, scale 2 | `location` (truly 1) | 1 to 4 |
#' | `"cauchy_scale"` | Cauchy, location 1 | `scale` (truly 2) | 5 to 7 |
#' | `"ar_coef"` | Autoregression with Laplace noise, scale 2 | `coef` (truly 0.99) | 8 to 10 |
#' | `"ar_scale"` | The same, coefficient 0.99 | `scale` (truly 2) | 11 and 12 |
#'
#' @param name A string from the table below.
#' @param data `NULL` for the package's sample, or a numeric vector of points of the example's
#'   support: `seq(-20, 20, length.out = 50)` for the Cauchy model and
#'   `seq(-10, 10, length.out = 50)` for the autoregression.
#' @param number Whole numbers from 1 to 12.
#' @return `paper_example()`: a list of the `data`, the `model`, the `statistic`, and the `exact`
#'   and `compressed` fits, both with `correction = "none"`. `paper_figure()`: a ggplot, or a list
#'   of them for several numbers.
#' @inherit sanov references
#' @examples
#' example <- paper_example("cauchy_location")
#' example$compressed
#' paper_figure(4)
#' @export
paper_example <- function(name, data = NULL) {
  check_choice(name, c("cauchy_location", "cauchy_scale", "ar_coef", "ar_scale"))
  is_cauchy <- startsWith(name, "cauchy")
  support <- if (is_cauchy) seq(-20, 20, length.out = 50) else seq(-10, 10, length.out = 50)
  even <- function(from, to) seq(from, to, length.out = 50)
  geometric <- function(from, to) exp(even(log(from), log(to)))

  model <- switch(name,
    cauchy_location = model_cauchy(location = even(-10, 10), scale = 2, support = support),
    cauchy_scale = model_cauchy(location = 1, scale = geometric(0.01, 100), support = support),
    ar_coef = model_ar(even(-5, 5), scale = 2, noise = "laplace", support = support),
    ar_scale = model_ar(0.99, scale = geometric(0.05, 500), noise = "laplace", support = support)
  )
  anchors <- switch(name,
    cauchy_location = c(-3, 0, 3),
    ar_coef = c(-1.5, 0, 1.5),
    c(0.5, 5, 50)
  )
  if (is.null(data)) {
    data <- support[if (is_cauchy) paper_cauchy_points else paper_ar_points]
  }

  statistic <- statistic_log_ratios(model, anchors)
  exact <- sanov(model, data, correction = "none")
  list(
    data = data,
    model = model,
    statistic = statistic,
    exact = exact,
    compressed = sanov(model, sketch(data, statistic), correction = "none")
  )
}

#' @rdname paper_example
#' @export
paper_figure <- function(number) {
  check_numbers(number)
  check_each(number, number %in% 1:12, "whole numbers from 1 to 12", "number")
  figures <- lapply(number, draw_paper_figure)
  if (length(figures) == 1) figures[[1]] else figures
}

draw_paper_figure <- function(number) {
  first_figures <- c(cauchy_location = 1, cauchy_scale = 5, ar_coef = 8, ar_scale = 11)
  name <- names(first_figures)[findInterval(number, first_figures)]
  example <- paper_example(name)
  kind <- c(
    "data", "statistic", "divergence", "posterior",
    "statistic", "divergence", "posterior",
    "data", "divergence", "posterior",
    "divergence", "posterior"
  )[number]

  plot <- switch(kind,
    data = plot_curves(list(new_curve("x", "Index", seq_along(example$data), example$data)), "x"),
    statistic = ggplot2::autoplot(example$statistic, support = support_points(example$model)),
    ggplot2::autoplot(
      `Compressed data` = example$compressed, `Full data` = example$exact, type = kind
    )
  )
  subject <- c(
    cauchy_location = "the Cauchy location", cauchy_scale = "the Cauchy scale",
    ar_coef = "the autoregression coefficient", ar_scale = "the autoregression scale"
  )[[name]]
  title <- switch(kind,
    data = if (number == 1) "Independent Cauchy-like data" else "Autoregression, Laplace noise",
    statistic = paste("The statistic for", subject),
    divergence = paste("Divergence for", subject),
    posterior = paste("Posterior of", subject)
  )
  plot + ggplot2::ggtitle(paste0("Figure ", number, ". ", title))
}

# One simulated sample from each of the paper's models, as positions among the 50 support points.
paper_cauchy_points <- c(
  27, 21, 30, 42, 12, 26, 38, 13, 29, 28, 27, 15, 21, 24, 25, 28, 31, 33, 27, 23, 30, 30, 21, 26,
  18, 28, 26, 27, 31, 24, 23, 28, 30, 36, 28, 22, 27, 27, 28, 7, 30, 33, 30, 35, 25, 27, 21, 28,
  27, 18, 33, 28, 27, 14, 26, 29, 29, 22, 25, 25, 31, 29, 28, 25, 27, 28, 29, 26, 30, 29, 25, 25,
  25, 26, 29, 41, 34, 24, 29, 24, 27, 20, 32, 22, 23, 35, 29, 1, 27, 22, 31, 30, 37, 24, 28, 25,
  25, 24, 27, 31
)
paper_ar_points <- c(
  25, 21, 28, 21, 16, 15, 16, 21, 20, 25, 24, 24, 24, 31, 33, 29, 16, 18, 14, 10, 5, 14, 15, 14, 6,
  8, 6, 9, 11, 7, 6, 11, 22, 23, 23, 28, 26, 17, 27, 31, 31, 35, 36, 45, 45, 48, 48, 49, 39, 49,
  49, 36, 23, 34, 37, 32, 23, 22, 20, 25, 29, 22, 19, 25, 18, 21, 21, 21, 21, 6, 15, 5, 4, 3, 5,
  14, 10, 4, 5, 7, 11, 12, 10, 12, 8, 32, 32, 25, 35, 44, 48, 44, 46, 50, 46, 45, 43, 41, 41, 44,
  42
)
