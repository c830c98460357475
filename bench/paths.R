# Chains on a few states: the total variation from the posterior by dynamic programming, and time.
#   Rscript bench/paths.R [PROBLEMS OF EACH KIND]
library(sanov)
source("bench/timing.R")
source("tests/testthat/helper-paths.R")
count <- as.integer(c(commandArgs(TRUE), 20)[[1L]])

# `draw()` gives the arguments of random_paths() after the kind.
measure <- function(case, draw) {
  errors <- unlist(lapply(names(path_kinds), function(kind) {
    vapply(seq_len(count), function(seed) {
      set.seed(seed + 1000 * match(kind, names(path_kinds)))
      path_error(do.call(random_paths, c(kind, draw())))
    }, 0)
  }))
  data.frame(
    case, problems = length(errors), mean = mean(errors), worst = max(errors),
    over_0.02 = sum(errors > 0.02)
  )
}

between <- function(least, most) round(exp(runif(1, log(least), log(most))))

print_rows("Total variation from the exact posterior", list(
  measure("One sum, 5 to 200 steps", function() list(between(2, 20), between(5, 200))),
  measure("Two sums, 5 to 60 steps", function() list(between(2, 20), between(5, 60), 2)),
  measure("Three sums, 5 to 20 steps", function() list(between(2, 10), between(5, 20), 3)),
  measure("25 sequences of 3 steps", function() list(between(2, 8), rep(3, 25))),
  measure("150 sequences of 1 to 5", function() list(between(2, 5), sample(5, 150, TRUE))),
  measure("One sum, 300 to 1,000 steps", function() list(between(2, 6), between(300, 1000)))
))

# One simulated path, or several, of an autoregression on 60 states with 30 coefficients.
states <- seq(-10, 10, length.out = 60)
model <- model_ar(seq(-0.9, 0.9, length.out = 30), 1.5, 0, "logistic", states)
h <- statistic(function(from, to) cbind(tanh(from) * tanh(to), abs(to - from)), order = 1)
time_fit <- function(sequences, steps) {
  data <- sketch(as.list(simulate(model, sequences, seed = 1, n = steps + 1, at = 0.5)), h)
  fit <- function() sanov(model, data, control = sanov_control(threads = 1))
  data.frame(sequences, steps, ms = 1e3 * time_in_turns(fit = fit, rounds = 3))
}
print_rows(
  "Time for a fit, on one thread",
  Map(time_fit, c(1, 1, 1, 1, 4, 500), c(200, 1e3, 1e4, 1e5, 1e4, 10))
)
