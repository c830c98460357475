# Stores sketch files and saved objects of every kind, with the values that they give, for
# tests/testthat/test-stored.R. Run it once for each release, with that release installed:
#
#   Rscript tools/make-fixtures.R
#
# The fixtures of an earlier release are never made again: they stand for what users have kept.

library(sanov)
source("tests/testthat/helper-stored.R")
folder <- file.path("tests/testthat/fixtures", packageVersion("sanov"))
stopifnot("This release already has its fixtures." = !dir.exists(folder))
dir.create(folder, recursive = TRUE)
store <- function(x, name) saveRDS(x, file.path(folder, paste0(name, ".rds")), compress = "xz")

set.seed(1)
real <- round(rcauchy(40, 1, 2), 3)
positive <- round(rgamma(40, 3, 1), 3)
counts <- rbinom(40, 4, 0.4)
series <- round(as.vector(arima.sim(list(ar = 0.5), 40)), 3)
walk <- pmin(pmax(round(series), -2), 2)
days <- c("dry", "wet")[1 + cumsum(runif(40) < 0.3) %% 2]
spins <- data.frame(left = sample(c(-1, 1), 30, TRUE), right = rep(c(-1, 1), 15))
visits <- data.frame(
  patient = rep(c("a", "b"), each = 10), state = days[1:20],
  day = as.Date("2024-03-01") + c(0:4, 7:11, 0:9)
)
next_visits <- data.frame(patient = c("a", "b"), state = "wet", day = as.Date("2024-03-13"))

models <- list(
  cauchy = model_cauchy(location = -1:3, scale = 2),
  cauchy_points = model_cauchy(location = -1:3, scale = 2, support = -6:6),
  cauchy_range = model_cauchy(continuous(-5, 5), scale = 2),
  laplace = model_laplace(location = -1:3, scale = 2),
  logistic = model_logistic(location = -1:3, scale = 2),
  normal = model_normal(mean = seq(2, 4, by = 0.5), sd = c(1.5, 2)),
  normal_truncated = model_normal(mean = 1:4, sd = 2, support = continuous(0, Inf)),
  student_t = model_student_t(df = 3, location = -1:3, scale = 2),
  lognormal = model_lognormal(meanlog = seq(0.6, 1.2, by = 0.2), sdlog = 0.6),
  gamma = model_gamma(shape = seq(2, 4, by = 0.5), rate = 1),
  gamma_scale = model_gamma(shape = 3, scale = c(0.8, 1, 1.2)),
  weibull = model_weibull(shape = 2, scale = 2:4),
  beta = model_beta(shape1 = 1:3, shape2 = 2),
  poisson = model_poisson(lambda = seq(1, 2.5, by = 0.25)),
  negbinomial = model_negbinomial(size = 5, mu = 1:3),
  binomial = model_binomial(size = 4, prob = 2:6 / 10),
  table = model_table(cbind(c(heads = 0.5, tails = 0.5), c(0.6, 0.4)), list(coin = c("a", "b"))),
  table_chain = model_table(
    lapply(1:5 / 10, function(p) rbind(c(1 - p, p), c(p, 1 - p))), list(swap = 1:5 / 10),
    support = c("dry", "wet")
  ),
  iid_range = model_iid(
    function(x, rate) 2 * log(x) - rate * x, list(rate = c(0.8, 1, 1.2)), continuous(0, Inf)
  ),
  iid_whole = model_iid(
    function(x, rate) x * log(rate) - lfactorial(x), list(rate = c(1, 1.5, 2)), whole_numbers()
  ),
  iid_columns = model_iid(
    function(x, coupling) coupling * x$left * x$right, list(coupling = -2:2 / 4),
    list(left = c(-1, 1), right = c(-1, 1))
  ),
  markov = model_markov(
    function(from, to, stay) log(ifelse(from == to, stay, 1 - stay)), list(stay = 5:9 / 10),
    c("dry", "wet")
  ),
  markov_second = model_markov(
    function(from, to, coef) -(to - coef * from[, 1] + 0.1 * from[, 2])^2 / 2,
    list(coef = 1:4 / 5), -2:2, order = 2
  ),
  ar_points = model_ar(coef = 1:4 / 5, scale = 1, support = -2:2),
  ar_line = model_ar(coef = 1:4 / 5, scale = 1),
  ar_bounded = model_ar(coef = 1:4 / 5, scale = 1, support = continuous(-4, 4))
)

