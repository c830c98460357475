# Sums on a lattice that have few totals are added up exactly.

# Every sample of `n` from `values`, as counts: its mean, SD, and log chance under each column of
# the probabilities `p`.
all_samples <- function(values, n, p) {
  counts <- as.matrix(expand.grid(rep(list(0:n), length(values) - 1)))
  counts <- cbind(counts, n - rowSums(counts))[rowSums(counts) <= n, ]
  means <- c(counts %*% values) / n
  list(
    mean = means, sd = sqrt(pmax(c(counts %*% values^2) - n * means^2, 0) / (n - 1)),
    chance = exp(lfactorial(n) - rowSums(lfactorial(counts)) + counts %*% log(p))
  )
}

test_that("exact, rounded and bounded figures have the chance of the samples that give them", {
  withr::local_seed(14)
  for (case in 1:40) {
    values <- (sort(sample(0:12, 4)) - sample(0:5, 1)) * sample(c(1, 0.1, 2.5), 1)
    n <- sample(2:14, 1)
    p <- prop.table(matrix(rexp(24)^3, 4), 2)
    samples <- all_samples(values, n, p)
    seen <- sample(length(samples$mean), 1, prob = samples$chance[, 1])
    m <- samples$mean[seen]
    s <- samples$sd[seen]
    is_near <- function(x, figure, half = 0) abs(x - figure) <= half + 1e-7
    known <- switch(case %% 4 + 1,
      list(reported(statistic_moments(1), n, m), is_near(samples$mean, m)),
      list(reported(statistic_moments(1), n, upper = m), samples$mean <= m + 1e-9),
      list(reported_summary(n, m, s), is_near(samples$mean, m) & is_near(samples$sd, s)),
      list(
        reported_summary(n, round(m), round(s), digits = 0),
        is_near(samples$mean, round(m), 0.5) & is_near(samples$sd, round(s), 0.5)
      )
    )
    exact <- colSums(samples$chance[known[[2]], , drop = FALSE])
    fit <- sanov(model_table(p, support = values), known[[1]])
    expect_equal(as.data.frame(fit)$posterior, exact / sum(exact), tolerance = 1e-6)
    expect_equal(fit$log_evidence, log(mean(exact)), tolerance = 1e-6)
  }
})

test_that("the mean and SD of a few counts have their exact chance", {
  model <- model_negbinomial(size = c(0.5, 2, 20), mu = c(0.5, 1, 2))
  grid <- as.data.frame(model)
  p <- mapply(function(size, mu) dnbinom(0:5, size, mu = mu), grid$size, grid$mu)
  samples <- all_samples(0:5, 6, p)
  x <- c(0, 0, 0, 1, 1, 3)
  exact <- colSums(samples$chance[abs(samples$mean - 5 / 6) + abs(samples$sd - sd(x)) < 1e-9, ,
                                  drop = FALSE])
  for (data in list(reported_summary(6, 5 / 6, sd(x)), sketch(x, statistic_moments(2)))) {
    expect_equal(posterior_of(model, data), exact / sum(exact), tolerance = 1e-6)
  }
})

test_that("rounding covers only the totals that can occur", {
  means <- 1:30 / 500
  zero <- reported_summary(100, mean = 0, digits = 2)
  expect_equal(posterior_of(model_poisson(means), zero), prop.table(dpois(0, 100 * means)))
  poisson <- function(x, mean) dpois(x, mean, log = TRUE)
  hidden <- model_iid(poisson, list(mean = means), whole_numbers())
  few <- reported_summary(1e6, mean = 0, digits = 5)
  expect_equal(posterior_of(hidden, zero), prop.table(dpois(0, 100 * means)), tolerance = 1e-6)
  rare <- model_poisson(means / 1e4, support = 0:20)
  expect_equal(posterior_of(rare, few), prop.table(ppois(5, 100 * means)), tolerance = 1e-6)
})

test_that("counts with no spread are all equal", {
  means <- 1:20 / 4
  model <- model_poisson(means)
  ones <- prop.table(dpois(1, means)^3)
  expect_equal(posterior_of(model, reported_summary(3, mean = 1, sd = 0)), ones)
  expect_equal(posterior_of(model, reported_summary(3, 1, 0, digits = 1)), ones, tolerance = 1e-6)
  equal <- prop.table(colSums(outer(0:50, means, dpois)^3))
  expect_equal(posterior_of(model, reported_summary(3, sd = 0)), equal, tolerance = 1e-6)
})

test_that("a total that no sample has is taken to be approximate", {
  means <- 1:20 / 4
  posterior <- posterior_of(model_poisson(means), reported_summary(7, mean = 2.2, digits = 2))
  expect_lt(total_variation(posterior, prop.table(dgamma(7 * means, 16.4))), 0.01)
})
