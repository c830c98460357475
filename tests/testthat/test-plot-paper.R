# `paper_curves.csv` holds the answers of a general convex solver on the package's two samples.
curves <- utils::read.csv(test_path("paper_curves.csv"))

expect_curve <- function(actual, expected) {
  known <- !is.na(expected)
  expect_true(all(is.finite(actual)))
  expect_lt(max(abs(actual - expected)[known] / pmax(1, expected[known])), 1e-6)
}

# Weak duality: for any positive v, no flow from `start` to `finish` in n steps has a divergence
# below log(v[finish] / v[start]) / n - log(max(p v / v)). The resolvent of p gives the best v.
least_path_divergence <- function(p, start, finish, n) {
  bound <- function(log_gap) {
    v <- abs(solve((1 + exp(log_gap)) * diag(nrow(p)) - p, seq_len(nrow(p)) == finish, tol = 0))
    log(v[[finish]] / v[[start]]) / n - log(max(p %*% v / v))
  }
  stats::optimize(bound, c(-20, 0), maximum = TRUE)$objective
}

for (name in unique(curves$example)) {
  test_that(paste("every curve of", name, "matches the reference at every value"), {
    expected <- curves[curves$example == name, ]
    example <- paper_example(name)
    exact <- as.data.frame(example$exact)
    compressed <- as.data.frame(example$compressed)
    expect_equal(exact[[1]], expected$theta)
    expect_curve(exact$divergence, expected$full)
    expect_curve(compressed$divergence, expected$equal)
    expect_equal(compressed$posterior, from_log_weights(-100 * expected$equal), tolerance = 1e-4)

    means <- as.data.frame(sketch(example$data, example$statistic))$lower
    known <- function(...) divergence(example$model, reported(example$statistic, n = 100, ...))
    if (startsWith(name, "cauchy")) {
      expect_curve(known(lower = means), expected$at_least)
    } else {
      ends <- list(starts = example$data[1], finishes = example$data[101])
      # At the smallest scales the general solver's answers are up to 1e-5 below this proven bound.
      states <- match(example$data[c(1, 101)], support_points(example$model))
      least <- vapply(predict(example$model), least_path_divergence, 0, states[1], states[2], 100)
      expect_lt(max(least - expected$at_least, na.rm = TRUE), 1e-5)
      expect_curve(known(lower = means, ends = ends), pmax(expected$at_least, least))
      expect_curve(known(value = means, ends = 0), expected$theorem_4)
    }
  })
}

test_that("an example takes the user's data", {
  x <- seq(-20, 20, length.out = 50)[c(20, 22, 22, 25, 40)]
  example <- paper_example("cauchy_scale", x)
  expect_named(example, c("data", "model", "statistic", "exact", "compressed"))
  expect_identical(example$data, x)
  expect_equal(nobs(example$compressed), 5)
  expect_sanov_error(paper_example("cauchy_scale", 0.123), "`data`.*0.123")
})

test_that("all twelve figures build, with compressed data solid and full data dashed", {
  figures <- paper_figure(1:12)
  for (number in 1:12) {
    expect_match(figures[[number]]$labels$title, paste0("^Figure ", number, "[.]"))
    expect_silent(ggplot2::ggplot_build(figures[[number]]))
  }
  lines <- ggplot2::layer_data(paper_figure(3))
  expected <- curves[curves$example == "cauchy_location", ]
  expect_curve(lines$y[lines$linetype == "solid"], expected$equal)
  expect_curve(lines$y[lines$linetype == "dashed"], expected$full)
})

test_that("unknown examples and figures are refused", {
  expect_sanov_error(paper_example("cauchy"), "cauchy_location")
  expect_sanov_error(paper_figure(13), "13")
  expect_sanov_error(paper_figure("1"), "`number`")
  expect_sanov_error(paper_figure(), "`number`")
})
