test_that("an error names the function that the user called", {
  call_of <- function(code) expect_error(code, class = "sanov_error")$call[[1]]
  expect_identical(call_of(model_cauchy(0, -1, 1:3)), quote(model_cauchy))
  expect_identical(call_of(sketch(1:3, statistic_moments(0))), quote(statistic_moments))
})

test_that("users' text is never read as a template", {
  expect_sanov_error(empirical_type("{1 + 1}", support = c("a", "{b")), "\\{1 \\+ 1\\}")
  expect_sanov_error(sketch(data.frame(a = 1), statistic_moments(), column = "{x}"), "\\{x\\}")
  expect_sanov_error(sketch(1, statistic(function(x) stop("{oops"))), "\\{oops")
})

test_that("values are described briefly", {
  expect_identical(describe_value("a"), "\"a\"")
  expect_identical(describe_value(1:3), "a numeric vector of length 3")
  expect_identical(describe_value(diag(2)), "a 2 by 2 matrix")
  expect_identical(format_values(1:2000), "1, 2, 3, 4, 5 and 1,995 more")
})
