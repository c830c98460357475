# What a release wrote or saved must open whole and work. The fixtures, and the values that each
# release gave for them, come from tools/make-fixtures.R. What is stored must come back exactly, and
# what is worked out afresh must agree to the accuracy of that release.

expect_same_sketch <- function(sketch, case, tolerance) {
  expect_identical(sketch_contents(sketch), case$contents)
  expect_output(print(sketch), "<sanov sketch>")
  results <- sketch_results(sketch, case)
  expect_equal(results$updated, case$results$updated, tolerance = 1e-10)
  expect_equal(results$merged, case$results$merged, tolerance = 1e-12)
  expect_lt(total_variation(results$posterior, case$results$posterior), tolerance)
}

# Locations are compared in units of the posterior's standard deviations.
expect_same_estimates <- function(actual, expected, case) {
  expect_identical(attributes(actual), attributes(expected))
  expect_lt(max(abs(actual - expected) / sqrt(diag(case$results$vcov))), case$error)
}

expect_same_fit <- function(fit, case) {
  results <- fit_results(fit, case)
  expected <- case$results
  expect_identical(results$nobs, expected$nobs)
  expect_same_estimates(results$coef, expected$coef, case)
  # The tails hold fewer nodes than the middle.
  tails <- utils::modifyList(case, list(error = 3 * case$error))
  expect_same_estimates(results$quantile, expected$quantile, tails)
  expect_same_estimates(unname(results$confint), unname(expected$confint), tails)
  spread <- sqrt(diag(expected$vcov))
  expect_lt(max(abs(results$vcov - expected$vcov) / outer(spread, spread)), 2 * case$error)
  expect_equal(results$predict, expected$predict, tolerance = case$error)
  if (anyNA(expected$misfit$p.value)) {
    # Counts that were too small for that release's test may be pooled, but are as far as they were.
    deviance <- 2 * results$nobs * misfit(fit)$divergence
    expect_equal(deviance, unname(expected$misfit$statistic), tolerance = case$error)
  } else {
    expect_equal(results$misfit, expected$misfit, tolerance = case$error)
  }
  shared <- c("nobs", "log_evidence")
  expect_equal(results$glance[shared], expected$glance[shared], tolerance = case$error)
}

folders <- list.dirs(test_path("fixtures"), recursive = FALSE)
stored <- function(name) readRDS(file.path(folder, paste0(name, ".rds")))
is_first_release <- function() basename(folder) == "0.1.0"

# Version 0.1.0 gave -7.32 for this chain. A million simulated paths between its ends give -6.41.
stored_fit <- function(name) {
  case <- stored(name)
  if (is_first_release() && name == "fit-autoregression") {
    case$results$glance$log_evidence <- -6.41
  }
  case
}

# Version 0.1.0 took the likelihood to be flat inside an interval. So these must give the posterior
# of the same figures typed afresh, which test-intervals.R checks against theory.
stored_sketches <- function() {
  cases <- stored("sketches")
  retyped <- list(
    reported_bounds = reported(statistic_moments(1), 40, lower = 2.8, upper = 3.3),
    summary_rounded = reported_summary(n = 40, mean = 3.1, sd = 1.8, digits = 1),
    summary_mixed = reported_summary(n = 41, mean = 3.1, median = 2.6, digits = 1)
  )
  for (name in if (is_first_release()) names(retyped)) {
    cases[[name]]$results$posterior <- posterior_of(cases[[name]]$model, retyped[[name]])
  }
  cases
}

about <- function(what, name) paste("the", what, name, "of version", basename(folder), "works")

for (folder in folders) {
  sketches <- stored_sketches()
  for (name in names(sketches)) {
    case <- sketches[[name]]
    test_that(about("saved sketch", name), {
      expect_same_sketch(case$sketch, case, 2e-3)
    })
    test_that(about("sketch file", name), {
      supplied <- switch(name,
        ratios_density = , chain_bounded = case$sketch$statistic,
        reported_chain = stored_functions()$function_chain,
        stored_functions()[[name]]
      )
      sketch <- read_sketch(file.path(folder, paste0(name, ".json")), supplied)
      expect_same_sketch(sketch, case, 2e-3)
      if (case$merges) {
        expect_equal(sketch_contents(merge(sketch, case$sketch)), case$results$merged)
      }
      path <- withr::local_tempfile()
      write_sketch(sketch, path)
      expect_identical(sketch_contents(read_sketch(path, supplied)), case$contents)
    })
  }
}

for (folder in folders) {
  statistics <- stored("statistics")
  for (name in names(statistics)) {
    test_that(about("saved statistic", name), {
      case <- statistics[[name]]
      expect_output(print(case$statistic), "<sanov statistic>")
      sketch <- sketch(case$x, case$statistic)
      expect_equal(sketch_contents(sketch), case$contents, tolerance = 1e-10)
    })
  }

  models <- stored("models")
  for (name in names(models)) {
    test_that(about("saved model", name), {
      case <- models[[name]]
      expect_output(print(case$model), "<sanov model>")
      expect_identical(as.data.frame(case$model), case$grid)
      expect_lt(total_variation(posterior_of(case$model, case$x), case$posterior), 1e-4)
      at <- case$grid[1L, , drop = FALSE]
      simulated <- simulate(case$model, seed = 1, n = 6, at = at)[[1L]]
      expect_identical(nobs(sanov(case$model, simulated)), 6)
    })
  }

  for (name in sub("[.]rds$", "", list.files(folder, "^fit-"))) {
    test_that(about("saved", name), {
      skip_if_not_installed("generics")
      case <- stored_fit(name)
      fit <- case$fit
      expect_same_fit(fit, case)
      expect_output(print(fit), "<sanov.fit>")
      expect_output(print(summary(fit)), names(case$results$coef)[[1L]])
      expect_identical(generics::tidy(fit)$term, names(case$results$coef))
      expect_equal(sum(as.data.frame(fit)$posterior), 1)
      expect_named(simulate(fit, nsim = 2, seed = 1, n = 6), c("sim_1", "sim_2"))
      expect_draws(plot(fit))
    })
    test_that(about("refitted", name), {
      skip_if_not_installed("generics")
      withr::local_seed(1)
      case <- stored_fit(name)
      expect_same_fit(update(case$fit, control = sanov_control(threads = 1)), case)
      if (!is.null(case$more)) {
        expect_same_estimates(coef(update(case$fit, case$more)), case$updated, case)
      }
    })
  }
}
