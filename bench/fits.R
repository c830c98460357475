# Whole fits through the public interface, on one thread. The unit is the time that optim() takes
# for the mode and Hessian of a gamma's five-number summary, from its closed-form likelihood.
library(sanov)
source("bench/timing.R")
options(width = 120)
set.seed(1)

one_thread <- sanov_control(threads = 1, progress = FALSE)
studies <- 500

models <- list(
  gamma = model_gamma(continuous(0.1, 50, log = TRUE), continuous(0.01, 10, log = TRUE)),
  lognormal = model_lognormal(continuous(-2, 5), continuous(0.1, 3)),
  Weibull = model_weibull(continuous(0.3, 10), continuous(0.5, 50)),
  normal = model_normal(continuous(-50, 50), continuous(0.1, 50))
)
draws <- list(
  gamma = function(n) rgamma(n, 3, 0.5), lognormal = function(n) rlnorm(n, 1.6, 0.6),
  Weibull = function(n) rweibull(n, 1.8, 7), normal = function(n) rnorm(n, 6, 3)
)
summaries <- list(
  "five numbers" = function(x) {
    q <- unname(quantile(x))
    reported_summary(length(x), min = q[1], q1 = q[2], median = q[3], q3 = q[4], max = q[5])
  },
  bands = function(x) {
    breaks <- c(0, 2, 4, 6, 9, 13, Inf)
    reported_counts(tabulate(findInterval(x, breaks), length(breaks) - 1), breaks)
  },
  "mean and SD" = function(x) reported_summary(length(x), mean = mean(x), sd = sd(x))
)

simulate_study <- function(family, summary) {
  summaries[[summary]](draws[[family]](101))
}

in_units <- function(family, summary, call, f, target, each = 1) {
  seconds <- time_in_turns(unit = unit, ours = f)
  ours <- seconds[["ours"]] / each
  data.frame(family, summary, call, ms = 1e3 * ours, units = ours / seconds[["unit"]], target)
}

one_fit <- function(family, summary, target) {
  data <- simulate_study(family, summary)
  fit <- function() confint(sanov(models[[family]], data, control = one_thread))
  in_units(family, summary, "confint(sanov())", fit, target)
}

print_rows("One fit", list(
  one_fit("gamma", "five numbers", 2), one_fit("lognormal", "five numbers", 2),
  one_fit("gamma", "bands", 2), one_fit("lognormal", "bands", 2),
  one_fit("lognormal", "mean and SD", 5), one_fit("Weibull", "mean and SD", 5),
  one_fit("normal", "mean and SD", NA)
))

each_study <- function(family, summary) {
  data <- replicate(studies, simulate_study(family, summary), simplify = FALSE)
  on_threads <- function(threads) {
    control <- sanov_control(threads = threads, progress = FALSE)
    function() sanov_each(models[[family]], data, control = control)
  }
  row <- in_units(family, summary, "sanov_each()", on_threads(1), 0.5, studies)
  seconds <- time_in_turns(one = on_threads(1), two = on_threads(2))
  cbind(row, two_threads = seconds[["one"]] / seconds[["two"]])
}

print_rows(paste("For each of", studies, "studies, and the gain from two threads"), list(
  each_study("gamma", "five numbers"), each_study("lognormal", "five numbers"),
  each_study("gamma", "bands"), each_study("lognormal", "bands")
))

printing <- function(family, summary) {
  data <- simulate_study(family, summary)
  fit <- sanov(models[[family]], data, control = one_thread)
  sink(nullfile())
  on.exit(sink())
  seconds <- time_in_turns(
    fit = function() sanov(models[[family]], data, control = one_thread),
    print = function() print(fit)
  )
  data.frame(family, summary, fit_ms = 1e3 * seconds[["fit"]], print_ms = 1e3 * seconds[["print"]])
}

print_rows("Printing, which tests the model wherever it can", list(
  printing("gamma", "five numbers"), printing("gamma", "bands"),
  printing("lognormal", "mean and SD")
))
