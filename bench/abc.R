# sanov() beside rejection ABC with local-linear adjustment, given the same summaries and priors.
# ABC's cost is that of the fewest simulations at which its posterior means are within 0.05
# posterior SDs of a long run's, in most of three runs, at whichever tolerance suits it best.
# Times are processor seconds, over all threads.
library(sanov)
source("bench/timing.R")
options(width = 140)
set.seed(1)

k <- 1000
most_simulations <- 2^17
anchors <- data.frame(location = c(-2, 0, 2), scale = c(1, 4, 1))
cauchy <- model_cauchy(continuous(-10, 10), continuous(0.1, 10))

mean_and_sd <- function(x) {
  mean <- colMeans(x)
  cbind(mean, sd = sqrt((colMeans(x^2) - mean^2) * k / (k - 1)))
}

log_ratios <- function(x) {
  means <- Map(
    function(location, scale) -colMeans(log(scale^2 + (x - location)^2)),
    anchors$location, anchors$scale
  )
  cbind(first = means[[1]] - means[[2]], second = means[[2]] - means[[3]])
}

new_problem <- function(family, box, truth, draw, summarise, statistic) {
  model <- family(continuous(box[1], box[2]), continuous(box[3], box[4]))
  list(
    model = model, box = matrix(box, 2), truth = truth, draw = draw, summarise = summarise,
    statistic = statistic
  )
}

moments <- statistic_moments(2)
problems <- list(
  "normal, mean and SD" =
    new_problem(model_normal, c(-10, 10, 0.1, 10), c(1, 2), rnorm, mean_and_sd, moments),
  "lognormal, mean and SD" =
    new_problem(model_lognormal, c(-2, 5, 0.1, 3), c(2.3, 0.65), rlnorm, mean_and_sd, moments),
  "Cauchy, two log ratios" = new_problem(
    model_cauchy, c(-10, 10, 0.1, 10), c(1, 2), rcauchy, log_ratios,
    statistic_log_ratios(cauchy, anchors)
  )
)

processor_seconds <- function(code) {
  sum(system.time(code, gcFirst = FALSE)[1:2])
}

fit_seconds <- function(model, data) {
  min(replicate(5, processor_seconds(for (i in 1:4) sanov(model, data)) / 4))
}

# Rows of two parameters, drawn uniformly from `box`, and their summaries.
simulate_table <- function(problem, size, box = problem$box, batch = 256) {
  do.call(rbind, lapply(seq_len(size / batch), function(i) {
    a <- runif(batch, box[1, 1], box[2, 1])
    b <- runif(batch, box[1, 2], box[2, 2])
    x <- problem$draw(batch * k, rep(a, each = k), rep(b, each = k))
    dim(x) <- c(k, batch)
    cbind(a, b, problem$summarise(x))
  }))
}

abc_moments <- function(table, observed, accepted) {
  utils::capture.output(result <- suppressWarnings(abc::abc(
    observed, table[, 1:2], table[, -(1:2)], accepted / nrow(table), "loclinear",
    transf = c("none", "none")
  )))
  moments <- cov.wt(result$adj.values, result$weights)
  list(mean = moments$center, sd = sqrt(diag(moments$cov)))
}

# A uniform prior cut to a box that holds the whole posterior gives the same answer, so a run there
# stands for millions of simulations from the full prior.
long_run <- function(problem, observed, fit) {
  reach <- 6 * sqrt(diag(vcov(fit)))
  box <- rbind(coef(fit) - reach, coef(fit) + reach)
  abc_moments(simulate_table(problem, 2^16, box), observed, 2^13)
}

abc_cost <- function(problem, observed, reference) {
  tables <- vector("list", 3)
  simulating <- 0
  for (size in 2^(10:log2(most_simulations))) {
    simulating <- simulating + processor_seconds(tables <- lapply(tables, function(table) {
      rbind(table, simulate_table(problem, size - NROW(table)))
    })) / 3
    errors <- vapply(Filter(function(x) x < size, c(100, 300, 1000, 3000)), function(accepted) {
      median(vapply(tables, function(table) {
        max(abs(abc_moments(table, observed, accepted)$mean - reference$mean) / reference$sd)
      }, 0))
    }, 0)
    if (min(errors) < 0.05) {
      break
    }
  }
  adjusting <- processor_seconds(abc_moments(tables[[1]], observed, 300))
  list(size = size, error = min(errors), seconds = simulating + adjusting)
}

# The sketch that `n` observations would give if they had the same means.
with_size <- function(data, statistic, n) {
  reported(statistic, n, as.data.frame(data)$lower)
}

for (name in names(problems)) {
  x <- with(problems[[name]], draw(k, truth[1], truth[2]))
  problems[[name]]$observed <- drop(problems[[name]]$summarise(cbind(x)))
  problems[[name]]$data <- sketch(x, problems[[name]]$statistic)
}

print_rows("Milliseconds for a fit, by the number of observations", Map(function(name, problem) {
  ms <- vapply(c("1e3" = 1e3, "1e5" = 1e5, "1e8" = 1e8), function(n) {
    1000 * fit_seconds(problem$model, with_size(problem$data, problem$statistic, n))
  }, 0)
  data.frame(problem = name, t(ms), growth = ms[[3]] / ms[[1]], check.names = FALSE)
}, names(problems), problems))

print_rows(
  "Beside ABC at 1,000 observations (errors in posterior SDs; over 0.05, the speed-up is a floor)",
  Map(function(name, problem) {
    fit <- sanov(problem$model, problem$data)
    reference <- long_run(problem, problem$observed, fit)
    abc <- abc_cost(problem, problem$observed, reference)
    ours <- fit_seconds(problem$model, problem$data)
    data.frame(
      problem = name, simulations = abc$size, abc_error = abc$error, abc_seconds = abc$seconds,
      sanov_error = max(abs(coef(fit) - reference$mean) / reference$sd), sanov_seconds = ours,
      speed_up = round(abc$seconds / ours)
    )
  }, names(problems), problems)
)
