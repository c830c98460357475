test_that("a short decimal is written short", {
  expect_identical(c(as_json(c(0.1, -2.42, 1 / 3))), "[0.1, -2.42, 0.33333333333333331]")
  x <- signif(sin(1:3000) * 10^(-150:149), 1:12)
  expect_identical(unlist(jsonlite::parse_json(as_json(x))) + 0, x)
})

test_that("every double comes back to the last bit", {
  withr::local_seed(1)
  withr::local_options(OutDec = ",", scipen = -3)
  x <- readBin(as.raw(sample(0:255, 16000, TRUE)), "double", 2000)
  x <- c(x[is.finite(x)], -0, 5e-324, .Machine$double.xmax, 2^31, 2^53 + 2, 1e16, 0.1 + 0.2, -Inf)
  text <- jsonlite::toJSON(as_json(x), json_verbatim = TRUE)
  expect_identical(writeBin(from_json(jsonlite::parse_json(text)), raw()), writeBin(x, raw()))
})

test_that("an array holds values of its own type and nothing else", {
  read <- function(type, values) {
    from_json(jsonlite::parse_json(sprintf('{"type": "%s", "values": [%s]}', type, values)))
  }
  expect_identical(read("double", '0.30000000000000004, "-Inf", null'), c(0.1 + 0.2, -Inf, NA))
  expect_identical(read("integer", "1, null, 2.0"), c(1L, NA, 2L))
  expect_identical(read("character", '"NA", null'), c("NA", NA))
  expect_identical(read("logical", "null"), NA)
  expect_identical(read("integer", ""), integer())
  mixed <- list(
    double = c("1, true", '"Inf", true', '"1"', "1, [2]", '"Inf", [2]', '"Inf", [2, 3]'),
    integer = c("1.5", '"Inf"', "3000000000"), character = c('"a", 1', '"a", ["b"]'), logical = "1"
  )
  for (type in names(mixed)) {
    for (values in mixed[[type]]) {
      expect_error(read(type, values), "mixes types|cannot be coerced")
    }
  }
})
