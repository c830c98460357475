# Sketching 10 million values, and updating by one.
library(sanov)
source("bench/timing.R")
set.seed(1)
size <- 1e7

# The baseline evaluates each density once, which is the least that vectorised R can do.
family_row <- function(name, model, anchors, density, x) {
  h <- statistic_log_ratios(model, anchors)
  in_r <- function() {
    log_s <- vapply(anchors, function(anchor) density(x, anchor), numeric(size))
    colMeans(log_s[, -length(anchors), drop = FALSE] - log_s[, -1, drop = FALSE])
  }
  stopifnot(all.equal(as.data.frame(sketch(x, h))$lower, in_r(), tolerance = 1e-10))
  times <- time_in_turns(sanov = function() sketch(x, h), r = in_r, rounds = 2)
  data.frame(
    family = name, sanov_ms = 1e3 * times[["sanov"]], r_ms = 1e3 * times[["r"]],
    times_faster = times[["r"]] / times[["sanov"]]
  )
}

anchors <- c(1, 2, 3)
real <- rnorm(size, 2)
positive <- rgamma(size, 2)
print_rows("Log ratios of three anchors, against colMeans() of d*(log = TRUE) differences", list(
  family_row("cauchy", model_cauchy(1:2, 1), anchors, function(x, a) dcauchy(x, a, 1, TRUE), real),
  family_row("normal", model_normal(1:2, 1), anchors, function(x, a) dnorm(x, a, 1, TRUE), real),
  family_row("logistic", model_logistic(1:2, 1), anchors, function(x, a) dlogis(x, a, 1, TRUE),
             real),
  family_row("student_t", model_student_t(1:2, 0, 1), anchors, function(x, a) dt(x, a, log = TRUE),
             real),
  family_row("lognormal", model_lognormal(1:2, 1), anchors, function(x, a) dlnorm(x, a, 1, TRUE),
             positive),
  family_row("gamma", model_gamma(1:2, rate = 1), anchors, function(x, a) dgamma(x, a, log = TRUE),
             positive),
  family_row("weibull", model_weibull(1:2, 1), anchors, function(x, a) dweibull(x, a, 1, TRUE),
             positive),
  family_row("beta", model_beta(1:2, 2), anchors, function(x, a) dbeta(x, a, 2, log = TRUE),
             positive / (1 + positive)),
  family_row("poisson", model_poisson(1:2), anchors, function(x, a) dpois(x, a, TRUE),
             rpois(size, 2))
))

finite_row <- function(name, support, order = 0, convert = identity) {
  count <- length(support)
  x <- convert(sample(support, size, TRUE))
  p <- if (order == 0) rep(1 / count, count) else list(matrix(1 / count, count, count))
  h <- statistic_type(model_table(p, support = support))
  in_r <- function() {
    index <- match(x, support)
    tabulate(if (order == 0) index else index[-1] + count * (index[-size] - 1L), count^(order + 1))
  }
  times <- time_in_turns(sanov = function() sketch(x, h), r = in_r, rounds = 2)
  data.frame(
    data = name, sanov_ms = 1e3 * times[["sanov"]], r_ms = 1e3 * times[["r"]],
    times_faster = times[["r"]] / times[["sanov"]]
  )
}

print_rows("The type on a finite support, against tabulate(match())", list(
  finite_row("50 doubles", seq(-5, 5, length.out = 50)),
  finite_row("5,000 uneven doubles", sort(rnorm(5000))),
  finite_row("6 integers", 1:6),
  finite_row("26 strings", letters),
  finite_row("26 levels of a factor", letters, convert = factor),
  finite_row("chain of 20 integers", 1:20, order = 1)
))

memory_row <- function(name, work) {
  data.frame(statistic = name, added_mb = added_megabytes(function() stats::rnorm(1e7), work))
}

print_rows("Peak memory beyond the 76 MB of data", list(
  memory_row("log ratios", function(x) sketch(x, statistic_log_ratios(model_cauchy(0:1, 1), 0:2))),
  memory_row("moments", function(x) sketch(x, statistic_moments(4))),
  memory_row("bins, forgetting", function(x) {
    sketch(x, statistic_bins(c(-Inf, 0, Inf)), forget = 0.999)
  }),
  memory_row("user's function", function(x) sketch(x, statistic(function(x) cbind(x, sin(x))))),
  memory_row("user's function, chain", function(x) {
    sketch(x, statistic(function(from, to) cbind(from * to, to^2), order = 1))
  })
))

update_row <- function(name, h, ...) {
  x <- sample(1:10 / 2, 40, TRUE)
  start <- sketch(rep(x, 50), h, ...)
  times <- time_in_turns(
    sanov = function() {
      stream <- start
      for (value in x) stream <- update(stream, value)
      stream
    },
    r = function() for (value in x) mean(value)
  )
  data.frame(
    statistic = name, update_us = 1e6 * times[["sanov"]] / length(x),
    calls_of_mean = times[["sanov"]] / times[["r"]]
  )
}

finite <- model_cauchy(0:1, 1, support = 1:10 / 2)
print_rows("update() by one observation, against mean() of one number", list(
  update_row("moments", statistic_moments(2)),
  update_row("moments, forgetting", statistic_moments(2), forget = 0.99),
  update_row("bins", statistic_bins(0:5, right = TRUE)),
  update_row("type", statistic_type(finite)),
  update_row("log ratios, finite", statistic_log_ratios(finite, 0:2)),
  update_row("log ratios, continuous", statistic_log_ratios(model_cauchy(0:1, 1), 0:2)),
  update_row("user's function", statistic(function(x) cbind(x, log(x)))),
  update_row("chain, type", statistic_type(model_ar(0:1 / 2, 1, support = 1:10 / 2))),
  update_row("chain, user's function", statistic(function(from, to) from * to, order = 1))
))
