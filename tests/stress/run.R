# The differential run: nasty random problems, each judged by an oracle and a duality certificate.
#
#   Rscript tests/stress/run.R [problems] [first seed]
library(sanov)
source("tests/testthat/helper-oracle.R")
source("tests/stress/problems.R")
source("tests/stress/judge.R")
Sys.setenv(PKG_LIBS = "-lquadmath")
Rcpp::sourceCpp("tests/stress/dual.cpp")

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
seeds <- seq(c(arguments[-1], 1L)[1], length.out = c(arguments, 1000L)[1])

# A judge that accepts wrong answers would prove nothing. The die's minimum is 0.178.
die <- as_program(rep(1 / 6, 6), 1:6, 4.5, 4.5)
feasible <- c(0, 0, 0, 0.5, 0.5, 0)
stopifnot(
  certify(die, log(3), feasible) == "too high",
  certify(die, 0, rep(1 / 6, 6)) == "too low",
  certify(die, Inf, NULL) == "refused"
)

verdicts <- vapply(seeds, function(seed) judge(nasty_by_seed(seed), cone_minimum), "")
print(table(data = ifelse(seeds %% 2 == 1, "independent", "chain"), verdict = verdicts))
wrong <- !verdicts %in% c("agrees", "certified")
writeLines(sprintf("Seed %d: %s", seeds[wrong], verdicts[wrong]))
cat(sprintf("%d passed, %d failed\n", sum(!wrong), sum(wrong)))
quit(status = as.integer(any(wrong)))
