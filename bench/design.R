# What designed statistics lose, beside plain singular vectors, and what they cost.
library(sanov)
source("bench/timing.R")

# A number after the script's name scales the counts of simulated samples.
share <- as.numeric(c(commandArgs(TRUE), 1)[[1]])
cpu_seconds <- function(code) sum(system.time(code)[1:2])

one_thread <- sanov_control(threads = 1)
cauchy <- model_cauchy(continuous(-10, 10), continuous(0.1, 10, log = TRUE))
weibull <- model_weibull(continuous(0.5, 5), continuous(0.5, 5))
student <- model_student_t(continuous(1, 30, TRUE), continuous(-5, 5), continuous(0.3, 5, TRUE))
set.seed(1)
x <- 1 + 2 * rt(1000, 4)
cases <- list(
  "Design for a Cauchy's two parameters, 8 components" = function() statistic_design(cauchy, 8),
  "Design for a Weibull's two parameters, 4 components" = function() statistic_design(weibull, 4),
  "Design for a Student t's three parameters, 6 components" = function() {
    statistic_design(student, 6)
  },
  "The same, with the sketch of 1,000 values and its fit" = function() {
    sanov(student, sketch(x, statistic_design(student, 6)), control = one_thread)
  }
)
print_rows("Processor time on one thread: the best of five", Map(function(case, run) {
  data.frame(case, ms = 1e3 * min(replicate(5, cpu_seconds(run()))))
}, names(cases), cases))

points <- seq(-20, 20, length.out = 50)
model <- model_cauchy(location = seq(-10, 10, length.out = 120), scale = 2, support = points)
log_s <- log(predict(model))
samples <- round(2000 * share)
vectors <- svd(scale(log_s - rowMeans(log_s), scale = FALSE))$u

print_rows(
  sprintf("Cauchy location on a grid: mean total variation over %d samples of 100", samples),
  lapply(c(2, 4, 8, 16), function(size) {
    leading <- vectors[, seq_len(size)]
    plain <- statistic(function(x) leading[match(x, points), , drop = FALSE])
    seconds <- cpu_seconds(designed <- statistic_design(model, size))
    loss <- information_loss(model, list(designed, plain), n = 100, nsim = samples, seed = 1)
    data.frame(
      size,
      designed = loss$total_variation[1], std_error = loss$std_error[1],
      plain_svd = loss$total_variation[2], efficiency = loss$efficiency[1], design_seconds = seconds
    )
  })
)

model <- cauchy
anchors <- data.frame(location = seq(-8, 8, by = 2), scale = rep_len(c(1, 3), 9))
seconds <- cpu_seconds(designed <- statistic_design(model, 8))
statistics <- list(designed = designed, log_ratios = statistic_log_ratios(model, anchors))
set.seed(1)
x <- rcauchy(1e6, 1, 2)
near_truth <- model_cauchy(location = continuous(0.5, 1.5), scale = continuous(1.5, 2.5))

print_rows(
  sprintf("Cauchy location and scale: 8 components, designed in %.0f ms", 1e3 * seconds),
  Map(function(name, statistic) {
    path <- tempfile()
    write_sketch(sketch(x, statistic), path)
    efficiency <- function(model) information_loss(model, statistic, 1000, nsim = 2)$efficiency
    data.frame(
      statistic = name, efficiency = efficiency(model), near_1_2 = efficiency(near_truth),
      ms_per_million = 1e2 * cpu_seconds(for (i in 1:10) sketch(x, statistic)),
      file_bytes = file.size(path)
    )
  }, names(statistics), statistics)
)

# The truth is drawn from a wide prior. Honest loss widens the intervals and keeps their cover.
families <- list(
  "Weibull, 4" = weibull,
  "Weibull, 8" = weibull,
  "Student t, 4" = model_student_t(continuous(1, 30, TRUE), 0, continuous(1, 5, TRUE)),
  "Logistic, 4" = model_logistic(continuous(-5, 5), continuous(0.3, 3, TRUE)),
  "Cauchy, 8" = model
)
nsim <- round(40 * share)
print_rows(
  sprintf("Two parameters, %d samples of 100: the sketch's and the exact 90%% intervals", nsim),
  Map(function(name, model) {
    h <- statistic_design(model, as.numeric(sub(".*, ", "", name)))
    samples <- simulate(sanov(model, sketch(NULL, h)), nsim, seed = 1, n = 100)
    truths <- attr(samples, "parameters")
    results <- vapply(seq_along(samples), function(i) {
      fits <- list(sanov(model, samples[[i]]), sanov(model, sketch(samples[[i]], h)))
      ends <- lapply(fits, confint, level = 0.9)
      truth <- unlist(truths[i, rownames(ends[[1]])])
      c(
        vapply(ends, function(x) mean(x[, 1] < truth & truth < x[, 2]), 0),
        mean((ends[[2]] %*% c(-1, 1)) / (ends[[1]] %*% c(-1, 1))),
        sanov:::posterior_variation(fits[[1]], fits[[2]], sanov_control())
      )
    }, numeric(4))
    data.frame(
      design = name, exact_cover = mean(results[1, ]), cover = mean(results[2, ]),
      width = mean(results[3, ]), narrowest = min(results[3, ]),
      variation = mean(results[4, ]), worst = max(results[4, ])
    )
  }, names(families), families)
)
