test_that("values and bounds mix", {
  s <- reported(statistic(function(x) cbind(x, x^2)), 9, c(3, NA), lower = c(0, 10))
  expect_equal(
    sample_constraints(s, die_model())[c("n", "lower", "upper")],
    list(n = 9, lower = c(3, 10), upper = c(3, Inf))
  )
})

test_that("named values find their components", {
  expect_equal(
    sketch_means(reported(statistic_moments(), 9, c("x^2" = 5, x = 2))), c(x = 2, "x^2" = 5)
  )
  expect_equal(
    as.data.frame(reported(statistic_moments(), 9, upper = c("x^2" = 5)))$upper, c(Inf, 5)
  )
  h <- statistic(function(x) cbind(a = x, b = -x))
  s <- reported(h, 9, c(b = -2, a = 2))
  expect_equal(unname(sample_constraints(s, die_model())$h), cbind(-(1:6), 1:6))
  expect_equal(c(sample_constraints(s[1], die_model())$h), -(1:6))
  expect_equal(sketch_means(merge(sketch(rep(4, 9), h), s)), c(a = 3, b = -3))
  expect_sanov_error(reported(statistic_moments(), 9, c(y = 5, x = 2)), "partly match")
})

test_that("names that are the user's own leave the order alone", {
  s <- reported(statistic_moments(), 9, c(first = 2, second = 5))
  expect_equal(sketch_means(s), c(x = 2, "x^2" = 5))
})

test_that("numbers are shared out among combined statistics", {
  pair <- statistic(function(x) cbind(x, -x))
  s <- reported(c(pair, statistic_moments(1), statistic(sqrt)), 9, c(3, -3, 3, 1.5))
  expect_identical(ncol(sample_constraints(s, die_model())$h), 4L)
  labels <- statistic(function(x) letters[x])
  expect_sanov_error(reported(c(labels, pair), 9, 1:5), "Report each on its own")
})

test_that("bad reports are refused", {
  h <- statistic_moments()
  expect_sanov_error(reported(h, 9), "Nothing is reported")
  expect_sanov_error(reported(h, 0, 1:2), "`n`")
  expect_sanov_error(reported(h, 9, 1), "each of the 2 components")
  expect_sanov_error(reported(h, 9, c(1, Inf)), "Inf")
  expect_sanov_error(reported(h, 9, c("1", "2")), "numeric")
  expect_sanov_error(reported(h, 9, lower = 2, upper = 1), "`lower`")
  expect_sanov_error(reported(statistic_bins(0:2), 9, c(4, 5)), "reported_counts")
  expect_sanov_error(reported(statistic_bins(0:3), 9, rep(0.33, 3)), "sum to 0.99")
  expect_sanov_error(
    sample_constraints(reported(statistic(sqrt), 9, 1:2), die_model()), "1 component here"
  )
})
