test_that("draws follow the model", {
  draws <- simulate(model_binomial(3, c(0.1, 0.2)), nsim = 2, seed = 1, n = 20000, at = 0.7)
  expect_named(draws, c("sim_1", "sim_2"))
  expect_lt(max(abs(tabulate(draws$sim_2 + 1) / 20000 - dbinom(0:3, 3, 0.7))), 0.015)
})

test_that("a seed repeats the draws and leaves the session's stream alone", {
  model <- model_binomial(9, 0.5)
  withr::local_seed(1)
  before <- .Random.seed
  expect_identical(simulate(model, seed = 2, n = 9), simulate(model, seed = 2, n = 9))
  expect_identical(.Random.seed, before)
})

test_that("a chain takes n steps with its transition probabilities", {
  path <- simulate(weather_model(), seed = 1, n = 20000, at = 1, start = "wet")[[1]]
  expect_length(path, 20001)
  expect_identical(path[[1]], "wet")
  shares <- prop.table(table(path[-20001], path[-1]), 1)
  expect_lt(max(abs(shares - rbind(c(0.7, 0.3), c(0.4, 0.6)))), 0.02)
})

test_that("a second-order chain continues its start", {
  fibonacci <- model_markov(
    function(from, to, base) log(to == rowSums(from) %% base), list(base = 10), 0:9, order = 2
  )
  expect_identical(simulate(fibonacci, n = 5, start = 1:2)[[1]], c(1, 2, 3, 5, 8, 3, 1))
})

test_that("several variables give a data frame for each data set", {
  model <- model_table(c(0, 0, 1, 0), support = list(a = 1:2, b = c("u", "v")))
  expected <- list(sim_1 = data.frame(a = c(1, 1), b = "v"))
  expect_identical(simulate(model, n = 2), expected, ignore_attr = "seed")
})

test_that("what cannot be simulated is refused", {
  expect_sanov_error(simulate(weather_model(), n = 5), "one parameter value")
  expect_sanov_error(simulate(weather_model(), n = 5, at = 1, start = "fog"), "fog")
  expect_sanov_error(simulate(die_model(), n = 5, start = 1), "`start`")
  expect_sanov_error(simulate(die_model(), n = 5, seed = "a"), "`seed`")
  expect_sanov_error(simulate(model_table(list(rbind(0:1, 0))), n = 5), "no exit")
})

test_that("the attribute \"seed\" is that of stats, and repeats the draws", {
  withr::local_seed(1)
  model <- model_binomial(9, 1:9 / 10)
  fit <- sanov(model, c(2, 5, 4))
  draws <- list(
    function(...) simulate(model, n = 20, at = 0.5, ...),
    function(...) simulate(fit, n = 20, ...),
    function(...) simulate(fit, n = 20, at = 0.5, ...)
  )
  expected <- attr(simulate(lm(dist ~ speed, cars), seed = 7), "seed")
  for (draw in draws) {
    expect_identical(attr(draw(seed = 7), "seed"), expected)
    rm(".Random.seed", envir = globalenv())
    first <- draw()
    rlang::env_bind(globalenv(), .Random.seed = attr(first, "seed"))
    expect_identical(draw(), first)
  }
})
