logistic_density <- function(x, a, b) dbinom(x$y, 1, plogis(a + b * x$dose), log = TRUE)

# Most doses are low.
trial_data <- function() {
  data.frame(y = rep(0:1, each = 4), dose = 0:3)[rep(1:8, c(44, 12, 4, 1, 16, 12, 6, 5)), ]
}

trial_model <- function(log_density = logistic_density, ..., uniform = NULL) {
  parameters <- list(a = -4:0 / 2, b = 0:4 / 2, ...)
  model_iid(log_density, parameters, list(y = 0:1, dose = 0:3), uniform)
}

score_statistic <- function() statistic(function(x) cbind(x$y, x$y * x$dose))

exact_posterior <- function(model, data) {
  from_log_weights(unname(apply(as.data.frame(model), 1, function(theta) {
    sum(do.call(model$log_density, c(list(data), theta)))
  })))
}

test_that("a sketch that leaves open the law of a covariate is refused", {
  model <- trial_model()
  data <- trial_data()
  dose <- statistic(function(x) factor(x$dose))
  open <- list(
    sketch(data, score_statistic()),
    sketch(data, c(score_statistic(), statistic(function(x) cbind(x$dose, x$dose^2)))),
    sketch(data, c(score_statistic(), dose))[1:4],
    sketch(data, statistic_log_ratios(model, data.frame(a = -1, b = 0:2))),
    sketch(rbind(data, NA), statistic_type(model), missing = "worst_case"),
    list(data, sketch(data, score_statistic()))
  )
  for (known in open) {
    expect_sanov_error(sanov(model, known), "no distribution for dose.*uniform = \"dose\"")
  }
  expect_sanov_error(divergence(model, open[[1]]), "no distribution for dose")
})

test_that("the law of a covariate is not needed once its shares are known", {
  model <- trial_model()
  data <- trial_data()
  statistics <- list(
    statistic_type(model), statistic(function(x) paste(x$y, x$dose)),
    c(score_statistic(), statistic(function(x) factor(x$dose))),
    c(score_statistic(), statistic(function(x) outer(x$dose, 1:3, `^`))),
    statistic_design(model, 10)
  )
  for (known in c(list(data), lapply(statistics, sketch, x = data))) {
    expect_lt(total_variation(posterior_of(model, known), exact_posterior(model, data)), 1e-6)
  }
  expect_equal(posterior_of(model, sketch(NULL, score_statistic())), rep(1 / 25, 25))
  # These shares are not sufficient, but they hold those of the doses.
  partial <- sketch(data, c(statistic(function(x) x$y), statistic(function(x) factor(x$dose))))
  skewed <- trial_model(function(x, a, b) logistic_density(x, a, b) - x$dose)
  expect_equal(posterior_of(model, partial), posterior_of(skewed, partial), tolerance = 1e-6)
})

test_that("a law that is written or declared is used", {
  known <- sketch(trial_data(), score_statistic())
  written <- trial_model(function(x, a, b) {
    logistic_density(x, a, b) + log(c(60, 24, 10, 6))[x$dose + 1]
  })
  cells <- expand.grid(y = 0:1, dose = 0:3)
  joint <- apply(as.data.frame(written), 1, function(theta) {
    dbinom(cells$y, 1, plogis(theta[1] + theta[2] * cells$dose)) * rep(c(60, 24, 10, 6), each = 2)
  })
  tabled <- model_table(joint / 100, as.data.frame(written), cells)
  expect_equal(posterior_of(written, known), posterior_of(tabled, known))
  # This law is uniform where `decay` is 0.
  decaying <- function(x, a, b, decay) logistic_density(x, a, b) - decay * x$dose
  tilted <- trial_model(decaying, decay = 0:1)
  declared <- trial_model(uniform = "dose")
  expect_equal(divergence(declared, known), divergence(tilted, known)[1:25])
  expect_sanov_error(trial_model(uniform = "age"), "`uniform` .* \"age\".*\"y\", \"dose\"")
  expect_sanov_error(trial_model(uniform = TRUE), "`uniform` must be names")
})