# Each sketch comes with a model to fit it by, and more data to update it with.
case <- function(sketch, model, more = NULL, merges = TRUE) {
  list(sketch = sketch, model = models[[model]], more = more, merges = merges)
}
sketched <- function(x, statistic, model, ..., more = head(x, 5)) {
  case(sketch(x, statistic, ...), model, more)
}
summarised <- function(...) case(reported_summary(...), "lognormal", merges = FALSE)
own <- stored_functions()
bands <- statistic_bins(c(0, 2, 4, Inf), right = TRUE)
weather <- statistic_type(models$markov)
whole <- pmin(pmax(round(real), -6), 6)
cases <- list(
  empty = sketched(NULL, statistic_moments(2), "normal", more = positive),
  moments = sketched(positive, statistic_moments(2), "normal"),
  moments_weighted = sketched(
    data.frame(x = 0:4, times = c(5, 14, 13, 6, 2)), statistic_moments(1), "poisson",
    weights = "times"
  ),
  bins = sketched(positive, bands, "gamma"),
  joined = sketched(positive, c(bands, statistic_moments(1)), "gamma"),
  selected = case(sketch(positive, bands)[1], "gamma", positive[1:5]),
  type = sketched(counts, statistic_type(models$binomial), "binomial"),
  type_columns = sketched(spins, statistic_type(models$iid_columns), "iid_columns"),
  ratios_points = sketched(
    whole, statistic_log_ratios(models$cauchy_points, c(-1, 1, 3)), "cauchy_points"
  ),
  ratios_range = sketched(real, statistic_log_ratios(models$cauchy, c(-1, 1, 3)), "cauchy"),
  ratios_whole = sketched(counts, statistic_log_ratios(models$poisson, 1:2), "poisson"),
  ratios_density = sketched(
    positive, statistic_log_ratios(models$iid_range, c(0.8, 1.2)), "iid_range"
  ),
  design_points = sketched(whole, statistic_design(models$cauchy_points, 2), "cauchy_points"),
  design_range = sketched(real, statistic_design(models$cauchy_range, 3), "cauchy"),
  design_sufficient = sketched(positive, statistic_design(models$gamma, 1), "gamma"),
  function_means = sketched(positive, own$function_means, "gamma"),
  function_labels = sketched(counts, own$function_labels, "binomial"),
  function_columns = sketched(spins, own$function_columns, "iid_columns"),
  function_chain = sketched(days, own$function_chain, "markov"),
  forgetting = sketched(positive, statistic_moments(2), "normal", forget = 0.9),
  dropped = sketched(c(positive, NA), statistic_moments(1), "gamma"),
  worst_case = sketched(c(positive, NA, NA), bands, "gamma", missing = "worst_case"),
  chain_type = sketched(days, weather, "markov"),
  chain_sequences = sketched(unname(split(days, 1:4)), weather, "markov", more = days[1:5]),
  chain_groups = sketched(
    visits, weather, "markov",
    order_by = "day", group_by = "patient", step = 1, more = next_visits
  ),
  chain_forgetting = sketched(days, weather, "markov", forget = 0.95),
  chain_worst_case = sketched(replace(days, 9, NA), weather, "markov", missing = "worst_case"),
  chain_second = sketched(
    walk, statistic_log_ratios(models$markov_second, c(0.2, 0.8)), "markov_second"
  ),
  chain_design = sketched(walk, statistic_design(models$ar_points, 2), "ar_points"),
  chain_line = sketched(series, statistic_log_ratios(models$ar_line, 1:3 / 4), "ar_line"),
  chain_bounded = sketched(series, statistic_log_ratios(models$ar_bounded, 1:3 / 4), "ar_bounded"),
  reported_means = case(reported(statistic_moments(2), 40, c(3, 12)), "normal", positive[1:5]),
  reported_bounds = case(reported(statistic_moments(1), 40, lower = 2.8, upper = 3.3), "gamma"),
  reported_chain = case(
    reported(own$function_chain, 50, 0.2, ends = list(starts = "dry", finishes = "dry")), "markov"
  ),
  counts_bands = case(reported_counts(c(12, 20, 8), c(0, 2, 4, Inf)), "gamma"),
  counts_labels = case(reported_counts(c(heads = 61, tails = 39)), "table"),
  counts_positions = case(reported_counts(c(5, 14, 13, 6, 2)), "binomial"),
  counts_transitions = case(reported_counts(table(from = days[-40], to = days[-1])), "markov"),
  summary_moments = summarised(n = 40, mean = 3.1, sd = 1.8),
  summary_rounded = summarised(n = 40, mean = 3.1, sd = 1.8, digits = 1),
  summary_five = summarised(n = 41, min = 0.6, q1 = 1.8, median = 2.6, q3 = 3.9, max = 8.4),
  summary_mixed = summarised(n = 41, mean = 3.1, median = 2.6, digits = 1)
)
for (name in names(cases)) {
  sketch <- cases[[name]]$sketch
  write_sketch(sketch, file.path(folder, paste0(name, ".json")))
  cases[[name]]$contents <- sketch_contents(sketch)
  cases[[name]]$results <- sketch_results(sketch, cases[[name]])
}
store(cases, "sketches")

