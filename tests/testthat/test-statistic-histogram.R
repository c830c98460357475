awkward_samples <- function() {
  list(
    normal = rnorm(3000), narrow = rnorm(3000, 1e9), heavy = rcauchy(3000),
    tiny = rgamma(3000, 0.01), whole = round(rnorm(3000, 0, 300)), zeros = rexp(500) * 0:1,
    powers = c(-1, 1) * rep(2^(-200:200), each = 2),
    extremes = c(-1, 1) * rep(c(.Machine$double.xmax, 5e-324, 1, 3, 1e300), each = 2)
  )
}

test_that("every value is counted in the bin that holds it, and no finer bins would fit", {
  withr::local_seed(1)
  for (x in awkward_samples()) {
    for (size in c(8, 256)) {
      fact <- sketch(x, statistic_histogram(size))$facts[[1]]
      bins <- occupied_bins(fact)
      expect_lte(length(bins$count), size)
      held <- Map(function(from, to) {
        if (fact$is_whole || from == to) x >= from & x <= to else x >= from & x < to & x != 0
      }, bins$from, bins$to)
      expect_equal(bins$count, vapply(held, sum, 0))
      expect_equal(sum(bins$count), length(x))
    }
  }
  x <- runif(5000, 1, 2)
  expect_equal(sketch(x)$facts[[1]]$counts, tabulate(floor((x - 1) * 256) + 1))
})

test_that("a histogram depends only on the data as a set", {
  withr::local_seed(2)
  for (x in awkward_samples()) {
    whole <- sketch(x, statistic_histogram(40))
    pieces <- split(x, sample(7, length(x), TRUE))
    sketches <- lapply(pieces, sketch, statistic_histogram(40))
    expect_identical(do.call(merge, sample(sketches))$facts, whole$facts)
    expect_identical(
      Reduce(update, pieces, sketch(NULL, statistic_histogram(40)))$facts, whole$facts
    )
    expect_identical(through_file(whole), whole)
  }
  expect_identical(sketch(c(1.5, 2), weights = 2:3)$facts, sketch(rep(c(1.5, 2), 2:3))$facts)
})

test_that("forgetting discounts a histogram's counts", {
  kept <- update(sketch(c(1, 2), forget = 0.5), 3)
  expect_equal(Filter(Negate(isFALSE), as.data.frame(kept)$lower)[2:4], c(1, 2, 4) / 7)
})

test_that("the posterior from 1,000 values is close to that of the data, in every family", {
  withr::local_seed(3)
  cases <- list(
    list(model_normal(), c(mean = 1000, sd = 1)), list(model_normal(), c(mean = 0, sd = 1)),
    list(model_cauchy(), c(location = 0, scale = 1)),
    list(model_laplace(), c(location = 2, scale = 1)),
    list(model_lognormal(), c(meanlog = 0, sdlog = 2)),
    list(model_gamma(), c(shape = 0.3, rate = 1)),
    list(model_weibull(), c(shape = 2, scale = 5)), list(model_negbinomial(), c(size = 2, mu = 400))
  )
  for (case in cases) {
    x <- unlist(simulate(case[[1]], at = case[[2]], n = 1000))
    full <- sanov(case[[1]], x)
    ends <- confint(full, level = 0.99)
    grid <- lapply(split(ends, rownames(ends)), function(own) seq(own[1], own[2], length.out = 15))
    model <- do.call(paste0("model_", case[[1]]$source$family), grid)
    expect_lt(sum(abs(sanov(model, sketch(x))$posterior - sanov(model, x)$posterior)) / 2, 0.04)
  }
})

test_that("a few values give the posterior of the data, however near zero they are", {
  x <- c(-1.3, 1e-14, 0, 0.4, 2.2, -3e-9, 0.9)
  expect_equal(
    confint(sanov(model_normal(), sketch(x))), confint(sanov(model_normal(), x)), tolerance = 1e-3
  )
})

test_that("whole numbers are rounded under a continuous model, and exact under one of counts", {
  x <- c(0, 1, 1, 2, 2, 2, 3, 5)
  model <- model_normal(seq(0, 4, 0.5), 1:3)
  bands <- reported_counts(c(1, 2, 3, 1, 0, 1), -1:5 + 0.5)
  expect_equal(sanov(model, sketch(x))$posterior, sanov(model, bands)$posterior)
  for (model in list(model_poisson(1:4), model_binomial(5, 1:9 / 10))) {
    expect_equal(sanov(model, sketch(x))$posterior, sanov(model, x)$posterior)
  }
})

test_that("exact zeros need a family that can give them", {
  x <- c(0, 0, 0, 0.7, 1.2, 2.5, 3.1, 0.4)
  expect_sanov_error(sanov(model_lognormal(), sketch(x)), "exact zeros")
  model <- model_zero_inflated(model_lognormal())
  expect_equal(confint(sanov(model, sketch(x))), confint(sanov(model, x)), tolerance = 0.01)
  expect_equal(coef(sanov(model_exponential(), sketch(x))), c(rate = 8 / sum(x)), tolerance = 1e-3)
})

test_that("a histogram's test holds its level, and sees a wrong family", {
  withr::local_seed(4)
  p <- replicate(100, misfit(sanov(model_normal(), sketch(rnorm(150))))$p.value)
  expect_gt(stats::ks.test(p, "punif")$p.value, 0.01)
  skewed <- sketch(rlnorm(1000), by = rep(1:2, 500))
  expect_lt(misfit(sanov(model_normal(), skewed[[1]]))$p.value, 1e-6)
  expect_match(sanov_each(model_normal(), skewed)$note, "misfits")
  expect_identical(unique(sanov_each(model_lognormal(), skewed)$note), "")
})

test_that("a fit of a histogram takes more data, and plots", {
  fit <- update(sanov(model_normal(), sketch(precip[1:30])), precip[-(1:30)])
  expect_equal(coef(fit), coef(sanov(model_normal(), sketch(precip))))
  expect_draws(plot(fit, type = "check"))
  expect_draws(plot(fit, type = "predictive"))
  expect_draws(plot(sketch(rivers)))
  expect_output(print(sketch(rivers)), "114 counts, of whole numbers.*median +about 425")
  expect_sanov_error(sketch(letters), "numbers")
  expect_sanov_error(predict(statistic_histogram(), 1), "depend on the data")
})
