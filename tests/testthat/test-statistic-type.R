test_that("a type holds the share of each point or possible transition", {
  expect_equal(
    sketch_means(sketch(c(2, 0, 2, 2), statistic_type(model_binomial(2, 0.5)))),
    c("0" = 0.25, "1" = 0, "2" = 0.75)
  )
  h <- statistic_type(model_table(list(rbind(c(0.9, 0.1), 0:1))))
  expect_equal(sketch_means(sketch(c(1, 1, 2), h)), c("1 -> 1" = 0.5, "1 -> 2" = 0.5, "2 -> 2" = 0))
  expect_sanov_error(sketch(c(1, 2, 1), h), "\"2 -> 1\", which no parameter value allows")
})

test_that("a type is matched by value to a model with another support", {
  s <- sketch(c(2, 1, 2, 2), statistic_type(model_binomial(2, 0.5)))
  expect_equal(sample_constraints(s, model_poisson(1, 4:1))$share, c(0, 0, 0.75, 0.25))
  expect_sanov_error(sample_constraints(s, model_poisson(1, 2:4)), "\"1\", off the model's support")
})