# Each statistic is stored with the sketch that it makes of some data.
has_data <- !vapply(cases, function(case) is.null(case$more), NA)
has_settings <- names(cases) %in% c("moments_weighted", "chain_groups")
store(lapply(cases[has_data & !has_settings], function(case) {
  statistic <- case$sketch$statistic
  contents <- sketch_contents(sketch(case$more, statistic))
  list(statistic = statistic, x = case$more, contents = contents)
}), "statistics")

samples <- list(
  cauchy = real, cauchy_points = whole, laplace = real, logistic = real, student_t = real,
  cauchy_range = real, beta = positive / 20, poisson = counts, negbinomial = counts,
  binomial = counts, iid_whole = counts, table = c("heads", "tails", "heads"), iid_columns = spins,
  table_chain = days, markov = days, markov_second = walk, ar_points = walk, ar_line = series,
  ar_bounded = series
)
store(Map(function(model, name) {
  x <- if (name %in% names(samples)) samples[[name]] else positive
  fit <- sanov(model, x)
  list(model = model, x = x, grid = as.data.frame(model), posterior = as.data.frame(fit)$posterior)
}, models[names(models) != "cauchy_range"], setdiff(names(models), "cauchy_range")), "models")

# `error` is the release's numerical error, in posterior standard deviations.
fitted <- function(fit, x = NULL, more = NULL, testable = FALSE, error = 0.01) {
  case <- list(fit = fit, x = x, more = more, testable = testable, error = error)
  case$results <- fit_results(fit, case)
  case$updated <- if (!is.null(more)) coef(update(fit, more))
  case
}
lognormal <- model_lognormal(continuous(-1, 3), continuous(0.1, 3))
polynomial <- model_iid(
  function(x, a, b, c, d) a * (x == 1) + b * (x == 2) + c * (x == 3) + d * (x == 4),
  list(a = continuous(-4, 4), b = continuous(-4, 4), c = continuous(-4, 4), d = continuous(-4, 4)),
  support = 0:4
)
fits <- list(
  grid = fitted(
    sanov(models$binomial, cases$type$sketch, prior = function(prob) dbeta(prob, 2, 2)),
    more = counts[1:5], testable = TRUE, error = 1e-6
  ),
  mean_sd = fitted(sanov(lognormal, cases$summary_moments$sketch), 1:3),
  five_numbers = fitted(sanov(lognormal, cases$summary_five$sketch), 1:3, testable = TRUE),
  raw = fitted(sanov(lognormal, positive), 1:3, positive[1:5]),
  design = fitted(
    sanov(models$cauchy_range, cases$design_range$sketch), 1:3, real[1:5], testable = TRUE
  ),
  density = fitted(sanov(
    model_iid(
      function(x, rate) 2 * log(x) - rate * x, list(rate = continuous(0.2, 5)), continuous(0, Inf)
    ),
    cases$moments$sketch
  ), 1:3, positive[1:5], testable = TRUE),
  mixed = fitted(
    sanov(model_gamma(shape = 2:5, rate = continuous(0.1, 5)), cases$bins$sketch), 1:3,
    positive[1:5]
  ),
  importance = fitted(sanov(polynomial, reported_counts(c(25, 70, 65, 30, 10))), error = 0.1),
  chain = fitted(sanov(
    model_markov(
      function(from, to, stay) log(ifelse(from == to, stay, 1 - stay)),
      list(stay = continuous(0, 1)), c("dry", "wet")
    ),
    cases$chain_type$sketch
  ), more = days[1:5], testable = TRUE),
  autoregression = fitted(
    sanov(model_ar(continuous(-0.95, 0.95), scale = 1), cases$chain_line$sketch), -1:1, series[1:5]
  )
)
for (name in names(fits)) {
  store(fits[[name]], paste0("fit-", name))
}
