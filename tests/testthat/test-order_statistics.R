normalised <- function(log_weight) {
  weight <- exp(log_weight - max(log_weight))
  weight / sum(weight)
}

distance_from <- function(fit, log_weight) {
  sum(abs(fit$posterior - normalised(log_weight))) / 2
}

# The log chance that the observations of these ranks lie in (lower, upper], by adding up the
# multinomial probabilities of all the counts that put them there.
exact_order_probability <- function(cdf, n, ranks, lower, upper) {
  edges <- sort(unique(c(lower, upper, Inf)))
  masses <- diff(c(0, cdf(edges)))
  chance <- c(1, numeric(n))
  for (i in seq_along(edges)) {
    step <- dpois(0:n, n * masses[i])
    chance <- vapply(0:n, function(total) sum(chance[0:total + 1] * step[total:0 + 1]), 0)
    chance[0:n < max(0, ranks[upper <= edges[i]]) | 0:n >= min(Inf, ranks[lower >= edges[i]])] <- 0
  }
  log(chance[n + 1] / dpois(n, n))
}

log_likelihood_of <- function(model, data) {
  term <- sample_term(data, model)
  outcome <- evaluate_term(term, model, model$grid)
  outcome$log_constant + outcome$log_term - term$n * outcome$divergence
}

test_that("ranks are those of quantile()", {
  model <- model_normal(0, 1)
  for (n in c(2:13, 100)) {
    for (type in 1:9) {
      rank <- quantile(1:n, c(0.25, 0.75), type = type, names = FALSE)
      found <- c(
        log_likelihood_of(model, reported_summary(n, q1 = 0.2, quantile_type = type)),
        log_likelihood_of(model, reported_summary(n, q3 = 0.2, quantile_type = type))
      )
      expect_equal(exp(found), dbeta(pnorm(0.2), rank, n + 1 - rank) * dnorm(0.2))
    }
  }
})

test_that("exact order statistics give the exact posterior, whatever defines the density", {
  x <- qgamma(ppoints(29), 3, 0.5)^1.05
  ranks <- c(1, 8, 15, 22, 29)
  shape <- seq(1, 6, by = 0.5)
  rate <- seq(0.2, 1, by = 0.1)
  log_likelihood <- function(upper) {
    apply(expand.grid(shape, rate), 1, function(theta) {
      masses <- diff(pgamma(c(0, x[ranks], upper), theta[1], theta[2]))
      sum(dgamma(x[ranks], theta[1], theta[2], log = TRUE), 6 * log(masses[2:5])) -
        29 * log(sum(masses))
    })
  }
  summary <- summary_of(x, five_numbers, quantile_type = 7)
  expect_lt(distance_from(sanov(model_gamma(shape, rate), summary), log_likelihood(Inf)), 1e-9)
  truncated <- model_gamma(shape, rate, continuous(0, 25))
  expect_lt(distance_from(sanov(truncated, summary), log_likelihood(25)), 1e-9)
  own <- model_iid(
    function(x, shape, rate) (shape - 1) * log(x) - rate * x,
    list(shape = shape, rate = rate), continuous(0, Inf)
  )
  expect_lt(distance_from(sanov(own, summary), log_likelihood(Inf)), 1e-4)
})

test_that("pooled studies' unknown quartile rule is summed over as one that they share", {
  withr::local_seed(1)
  samples <- replicate(40, rnorm(12), simplify = FALSE)
  sd <- seq(0.7, 1.4, by = 0.01)
  by_rule <- vapply(c(3.5, 3.25, 3.75), function(rank) {
    gaps <- c(rank, 13 - 2 * rank, rank)
    Reduce(`+`, lapply(samples, function(x) {
      quartiles <- quantile(x, c(0.25, 0.75), type = 6)
      vapply(sd, function(s) {
        masses <- diff(c(0, pnorm(quartiles, 0, s), 1))
        sum(dnorm(quartiles, 0, s, TRUE), (gaps - 1) * log(masses), -lgamma(gaps))
      }, 0)
    }))
  }, sd)
  fit <- sanov(model_normal(0, sd), lapply(samples, summary_of, c("q1", "q3"), type = 6))
  expected <- log(exp(by_rule - max(by_rule)) %*% c(0.2, 0.4, 0.4))
  expect_lt(distance_from(fit, drop(expected)), 1e-9)
})

test_that("an interpolated median has a fractional rank", {
  location <- seq(-2, 3, by = 0.1)
  fit <- sanov(model_cauchy(location, 1), reported_summary(10, median = 0.4))
  expected <- log(dbeta(pcauchy(0.4, location), 5.5, 5.5) * dcauchy(0.4, location))
  expect_lt(distance_from(fit, expected), 1e-9)
})

