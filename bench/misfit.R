# How often misfit() rejects at 5%. Under a true model it should be 3% to 7% of the tests given.
# `ignoring` is the rate if the reasons to give no test are ignored, and `ms` is the CPU time to
# simulate, fit and test one sample.
# Arguments: the number of samples for each case (a fifth for the slow autoregressions), and a
# pattern that picks cases.
library(sanov)
arguments <- commandArgs(trailingOnly = TRUE)
samples <- as.numeric(c(arguments, 1000)[1])
pattern <- c(arguments[-1], ".")[1]

fit_and_test <- function(model, data) {
  misfit(sanov(model, data, control = sanov_control(threads = 1)))
}

# `summarise` turns a simulated sample into what is known of it.
case <- function(model, at, summarise, n = 500, truth = model, parts = 1, test = identity) {
  function(samples) {
    data <- simulate(truth, samples * parts, seed = 1, n = n, at = at)
    lapply(split(as.list(data), rep(seq_len(samples), each = parts)), function(x) {
      data <- summarise(if (parts == 1) x[[1]] else unname(x))
      tryCatch(test(fit_and_test(model, data)), sanov_error = function(error) NULL)
    })
  }
}
keep <- function(h, ...) function(x) sketch(x, h, ...)
keep_each <- function(h) function(x) lapply(x, sketch, h)
agreement <- function(test) test$agreement

points <- seq(-20, 20, length.out = 50)
paper <- model_cauchy(seq(-10, 10, length.out = 50), 2, points)
ratios <- statistic_log_ratios(paper, c(-4, -2, 0, 2, 4))
fine <- seq(-1, 3, by = 0.05)
as_table <- function(at) model_table(predict(paper, at), list(location = at), points)
bins <- statistic_bins(c(-Inf, -4, -2, -1, 0, 1, 2, 4, Inf))
cauchy <- model_cauchy(continuous(-5, 5), continuous(0.1, 20))
normal <- model_normal(continuous(-5, 5), continuous(0.1, 50))
standard <- c(location = 0, scale = 1)
cauchy_ratios <- statistic_log_ratios(
  cauchy, data.frame(location = c(-1, 0, 1, 0, 0), scale = c(1, 1, 1, 0.5, 2))
)
poisson <- model_poisson(continuous(1, 10), support = 0:40)
sum_only <- model_iid(
  function(x, a, b) (a + b) * x, list(a = continuous(-1, 1), b = continuous(-1, 1)), 1:6
)
rounded <- function(digits) {
  function(x) {
    means <- round(c(mean(x), mean(x^2 - 8 * x)), digits)
    half <- 10^-digits / 2
    h <- statistic(function(x) cbind(x, x^2 - 8 * x))
    reported(h, length(x), lower = means - half, upper = means + half)
  }
}

walk <- model_markov(
  function(from, to, pull) -pull * abs(to - from), list(pull = seq(0.1, 2, by = 0.1)), 1:4
)
steps <- statistic(order = 1, function(from, to) {
  cbind(abs(to - from), to == from, from * to, to - from, 1)
})
unknown_ends <- function(x, h = steps) {
  kept <- sketch(x, h)
  sequences <- if (is.list(x)) length(x) else 1
  reported(h, nobs(kept), as.data.frame(kept)$lower, sequences = sequences)
}
ruin <- model_markov(function(from, to, stay) {
  inner <- from %in% 2:3
  log(ifelse(inner, stay * (to == from) + (1 - stay) / 2 * (abs(to - from) == 1), to == from))
}, list(stay = continuous(0.05, 0.95)), 1:4)
stays <- statistic(function(from, to) cbind(to == from & from %in% 2:3, to > from), order = 1)
panel <- function(model, at, n, count, summarise, start) {
  function(samples) {
    set.seed(1)
    lapply(seq_len(samples), function(i) {
      paths <- simulate(model, count, n = n, at = at, start = start)
      fit_and_test(model, summarise(as.list(paths)))
    })
  }
}
autoregression <- model_ar(c(0.3, 0.55, 0.9), 1)
lags <- statistic(function(from, to) cbind(from^2, to^2, from * to, to, abs(to)), order = 1)

lognormal <- model_lognormal(continuous(-2, 5), continuous(0.1, 3))
skewed <- c(meanlog = 1, sdlog = 0.5)
five_numbers <- function(x, digits = NULL) {
  figures <- stats::setNames(quantile(x), c("min", "q1", "median", "q3", "max"))
  figures <- as.list(if (is.null(digits)) figures else round(figures, digits))
  do.call(reported_summary, c(n = length(x), figures, digits = digits))
}
studies <- function(x) lapply(x, five_numbers)

log_grid <- model_lognormal(seq(0, 2, by = 0.25), seq(0.2, 1, by = 0.2))
log_bins <- function(count) statistic_bins(c(0, exp(seq(-2, 4, length.out = count - 1)), Inf))
wide_walk <- model_markov(
  function(from, to, pull) -pull * abs(to - from), list(pull = seq(0.1, 2, by = 0.1)), 1:15
)
words <- model_iid(
  function(x, power) -power * log(match(x, letters)), list(power = continuous(0.5, 4)), letters
)

