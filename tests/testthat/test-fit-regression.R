normal_studies <- function(count, spread) {
  n <- sample(5:40, count, TRUE)
  data.frame(study = seq_len(count), n = n, mean = rnorm(count, 10, sqrt(spread^2 + 4 / n)))
}

test_that("normal means with a known SD give the closed-form posterior of random effects", {
  withr::local_seed(1)
  for (spread in c(0, 0.7)) {
    studies <- normal_studies(12, spread)
    fit <- sanov(model_normal(~ (1 | study), sd = 2), reported_summary(studies))
    prior <- fit$predictors
    tau <- seq(0.001, 6, 0.002)
    precision <- 1 / outer(4 / studies$n, tau^2, `+`)
    total <- colSums(precision) + prior$width^-2
    deviations <- studies$mean - prior$centre
    shift <- colSums(precision * deviations) / total
    weight <- normalised(
      (colSums(log(precision) - precision * deviations^2) + total * shift^2 - log(total)) / 2 +
        dt(tau / prior$unit, 3, log = TRUE)
    )
    found <- quantile(fit, c(0.05, 0.5, 0.95))
    below <- function(x) sum(weight * pnorm(x, prior$centre + shift, 1 / sqrt(total)))
    expect_lt(max(abs(vapply(found[1, ], below, 0) - c(0.05, 0.5, 0.95))), 0.01)
    expect_lt(max(abs(approx(tau, cumsum(weight), found[2, ])$y - c(0.05, 0.5, 0.95))), 0.01)
    shrinkage <- precision[1, ] * 4 / studies$n[[1]]
    own <- sum(weight * (shrinkage * (prior$centre + shift) + (1 - shrinkage) * studies$mean[[1]]))
    expect_lt(abs(predict(fit)$estimate[[1]] - own), 0.05)
  }
})

test_that("counts merged from five sites' files give glm()'s coefficients", {
  skip_if_not_installed("survival")
  withr::local_seed(2)
  records <- transform(survival::flchain, years = pmax(round(futime / 365), 1))
  by <- c("age", "sex", "years")
  sites <- lapply(split(records, sample(5, nrow(records), TRUE)), function(site) {
    through_file(sketch(site, column = "death", by = by))
  })
  pooled <- do.call(merge, sites)
  expect_as_glm <- function(fit, reference) {
    errors <- sqrt(diag(vcov(reference)))
    expect_lt(max(abs(coef(fit) - coef(reference)) / errors), 0.1)
    expect_equal(unname(sqrt(diag(vcov(fit)))), unname(errors), tolerance = 0.05)
  }
  expect_as_glm(
    sanov(model_binomial(1, ~ poly(age, 2, raw = TRUE) + sex), merge(pooled, by = c("age", "sex"))),
    glm(death ~ poly(age, 2, raw = TRUE) + sex, binomial, records)
  )
  expect_as_glm(
    sanov(model_poisson(~ age * sex + offset(log(years))), pooled),
    glm(death ~ age * sex + offset(log(years)), poisson, records)
  )
})

test_that("binomial groups with a varying intercept have the posterior that quadrature gives", {
  withr::local_seed(3)
  events <- rbinom(150, 6, plogis(rnorm(150, -1.5, 1)))
  rows <- data.frame(site = rep(1:150, each = 6), y = as.double(1:6 <= rep(events, each = 6)))
  fit <- sanov(model_binomial(1, ~ (1 | site)), sketch(rows, by = "site"))
  grid <- expand.grid(mean = seq(-2.5, -0.5, 0.04), sd = seq(0.02, 2, 0.04))
  z <- seq(-5, 5, 0.25)
  chance <- plogis(grid$mean + outer(grid$sd, z))
  by_count <- vapply(0:6, function(k) log(dbinom(k, 6, chance) %*% dnorm(z)), grid$sd)
  weight <- normalised(
    c(by_count %*% tabulate(events + 1, 7)) + dt(grid$sd, 3, log = TRUE) +
      dnorm(grid$mean, fit$predictors$centre, 5, log = TRUE)
  )
  exact <- stats::cov.wt(grid, weight, method = "ML")
  expect_lt(max(abs(coef(fit) - exact$center) / sqrt(diag(exact$cov))), 0.1)
  expect_equal(unname(diag(vcov(fit))), unname(diag(exact$cov)), tolerance = 0.12)
})

