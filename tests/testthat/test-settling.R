test_that("nested cases are measured by the cell of the whole", {
  x <- simulate(model_ar(0.5, 0.5, noise = "logistic"), n = 8, seed = 1)[[1]]
  model <- model_ar(c(0.5, -0.9, 0.95), c(0.5, 2), noise = "logistic")
  h <- statistic_log_ratios(model, data.frame(coef = c(0, 0.7, 0), scale = c(1, 1, 2)))
  expect_lt(total_variation(posterior_of(model, sketch(x, h)), posterior_of(model, x)), 0.1)
})