cases <- list(
  "paper's grid" = case(paper, 1, keep(ratios)),
  "paper's grid, between points, n = 5,000" = case(paper, 0.8163, keep(ratios), 5000),
  "paper's grid, two components, n = 5,000" =
    case(paper, 0.8163, keep(statistic_log_ratios(paper, c(-2, 0, 2))), 5000),
  "fine table" = case(as_table(fine), 1.02, keep(ratios), truth = paper),
  "coarse table" = case(as_table(-2:4), 1.4, keep(ratios), truth = paper),
  "pooled: points" = case(paper, 1, identity),
  "pooled: 40 bins, n = 40" = case(log_grid, skewed, keep(log_bins(40)), 40),
  "pooled: 40 bins, n = 175" = case(log_grid, skewed, keep(log_bins(40)), 175),
  "pooled: 1,000 bins, n = 5,000" = case(log_grid, skewed, keep(log_bins(1000)), 5000),
  "pooled: bins beside a mean" =
    case(log_grid, skewed, keep(c(log_bins(20), statistic_moments(1))), 175),
  "pooled: five samples" = case(log_grid, skewed, keep_each(log_bins(40)), 60, parts = 5),
  "pooled: forgetting" = case(log_grid, skewed, keep(log_bins(40), forget = 0.99), 1000),
  "pooled: only the values seen" = case(paper, 1, function(x) reported_counts(table(x)), 80),
  "pooled: labels" = case(words, 2, identity, 300),
  "pooled: transitions" = case(wide_walk, 0.55, identity, 300),
  "forgetting" = case(paper, 1, keep(ratios, forget = 0.996), 2000),
  "parameters that only count as a sum" = case(sum_only, c(a = 0.1, b = 0.1), identity),
  "truth on an edge" = case(model_cauchy(continuous(1, 5), 2, points), 1, keep(ratios)),
  "finely rounded" = case(poisson, 4, rounded(2)),
  "coarsely rounded" = case(poisson, 4, rounded(0)),
  "five samples" = case(poisson, 4, keep_each(statistic_moments(2)), parts = 5),
  "five samples agree" =
    case(poisson, 4, keep_each(statistic_moments(2)), parts = 5, test = agreement),
  "continuous: bins" = case(cauchy, standard, keep(bins)),
  "continuous: log ratios" = case(cauchy, standard, keep(cauchy_ratios)),
  "continuous: four moments" = case(normal, c(mean = 0, sd = 1), keep(statistic_moments(4))),
  "continuous: raw" = case(cauchy, standard, identity),
  "raw counts" = case(model_poisson(continuous(1, 10)), 4, identity),
  "five numbers" = case(lognormal, skewed, five_numbers),
  "five numbers, n = 30" = case(lognormal, skewed, five_numbers, 30),
  "five numbers, rounded" = case(lognormal, skewed, function(x) five_numbers(x, 2)),
  "three studies' five numbers" = case(lognormal, skewed, studies, parts = 3),
  "three studies' five numbers agree" =
    case(lognormal, skewed, studies, parts = 3, test = agreement),
  "chain" = case(walk, 0.55, keep(steps)),
  "chain: transition counts" = case(walk, 0.55, identity),
  "chain: unknown ends" = case(walk, 0.55, unknown_ends),
  "chain: forgetting" = case(walk, 0.55, keep(steps, forget = 0.996), 2000),
  "chain: 250 short sequences" = case(walk, 0.55, keep(steps), 2, parts = 250),
  "chain: 250 short sequences, unknown ends" = case(walk, 0.55, unknown_ends, 2, parts = 250),
  "chain: 250 short sequences from one state" = panel(walk, 0.55, 2, 250, keep(steps), 1),
  "chain: two absorbing states" = panel(ruin, 0.4, 5, 100, keep(stays), 2),
  "autoregression" = case(autoregression, 0.6, keep(lags)),
  "autoregression: 100 short sequences" = case(autoregression, 0.6, keep(lags), 5, parts = 100),
  "autoregression: 20 sequences, unknown ends" =
    case(autoregression, 0.6, function(x) unknown_ends(x, lags), 25, parts = 20),
  "false: normal for Cauchy bins" = case(normal, standard, keep(bins), truth = cauchy),
  "false: normal for raw Cauchy data" = case(normal, standard, identity, truth = cauchy)
)

cat(sprintf("%-44s %5s %8s %9s %9s %6s\n", "case", "df", "tested", "rejected", "ignoring", "ms"))
for (name in grep(pattern, names(cases), value = TRUE)) {
  is_slow <- grepl("autoregression", name)
  seconds <- system.time(tests <- cases[[name]](if (is_slow) ceiling(samples / 5) else samples))
  failed <- which(lengths(tests) == 0)
  tests <- tests[lengths(tests) > 0]
  field <- function(name) vapply(tests, `[[`, 0, name)
  p <- field("p.value")
  plain <- pchisq(field("statistic"), field("parameter"), lower.tail = FALSE)
  cat(sprintf(
    "%-44s %5.1f %7.1f%% %8.1f%% %8.1f%% %6.0f\n", name, mean(field("parameter")),
    100 * mean(!is.na(p)), 100 * sum(p < 0.05, na.rm = TRUE) / max(sum(!is.na(p)), 1),
    100 * mean(plain < 0.05), 1e3 * sum(seconds[1:2]) / length(tests)
  ))
  if (length(failed) > 0) {
    cat("  left out, as fitting or testing gave an error: samples", toString(failed), "\n")
  }
}
