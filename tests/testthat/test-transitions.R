test_that("above order 1, lags come latest first and the ends are tuples", {
  h <- statistic(function(from, to) paste0(from[, 2], from[, 1], to), order = 2)
  s <- sketch(c(1, 2, 3, 4, NA, 5, 6), h)
  expect_equal(sketch_means(s), c("123" = 0.5, "234" = 0.5))
  expect_output(print(s), "1 sequence from 1 -> 2 to 3 -> 4")
})
