# Averages of families, censored data, tables of sketches and regressions.

methods_of <- function(class, generics) paste0(generics, ".sanov_", class)
grouped_rows <- function(groups, each = 50) {
  data.frame(group = sample(groups, groups * each, TRUE), x = rgamma(groups * each, 2))
}
two_arm_studies <- function(studies) {
  arms <- expand.grid(arm = c("control", "treated"), study = seq_len(studies))
  quartiles <- t(replicate(nrow(arms), quantile(rweibull(45, 1.4, 30), 1:3 / 4)))
  colnames(quartiles) <- c("q1", "median", "q3")
  suppressMessages(reported_summary(cbind(arms, n = 45, round(quartiles, 1)), digits = 1))
}

case(
  paste0("model_", c("dagum", "exponential", "gb2", "gengamma", "loglogistic", "pareto")),
  "and five more families, `n` values", c(10, 1e5), a <- even(1, 2, n),
  list(
    model_dagum(a, 1, 1), model_exponential(a), model_gb2(a, 1, 1, 1), model_gengamma(a, 1, 1),
    model_loglogistic(a, 1), model_pareto(a, 1)
  ),
  for (i in 1:6) expand.grid(a, 1, 1)
)
case(
  "model_mixture", "two normals, a histogram of `n`", c(200, 1e4),
  kept <- sketch(rnorm(n, sample(c(0, 0, 5), n, TRUE))),
  sanov(model_mixture(model_normal(), model_normal()), kept, control = one_thread)
)
case(
  "model_zero_inflated", "a fit to `n` counts", c(30, 1e5), x <- rpois(n, 3) * rbinom(n, 1, 0.7),
  sanov(model_zero_inflated(model_poisson()), x, control = one_thread), table(x)
)
case(
  c(
    "model_average", "print.sanov_average_model",
    methods_of("average", c("as.data.frame", "coef", "predict", "simulate", "summary", "vcov"))
  ),
  "a fit and its estimates, quartiles of `n`", c(21, 1001), {
    q <- quantile(rgamma(n, 3), 1:3 / 4, names = FALSE)
    study <- reported_summary(n, q1 = q[[1]], median = q[[2]], q3 = q[[3]])
  },
  {
    fit <- sanov(model_average(), study, control = one_thread)
    list(summary(fit), as.data.frame(fit), predict(fit, 1:5), simulate(fit, n = 20))
  }
)
case(
  c("reported_intervals", methods_of("intervals", c("as.data.frame", "nobs", "print"))),
  "a Weibull fit to `n` intervals", c(20, 1e4), {
    left <- rweibull(n, 1.5, 8) + 0.01
    right <- left + runif(n, 0.1, 2)
  },
  sanov(model_weibull(), reported_intervals(left, right), control = one_thread),
  survival::survreg(survival::Surv(left, right, type = "interval2") ~ 1)
)
case(
  c("statistic_histogram", "quantile.sanov_sketch"), "and its quantiles, `n` values", c(10, 1e6),
  x <- rt(n, 3), quantile(sketch(x), c(0.1, 0.5, 0.9)), quantile(x, c(0.1, 0.5, 0.9))
)
case(
  "sketch", "histograms of `n` groups", c(3, 2000), rows <- grouped_rows(n),
  sketch(rows, by = "group"), lapply(split(rows$x, rows$group), range)
)
case(
  "sketch", "two moments of `n` groups", c(3, 2000), rows <- grouped_rows(n),
  sketch(rows, statistic_moments(2), by = "group"), rowsum(cbind(rows$x, rows$x^2), rows$group)
)
case(
  "quantile.sanov_table", "`n` groups", c(3, 2000), {
    rows <- grouped_rows(n)
    table <- sketch(rows, by = "group")
  },
  quantile(table, c(0.5, 0.9)), lapply(split(rows$x, rows$group), quantile, c(0.5, 0.9))
)
case(
  methods_of("table", c("merge", "update", "c")), "by key, `n` groups", c(3, 2000), {
    rows <- grouped_rows(n)
    table <- sketch(rows, by = "group")
  },
  list(merge(table, table), merge(table), update(table, rows)),
  for (i in 1:3) lapply(split(rows$x, rows$group), range)
)
case(
  c(
    "sketch_keys",
    methods_of("table", c("[", "as.data.frame", "as.list", "nobs", "print", "subset")),
    methods_of("column_table", c("$", "[<-", "[[", "[[<-", "as.list", "length", "names"))
  ),
  "subsets and printing, `n` groups", c(3, 2000), table <- sketch(grouped_rows(n), by = "group"),
  list(sketch_keys(table), subset(table, group > 1), table[[2]], quietly(table[-1]))
)
case(
  "write_sketch", "and reading, a table of `n` groups", c(3, 1000), {
    table <- sketch(grouped_rows(n), by = "group")
    file <- tempfile()
  },
  {
    write_sketch(table, file)
    read_sketch(file)
  }
)
case(
  "sanov_effects", "five families, `n` studies", c(2, 30), arms <- two_arm_studies(n),
  sanov_effects(model_average(), arms, control = one_thread)
)
case(
  c("sanov", "update.sanov_regression"), "Poisson regression, `n` groups", c(6, 500), {
    rows <- data.frame(dose = rep(even(0, 1, n), 20))
    rows$count <- rpois(nrow(rows), exp(1 + rows$dose))
    table <- sketch(rows, by = "dose")
  },
  sanov(model_poisson(~dose), table, control = one_thread), glm(count ~ dose, poisson, rows)
)
case(
  "sanov", "random effects, `n` two-arm studies", c(4, 30), arms <- two_arm_studies(n),
  sanov(model_weibull(scale = ~ arm + (1 | study)), arms, control = one_thread)
)
case(
  c(
    methods_of("regression", c("predict", "as.data.frame", "coef", "simulate", "summary", "vcov")),
    "print.summary.sanov_regression"
  ),
  "and other estimates, `n` groups", c(4, 200),
  fit <- sanov(model_gamma(rate = ~ (1 | group)), sketch(grouped_rows(n), by = "group")),
  list(predict(fit), as.data.frame(fit), vcov(fit), simulate(fit), quietly(fit))
)
