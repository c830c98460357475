# Total variation between the posteriors from 1,000 values and from their default histogram. The
# first two parameters of each family are free, on a grid that holds the posterior.
#
#   Rscript bench/histogram.R [runs]
library(sanov)
source("bench/timing.R")
runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 20)[[1]])

truths <- list(
  normal = list(mean = 50, sd = 10), cauchy = list(location = 3, scale = 2),
  laplace = list(location = 3, scale = 2), logistic = list(location = -3, scale = 2),
  student_t = list(location = 3, scale = 2, df = 4), lognormal = list(meanlog = 2, sdlog = 1),
  gamma = list(shape = 2, rate = 0.1), weibull = list(shape = 1.5, scale = 20),
  exponential = list(rate = 0.2), loglogistic = list(shape = 3, scale = 20),
  pareto = list(shape = 3, scale = 1), gengamma = list(shape = 2, scale = 5, power = 1.5),
  dagum = list(a = 3, b = 5e4, p = 0.6), gb2 = list(a = 3, b = 5e4, p = 0.6, q = 1.5),
  beta = list(shape1 = 2, shape2 = 5), poisson = list(lambda = 300),
  negbinomial = list(size = 3, mu = 200), binomial = list(prob = 0.3, size = 500)
)

total_variation <- function(family, truth) {
  make <- getExportedValue("sanov", paste0("model_", family))
  x <- simulate(do.call(make, truth), n = 1000)[[1]]
  # A Pareto's edge and a binomial's size are known.
  free <- seq_len(if (family %in% c("pareto", "binomial")) 1 else min(length(truth), 2))
  ends <- quantile(sanov(do.call(make, truth[-free]), x), c(1e-4, 1 - 1e-4))
  grids <- lapply(asplit(ends, 1), function(end) seq(end[[1]], end[[2]], length.out = 40))
  model <- do.call(make, c(grids, truth[-free]))
  sum(abs(sanov(model, x)$posterior - sanov(model, sketch(x))$posterior)) / 2
}

set.seed(1)
print_rows("Total variation", Map(function(family, truth) {
  distances <- replicate(runs, total_variation(family, truth))
  data.frame(family, mean = mean(distances), worst = max(distances))
}, names(truths), truths))
