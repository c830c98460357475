# Coverage of 90% intervals for an autoregression on the line, from three designed components, or
# from lag products under t noise whose squares have no variance. Both parameters are drawn from the
# prior.
#
#   Rscript bench/chain_coverage.R [runs] [pattern of noises]
library(sanov)
source("bench/timing.R")
runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 200)[[1]])
one_thread <- sanov_control(threads = 1, progress = FALSE)
products <- statistic(function(from, to) cbind(to^2, from * to), order = 1)

coverage <- function(noise, steps) {
  chain <- function(coef, scale) {
    switch(noise,
      student_t = model_ar(coef, scale, noise = "student_t", df = 4),
      products = model_ar(coef, scale, noise = "student_t", df = 3),
      model_ar(coef, scale, noise = noise)
    )
  }
  model <- chain(continuous(-0.8, 0.8), continuous(0.5, 2))
  h <- if (noise == "products") products else statistic_design(model, 3)
  set.seed(steps)
  seconds <- system.time(covered <- replicate(runs, {
    truth <- c(runif(1, -0.8, 0.8), runif(1, 0.5, 2))
    path <- simulate(chain(truth[1], truth[2]), n = steps)[[1]]
    limits <- confint(sanov(model, sketch(path, h), control = one_thread), level = 0.9)
    limits[, 1] < truth & truth < limits[, 2]
  }))[[1]]
  data.frame(noise, steps, t(rowMeans(covered)), ms = 1e3 * seconds / runs)
}

noises <- c("normal", "logistic", "laplace", "student_t", "products", "cauchy")
for (noise in grep(c(commandArgs(trailingOnly = TRUE)[-1], "")[[1]], noises, value = TRUE)) {
  print_rows(noise, lapply(c(50, 2000), coverage, noise = noise))
}
