# The likelihood of rounded and bounded figures is their probability.

# The largest gap between a one-parameter fit's distribution function and that of a log likelihood
# under a flat prior on `range`.
gap_from <- function(fit, log_likelihood, range) {
  probs <- c(0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99)
  quantiles <- c(quantile(fit, probs))
  reach <- 6 * diff(range(quantiles))
  range <- c(max(range[1], quantiles[1] - reach), min(range[2], quantiles[7] + reach))
  grid <- range[1] + diff(range) * ppoints(2000, 0.5)
  weight <- from_log_weights(log_likelihood(grid))
  max(abs(approx(grid, cumsum(weight) - weight / 2, quantiles, rule = 2)$y - probs))
}

# The log probability of an interval, from the nearer tail of the distribution function `p`.
log_between <- function(p, lower, upper, ...) {
  below <- p(upper, ...) - p(lower, ...)
  above <- p(lower, ..., lower.tail = FALSE) - p(upper, ..., lower.tail = FALSE)
  log(ifelse(p(lower, ...) < 0.5, below, above))
}

sum_over <- function(studies, f) Reduce(`+`, lapply(studies, f))

bounded_mean <- function(n, lower = -Inf, upper = Inf, h = statistic_moments(1)) {
  reported(h, n, lower = lower, upper = upper)
}

# The size of each study, their number, and the width of the rounding in standard errors.
random_design <- function() {
  list(
    n = round(2 * 100^runif(1)), studies = sample(c(1, 5, 30, 200), 1), errors = 0.1 * 100^runif(1)
  )
}

# A `support` hides the family's closed form, and leaves the same sums to the general method.
mean_families <- list(
  normal = list(
    model = function(...) model_normal(continuous(-20, 20), 1, ...), range = c(-20, 20), sd = 1,
    draw = rnorm, support = continuous(-1000, 1000),
    sum = function(from, to, n, mean) log_between(pnorm, from, to, n * mean, sqrt(n))
  ),
  gamma = list(
    model = function(...) model_gamma(1, scale = continuous(0.05, 20), ...), range = c(0.05, 20),
    sd = 1, draw = rexp, support = continuous(0, 1e5),
    sum = function(from, to, n, scale) log_between(pgamma, from, to, n, 1 / scale)
  ),
  poisson = list(
    model = function(...) model_poisson(continuous(0, 30), ...), range = c(0, 30), sd = sqrt(0.7),
    draw = function(n) rpois(n, 0.7), support = 0:100,
    sum = function(from, to, n, mean) log_between(ppois, from, to, n * mean)
  ),
  binomial = list(
    model = function(...) model_binomial(12, continuous(0, 1)), range = 0:1, sd = sqrt(2.52),
    draw = function(n) rbinom(n, 12, 0.3),
    sum = function(from, to, n, prob) log_between(pbinom, from, to, 12 * n, prob)
  )
)

for (name in names(mean_families)) {
  test_that(paste("rounded", name, "means give the exact posterior"), {
    withr::local_seed(14)
    family <- mean_families[[name]]
    for (case in 1:10) {
      design <- random_design()
      n <- design$n
      width <- design$errors * family$sd / sqrt(n)
      offset <- runif(1)
      means <- replicate(design$studies, mean(family$draw(n)))
      lower <- (floor(means / width - offset) + offset) * width
      studies <- lapply(lower, function(from) bounded_mean(n, from, from + width))
      exact <- function(theta) {
        sum_over(unique(lower), function(from) {
          sum(lower == from) * family$sum(n * from, n * (from + width), n, theta)
        })
      }
      model <- family$model(support = if (case %% 2 == 0) family$support)
      expect_lt(gap_from(sanov(model, studies), exact, family$range), 0.02)
    }
  })
}

test_that("a normal's rounded or exact SD is chi-squared, with or without its mean", {
  withr::local_seed(14)
  for (case in 1:12) {
    design <- random_design()
    n <- design$n
    unit <- sqrt(2 * n) / design$errors
    samples <- matrix(rnorm(n * design$studies, 0.3, unit), n)
    digits <- if (case %% 3 > 0) 0
    means <- if (case %% 3 == 1) round(colMeans(samples))
    sds <- round(apply(samples, 2, sd), c(digits, 12)[1])
    exact <- function(sd) {
      sum_over(seq_along(sds), function(i) {
        if (is.null(digits)) {
          return(dgamma(sds[i]^2, (n - 1) / 2, (n - 1) / 2 / sd^2, log = TRUE))
        }
        ends <- pmax(sds[i] + c(-0.5, 0.5), 0)^2
        mean <- if (is.null(means)) c(-Inf, Inf) else means[i] + c(-0.5, 0.5)
        log_between(pgamma, ends[1], ends[2], (n - 1) / 2, (n - 1) / 2 / sd^2) +
          log_between(pnorm, mean[1], mean[2], 0.3, sd / sqrt(n))
      })
    }
    figures <- list(n = rep(n, design$studies), mean = means, sd = sds, digits = digits)
    data <- do.call(reported_summary, Filter(Negate(is.null), figures))
    fit <- sanov(model_normal(0.3, continuous(unit / 20, unit * 20)), data)
    expect_lt(gap_from(fit, exact, unit * c(1 / 20, 20)), 0.02)
  }
})

test_that("a rounded mean and SD are two events, under the general method too", {
  model <- function(...) model_normal(seq(15, 21, 0.25), seq(2.5, 6, 0.25), ...)
  grid <- as.data.frame(model())
  exact <- log_between(pnorm, 17.5, 18.5, grid$mean, grid$sd / sqrt(52)) +
    log_between(pgamma, 3.5^2, 4.5^2, 25.5, 25.5 / grid$sd^2)
  paper <- reported_summary(52, mean = 18, sd = 4, digits = 0)
  for (support in list(NULL, continuous(-1000, 1000))) {
    fit <- sanov(model(support = support), paper)
    expect_lt(total_variation(as.data.frame(fit)$posterior, from_log_weights(exact)), 0.01)
    expect_lt(abs(fit$log_evidence - log(mean(exp(exact)))), 0.02)
  }
})

