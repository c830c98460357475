# Each family against stats, at ordinary and extreme parameters.
family_cases <- function() {
  case <- function(name, suffix, ...) list(name = name, suffix = suffix, thetas = rbind(...))
  list(
    case("cauchy", "cauchy", c(1, 2), c(-1e6, 1e-3)),
    case("logistic", "logis", c(1, 2)),
    case("normal", "norm", c(1, 2), c(0, 1e-9)),
    case("student_t", "student", c(0.7, 1, 2), c(4, 0, 1), c(300, 0, 1), c(3e5, 0, 1)),
    case("lognormal", "lnorm", c(1, 2), c(-20, 0.01)),
    case("gamma", "gamma", c(3, 2), c(0.2, 1e-5), c(1, 1), c(150, 3), c(1e8, 1)),
    case("weibull", "weibull", c(3, 2), c(0.3, 1e4)),
    case("beta", "beta", c(2, 3), c(0.5, 4), c(30, 200), c(3, 1e9), c(1e6, 3e6)),
    case("poisson", "pois", 0.02, 7, 300, 1e9),
    case("negbinomial", "by_mean", c(2, 18), c(0.05, 3), c(500, 100), c(3, 1e6)),
    case("binomial", "binom", c(20, 0.3), c(2e4, 1e-3), c(1e9, 0.6), c(1e9, 2e-9))
  )
}

stats_function <- function(prefix, case, theta) {
  f <- getExportedValue("stats", paste0(prefix, switch(case$suffix,
    student = "t", by_mean = "nbinom", case$suffix
  )))
  function(x, ...) {
    switch(case$suffix,
      student = f((x - theta[2]) / theta[3], theta[1], ...) - (prefix == "d") * log(theta[3]),
      by_mean = f(x, theta[1], mu = theta[2], ...),
      do.call(f, c(list(x), theta, list(...)))
    )
  }
}

for_each_member <- function(check) {
  for (case in family_cases()) {
    for (row in seq_len(nrow(case$thetas))) {
      theta <- case$thetas[row, ]
      check(
        built_in_family(case$name), rbind(theta), stats_function("d", case, theta),
        stats_function("p", case, theta), paste(case$name, toString(theta))
      )
    }
  }
}

expect_digits <- function(actual, expected, tolerance, label = NULL) {
  error <- ifelse(actual == expected, 0, abs(actual - expected) / pmax(abs(expected), 1))
  expect_lt(max(error), tolerance, label = label)
}

test_that("densities and both tails are those of stats", {
  for_each_member(function(family, theta, d, p, label) {
    x <- unique(core_quantiles(family, c(-9, -5, -2:2, 5, 9), theta)[, 1])
    ends <- rep(Inf, length(x))
    expect_digits(core_log_density(family, x, theta), d(x, log = TRUE), 1e-10, label)
    expect_digits(core_log_masses(family, -ends, x, theta), p(x, log.p = TRUE), 1e-10, label)
    above <- p(x, lower.tail = FALSE, log.p = TRUE)
    expect_digits(core_log_masses(family, x, ends, theta), above, 1e-10, label)
  })
})

test_that("quantiles invert the tails", {
  z <- c(-9, -3, -0.2, 0.7, 6)
  for_each_member(function(family, theta, d, p, label) {
    x <- core_quantiles(family, z, theta)[, 1]
    score <- function(x) qnorm(p(x, log.p = TRUE), log.p = TRUE)
    if (family$name %in% c("poisson", "negbinomial", "binomial")) {
      expect_true(all(score(x) >= z & score(x - 1) < z), label = label)
    } else {
      expect_digits(score(x), z, 1e-7, label)
    }
  })
})

test_that("landmarks span the bulk and reach far into both tails", {
  for_each_member(function(family, theta, d, p, label) {
    marks <- core_landmarks(family, theta)
    expect_false(is.unsorted(marks, strictly = TRUE), label = label)
    expect_lt(p(max(marks), lower.tail = FALSE), 1e-7, label = label)
    expect_true(min(marks) == 0 || p(min(marks)) < 1e-7, label = label)
    expect_true(any(p(marks) > 0.1 & p(marks - 1) < 0.9), label = label)
  })
})

test_that("tails stay right in logs where they underflow", {
  tail <- function(name, lower, upper, ...) {
    c(core_log_masses(built_in_family(name), lower, upper, cbind(...)))
  }
  expect_equal(tail("normal", 1e3, Inf, 0, 1), pnorm(-1e3, log.p = TRUE), tolerance = 1e-14)
  expect_equal(tail("gamma", 5e3, Inf, 2, 1), log(5001) - 5e3, tolerance = 1e-14)
  expect_equal(tail("gamma", 1e300, Inf, 2, 1), -1e300)
  expect_equal(tail("gamma", 0, 2, 900, 1), pgamma(2, 900, log.p = TRUE), tolerance = 1e-14)
  expect_equal(tail("beta", 0, 1e-5, 400, 1), 400 * log(1e-5), tolerance = 1e-14)
  expect_equal(tail("beta", 0.99, 1, 1, 4000), 4000 * log1p(-0.99), tolerance = 1e-14)
  expect_equal(tail("student_t", 1e200, Inf, 3, 0, 1), pt(-1e200, 3, log.p = TRUE))
  expect_equal(tail("beta", 1e-7, 1, 1e-14, 1e6), log(pbeta(1e-7, 1e-14, 1e6, lower.tail = FALSE)))
  expect_equal(tail("weibull", 0, 1e-300, 5, 1), 5 * log(1e-300))
  expect_equal(tail("laplace", c(-Inf, 900), c(-900, Inf), 0, 1), rep(-900 - log(2), 2))
  expect_equal(tail("poisson", 999, 1000, 2), dpois(1000, 2, log = TRUE), tolerance = 1e-14)
  expect_equal(tail("negbinomial", 5e3, Inf, 1, 1), -5001 * log(2), tolerance = 1e-14)
  expect_equal(core_quantiles(built_in_family("normal"), -300, cbind(0, 1))[[1]], -300)
  far <- core_quantiles(built_in_family("gamma"), 300, cbind(1, 1))[[1]]
  expect_equal(far, -pnorm(-300, log.p = TRUE))
})

