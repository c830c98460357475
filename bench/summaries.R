# Fits that need no ranges, beside the tools that users would otherwise take.
library(sanov)
source("bench/timing.R")

set.seed(1)
quartiles <- t(replicate(100, quantile(rlnorm(61, 2, 0.6), 1:3 / 4)))
studies <- reported_summary(
  rep(61, 100), q1 = quartiles[, 1], median = quartiles[, 2], q3 = quartiles[, 3]
)
by_mln <- function() {
  fit <- estmeansd::mln.mean.sd(
    q1.val = quartiles[1, 1], med.val = quartiles[1, 2], q3.val = quartiles[1, 3], n = 61
  )
  estmeansd::get_SE(fit, nboot = 200)
}
seconds <- time_in_turns(
  mln = by_mln, alone = function() sanov_each(model_average(), studies[1]),
  in_table = function() sanov_each(model_average(), studies), rounds = 3
) / c(1, 1, 100)
print_rows("A mean and its standard error, for each study", list(
  data.frame(method = names(seconds), ms = 1e3 * seconds, times_faster = seconds[["mln"]] / seconds)
))

summary <- reported_summary(n = 40, mean = 12.3, sd = 9.1)
free <- model_lognormal()
ranged <- model_lognormal(continuous(-2, 5), continuous(0.1, 3))
seconds <- time_in_turns(
  left_out = function() sanov(free, summary), ranges = function() sanov(ranged, summary)
)
print_rows("A lognormal from a mean and SD", list(data.frame(t(1e3 * seconds), unit = "ms")))

x <- rweibull(1e5, 2, 3)
left <- pmin(pmax(x - runif(1e5), 1e-3), 6)
right <- ifelse(x > 6, NA, left + 1)
seconds <- time_in_turns(
  sanov = function() sanov(model_weibull(), reported_intervals(left, right)),
  survreg = function() survival::survreg(survival::Surv(left, right, type = "interval2") ~ 1),
  rounds = 2
)
print_rows("A Weibull from 100,000 intervals", list(data.frame(t(seconds), unit = "s")))

# Household incomes of United States counties, from the American Community Survey of 2006 to 2010.
data("county_bins", "county_true", package = "binsmooth")
counts <- matrix(county_bins$households, ncol = 16, byrow = TRUE)
breaks <- c(county_bins$bin_min[1:16], Inf)
minus_log_likelihood <- function(p, count) {
  -sum(count * log(diff(c(0, (1 + (breaks[2:16] / exp(p[2]))^-exp(p[1]))^-exp(p[3]), 1))))
}
seconds <- time_in_turns(
  optim = function() {
    apply(counts, 1, function(count) optim(log(c(2, 5e4, 1)), minus_log_likelihood, count = count))
  },
  sanov = function() sanov_each(model_dagum(), reported_counts(counts, breaks)),
  with_gini = function() {
    sanov_each(model_dagum(), reported_counts(counts, breaks), derive = "gini")
  },
  rounds = 2
)
print_rows("A Dagum for each of 3,221 counties", list(data.frame(t(seconds), unit = "s")))

each <- sanov_each(model_dagum(), reported_counts(counts, breaks), derive = "gini")
by_spline <- function(means) {
  vapply(seq_len(nrow(counts)), function(i) {
    binsmooth::gini(binsmooth::splinebins(c(breaks[2:16] - 1, NA), counts[i, ], means[i]))
  }, 0)
}
ginis <- list(
  dagum = each$estimate[each$term == "gini"], spline = suppressWarnings(by_spline(NULL)),
  spline_with_mean = suppressWarnings(by_spline(county_true$mean_true))
)
print_rows("Gini coefficients, less the published ones", Map(function(method, gini) {
  error <- gini - county_true$gini_true
  data.frame(
    method, bias = mean(error), rmse = sqrt(mean(error^2)), median_size = median(abs(error))
  )
}, names(ginis), ginis))
