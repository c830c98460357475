one_period <- function(p, before, after) {
  counts <- list(before = cbind(before + 0), after = cbind(after + 0))
  space <- model_transitions(seq_along(before), p > 0)$space
  core_period_saddlepoints(space$graph, counts, t(p)[t(p) > 0])
}

test_that("a period's saddlepoint is near its probability, at the edges too", {
  p <- rbind(c(0.6, 0.3, 0.1), c(0.2, 0.5, 0.3), c(0.3, 0.3, 0.4))
  absorbing <- rbind(p[1:2, ], c(0, 0, 1))
  cases <- list(
    list(p, c(40, 30, 20), c(35, 32, 23)), list(p, c(40, 30, 20), c(15, 25, 50)),
    list(p, c(90, 0, 0), c(50, 40, 0)), list(absorbing, c(40, 30, 20), c(38, 32, 20)),
    list(absorbing, c(40, 30, 20), c(30, 25, 35))
  )
  for (case in cases) {
    exact <- log(do.call(exact_period, case))
    expect_lt(abs(do.call(one_period, case)$log_likelihood - exact), 0.02)
  }
  expect_equal(one_period(p, c(2, 3, 0), c(0, 0, 5))$log_likelihood, log(0.1^2 * 0.3^3))
})

test_that("its score is its derivative", {
  p <- rbind(c(0.97, 0.02, 0.01), c(0.02, 0.95, 0.03), c(0.3, 0.3, 0.4))
  at <- function(p) one_period(p, c(5, 8, 1), c(5, 7, 2))
  slopes <- vapply(order(row(p)), function(i) {
    moved <- function(h) at(replace(p, i, p[i] * exp(h)))$log_likelihood
    (moved(0.01) - moved(-0.01)) / 0.02
  }, 0)
  expect_equal(at(p)$score, slopes, tolerance = 1e-3)
})

exact_weights <- function(model, draws, counts) {
  apply(draws, 1L, function(cells) {
    p <- cell_matrix(cells, model$space)
    prod(vapply(2:nrow(counts), function(t) exact_period(p, counts[t - 1, ], counts[t, ]), 0))
  })
}

test_that("a small population gets the exact posterior, whatever is allowed", {
  withr::local_seed(1)
  counts <- rbind(c(3, 1, 0), c(2, 1, 1), c(2, 1, 1), c(1, 2, 1))
  ring <- rbind(c(1, 1, 0), c(0, 1, 1), c(1, 0, 1))
  for (allowed in list(NULL, ring, rbind(1, 1, c(0, 0, 1)))) {
    model <- model_transitions(1:3, allowed, concentration = 0.7)
    draws <- prior_matrices(model, 1500)
    fit <- sanov(model, reported_shares(counts))
    expect_identical(fit$sampling$method, "data augmentation")
    expect_weighted_draws(fit, draws, exact_weights(model, draws, counts))
  }
})

test_that("the two samplers agree where both are accurate", {
  withr::local_seed(2)
  counts <- simulate_shares(random_matrix(3, 2 + 8 * diag(3)), c(200, 50, 50), 10)
  for (concentration in c(0.5, 2)) {
    exact <- sanov(model_transitions(1:3, concentration = concentration), reported_shares(counts))
    smooth <- modifyList(exact, sample_transitions(exact, list(), largest = 0))
    expect_identical(smooth$sampling$method, "Hamiltonian Monte Carlo")
    thinned <- exact$draws[seq(1, nrow(exact$draws), length.out = exact$sampling$size), ]
    expect_weighted_draws(smooth, thinned, rep(1, nrow(thinned)))
  }
})

