test_that("nested cases are measured by the cell of the whole", {
  x <- simulate(model_ar(0.5, 0.5, noise = "logistic"), n = 8, seed = 1)[[1]]
  model <- model_ar(c(0.5, -0.9, 0.95), c(0.5, 2), noise = "logistic")
  h <- statistic_log_ratios(model, data.frame(coef = c(0, 0.7, 0), scale = c(1, 1, 2)))
  sample <- prepare_sample(sketch(x, h), model)
  options <- sweep_options(sanov_control(), routes = TRUE, saddlepoint = TRUE)
  expect_true(any(sweep_sample(sample, model, NULL, options, NULL)$doubtful))
  options$settling <- 4L
  settled <- sweep_sample(sample, model, NULL, options, NULL)
  posterior <- from_log_weights(settled$log_term - 8 * settled$divergence)
  expect_lt(total_variation(posterior, posterior_of(model, x)), 0.1)
})
