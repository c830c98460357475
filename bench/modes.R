# The share of a posterior with several modes that sanov() misplaces: the worst over some samples.
# Argument: the number of samples for each case and size.
library(sanov)
source("bench/timing.R")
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
