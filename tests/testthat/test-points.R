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
