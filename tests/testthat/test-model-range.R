test_that("a family's support defaults to its own", {
  expect_output(print(model_gamma(continuous(1, 2), 1)), "numbers from 0 to Inf.*shape: continuous")
  expect_output(print(model_poisson(1, continuous(-3, 7.5))), "the counts from 0 to 7")
})

test_that("supports that cannot be integrated are refused", {
  flat <- function(x, a) 0 * x
  expect_sanov_error(model_gamma(1, 1, continuous(-2, 0)), "`support` has no point")
  expect_sanov_error(model_iid(flat, list(a = 1), whole_line()), "no finite integral")
  four <- rlang::rep_named(letters[1:4], list(whole_line()))
  expect_sanov_error(model_iid(flat, list(a = 1), four), "4 continuous variables")
  flat_step <- function(from, to, a) 0 * to
  expect_sanov_error(model_markov(flat_step, list(a = 1), whole_line(), 2), "`order` 1")
  expect_sanov_error(model_table(1:2 / 3, support = whole_line()), "must be points")
  expect_sanov_error(model_table(1:2 / 3, list(a = continuous(0, 1))), "only its own columns")
  expect_sanov_error(statistic_type(model_poisson(1)), "no end")
})

test_that("a sketch checks data against a range and leaves them unrounded", {
  h <- statistic_log_ratios(model_gamma(1:2, 1), 1:2)
  expect_equal(unname(sketch_means(sketch(c(0.123, 7), h))), -mean(log(c(0.123, 7))))
  expect_sanov_error(sketch(c(1, -1), h), "-1, off the support")
  expect_sanov_error(sketch(c(1, 0), h), "not finite")
})

test_that("models and statistics on ranges are shown where their mass is", {
  density <- predict(model_normal(1e6, 2))
  x <- as.double(rownames(density))
  expect_equal(sum(density) * (x[[2]] - x[[1]]), 1, tolerance = 2e-3)
  curves <- ggplot2::autoplot(model_iid(
    function(x, s) -(x$a^2 + (x$b / s)^2) / 2, list(s = 3), list(a = whole_line(), b = whole_line())
  ))$data
  expect_equal(as.vector(tapply(curves$y, curves$axis, max)), dnorm(0) / c(1, 3), tolerance = 0.01)
  model <- model_cauchy(continuous(-3, 3), 1)
  expect_equal(nlevels(ggplot2::autoplot(model)$data$series), 3)
  shown <- ggplot2::autoplot(statistic_log_ratios(model, c(-2, 2)))$data
  expect_equal(shown$y, log(dcauchy(shown$x, -2) / dcauchy(shown$x, 2)))
})
