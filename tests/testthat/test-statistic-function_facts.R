test_that("a function must treat each observation on its own", {
  for (f in list(function(x) x - mean(x), cumsum, function(x) as.integer(factor(x)))) {
    expect_sanov_error(sketch(c(1, 2, 6), statistic(f)), "depends on the others")
  }
  sign <- statistic(function(x) factor(x > 0, labels = c("down", "up")))
  expect_equal(sketch_means(sketch(c(1, -1, 2, 3), sign)), c(down = 0.25, up = 0.75))
})

test_that("levels are aligned by name between chunks and between sketches", {
  x <- rep(c(3, 1, 2), c(20000, 20000, 10000))
  h <- statistic(function(x) factor(letters[x]))
  expected <- c(a = 0.4, b = 0.2, c = 0.4)
  expect_equal(sketch_means(sketch(x, h)), expected)
  expect_equal(sketch_means(merge(sketch(x[1:100], h), sketch(x[-(1:100)], h))), expected)
})
