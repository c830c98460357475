each_studies <- function() {
  reported_summary(data.frame(
    study = c("A", "B", "C"), n = c(40, 25, 60), mean = c(1, 2, 4), sd = c(2, 3, 2.5)
  ))
}

test_that("each study is fitted alone", {
  model <- model_normal(seq(-3, 7, by = 0.1), 2)
  each <- sanov_each(model, each_studies(), level = 0.9)
  expect_named(each, c(
    "study", "n", "term", "estimate", "std.error", "conf.low", "conf.high", "yi", "vi",
    "divergence", "note"
  ))
  expect_identical(each$study, c("A", "B", "C"))
  expect_equal(each$estimate, c(1, 2, 4), tolerance = 1e-5)
  expect_equal(each$vi, 4 / each$n, tolerance = 1e-4)
  expect_equal(each$conf.high[2], confint(sanov(model, each_studies()$B), level = 0.9)[[2]])
  expect_identical(each$note[1], "")
  expect_identical(sanov_each(model, each_studies()$A)$study, "1")
  expect_equal(sanov_each(model, list(rep(1:3, 9), each_studies()))$n, c(27, 125))
})

test_that("priors and derived quantities reach every study", {
  each <- sanov_each(
    model_normal(seq(-3, 7, by = 0.1), 2), each_studies(),
    prior = function(mean) dnorm(mean), derive = function(mean) list(double = 2 * mean)
  )
  shrunk <- c(1, 2, 4) * c(40, 25, 60) / (c(40, 25, 60) + 4)
  expect_identical(each$term, rep(c("mean", "double"), 3))
  expect_equal(each$estimate, as.vector(rbind(shrunk, 2 * shrunk)), tolerance = 1e-5)
})

test_that("metafor's common effect from the table is the pooled fit", {
  skip_if_not_installed("metafor")
  model <- model_normal(seq(-3, 7, by = 0.1), 2)
  common <- metafor::rma(yi, vi, data = sanov_each(model, each_studies()), method = "FE")
  pooled <- sanov(model, each_studies())
  expect_equal(coef(common)[[1]], coef(pooled)[[1]], tolerance = 1e-4)
  expect_equal(common$se^2, vcov(pooled)[[1]], tolerance = 1e-4)
})

test_that("errors name the study", {
  model <- model_poisson(1:5)
  studies <- list(fine = reported_summary(9, 2), odd = reported_summary(9, -2))
  expect_sanov_error(sanov_each(model, studies), "study 2 \\(\"odd\"\\).*mean = -2")
  expect_sanov_error(sanov_each(model, data.frame(n = 9, mean = 2)), "reported_summary")
  expect_sanov_error(sanov_each(model, list(studies$fine, 1.5)), "study 2.*1.5")
  expect_sanov_error(sanov_each(model_binomial(4, 0.5), studies[1]), "no numeric parameter")
})
