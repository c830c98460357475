labelled <- function(x, ...) {
  structure(x, ..., class = c("haven_labelled", "vctrs_vctr", typeof(x)))
}

test_that("labelled and 64-bit columns give the results of plain numbers", {
  skip_if_not_installed("bit64")
  skip_if_not_installed("vctrs")
  model <- model_ar(0:3 / 4, 2, support = -2:5)
  for (size in c(20, 3000)) {
    x <- rep_len(c(0, -2, 5, NA, 1, 1, 3), size)
    forms <- list(
      bit64::as.integer64(x), labelled(x, labels = c(none = 0)),
      labelled(replace(x, is.na(x), 99), na_values = 99),
      labelled(replace(x, is.na(x), 99), na_range = c(90, Inf))
    )
    for (form in forms) {
      expect_equal(sketch(form, statistic_moments(2)), sketch(x, statistic_moments(2)))
      frame <- new_data_frame(list(a = form))
      expect_equal(sanov(model, frame)$posterior, sanov(model, x)$posterior)
    }
  }
  weights <- bit64::as.integer64(c(3, 1))
  expect_equal(as.data.frame(sketch(1:2, statistic_moments(1), weights = weights))$lower, 1.25)
  expect_equal(reported_counts(weights), reported_counts(c(3, 1)))
})

test_that("64-bit identifiers tell groups apart, however long or negative", {
  skip_if_not_installed("bit64")
  rise <- statistic(function(from, to) to - from, order = 1)
  for (ids in list(c("-1", "-2"), c("9007199254740992", "9007199254740993"))) {
    id <- bit64::as.integer64(rep(ids, each = 2))
    kept <- sketch(c(1, 2, 10, 11), rise, group_by = id)
    expect_equal(c(nobs(kept), as.data.frame(kept)$lower), c(2, 1))
  }
})

test_that("other arguments refuse numbers that are stored in code", {
  skip_if_not_installed("bit64")
  three <- bit64::as.integer64(3)
  expect_error(simulate(model_poisson(1), n = three), "integer64", class = "sanov_error")
  expect_error(i_projection(1:3, three - 0:2, 2), "integer64", class = "sanov_error")
})

test_that("accented labels are the same whether or not their encoding is marked", {
  skip_if_not(l10n_info()[["UTF-8"]])
  labels <- c("b", "caf\u00e9", "b", "\u00e9t\u00e9", "caf\u00e9", "b")
  path <- withr::local_tempfile()
  writeLines(c("label", labels), path, useBytes = TRUE)
  read <- utils::read.csv(path)$label
  expect_identical(unique(Encoding(read)), "unknown")
  results <- function(x) {
    chain <- sketch(x, changes_statistic())
    stream <- sketch(list("b", c("b", "b")), changes_statistic())
    list(
      empirical_type(x[-1]), empirical_type(rep(x, 200), order = 1), empirical_type(factor(x)),
      sketch(x[-1], statistic(identity)), merge(chain, sketch(rev(x[2:5]), changes_statistic())),
      Reduce(update, x, stream), sketch(list(x[2:3], x[4:5]), changes_statistic()),
      reported_counts(table(from = x[-6], to = x[-1])), reported_counts(table(x)),
      sketch(data.frame(x, y = x)[-1, ], statistic(function(x) x$y))
    )
  }
  for (x in list(read, iconv(labels, "UTF-8", "latin1"))) {
    expect_identical(results(x), results(labels))
  }
  expect_equal(empirical_type(read), stats::setNames(3:1 / 6, unique(labels)))
})
