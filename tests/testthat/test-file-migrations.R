test_that("a fit that version 0.1.0 stored on panels keeps its quantiles", {
  files <- list.files(test_path("fixtures", "0.1.0"), "^fit-", full.names = TRUE)
  cases <- Filter(function(case) !is.null(case$fit$integral$axes), lapply(files, readRDS))
  expect_gt(length(cases), 3)
  for (case in cases) {
    moved <- (quantile(case$fit) - case$results$quantile) / sqrt(diag(case$results$vcov))
    expect_lt(max(abs(moved)), 0.01)
  }
})

test_that("panels that reach the edges of the box keep the mass beyond their outer nodes", {
  rule <- gauss_rule(8L)
  u <- outer((rule$t + 1) / 8, 0:3 / 4, "+")
  # A density of 2 u on the inner axis, and a uniform one on the outer.
  outer <- list(line = rep(1L, 4), lower = 0:3 / 4, upper = 1:4 / 4, values = 0 * u)
  inner <- list(
    line = rep(1:32, each = 4), lower = rep(0:3 / 4, 32), upper = rep(1:4 / 4, 32),
    values = matrix(log(2 * u), 8, 128)
  )
  probs <- c(0.002, 0.1, 0.5, 0.9, 0.998)
  positions <- quantile_positions(list(axes = list(inner, outer), rows = 1L), probs)
  expect_lt(max(abs(cbind(positions[, 1]^2, positions[, 2]) - probs)), 5e-4)
})
