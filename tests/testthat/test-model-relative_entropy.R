test_that("vectors follow equation (3), with its conventions for zero", {
  expect_equal(relative_entropy(c(0.5, 0.5), c(0.9, 0.1)), log(5 / 3))
  expect_equal(relative_entropy(c(1, 0, 0), c(0.5, 0.5, 0)), log(2))
  expect_identical(relative_entropy(c(0.5, 0.5), c(1, 0)), Inf)
  expect_equal(relative_entropy(c(0.5, 0.5), c(1, 1e-300)), 150 * log(10) - log(2))
  expect_equal(relative_entropy(c(a = 0.2, b = 0.8), cbind(c(b = 0.8, a = 0.2))), 0)
})

test_that("matrices follow equation (13), with unseen states", {
  p <- rbind(c(0.7, 0.3), c(0.4, 0.6))
  expected <- 0.2 * log(1 / 3 / 0.7) + 0.4 * log(2 / 3 / 0.3) + 0.2 * log(0.5^2 / 0.4 / 0.6)
  expect_equal(relative_entropy(empirical_type(c(1, 1, 2, 2, 1, 2), order = 1), p), expected)
  expect_equal(relative_entropy(rbind(1:0, 0), p), -log(0.7))
})

test_that("sparse matrices stay sparse", {
  skip_if_not_installed("Matrix")
  joint <- empirical_type(c(5, 5, 5), 1:10000, order = 1)
  expect_equal(relative_entropy(joint, banded_matrix(10000L, 0.2)), -log(0.2))
})

test_that("what is no distribution is refused", {
  expect_sanov_error(relative_entropy(c(1, 2), c(0.5, 0.5)), "`r` must sum to one, not to 3")
  expect_sanov_error(relative_entropy(diag(2) / 2, diag(2) / 2), "`s` must sum to one in each row")
  expect_sanov_error(relative_entropy(c(1.5, -0.5), c(0.5, 0.5)), "-0.5")
  expect_sanov_error(relative_entropy(c(NaN, 1), c(0.5, 0.5)), "NaN")
  expect_sanov_error(relative_entropy(1, c(0.5, 0.5)), "one length")
  expect_sanov_error(relative_entropy("a", 1), "numeric")
})
