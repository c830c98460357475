# Rounded summaries: their posterior against simulation, their coverage, and their cost.
#
#   Rscript bench/rounded.R [replicates of the pooled studies]

library(sanov)
source("bench/timing.R")
one_thread <- sanov_control(threads = 1)
replicates <- as.integer(c(commandArgs(trailingOnly = TRUE), 300)[[1]])

# Both are families of scale, so one simulation for each shape serves every scale.
families <- list(
  lognormal = list(
    model = function(shape, log_scale) model_lognormal(log_scale, shape), shape = 0.5,
    draw = function(n, shape) exp(shape * rnorm(n))
  ),
  weibull = list(
    model = function(shape, log_scale) model_weibull(shape, exp(log_scale)), shape = 1.8,
    draw = function(n, shape) rexp(n)^(1 / shape)
  )
)
summaries <- list(
  `mean, sd` = c("mean", "sd"), `mean, median` = c("mean", "median"),
  `mean, quartiles` = c("mean", "q1", "q3"), sd = "sd"
)

# A row of figures for each column of `x`.
figures_of <- function(x) {
  n <- nrow(x)
  sorted <- matrix(x[order(col(x), x)], n)
  at <- function(p) {
    rank <- 1 + (n - 1) * p
    sorted[floor(rank), ] + (rank %% 1) * (sorted[ceiling(rank), ] - sorted[floor(rank), ])
  }
  means <- colMeans(x)
  sds <- sqrt((colSums(x^2) - n * means^2) / (n - 1))
  cbind(mean = means, sd = sds, q1 = at(0.25), median = at(0.5), q3 = at(0.75))
}

as_reported <- function(n, figures, digits = 0) {
  arguments <- c(list(n = rep(n, nrow(figures))), as.data.frame(figures))
  do.call(reported_summary, c(arguments, digits = digits, quantile_type = 7))
}

# Each simulated sample rounds to the figures over an interval of scales.
simulated_likelihood <- function(simulated, figures, log_scales) {
  limit <- function(half, combine) {
    do.call(combine, lapply(names(figures), function(name) {
      log(max(figures[[name]] + half, 0) / simulated[, name])
    }))
  }
  from <- limit(-0.5, pmax)
  to <- limit(0.5, pmin)
  findInterval(log_scales, sort(from[from < to])) - findInterval(log_scales, sort(to[from < to]))
}

# The largest gap in either marginal distribution function, over samples rounded to 1 and 3 errors.
gaps_from_simulation <- function(name, n) {
  family <- families[[name]]
  steps <- seq(-1, 1, length.out = 21) * min(1.2, 3 / sqrt(n))
  shapes <- family$shape * exp(steps)
  simulated <- lapply(shapes, function(shape) figures_of(matrix(family$draw(n * 6e4, shape), n)))
  gap <- function(kept, width) {
    log_unit <- log(sqrt(n) / 0.55 / width)
    figures <- round(figures_of(matrix(exp(log_unit) * family$draw(n, family$shape))))
    figures <- figures[, kept, drop = FALSE]
    log_scales <- log_unit + steps
    exact <- vapply(simulated, simulated_likelihood, steps, figures[1, ], log_scales)
    fit <- sanov(family$model(shapes, log_scales), as_reported(n, figures), control = one_thread)
    posterior <- matrix(as.data.frame(fit)$posterior, length(steps), byrow = name == "weibull")
    miss <- posterior - exact / sum(exact)
    max(abs(cumsum(rowSums(miss))), abs(cumsum(colSums(miss))))
  }
  worst <- lapply(summaries, function(kept) max(vapply(rep(c(1, 3), 3), gap, 0, kept = kept)))
  data.frame(family = name, n = n, worst, check.names = FALSE)
}

set.seed(1)
cases <- expand.grid(n = c(4, 10, 13, 30), name = names(families), stringsAsFactors = FALSE)
print_rows("Worst gap from simulation", Map(gaps_from_simulation, cases$name, cases$n))

# Thirty studies of 20, rounded to about three standard errors. The truth is drawn from the prior.
coverage <- function(name, kept) {
  family <- families[[name]]
  shapes <- family$shape * c(0.7, 1.4)
  shape <- continuous(shapes[1], shapes[2])
  model <- switch(name,
    lognormal = model_lognormal(continuous(0.5, 1.5), shape),
    weibull = model_weibull(shape, continuous(exp(0.5), exp(1.5), log = TRUE))
  )
  covered <- replicate(replicates, {
    truth <- c(runif(1, shapes[1], shapes[2]), exp(runif(1, 0.5, 1.5)))
    figures <- round(figures_of(matrix(truth[2] * family$draw(600, truth[1]), 20)))
    fit <- sanov(model, as_reported(20, figures[, summaries[[kept]]]), control = one_thread)
    if (name == "lognormal") truth <- c(log(truth[2]), truth[1])
    limits <- confint(fit, level = 0.9)
    limits[, 1] < truth & truth < limits[, 2]
  })
  data.frame(family = name, figures = kept, covered = mean(covered))
}

if (replicates > 0) {
  print_rows("Coverage of 90% intervals", Map(
    coverage, c("lognormal", "weibull", "lognormal"), c("mean, sd", "mean, sd", "mean, median")
  ))
}

models <- list(
  normal = model_normal(continuous(0, 40), continuous(0.5, 30)),
  lognormal = model_lognormal(continuous(-2, 5), continuous(0.05, 3)),
  gamma = model_gamma(continuous(0.1, 99), continuous(0.01, 20)),
  weibull = model_weibull(continuous(0.3, 20), continuous(1, 50))
)
papers <- list(
  `12.3 (9.1), 40` = list(40, mean = 12.3, sd = 9.1, digits = 1),
  `18 (4), 52` = list(52, mean = 18, sd = 4, digits = 0),
  `12.3 (9.1), 5000` = list(5000, mean = 12.3, sd = 9.1, digits = 1),
  `mean, quartiles` = list(40, mean = 12.3, q1 = 6.2, median = 10.1, q3 = 16.4, digits = 1)
)
cost_of_rounding <- function(name) {
  ratios <- lapply(papers, function(paper) {
    rounded <- do.call(reported_summary, paper)
    exact <- do.call(reported_summary, paper[names(paper) != "digits"])
    times <- time_in_turns(
      rounded = function() sanov(models[[name]], rounded, control = one_thread),
      exact = function() sanov(models[[name]], exact, control = one_thread),
      rounds = 2
    )
    times[["rounded"]] / times[["exact"]]
  })
  data.frame(family = name, ratios, check.names = FALSE)
}

print_rows("Time of a rounded summary over an exact one's", lapply(names(models), cost_of_rounding))
