distance_from <- function(fit, likelihood) {
  sum(abs(as.data.frame(fit)$posterior - likelihood / sum(likelihood))) / 2
}

# Spreads a distribution of whole-number sums, from 0 up, by one more term.
shifted <- function(sums, by) c(numeric(by), sums)[seq_along(sums)]

# The probability that n draws of `values`, which are whole and not negative, sum to 0, 1, ...
sum_probabilities <- function(p, values, n, largest) {
  sums <- c(1, numeric(largest))
  for (draw in seq_len(n)) {
    sums <- Reduce(`+`, Map(function(chance, value) chance * shifted(sums, value), p, values))
  }
  sums
}

# The probability that n steps from `start` sum to `total` and end at `finish`.
path_probability <- function(p, h, n, start, finish, total) {
  sums <- matrix(0, total + 1, nrow(p))
  sums[1, start] <- 1
  for (step in seq_len(n)) {
    sums <- vapply(seq_len(nrow(p)), FUN.VALUE = sums[, 1], function(to) {
      arrivals <- lapply(seq_len(nrow(p)), function(z) p[z, to] * shifted(sums[, z], h[z, to]))
      Reduce(`+`, arrivals)
    })
  }
  sums[total + 1, finish]
}

lattice_model <- model_cauchy(seq(1, 9, by = 0.5), c(0.5, 1, 2, 4), 0:10)
lattice_sums <- apply(predict(lattice_model), 2, sum_probabilities, 0:10, 10, 100)

test_that("the term matches the exact probability of a sum", {
  for (total in c(25, 43, 61)) {
    data <- reported(statistic_moments(1), 10, total / 10)
    exact <- lattice_sums[total + 1, ]
    corrected <- distance_from(sanov(lattice_model, data), exact)
    expect_lt(corrected, 0.025)
    expect_lt(corrected, distance_from(sanov(lattice_model, data, correction = "none"), exact) / 3)
  }
})

test_that("the term matches the exact probability of two sums", {
  model <- model_laplace(seq(0, 4, by = 0.25), c(0.5, 1, 2, 4), 0:4)
  x <- c(0, 1, 1, 2, 2, 2, 3, 3, 4, 1)
  # The sum of x is below 41, so one number holds both sums.
  code <- function(x) x + 41 * x^2
  total <- sum(code(x))
  exact <- apply(predict(model), 2, sum_probabilities, code(0:4), 10, total)[total + 1, ]
  expect_lt(distance_from(sanov(model, sketch(x, statistic_moments(2))), exact), 0.02)
})

test_that("means alone find the spread between studies", {
  means <- c(-0.9, 0.4, 0.1, -0.3, 0.7, 0.2, -0.1, -0.5, 0.6, 0)
  sd <- seq(0.5, 8, by = 0.25)
  studies <- lapply(means, function(mean) reported(statistic_moments(1), 25, mean))
  exact <- vapply(sd, function(s) prod(dnorm(means, 0, s / 5)), 0)
  expect_lt(distance_from(sanov(model_normal(0, sd, seq(-60, 60, by = 0.1)), studies), exact), 1e-5)
})

test_that("the term stays bounded where the tilted distribution collapses", {
  model <- model_normal(5, c(0.01, 0.05, 0.1, 1, 2), 0:10)
  exact <- apply(predict(model), 2, sum_probabilities, 0:10, 10, 50)[51, ]
  expect_lt(distance_from(sanov(model, reported(statistic_moments(1), 10, 5)), exact), 0.005)
})

test_that("values with different zeros are weighed on one scale", {
  model <- model_binomial(4:12, 0.4, 0:12)
  exact <- apply(predict(model), 2, sum_probabilities, 0:12, 10, 28)[29, ]
  expect_lt(distance_from(sanov(model, reported(statistic_moments(1), 10, 2.8)), exact), 0.005)
})

test_that("the term for a chain matches dynamic programming", {
  withr::local_seed(1)
  model <- model_ar(seq(-0.8, 0.8, by = 0.2), c(0.7, 1.2, 2), 2.5, "laplace", 1:4)
  jumps <- statistic(function(from, to) abs(to - from), order = 1)
  distances <- replicate(4, {
    path <- simulate(model, n = 30, at = list(coef = 0.4, scale = 1.2))[[1]]
    exact <- vapply(
      predict(model), path_probability, 0,
      abs(outer(1:4, 1:4, "-")), length(path) - 1, path[1], path[length(path)], sum(abs(diff(path)))
    )
    data <- sketch(path, jumps)
    c(
      distance_from(sanov(model, data), exact),
      distance_from(sanov(model, data, correction = "none"), exact)
    )
  })
  expect_lt(max(distances[1, ]), 0.02)
  expect_lt(mean(distances[1, ]), mean(distances[2, ]) / 4)
})

