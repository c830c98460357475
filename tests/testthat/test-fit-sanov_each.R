each_studies <- function() {
  reported_summary(data.frame(
    study = c("A", "B", "C"), n = c(40, 25, 60), mean = c(1, 2, 4), sd = c(2, 3, 2.5)
  ))
}

test_that("each study is fitted alone", {
  model <- model_normal(sd = 2)
  each <- sanov_each(model, each_studies(), level = 0.9)
  expect_named(each, c(
    "study", "n", "term", "estimate", "std.error", "conf.low", "conf.high", "yi", "vi",
    "divergence", "note"
  ))
  expect_identical(each$study, c("A", "B", "C"))
  expect_equal(each$estimate, c(1, 2, 4), tolerance = 1e-5)
  expect_equal(each$vi, 4 / each$n, tolerance = 1e-4)
  expect_equal(each$conf.high[2], confint(sanov(model, each_studies()$B), level = 0.9)[[2]])
  expect_identical(each$note[1], "")
  expect_identical(sanov_each(model, each_studies()$A)$study, "1")
  expect_equal(sanov_each(model, list(rep(1:3, 9), each_studies()))$n, c(27, 125))
})

test_that("priors and derived quantities reach every study", {
  each <- sanov_each(
    model_normal(sd = 2), each_studies(),
    prior = function(mean) dnorm(mean), derive = function(mean) list(double = 2 * mean)
  )
  shrunk <- c(1, 2, 4) * c(40, 25, 60) / (c(40, 25, 60) + 4)
  expect_identical(each$term, rep(c("mean", "double"), 3))
  expect_equal(each$estimate, as.vector(rbind(shrunk, 2 * shrunk)), tolerance = 1e-5)
})

test_that("metafor's common effect from the table is the pooled fit", {
  skip_if_not_installed("metafor")
  model <- model_normal(sd = 2)
  common <- metafor::rma(yi, vi, data = sanov_each(model, each_studies()), method = "FE")
  pooled <- sanov(model, each_studies())
  expect_equal(coef(common)[[1]], coef(pooled)[[1]], tolerance = 1e-4)
  expect_equal(common$se^2, vcov(pooled)[[1]], tolerance = 1e-4)
})

test_that("a study that fails gets NA and the reason, unless all do", {
  model <- model_poisson(1:5)
  studies <- list(fine = reported_summary(9, 2), odd = reported_summary(9, -2))
  each <- sanov_each(model, studies)
  expect_identical(is.na(each$yi), c(FALSE, TRUE))
  expect_identical(each$n, c(9, 9))
  expect_match(each$note[2], "mean = -2")
  expect_sanov_error(sanov_each(model, studies[2]), "study 1 \\(\"odd\"\\).*mean = -2")
  expect_sanov_error(sanov_each(model, data.frame(n = 9, mean = 2)), "reported_summary")
  expect_match(sanov_each(model, list(studies$fine, 1.5))$note[2], "1.5")
  expect_sanov_error(sanov_each(model_binomial(4, 0.5), studies[1]), "no numeric parameter")
})

mixed_studies <- function() {
  five <- function(x) {
    q <- unname(quantile(x))
    reported_summary(length(x), min = q[1], q1 = q[2], median = q[3], q3 = q[4], max = q[5])
  }
  bands <- statistic_bins(c(0, 2, 4, 6, 9, 13, Inf), right = TRUE)
  x <- qlnorm(ppoints(200), 1.6, 0.6)
  list(
    five = five(x), outlier = five(c(x, 5000)), bands = sketch(x, bands),
    humps = sketch(c(x / 4, x + 9), bands), median = reported_summary(9, median = 4),
    moments = reported_summary(50, mean = 6, sd = 3), far = five(100 * x), raw = x[1:20 * 9],
    pooled = list(five(x), five(2 * x)), empty = sketch(NULL, bands),
    own = sketch(x, statistic(function(x) cbind(sqrt(x), 1 / (1 + x))))
  )
}

test_that("every row is what the study's own fit and summary give, notes included", {
  model <- model_lognormal(continuous(-2, 5), continuous(0.1, 3))
  studies <- mixed_studies()
  for (prior in list(NULL, function(sdlog) dexp(sdlog))) {
    each <- sanov_each(model, studies, prior, level = 0.8)
    alone <- lapply(studies, function(data) summary(sanov(model, data, prior), level = 0.8))
    estimates <- do.call(rbind, lapply(alone, `[[`, "estimates"))
    expect_identical(each$study, rep(names(studies), each = 2))
    expect_identical(each$term, estimates$parameter)
    expect_equal(
      unname(as.list(each[c("estimate", "conf.low", "conf.high")])),
      unname(as.list(estimates[c("median", "lower", "upper")]))
    )
    expect_equal(each$std.error, unlist(lapply(alone, function(x) x$stable$spread), FALSE, FALSE))
    first <- each[each$term == "meanlog", ]
    expect_equal(first$divergence, unname(vapply(alone, `[[`, 0, "divergence")))
    notes <- vapply(alone, function(summary) paste(summary$notes, collapse = " "), "")
    expect_identical(first$note, unname(notes))
  }
  expect_match(notes[c("outlier", "humps")], "misfits")
  expect_match(notes[["far"]], "upper edge")
  expect_match(notes[["pooled"]], "disagree")
})

