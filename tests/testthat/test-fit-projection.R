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

test_that("an infeasible projection names the components at fault, and no others", {
  die <- rep(1, 6)
  h <- cbind(even = 1:6 %% 2 == 0, face = 1:6, one = 1:6 == 1, `{six}` = 1:6 == 6)
  alone <- i_projection(c(die[-6], 0), h, c(even = 0.5, face = 5.5))
  expect_identical(alone$status, "infeasible")
  expect_identical(alone$conflict, c(face = 2L))
  expect_match(alone$reason, "`face` a mean of 5.5: .* from 1 to 5")

  # A mean of 5.5 takes at least half sixes.
  pair <- i_projection(die, h, c(face = 5.5), upper = c(even = 0.9, one = 0.5, `{six}` = 0.25))
  expect_identical(pair$conflict, c(face = 2L, `{six}` = 4L))
  expect_match(pair$reason, "5.5 and `{six}` a mean of at most 0.25", fixed = TRUE)

  shares <- i_projection(rep(1, 40), diag(40), lower = replace(numeric(40), c(3, 17, 38), 0.4))
  expect_identical(shares$conflict, c(3L, 17L, 38L))
  expect_match(shares$reason, "component 17 a mean of at least 0.4")
})

test_that("an infeasible chain names its components, or its ends", {
  h <- list(stay = diag(2), up = rbind(0:1, 0))
  # Each step up needs a step down.
  result <- markov_projection(matrix(0.5, 2, 2), h, lower = c(0, 0.6), upper = c(0.5, 0.7))
  expect_identical(result$conflict, c(up = 2L))
  expect_match(result$reason, "`up` a mean from 0.6 to 0.7")

  result <- markov_projection(rbind(c(0.5, 0.5), 0:1), h, c(0.9, NA), ends = c(-0.1, 0.1))
  expect_length(result$conflict, 0)
  expect_match(result$reason, "has these `ends`")
})

test_that("classes of states that are seldom left get their true shares", {
  for (rate in 10^-c(5, 8, 10, 14, 100)) {
    p <- rbind(c(1 - rate, rate), c(2 * rate, 1 - 2 * rate))
    result <- markov_projection(p, list())
    expect_equal(rowSums(result$distribution), c(2, 1) / 3, tolerance = 1e-6)
    expect_true(result$unique)
  }
  # Both classes switch within themselves alike, so a mean of that says nothing of their shares.
  for (rate in 10^-c(6, 8, 10)) {
    within <- rbind(c(0.7, 0.3), c(0.4, 0.6))
    p <- kronecker(rbind(c(1 - rate, rate), c(3 * rate, 1 - 3 * rate)), within)
    result <- markov_projection(p, kronecker(matrix(1, 2, 2), 1 - diag(2)), value = 0.6)
    inner <- markov_projection(within, 1 - diag(2), value = 0.6)$distribution
    expect_equal(result$distribution, kronecker(diag(c(3, 1) / 4), inner), tolerance = 1e-4)
    expect_true(result$unique)
  }
})

test_that("a chain's projection says when it is one of many", {
  expect_false(markov_projection(diag(2), list())$unique)
  expect_true(markov_projection(diag(2), diag(0:1), value = 0.3)$unique)
  expect_false(markov_projection(diag(2), diag(0:1), lower = 0.3)$unique)
  expect_false(markov_projection(diag(3), diag(0:2), value = 1)$unique)
  absorbed <- rbind(c(0.5, 0.25, 0.25), c(0, 1, 0), c(0, 0, 1))
  expect_false(markov_projection(absorbed, list())$unique)
  expect_true(markov_projection(absorbed[1:2, 1:2], list())$unique)
  twins <- kronecker(diag(2), rbind(c(0.7, 0.3), c(0.4, 0.6)))
  expect_false(markov_projection(twins, diag(4), value = 0.5)$unique)
  expect_identical(markov_projection(diag(2), diag(2), value = 2)$unique, NA)
})
