test_that("a long panel of counts sums polynomials exactly, with positive weights", {
  for (width in c(145, 1001, 40000)) {
    rule <- sum_rule(width, 12L)
    expect_equal(sum(rule$weight * (rule$x / width)^11), sum((seq_len(width) / width)^11))
    expect_true(all(rule$weight > 0) && all(rule$x == round(rule$x)))
  }
})

test_that("panels that span many scales integrate a pole and a heavy tail", {
  axis <- new_axis(continuous(0, Inf))
  axis[c("centre", "scale", "breaks")] <- list(1, 1, c(1e-20, 1e-12, 1e-6, 0.02, 1, 50, 1e6, 1e12))
  rule <- axis_rule(axis, 12L)
  integral <- sum(rule$weight / (sqrt(rule$x) * (1 + rule$x)))
  expect_equal(integral, 2 * (atan(1e6) - 1e-10), tolerance = 1e-7)
})

test_that("the error estimate flags a kink and passes a smooth panel", {
  axis <- new_axis(continuous(0, 2))
  axis[c("centre", "scale", "breaks")] <- list(1, 1, 0:2)
  rule <- axis_rule(axis, 8L)
  errors <- panel_errors(axis, rule, cbind(rule$weight * exp(-abs(rule$x - 1.3))))
  expect_lt(errors[[1]], 1e-10)
  expect_gt(errors[[2]], 1e-5)
})
