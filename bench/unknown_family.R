# The mean of a sample that reported only quantiles, by model_average() and by its peers. An error
# is a root mean square, over that of the full sample's mean.
#
#   Rscript bench/unknown_family.R [runs]
library(sanov)
source("bench/timing.R")
runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 300)[[1]])

distributions <- list(
  "normal(50, 17)" = list(function(n) rnorm(n, 50, 17), 50),
  "lognormal(4, 0.25)" = list(function(n) rlnorm(n, 4, 0.25), exp(4 + 0.25^2 / 2)),
  "lognormal(4, 0.5)" = list(function(n) rlnorm(n, 4, 0.5), exp(4 + 0.5^2 / 2)),
  "lognormal(4, 1)" = list(function(n) rlnorm(n, 4, 1), exp(4.5)),
  "exponential(10)" = list(function(n) rexp(n, 10), 0.1),
  "gamma(2, 0.2)" = list(function(n) rgamma(n, 2, 0.2), 10),
  "Weibull(2, 35)" = list(function(n) rweibull(n, 2, 35), 35 * gamma(1.5)),
  "beta(9, 4)" = list(function(n) rbeta(n, 9, 4), 9 / 13)
)

# estmeansd's Box-Cox methods take only positive figures. Where one fails it is given Luo's
# estimate.
peer_means <- function(table, method, otherwise) {
  names(table) <- c(
    n = "n", min = "min.val", q1 = "q1.val", median = "med.val", q3 = "q3.val", max = "max.val"
  )[names(table)]
  vapply(seq_len(nrow(table)), function(i) {
    tryCatch(
      suppressMessages(suppressWarnings(do.call(method, table[i, ])$est.mean)),
      error = function(error) otherwise[i]
    )
  }, 0)
}

one_setting <- function(name, n, figures) {
  set.seed(n)
  truth <- distributions[[name]][[2]]
  samples <- matrix(distributions[[name]][[1]](n * runs), n)
  five <- setNames(
    data.frame(t(apply(samples, 2, quantile))), c("min", "q1", "median", "q3", "max")
  )
  table <- cbind(n = n, five[if (figures == "quartiles") 2:4 else c(1, 3, 5)])
  ours <- sanov_each(model_average(), reported_summary(table))
  ours <- ours[ours$term == "mean", ]
  luo <- suppressWarnings(do.call(metafor::conv.fivenum, c(table, test = FALSE))$mean)
  estimates <- list(
    sanov = ours$estimate, luo = luo, qe = peer_means(table, estmeansd::qe.mean.sd, luo),
    bc = peer_means(table, estmeansd::bc.mean.sd, luo),
    mln = peer_means(table, estmeansd::mln.mean.sd, luo)
  )
  errors <- lapply(
    estimates, function(x) sqrt(mean((x - truth)^2) / mean((colMeans(samples) - truth)^2))
  )
  data.frame(
    name, n, figures, errors, covers = mean(ours$conf.low < truth & truth < ours$conf.high)
  )
}

settings <- expand.grid(
  figures = c("quartiles", "range"), n = c(25, 201), name = names(distributions),
  stringsAsFactors = FALSE
)
rows <- do.call(Map, c(list(one_setting), settings))
print_rows("Error of the mean, and coverage of sanov's 95% interval", rows)
print(colMeans(do.call(rbind, rows)[c("sanov", "luo", "qe", "bc", "mln")]), digits = 3)
