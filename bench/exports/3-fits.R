# Fits and what is done with them. For a sweep, plain R evaluates the densities and takes three of
# Newton's steps at each value, which is about what a warm start needs.

plain_sweep <- function(density, values, h) {
  for (value in values) newton_steps(density(value), h, steps = 3)
}

for (size in c(1, 8, 64)) {
  case(
    c("sanov", "sanov_control"), paste("`h`:", size, "wide, 300 points, `n` values"),
    c(10, if (size < 64) 2000 else 100), {
      points <- even(-12, 12, 300)
      model <- model_logistic(even(-2, 2, n), 1.3, points)
      h <- statistic(function(x) cos(outer(x + 12, seq_len(size) / 8)))
      kept <- sketch(simulate(model, n = 5000, at = 0.3)[[1]], h)
    },
    sanov(model, kept, control = one_thread),
    plain_sweep(function(a) dlogis(points, a, 1.3), even(-2, 2, n), predict(h, points)),
    given = list(size = size)
  )
}
case(
  "sanov", "own density, `n` shuffled rows of 3", c(10, 2000), {
    points <- even(-8, 8, 100)
    density <- function(x, a, b, c) -abs((x - a) / b)^c
    grid <- expand.grid(a = even(-1, 1, n / 10), b = 3:7 / 4, c = 2:3 / 2)[sample(n), ]
    model <- model_iid(density, grid, points)
    kept <- reported(statistic_moments(2), 80, c(0.1, 2))
  },
  sanov(model, kept, control = one_thread), .mapply(density, grid, list(x = points))
)
case(
  "sanov", "intervals and a prior, `n` values", c(10, 2000), {
    points <- 0:200
    model <- model_negbinomial(even(1, 9, n / 10), mu = even(4, 9, 10), support = points)
    kept <- reported(statistic_moments(2), 80, lower = c(5.9, 50), upper = c(6.1, 55))
  },
  sanov(model, kept, prior = function(size) 1 / size, control = one_thread),
  plain_sweep(function(a) dnbinom(points, a, mu = 6), even(1, 9, n), cbind(points, points^2) / 1e4)
)
case(
  "sanov", "on a face, `n` values", c(10, 2000), {
    points <- 0:60
    model <- model_poisson(even(1, 9, n), points)
    kept <- sketch(rpois(50, 3), statistic(function(x) cbind(x, x > 20)))
  },
  sanov(model, kept, control = one_thread),
  plain_sweep(function(a) dpois(points, a), even(1, 9, n), cbind(points, points > 20))
)
case(
  "sanov", "`n` raw values, 50 points", c(10, 1e6), {
    model <- model_binomial(49, even(0.1, 0.9, 100))
    x <- rbinom(n, 49, 0.3)
  },
  sanov(model, x, control = one_thread), tabulate(match(x, 0:49))
)
case(
  "sanov", "`n` raw continuous values, 50 values", c(10, 2e4), {
    model <- model_weibull(even(1, 3, 50), 2)
    x <- rweibull(n, 2, 2)
  },
  sanov(model, x, control = one_thread),
  vapply(even(1, 3, 50), function(a) sum(dweibull(x, a, 2, log = TRUE)), 0)
)
case(
  "sanov", "a raw chain of `n`, 20 states", c(10, 1e6), {
    model <- model_ar(even(0, 1, 50), 5, 10, support = 1:20)
    x <- sample(20, n, TRUE)
  },
  sanov(model, x, control = one_thread), tabulate(match(x, 1:20)[-1] + 20L * match(x, 1:20)[-n])
)
case(
  "sanov", "`n` samples, 100 values", c(2, 100), {
    model <- model_poisson(even(1, 9, 100), 0:60)
    kept <- replicate(n, sketch(rpois(30, 4), statistic_moments(2)), simplify = FALSE)
  },
  sanov(model, kept, control = one_thread),
  plain_sweep(function(a) dpois(0:60, a), even(1, 9, 100 * n), cbind(0:60, (0:60)^2) / 100)
)
case(
  "sanov", "own chain, 30 states, `n` values", c(5, 100), {
    density <- function(from, to, a) -abs(to - a * from)
    model <- model_markov(density, list(a = even(0, 1, n)), even(-6, 6, 30))
    kept <- sketch(simulate(model, n = 500, at = 0.5)[[1]], statistic(products, order = 1))
    p <- predict(model, at = 0.5)
  },
  sanov(model, kept, control = one_thread),
  for (i in seq_len(3 * n)) solve(diag(30) * 2 - exp(p) / 30)
)
case(
  "sanov", "continuous support, `n` values", c(10, 1000), {
    model <- model_gamma(even(1, 6, n / 10), even(0.5, 2, 10))
    kept <- sketch(rgamma(200, 3), statistic(function(x) cbind(x, sqrt(x))))
    points <- even(0.01, 30, 200)
  },
  sanov(model, kept, control = one_thread),
  plain_sweep(function(a) dgamma(points, a), even(1, 6, n), cbind(points, sqrt(points)))
)
case(
  c("sanov", "whole_numbers"), "a user's density on all counts, `n` values", c(10, 1000), {
    density <- function(x, a) -a * x^1.5
    model <- model_iid(density, list(a = even(0.02, 0.2, n)), whole_numbers())
    kept <- sketch(rpois(200, 4), statistic_moments(1))
  },
  sanov(model, kept, control = one_thread),
  plain_sweep(function(a) exp(density(0:199, a)), even(0.02, 0.2, n), cbind(0:199))
)
case(
  "sanov", "2 continuous parameters, a sketch of `n`", c(20, 1e4), {
    model <- model_weibull(continuous(0.3, 9), continuous(0.1, 30))
    kept <- sketch(rweibull(n, 2, 3), statistic(function(x) cbind(x, log(x))))
  },
  sanov(model, kept, control = one_thread)
)
case(
  "sanov", "a continuous chain, `n` values", c(3, 10), {
    model <- model_ar(even(0.3, 0.7, n), 1, noise = "logistic")
    kept <- sketch(simulate(model, n = 300, at = 0.5)[[1]], statistic(products, order = 1))
  },
  sanov(model, kept, control = one_thread)
)
case(
  "sanov_each", "`n` studies, 400 values", c(1, 3), {
    model <- model_lognormal(even(1.5, 3, 20), even(0.1, 0.8, 20))
    studies <- reported_summary(data.frame(n = 30 + seq_len(n), mean = runif(n, 9, 11), sd = 3))
  },
  sanov_each(model, studies, control = one_thread), sanov(model, studies, control = one_thread)
)

