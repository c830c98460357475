# Short chunks never take the paths for long vectors.
in_short_chunks <- function(x, ...) sketch_in_chunks(x, seq(1, NROW(x), by = 900), ...)

test_that("long discrete data in any form give the same sketch", {
  withr::local_seed(1)
  x <- with_gaps(sample(c(2, 3, 10), 3000, TRUE), 7)
  h <- c(statistic_moments(), statistic_type(model_table(1:3, support = c(2, 3, 10))))
  expected <- in_short_chunks(x, h)
  forms <- list(
    x, as.integer(x), factor(x), as.character(x), ts(x), matrix(x), data.frame(x), x * (1 + 1e-9)
  )
  for (form in forms) {
    expect_same_sketch(sketch(form, h), expected)
  }
  expect_same_sketch(sketch(data.frame(a = 1, x), h, column = "x"), expected)
  expect_same_sketch(sketch(x > 2, statistic(sqrt)), in_short_chunks(x > 2, statistic(sqrt)))
  expect_sanov_error(sketch(c(x, "n/a", "?"), statistic_moments()), "not \"n/a\"")
  expect_sanov_error(sketch(c(x, NaN), h), "NaN")
})

test_that("tibbles and data.tables give the same sketch as data frames", {
  skip_if_not_installed("tibble")
  skip_if_not_installed("data.table")
  data <- data.frame(id = rep(1:2, 600), x = sqrt(1:1200), count = 2L)
  for (convert in list(tibble::as_tibble, data.table::as.data.table)) {
    for (use in list(
      function(x) sketch(x, statistic_moments(), column = "x"),
      function(x) sketch(x, statistic_moments(), column = "x", weights = "count", forget = 0.99),
      function(x) sketch(x, changes_statistic(), group_by = "id", weights = "count")
    )) {
      expect_identical(use(convert(data)), use(data))
    }
  }
})

test_that("long chains are counted by their windows, and go on from a tail", {
  withr::local_seed(2)
  x <- sample(3, 3000, TRUE)
  for (order in 1:2) {
    h <- statistic_type(three_state_model(order))
    for (path in list(x, with_gaps(x, 5), replace(x, 1, NA))) {
      expected <- in_short_chunks(path, h)
      expect_same_sketch(sketch(path, h), expected)
      expect_same_sketch(sketch_in_chunks(path, c(3, 2990), h), expected)
    }
  }
})

test_that("long continuous data give the means of the differences of R's densities", {
  withr::local_seed(3)
  x <- c(rbeta(20000, 2, 3), NA)
  cases <- list(
    list(model_cauchy(0:1, 1), function(a) dcauchy(x, a, log = TRUE)),
    list(model_normal(0, 1:2), function(a) dnorm(x, 0, a, log = TRUE)),
    list(model_logistic(0, 1:2), function(a) dlogis(x, 0, a, log = TRUE)),
    list(model_student_t(1:2, 0, 1), function(a) dt(x, a, log = TRUE)),
    list(model_lognormal(0, 1:2), function(a) dlnorm(x, 0, a, log = TRUE)),
    list(model_gamma(1:2, rate = 2), function(a) dgamma(x, a, 2, log = TRUE)),
    list(model_weibull(1:2, 2), function(a) dweibull(x, a, 2, log = TRUE)),
    list(model_beta(1:2, 2), function(a) dbeta(x, a, 2, log = TRUE))
  )
  for (case in cases) {
    h <- statistic_log_ratios(case[[1]], c(1, 2, 4))
    log_s <- vapply(c(1, 2, 4), case[[2]], x)
    s <- sketch(x, h)
    expect_equal(unname(sketch_means(s)), colMeans(log_s[, 1:2] - log_s[, 2:3], na.rm = TRUE),
                 tolerance = 1e-12)
    expect_identical(c(nobs(s), s$missing), c(20000, 1))
    expect_sanov_error(sketch(c(x, NaN), h), "NaN")
  }
  expect_same_sketch(sketch(x, h, missing = "worst_case"),
                     in_short_chunks(x, h, missing = "worst_case"))
  expect_sanov_error(sketch(c(x, 2), h), "2, off the support")
  expect_sanov_error(sketch(x, h, support = continuous(0, 0.5)), "off the support")
})

test_that("data longer than a chunk keep their weights and their order", {
  withr::local_seed(4)
  x <- runif(70000)
  counts <- rpois(70000, 1)
  long <- rep(x, counts)
  s <- sketch(x, statistic(identity), weights = counts, forget = 0.9999)
  expect_equal(sketch_means(s), c(h1 = weighted.mean(long, 0.9999^rev(seq_along(long)))))
  chain <- sketch(x, statistic(function(from, to) from * to, 1))
  expect_equal(sketch_means(chain), c(h1 = mean(x[-1] * x[-70000])))
  expect_sanov_error(sketch(x, statistic(identity), weights = 1), "each of the 70000")
})

test_that("long raw data are counted as short ones are, with their missing values", {
  withr::local_seed(1)
  x <- replace(sample(c("a", "b", "c"), 3000, TRUE), c(1, 40, 41, 3000), NA)
  for (order in 0:2) {
    windows <- na.omit(embed(match(x, c("a", "b", "c")), order + 1))
    expected <- table(as.data.frame(windows[, c(seq_len(order) + 1, 1)])) / nrow(windows)
    expect_equal(as.vector(empirical_type(x, order = order)), as.vector(expected))
    expect_equal(count_observations(x, order, NULL, "x")$missing, 4)
  }
})

test_that("moments of long continuous data are summed in one pass, around missing values", {
  withr::local_seed(1)
  x <- 1e9 + rnorm(20000)
  kept <- sketch(c(NA, x), statistic_moments(3))
  centred <- x - kept$facts[[1]]$centre
  expect_equal(kept$facts[[1]]$lower, colMeans(outer(centred, 1:3, `^`)))
  expect_equal(c(nobs(kept), kept$missing), c(20000, 1))
  expect_error(sketch(c(x, 1e200), statistic_moments(2)), "1e\\+200", class = "sanov_error")
  expect_error(
    sketch(x, statistic_moments(2), support = continuous(0, 1e9)), "off the support",
    class = "sanov_error"
  )
})
