# Band i gets the count 2^i, so that no other placing gives the same shares.
expect_bands <- function(labels, breaks, right = NULL) {
  counts <- 2^seq_along(labels)
  shuffled <- rev(stats::setNames(counts, labels))
  shares <- sketch_means(reported_counts(shuffled, breaks, right))
  expect_equal(unname(shares), counts / sum(counts), label = toString(labels))
}

test_that("cut()'s labels are matched in any notation", {
  all_breaks <- list(
    c(0, 5, 10, 20, Inf), c(0, 5000, 12345, 2e6), c(-Inf, -10 / 3, -1e-5, 0, pi), 1000 + 0:4 / 8,
    c(0, 100, 200, 300), c(0, 1, .Machine$double.xmax, Inf)
  )
  for (breaks in all_breaks) {
    for (digits in c(1, 2, 3, 10)) {
      for (right in c(TRUE, FALSE)) {
        for (lowest in c(TRUE, FALSE)) {
          labels <- levels(cut(0, breaks, NULL, lowest, right, digits))
          expect_bands(labels, breaks)
          expect_bands(labels, breaks, right)
        }
      }
    }
  }
})

test_that("typed labels are matched", {
  edges <- c(0, 5, 10, 20, Inf)
  forms <- list(
    c("0-5", "5-10", "10-20", "20+"), c("<5", "5 - 10", "10\u201320", ">20"),
    c("\u22645", ">5-10", ">10 to 20", "over 20"), c("0 to <5", "5-<10", "10 to under 20", ">= 20"),
    c("Under 5 years", "5 to 9 years", "10 to 19 years", "20 years and over"),
    c("00-04", "05-09", "10-19", "20 or more"), c("5 or less", "6-10", "11-20", "21+"),
    c("0.0-4.9", "5.0-9.9", "10.0-19.9", "\u226520.0"), c("0-4,9", "5-9,9", "10-19,9", "20-"),
    c("(0.0, 5.0]", "(5.0, 10.0]", "(10.0, 20.0]", "(20.0, inf]"),
    c("[0;5[", "[5;10[", "[10;20[", "[20;\u221e["), c("up to 5%", "5%-10%", "10%-20%", "20%+"),
    c("$0-$5k", "$5k-$10k", "$10k-$20k", "$20k+"), c("<5kg", "5-10kg", "10-20 kg", "20+ kg")
  )
  for (labels in forms) {
    expect_bands(labels, edges)
  }
  incomes <- list(
    c("Less than $5,000", "$5,000 to $9,999", "$10,000 to $19,999", "$20,000 or more"),
    c("0-5.000", "5.000-10.000", "10.000-20.000", "20.000+"), c("<5k", "5k-10k", "10k-20k", "20k+"),
    c("0 - 5 000 \u20ac", "5 000 - 10 000 \u20ac", "10 000 - 20 000 \u20ac", "> 20 000 \u20ac")
  )
  for (labels in incomes) {
    expect_bands(labels, 1000 * edges)
  }
  expect_bands(c("< -5", "-5--1", "-1-0", "0 to 2.5"), c(-Inf, -5, -1, 0, 2.5))
  expect_bands(c("0", "1", "2-3", "4+"), c(-Inf, 0.5, 1.5, 3.5, Inf))
  expect_bands(c("0", "1", "2", ">2"), c(0, 1, 2, 3, 50), right = FALSE)
  expect_bands(c("0", "1", "2", ">2"), c(-1, 0, 1, 2, 50), right = TRUE)
  expect_bands(c("<5", "5-9", "10+"), c(0, 4.5, 9.5, Inf))
})

test_that("a band that a table leaves out is empty", {
  x <- c(1, 2, 30, 12)
  edges <- c(0, 5, 10, 20, Inf)
  expected <- sketch(x, statistic_bins(edges, right = TRUE))
  expect_equal(reported_counts(table(as.character(cut(x, edges))), edges, TRUE), expected)
  expect_equal(reported_counts(table(cut(x, edges), useNA = "always"), edges, TRUE), expected)
  outside <- table(cut(c(0, x), edges), useNA = "ifany")
  expect_sanov_error(reported_counts(outside, edges), "1 under the name `NA`")
})

