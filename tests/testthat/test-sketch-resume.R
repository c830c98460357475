test_that("a chain's step across the border counts, but a list or a merge starts anew", {
  h <- changes_statistic()
  s <- sketch(c(1, 1), h)
  expect_same_sketch(update(s, 2), sketch(c(1, 1, 2), h))
  expect_same_sketch(update(s, list(2:1, 1:2)), sketch(list(c(1, 1), 2:1, 1:2), h))
  expect_same_sketch(update(merge(s, s), 2:1), sketch(list(c(1, 1), c(1, 1), 2:1), h))
})

test_that("each group goes on from its own state and time, however the rows are cut", {
  withr::local_seed(1)
  by_day <- panel_data()
  for (order in 1:2) {
    for (missing in c("ignore", "worst_case")) {
      settings <- list(
        statistic = statistic_type(three_state_model(order)), order_by = "day", group_by = "id",
        step = 1, weights = "copies", missing = missing
      )
      whole <- do.call(sketch, c(list(by_day), settings))
      for (data in list(by_day, by_day[order(by_day$id), ])) {
        chunked <- do.call(sketch_in_chunks, c(list(data, sample(140, 15)), settings))
        expect_same_sketch(chunked, whole)
      }
    }
  }
  expect_length(grepRaw("patient", serialize(whole, NULL)), 0)
})

test_that("times are checked across the border", {
  visits <- function(day) data.frame(day = as.Date("2024-01-01") + day, state = 1)
  s <- sketch(visits(0:2), changes_statistic(), order_by = "day")
  expect_identical(nobs(update(s, visits(4:3))), 4)
  expect_sanov_error(update(s, visits(2:3)), "2024-01-03, which the sketch has already passed")
  expect_sanov_error(update(s, visits(5)), "uneven")
  expect_sanov_error(update(s, data.frame(day = 1e6, state = 1)), "same kind of times")
  expect_sanov_error(update(s, 1), "`order_by`")
  expect_sanov_error(update(sketch(1:2, changes_statistic(), weights = 2), 1), "same frequency")
})

test_that("any number of groups may come sorted, in bounded memory", {
  withr::local_seed(1)
  data <- data.frame(id = rep(1:4000, each = 3), state = sample(2, 12000, TRUE))
  chunked <- sketch_in_chunks(data, c(500, 2000, 5000, 5001, 9002), changes_statistic(),
                              group_by = "id")
  expect_same_sketch(chunked, sketch(data, changes_statistic(), group_by = "id"))
  expect_lte(length(chunked$tails$key), 1001)
  expect_sanov_error(update(chunked, data[7000, ]), "cannot tell whether \"2334\"")
})

test_that("a group that sorts after the greatest is never forgotten", {
  h <- changes_statistic()
  for (label in list(identity, function(id) as.Date("2024-01-01") + id)) {
    visits <- function(id) data.frame(id = label(id), state = 1)
    s <- sketch(visits(101:1100), h, group_by = "id")
    s <- Reduce(update, lapply(list(1:2, 3:4, 5:6), visits), s)
    expect_length(s$tails$key, 1001)
    expect_identical(nobs(update(s, visits(c(6, 101:1100)))), 1001)
    expect_sanov_error(update(s, visits(4)), "cannot tell whether")
  }
})

test_that("many continuous ends are binned, in whatever order they come", {
  withr::local_seed(1)
  h <- statistic(function(from, to) from * to, order = 1)
  paths <- replicate(1500, rnorm(3, 2), simplify = FALSE)
  whole <- sketch(paths, h)
  expect_lte(length(whole$ends$starts$count), 256)
  starts <- vapply(paths, `[[`, 0, 1)
  expect_equal(whole$ends$starts$count, as.vector(table(floor(starts / whole$ends$width))))
  parts <- lapply(unname(split(paths, rep(1:4, c(10, 90, 400, 1000)))), sketch, h)
  expect_same_sketch(do.call(merge, parts), whole)
  expect_same_sketch(Reduce(merge, rev(parts)), whole)
  paths[[1500]] <- c(paths[[1500]], 0.3)
  expect_same_sketch(update(whole, 0.3), sketch(paths, h))
  expect_output(print(whole), "1,500 sequences with binned ends")

  expect_null(sketch(lapply(paths, function(path) round(1000 * path)), h)$ends$width)
})
