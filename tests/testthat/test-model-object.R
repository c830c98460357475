test_that("predictions are labelled by point and parameter value", {
  expect_identical(
    dimnames(predict(model_binomial(1, c(0.25, 0.5)))),
    list(c("0", "1"), c("prob = 0.25", "prob = 0.5"))
  )
  matrices <- predict(weather_model())
  expect_named(matrices, c("theta = 1", "theta = 2"))
  expect_identical(dimnames(matrices[[1]]), list(from = c("dry", "wet"), to = c("dry", "wet")))
})

test_that("a model prints its support and its free and fixed parameters", {
  output <- capture.output(print(model_cauchy(-10:10, 2, -20:20)))
  expect_match(output[[1]], "Cauchy, for independent data")
  expect_match(output[[2]], "41 points from -20 to 20")
  expect_identical(output[4:5], c("  location: 21 values from -10 to 10", "  scale: fixed at 2"))
})
