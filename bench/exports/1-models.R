# Models, statistics and building blocks.

random_chain <- function(states) prop.table(matrix(rexp(states^2), states), 1)

families <- c(
  "cauchy", "laplace", "logistic", "normal", "lognormal", "gamma", "weibull", "beta", "negbinomial"
)
case(
  c(paste0("model_", c(families, "student_t", "poisson", "binomial")), "continuous"),
  "and the other 11 families, `n` values", c(10, 1e5), {
    a <- even(1, 2, n / 10)
    b <- even(0.1, 0.9, 10)
    makers <- mget(paste0("model_", families), inherits = TRUE)
  },
  {
    for (make in makers) make(a, b)
    list(model_student_t(a, continuous(0, 1), b), model_poisson(a), model_binomial(9, a / 2))
  },
  for (i in 1:10) expand.grid(a, b)
)
case(
  "model_iid", "`n` shuffled rows of 3 parameters", c(10, 2e4),
  grid <- expand.grid(a = even(1, 2, n / 10), b = 1:5, c = 1:2)[sample(n), ],
  model_iid(function(x, a, b, c) -a * abs(x - b)^c, grid, -20:20), anyDuplicated(grid)
)
case(
  "model_markov", "order 2, `n` transitions", c(27, 2e5), {
    points <- even(-3, 3, n^(1 / 3))
    density <- function(from, to, a) -(to - a * from[, 1] + from[, 2] / 4)^2
  },
  model_markov(density, list(a = 1:9 / 10), points, order = 2),
  with(expand.grid(a = points, b = points, c = points), density(cbind(b, c), a, 0.1))
)
case(
  "model_ar", "`n` transitions", c(25, 1e6), points <- even(-5, 5, sqrt(n)),
  model_ar(1:9 / 10, 1:3, support = points), expand.grid(points, points)
)
case(
  "model_table", "100 columns, `n` entries", c(1000, 1e6), p <- matrix(rexp(n), ncol = 100),
  model_table(p), log(p) - rep(log(colSums(p)), each = nrow(p))
)
case(
  "model_table", "10 chains, `n` entries", c(90, 4e5),
  p <- replicate(10, random_chain(round(sqrt(n / 10))), simplify = FALSE),
  model_table(p), vapply(p, function(p) log(p / rowSums(p)), p[[1]])
)
case(
  "predict.sanov_model", "Weibull, 100 values, `n` entries", c(1000, 1e6), {
    points <- even(0.1, 9, n / 100)
    model <- model_weibull(even(1, 3, 100), 2, points)
  },
  predict(model), outer(points, even(1, 3, 100), dweibull, 2)
)
case(
  "predict.sanov_model", "own density on a range, `n` values", c(3, 200), {
    density <- function(x, a) -abs(x)^a
    model <- model_iid(density, list(a = even(1, 3, n)), continuous(-Inf, Inf))
  },
  predict(model), for (a in even(1, 3, n)) {
    density(even(-4, 4, 201), a) - log(integrate(function(x) exp(density(x, a)), -Inf, Inf)$value)
  }
)
case(
  c("print.sanov_model", "as.data.frame.sanov_model", "print.sanov_continuous",
    "format.sanov_continuous", "print.sanov_statistic"),
  "`n` values", c(10, 1e6), model <- model_gamma(even(1, 2, n / 10), 1:10),
  lapply(list(model, continuous(0, 1), statistic_moments()), quietly),
  lapply(as.data.frame(model), unique)
)
case(
  "simulate.sanov_model", "`n` on 1,000 points", c(10, 1e6),
  model <- model_logistic(0, 1, even(-9, 9, 1000)), simulate(model, n = n),
  sample(even(-9, 9, 1000), n, TRUE, dlogis(even(-9, 9, 1000)))
)
case(
  "simulate.sanov_model", "`n` steps on 50 states", c(10, 1e5),
  model <- model_ar(0.8, 1, support = even(-5, 5, 50)), simulate(model, n = n),
  findInterval(runif(n), even(0, 1, 50))
)
case(
  "simulate.sanov_model", "`n` steps on a bounded range", c(10, 1000),
  model <- model_ar(0.8, 1, support = continuous(-3, 3)), simulate(model, n = n),
  for (i in seq_len(n)) qnorm(runif(1, pnorm(-3, 0.5), pnorm(3, 0.5)), 0.5)
)
case(
  "simulate.sanov_model", "`n` from an own density", c(10, 2e4), {
    density <- function(x, a) -abs(x)^a
    model <- model_iid(density, list(a = 1.5), continuous(-Inf, Inf))
  },
  simulate(model, n = n), density(rnorm(n), 1.5) > log(runif(n))
)

