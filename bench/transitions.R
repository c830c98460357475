# A free transition matrix from a raw sequence, beside markovchain's fit. Both give intervals.
library(sanov)
library(markovchain, quietly = TRUE)
source("bench/timing.R")
set.seed(1)

compare <- function(states, steps) {
  labels <- sprintf("s%04d", seq_len(states))
  path <- labels[1 + cumsum(rgeom(steps + 1, 0.3)) %% states]
  seconds <- time_in_turns(
    fit = function() sanov(model_transitions(), path),
    intervals = function() confint(sanov(model_transitions(), path)),
    markovchain = function() markovchainFit(path),
    rounds = if (steps < 1e6) 5 else 1
  )
  data.frame(
    states, steps, fit_ms = 1e3 * seconds[["fit"]], intervals_ms = 1e3 * seconds[["intervals"]],
    markovchain_ms = 1e3 * seconds[["markovchain"]],
    ratio = seconds[["markovchain"]] / seconds[["intervals"]]
  )
}

print_rows(
  "model_transitions() and markovchainFit()",
  Map(compare, states = c(3, 6, 6, 6, 100, 1000), steps = c(100, 1e3, 1e4, 1e6, 1e5, 1e6))
)