test_that("a large population finds its matrix, on any number of threads", {
  p <- rbind(c(0.8, 0.15, 0.05), c(0.1, 0.6, 0.3), c(0, 0, 1))
  counts <- withr::with_seed(3, simulate_shares(p, c(1e8, 0, 0), 12))
  fits <- lapply(1:2, function(threads) {
    withr::with_seed(1, sanov(
      model_transitions(1:3, p > 0), reported_shares(counts), control = sanov_control(threads)
    ))
  })
  fit <- fits[[1]]
  expect_identical(fit$draws, fits[[2]]$draws)
  expect_lt(max(abs(predict(fit) - p)), 1e-3)
  expect_output(print(fit), "effective sample size.*R-hat")
  expect_length(summary(fit, "absorption")$notes, 0)
  expect_gt(misfit(fit)$p.value, 0.001)
  expect_identical(dim(simulate(fit, 2, n = 3, seed = 1)), c(4L, 2L))
  expect_error(compare_fits(fits), "no evidence", class = "sanov_error")
  expect_draws(plot(fit))
})

test_that("notes tell of a matrix that changed, and of a state that hardly does", {
  withr::local_seed(4)
  changed <- cbind(c(900, 700, 600, 550, 700, 900), c(100, 300, 400, 450, 300, 100))
  expect_match(summary(sanov(model_transitions(), reported_shares(changed)))$notes, "misfits")
  still <- simulate_shares(rbind(c(0.9999, 1e-4), c(0.01, 0.99)), c(2000, 20), 30)
  fit <- sanov(model_transitions(concentration = rbind(c(1, 1), c(1, 50))), reported_shares(still))
  expect_match(summary(fit)$notes, "Hardly anyone", all = FALSE)
})

test_that("any other sketch gets the posterior of its likelihood", {
  withr::local_seed(5)
  model <- model_transitions(1:3, rbind(c(1, 1, 0), 1, c(0, 1, 1)))
  h <- statistic(function(from, to) cbind(stay = from == to, level = to), order = 1)
  data <- sketch(c(1, 1, 2, 3, 3, 3, 2, 2, 1, 1, 1, 2, 3, 3, 2, 3, 3, 3, 3, 2, 2), h)
  draws <- prior_matrices(model, 6000)
  outcomes <- evaluate_term(sample_term(data, model), model, transition_frame(draws, model$space))
  weights <- exp(outcomes$log_term - nobs(data) * outcomes$divergence)
  expect_weighted_draws(sanov(model, data), draws, weights)

  impossible <- reported(h, n = 20, value = c(1.5, 2))
  expect_error(sanov(model, impossible), "can explain", class = "sanov_error")
})

test_that("many short sequences, which D alone cannot steer, get the posterior of quadrature", {
  withr::local_seed(7)
  rows <- simulate_rows(rbind(c(0.9, 0.1), c(0.4, 0.6)), 500, 4)
  h <- statistic(function(from, to) cbind(stay = from == to), order = 1)
  data <- sketch(ifelse(rows == 1, "dry", "wet"), h, wide = TRUE)
  nodes <- as.data.frame(sanov(weather_by_hand(), data))
  cells <- cbind(1 - nodes$rain, nodes$rain, nodes$clear, 1 - nodes$clear)
  expect_weighted_draws(sanov(model_transitions(c("dry", "wet")), data), cells, nodes$posterior)
})

test_that("the diagnostics are those of the posterior package", {
  skip_if_not_installed("posterior")
  withr::local_seed(6)
  draws <- replicate(4, c(arima.sim(list(ar = 0.8), 1000)))
  for (x in list(draws, draws + rep(0:3 / 2, each = 1000))) {
    expect_equal(core_mixing(x)[[1]], posterior::rhat(x), tolerance = 0.003)
    expect_equal(core_mixing(x)[[2]], posterior::ess_bulk(x), tolerance = 0.03)
  }
  expect_gt(core_mixing(draws * rep(c(1, 1, 1, 3), each = 1000))[[1]], 1.05)
  fit <- sanov(model_transitions(), reported_shares(cbind(c(5, 4, 2), c(1, 2, 4))))
  expect_identical(posterior::nchains(posterior::as_draws_df(fit)), 4L)
  expect_error(check_sampled(list(has_mixed = FALSE, r_hat = 1.2, size = 9)), "not mixed")
})
