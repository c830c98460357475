test_that("a design loses less than the plain singular vectors do", {
  model <- cauchy_grid()
  for (goal in list(c(4, 0.15), c(8, 0.045), c(16, 0.004))) {
    expect_lt(mean_variation(model, statistic_design(model, goal[1]), 100, 60), goal[2])
  }
})

test_that("few components still keep distant values apart", {
  model <- cauchy_grid()
  # The locally best pair is periodic, and confuses half the posterior with a copy of itself.
  expect_lt(mean_variation(model, statistic_design(model, 2), 100, 60), 0.25)
})

test_that("an exponential family gets its sufficient statistic and no more", {
  spans <- function(model, x, sufficient) {
    h <- predict(statistic_design(model, 6), x)
    expect_identical(ncol(h), ncol(sufficient))
    expect_lt(max(abs(qr.resid(qr(cbind(1, h)), sufficient))), 1e-8)
  }
  x <- 1:9
  spans(model_poisson(1:20, support = 0:60), x, cbind(x))
  spans(model_poisson(continuous(0, 50)), x, cbind(x))
  spans(model_normal(continuous(-5, 5), continuous(0.1, 9, log = TRUE)), x, cbind(x, x^2))
  spans(model_gamma(c(0.5, 1, 3), rate = 1:3), x, cbind(x, log(x)))
  rayleigh <- model_iid(function(x, a) log(x) - a * x^2, list(a = 1:3), continuous(0, Inf))
  spans(rayleigh, x, cbind(x^2))
})

test_that("a small grid needs one component fewer than it has values", {
  model <- model_cauchy(c(-2, 0, 1, 3), 1)
  x <- c(0.3, -1, 4, 2, 0.5)
  expect_identical(design_size(model, 8), 3L)
  expect_equal(
    posterior_of(model, sketch(x, statistic_design(model, 8)), correction = "none"),
    posterior_of(model, x), tolerance = 1e-4
  )
  expect_identical(design_size(model, 8, prior = c(1, 0, 1, 0)), 1L)
})

test_that("a chain's design leaves out what its ends give", {
  # Of from^2, to^2 and from * to, the first two differ by g(to) - g(from).
  expect_identical(design_size(model_ar(c(-0.5, 0, 0.7), c(1, 2)), 6), 2L)
  # Four transitions, less a constant and one difference.
  chances <- expand.grid(a = 1:4 / 5, b = 1:4 / 5)
  matrices <- Map(function(a, b) rbind(c(1 - a, a), c(b, 1 - b)), chances$a, chances$b)
  model <- model_table(matrices, chances)
  h <- statistic_design(model, 4)
  x <- c(1, 1, 2, 1, 2, 2, 2, 1, 1, 2)
  expect_identical(nrow(as.data.frame(sketch(x, h))), 2L)
  expect_equal(posterior_of(model, sketch(x, h)), posterior_of(model, x), tolerance = 1e-6)
})

test_that("a chain's design keeps more than evenly spread log ratios", {
  model <- model_ar(-9:9 / 10, 1, noise = "cauchy", support = -6:6)
  rivals <- list(statistic_design(model, 3), statistic_log_ratios(model, c(-0.9, -0.3, 0.3, 0.9)))
  loss <- information_loss(model, rivals, 100, nsim = 20, seed = 1)
  expect_gt(loss$efficiency[1], loss$efficiency[2])
  expect_lt(loss$total_variation[1], 0.15)
})

test_that("values that rule out some points are served exactly", {
  model <- model_iid(function(x, top) ifelse(x <= top, 0, -Inf), list(top = 2:6), support = 1:6)
  x <- c(1, 4, 2, 2)
  expect_equal(
    posterior_of(model, sketch(x, statistic_design(model, 10))), c(0, 0, (4:6)^-4) / sum((4:6)^-4)
  )
})

test_that("a design follows the prior, and leaves the random numbers alone", {
  model <- cauchy_grid()
  near <- function(location) dnorm(location, 3, 0.5)
  withr::local_seed(1)
  before <- .Random.seed
  designs <- list(statistic_design(model, 2, near), statistic_design(model, 2))
  expect_identical(.Random.seed, before)
  kept <- information_loss(model, designs, 100, near, nsim = 2)$efficiency
  expect_gt(kept[1], 0.97)
  expect_lt(kept[2], 0.9)
})

