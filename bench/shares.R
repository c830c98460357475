# Calibration of a sampled transition matrix. Each panel's matrix comes from the prior, so a 90%
# interval should hold it 90% of the time. The arguments are the number of panels, and the settings.
library(sanov)
source("bench/timing.R")
source("tests/testthat/helper-transitions.R")
options(width = 120)
arguments <- commandArgs(trailingOnly = TRUE)
panels <- as.integer(c(arguments, 50)[[1]])

by_period <- function(population, periods) {
  function(p) {
    first <- rmultinom(1, population, rgamma(nrow(p), 1))[, 1]
    reported_shares(simulate_shares(p, first, periods))
  }
}

by_means <- function(sequences, times) {
  h <- statistic(function(from, to) cbind(stay = from == to, up = to > from, to), order = 1)
  function(p) sketch(simulate_rows(p, sequences, times), h, wide = TRUE)
}

# `stay` is the prior's concentration on the diagonal; elsewhere it is 1.
settings <- list(
  three_by_20 = list(states = 3, stay = 10, data = by_period(20, 20)),
  six_by_100 = list(states = 6, stay = 20, data = by_period(100, 70)),
  six_by_1000 = list(states = 6, stay = 20, data = by_period(1000, 70)),
  six_by_2000 = list(states = 6, stay = 20, data = by_period(2000, 70)),
  six_by_million = list(states = 6, stay = 1, data = by_period(1e6, 70)),
  means_of_path = list(states = 3, stay = 4, data = by_means(1, 300)),
  means_of_panel = list(states = 3, stay = 4, data = by_means(100, 5))
)

one_panel <- function(seed, setting) {
  set.seed(seed)
  concentration <- 1 + (setting$stay - 1) * diag(setting$states)
  p <- random_matrix(setting$states, concentration)
  model <- model_transitions(concentration = concentration)
  data <- setting$data(p)
  seconds <- system.time(fit <- tryCatch(
    sanov(model, data, control = sanov_control(threads = 1)), sanov_error = function(error) NULL
  ))[["user.self"]]
  if (is.null(fit)) {
    return(c(seconds = seconds, half = NA, most = NA, misfit = NA))
  }
  ends <- quantile(fit, c(0.25, 0.75, 0.05, 0.95))
  holds <- function(j) mean(ends[, j] < c(t(p)) & c(t(p)) < ends[, j + 1])
  c(seconds = seconds, half = holds(1), most = holds(3), misfit = misfit(fit)$p.value < 0.05)
}

calibrate <- function(name) {
  results <- vapply(seq_len(panels), one_panel, double(4), settings[[name]])
  most <- na.omit(results["most", ])
  data.frame(
    setting = name, panels, failed = panels - length(most),
    covers_50 = mean(results["half", ], na.rm = TRUE), covers_90 = mean(most),
    its_error = sd(most) / sqrt(length(most)), rejects = mean(results["misfit", ], na.rm = TRUE),
    median_seconds = median(results["seconds", ]), most_seconds = max(results["seconds", ])
  )
}

chosen <- if (length(arguments) > 1) arguments[-1] else names(settings)
for (name in chosen) {
  print_rows("Intervals for the entries of a transition matrix", list(calibrate(name)))
}