test_that("names that cannot be matched are an error", {
  counted <- function(labels, ...) reported_counts(stats::setNames(seq_along(labels), labels), ...)
  edges <- c(0, 5, 10, Inf)
  expect_sanov_error(counted(c("0-4", "4-8", "8+"), edges), "\"0-4\", \"4-8\", \"8\\+\", which")
  expect_sanov_error(counted(c("low", "mid", "high"), edges), "\"low\".*unname")
  expect_sanov_error(counted(c("0-5", "", "10+"), edges), "name \"\"")
  expect_sanov_error(counted(c("0-5", "5+"), edges), "\"5\\+\"")
  expect_sanov_error(counted(c("1", "2", "3"), edges), "\"1\"")
  expect_sanov_error(counted(c("0-5", "10-5", "10+"), edges), "\"10-5\"")
  expect_sanov_error(counted(c("(0,5]", "(5,10]", "(10,Inf]"), 1000 * edges), "cannot be matched")
  expect_sanov_error(counted(c("0-5", "<5", "10+"), edges), "more than once")
  expect_sanov_error(counted(c("0", "1", "2+"), c(0, 1, 2, Inf)), "needs `right`")
  expect_sanov_error(counted("1,000-2,000", c(1, 2, 1000, 2000)), "one meaning")
  expect_sanov_error(counted(c("(0,5]", "(5,10]"), edges, right = FALSE), "right = FALSE")
  expect_sanov_error(counted(c("0-4", "5-9", "10+"), edges, right = TRUE), "right = TRUE")
})

test_that("a label that takes in the outer break counts the values on it", {
  lambda <- 1:8 / 2
  likelihood <- vapply(lambda, function(lambda) {
    dmultinom(c(30, 15, 5), prob = diff(ppois(c(-1, 2, 4, Inf), lambda)))
  }, 0)
  forms <- list(c("[0,2]", "(2,4]", "(4,Inf]"), c("0-2", "3-4", "5+"), c("<=2", "3-4", ">4"))
  for (labels in forms) {
    counts <- reported_counts(stats::setNames(c(30, 15, 5), labels), c(0, 2, 4, Inf), right = TRUE)
    for (support in list(NULL, 0:60)) {
      expect_equal(posterior_of(model_poisson(lambda, support), counts), prop.table(likelihood))
    }
  }
  counts <- reported_counts(c("[0,2)" = 3, "[2,4]" = 5), c(0, 2, 4), right = FALSE)
  low <- pbinom(1, 4, 1:3 / 4)
  expect_equal(posterior_of(model_binomial(4, 1:3 / 4), counts), prop.table(low^3 * (1 - low)^5))
})

test_that("reported shares are matched to their bands too", {
  bins <- statistic_bins(c(0, 5, 10, Inf))
  shares <- c("10+" = 0.5, "0-5" = 0.2, "5-10" = 0.3)
  expect_equal(reported(bins, 10, shares), reported(bins, 10, c(0.2, 0.3, 0.5)))
  expect_equal(reported(bins, 10, upper = shares[1]), reported(bins, 10, upper = c(Inf, Inf, 0.5)))
  joined <- c(bins, statistic_moments(1))
  expected <- reported(joined, 10, c(0.2, 0.3, 0.5, 12))
  expect_equal(reported(joined, 10, c(shares, x = 12)), expected)
  expect_sanov_error(reported(bins, 10, c(a = 0.2, b = 0.3, c = 0.5)), "\"a\"")
  type <- statistic_type(weather_model())
  expect_sanov_error(reported(type, 10, c(a = 0.2, b = 0.3, c = 0.5, d = 0)), "names of shares")
})
