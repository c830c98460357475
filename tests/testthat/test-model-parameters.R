test_that("grids are crossed, the first varying fastest, and single values are fixed", {
  model <- model_student_t(df = 1:2, location = 0, scale = c(5, 3), support = -2:2)
  expect_identical(as.data.frame(model), data.frame(df = c(1, 2, 1, 2), scale = c(5, 5, 3, 3)))
  expect_identical(model$fixed, list(location = 0))
  expect_identical(dim(as.data.frame(model_normal(0, 1, -2:2))), c(1L, 0L))
})

test_that("a data frame of parameters is taken row by row", {
  rows <- data.frame(a = c(1, 2), b = c("u", "v"))
  expect_identical(as_parameters(rows)$grid, rows)
  expect_sanov_error(as_parameters(rows[c(1, 1), ]), "more than once")
})

test_that("bad grids are refused", {
  expect_sanov_error(model_normal(double(), 1, 1:3), "`mean` is empty")
  expect_sanov_error(model_normal(c(0, NaN), 1, 1:3), "`mean` .* NaN")
  expect_sanov_error(model_normal(c(0, 0), 1, 1:3), "`mean` holds 0 more than once")
  expect_sanov_error(model_normal("a", 1, 1:3), "`mean` must be numeric")
  expect_sanov_error(
    model_student_t(1:1e4, 1:1e4, 1:1e4, 1:3), "1,000,000,000,000 parameter values"
  )
  expect_sanov_error(model_normal(1:1e9, 1, 1:3), "1,000,000,000 parameter values")
  expect_sanov_error(as_parameters(list(prior = 1:2)), "\"prior\"")
  expect_sanov_error(as_parameters(1:3), "named list")
})

test_that("parameter values can be given in any usual form", {
  model <- model_normal(1:2, 1:2, -2:2)
  expected <- data.frame(mean = 0.5, sd = 3)
  forms <- list(
    c(sd = 3, mean = 0.5), list(mean = 0.5, sd = 3), cbind(sd = 3, mean = 0.5),
    data.frame(sd = 3L, mean = 0.5, divergence = 0)
  )
  for (at in forms) {
    expect_identical(resolve_at(model, at), expected)
  }
  expect_identical(nrow(resolve_at(model, list(mean = 1:3, sd = 1:2))), 6L)
  expect_identical(resolve_at(model_normal(1:2, 1, -2:2), 7:8), data.frame(mean = c(7, 8)))
})

test_that("unclear parameter values are refused", {
  model <- model_student_t(1:2, 0, 1:2, -2:2)
  expect_sanov_error(resolve_at(model, 1:2), "df, scale")
  expect_sanov_error(resolve_at(model, list(df = 1)), "no value for scale")
  expect_sanov_error(resolve_at(model, list(df = 1, scale = 1, shape = 1)), "\"shape\"")
  expect_sanov_error(resolve_at(model, c(df = 1, scale = 1, location = 2)), "fixes at 0")
  expect_sanov_error(predict(model, c(df = 1, scale = -1)), "`scale` .* positive .* -1")
})