test_that("on a range, a design is summed, selected, stored and queried like log ratios", {
  model <- model_cauchy(continuous(-5, 5), 2)
  h <- statistic_design(model, 4)
  expect_output(print(h), "Designed: 4 combinations")
  x <- withr::with_seed(1, rcauchy(2e4, 1, 2))
  whole <- sketch(x, h)
  expect_equal(as.data.frame(whole)$lower, unname(colMeans(predict(h, x))), tolerance = 1e-9)
  expect_same_sketch(update(sketch(x[-1], h), x[1]), whole, 1e-9)
  expect_equal(as.data.frame(sketch(x, whole[2:3]$statistic)), as.data.frame(whole[2:3]))

  path <- withr::local_tempfile()
  write_sketch(sketch(NULL, h), path)
  expect_same_sketch(update(read_sketch(path), x), whole)
  expect_lt(file.size(path), 2600)
  h$parts[[1]]$coefficients <- h$parts[[1]]$coefficients[-1, ]
  write_sketch(sketch(NULL, h), path)
  expect_sanov_error(read_sketch(path), "wrong shape")

  skip_if_not_installed("dbplyr")
  skip_if_not_installed("RSQLite")
  expect_same_sketch(sketch(dbplyr::memdb_frame(x = x), whole$statistic), whole, 1e-8)
})

test_that("eight numbers nearly give a Cauchy's exact posterior", {
  model <- model_cauchy(location = continuous(-10, 10), scale = continuous(0.1, 10, log = TRUE))
  x <- withr::with_seed(1, rcauchy(5000, 1, 2))
  fit <- sanov(model, sketch(x, statistic_design(model, size = 8)))
  exact <- sanov(model, x)
  sd <- sqrt(diag(vcov(exact)))
  expect_lt(max(abs(coef(fit) - coef(exact)) / sd), 0.5)
  expect_equal(sqrt(diag(vcov(fit))), sd, tolerance = 0.05)
})

test_that("a design over Weibull shapes from 0.5 to 5 gives nearly the exact posterior", {
  model <- model_weibull(continuous(0.5, 5), continuous(0.5, 5))
  h <- statistic_design(model, 8)
  # At the last, the components are nearly collinear where the data lie.
  for (at in list(c(0.7, 4), c(3.2, 4), c(1.75, 0.5), c(4, 0.8))) {
    x <- withr::with_seed(1, rweibull(100, at[1], at[2]))
    fit <- sanov(model, sketch(x, h))
    expect_lt(distance_from_exact(fit, function(at) {
      rowSums(vapply(x, dweibull, at$shape, at$shape, at$scale, log = TRUE))
    }), 0.01)
  }
})

test_that("steep densities in a wide prior do not swamp a design", {
  x <- qweibull(ppoints(200), 2, 165)
  for (shape in list(continuous(0.09, 50), continuous(0, 6000), continuous(0.3, 150, log = TRUE))) {
    h <- statistic_design(model_weibull(shape, continuous(6, 3300)), 4)
    expect_identical(ncol(predict(h, x)), 4L)
    expect_gt(fisher_efficiency(model_weibull(2:4, 16:18 * 10), list(h), NULL)[[1]][[4]], 0.9)
  }
})

test_that("a design for a narrow prior can be fitted over a wide range", {
  h <- statistic_design(model_cauchy(continuous(1, 5), 1), 4)
  for (seed in 1:3) {
    x <- withr::with_seed(seed, rcauchy(200, 3.8))
    expect_lt(abs(coef(sanov(model_cauchy(continuous(-100, 100), 1), sketch(x, h))) - 3.8), 0.4)
  }
})

small_problem <- function() design_members(model_cauchy(-3:3, c(1, 2), support = -8:8), NULL)

test_that("the search's gradient is that of its loss, on every kernel", {
  problem <- small_problem()
  previous <- core_use_kernel("portable")
  withr::defer(core_use_kernel(previous))
  for (size in c(2, 9)) {
    at <- withr::with_seed(1, matrix(rnorm(11 * size), 11))
    loss <- function(i, step) core_design_loss(problem, replace(at, i, at[i] + step), 0)$value
    slopes <- vapply(seq_along(at), function(i) (loss(i, 1e-6) - loss(i, -1e-6)) / 2e-6, 0)
    for (kernel in core_kernels()) {
      core_use_kernel(kernel)
      expect_equal(c(core_design_loss(problem, at, 0)$gradient), slopes, tolerance = 1e-5)
    }
  }
})

