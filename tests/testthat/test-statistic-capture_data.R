test_that("of data that are only summarised, only the summary is kept", {
  build <- function(n) {
    pilot <- data.frame(x = seq_len(n) / n, y = 1 + 2 * seq_len(n) / n)
    fit <- lm(y ~ x, pilot)
    settings <- list2env(list(shift = 3, pilot = pilot))
    statistic(function(x) cbind(x - max(pilot$y), coef(fit)[[2]] * x, x + settings$shift))
  }
  expect_equal(unname(predict(build(100), 1)), cbind(-2, 2, 4))
  expect_identical(length(serialize(build(1e4), NULL)), length(serialize(build(100), NULL)))
})

test_that("a summary of an argument or a local variable is left to be computed", {
  y <- 1:100
  h <- statistic(function(x) vapply(x, function(y) max(y), 0))
  expect_equal(c(predict(h, 1:2)), 1:2)
})

test_that("a function that needs a fitted model or the data themselves is refused", {
  fit <- lm(dist ~ speed, cars)
  expect_sanov_error(statistic(function(x) predict(fit, data.frame(speed = x))), "coef\\(fit\\)")
  raw <- faithful$waiting
  rank <- statistic(function(x) findInterval(x, sort(raw)))
  expect_sanov_error(sketch(raw, rank), "names the data")
  expect_sanov_error(sketch(precip + 1:70 / 1e3, statistic(ecdf(precip + 1:70 / 1e3))), "the data")
  grid <- 1:50
  expect_equal(sketch_means(sketch(grid, statistic(function(x) match(x, grid)))), c(h1 = 25.5))
})
