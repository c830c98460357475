test_that("above order 1, lags come latest first and the ends are tuples", {
  h <- statistic(function(from, to) paste0(from[, 2], from[, 1], to), order = 2)
  s <- sketch(c(1, 2, 3, 4, NA, 5, 6), h)
  expect_equal(sketch_means(s), c("123" = 0.5, "234" = 0.5))
  expect_output(print(s), "1 sequence from 1 -> 2 to 3 -> 4")
})

test_that("a gap splits a sequence", {
  s <- sketch(c(1, 2, NA, 2, 1), each_move())
  expect_identical(nobs(s), 2)
  expect_equal(sketch_means(s), c("12" = 0.5, "21" = 0.5))
  expect_identical(s$ends, sketch(list(1:2, 2:1), each_move())$ends)
})

test_that("a sequence too short for a transition leaves no trace", {
  expect_identical(sketch(list(3, 1:2, NULL), each_move()), sketch(1:2, each_move()))
  expect_identical(nobs(sketch(1, each_move())), 0)
  expect_identical(nobs(sketch(list(), each_move())), 0)
})
