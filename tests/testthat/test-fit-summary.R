test_that("a summary holds the estimates of each parameter and the probability of each label", {
  fit <- fit_with_posterior(list(a = c(0, 10), kind = c("x", "y")), c(1, 2, 3, 4))
  summary <- summary(fit, level = 0.5)
  expect_equal(
    summary$estimates,
    data.frame(parameter = "a", mean = 6, sd = sqrt(24), median = 10, lower = 0, upper = 10)
  )
  expect_equal(summary$labels, list(kind = c(x = 0.3, y = 0.7)))
  expect_match(printed(fit), "probability of kind: y x 0.7 0.3")
})

test_that("derived quantities are summarised under the posterior", {
  fit <- sanov(coin_model(1:9999 / 1e4), coin_tosses(7, 20))
  odds <- summary(fit, derive = function(prob) prob / (1 - prob))$estimates
  expect_equal(odds$parameter, c("prob", "derived"))
  expect_equal(odds$mean[2], 8 / 13)

  several <- function(prob, size) list(heads = size * prob, small = prob < 0.49995)
  estimates <- summary(fit, derive = several)$estimates
  expect_equal(estimates$parameter, c("prob", "heads", "small"))
  expect_equal(estimates$mean[2:3], c(8 / 22, pbeta(0.49995, 8, 14)), tolerance = 1e-6)
  as_matrix <- function(prob, size) do.call(cbind, several(prob, size))
  expect_equal(summary(fit, derive = as_matrix)$estimates, estimates)
})

test_that("a derived quantity need only exist where there is mass", {
  fit <- sanov(coin_model(0:10 / 10), coin_tosses(5, 10))
  expect_equal(summary(fit, derive = function(prob) qlogis(prob))$estimates$mean[2], 0)
})

test_that("bad derived quantities are refused with the cause", {
  fit <- sanov(coin_model(), coin_tosses(3, 10))
  refuses <- function(derive, cause) {
    expect_sanov_error(summary(fit, derive = derive), cause)
  }
  refuses("odds", "`derive` must hold .*odds")
  refuses(function(p) p, "`p`")
  refuses(function(prob) range(prob), "each of the 19")
  refuses(function(prob) 1 / (prob - 0.5), "Inf for prob = 0.5")
})

test_that("printing shows the data, the estimates and enough digits for the spread", {
  fit <- sanov(coin_model(1:999 / 1000), coin_tosses(700, 2000))
  expect_match(printed(fit), "2,000 observations")
  expect_match(printed(fit), "mean sd median 2.5% 97.5% prob 0.3501 0.0107")
  expect_output(expect_invisible(print(fit)))
  expect_match(printed(fit_with_posterior(list(a = 1e9 + 1:3), c(1, 2, 1))), "1000000002")
  expect_match(printed(sanov(swap_model(), c(1, 2, 2, 1))), "3 transitions")
  expect_match(printed(sanov(coin_model(0.5), 0:1)), "no free parameter")
})

test_that("users' names are printed as they are", {
  fit <- fit_with_posterior(list(`{a} %s` = 1:2), 1:2)
  expect_match(printed(fit), "nothing about `{a} %s`", fixed = TRUE)
})

test_that("a fit prints how many missing values were dropped", {
  model <- model_poisson(1:5)
  x <- c(1, NA, 3, NA)
  expect_output(print(sanov(model, x)), "2 missing values dropped")
  expect_output(print(sanov(model_normal(continuous(0, 9), 2), x)), "2 missing values dropped")
  expect_output(print(sanov(model, sketch(x, statistic_moments(1)))), "2 missing values dropped")
  expect_equal(summary(sanov(model, c(1, 3)))$missing, 0)
})

test_that("a divergence that is measured from the best value is not printed as a distance", {
  printed <- function(model) paste(capture.output(sanov(model, c(0, 1, 9))), collapse = " ")
  expect_no_match(printed(model_normal(1:3, 1)), "divergence")
  expect_match(printed(model_poisson(1:3)), "Least divergence")
})
