# Runs the tests against the installed package and counts the expectations.
#
#   Rscript tools/test.R [regular expression for the test files]

filter <- commandArgs(trailingOnly = TRUE)
Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(filter) > 0) filter,
  package = "sanov", load_package = "installed", reporter = "summary", stop_on_failure = FALSE
))

# A warning that no test expected is a failure.
failed <- sum(results$failed, results$error, results$warning)
cat(sprintf("%d passed, %d failed\n", sum(results$passed), failed))
quit(status = as.integer(failed > 0))
