test_that("designs and log ratios name a value that their model does not allow", {
  gapped <- function(x, rate) ifelse(x < 0.5, -Inf, -rate * x)
  designable <- list(
    model_lognormal(0:2, 1), model_lognormal(0:2, 1, support = 0:9),
    model_iid(gapped, list(rate = 1:3), 0:9)
  )
  models <- c(designable, lapply(list(continuous(0, Inf), whole_numbers()), function(support) {
    model_iid(gapped, list(rate = 1:3), support)
  }))
  for (h in c(lapply(models, statistic_log_ratios, 1:2), lapply(designable, statistic_design, 2))) {
    cause <- "`x` holds 0, which the statistic's model does not allow"
    expect_sanov_error(sketch(c(1, 0, 2), h), cause)
    expect_sanov_error(sketch(c(rep(1:9, 300), 0), h), cause)
    clean <- sketch(c(1, 2, 2, 3), h)
    expect_sanov_error(update(clean, 0), cause)
    expect_sanov_error(update(clean, c(2, 0)), cause)
    expect_sanov_error(update(clean[1], 0), cause)
    expect_equal(sketch(0:3, h, weights = c(0, 1, 2, 1))$facts, clean$facts)
  }
})

test_that("a long vector of distinct values is checked too", {
  h <- statistic_log_ratios(model_lognormal(0:2, 1), 0:2)
  expect_sanov_error(sketch(c(1:30000 / 7, 0), h), "holds 0,")
})

test_that("a transition that the chain never makes is named", {
  walk <- function(from, to, p) log(p * (to == pmin(from + 1, 4)) + (1 - p) * (to == 1))
  model <- model_markov(walk, list(p = continuous(0, 1)), 1:4)
  h <- statistic_log_ratios(model, c(0.3, 0.6))
  cause <- "the transition \"2 -> 4\""
  expect_sanov_error(sketch(c(1, 2, 4, 1), h), cause)
  expect_sanov_error(update(sketch(c(1, 2), h), 4), cause)
  expect_sanov_error(sanov(model, c(1, 2, 4, 1)), cause)
})

test_that("a point that only values other than the anchors allow is scored as 0", {
  model <- model_binomial(size = 2:3, prob = c(0.2, 0.5), support = 0:4)
  h <- statistic_log_ratios(model, data.frame(size = 2, prob = c(0.2, 0.5)))
  expect_equal(unname(sketch_means(sketch(c(0, 3), h))), log(0.8^2 / 0.5^2) / 2)
  expect_sanov_error(sketch(c(0, 4), h), "holds 4,")
})

test_that("a site refuses such a value, and files that do not list it still merge", {
  h <- statistic_log_ratios(model_lognormal(0:2, 1, support = 0:9), 0:2)
  path <- withr::local_tempfile()
  write_sketch(sketch(1:3, h), path)
  expect_sanov_error(update(read_sketch(path), 0), "holds 0,")
  earlier <- sketch(1:3, h)
  earlier$statistic$parts[[1]]$impossible <- NULL
  write_sketch(earlier, path)
  expect_equal(
    sketch_means(merge(sketch(4:5, h), read_sketch(path, h))), sketch_means(sketch(1:5, h))
  )
})

test_that("a fit names the observation that no parameter value allows", {
  lognormal <- model_lognormal(continuous(-5, 5), continuous(0.1, 4))
  expect_sanov_error(sanov(lognormal, c(1.2, 0, 3)), "`data` holds 0, which the model does not")
  expect_sanov_error(sanov(lognormal, list(c(0, 2), reported_counts(7, c(3, Inf)))), "holds 0,")
  expect_sanov_error(sanov(model_beta(2:3, 2), c(0.1, 1)), "holds 1,")
  uniform <- model_iid(
    function(x, top) dunif(x, 0, top, log = TRUE), list(top = continuous(1, 2)), continuous(0, 5)
  )
  expect_sanov_error(sanov(uniform, c(1.9, 3)), "holds 3,")
  binomial <- model_binomial(2, 1:2 / 3, support = 0:3)
  counts <- list(c("1" = 2, "3" = 1), c(0, 2, 0, 1))
  for (data in c(list(c(1, 3)), lapply(counts, reported_counts))) {
    expect_sanov_error(sanov(binomial, data), "holds 3,")
  }
  # Each value is possible, but not under one parameter value.
  expect_sanov_error(sanov(model_binomial(1, 0:1), 0:1), "can explain")
})

test_that("a database names such a value", {
  skip_if_not_installed("dbplyr")
  skip_if_not_installed("RSQLite")
  connection <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  table <- dplyr::copy_to(connection, data.frame(x = c(1, 0, 2)), "values")
  for (support in list(NULL, 0:9)) {
    h <- statistic_log_ratios(model_lognormal(0:2, 1, support), 0:2)
    expect_sanov_error(sketch(table, h), "holds 0,")
  }
})
