# The families of positive values that stats lacks, against their distribution functions.
positive_cases <- list(
  exponential = list(c(rate = 0.3), function(x, rate) pexp(x, rate)),
  loglogistic = list(
    c(shape = 3.5, scale = 20), function(x, shape, scale) 1 / (1 + (x / scale)^-shape)
  ),
  pareto = list(
    c(shape = 3.2, scale = 1e3), function(x, shape, scale) pmax(1 - (x / scale)^-shape, 0)
  ),
  gengamma = list(
    c(shape = 0.6, power = 2.5, scale = 4),
    function(x, shape, power, scale) pgamma((x / scale)^power, shape)
  ),
  dagum = list(c(a = 4, b = 9e4, p = 0.3), function(x, a, b, p) (1 + (x / b)^-a)^-p),
  gb2 = list(
    c(a = 2, b = 3, p = 0.7, q = 2.2), function(x, a, b, p, q) pbeta(plogis(a * log(x / b)), p, q)
  )
)

for_each_positive <- function(check) {
  for (name in names(positive_cases)) {
    theta <- as.list(positive_cases[[name]][[1]])
    model <- do.call(paste0("model_", name), theta)
    check(model, function(x) do.call(positive_cases[[name]][[2]], c(list(x), theta)), name, theta)
  }
}

test_that("densities, masses, quantiles and draws follow the distribution function", {
  for_each_positive(function(model, cdf, name, theta) {
    family <- core_family(model)
    thetas <- model_thetas(model)
    z <- c(-4, -1, 0, 0.5, 4)
    x <- core_quantiles(family, z, thetas)[, 1]
    expect_equal(cdf(x), pnorm(z), tolerance = 1e-9, label = name)
    masses <- core_log_masses(family, c(-Inf, x), c(x, Inf), thetas)[, 1]
    expect_equal(masses, log(diff(c(0, pnorm(z), 1))), tolerance = 1e-9, label = name)
    slopes <- (cdf(x * (1 + 1e-6)) - cdf(x * (1 - 1e-6))) / (2e-6 * x)
    expect_equal(
      unname(predict(model, x = x)[, 1]) / slopes, rep(1, 5), tolerance = 1e-4, label = name
    )
    marks <- core_landmarks(family, thetas)
    expect_true(
      !is.unsorted(marks) && cdf(min(marks)) < 1e-7 && cdf(max(marks)) > 1 - 1e-7, label = name
    )
    expect_gt(ks.test(cdf(simulate(model, n = 2000, seed = 1)[[1]]), "punif")$p.value, 0.001)
  })
})

test_that("far tails keep their digits", {
  tail <- function(name, lower, upper, ...) {
    c(core_log_masses(built_in_family(name), lower, upper, cbind(...)))
  }
  expect_equal(tail("dagum", 1e200, Inf, 4, 1, 0.5), log(0.5) - 4 * log(1e200))
  expect_equal(tail("dagum", 1e20, Inf, 4, 1, 0.5), log(0.5) - 4 * log(1e20))
  expect_equal(tail("dagum", 0, 1e-200, 4, 1, 0.5), 2 * log(1e-200))
  expect_equal(tail("gb2", 1e200, Inf, 4, 1, 1, 3), -12 * log(1e200))
  expect_equal(tail("gengamma", 0, 1e-200, 2, 5, 1), 10 * log(1e-200) - log(2))
})

test_that("moments and Gini coefficients are the integrals of the tails", {
  for_each_positive(function(model, cdf, name, theta) {
    found <- summary(sanov(model, numeric()), derive = c("mean", "sd", "gini"))$estimates$median
    unit <- found[[1]]
    x <- unit * exp(seq(-16, 12, by = 1e-3))
    area <- function(f) 1e-3 * sum(x * f(x))
    mean <- area(function(x) 1 - cdf(x))
    sd <- sqrt(area(function(x) 2 * x * (1 - cdf(x))) - mean^2)
    gini <- area(function(x) cdf(x) * (1 - cdf(x))) / mean
    expect_equal(found / c(mean, sd, gini), rep(1, 3), tolerance = 2e-4, label = name)
  })
})

test_that("log ratios give exact odds, in memory, in a file and in a database", {
  skip_if_not_installed("RSQLite")
  skip_if_not_installed("dbplyr")
  for_each_positive(function(model, cdf, name, theta) {
    x <- simulate(model, n = 60, seed = 2)[[1]]
    theta[[1]] <- theta[[1]] * c(0.8, 1, 1.3)
    grid <- do.call(paste0("model_", name), theta)
    h <- statistic_log_ratios(grid, theta[[1]])
    kept <- sketch(x, h)
    expect_equal(
      sanov(grid, kept)$posterior, sanov(grid, x)$posterior, tolerance = 1e-4, label = name
    )
    path <- withr::local_tempfile()
    write_sketch(kept, path)
    expect_equal(sketch_means(read_sketch(path)), sketch_means(kept))
    expect_equal(
      sketch_means(sketch(dbplyr::memdb_frame(x = x), h)), sketch_means(kept), label = name
    )
  })
})

test_that("with its parameters left out, each family finds them from bands", {
  withr::local_seed(1)
  for_each_positive(function(model, cdf, name, theta) {
    breaks <- core_quantiles(
      core_family(model), qnorm(c(0.02, 1:9 / 10, 0.98)), model_thetas(model)
    )[, 1]
    bands <- reported_counts(round(1e5 * diff(c(0, cdf(breaks), 1))), c(0, breaks, Inf))
    limits <- confint(sanov(do.call(paste0("model_", name), list()), bands), level = 0.5)
    expect_true(all(limits[, 1] < unlist(theta) & unlist(theta) < limits[, 2]), label = name)
  })
})
