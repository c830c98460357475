test_that("a named list is crossed, the first varying fastest", {
  expect_identical(
    as_support(list(a = 1:2, b = c("u", "v"))),
    data.frame(a = c(1, 2, 1, 2), b = c("u", "u", "v", "v"))
  )
})

test_that("a support must be distinct, complete and of a sensible size", {
  expect_sanov_error(as_support(c(1, 2, 1)), "holds 1 more than once")
  expect_sanov_error(as_support(data.frame(a = c(1, 1), b = "u")), "\\(1, u\\) more than once")
  expect_sanov_error(as_support(c(1, Inf)), "Inf")
  expect_sanov_error(as_support(c("a", NA)), "NA")
  expect_sanov_error(as_support(double()), "empty")
  expect_sanov_error(as_support(list(1:2, 1:3)), "names")
  expect_sanov_error(as_support(list(a = 1:1e4, b = 1:1e4, c = 1:1e4)), "1,000,000,000,000")
})

test_that("numbers match within a millionth of the spacing, in any units", {
  for (unit in c(1e-9, 1, 1e9)) {
    support <- c(3, 1, 2) * unit
    expect_identical(match_points(c(1 + 1e-8, 3, 2.001) * unit, support, "x"), c(2L, 1L, NA))
  }
})

test_that("labels and numbers match by what they spell", {
  expect_identical(match_points(c("2", "1.0", "a"), c(1, 2), "x"), c(2L, 1L, NA))
  expect_identical(match_points(c(2, 3, NA), c("1", "2", "3+"), "x"), c(2L, NA, NA))
  expect_identical(match_points(c(TRUE, FALSE), c(0, 1), "x"), 2:1)
})

test_that("several variables match by name, or by position if they have none", {
  support <- as_support(list(a = 1:2, b = 5:6))
  expect_identical(match_points(data.frame(b = 6, id = 9, a = 1), support, "x"), 3L)
  expect_identical(match_points(as_points(cbind(2, 5:6), "x"), support, "x"), c(2L, 4L))
  expect_sanov_error(match_points(data.frame(a = 1, c = 5), support, "x"), "\"a\", \"c\"")
  expect_sanov_error(match_points(1, support, "x"), "a single variable")
})
