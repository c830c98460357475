# Coverage of 95% intervals for the mean and the 95th percentile, with the parameters left out. The
# true values are fixed, and the family is the right one.
#
#   Rscript bench/default_prior.R [runs] [pattern of families]
library(sanov)
source("bench/timing.R")
runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 1000)[[1]])

# Each gives the quantile function of the member whose shape is exp(t).
families <- list(
  normal = function(t) function(p) qnorm(p, 1, exp(-t)),
  lognormal = function(t) function(p) qlnorm(p, 0, exp(-t)),
  gamma = function(t) function(p) qgamma(p, exp(t)),
  weibull = function(t) function(p) qweibull(p, exp(t)),
  loglogistic = function(t) function(p) exp(qlogis(p) / exp(t))
)

coverage <- function(family, spread, n, figures) {
  relative_iqr <- function(t) {
    diff(families[[family]](t)(c(0.25, 0.75))) / families[[family]](t)(0.5)
  }
  quantile_of <- families[[family]](
    uniroot(function(t) relative_iqr(t) - spread, c(-2, 13), tol = 1e-9)$root
  )
  truth <- c(integrate(quantile_of, 0, 1, rel.tol = 1e-8)$value, quantile_of(0.95))
  set.seed(n)
  samples <- matrix(quantile_of(runif(n * runs)), n)
  table <- if (figures == "mean and SD") {
    data.frame(n = n, mean = colMeans(samples), sd = apply(samples, 2, sd))
  } else {
    five <- t(apply(samples, 2, quantile))
    data.frame(
      n = n, min = five[, 1], q1 = five[, 2], median = five[, 3], q3 = five[, 4], max = five[, 5]
    )
  }
  model <- getExportedValue("sanov", paste0("model_", family))()
  each <- sanov_each(model, reported_summary(table), derive = c("mean", "q95"))
  covers <- function(term, value) {
    rows <- each[each$term == term, ]
    mean(!is.na(rows$estimate) & rows$conf.low < value & value < rows$conf.high)
  }
  data.frame(
    figures, spread, n, mean = covers("mean", truth[1]), q95 = covers("q95", truth[2]),
    failed = sum(is.na(each$estimate[each$term == "mean"]))
  )
}

settings <- expand.grid(
  n = c(20, 200), spread = c(0.005, 0.5, 2), figures = c("mean and SD", "five numbers"),
  stringsAsFactors = FALSE
)
for (family in grep(
  c(commandArgs(trailingOnly = TRUE)[-1], "")[[1]], names(families), value = TRUE
)) {
  print_rows(family, do.call(Map, c(list(coverage, family = family), settings)))
}
