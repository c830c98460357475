test_that("combined statistics give their components side by side", {
  h <- c(statistic_moments(2), statistic_bins(c(0, 2.5, 9)), statistic(sqrt))
  expect_identical(
    predict(h, c(1, 4)),
    cbind(x = c(1, 4), "x^2" = c(1, 16), "(0,2.5)" = 1:0, "(2.5,9)" = 0:1, h5 = 1:2)
  )
  expect_output(print(h), "Powers of x: 1, 2.*Shares of the bins.*sqrt")
})

test_that("only statistics of one order combine", {
  expect_sanov_error(c(statistic_moments(), changes_statistic()), "same `order`")
  expect_sanov_error(c(statistic_moments(), sqrt), "must be a statistic")
})

test_that("a chain's statistic gives [from, to] matrices, or a row for each transition", {
  h <- statistic(function(from, to) cbind(rise = to - from), order = 1)
  expect_equal(unname(predict(h, c(1, 5))$rise), rbind(c(0, 4), c(-4, 0)))
  expect_identical(predict(h, data.frame(to = 3, from = 1:2)), cbind(rise = c(2, 1)))
  expect_sanov_error(predict(h), "`x` is missing")
  expect_sanov_error(predict(h, c(1, NA)), "NA")
})

test_that("built-in statistics hold data only, and all survive serialisation", {
  model <- model_iid(function(x, a) a * x, list(a = 1:2), 1:3)
  h <- c(
    statistic_moments(), statistic_bins(c(0, 4)), statistic_type(model),
    statistic_log_ratios(model, 1:2)
  )
  expect_true(all(rapply(h, is.atomic, how = "unlist")))
  h <- c(h, statistic(function(x) x^3))
  expect_identical(unserialize(serialize(h, NULL)), h)
})
