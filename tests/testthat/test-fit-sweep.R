test_that("a model evaluated in several batches gives the same fit as in one", {
  points <- seq(-20, 20, length.out = 4001)
  location <- seq(-3, 3, length.out = 400)
  batched <- model_iid(
    function(x, location) -log1p((x - location)^2), list(location = location), points
  )
  known <- reported(statistic(function(x) atan(x)), n = 30, value = 0.3)
  expect_equal(
    as.data.frame(sanov(batched, known)),
    as.data.frame(sanov(model_cauchy(location, 1, points), known)),
    tolerance = 1e-6
  )
})

test_that("the status of several samples is the worst of theirs", {
  table <- as.data.frame(sanov(coin_model(c(0.5, 1)), list(coin_tosses(4, 4), coin_tosses(1, 4))))
  expect_equal(table$status, c("boundary", "infeasible"))
})

test_that("progress shows only on a long sweep, and only if wanted", {
  fit <- function(progress) {
    sanov(coin_model(), coin_tosses(3, 10), control = sanov_control(progress = progress))
  }
  withr::local_options(cli.progress_show_after = 1e6)
  expect_silent(fit(TRUE))
  withr::local_options(cli.progress_show_after = 0)
  expect_silent(fit(FALSE))
  expect_match(capture_messages(fit(TRUE)), "Parameter values", all = FALSE)
  expect_equal(cli::cli_progress_num(), 0)
})

test_that("continuous parameters and many studies show their progress too", {
  withr::local_options(cli.progress_show_after = 0)
  # The core reports ten times a second.
  slow <- function(prob) {
    Sys.sleep(0.02)
    dbeta(prob, 2, 2)
  }
  model <- coin_model(continuous(0, 1))
  shown <- sanov_control(progress = TRUE)
  tosses <- coin_tosses(3, 10)
  expect_match(capture_messages(sanov(model, tosses, slow, control = shown)), "values", all = FALSE)
  studies <- list(tosses, tosses)
  each <- capture_messages(sanov_each(model, studies, slow, control = shown))
  expect_match(each, "Studies", all = FALSE)
  expect_equal(cli::cli_progress_num(), 0)
})

test_that("flow parked in a state that is never entered does not flatten the posterior", {
  theta <- seq(0.01, 0.99, by = 0.01)
  path <- c(rep(1:2, 20, each = 5), 1)
  swaps <- statistic(function(from, to) from + to == 3, order = 1)
  for (escape in c(0, 1e-12)) {
    matrices <- lapply(theta, function(swap) {
      within <- 0.99 * matrix(c(1 - swap, swap, swap, 1 - swap), 2)
      rbind(cbind(within, 0.01), c(escape, 0, 1 - escape))
    })
    model <- model_table(matrices, list(theta = theta))
    one <- sketch(path, swaps)
    exact <- function(copies) from_log_weights(copies * dbinom(40, 200, theta, log = TRUE))
    expect_lt(total_variation(posterior_of(model, one), exact(1)), 0.02)
    expect_lt(total_variation(posterior_of(model, list(one, one)), exact(2)), 0.02)
  }
})
