test_that("sequences may be strings, or factors with different levels", {
  paths <- list(c("b", "a"), c("c", "b", "b"))
  expected <- sketch(paths, each_move())
  expect_identical(sketch(lapply(paths, factor), each_move()), expected)
  expect_identical(sketch(list(factor(paths[[1]]), paths[[2]]), each_move()), expected)
  expect_sanov_error(sketch(list(1:2, c("a", "b")), each_move()), "different kinds")
})

test_that("weights count whole sequences", {
  expected <- sketch(list(c(1, 2, 2), c(3, 1), c(3, 1)), each_move())
  data <- data.frame(id = c("v", "v", "u", "u", "u"), state = c(3, 1, 1, 2, 2))
  by_id <- function(data, weights) sketch(data, each_move(), group_by = "id", weights = weights)
  weighted <- sketch(list(c(1, 2, 2), c(3, 1), 4:5), each_move(), weights = c(1, 2, 0))
  expect_same_sketch(weighted, expected)
  expect_same_sketch(by_id(cbind(data, w = c(2, 2, 1, 1, 1)), "w"), expected)
  expect_same_sketch(by_id(data, c(u = 1, v = 2)), expected)
  expect_sanov_error(by_id(data, 1:2), "Name the weights")
  expect_sanov_error(by_id(data, 1:5), "same frequency")
  expect_sanov_error(sketch(list(1:2, 1:2), each_move(), weights = 1:4), "each of the 2 sequences")
})

test_that("a chain may have several variables", {
  support <- list(a = 1:2, b = c("u", "v"))
  model <- model_markov(function(from, to, k) k * (from$a == to$a), list(k = 1), support)
  h <- statistic(function(from, to) from$b == to$b, order = 1)
  path <- data.frame(a = c(1, 2, 2), b = c("u", "u", "v"))
  constraints <- sample_constraints(sketch(path, h), model)
  expect_equal(constraints$lower, 0.5)
  expect_equal(
    constraints$ends,
    list(starts = c(1, 0, 0, 0), finishes = c(0, 0, 0, 1), paths = cbind(1, 4, 2, 1))
  )
})

test_that("only plain sequences of one kind are stacked at once", {
  expect_true(core_are_alike(list(NULL, c(a = 1), 2 + 0:1)))
  expect_true(core_are_alike(list(factor("a"), character(), factor("b"))))
  unlike <- list("1", 1L, cbind(1, 2), Sys.Date(), list(1), data.frame(x = 1))
  for (other in unlike) {
    expect_false(core_are_alike(list(1, other)))
  }
  expect_false(core_are_alike(list(factor("a"), ordered("a"))))
  expect_false(core_are_alike(list(list(1), list(2))))
  expect_false(core_are_alike(list(NULL)))
})