grid_fit <- function(n, size = 300) {
  model <- model_laplace(even(-1, 1, sqrt(n)), even(0.5, 2, sqrt(n)), even(-10, 10, 41))
  set.seed(2)
  x <- simulate(model, n = size, at = c(location = 0, scale = 1))[[1]]
  sanov(model, sketch(x, statistic_moments(3)), control = one_thread)
}
smooth_fit <- function(n) {
  sanov(model_gamma(continuous(0.1, 20), continuous(0.1, 20)), rgamma(n, 3), control = one_thread)
}
case(
  "divergence", "`n` values off the grid", c(1, 5000), {
    fit <- grid_fit(9)
    at <- data.frame(location = runif(n), scale = runif(n, 1, 2))
    points <- even(-1, 1, 41)
  },
  divergence(fit$model, fit$data, at, one_thread),
  plain_sweep(function(a) exp(-abs(points - a)), at$location, outer(points, 1:3, "^"))
)
case(
  "update.sanov_fit", "`n` values", c(9, 5000), fit <- grid_fit(n), update(fit, c(0.5, 1)),
  sanov(fit$model, fit$data, control = one_thread)
)
case(
  c("print.sanov_fit", "summary.sanov_fit", "print.summary.sanov_fit", "tidy.sanov_fit"),
  "`n` values", c(9, 4e4), fit <- grid_fit(n), quietly(fit),
  lapply(fit$grid, function(x) cumsum(rowsum(fit$posterior, x)))
)
case("print.sanov_fit", "2 continuous, `n` data", c(20, 200), fit <- smooth_fit(n), quietly(fit))
case(
  paste0(c("confint", "quantile", "coef", "vcov", "nobs", "as.data.frame"), ".sanov_fit"),
  "with `quantile`, `coef`, `vcov`, `n` values", c(9, 4e4), fit <- grid_fit(n),
  list(confint(fit), quantile(fit), coef(fit), vcov(fit), nobs(fit), as.data.frame(fit)),
  list(lapply(rep(fit$grid, 2), rowsum, x = fit$posterior), cov.wt(fit$grid, fit$posterior))
)
case(
  c("misfit", "print.sanov_test", "glance.sanov_fit"), "with `glance`, `n` values", c(9, 4e4),
  fit <- grid_fit(n), list(quietly(misfit(fit)), generics::glance(fit), generics::tidy(fit))
)
case(
  c("compare_fits", "print.sanov_comparison"), "2 fits, `n` values", c(9, 4e4), fit <- grid_fit(n),
  quietly(compare_fits(a = fit, b = fit))
)
case(
  "predict.sanov_fit", "`n` values, 41 points", c(9, 2e4), fit <- grid_fit(n, 30), predict(fit),
  exp(-abs(outer(even(-10, 10, 41), fit$grid$location, "-"))) %*% fit$posterior
)
case(
  "predict.sanov_fit", "credible bands at `n` points", c(5, 100), fit <- smooth_fit(50),
  predict(fit, even(0.1, 9, n), interval = "credible"),
  for (x in even(0.1, 9, n)) quantile(dgamma(x, runif(4000, 2, 4)), c(0.025, 0.975))
)
case(
  "predict.sanov_fit", "a chain, `n` steps ahead", c(1, 10),
  fit <- sanov(model_ar(even(0.5, 1, 30), even(0.5, 1, 10), mean = 579), LakeHuron),
  predict(fit, interval = "prediction", steps = seq_len(n))
)
case(
  "simulate.sanov_fit", "`n` sets of 300", c(1, 300), fit <- grid_fit(400),
  simulate(fit, nsim = n),
  for (i in seq_len(n)) sample(even(-10, 10, 41), 300, TRUE, exp(-abs(even(-10, 10, 41))))
)
case(
  "simulate.sanov_fit", "`n` continuous sets of 50", c(1, 300), fit <- smooth_fit(50),
  simulate(fit, nsim = n), lapply(runif(n, 2, 4), rgamma, n = 50)
)
case(
  paste0(c(
    "as_draws_df", "as_draws", "as_draws_array", "as_draws_matrix", "as_draws_list",
    "as_draws_rvars", "extract_variable", "extract_variable_matrix", "summarise_draws"
  ), ".sanov_fit"),
  "`n` draws", c(10, 5e4), {
    fit <- smooth_fit(50)
    loadNamespace("posterior")
  },
  posterior::as_draws(fit, ndraws = n),
  posterior::as_draws_df(data.frame(a = qgamma(runif(n), 3), b = qnorm(runif(n))))
)
case("paper_example", "`n` times", c(1, 1), NULL, replicate(n, paper_example("ar_scale")))
case(
  c(
    "model_transitions", "print.summary.sanov_transitions",
    paste0(c("as.data.frame", "coef", "predict", "summary", "vcov"), ".sanov_transitions")
  ),
  "a fit and its estimates, `n` steps on 10 states", c(100, 1e5), x <- sample(10, n, TRUE), {
    fit <- sanov(model_transitions(), x)
    list(as.data.frame(fit), coef(fit), predict(fit), vcov(fit))
  },
  proportions(table(x[-n], x[-1]), 1)
)
case(
  c("reported_shares", "nobs.sanov_shares", "print.sanov_shares"), "`n` periods", c(5, 1e4),
  counts <- t(rmultinom(n, 100, 1:6)), nobs(reported_shares(counts))
)
