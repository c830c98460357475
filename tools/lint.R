# Lints all R code, against the installed package.

# Tests and benchmarks may call testthat and their helpers, so the linter must be able to see them.
library(testthat)
helpers <- new.env(parent = asNamespace("sanov"))
invisible(source_test_helpers("tests/testthat", env = helpers))
for (file in c("bench/timing.R", "bench/exports/0-shared.R", "tests/stress/problems.R")) {
  sys.source(file, helpers)
}
helpers$dual_bound <- function(...) NULL # Compiled by tests/stress/run.R.
attach(helpers)

files <- list.files(c("R", "tests", "bench", "tools"), "[.]R$", full.names = TRUE, recursive = TRUE)
lints <- unlist(lapply(setdiff(files, "R/RcppExports.R"), lintr::lint), recursive = FALSE)
for (lint in lints) {
  print(lint)
}
cat("lintr found", length(lints), "problems\n")
quit(status = as.integer(length(lints) > 0))