test_that("the prior treats every correlation alike", {
  withr::local_seed(4)
  keys <- expand.grid(arm = c("a", "b", "c"), study = 1:2)
  studies <- suppressMessages(reported_summary(cbind(keys, n = 1, mean = 0)))
  fit <- sanov(model_normal(~ 1 + (0 + arm | study), sd = 1), studies)
  # The data are symmetric in the signs of the effects, and so are the correlations.
  correlations <- as.matrix(fit$grid[5:7])
  expect_lt(max(abs(colMeans(correlations))), 0.05)
  expect_lt(diff(range(apply(correlations, 2, sd))), 0.03)
})

mixed_arms <- function(count = 8, unit = 1) {
  arms <- expand.grid(arm = c("control", "treated"), study = seq_len(count))
  level <- rnorm(count, 2, 0.3)[arms$study] + 0.4 * (arms$arm == "treated")
  figures <- t(vapply(level, function(meanlog) {
    x <- unit * rlnorm(50, meanlog, 0.5)
    c(
      mean = mean(x), sd = sd(x), q1 = quantile(x, 0.25)[[1]],
      median = median(x), q3 = quantile(x, 0.75)[[1]]
    )
  }, numeric(5)))
  figures[arms$study %% 2 == 0, 1:2] <- figures[arms$study %% 2 == 1, 3:5] <- NA
  suppressMessages(reported_summary(cbind(arms, n = 50, figures)))
}

test_that("one coefficient for each group gives each group's own posterior", {
  withr::local_seed(5)
  arms <- mixed_arms(2)[c(1, 3)]
  fit <- sanov(model_lognormal(~ factor(study), ~ factor(study)), arms)
  each <- sanov_each(model_lognormal(), arms)
  expect_lt(max(abs(predict(fit)$estimate - each$estimate) / each$std.error), 0.08)
  expect_equal(predict(fit)$std.error, each$std.error, tolerance = 0.06)
})

test_that("neither the data's units, a covariate's, nor the threads change a fit", {
  fit_of <- function(unit, threads = 2) {
    withr::local_seed(6)
    studies <- transform(
      normal_studies(10, 1), mean = unit * mean, sd = unit * 2, dose = 1:10 / unit
    )
    table <- suppressMessages(reported_summary(studies))
    sanov(model_normal(~ dose + (1 | study)), table, control = sanov_control(threads))
  }
  fit <- fit_of(1)
  expect_identical(coef(fit_of(1, 1)), coef(fit))
  expect_lt(
    max(abs(coef(fit_of(1e6)) / 1e6^c(1, 2, 1, 1) - coef(fit)) / sqrt(diag(vcov(fit)))), 0.08
  )
})

test_that("a user's density, a chain and a finite range take formulas", {
  withr::local_seed(7)
  rows <- data.frame(x = rep(0:3, 50))
  rows$y <- rnorm(200, 1000 + 30 * rows$x, 20)
  own <- model_iid(
    function(x, centre, spread) dnorm(x, centre, spread, log = TRUE),
    list(centre = ~x, spread = continuous(5, 60)), seq(850, 1250, 2)
  )
  rows$y <- 2 * round(rows$y / 2)
  reference <- coef(summary(lm(y ~ x, rows)))
  fit <- sanov(own, sketch(rows, by = "x"))
  expect_lt(max(abs(coef(fit)[1:2] - reference[, 1]) / reference[, 2]), 0.15)

  chain <- model_markov(function(from, to, stay) stay * (from == to), list(stay = ~site), 1:2)
  steps <- data.frame(
    site = rep(c("a", "b"), each = 401), state = cumsum(rbinom(802, 1, 0.3)) %% 2 + 1
  )
  fit <- sanov(chain, sketch(steps, changes_statistic(), by = "site"))
  stays <- tapply(steps$state, steps$site, function(x) qlogis(mean(diff(x) == 0)))
  expect_lt(max(abs(predict(fit)$estimate - stays)), 0.02)
})

