# Runs the tests against the installed package and counts the expectations.
#
#   Rscript tools/test.R [regular expression for the test files] [their folder]

arguments <- commandArgs(trailingOnly = TRUE)
Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  if (length(arguments) > 1) arguments[2] else "tests/testthat",
  filter = if (length(arguments) > 0) arguments[1],
  package = "sanov", load_package = "installed", reporter = "summary", stop_on_failure = FALSE
))

# A warning that no test expected is a failure.
failed <- sum(results$failed, results$error, results$warning)
cat(sprintf("%d passed, %d failed\n", sum(results$passed), failed))
quit(status = as.integer(failed > 0))
