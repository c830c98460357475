test_that("counts by band are the sketch of their data", {
  x <- c(1, 1, 4, 9)
  expected <- sketch(x, statistic_bins(c(0, 3, 5, 10), TRUE))
  counts <- table(cut(x, c(0, 3, 5, 10)))
  for (form in list(c(2, 1, 1), counts, rev(counts))) {
    expect_equal(reported_counts(form, c(0, 3, 5, 10), TRUE), expected)
  }
})

test_that("counts by value are matched by name, or else by position", {
  model <- model_binomial(2, 0.5)
  forms <- list(c("2" = 3, "0" = 1), table(c(2, 2, 0, 2, NA), useNA = "ifany"), c(1, 0, 3))
  for (counts in forms) {
    expect_equal(
      sample_constraints(reported_counts(counts), model), sample_constraints(c(0, 2, 2, 2), model)
    )
  }
  expect_sanov_error(sample_constraints(reported_counts(c(1, 3)), model), "no names")
  expect_sanov_error(sample_constraints(reported_counts(c(a = 1)), model), "\"a\"")
})

test_that("transition counts say all that their path does", {
  path <- c("wet", "wet", "wet", "dry")
  expected <- sample_constraints(path, weather_model())
  counts <- table(path[-4], path[-1])
  for (form in list(counts, counts[, 2:1, drop = FALSE], rbind(0, 1:2))) {
    expect_equal(sample_constraints(reported_counts(form), weather_model()), expected)
  }
  expect_equal(
    sample_constraints(reported_counts(counts)[1], weather_model())$ends, list(net = c(-1, 1) / 3)
  )
})

test_that("a count on a transition that no parameter value allows is an error", {
  model <- model_table(list(rbind(c(0.9, 0.1), 0:1)))
  expect_sanov_error(sample_constraints(reported_counts(matrix(1, 2, 2)), model), "\"2 -> 1\"")
  expect_equal(sample_constraints(reported_counts(rbind(1, c(0, 2))), model)$share, c(1, 1, 2) / 4)
})

test_that("bad counts are refused", {
  expect_sanov_error(reported_counts(c(0.5, 0.5)), "whole numbers")
  expect_sanov_error(reported_counts(rbind(1:2, -1)), "-1")
  expect_sanov_error(reported_counts(c(a = 1, a = 2)), "more than once")
  expect_sanov_error(reported_counts(1:3, breaks = 1:3), "each of the 2 bands")
  expect_sanov_error(reported_counts(1:3, right = TRUE), "needs `breaks`")
  expect_sanov_error(reported_counts(matrix(1, 2, 3)), "square")
  expect_sanov_error(reported_counts(table(to = 1:2, from = 1:2)), "transpose")
  expect_sanov_error(reported_counts(data.frame(n = 1:2)), "weights")
})

test_that("grouped and censored counts give the multinomial posterior on a whole half-line", {
  model <- model_weibull(shape = seq(0.6, 2.4, by = 0.2), scale = seq(150, 400, by = 25))
  batches <- list(
    list(counts = c(4, 9, 37), breaks = c(-Inf, 50, 100, Inf)),
    list(counts = c(13, 0, 16), breaks = c(0, 100, 110, Inf))
  )
  likelihood <- apply(as.data.frame(model), 1, function(theta) {
    prod(vapply(batches, function(batch) {
      dmultinom(batch$counts, prob = diff(pweibull(batch$breaks, theta[1], theta[2])))
    }, 0))
  })
  fit <- sanov(model, lapply(batches, do.call, what = reported_counts))
  expect_equal(fit$posterior, unname(prop.table(likelihood)))

  lambda <- seq(1, 4, by = 0.25)
  fit <- sanov(model_poisson(lambda), reported_counts(c(5, 25, 10), c(0, 1, 4, Inf), right = FALSE))
  likelihood <- vapply(lambda, function(lambda) {
    dmultinom(c(5, 25, 10), prob = diff(ppois(c(-1, 0, 3, Inf), lambda)))
  }, 0)
  expect_equal(fit$posterior, prop.table(likelihood))
})

test_that("tails that underflow far from the posterior raise no warning", {
  model <- model_negbinomial(size = 809017, mu = c(15, 2605))
  expect_no_warning(fit <- sanov(model, reported_counts(c(5, 5), c(-Inf, 13.5, Inf))))
  expect_equal(coef(fit), c(mu = 15))
})

test_that("periods by states are not read as transitions", {
  months <- matrix(1:6, 3, dimnames = list(c("Jan", "Feb", "Mar"), c("work", "school")))
  for (counts in list(months, t(months), months[1:2, ], as.table(months))) {
    expect_sanov_error(reported_counts(counts), "\"Jan\".* not a table of transitions")
  }
  expect_sanov_error(reported_counts(table(rep(1:12, 2), rep(1:2, 12))), "not a table of trans")
  expect_sanov_error(reported_counts(table(wave = 1:3, state = c(1, 2, 2))), "not a table of trans")
  deaths <- table(from = rep("ill", 3), to = c("dead", "well", "well"))
  expect_identical(nobs(reported_counts(deaths)), 3)
})

test_that("bands may be named by the ends that they hold, and by no others", {
  long <- data.frame(region = rep(c("a", "b"), each = 3), from = c(50, 0, 10), count = 1:6)
  counts <- xtabs(count ~ region + from, long)
  breaks <- c(0, 10, 50, Inf)
  expect_identical(
    reported_counts(counts, breaks, right = FALSE)[[2]],
    reported_counts(c(5, 6, 4), breaks, right = FALSE)
  )
  expect_named(sketch_keys(reported_counts(counts, breaks, right = FALSE)), "region")
  expect_error(reported_counts(counts, breaks, right = TRUE), "cannot be matched")
})
