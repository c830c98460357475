intervals_of <- function(sketch) {
  components <- as.data.frame(sketch)
  rbind(stats::setNames(components$lower, components$name), components$upper)
}

test_that("figures are exact unless digits makes them intervals", {
  exact <- reported_summary(40, mean = 12.3, sd = 9.1, max = NA)
  expect_s3_class(exact, "sanov_sketch")
  expect_identical(nobs(exact), 40)
  expect_identical(sketch_means(exact), c(mean = 12.3, sd = 9.1))
  expect_equal(
    intervals_of(reported_summary(40, mean = 12.3, sd = 0, digits = 1)),
    cbind(mean = c(12.25, 12.35), sd = c(0, 0.05))
  )
  expect_equal(
    intervals_of(reported_summary(40, 120, 21, median = 118, digits = c(sd = 0, mean = -1))),
    cbind(mean = c(115, 125), sd = c(20.5, 21.5), median = 118)
  )
  expect_output(print(exact), "40 observations.*mean +12.3.*sd +9.1")
})

test_that("figures may come straight from quantile() and length()", {
  quartiles <- quantile(1:9)
  expect_identical(
    reported_summary(9L, q1 = quartiles[2], median = 5L, sd = NA_real_, max = NULL),
    reported_summary(9, q1 = 3, median = 5)
  )
})

test_that("a data frame or vectors give a table of studies", {
  studies <- data.frame(
    Study = factor(c("b", "a")), N = c(40L, 25L), Mean = c(12.3, NA), SD = c(9.1, NA),
    median = c(NA, 9.5), q1 = NA, digits = c(1, NA), country = "NZ"
  )
  expected <- list(
    b = reported_summary(40, 12.3, 9.1, digits = 1), a = reported_summary(25, median = 9.5)
  )
  expect_message(table <- reported_summary(studies), "Reading N.*keeping Study and country")
  expect_identical(as.list(table), expected)
  expect_identical(sketch_keys(table), studies[c("Study", "country")])
  expect_identical(suppressMessages(reported_summary(studies[2, ])), table[2])
  expect_named(reported_summary(data.frame(n = 3, mean = 1, row.names = "x")), "x")
  expect_identical(
    as.list(reported_summary(c(40, 25), mean = c(1, NA), max = c(3, 4))),
    list(reported_summary(40, 1, max = 3), reported_summary(25, max = 4))
  )
  expect_message(reported_summary(data.frame(n = 9, mean = 1, mdn = 2)), "keeping mdn")
  skip_if_not_installed("tibble")
  expect_identical(suppressMessages(reported_summary(tibble::as_tibble(studies))), table)
})

test_that("bad input is named", {
  expect_sanov_error(reported_summary(mean = 1), "`n` is missing")
  expect_sanov_error(reported_summary(2.5, mean = 1), "`n` must be a whole number.*2.5")
  expect_sanov_error(reported_summary(9, sd = -1), "`sd`.*-1")
  expect_sanov_error(reported_summary(9, mean = "<5"), "`mean`.*<5")
  expect_sanov_error(reported_summary(9, mean = NaN), "`mean`.*NaN")
  expect_sanov_error(reported_summary(9, mean = 1:2), "`mean`.*length 2")
  expect_sanov_error(reported_summary(9, 1, digits = 0.1), "`digits`.*0.1")
  expect_sanov_error(reported_summary(9, 1, digits = 1:2), "`digits`.*named")
  expect_sanov_error(reported_summary(9, 1, digits = c(avg = 1)), "avg")
  expect_sanov_error(reported_summary(9, 1, quantile_type = 10), "`quantile_type`")
  expect_sanov_error(reported_summary(8:9, mean = 1), "`mean`.*2 studies")
  expect_sanov_error(reported_summary(data.frame(size = 9, mean = 1)), "column n.*size")
  expect_sanov_error(reported_summary(data.frame(n = 9, mean = 1), sd = 1), "`sd` cannot")
  expect_sanov_error(reported_summary(data.frame(n = 9, sd = 1, SD = 2)), "more than once")
  expect_sanov_error(reported_summary(data.frame(n = 9, sd = 1, digits = 1), digits = 2), "both")
  expect_sanov_error(
    reported_summary(data.frame(study = c("a", "{b}"), n = c(9, NA), mean = 1)),
    "study 2 \\(\"\\{b\\}\"\\).*`n`"
  )
})

test_that("a summary can be subset and joined, but not merged", {
  both <- reported_summary(40, mean = 12.3, median = 10)
  expect_identical(both["median"], reported_summary(40, median = 10))
  model <- model_gamma(shape = 1:4, scale = 2:8)
  expect_equal(sanov(model, c(both[2], both[1]))$posterior, sanov(model, both)$posterior)
  expect_sanov_error(merge(both, both), "list")
  expect_sanov_error(sanov(model, c(both, reported_summary(40, mean = 13))), "twice")
})

test_that("a row of several arms, in other spellings, is read as a row for each", {
  wide <- data.frame(
    author = c("A", "B"), n.old = c(20, 30), med.old = c(4.25, NA), mean.old = c(NA, 5),
    N_very_new = c(21, 31), med_very_new = c("3.50", "2.0")
  )
  arms <- suppressMessages(reported_summary(wide))
  expect_identical(sketch_keys(arms), data.frame(
    author = c("A", "A", "B", "B"), study = c("A", "A", "B", "B"),
    arm = factor(c("old", "very_new", "old", "very_new"))
  ))
  studies <- function(table) unique(sketch_keys(suppressMessages(reported_summary(table)))$study)
  expect_identical(studies(transform(wide, author = "A")), 1:2)
  expect_identical(studies(`rownames<-`(wide, c("x", "y"))), c("x", "y"))
  expect_identical(unname(as.list(arms)), list(
    reported_summary(20, median = 4.25), reported_summary(21, median = "3.50"),
    reported_summary(30, mean = 5), reported_summary(31, median = "2.0")
  ))
  treated <- suppressMessages(reported_summary(data.frame(n = 9, median = 2, med = "aspirin")))
  expect_named(sketch_keys(treated), "med")
})
