cauchy_at <- function(location) location + qcauchy(ppoints(200))

test_that("a fit says when its posterior is outside the ranges of a design", {
  h <- statistic_design(model_cauchy(continuous(-2, 2), 1), 3)
  wide <- model_cauchy(seq(-10, 10, by = 0.1), 1)
  path <- withr::local_tempfile()
  write_sketch(sketch(cauchy_at(5), h), path)
  expect_match(printed(sanov(wide, read_sketch(path))), "`location` lies outside .*[(]-2 to 2[)]")
  expect_no_match(printed(sanov(wide, sketch(cauchy_at(1.5), h))), "designed")
  other <- model_logistic(seq(-10, 10, by = 0.1), 1)
  expect_no_match(printed(sanov(other, read_sketch(path))), "designed")

  writeLines(sub('"parameters"', '"other"', readLines(path)), path)
  expect_sanov_error(read_sketch(path), "made_for")
})

test_that("a design's ranges are those of its prior", {
  model <- model_cauchy(seq(-8, 8, by = 0.25), 1, support = -30:30)
  h <- statistic_design(model, 3, prior = function(location) as.double(abs(location) <= 2))
  fit <- function(at) sanov(model, sketch(simulate(model, seed = 1, n = 200, at = at)[[1]], h))
  expect_match(printed(fit(-5)), "designed for [(]-2 to 2[)]")
  expect_no_match(printed(fit(1)), "designed")
})
