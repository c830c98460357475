test_that("log ratios use the densities renormalised on the support, off the grid too", {
  x <- seq(-20, 20, length.out = 50)
  log_s <- function(location) log(dcauchy(x, location, 2) / sum(dcauchy(x, location, 2)))
  expected <- cbind(log_s(-3.3) - log_s(0), log_s(0) - log_s(3))
  h <- statistic_log_ratios(model_cauchy(c(-10, 10), 2, x), c(-3.3, 0, 3))
  expect_equal(unname(predict(h)), expected)
  seen <- c(4, 4, 30, 50)
  expect_equal(unname(sketch_means(sketch(x[seen] + 1e-9, h))), colMeans(expected[seen, ]))
  expect_sanov_error(sketch(0.123, h), "0.123, off the support")
})

test_that("a chain's log ratios are those of its transition probabilities", {
  h <- statistic_log_ratios(weather_model(), 1:2)
  expected <- log(rbind(c(0.7, 0.3), c(0.4, 0.6)) / rbind(c(0.5, 0.5), c(0.1, 0.9)))
  expect_equal(unname(predict(h)[[1]]), expected)
  expect_equal(unname(predict(h, c("wet", "dry"))[[1]]), expected[2:1, 2:1])
  expect_equal(unname(sketch_means(sketch(c("wet", "dry", "dry"), h))), mean(expected[, 1]))
})

test_that("log ratios serve another model on part of their support", {
  h <- statistic_log_ratios(model_poisson(1:2, 0:5), 1:2)
  s <- sketch(1:2, h)
  expect_equal(c(sample_constraints(s, model_poisson(1, 3:1))$h), c(predict(h, 3:1)))
  expect_sanov_error(sample_constraints(s, model_poisson(1, 0:6)), "allows \"6\"")
})

test_that("anchors must be several, distinct, and allow the same values", {
  model <- model_binomial(2, c(0.2, 0.5))
  expect_sanov_error(statistic_log_ratios(model, 0.5), "two or more")
  expect_sanov_error(statistic_log_ratios(model, c(0.5, 0.5)), "more than once")
  expect_sanov_error(statistic_log_ratios(model, c(0.5, 0)), "infinite log ratio .* prob = 0")
  impossible <- statistic_log_ratios(model_binomial(2, c(0.2, 0.5), support = 0:3), c(0.2, 0.5))
  expect_equal(c(predict(impossible, 3)), 0)
})
