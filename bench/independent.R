# sanov() beside loops over three R solvers of the same minimisation, on Cauchy data.
library(sanov)
source("bench/timing.R")
options(width = 120)
set.seed(1)

# Each gives the minimising weights. `x` is a column of ones and then h, and `total` their means.
peers <- list(
  hbal = function(p, x, total) {
    zero <- numeric(ncol(x))
    hbal:::hb(total, x, zero, p, zero, 200L, 1e-8, 0L)$Weights_ebal
  },
  ebal = function(p, x, total) {
    ebal::eb(total, x, numeric(ncol(x)), p, 200, 1e-8, 0)$Weights.ebal
  },
  calib = function(p, x, total) p * sampling::calib(x, p, total, method = "raking")
)

cauchy_problem <- function(points, values, components) {
  support <- seq(-20, 20, length.out = points)
  location <- seq(-10, 10, length.out = values)
  model <- model_cauchy(location, 2, support)
  statistic <- statistic_log_ratios(model, seq(-3, 3, length.out = components + 1) * components / 2)
  data <- sketch(sample(support, 1000, TRUE, dcauchy(support, 1, 2)), statistic)
  list(
    support = support, location = location, model = model, data = data,
    x = cbind(1, predict(statistic, support)), total = c(1, as.data.frame(data)$lower)
  )
}

compare <- function(label, problem, values, probabilities, ours) {
  # The peers take the same time for each value, so a spread of 50 stands for them all.
  some <- unique(round(seq(1, values, length.out = 50)))
  loops <- lapply(peers, function(peer) {
    function() lapply(some, function(i) peer(probabilities(i), problem$x, problem$total))
  })
  found <- ours()[some]
  gaps <- vapply(loops, function(loop) {
    theirs <- mapply(function(r, i) sum(r * log(r / probabilities(i))), loop(), some)
    max(abs(theirs - found))
  }, 0)
  stopifnot(gaps < 1e-4)
  seconds <- do.call(time_in_turns, c(list(sanov = ours), loops))
  ratios <- seconds[-1] * values / length(some) / seconds[[1]]
  data.frame(case = label, sanov_ms = 1e3 * seconds[[1]], t(ratios), gap_to_hbal = gaps[["hbal"]])
}

fitting <- function(model, data, threads = 1) {
  control <- sanov_control(threads = threads)
  function() sanov(model, data, control = control)$divergence
}

from_table <- function(points, values, components) {
  problem <- cauchy_problem(points, values, components)
  table <- predict(problem$model)
  columns <- lapply(seq_len(values), function(i) unname(table[, i]))
  model <- model_table(table, list(location = problem$location), problem$support)
  label <- sprintf("%d x %d, %d, table", points, values, components)
  compare(label, problem, values, function(i) columns[[i]], fitting(model, problem$data))
}

from_family <- function(points, values, components) {
  problem <- cauchy_problem(points, values, components)
  density <- function(i) {
    p <- dcauchy(problem$support, problem$location[i], 2)
    p / sum(p)
  }
  label <- sprintf("%d x %d, %d, model_cauchy()", points, values, components)
  compare(label, problem, values, density, fitting(problem$model, problem$data))
}

one_projection <- function(points, components) {
  problem <- cauchy_problem(points, 2, components)
  p <- unname(predict(problem$model, at = 3)[, 1])
  h <- problem$x[, -1]
  label <- sprintf("%d x 1, %d, i_projection()", points, components)
  ours <- function() i_projection(p, h, problem$total[-1])$divergence
  compare(label, problem, 1, function(i) p, ours)
}

print_rows("Points x values, components: how many times faster sanov is, on one thread", list(
  from_table(50, 50, 2),
  from_table(1000, 2500, 2),
  from_table(10000, 2500, 8),
  from_family(1000, 2500, 2),
  one_projection(100000, 8)
))

two_threads <- function(points, values, components) {
  problem <- cauchy_problem(points, values, components)
  seconds <- time_in_turns(
    one = fitting(problem$model, problem$data, 1), two = fitting(problem$model, problem$data, 2)
  )
  data.frame(points, values, components, speed_up = seconds[["one"]] / seconds[["two"]])
}

print_rows("Two threads against one", list(two_threads(1000, 2500, 2), two_threads(10000, 2500, 8)))

megabytes <- added_megabytes(
  function() seq(-20, 20, length.out = 1e5),
  function(support) {
    model <- model_cauchy(seq(-10, 10, length.out = 1e4), 2, support)
    sanov(model, sketch(sample(support, 1000), statistic_log_ratios(model, c(-3, 0, 3))))
  }
)
cat("\n100,000 points x 10,000 values of model_cauchy() add", round(megabytes), "MB\n")