test_that("the five numbers of up to five observations are the data", {
  model <- model_logistic(seq(-2, 4, by = 0.5), c(0.5, 1, 2))
  for (x in list(0.3, c(0.3, 2), c(-1, 0.3, 2), c(-1, 0.3, 0.5, 2, 4))) {
    expect_equal(sanov(model, summary_of(x))$posterior, sanov(model, x)$posterior, tolerance = 1e-8)
  }
})

test_that("rounded and tied figures are near the sum over all counts", {
  x <- qnorm(ppoints(101), 5, 2)
  model <- model_normal(seq(4.3, 5.7, by = 0.2), seq(1.6, 2.4, by = 0.2))
  for (digits in 0:1) {
    figures <- round(fivenum(x), digits)
    exact <- apply(as.data.frame(model), 1, function(theta) {
      exact_order_probability(
        function(x) pnorm(x, theta[1], theta[2]), 101, c(1, 26, 51, 76, 101),
        figures - 10^-digits / 2, figures + 10^-digits / 2
      )
    })
    fit <- sanov(model, summary_of(x, five_numbers, digits, quantile_type = 7))
    expect_lt(distance_from(fit, exact), c(0.02, 0.002)[digits + 1])
  }

  lambda <- seq(0.3, 2, by = 0.05)
  exact <- vapply(lambda, function(lambda) {
    figures <- c(0, 0, 1, 1, 4)
    exact_order_probability(
      function(x) ppois(x, lambda), 101, c(1, 26, 51, 76, 101), figures - 1, figures
    )
  }, 0)
  tied <- reported_summary(101, min = 0, q1 = 0, median = 1, q3 = 1, max = 4, quantile_type = 7)
  expect_lt(distance_from(sanov(model_poisson(lambda), tied), exact), 0.02)
  expect_lt(distance_from(sanov(model_poisson(lambda, 0:40), tied), exact), 0.02)
})

test_that("on a discrete support a quantile is two inequalities", {
  lambda <- c(1, 2.5, 3, 3.5, 6)
  apart <- function(share) log(0.5 / share) / 2 + log(0.5 / (1 - share)) / 2
  expect_equal(
    divergence(model_poisson(lambda), reported_summary(100, median = 3)),
    apart(pmax(ppois(2, lambda), 0.5)) + apart(pmin(ppois(3, lambda), 0.5))
  )
  expect_equal(
    divergence(model_poisson(lambda), reported_summary(100, median = 2.5)), apart(ppois(2, lambda))
  )
})

test_that("the taut string agrees with the general solver", {
  withr::local_seed(2)
  ranks <- c(26, 51, 76)
  for (run in 1:30) {
    p <- prop.table(rexp(8)^3)
    q <- sort(sample(2:7, 3, replace = TRUE))
    known <- reported_summary(101, q1 = q[1], median = q[2], q3 = q[3], quantile_type = 7)
    h <- cbind(outer(1:8, q, `<=`), outer(1:8, q, `<`)) + 0
    nearest <- i_projection(
      p, h, lower = c(ranks, 0, 0, 0) / 101, upper = c(101, 101, 101, ranks - 1) / 101
    )
    model <- model_table(p, support = 1:8)
    expect_equal(divergence(model, known), nearest$divergence, tolerance = 1e-6)
  }
})

test_that("far from the figures the likelihood keeps its digits", {
  quartiles <- reported_summary(1e8, q1 = -1, median = 0, q3 = 1)
  edges <- pnorm(c(-1, 0, 1), -100, lower.tail = FALSE, log.p = TRUE)
  expect_equal(divergence(model_normal(c(-100, 0), 1), quartiles)[1], -log(4) - sum(edges) / 4)
})

test_that("the likelihood of an exact figure is its density, constant included", {
  model <- model_normal(c(0, 0.5), 1)
  expect_equal(
    exp(log_likelihood_of(model, reported_summary(9, median = 0.2))),
    dbeta(pnorm(0.2, c(0, 0.5)), 5, 5) * dnorm(0.2, c(0, 0.5))
  )
})

test_that("the type of the quartiles does not move the median", {
  x <- 2^(0:5)
  model <- model_normal(0:12, 5)
  for (type in 1:9) {
    quartiles <- quantile(x, c(0.25, 0.75), type = type, names = FALSE)
    known <- reported_summary(
      6, mean(x), sd(x), 1, quartiles[1], median(x), quartiles[2], 32, quantile_type = type
    )
    expect_identical(nobs(known), 6)
    # The middle of an even sample is as likely to lie above the mean as below.
    for (n in 6:7) {
      posterior <- posterior_of(model, reported_summary(n, median = 6, quantile_type = type))
      expect_equal(posterior, rev(posterior))
    }
  }
})
