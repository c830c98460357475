test_that("the table has the fixed columns, in grid order", {
  model <- model_normal(mean = c(1, -1, 0), sd = 1:2, support = -9:9)
  table <- as.data.frame(sanov(model, c(0, 1, -2)))
  expect_named(table, c("mean", "sd", "divergence", "prior", "posterior", "status"))
  expect_equal(table$mean, c(1, -1, 0, 1, -1, 0))
  expect_equal(table$sd, rep(1:2, each = 3))
  expect_equal(c(sum(table$prior), sum(table$posterior)), c(1, 1))
  expect_type(table$status, "character")
})

test_that("a coin's estimates are those of the beta posterior", {
  fit <- sanov(coin_model(1:9999 / 1e4), coin_tosses(7, 20))
  expect_equal(coef(fit), c(prob = 8 / 22))
  expect_equal(vcov(fit), matrix(8 * 14 / (22^2 * 23), dimnames = list("prob", "prob")))
  interval <- confint(fit, level = 0.9)
  expect_equal(dimnames(interval), list("prob", c("5 %", "95 %")))
  expect_lt(max(abs(interval - qbeta(c(0.05, 0.95), 8, 14))), 1e-4)
  expect_lt(max(abs(quantile(fit, 1:3 / 4) - qbeta(1:3 / 4, 8, 14))), 1e-4)
  expect_equal(nobs(fit), 20)
})

test_that("several parameters have their joint moments", {
  weights <- c(4, 1, 2, 3, 1, 9) / 20
  fit <- fit_with_posterior(list(a = c(0, 1, 5), b = c(2, -2)), weights)
  expected <- cov.wt(expand.grid(a = c(0, 1, 5), b = c(2, -2)), weights, method = "ML")
  expect_equal(coef(fit), expected$center)
  expect_equal(vcov(fit), expected$cov)
  expect_equal(confint(fit, "b"), confint(fit)[2, , drop = FALSE])
  expect_equal(confint(fit, 2), confint(fit, "b"))
})

test_that("quantiles are values of positive mass, whatever the grid's order", {
  fit <- fit_with_posterior(list(a = c(4, 1, 5, 3, 2)), c(0.6, 0, 0, 0.3, 0.1))
  expect_equal(as.vector(quantile(fit, c(0, 0.1, 0.11, 0.4, 0.41, 1))), c(2, 2, 3, 3, 4, 4))
})

test_that("a large offset costs no precision", {
  fit <- fit_with_posterior(list(a = 1e9 + 1:3), c(1, 2, 1))
  expect_equal(coef(fit)[["a"]] - 1e9, 2)
  expect_equal(vcov(fit)[[1]], 0.5)
})

test_that("labels and fixed parameters are left out of the moments", {
  fit <- fit_with_posterior(list(kind = c("x", "y"), a = 1:2), 1:4)
  expect_equal(coef(fit), c(a = 1.7))
  expect_equal(dim(vcov(fit)), c(1, 1))
  expect_sanov_error(confint(fit, "kind"), "kind")

  fixed <- sanov(coin_model(0.5), coin_tosses(3, 10))
  expect_length(coef(fixed), 0)
  expect_equal(dim(vcov(fixed)), c(0, 0))
  expect_equal(dim(confint(fixed)), c(0, 2))
  expect_equal(as.data.frame(fixed)$posterior, 1)
})

test_that("bad arguments are named", {
  fit <- sanov(coin_model(), coin_tosses(3, 10))
  expect_sanov_error(confint(fit, level = 95), "`level`")
  expect_sanov_error(confint(fit, 2), "`parm`")
  expect_sanov_error(confint(fit, conf.level = 0.9), "conf.level")
  expect_sanov_error(quantile(fit, c(0.5, 2)), "`probs`")
  expect_sanov_error(quantile(fit, NA_real_), "`probs`")
})

test_that("labels, negative positions and `complete` are as in stats", {
  fit <- fit_with_posterior(list(a = 1:3, b = 1:2), 1:6)
  line <- lm(y ~ 0 + a + b, data.frame(y = c(1, 3, 2, 5), a = 1:4, b = c(1, 0, 0, 1)))
  for (level in c(0.5, 2 / 3, 0.6827, 0.95, 0.999, 0.999999)) {
    expect_identical(dimnames(confint(fit, level = level)), dimnames(confint(line, level = level)))
  }
  expect_identical(confint(fit, -1), confint(fit, "b"))
  expect_identical(dim(confint(fit, -(1:2))), dim(confint(line, -(1:2))))
  expect_sanov_error(confint(fit, c(-1, 2)), "`parm`")
  expect_sanov_error(confint(fit, -3), "`parm`")
  expect_identical(vcov(fit, complete = FALSE), vcov(fit))
  expect_identical(coef(fit, complete = FALSE), coef(fit))
  expect_sanov_error(vcov(fit, complete = "no"), "`complete`")
})
