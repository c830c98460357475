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
