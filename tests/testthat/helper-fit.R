total_variation <- function(p, q) {
  sum(abs(p - q)) / 2
}

posterior_of <- function(...) {
  as.data.frame(sanov(...))$posterior
}

from_log_weights <- function(log_weight) {
  weight <- exp(log_weight - max(log_weight))
  weight / sum(weight)
}

# Printed text as one line, so that patterns do not depend on where it wraps.
printed <- function(x) {
  gsub(" +", " ", paste(utils::capture.output(print(x)), collapse = " "))
}

# A fit whose posterior is `weights`: with no data, the posterior is the prior.
fit_with_posterior <- function(parameters, weights) {
  model <- model_iid(function(x, ...) 0 * x, parameters, support = 1:2)
  sanov(model, sketch(NULL, statistic_moments(1)), prior = weights)
}

coin_model <- function(prob = 1:19 / 20) {
  model_binomial(size = 1, prob = prob)
}

coin_tosses <- function(heads, n) {
  reported(statistic(function(x) x), n = n, value = heads / n)
}

# A two-state chain that changes state with probability `swap`.
swap_model <- function(swap = 1:9 / 10) {
  model_table(
    lapply(swap, function(p) matrix(c(1 - p, p, p, 1 - p), 2)),
    parameters = list(swap = swap)
  )
}