test_that("one-sided bounds are tail probabilities", {
  signs <- rep(list(bounded_mean(10, lower = 0), bounded_mean(10, upper = 0)), c(18, 2))
  exact <- function(mean) 18 * log(pnorm(mean * sqrt(10))) + 2 * log(pnorm(-mean * sqrt(10)))
  for (support in list(NULL, continuous(-50, 50))) {
    fit <- sanov(model_normal(continuous(-2, 2), 1, support = support), signs)
    expect_lt(gap_from(fit, exact, c(-2, 2)), 0.005)
  }
})

test_that("nothing jumps as an exact value widens", {
  model <- model_lognormal(seq(0, 2, 0.05), 0.7)
  posteriors <- lapply(c(0, 10^seq(-9, 0.5, 0.25)), function(width) {
    posterior_of(model, bounded_mean(12, 3.4 - width / 2, 3.4 + width / 2))
  })
  expect_lt(total_variation(posteriors[[1]], posteriors[[10]]), 1e-3)
  expect_lt(max(mapply(total_variation, posteriors[-1], head(posteriors, -1))), 0.2)
})

test_that("rescaling, reordering and repeating intervals changes nothing", {
  model <- model_gamma(seq(1, 4, 0.25), seq(0.5, 2, 0.25))
  plain <- bounded_mean(30, c(1.8, 0.3), c(2.3, 0.6), statistic(function(x) cbind(x, log(x))))
  mixed <- statistic(function(x) cbind(5 - 2 * log(x), 1000 * x, x + 1))
  mixed <- bounded_mean(30, c(3.8, 1800, 2.5), c(4.4, 2500, 3.3), mixed)
  expect_lt(total_variation(posterior_of(model, plain), posterior_of(model, mixed)), 2e-3)
})

test_that("rounded shares of all the bins are the sum of their multinomial chances", {
  means <- seq(-0.5, 0.7, 0.025)
  breaks <- c(-Inf, -0.5, 0.2, 1, Inf)
  lower <- c(0.25, 0.25, 0.25, 0.15)
  counts <- expand.grid(lapply(lower[-4], function(share) round(share * 200) + 0:10))
  counts <- cbind(counts, last = 200 - rowSums(counts))
  counts <- as.matrix(counts[counts$last >= 30 & counts$last <= 40, ])
  exact <- vapply(means, function(mean) {
    sum(exp(counts %*% log(diff(pnorm(breaks, mean))) - rowSums(lfactorial(counts)) + 800))
  }, 0)
  shares <- bounded_mean(200, lower, lower + 0.05, statistic_bins(breaks))
  expect_lt(total_variation(posterior_of(model_normal(means, 1), shares), exact / sum(exact)), 0.01)
})

test_that("a worst case for missing values is no event, and stays flat", {
  x <- c(rep(0:1, c(40, 30)), rep(NA, 30))
  worst <- sketch(x, statistic_moments(1), missing = "worst_case")
  posterior <- posterior_of(coin_model(c(0.31, 0.45, 0.59)), worst)
  expect_lt(max(posterior) / min(posterior), 1.01)
})

test_that("a mean beside the quartiles of five values has its simulated posterior", {
  withr::local_seed(5)
  x <- matrix(rexp(5e5) - rexp(5e5), 5)
  x <- matrix(x[order(col(x), x)], 5)
  # The figures' shape is ancillary. Given that, the log scale is their spread over a sample's.
  spread <- x[4, ] - x[2, ]
  is_like <- abs((colMeans(x) - x[2, ]) / spread - (0.276 - 0.1397) / 0.5791) < 0.05
  model <- model_laplace(continuous(-100, 100), continuous(0.01, 100, log = TRUE))
  fit <- sanov(model, reported_summary(5, mean = 0.276, q1 = 0.1397, q3 = 0.7188))
  probs <- c(0.1, 0.5, 0.9)
  expect_lt(max(abs(ecdf(0.5791 / spread[is_like])(quantile(fit, probs)["scale", ]) - probs)), 0.03)
})

test_that("a fit says when its likelihood is rough, and only then", {
  skewed <- model_lognormal(continuous(-3, 3), continuous(0.1, 3))
  normal <- model_normal(continuous(-9, 9), continuous(0.1, 9))
  expect_match(printed(sanov(skewed, reported_summary(4, mean = 2, sd = 1))), "only 4 observations")
  expect_no_match(printed(sanov(skewed, reported_summary(12, mean = 2, sd = 1))), "rough")
  expect_no_match(printed(sanov(normal, reported_summary(4, 2, 1, digits = 0))), "rough")
  rare <- function(values) {
    chances <- function(x, p) log(c(1 - p - p^2, p, p^2))[match(x, values)]
    model_iid(chances, list(p = 1:9 / 20), values)
  }
  total <- reported(statistic_moments(1), 20, 9 / 20)
  expect_match(printed(sanov(rare(c(0, 1, pi^2)), bounded_mean(40, 0.4, 0.5))), "rare values")
  expect_no_match(printed(sanov(rare(c(0, 1, 10)), total)), "rare values")
  steps <- statistic(function(from, to) from * to, order = 1)
  walk <- reported(steps, 50, lower = 0.4, upper = 0.9, ends = 0)
  expect_match(printed(sanov(model_ar(1:4 / 5, 1), walk)), "bounded sums")
})