case(
  c("statistic", "statistic_moments", "c.sanov_statistic"), "names `n` knots", c(10, 1e5),
  knots <- even(0, 1, n), c(statistic(function(x) findInterval(x, knots)), statistic_moments(3))
)
case("statistic_bins", "`n` breaks", c(5, 1e5), b <- even(0, 1, n), statistic_bins(b), diff(b))
case(
  c("statistic_log_ratios", "statistic_type"), "64 components, `n` points", c(100, 1e4), {
    points <- even(-20, 20, n)
    model <- model_student_t(3, -5:5, 1, points)
  },
  c(statistic_log_ratios(model, even(-9, 9, 65)), statistic_type(model)),
  dt(outer(points, even(-9, 9, 65), "-"), 3, log = TRUE)
)
case(
  "predict.sanov_statistic", "8 moments at `n` points", c(10, 1e5), x <- rnorm(n),
  predict(statistic_moments(8), x), outer(x, 1:8, "^")
)
case(
  "statistic_design", "8 components, 200 values, `n` points", c(20, 200),
  model <- model_logistic(even(-3, 3, 20), even(0.5, 2, 10), even(-15, 15, n)),
  statistic_design(model, 8), svd(log(predict(model)))
)
case(
  "information_loss", "`n` values, 100 points", c(10, 100), {
    model <- model_logistic(even(-2, 2, n), 1, even(-15, 15, 100))
    h <- statistic_moments(2)
  },
  information_loss(model, h, n = 50)
)

case(
  "empirical_type", "`n` strings", c(10, 1e6), x <- sample(letters, n, TRUE), empirical_type(x),
  tabulate(match(x, unique(x)))
)
case(
  "empirical_type", "order 2, `n` values", c(10, 5e5), x <- sample(20L, n, TRUE),
  empirical_type(x, order = 2), tabulate(x[-(1:2)] + 20L * x[-c(1, n)] + 400L * x[-(n - 0:1)])
)
case(
  "relative_entropy", "`n` points", c(10, 5e5), {
    r <- prop.table(rexp(n))
    s <- prop.table(rexp(n))
  },
  relative_entropy(r, s), sum(r * log(r / s))
)
case(
  "relative_entropy", "`n` transitions", c(9, 5e5), {
    s <- random_chain(round(sqrt(n)))
    r <- prop.table(random_chain(nrow(s)))
  },
  relative_entropy(r, s), sum(r * log(r / rowSums(r) / s))
)

for (size in c(1, 64)) {
  case(
    "i_projection", paste("`h`:", size, "wide, half bounded, `n` entries"), c(128 * size, 3e5), {
      p <- rexp(n / size)
      h <- matrix(rnorm(length(p) * size), ncol = size)
      value <- colSums(h * prop.table(rexp(length(p)) * exp(h[, 1] / 2)))
      slack <- rep_len(c(0, 0.01), size)
    },
    i_projection(p, h, lower = value - slack, upper = value + slack), newton_steps(p, h),
    given = list(size = size)
  )
}
case(
  "i_projection", "on a face, `n` points", c(10, 1e5), {
    p <- rexp(n)
    h <- cbind(seq_len(n) %% 2, rnorm(n))
  },
  i_projection(p, h, c(0, 0.1)), newton_steps(p, h)
)
case(
  "markov_projection", "3 of `h`, `n` transitions", c(25, 1e4), {
    p <- random_chain(round(sqrt(n)))
    h <- replicate(3, matrix(rnorm(length(p)), nrow(p)), simplify = FALSE)
  },
  markov_projection(p, h, c(0.1, 0.2, 0)),
  for (step in 1:5) solve(diag(nrow(p)) * 2 - p * exp(h[[1]] / 10 + h[[2]] / 10 + h[[3]] / 10))
)
