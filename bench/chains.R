# sanov() on chains, with their ends, beside nlminb() on equation (19) with eigen().
library(sanov)
source("bench/timing.R")
options(width = 120)
set.seed(1)
one_thread <- sanov_control(threads = 1)

theorem_4 <- function(p, h, value) {
  dual <- function(multipliers) {
    tilted <- p * exp(Reduce(`+`, Map(`*`, h, multipliers)))
    if (!all(is.finite(tilted))) {
      return(Inf)
    }
    log(max(Mod(eigen(tilted, only.values = TRUE)$values))) - sum(multipliers * value)
  }
  -nlminb(numeric(length(h)), dual)$objective
}

# The baseline is timed on `timed` values, spread over the grid, with its tables built beforehand.
compare <- function(label, model, statistic, path, timed) {
  data <- sketch(path, statistic)
  value <- as.data.frame(data)$lower
  tables <- predict(model)
  some <- round(seq(1, length(tables), length.out = timed))
  h <- predict(statistic)
  baseline <- function() vapply(tables[some], theorem_4, 0, h, value)
  without_ends <- divergence(model, reported(statistic, nobs(data), value, ends = 0))
  gap <- median(abs(baseline() - without_ends[some]))
  stopifnot(gap < 1e-6)
  ours <- function() sanov(model, data, control = one_thread)
  each <- time_in_turns(sanov = ours, baseline = baseline, rounds = 3) / c(length(tables), timed)
  data.frame(
    case = label, sanov_ms = 1e3 * each[[1]], baseline_ms = 1e3 * each[[2]],
    ratio = each[[2]] / each[[1]], median_gap = gap
  )
}

from_paper <- function(name) {
  example <- paper_example(name)
  compare(name, example$model, example$statistic, example$data, 50)
}

many_states <- function(states) {
  model <- model_ar(seq(-5, 5, length.out = 50), 2, 0, "laplace", seq(-10, 10, length.out = states))
  path <- simulate(model, n = 100, at = 0.99, seed = 1)[[1]]
  compare(paste(states, "states"), model, statistic_log_ratios(model, c(-1.5, 0, 1.5)), path, 3)
}

print_rows("Time for each parameter value, on one thread", list(
  from_paper("ar_coef"), from_paper("ar_scale"), many_states(200)
))

# A walk of up to two states a step, with an unknown drift, known only by two shares.
banded_chain <- function(states) {
  from <- rep(seq_len(states), 5)
  step <- rep(-2:2, each = states)
  inside <- from + step >= 1 & from + step <= states
  tables <- lapply(seq(-0.5, 0.5, length.out = 20), function(drift) {
    weight <- exp(drift * step - step^2 / 2)[inside]
    p <- Matrix::sparseMatrix(from[inside], (from + step)[inside], x = weight)
    p / Matrix::rowSums(p)
  })
  set.seed(1)
  path <- states / 2 + cumsum(sample(-2:2, 1000, TRUE, exp(-(-2:2)^2 / 2)))
  moves <- sanov::statistic(function(from, to) cbind(to > from, to == from), order = 1)
  list(model = sanov::model_table(tables), data = sanov::sketch(path, moves))
}

fit_chain <- function(chain) {
  sanov::sanov(chain$model, chain$data, control = sanov::sanov_control(threads = 1))
}

# One path of a chain on 60 states, sketched, or reported without its ends.
states <- seq(-10, 10, length.out = 60)
model <- model_ar(seq(-0.9, 0.9, length.out = 30), 1.5, 0, "logistic", states)
h <- statistic(function(from, to) cbind(tanh(from) * tanh(to), abs(to - from)), order = 1)
known <- list(model = model, data = sketch(simulate(model, n = 200, at = 0.5, seed = 1)[[1]], h))
unknown <- list(model = model, data = reported(h, 200, as.data.frame(known$data)$lower))
seconds <- time_in_turns(
  known = function() fit_chain(known), unknown = function() fit_chain(unknown)
)
cat(sprintf(
  "\n60 states, each value: %.2f ms with known ends, %.2f ms without\n",
  seconds[["known"]] / 30 * 1e3, seconds[["unknown"]] / 30 * 1e3
))

small <- banded_chain(1000)
large <- banded_chain(10000)
seconds <- time_in_turns(
  small = function() fit_chain(small), large = function() fit_chain(large), rounds = 2
)
build_large <- rlang::new_function(NULL, as.call(list(banded_chain, 10000)))
megabytes <- added_megabytes(build_large, fit_chain)
cat(sprintf(
  "\nBanded chain, 20 values: 1,000 states %.2f s; 10,000 states %.2f s (%.1f times), %.0f MB\n",
  seconds[["small"]], seconds[["large"]], seconds[["large"]] / seconds[["small"]], megabytes
))
