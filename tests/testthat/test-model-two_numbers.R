two_numbers_message <- function(code) {
  gsub("\\s+", " ", conditionMessage(expect_message(code, class = "sanov_two_numbers")))
}

test_that("two bare numbers are a grid, and the model says so", {
  said <- two_numbers_message(model <- model_normal(c(1, 60), c(20, 1)))
  expect_match(said, "`mean = c(1, 60)` and `sd = c(20, 1)` are each read as just", fixed = TRUE)
  expect_match(said, "`mean = continuous(1, 60)` and `sd = continuous(1, 20)`", fixed = TRUE)
  expect_equal(as.data.frame(model), data.frame(mean = c(1, 60), sd = rep(c(20, 1), each = 2)))
  expect_match(two_numbers_message(model_ar(c(-1, 1), 1)), "coef = continuous")
  expect_match(two_numbers_message(model_binomial(c(5L, 50L), 0.5)), "size = 5:50")
  density <- function(x, rate) -rate * x
  expect_match(two_numbers_message(model_iid(density, list(rate = c(1, 9)), 0:5)), "rate = contin")
})

test_that("so are two numbers for a support", {
  expect_match(two_numbers_message(model_normal(1:3, 1, c(0, 10))), "support = continuous")
  expect_silent(model_iid(function(x, rate) -rate * x, list(rate = 1:3), c(-1, 1)))
})

test_that("values that cannot mean a range pass in silence", {
  expect_silent(model <- model_normal(I(c(1, 60)), 1:2))
  expect_identical(model, suppressMessages(model_normal(c(1, 60), c(1, 2))))
  expect_silent(model_normal(c(1, 30, 60), continuous(1, 20)))
  expect_silent(model_iid(function(x, rate) -rate * x, data.frame(rate = c(1, 9)), 0:5))
  expect_silent(model_iid(function(x, kind) 0 * x, list(kind = c("a", "b")), 0:5))
})