test_that("the number of threads changes no digit of any study", {
  model <- model_lognormal(continuous(-2, 5), continuous(0.1, 3))
  on_threads <- function(threads) {
    sanov_each(model, rep(mixed_studies(), 3), control = sanov_control(threads = threads))
  }
  expect_identical(on_threads(2), on_threads(1))
})

test_that("a failure is laid to its own study, on any thread", {
  model <- model_normal(continuous(-5, 5), 1, support = continuous(0, Inf))
  fine <- rep(list(reported_summary(20, median = 1)), 30)
  impossible <- reported(statistic_moments(1), 20, -1)
  each <- sanov_each(model, c(fine, list(impossible), fine))
  expect_identical(which(is.na(each$estimate)), 31L)
  expect_match(each$note[31], "can explain")
  refused <- reported_summary(20, median = -1)
  expect_match(sanov_each(model, c(fine, list(refused), fine))$note[31], "median = -1")
})

test_that("a grid's quantiles are interpolated, and an event has its probability", {
  grid <- model_normal(seq(-3.03, 7, by = 0.1), 2)
  each <- sanov_each(grid, each_studies(), derive = function(mean) list(high = mean > 2.02))
  means <- each[each$term == "mean", ]
  expect_equal(means$estimate, c(1, 2, 4), tolerance = 1e-3)
  expect_equal(means$std.error, 2 / sqrt(means$n), tolerance = 0.01)
  expect_equal(each$estimate[4], pnorm(-0.02 / 0.4), tolerance = 1e-3)
})

test_that("widening a range that the data have ruled out hardly moves an estimate", {
  arm <- list(reported_summary(11, mean = 57, sd = 36.8))
  rows <- lapply(c(3, 10, 30), function(widest) {
    model <- model_lognormal(continuous(-5, 10), continuous(0.01, widest))
    sanov_each(model, arm, derive = "mean")[3, c("yi", "std.error", "conf.low", "conf.high")]
  })
  for (row in rows) {
    expect_equal(unlist(row[1:2] / rows[[1]][1:2]), c(yi = 1, std.error = 1), tolerance = 0.05)
    expect_true(row$conf.low < row$yi && row$yi < row$conf.high)
  }
})

test_that("named quantities in the core are those of each study's own fit", {
  studies <- mixed_studies()[c("five", "bands", "moments")]
  each <- sanov_each(model_gamma(), studies, derive = c("mean", "q95", "gini"))
  alone <- do.call(rbind, lapply(studies, function(data) {
    summary(sanov(model_gamma(), data), derive = c("mean", "q95", "gini"))$estimates
  }))
  expect_identical(each$term, alone$parameter)
  expect_lt(max(abs(each$estimate - alone$median) / each$std.error), 0.02)
  expect_lt(max(abs(each$conf.high - alone$upper) / each$std.error), 0.06)
})

test_that("a table's keys come with its rows, and give way to the result's own columns", {
  table <- data.frame(arm = factor(c("a", "b")), note = 1:2, n = 20, mean = 1:2, sd = 1)
  each <- sanov_each(model_normal(), suppressMessages(reported_summary(table)), derive = "mean")
  expect_identical(names(each)[1:4], c("study", "arm", "note_1", "n"))
  expect_identical(each$arm, rep(table$arm, each = 2))
  expect_identical(each$term, rep(c("sd", "mean"), 2))
})

test_that("the result prints its main columns, and says what it leaves out", {
  each <- sanov_each(model_normal(), reported_summary(rep(20, 40), mean = 1:40, sd = 1:40))
  each$note[c(3, 70)] <- "A note."
  lines <- capture.output(print(each))
  expect_match(lines[[1]], "study +n +term +estimate +std.error +conf.low +conf.high$")
  expect_identical(lines[-(1:21)], c(
    "and 60 more: see as.data.frame()", "Other columns: yi, vi, divergence, note",
    "Rows with a note: 2. Read the column `note`."
  ))
  expect_length(capture.output(print(each[1:2, ])), 4L)
  expect_identical(capture.output(each["yi"]), capture.output(as.data.frame(each)["yi"]))
})
