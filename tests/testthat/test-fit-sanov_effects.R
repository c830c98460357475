trial_arms <- function() {
  data.frame(
    study = c("A", "A", "B", "B", "B", "C"),
    arm = c("drug", "control", "control", "drug", "high", "drug"),
    year = rep(2001:2003, c(2, 3, 1)), n = c(400, 500, 300, 350, 320, 50),
    mean = c(12, 10, 20, 21, 25, 9), sd = c(3, 4, 6, 5, 7, 2)
  )
}

test_that("large normal arms have the textbook's effects and variances", {
  arms <- trial_arms()
  a <- arms[c(1, 4, 5), ]
  b <- arms[c(2, 3, 3), ]
  effects <- function(measure) {
    suppressMessages(sanov_effects(model_normal(), arms, measure = measure))[1:3, ]
  }
  expect_equal(c(effects("MD")$yi), a$mean - b$mean, tolerance = 1e-3)
  expect_equal(effects("MD")$vi, a$sd^2 / a$n + b$sd^2 / b$n, tolerance = 0.02)
  expect_equal(c(effects("ROM")$yi), log(a$mean / b$mean), tolerance = 1e-3)
  expect_equal(
    effects("ROM")$vi, (a$sd / a$mean)^2 / a$n + (b$sd / b$mean)^2 / b$n, tolerance = 0.02
  )
  g <- (a$mean - b$mean) / sqrt(((a$n - 1) * a$sd^2 + (b$n - 1) * b$sd^2) / (a$n + b$n - 2))
  expect_equal(c(effects("SMD")$yi), g, tolerance = 0.01)
  expect_equal(effects("SMD")$vi, 1 / a$n + 1 / b$n + g^2 / (2 * (a$n + b$n)), tolerance = 0.06)
})

test_that("keys are kept, the reference is chosen, and what has no contrast says so", {
  arms <- suppressMessages(reported_summary(trial_arms()))
  effects <- sanov_effects(model_normal(), arms)
  expect_identical(effects$year, c(2001L, 2002L, 2002L, 2003L))
  expect_identical(is.na(c(effects$yi)), c(FALSE, FALSE, FALSE, TRUE))
  expect_match(effects$note[[4]], "no reference arm")
  expect_equal(
    sanov_effects(model_normal(), arms, reference = "drug")$yi[[1]], -2, tolerance = 1e-3
  )
  expect_sanov_error(sanov_effects(model_normal(), arms, reference = "placebo"), "control")
  expect_sanov_error(sanov_effects(model_normal(), arms[c(1, 1, 2)]), "more than once")
  expect_sanov_error(sanov_effects(model_normal(), arms, arm = "group"), "year")
})

test_that("an arm whose mean may be infinite gives NA, and says so", {
  # A log-logistic's mean is infinite if its quartiles are over nine times apart.
  arms <- data.frame(
    study = rep(1:2, each = 2), arm = c("a", "b"), n = 40, q1 = 1, median = c(2, 2, 2, 3),
    q3 = c(4, 3, 3, 9)
  )
  effects <- suppressMessages(sanov_effects(model_loglogistic(), arms, measure = "ROM"))
  expect_identical(is.na(effects$vi), c(FALSE, TRUE))
  expect_match(effects$note[[2]], "infinite")
})
