# Plots drawn to a PDF device. Plain R draws as many lines or tiles with ggplot2.

bare_plot <- function(points, panels = 1, geom = ggplot2::geom_line()) {
  side <- round(sqrt(points / panels))
  data <- expand.grid(x = seq_len(side), y = seq_len(side), panel = seq_len(panels))
  plot <- ggplot2::ggplot(data, ggplot2::aes(.data$x, .data$y, colour = factor(.data$panel)))
  print(plot + geom + if (panels > 1) ggplot2::facet_wrap("panel"))
}
plotted <- function(class) paste0(c("plot", "autoplot"), ".sanov_", class)

case(plotted("fit"), "`n` values", c(9, 1e4), fit <- grid_fit(n), plot(fit), bare_plot(200, 2))
case(
  plotted("fit"), "2 continuous, `n` data", c(20, 200), fit <- smooth_fit(n), plot(fit),
  bare_plot(1500, 3)
)
case(
  plotted("fit"), "divergence, `n` data", c(20, 200), fit <- smooth_fit(n),
  plot(fit, type = "divergence"), bare_plot(200, 2)
)
case(
  plotted("model"), "a chain, `n` transitions", c(25, 2500),
  model <- model_ar(1:4 / 5, 1, support = even(-5, 5, sqrt(n))), plot(model),
  bare_plot(4 * n, 4, ggplot2::geom_tile())
)
case(
  plotted("statistic"), "8 moments at `n` points", c(10, 2000), NULL,
  plot(statistic_moments(8), support = even(-1, 1, n)), bare_plot(8 * n)
)
case(
  plotted("sketch"), "`n` bins", c(5, 100),
  kept <- sketch(runif(1000), statistic_bins(even(0, 1, n), TRUE)), plot(kept), bare_plot(n)
)
case(
  plotted("comparison"), "`n` fits", c(2, 5),
  weighed <- do.call(compare_fits, setNames(rep(list(grid_fit(100)), n), seq_len(n))),
  plot(weighed), bare_plot(10 * n)
)
case(
  plotted("loss"), "`n` values", c(5, 20),
  loss <- information_loss(model_poisson(even(1, 5, n), 0:30), statistic_bins(c(-1, 2.5, 31)), 20),
  plot(loss), bare_plot(10 * n)
)
case(
  "plot_simplex", "`n` values", c(5, 100), {
    model <- model_binomial(2, even(0.05, 0.95, n))
    kept <- reported(statistic(function(x) x == 1), 20, 0.3)
  },
  print(plot_simplex(model, kept)), bare_plot(10 * n)
)
case(
  "paper_figure", "`n` figures", c(1, 1), NULL, for (i in seq_len(n)) print(paper_figure(i)),
  for (i in seq_len(n)) bare_plot(100)
)
