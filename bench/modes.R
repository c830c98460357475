# The share of a posterior with several modes that sanov() misplaces: the worst over some samples.
# Argument: the number of samples for each case and size.
library(sanov)
source("bench/timing.R")
source("tests/testthat/helper-box.R")
source("tests/testthat/helper-modes.R")
samples <- as.numeric(c(commandArgs(trailingOnly = TRUE), 10)[1])

set.seed(1)
print_rows("Misplaced mass", Map(function(name, case) {
  shares <- vapply(rep(c(10, 1e3, 1e5, 1e8), samples), function(n) {
    tryCatch(case(n), sanov_error = function(error) NA)
  }, 0)
  data.frame(
    case = name, fits = length(shares), errors = sum(is.na(shares)),
    median = median(shares, na.rm = TRUE), worst = max(shares, na.rm = TRUE)
  )
}, names(mode_cases), mode_cases))

# The search alone, for a normal under the tail of one up to `ratio` times as broad.
misses_hidden_mode <- function(dimension, ratio) {
  sd <- 10^runif(1, -6, -3) * c(runif(1, 1.3, ratio), 1)
  correlation <- runif(2, 0, 0.8)
  centre <- runif(dimension, 0.3, 0.7)
  direction <- rnorm(dimension)
  hidden <- centre + direction / sqrt(sum(direction^2)) * 10^runif(1, log10(8 * sd[1]), -0.6)
  evaluate <- function(u, row, floor) {
    broad <- normal_bump(u, centre, sd[1], correlation[1])
    list(log_likelihood = mix_logs(broad, normal_bump(u, hidden, sd[2], correlation[2]), 0.5))
  }
  core <- asNamespace("sanov")
  length(core$core_modes(core$box_density(evaluate, dimension), list())$modes) < 2
}

set.seed(1)
print_rows("Hidden modes", Map(function(dimension, ratio) {
  missed <- replicate(20 * samples, misses_hidden_mode(dimension, ratio))
  data.frame(parameters = dimension, ratio = ratio, tried = length(missed), missed = sum(missed))
}, c(1, 2, 3, 5), c(10, 5, 3, 2)))
