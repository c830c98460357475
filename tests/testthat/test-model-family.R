test_that("parameters and supports that a family cannot have are refused", {
  expect_sanov_error(model_normal(0, c(1, 0), 1:3), "`sd` must hold positive numbers, not 0")
  expect_sanov_error(model_binomial(2.5, 0.5), "`size` .* 2.5")
  expect_sanov_error(model_binomial(2, 1.5), "`prob` .* 1.5")
  expect_sanov_error(model_negbinomial(1, prob = 0, support = 0:3), "`prob`")
  expect_sanov_error(model_gamma(1, rate = 1, scale = 1, support = 1:3), "only one")
  expect_sanov_error(model_negbinomial(1, prob = 0.5, mu = 1), "only one")
  expect_sanov_error(model_poisson(1, c(0, 0.5)), "whole numbers, not 0.5")
  expect_sanov_error(model_normal(0, 1, c("a", "b")), "numeric vector")
  expect_sanov_error(model_lognormal(0, 1, -3:0), "no point")
})

test_that("a point of infinite density is refused, on the grid or off it", {
  expect_sanov_error(model_gamma(c(0.5, 2), 1, 0:3), "holds 0, where the density is infinite")
  expect_sanov_error(model_beta(2, 0.5, c(0.5, 1)), "holds 1, .*`shape2` = 0.5")
  expect_sanov_error(predict(model_weibull(1:2, 1, 0:3), at = 0.5), "infinite")
})
