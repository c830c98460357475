# How long random fits to an autoregression on the line take, and how far they are from the full
# data's.
#
#   Rscript bench/chains_on_ranges.R [FITS] [SECONDS]
library(sanov)
source("bench/timing.R")
options(width = 120)
arguments <- as.numeric(commandArgs(trailingOnly = TRUE))
fits <- c(arguments, 60)[1]
seconds <- c(arguments[-1], 10)[1]

functions <- list(
  squares = function(from, to) cbind(from^2, to^2, from * to),
  lag = function(from, to) cbind(to^2, from * to),
  signs = function(from, to) cbind(abs(to), sign(from) * to),
  bounded = function(from, to) cbind(tanh(from) * tanh(to), tanh(abs(to - from)))
)

random_case <- function() {
  noise <- sample(c("normal", "normal", "logistic", "laplace", "cauchy"), 1)
  steps <- sample(c(8, 100, 1e4), 1)
  truth <- model_ar(sample(c(-0.6, 0, 0.5, 0.8, 0.95), 1), sample(c(0.5, 1, 2), 1), noise = noise)
  model <- model_ar(continuous(-1, 1), continuous(0.2, 5), noise = noise)
  kind <- sample(c(if (noise == "cauchy") "bounded" else names(functions), "design"), 1)
  h <- if (kind == "design") statistic_design(model, 3) else statistic(functions[[kind]], order = 1)
  path <- simulate(truth, n = steps)[[1]]
  list(noise = noise, steps = steps, kind = kind, model = model, path = path, h = h)
}

# The core sees a time limit as an interrupt.
time_case <- function(case) {
  kept <- sketch(case$path, case$h)
  setTimeLimit(cpu = seconds, transient = TRUE)
  spent <- system.time(fit <- tryCatch(
    sanov(case$model, kept, control = sanov_control(threads = 1)),
    error = identity, interrupt = identity
  ))[[1]]
  setTimeLimit()
  is_fit <- inherits(fit, "sanov_fit")
  gaps <- if (is_fit) (coef(fit) - coef(sanov(case$model, case$path))) / sqrt(diag(vcov(fit)))
  data.frame(
    case[c("noise", "steps", "kind")], seconds = spent, gap_in_sd = max(abs(c(gaps, 0))),
    outcome = if (is_fit) "fit" else if (spent < 0.95 * seconds) "error" else "stopped"
  )
}

results <- do.call(rbind, lapply(seq_len(fits), function(seed) {
  set.seed(seed)
  time_case(random_case())
}))
print(results, digits = 2)
print(table(results[c("noise", "outcome")]))
results$units <- results$seconds / best_time(unit)
print(stats::aggregate(units ~ noise, results, function(x) c(median = median(x), most = max(x))))
cat("Median of all:", round(median(results$units)), "units\n")