test_that("the search ends where a long plain descent finds no more", {
  problem <- small_problem()
  found <- diag(1, 11, 4)
  for (round in 1:4) {
    found <- core_design_loss(problem, found, 10)$at
  }
  loss <- function(x) core_design_loss(problem, matrix(x, 11), 0)
  further <- optim(found, function(x) loss(x)$value, function(x) loss(x)$gradient, method = "BFGS")
  expect_equal(loss(found)$value, further$value, tolerance = 0.005)
})

test_that("a design does not depend on the data's units", {
  x <- c(0.2, 0.7, 1.1, 1.9, 3.5)
  makers <- list(
    function(k) model_cauchy(continuous(-3 * k, 4 * k), continuous(0.5 * k, 3 * k, log = TRUE)),
    function(k) model_weibull(continuous(1, 3), continuous(k, 2 * k)),
    function(k) model_ar(continuous(-0.5, 0.9), k, noise = "logistic")
  )
  for (make in makers) {
    means <- lapply(c(1, 1e-6, 1e7), function(k) {
      h <- statistic_design(make(k), 3)
      mean_of <- function(x) as.data.frame(sketch(k * x, h))$lower
      abs(mean_of(x) - mean_of(x / 2))
    })
    expect_equal(means[[2]], means[[1]], tolerance = 1e-3)
    expect_equal(means[[3]], means[[1]], tolerance = 1e-3)
  }
})

test_that("users' densities of several variables or of a chain get sufficient statistics", {
  line <- continuous(-Inf, Inf)
  regression <- function(x, a, b) -(x$y - a - b * x$dose)^2 / 2
  model <- model_iid(regression, list(a = 0:2, b = 0:2), list(y = line, dose = 0:1), "dose")
  # Those of y, y * dose and dose.
  expect_identical(design_size(model, 6), 3L)
  step <- function(from, to, coef) -(to - coef * from)^2 / 2
  expect_identical(design_size(model_markov(step, list(coef = -2:3 / 4), line), 4), 2L)
})

test_that("a walk on many states is designed, and its efficiency found", {
  walk <- function(from, to, up) {
    log(up * (to == from %% 400 + 1) + (1 - up) * (from == to %% 400 + 1))
  }
  model <- model_markov(walk, list(up = 1:9 / 10), 1:400)
  h <- statistic_design(model, 3)
  expect_length(h$parts[[1]]$names, 1)
  expect_equal(fisher_efficiency(model, list(h), NULL)[[1]], 1, tolerance = 1e-5)
})

test_that("a design for a tail that falls doubly exponentially gives the full data's posterior", {
  withr::local_seed(1)
  x <- 1000 - 20 * log(rexp(400))
  gumbel <- model_iid(
    function(x, mode, scale) (mode - x) / scale - exp((mode - x) / scale),
    list(mode = continuous(990, 1010), scale = continuous(10, 30)), continuous(-Inf, Inf)
  )
  fit <- sanov(gumbel, sketch(x, statistic_design(gumbel, 4)))
  exact <- sanov(gumbel, x)
  expect_lt(max(abs(coef(fit) - coef(exact)) / sqrt(diag(vcov(exact)))), 0.05)
})

test_that("a design is found where the scores say little or nothing", {
  model <- model_iid(function(x, top) ifelse(x <= top, 0, -Inf), list(top = 2:9), support = 1:9)
  for (size in c(1, 5)) {
    expect_identical(design_size(model, size), as.integer(size))
  }
})

test_that("what cannot be designed is explained", {
  model <- model_poisson(1:3, support = 0:9)
  expect_sanov_error(statistic_design(model), "`size` is missing")
  expect_sanov_error(statistic_design(model, 2.5), "`size` must be a whole number")
  expect_sanov_error(statistic_design(1, 2), "`model` must be a model")
  expect_sanov_error(statistic_design(model_poisson(1), 2), "no free parameter")
  expect_sanov_error(statistic_design(model, 2, c(1, 1)), "`prior` has 2 weights")
  expect_sanov_error(statistic_design(model, 2, c(0, 1, 0)), "the same distribution")
  expect_sanov_error(statistic_design(model_poisson(1:3), 2, c(0, 1, 0)), "the same distribution")
  uniform <- model_iid(function(x, top) ifelse(x < top, 0, -Inf), list(top = 1:2), continuous(0, 2))
  expect_sanov_error(statistic_design(uniform, 2), "is zero.*top = 1")
})
