test_that("ties under a continuous model ask for digits", {
  model <- model_lognormal(0:2, 1:3 / 2)
  tied <- list(
    "`q1 = 2` and `median = 2`" = list(41, min = 1, q1 = 2, median = 2, q3 = 2, max = 6),
    "`q3 = 6` and `max = 6`" = list(41, q3 = 6, max = 6),
    "`min = 1` and `median = 1`" = list(3, min = 1, median = 1, mean = 2),
    "`min = 1` and `q1 = 1`" = list(4, min = 1, q1 = 1, quantile_type = 7),
    "`mean = 3` and `max = 3`" = list(5, mean = 3, max = 3),
    "`sd = 0`" = list(3, mean = 1, sd = 0)
  )
  for (cause in names(tied)) {
    exact <- do.call(reported_summary, tied[[cause]])
    expect_sanov_error(sanov(model, exact), paste0(cause, ".*`digits`"))
    expect_sanov_error(divergence(model, exact), cause)
    rounded <- do.call(reported_summary, c(tied[[cause]], digits = 0))
    expect_true(all(is.finite(coef(sanov(model, rounded)))))
  }
  studies <- reported_summary(data.frame(study = c("A", "B"), n = 20, q1 = 1:2, median = 2))
  expect_sanov_error(sanov(model, studies), "study 2 \\(\"B\"\\).*`digits`")
  expect_sanov_error(sanov(model, reported_summary(3, 1, 0, digits = c(mean = 1))), "`sd = 0`")
})

test_that("rounded ties have the probability of their interval", {
  model <- model_normal(0:4 / 2, 1:3 / 2)
  grid <- as.data.frame(model)
  mass <- pnorm(1.5, grid$mean, grid$sd) - pnorm(0.5, grid$mean, grid$sd)
  known <- reported_summary(6, min = 1, max = 1, digits = 0)
  expect_lt(total_variation(posterior_of(model, known), prop.table(mass^6)), 0.02)
})

test_that("counts may tie, and one observation may be two figures", {
  lambda <- 1:6 / 2
  posterior <- posterior_of(model_poisson(lambda), reported_summary(4, min = 2, max = 2))
  expect_lt(total_variation(posterior, prop.table(dpois(2, lambda)^4)), 0.02)
  model <- model_normal(0:4, 1)
  expect_equal(
    posterior_of(model, reported_summary(1, min = 2, median = 2, max = 2, sd = 0)),
    prop.table(dnorm(2, 0:4))
  )
  three <- reported_summary(3, min = 1, q1 = 1, median = 2, q3 = 4, max = 4, quantile_type = 6)
  expect_equal(posterior_of(model, three), prop.table(dnorm(7 / 3, 0:4, sqrt(1 / 3))))
})