test_that("a path that is absorbed pays for its finish as dynamic programming does", {
  tables <- lapply(seq(0.1, 0.9, by = 0.05), function(swap) {
    rbind(cbind(0.95 * rbind(c(1 - swap, swap), c(swap, 1 - swap)), 0.05), c(0, 0, 1))
  })
  path <- c(rep(c(1, 1, 2, 2, 2), 4), rep(3, 41))
  swaps <- rbind(c(0, 1, 0), c(1, 0, 0), 0)
  exact <- vapply(tables, path_probability, 0, swaps, 60, 1, 3, 7)
  data <- sketch(path, statistic(function(from, to) from + to == 3, order = 1))
  expect_lt(distance_from(sanov(model_table(tables), data), exact), 0.05)
})

test_that("unknown ends cost a long path little, also when they alone set a component", {
  model <- model_ar(seq(0.45, 0.75, by = 0.02), 1, 0, "normal", seq(-5, 5, length.out = 41))
  path <- simulate(model, n = 1000, at = 0.6, seed = 1)[[1]]
  products <- statistic(function(from, to) cbind(from * to, from^2, to^2), order = 1)
  means <- reported(products, 1000, as.data.frame(sketch(path, products))$lower)
  expect_lt(distance_from(sanov(model, means), as.data.frame(sanov(model, path))$posterior), 0.03)
})

test_that("a smooth statistic gets the Gaussian term however sparse the support's tails are", {
  withr::local_seed(1)
  points <- sinh(seq(-20, 20, by = 0.1))
  model <- model_student_t(c(2, 5, 20), 0, 1, points)
  x <- sample(points, 60, replace = TRUE, prob = stats::dt(points, 2))
  h <- statistic_log_ratios(
    model_student_t(c(1, 30), c(-1, 1), c(1, 2), points),
    expand.grid(df = c(1, 30), location = c(-1, 1), scale = c(1, 2))
  )
  values <- predict(h)
  means <- colMeans(predict(h, x))
  likelihood <- apply(predict(model), 2, function(p) {
    result <- i_projection(p, values, means)
    spread <- qr.R(qr(sweep(values, 2, means) * sqrt(result$distribution), tol = 0))
    exp(-60 * result$divergence) / abs(prod(diag(spread)))
  })
  expect_lt(distance_from(sanov(model, sketch(x, h)), likelihood), 1e-4)
})

test_that("unknown ends of a long chain add no jumps to the log term", {
  points <- seq(-10, 10, length.out = 40)
  model <- model_ar(seq(0.3, 0.7, by = 0.02), 1.5, noise = "logistic", support = points)
  h <- statistic(function(from, to) cbind(tanh(from) * tanh(to), abs(to - from)), order = 1)
  value <- as.data.frame(sketch(simulate(model, n = 200, at = 0.5, seed = 1)[[1]], h))$lower
  log_term <- function(...) {
    fit <- as.data.frame(sanov(model, reported(h, 199, value, ...)))
    log(fit$posterior) + 199 * fit$divergence
  }
  # The ends are one step in 199, so they hardly change the covariance.
  expect_lt(max(abs(diff(log_term() - log_term(ends = 0)))), 0.003)
})

test_that("where many flows share the minimum, the log term does not depend on the grid", {
  moves <- function(from, to, a) {
    log(rbind(c(1 - a, a, 0), c(0.2, 0.8 - a, a), c(0.2, 0, 0.8))[cbind(from, to)])
  }
  known <- reported(statistic(function(from, to) from != to, order = 1), 240, 0.3, sequences = 30)
  odds <- function(a) {
    posterior <- posterior_of(model_markov(moves, list(a = a), 1:3), known)
    posterior[length(a)] / posterior[1]
  }
  expect_equal(odds(seq(0.17, 0.33, by = 0.01)), odds(c(0.17, 0.33)), tolerance = 1e-3)
})

test_that("bins add nothing to a sufficient statistic, wherever the nodes lie", {
  x <- withr::with_seed(1, rnorm(20, 1, 1.2))
  both <- c(sketch(x, statistic_moments(2)), sketch(x, statistic_bins(c(-Inf, 0:2, Inf))))
  compared <- compare_fits(a = sanov(model_normal(1, 1), both), b = sanov(model_normal(2, 3), both))
  exact <- sum(dnorm(x, 1, 1, log = TRUE) - dnorm(x, 2, 3, log = TRUE))
  expect_lt(abs(-diff(compared$log_evidence) - exact), 0.03)
})

test_that("a mean beside bins has the spread that it has within them", {
  # Given the counts the sum is the scale times a fixed variable, with density 1 / scale at zero.
  x <- rep(c(-1, 1), 5)
  both <- c(sketch(x, statistic_moments(1)), sketch(x, statistic_bins(c(-Inf, 0, Inf))))
  exact <- from_log_weights(-log(1:8))
  expect_lt(total_variation(posterior_of(model_laplace(0, 1:8), both), exact), 0.02)
  # The kink of each location needs narrow panels.
  x <- c(2.9, 3.3, 1.3)
  both <- c(sketch(x, statistic_moments(1)), sketch(x, statistic_bins(c(-Inf, 2:4, Inf))))
  expect_s3_class(sanov(model_laplace(continuous(0, 6), 1:12 * 0.3), both), "sanov_fit")
})