test_that("a negative binomial of huge size is a Poisson, and such a t is a normal", {
  family <- built_in_family("negbinomial")
  x <- c(0, 60:140, 400)
  for (size in 10^c(15, 18, 40)) {
    theta <- cbind(size, 100)
    expect_digits(core_log_density(family, x, theta), dpois(x, 100, log = TRUE), 1e-11)
    expect_digits(core_log_masses(family, x - 1, x, theta), dpois(x, 100, log = TRUE), 1e-11)
  }
  x <- c(-20, -2, -0.1, 1, 3)
  masses <- core_log_masses(built_in_family("student_t"), rep(-Inf, 5), x, cbind(1e18, 0, 1))
  expect_digits(masses, pnorm(x, log.p = TRUE), 1e-12)
})

test_that("a parameter at the edge of its domain gives a single count", {
  certain <- function(name, theta) {
    family <- built_in_family(name)
    mass <- exp(core_log_density(family, 0:4, rbind(theta))[, 1])
    expect_equal(exp(core_log_masses(family, -1:3, 0:4, rbind(theta))[, 1]), mass)
    expect_equal(core_quantiles(family, c(-3, 3), rbind(theta))[, 1], rep(which.max(mass) - 1, 2))
    mass
  }
  expect_equal(certain("poisson", 0), c(1, 0, 0, 0, 0))
  expect_equal(certain("negbinomial", c(2, 0)), c(1, 0, 0, 0, 0))
  expect_equal(certain("binomial", c(3, 0)), c(1, 0, 0, 0, 0))
  expect_equal(certain("binomial", c(3, 1)), c(0, 0, 0, 1, 0))
  expect_equal(certain("binomial", c(0, 0.5)), c(1, 0, 0, 0, 0))
})

test_that("a model's family takes the parameters that the user named", {
  density <- function(model, x, ...) exp(core_log_density(core_family(model), x, cbind(...))[, 1])
  expect_equal(density(model_gamma(3, scale = 2), 1:3, 3, 2), dgamma(1:3, 3, scale = 2))
  expect_equal(density(model_negbinomial(3, prob = 0.2), 0:3, 3, 0.2), dnbinom(0:3, 3, 0.2))
})

test_that("a range or some points renormalise a family", {
  tail <- core_family(model_normal(0, 1, continuous(40, Inf)))
  beyond <- function(x) pnorm(-x, log.p = TRUE) - pnorm(-40, log.p = TRUE)
  masses <- core_log_masses(tail, c(0, 40.1), c(39, Inf), cbind(0, 1))
  expect_equal(masses[, 1], c(-Inf, beyond(40.1)))
  expect_equal(beyond(core_quantiles(tail, 0, cbind(0, 1))[[1]]), log(0.5))
  expect_gte(length(core_landmarks(tail, c(0, 1))), 7)

  points <- c(3, 0, 7, 1)
  p <- dpois(points, 2) / sum(dpois(points, 2))
  few <- list(
    list(core_family(model_poisson(2, points)), cbind(2)),
    list(core_family(model_table(cbind(1, p), support = points)), cbind(2))
  )
  for (case in few) {
    expect_equal(exp(core_log_density(case[[1]], c(7, 2, 0), case[[2]])[, 1]), c(p[3], 0, p[2]))
    masses <- core_log_masses(case[[1]], c(-Inf, 1, 2), c(1, 2, Inf), case[[2]])
    expect_equal(exp(masses[, 1]), c(p[2] + p[4], 0, p[1] + p[3]))
    expect_equal(core_quantiles(case[[1]], c(-2, 0, 1, 4), case[[2]])[, 1], c(0, 1, 3, 7))
  }
})

test_that("kernels keep the constants that stored sketches hold", {
  constant <- function(name, ...) core_log_constant(built_in_family(name), cbind(...))[[1]]
  half <- log(2 * pi) / 2
  expect_equal(constant("cauchy", 1, 2), -log(2 * pi))
  expect_equal(constant("laplace", 1, 2), -log(4))
  expect_equal(constant("logistic", 1, 2), -log(2))
  expect_equal(constant("normal", 1, 2), -log(2) - half)
  expect_equal(constant("lognormal", 1, 2), -log(2) - half)
  expect_equal(constant("student_t", 3, 1, 2), -log(2 * sqrt(3)) - lbeta(1.5, 0.5))
  expect_equal(constant("gamma", 3, 2), 3 * log(2) - lgamma(3))
  expect_equal(constant("weibull", 3, 2), log(3) - 3 * log(2))
  expect_equal(constant("beta", 3, 2), -lbeta(3, 2))
  expect_equal(constant("poisson", 3), -3 - half)
  expect_equal(constant("negbinomial", 3, 2), -3 * log1p(2 / 3) - half)
  expect_equal(constant("binomial", 3, 0.2), log(6) - 2 * half)
})
