# Simulation-based calibration, shared with bench/calibration.R. With parameters drawn from the
# prior, an exact posterior's 90% intervals cover them 90% of the time.

calibration_families <- list(
  lognormal = list(
    model = model_lognormal, draw = stats::rlnorm,
    ranges = list(meanlog = c(0, 3), sdlog = c(0.2, 1.2))
  ),
  gamma = list(
    model = model_gamma, draw = stats::rgamma, ranges = list(shape = c(0.7, 8), rate = c(0.2, 3))
  ),
  weibull = list(
    model = model_weibull, draw = stats::rweibull,
    ranges = list(shape = c(0.7, 4), scale = c(1, 10))
  ),
  cauchy = list(
    model = model_cauchy, draw = stats::rcauchy,
    ranges = list(location = c(-3, 3), scale = c(0.5, 3))
  ),
  poisson = list(model = model_poisson, draw = stats::rpois, ranges = list(lambda = c(0.5, 15)))
)

five_numbers <- c("min", "q1", "median", "q3", "max")
seven_figures <- c("mean", "sd", five_numbers)

# The summary that a paper would print of `x`. Type 10 stands for fivenum().
summary_of <- function(x, figures = seven_figures, digits = NULL, type = 7, ...) {
  quantiles <- if (type == 10) stats::fivenum(x) else stats::quantile(x, type = type)
  values <- stats::setNames(c(mean(x), stats::sd(x), quantiles), seven_figures)
  if (!is.null(digits)) {
    values <- round(values, digits)
  }
  do.call(reported_summary, c(list(n = length(x), digits = digits, ...), as.list(values[figures])))
}

# Each takes a function that draws a sample, and the model.
calibration_reports <- list(
  "mean and SD" = function(draw, model) summary_of(draw(), c("mean", "sd")),
  "five numbers" = function(draw, model) summary_of(draw(), five_numbers),
  "20 x five numbers" = function(draw, model) {
    replicate(20, summary_of(draw(), five_numbers), simplify = FALSE)
  },
  "20 x five numbers, type 6" = function(draw, model) {
    replicate(20, summary_of(draw(), five_numbers, type = 6), simplify = FALSE)
  },
  "log ratios" = function(draw, model) {
    anchors <- data.frame(location = c(-2, 0, 0, 2), scale = c(1.5, 0.7, 2.5, 1.5))
    sketch(draw(), statistic_log_ratios(model, anchors))
  },
  "all seven" = function(draw, model) summary_of(draw()),
  "rounded five numbers" = function(draw, model) summary_of(draw(), five_numbers, digits = 0),
  "rounded mean and SD" = function(draw, model) summary_of(draw(), c("mean", "sd"), digits = 0),
  "quartiles" = function(draw, model) summary_of(draw(), c("q1", "median", "q3"))
)

# For each of `runs` (seeds), whether each parameter's 90% interval covered it.
calibration_runs <- function(family, report, n, runs) {
  ranges <- calibration_families[[family]]$ranges
  parameters <- lapply(ranges, function(range) continuous(range[1], range[2]))
  model <- do.call(calibration_families[[family]]$model, parameters)
  control <- sanov_control(threads = 1, progress = FALSE)
  do.call(rbind, lapply(runs, function(run) {
    withr::local_seed(run)
    truth <- vapply(ranges, function(range) stats::runif(1, range[1], range[2]), 0)
    draw <- function() do.call(calibration_families[[family]]$draw, c(list(n), as.list(truth)))
    fit <- sanov(model, calibration_reports[[report]](draw, model), control = control)
    interval <- confint(fit, level = 0.9)
    interval[, 1] <= truth & truth <= interval[, 2]
  }))
}
