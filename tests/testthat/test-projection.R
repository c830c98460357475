# What the R side adds. The solvers have their own tests.

test_that("the result is named after the points and components, and p is scaled", {
  result <- i_projection(c(a = 2, b = 2), data.frame(heads = c(FALSE, TRUE)), value = 0.75)
  expect_equal(result, list(
    divergence = 0.75 * log(1.5) + 0.25 * log(0.5),
    distribution = c(a = 0.25, b = 0.75),
    multipliers = c(heads = log(3)),
    status = "optimal"
  ))
})

test_that("values and bounds mix by component", {
  h <- diag(3)[, 1:2]
  result <- i_projection(rep(1, 3), h, value = c(0.5, NA), upper = c(Inf, 0.1))
  expect_equal(result$distribution, c(0.5, 0.1, 0.4))
  expect_equal(i_projection(rep(1, 3), h, lower = 0.4)$distribution, c(0.4, 0.4, 0.2))
  colnames(h) <- c("a", "b")
  expect_equal(i_projection(rep(1, 3), h, c(b = 0.1, a = 0.5))$distribution, c(0.5, 0.1, 0.4))
  expect_equal(i_projection(rep(1, 3), h, upper = c(b = 0.2))$distribution, c(0.4, 0.2, 0.4))
})

test_that("i_projection() names bad input", {
  refuses <- function(cause, p = rep(1, 3), h = 1:3, ...) {
    expect_sanov_error(i_projection(p, h, ...), cause)
  }
  refuses("`p`.*-1", p = c(1, -1, 1))
  refuses("`p`.*NaN", p = c(1, NaN, 1))
  refuses("`p`", p = numeric(3))
  refuses("`p`", p = numeric())
  refuses("markov_projection", p = diag(3))
  refuses("`h`", h = 1:4)
  refuses("`h`", h = NULL)
  refuses("`h`", h = letters[1:3])
  refuses("`h`", h = factor(1:3))
  refuses("`h`.*Inf", h = c(1, Inf, 2))
  refuses("`value`", value = 1:2)
  refuses("`value`.*NaN", value = NaN)
  refuses("`lower`", lower = 2, upper = 1)
})

test_that("every form of a chain gives the same projection", {
  skip_if_not_installed("Matrix")
  p <- matrix(c(0.7, 0.3, 0.3, 0.7), 2, dimnames = list(c("a", "b"), c("a", "b")))
  swaps <- 1 - diag(2)
  dense <- markov_projection(p, list(swaps = swaps), 0.6)
  expect_equal(dense$divergence, 0.6 * log(0.6 / 0.3) + 0.4 * log(0.4 / 0.7))
  expect_equal(dense$distribution["a", ], c(a = 0.2, b = 0.3))
  expect_equal(dense$multipliers, c(swaps = qlogis(0.6) - qlogis(0.3)))

  sparse <- markov_projection(Matrix::Matrix(p, sparse = TRUE), Matrix::Matrix(swaps), 0.6)
  expect_s4_class(sparse$distribution, "sparseMatrix")
  expect_equal(as.matrix(sparse$distribution), dense$distribution)
  expect_null(dimnames(markov_projection(unname(p), swaps > 0, 0.6)$distribution))
})

test_that("h and ends are matched to the states by name, and h is not used where p is zero", {
  p <- matrix(c(0.9, 0, 0.1, 1), 2, dimnames = list(c("a", "b"), c("a", "b")))
  from_a <- matrix(c(0, 1, NaN, 1), 2, dimnames = list(c("b", "a"), c("b", "a")))
  result <- markov_projection(p, from_a, 0.5, ends = c(b = -0.1, a = 0.1))
  expect_equal(unname(result$distribution), rbind(c(0.4, 0.1), c(0, 0.5)))
})

test_that("markov_projection() names bad input", {
  refuses <- function(cause, p = matrix(0.5, 2, 2), h = list(diag(2)), ...) {
    expect_sanov_error(markov_projection(p, h, ...), cause)
  }
  refuses("`p`", p = matrix(0.5, 2, 3))
  refuses("`p`", p = c(0.5, 0.5))
  refuses("`p`.*-0.5", p = rbind(c(1.5, -0.5), c(0.5, 0.5)))
  refuses("transpose", p = cbind(c(0.7, 0.3), c(0.4, 0.6)))
  refuses("`h`", h = list(diag(3)))
  refuses("`h`.*NA", h = list(diag(c(1, NA))))
  refuses("`value`", value = 1:2)
  refuses("`ends`", ends = c(0.1, -0.1, 0))
  refuses("`ends`.*x", ends = c(x = 0.1, y = -0.1))
  refuses("sum to zero", ends = c(0.1, 0.1))
})
