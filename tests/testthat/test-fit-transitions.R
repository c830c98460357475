weather <- c("dry", "dry", "wet", "dry", "dry", "dry", "wet", "wet", "dry", "dry")

test_that("counted transitions give the Dirichlet, in whatever form they come", {
  model <- model_transitions(c("dry", "wet"), concentration = 0.5)
  fit <- sanov(model, weather)
  own <- c("dry->dry" = 4, "dry->wet" = 2, "wet->dry" = 2, "wet->wet" = 1) + 0.5
  others <- own[c(2, 1, 4, 3)]
  expect_equal(coef(fit), own / (own + others))
  expect_equal(unname(confint(fit, level = 0.9)[, 1]), unname(qbeta(0.05, own, others)))
  expect_equal(diag(vcov(fit)), own * others / (own + others)^2 / (own + others + 1))
  expect_equal(unname(rowSums(vcov(fit))), double(4))
  expect_equal(summary(fit)$estimates$sd, unname(sqrt(diag(vcov(fit)))))
  expect_identical(nobs(fit), 9)

  type <- statistic_type(model)
  forms <- list(
    factor(weather), list(weather[1:4], weather[4:10]), c(weather[1:4], NA, weather[4:10]),
    sketch(weather, type), reported_counts(table(from = weather[-10], to = weather[-1])),
    list(sketch(weather[1:4], type), weather[4:10]), data.frame(weather)
  )
  for (data in forms) {
    expect_equal(coef(sanov(model, data)), coef(fit))
    expect_equal(coef(sanov(model_transitions(concentration = 0.5), data)), coef(fit))
  }
  expect_equal(coef(update(sanov(model, weather[1:4]), weather[5:10])), coef(fit))
  expect_equal(unname(coef(sanov(model, sketch(NULL, type)))), rep(0.5, 4))
})

test_that("the posterior and the evidence are those of the same model written by hand", {
  by_hand <- weather_by_hand()
  fits <- list(free = sanov(model_transitions(), weather), by_hand = sanov(by_hand, weather))
  expect_equal(compare_fits(fits)$posterior, c(0.5, 0.5), tolerance = 1e-3)
  expect_equal(predict(fits$free), predict(fits$by_hand), tolerance = 1e-3)
  expect_equal(predict(fits$free, steps = 3), predict(fits$by_hand, steps = 3), tolerance = 0.02)
  shares <- lapply(fits, function(fit) tail(summary(fit, "stationary")$estimates[-1], 1))
  expect_equal(unlist(shares$free), unlist(shares$by_hand), tolerance = 0.03)
})

test_that("an absorbing state stays, and absorption has its beta distribution", {
  model <- model_transitions(c("on", "won", "lost"), rbind(1, c(0, 1, 0), c(0, 0, 1)))
  games <- c(rep(list(c("on", "on", "won")), 7), rep(list(c("on", "lost")), 2))
  estimates <- summary(sanov(model, games), derive = "absorption")$estimates
  row <- function(name) unlist(estimates[estimates$parameter == name, -1], use.names = FALSE)
  expect_identical(row("won->won"), c(1, 0, 1, 1, 1))
  expect_equal(row("absorption.on->won")[3:5], qbeta(c(0.5, 0.025, 0.975), 8, 3), tolerance = 0.02)
  expect_error(sanov(model, c("won", "on")), "won -> on", class = "sanov_error")
})

test_that("a tiny concentration gives its quantiles, but no long run that has underflowed", {
  fit <- sanov(model_transitions(1:3, concentration = 1e-4), c(1, 1, 1))
  expect_silent(ends <- confint(fit))
  expect_equal(unname(ends[c("1->1", "1->2", "2->1"), ]), rbind(c(1, 1), 0, 0:1))
  expect_error(summary(fit, "stationary"), "too rare", class = "sanov_error")
})

test_that("methods use no random numbers but those of simulate()", {
  fit <- sanov(model_transitions(), weather)
  withr::local_seed(1)
  state <- globalenv()$.Random.seed
  expect_identical(summary(fit, "stationary"), summary(fit, "stationary"))
  expect_identical(nrow(predict(fit, interval = "credible", steps = 1:2)), 8L)
  expect_identical(globalenv()$.Random.seed, state)
  drawn <- attr(simulate(fit, 500, n = 1), "parameters")
  expect_gt(ks.test(drawn[["dry->wet"]], pbeta, 3, 5)$p.value, 0.001)
})

test_that("a fit prints, tidies and draws", {
  fit <- sanov(model_transitions(c("dry", "wet", "snow")), weather)
  expect_output(print(fit), "closed form.*dry->wet.*outweighs.*\"snow\"")
  expect_identical(as.data.frame(fit)$to[1:3], c("dry", "wet", "snow"))
  expect_identical(dim(quantile(fit, 0.5)), c(9L, 1L))
  spell <- summary(fit, function(...) list(spell = 1 / (1 - list(...)$`dry->dry`)), ndraws = 2e4)
  expect_equal(tail(spell$estimates$mean, 1), 8 / 3, tolerance = 0.03)
  expect_output(print(sanov(model_transitions(), 1:30)), "860 smaller entries")
  expect_error(sanov(model_transitions(), weather, prior = 1), "concentration")
  expect_error(sanov(model_transitions(), character()), "not known yet", class = "sanov_error")
  skip_if_not_installed("generics")
  skip_if_not_installed("posterior")
  expect_identical(tail(generics::tidy(fit, derive = "stationary")$term, 1), "stationary.snow")
  expect_identical(generics::glance(fit)$nobs, 9)
  expect_identical(dim(posterior::as_draws_matrix(fit, 50, derive = "stationary")), c(50L, 12L))
})

test_that("the heat map has each entry's own label, on a log scale", {
  states <- c("a^2", "b[1]", "c d")
  counts <- rbind(c(9997, 0, 0), c(10, 20, 67), c(0, 0, 5))
  model <- model_transitions(states, rbind(1, 1, c(0, 0, 1)))
  fit <- sanov(model, reported_counts(structure(counts, dimnames = list(states, states))))
  plot <- ggplot2::autoplot(fit)
  tiles <- plot$layers[[2]]$data
  expect_equal(tiles$value, log10(predict(fit)[cbind(tiles$from, tiles$to)]))
  expect_equal(as.numeric(sub("\n.*", "", tiles$label)), 10^tiles$value)
  expect_identical(x_axis_labels(plot)[[1]], states)
  expect_draws(plot(fit, again = fit))
  expect_draws(plot(sanov(model_transitions(), 1:30)))
  expect_draws(plot(fit, parameters = 4:5))
  expect_draws(plot(fit, type = "predictive"))
  expect_error(plot(fit, type = "divergence"), "too many", class = "sanov_error")
})

test_that("holson's rows give markovchain's counts", {
  skip_if_not_installed("markovchain")
  rows <- get(data("holson", package = "markovchain", envir = environment()))[-1]
  counts <- table(unlist(rows[-ncol(rows)]), unlist(rows[-1])) + 1
  expect_equal(c(predict(sanov(model_transitions(), rows, wide = TRUE))), c(proportions(counts, 1)))
})
