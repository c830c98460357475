test_that("cumulative buckets are differenced, by position or by their upper ends", {
  breaks <- c(0, 0.1, 0.5, Inf)
  plain <- reported_counts(c(4, 5, 1), breaks)
  expect_identical(reported_counts(c(4, 9, 10), breaks, cumulative = TRUE), plain)
  expect_identical(
    reported_counts(c("+Inf" = 10, "0.1" = 4, "le=0.5" = 9), breaks, cumulative = TRUE), plain
  )
  expect_sanov_error(reported_counts(c(4, 5, 1), breaks, cumulative = TRUE), "cannot fall.*0.5,Inf")
  expect_sanov_error(reported_counts(1:3, cumulative = TRUE), "`cumulative` needs `breaks`")
})

test_that("a known mean joins the counts", {
  x <- qexp(ppoints(50), 0.2)
  breaks <- c(0, 2, 5, Inf)
  known <- reported_counts(table(cut(x, breaks)), breaks, mean = mean(x))
  # The mean is sufficient.
  expect_equal(
    confint(sanov(model_exponential(), known)), confint(sanov(model_exponential(), x)),
    tolerance = 1e-3
  )
  expect_sanov_error(reported_counts(c(9, 1, 0), breaks, mean = 4), "from 0.2 to 2.3")
})

test_that("a design effect divides the sample's size", {
  fit <- sanov(model_binomial(1), reported_counts(c("0" = 70, "1" = 30), design_effect = 2.4))
  expect_equal(pbeta(c(quantile(fit, 0.9)), 30 / 2.4 + 0.5, 70 / 2.4 + 0.5), 0.9, tolerance = 1e-3)
  survey <- reported_counts(c(10.5, 4.5), c(0, 1, Inf), design_effect = 2)
  path <- withr::local_tempfile()
  write_sketch(survey, path)
  expect_identical(nobs(read_sketch(path)), 7.5)
  expect_sanov_error(reported_counts(c(10.5, 4.5), c(0, 1, Inf)), "whole numbers")
  expect_sanov_error(reported_counts(1:2, c(0, 1, Inf), design_effect = 0), "`design_effect`")
})

test_that("a matrix or data frame has a row for each group", {
  breaks <- c(0, 25, 50, Inf)
  counts <- rbind(north = c("50+" = 7, "<25" = 31, "25-50" = 42), south = c(4, 45, 38))
  table <- reported_counts(counts, breaks, mean = c(NA, 27), design_effect = 1:2)
  expect_identical(sketch_keys(table), data.frame(group = c("north", "south")))
  expect_identical(table$north, reported_counts(counts[1, ], breaks))
  expect_identical(table$south, reported_counts(counts[2, ], breaks, mean = 27, design_effect = 2))
  expect_identical(reported_counts(as.data.frame(counts), breaks), reported_counts(counts, breaks))
  expect_sanov_error(reported_counts(counts, breaks, mean = c(30, 1)), "study 2 \\(\"south\"\\)")
  expect_sanov_error(
    reported_counts(data.frame(a = "x", b = 1, c = 2), breaks), "only columns of counts"
  )
})

test_that("many groups with three parameters have their own fits' estimates and tests", {
  breaks <- c(0, 10, 20, 30, 45, 60, 90, 130, Inf)
  shares <- diff((1 + (breaks / 50)^-3)^-0.6)
  counts <- round(rbind(1e5 * shares, 2e4 * shares + c(0, 300, rep(0, 6)), 60 * shares))
  table <- reported_counts(counts, breaks)
  each <- sanov_each(model_dagum(), table, derive = "gini")
  for (i in 1:3) {
    own <- summary(sanov(model_dagum(), table[[i]]), derive = "gini")
    rows <- each[each$study == i, ]
    gaps <- cbind(rows$estimate, rows$conf.low) - cbind(own$estimates$median, own$estimates$lower)
    expect_lt(max(abs(gaps) / rows$std.error), if (i < 3) 0.01 else 0.05)
    expect_identical(rows$note[1], paste(own$notes, collapse = " "))
  }
  expect_match(each$note[5], "misfits")
})
