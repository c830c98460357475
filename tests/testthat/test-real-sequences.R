markovchain_data <- function(name) {
  # Loading markovchain is slow and its data do not need it.
  skip_if(!nzchar(system.file(package = "markovchain")), "markovchain is not installed")
  get(utils::data(list = name, package = "markovchain", envir = environment()))
}

# The chain stays put with probability `stay`, and otherwise draws from the states' shares.
expect_sticky_fit <- function(sequences) {
  states <- sort(unique(unlist(sequences)))
  from <- unlist(lapply(sequences, utils::head, -1))
  to <- unlist(lapply(sequences, utils::tail, -1))
  counts <- table(factor(from, states), factor(to, states))
  afresh <- matrix(colSums(counts) / sum(counts), length(states), length(states), byrow = TRUE)
  dimnames(afresh) <- list(states, states)
  stay <- seq(0, 0.99, by = 0.005)
  matrices <- lapply(stay, function(p) p * diag(length(states)) + (1 - p) * afresh)
  model <- model_table(matrices, list(stay = stay))
  exact <- from_log_weights(vapply(matrices, function(p) sum(counts * log(p)), 0))

  sufficient <- statistic(function(from, to) outer(from, states, "==") & from == to, order = 1)
  for (data in list(sequences, reported_counts(counts), sketch(sequences, sufficient))) {
    fit <- sanov(model, data)
    expect_equal(nobs(fit), length(from))
    expect_lt(total_variation(as.data.frame(fit)$posterior, exact), 1e-6)
  }

  # The share of stays alone is not sufficient, but must find the same region.
  stays <- sketch(sequences, statistic(function(from, to) from == to, order = 1))
  expect_true(all(divergence(model, stays) <= divergence(model, sequences) + 1e-9))
  expect_lt(abs(coef(sanov(model, stays)) - sum(stay * exact)), 0.03)

  own_frequencies <- model_table(list(unclass(prop.table(counts, 1))))
  expect_lt(divergence(own_frequencies, stays), 1e-10)
}

test_that("three years of daily rainfall give the exact posterior", {
  expect_sticky_fit(list(as.character(markovchain_data("rain")$rain)))
})

test_that("a thousand short life histories give the exact posterior", {
  histories <- as.matrix(markovchain_data("holson")[-1])
  expect_sticky_fit(lapply(seq_len(nrow(histories)), function(i) as.character(histories[i, ])))
})

test_that("a DNA sequence gives the exact posterior", {
  expect_sticky_fit(list(as.character(markovchain_data("preproglucacon")$preproglucacon)))
})

test_that("a DNA sequence gives the exact posterior at order 2", {
  bases <- as.character(markovchain_data("preproglucacon")$preproglucacon)
  echo <- seq(-0.5, 0.8, by = 0.02)
  model <- model_markov(
    function(from, to, echo) echo * (to == from[, 2]), list(echo = echo), unique(bases),
    order = 2
  )
  repeats <- utils::head(bases, -2) == utils::tail(bases, -2)
  exact <- from_log_weights(echo * sum(repeats) - length(repeats) * log(3 + exp(echo)))
  kept <- sketch(bases, statistic(function(from, to) to == from[, 2], order = 2))
  expect_lt(total_variation(posterior_of(model, bases), exact), 1e-6)
  expect_lt(total_variation(posterior_of(model, kept), exact), 1e-6)
})