test_that("a fit has its terms' names and every method that makes sense", {
  withr::local_seed(8)
  arms <- mixed_arms()
  fit <- sanov(model_lognormal(meanlog = ~ arm + (arm | study)), arms)
  terms <- c(
    "meanlog.(Intercept)", "meanlog.armtreated", "sdlog", "meanlog.sd_study.(Intercept)",
    "meanlog.sd_study.armtreated", "meanlog.cor_study.(Intercept).armtreated"
  )
  expect_named(coef(fit), terms)
  expect_true(confint(fit)[2, 1] < 0.4 && 0.4 < confint(fit)[2, 2])
  expect_output(
    print(fit), "meanlog ~ arm \\+ \\(arm \\| study\\).*16 groups, and 8 levels of study"
  )
  ratio <- summary(fit, function(meanlog.armtreated) exp(meanlog.armtreated))$estimates # nolint
  expect_equal(ratio$median[[7]], exp(ratio$median[[2]]), tolerance = 1e-6)
  expect_identical(nobs(fit), 800)

  new <- predict(fit, data.frame(arm = "control", study = c(1, 99, NA)), derive = "median")
  expect_equal(new$estimate[c(2, 4, 6)], exp(new$estimate[c(1, 3, 5)]), tolerance = 1e-4)
  expect_equal(new$estimate[[1]], predict(fit)$estimate[[1]])
  expect_gt(min(new$std.error[c(3, 5)]), 2 * new$std.error[[1]])
  expect_sanov_error(predict(fit, data.frame(arm = "other")), "new level")
  simulated <- simulate(fit, 2, seed = 1)
  expect_equal(unname(coef(lm(log(sim_1) ~ arm, simulated))), c(2, 0.4), tolerance = 0.2)
  expect_identical(nobs(update(fit, arms[1:2], model = model_lognormal(~arm))), 900)
  expect_draws(plot(fit))
  expect_draws(plot(fit, type = "forest", parameters = "mean"))
  expect_sanov_error(misfit(fit), "no test of fit")
  expect_sanov_error(compare_fits(fit, fit), "no evidence")
  skip_if_not_installed("posterior")
  skip_if_not_installed("generics")
  expect_identical(generics::tidy(fit)$term, terms)
  expect_lt(generics::glance(fit)$rhat, 1.01)
  expect_identical(dim(posterior::as_draws_array(fit, ndraws = 400)), c(100L, 4L, 6L))
})

test_that("a regression that cannot be fitted says why", {
  withr::local_seed(9)
  rows <- data.frame(y = c(rbinom(60, 1, 0.5), rep(0, 30)), site = rep(c("a", "b", "c"), each = 30))
  rows$twice <- 2 * (rows$site == "b")
  table <- sketch(rows, by = c("site", "twice"))
  fit_of <- function(formula, data = table, ...) sanov(model_binomial(1, formula), data, ...)
  expect_sanov_error(fit_of(~site), "prob.sitec unbounded.*separation")
  expect_sanov_error(fit_of(~ site + twice), "twice is collinear")
  expect_sanov_error(fit_of(~ (1 | site), table[1]), "single level")
  expect_sanov_error(fit_of(~site, table[1]), "one value")
  expect_sanov_error(fit_of(~ (1 | site) + (1 | twice)), "one grouping factor")
  expect_sanov_error(fit_of(~age), "age.*not among the keys")
  expect_sanov_error(fit_of(~ log(twice)), "finite value for each group")
  expect_sanov_error(fit_of(~site, table[[1]]), "table of sketches")
  expect_sanov_error(fit_of(y ~ site), "nothing on its left")
  expect_sanov_error(sanov(model_normal(~site, 1:3), table), "grid")
  expect_sanov_error(sanov_each(model_poisson(~site), table), "cannot follow formulas")
  expect_length(coef(fit_of(~ (1 | site))), 2)
})