test_that("a conditional density is recognised on any kind of support", {
  line <- continuous(-Inf, Inf)
  mean_of <- function(x, a, b) a + b * x$dose
  normal <- function(x, a, b) dnorm(x$y, mean_of(x, a, b), log = TRUE)
  poisson <- function(x, a, b) dpois(x$y, exp(mean_of(x, a, b)), log = TRUE)
  laplace <- function(x, a, b) -abs(x$y - 1e4 - mean_of(x, a, b)) / (1 + x$dose) - log1p(x$dose)
  gamma <- function(x, a, b) dgamma(x$y, 0.6, exp(-mean_of(x, a, b)), log = TRUE)
  beta <- function(x, a, b) dbeta(x$y, 2, 2 + exp(mean_of(x, a, b)), log = TRUE)
  cases <- list(
    list(logistic_density, 0:1, continuous(0, 3)), list(logistic_density, 0:1, whole_numbers(0, 3)),
    list(normal, line, 0:3), list(normal, line, continuous(0, 3)),
    list(normal, seq(-12, 12, by = 0.5), 0:3),
    list(poisson, 0:30, 0:3), list(poisson, whole_numbers(), continuous(0, 3)),
    list(laplace, line, 0:3), list(gamma, continuous(0, Inf), 0:3),
    list(beta, continuous(0, 1), 0:3)
  )
  known <- reported(score_statistic(), 50, c(0.5, 1))
  for (case in cases) {
    parameters <- list(a = continuous(-3, 3), b = continuous(-2, 2))
    support <- list(y = case[[2]], dose = case[[3]])
    model <- model_iid(case[[1]], parameters, support)
    expect_sanov_error(sanov(model, known), "no distribution for dose,")
    joint <- model_iid(function(x, a, b) case[[1]](x, a, b) - x$dose / 100, parameters, support)
    expect_no_error(check_laws_written(joint, list(known)))
  }
})

test_that("each covariate without a law is named", {
  density <- function(x, a, b) dbinom(x$y, 1, plogis(a * x$sex + b * x$dose - 1), log = TRUE)
  parameters <- list(a = 0:2, b = 0:2)
  support <- list(y = 0:1, sex = 0:1, dose = 0:3)
  known <- reported(score_statistic(), 50, c(0.5, 1))
  fit <- function(...) sanov(model_iid(...), known)
  expect_sanov_error(fit(density, parameters, support), "for sex and dose,")
  expect_sanov_error(fit(density, parameters, support, uniform = "sex"), "for dose,")
  with_doses <- function(x, a, b) density(x, a, b) - x$dose
  expect_sanov_error(fit(with_doses, parameters, support), "for sex,")
  uneven <- subset(expand.grid(support), sex <= dose)
  expect_sanov_error(fit(density, parameters, uneven), "for sex and dose,")
})

test_that("a sufficient statistic needs no law for the covariate", {
  model <- model_iid(
    function(x, b) -(x$y - b * x$dose)^2 / 2, list(b = 0:8 / 4),
    list(y = continuous(-Inf, Inf), dose = continuous(0, 3))
  )
  data <- data.frame(dose = qbeta(ppoints(30), 1, 3) * 3, y = sin(1:30))
  data$y <- data$y + data$dose
  known <- sketch(data, statistic(function(x) cbind(x$y * x$dose, x$dose^2)))
  expect_lt(total_variation(posterior_of(model, known), exact_posterior(model, data)), 1e-3)
  expect_sanov_error(sanov(model, known[1]), "no distribution for dose")
})

test_that("a symmetric joint density is not taken for a conditional one", {
  spins <- list(left = c(-1, 1), right = c(-1, 1))
  known <- reported(statistic(function(x) x$left + x$right > 0), 40, 0.4)
  coupling <- list(coupling = -4:4 / 4)
  joint <- model_iid(function(x, coupling) coupling * x$left * x$right, coupling, spins)
  expected <- dbinom(16, 40, plogis(2 * coupling$coupling) / 2)
  expect_equal(posterior_of(joint, known), prop.table(expected))
  conditional <- function(x, coupling) plogis(2 * coupling * x$left * x$right, log.p = TRUE)
  expect_sanov_error(sanov(model_iid(conditional, coupling, spins), known), "no distribution")
  declared <- model_iid(conditional, coupling, spins, uniform = "right")
  expect_equal(posterior_of(declared, known), prop.table(expected))
})

test_that("a margin that is uniform only by chance is not taken for one with no law", {
  support <- list(y = c(FALSE, TRUE), sex = c("f", "m"))
  known <- reported(statistic(function(x) x$y), 40, 0.25)
  # The response is uniform wherever 2 a + b is 0.
  conditional <- function(x, a, b) dbinom(x$y, 1, plogis(a + b * (x$sex == "m")), log = TRUE)
  model <- model_iid(conditional, list(a = -2:2, b = -2:2), support)
  expect_sanov_error(sanov(model, known), "no distribution for sex,")
  joint <- model_iid(function(x, a, b) (a + b) * (x$sex == "m") + a * x$y, model$grid, support)
  expect_equal(posterior_of(joint, known), prop.table(dbinom(10, 40, plogis(model$grid$a))))
})
