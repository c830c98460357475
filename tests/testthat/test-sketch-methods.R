test_that("components are selected by position, name or logical, across parts", {
  h <- c(
    statistic_moments(2), statistic(function(x) cbind(a = -x, b = 1 / x)),
    statistic_bins(c(0, 2.5, 9))
  )
  s <- sketch(c(1, 2, 4), h)
  means <- sketch_means(s)
  for (i in list(c(6, 4, 3, 2), -1, c("b", "x"), c(5, 5, 2, 2), means > 1)) {
    expect_equal(unname(sketch_means(s[i])), unname(means[i]))
    expect_equal(unname(colMeans(predict(s[i]$statistic, c(1, 2, 4)))), unname(means[i]))
    expect_equal(sketch_means(sketch(c(1, 2, 4), s[i]$statistic)), sketch_means(s[i]))
  }
  expect_equal(sketch_means(s[6:3][c(1, 3)]), means[c(6, 4)])
  expect_identical(s[1:6], s)
})

test_that("a selection must pick existing components", {
  s <- sketch(1:3, statistic_moments(2))
  for (i in list(3, 0, c(1, -2), 1.5, NA, NA_real_, "y", FALSE, c(TRUE, TRUE, TRUE), NULL)) {
    expect_sanov_error(s[i], "`i`")
  }
})

test_that("a sketch prints what is known of each component", {
  s <- reported(
    statistic_moments(5), 1e6, c(1, NA, NA, NA, NA),
    lower = c(-Inf, 2, -Inf, 4, -Inf), upper = c(Inf, Inf, 3, 5, Inf)
  )
  expect_identical(capture.output(print(s)), c(
    "<sanov sketch> 1,000,000 observations of independent data",
    "  x    1", "  x^2  at least 2", "  x^3  at most 3", "  x^4  from 4 to 5", "  x^5  unknown"
  ))
  expect_output(print(reported_counts(1:30)), "and 10 more")
})

test_that("a sketch prints the digits that tell its means apart", {
  expect_output(print(sketch(1e9 + c(1, 2, 4), statistic_moments(1))), "x  1000000002.333$")
  narrow <- reported(statistic_moments(1), 5, lower = 1, upper = 1 + 1e-9)
  expect_output(print(narrow), "from 1 to 1.000000001")
})
