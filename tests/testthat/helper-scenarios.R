# Random problems on which the properties are checked: independent data and three kinds of chain.
scenario_kinds <- list(
  "independent data" = list(order = 0, symbols = 12, sequences = 1, steps = 40),
  "one short path" = list(order = 1, symbols = 4, sequences = 1, steps = 12),
  "thousands of three-step paths" = list(order = 1, symbols = 4, sequences = 2000, steps = 3),
  "a chain of order 2" = list(order = 2, symbols = 3, sequences = 3, steps = 25)
)

# Everything is a table with a row for each history (one, for independent data) and a column for
# each next symbol, so that the exact answers need nothing from the package.
new_scenario <- function(order, symbols, sequences, steps) {
  histories <- symbols^order
  random_table <- function() matrix(stats::rnorm(histories * symbols), histories)
  base <- random_table() / 2
  slope <- random_table()
  curve <- random_table()
  theta <- seq(-1, 1, by = 0.1) / if (sequences > 100) 10 else 1

  history_of <- function(from) {
    if (order == 0) 1 else drop((as.matrix(from) - 1) %*% symbols^(seq_len(order) - 1)) + 1
  }
  log_table <- function(theta, bend) {
    weights <- base + theta * slope + bend * sin(3 * theta) * curve
    weights - log(rowSums(exp(weights)))
  }
  model_with <- function(bend) {
    density <- function(from, to, theta) log_table(theta, bend)[cbind(history_of(from), to)]
    if (order == 0) {
      model_iid(function(x, theta) density(NULL, x, theta), list(theta = theta), seq_len(symbols))
    } else {
      model_markov(density, list(theta = theta), seq_len(symbols), order = order)
    }
  }
  statistic_of <- function(tables) {
    values <- vapply(tables, as.vector, numeric(histories * symbols))
    h <- function(from, to) values[history_of(from) + histories * (to - 1), , drop = FALSE]
    if (order == 0) statistic(function(x) h(NULL, x)) else statistic(h, order = order)
  }

  paths <- matrix(sample.int(symbols, sequences * (order + steps), TRUE), sequences)
  counts <- matrix(0, histories, symbols)
  thresholds <- t(apply(exp(log_table(theta[14], 1)), 1, cumsum))
  for (step in order + seq_len(steps)) {
    history <- rep_len(history_of(paths[, step - seq_len(order), drop = FALSE]), sequences)
    paths[, step] <- 1 + rowSums(stats::runif(sequences) > thresholds[history, , drop = FALSE])
    counts <- counts + tabulate(history + histories * (paths[, step] - 1), length(counts))
  }

  list(
    order = order, sequences = sequences, n = sequences * steps, theta = theta,
    data = if (sequences == 1) paths[1, ] else lapply(seq_len(sequences), function(i) paths[i, ]),
    counts = counts,
    model = model_with(bend = 1),
    log_likelihood = vapply(theta, function(value) sum(counts * log_table(value, 1)), 0),
    exponential = list(
      model = model_with(bend = 0),
      log_likelihood = vapply(theta, function(value) sum(counts * log_table(value, 0)), 0),
      # The normalising constant differs between histories, so their shares are needed too.
      sufficient = c(list(slope), lapply(seq_len(histories), function(i) 1 * (row(slope) == i)))
    ),
    tables = replicate(3, random_table(), simplify = FALSE),
    statistic_of = statistic_of
  )
}

test_property <- function(description, check, seeds = 1:3) {
  for (kind in names(scenario_kinds)) {
    test_that(paste0(description, ": ", kind), {
      for (seed in seeds) {
        withr::with_seed(seed, check(do.call(new_scenario, scenario_kinds[[kind]])))
      }
    })
  }
}
