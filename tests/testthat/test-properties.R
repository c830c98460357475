expect_below <- function(smaller, larger) {
  expect_lte(max(smaller - larger), 1e-9)
}

expect_posterior <- function(actual, expected) {
  expect_lt(total_variation(actual, expected), 1e-6)
}

sketch_tables <- function(scenario, tables, data = scenario$data) {
  sketch(data, scenario$statistic_of(tables))
}

test_property("D lies between zero and that of the full data (9)", function(scenario) {
  counts <- scenario$counts
  own_likelihood <- sum((counts * log(counts / rowSums(counts)))[counts > 0])
  full <- (own_likelihood - scenario$log_likelihood) / scenario$n
  expect_equal(divergence(scenario$model, scenario$data), full)

  compressed <- divergence(scenario$model, sketch_tables(scenario, scenario$tables))
  expect_gte(min(compressed), 0)
  expect_below(compressed, full)
})

test_property("fewer components never raise D (10)", function(scenario) {
  kept <- sketch_tables(scenario, scenario$tables)
  distance <- lapply(1:3, function(size) divergence(scenario$model, kept[seq_len(size)]))
  expect_below(distance[[1]], distance[[2]])
  expect_below(distance[[2]], distance[[3]])
})

test_property("wider bounds never raise D (10)", function(scenario) {
  kept <- sketch_tables(scenario, scenario$tables)
  means <- as.data.frame(kept)$lower
  previous <- divergence(scenario$model, kept)
  below <- c(0, 1e-9, 0.01, 0.01, 0.2, Inf)
  above <- c(0, 1e-9, 0.01, Inf, Inf, Inf)
  for (i in seq_along(below)) {
    known <- reported(
      scenario$statistic_of(scenario$tables), scenario$n,
      lower = means - below[i], upper = means + above[i], sequences = scenario$sequences
    )
    wider <- divergence(scenario$model, known)
    expect_below(wider, previous)
    previous <- wider
  }
  expect_below(previous, 0)
})

test_property("the full type gives the exact posterior", function(scenario) {
  prior <- runif(length(scenario$theta))
  exact <- from_log_weights(log(prior) + scenario$log_likelihood)
  cells <- seq_along(scenario$counts)
  # As a user's own statistic, the type goes through the solver and not the closed form.
  indicators <- lapply(cells, function(cell) 1 * (cells == cell))
  forms <- list(
    scenario$data,
    sketch(scenario$data, statistic_type(scenario$model)),
    sketch_tables(scenario, indicators)
  )
  for (data in forms) {
    expect_posterior(posterior_of(scenario$model, data, prior), exact)
    expect_posterior(posterior_of(scenario$model, data, prior, correction = "none"), exact)
  }
})

test_property("a statistic that says nothing gives the prior", function(scenario) {
  prior <- prop.table(runif(length(scenario$theta)))
  report <- function(tables, ...) {
    reported(scenario$statistic_of(tables), scenario$n, ..., sequences = scenario$sequences)
  }
  constant <- report(list(0 * scenario$counts + 7), value = 7)
  slack <- report(scenario$tables, lower = rep(-100, 3), upper = 100)
  for (data in list(constant, slack)) {
    expect_posterior(posterior_of(scenario$model, data, prior), prior)
    expect_posterior(posterior_of(scenario$model, data, prior, correction = "none"), prior)
  }
})

test_property("a sufficient statistic gives the exact posterior", function(scenario) {
  family <- scenario$exponential
  kept <- sketch_tables(scenario, family$sufficient)
  exact <- from_log_weights(family$log_likelihood)
  expect_posterior(posterior_of(family$model, kept), exact)
  expect_posterior(posterior_of(family$model, kept, correction = "none"), exact)
})

test_property("log ratios give the exact odds between their anchors", function(scenario) {
  anchors <- c(8, 13, 17)
  kept <- sketch(scenario$data, statistic_log_ratios(scenario$model, scenario$theta[anchors]))
  for (correction in c("saddlepoint", "none")) {
    posterior <- posterior_of(scenario$model, kept, correction = correction)
    error <- diff(log(posterior[anchors])) - diff(scenario$log_likelihood[anchors])
    expect_lt(max(abs(error)), 1e-5)
  }
})

test_property("the units, order and repetition of components change nothing", function(scenario) {
  h <- scenario$tables
  original <- as.data.frame(sanov(scenario$model, sketch_tables(scenario, h)))
  variants <- list(
    rescaled = Map(`*`, h, c(1e9, -1, 1e-9)),
    shifted = Map(`+`, h, c(1e4, -3, 0)),
    reordered = h[c(3, 1, 2)],
    repeated = c(h, h[2], list(2 * h[[1]] - h[[3]] + 1))
  )
  for (tables in variants) {
    variant <- as.data.frame(sanov(scenario$model, sketch_tables(scenario, tables)))
    expect_equal(variant$divergence, original$divergence, tolerance = 1e-7)
    expect_posterior(variant$posterior, original$posterior)
  }
})

test_property("chunking and merge order change nothing", function(scenario) {
  data <- scenario$data
  is_one_path <- scenario$order > 0 && scenario$sequences == 1
  chunks <- if (is_one_path) {
    # Overlapping pieces have the same transitions, and their inner ends cancel.
    list(data[1:5], data[5:9], data[9:13])
  } else {
    split(data, sample(rep_len(1:3, length(data))))
  }
  h <- scenario$statistic_of(scenario$tables)
  parts <- lapply(unname(chunks), sketch, h)
  forwards <- sanov(scenario$model, do.call(merge, parts))
  backwards <- sanov(scenario$model, merge(parts[[3]], merge(parts[[2]], parts[[1]])))
  whole <- as.data.frame(sanov(scenario$model, sketch(data, h)))
  expect_equal(as.data.frame(backwards), as.data.frame(forwards), tolerance = 1e-7)
  expect_equal(as.data.frame(forwards)$divergence, whole$divergence, tolerance = 1e-7)
  if (!is_one_path) {
    expect_posterior(as.data.frame(forwards)$posterior, whole$posterior)
  }
})

test_that("the number of threads changes nothing", {
  withr::local_seed(1)
  points <- seq(-10, 10, length.out = 400)
  states <- seq(-5, 5, length.out = 25)
  models <- list(
    model_cauchy(seq(-2, 2, length.out = 60), seq(0.5, 3, length.out = 50), points),
    model_ar(seq(-0.9, 0.9, length.out = 30), seq(0.5, 2, length.out = 20), support = states)
  )
  for (model in models) {
    anchors <- as.data.frame(model)[c(1, 200, 380), ]
    x <- simulate(model, n = 80, at = anchors[2, ])[[1]]
    kept <- sketch(x, statistic_log_ratios(model, anchors))
    fit <- function(threads) as.data.frame(sanov(model, kept, control = sanov_control(threads)))
    expect_equal(fit(2), fit(1), tolerance = 1e-7)
  }
})

test_property("threads change nothing", function(scenario) {
  kept <- sketch_tables(scenario, scenario$tables)
  fit <- function(threads) {
    as.data.frame(sanov(scenario$model, kept, control = sanov_control(threads)))
  }
  expect_equal(fit(2), fit(1), tolerance = 1e-7)
}, seeds = 1)
