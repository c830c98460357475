test_that("each observation counts `forget` times as much as the next", {
  s <- sketch(c(8, NA, 4, 2), statistic_moments(1), forget = 0.5)
  expect_equal(nobs(s), 1.75)
  expect_equal(sketch_means(s), c(x = 6 / 1.75))
  expect_equal(effective_nobs(s), 1.75^2 / (1 + 1 / 4 + 1 / 16))
  expect_output(print(s), "1.75 observations.*0.5 times")
})

test_that("a frequency is so many observations in a row, and times put them in order", {
  data <- data.frame(time = c(2, 3, 1), x = c(5, 1, 2), count = c(3, 1, 2))
  h <- statistic_moments(2)
  expect_same_sketch(
    sketch(data, h, order_by = "time", weights = "count", forget = 0.8),
    sketch(c(2, 2, 5, 5, 5, 1), h, forget = 0.8)
  )
  expect_sanov_error(sketch(1:2, h, order_by = c(1, 1), forget = 0.8), "more than once")
  expect_sanov_error(sketch(table(1:2), h, forget = 0.8), "no order")
})

test_that("`forget` is checked, and must be equal to merge", {
  h <- statistic_moments()
  for (forget in list(0, 1.1, NA, "0.9", c(0.5, 0.5))) {
    expect_sanov_error(sketch(1, h, forget = forget), "`forget`")
  }
  expect_sanov_error(merge(sketch(1, h, forget = 0.5), sketch(1, h)), "0.5 and 1")
  expect_sanov_error(c(sketch(1, h, forget = 0.5), sketch(1, h)), "0.5 and 1")
})

test_that("bound (9) holds under weights and forgetting", {
  withr::local_seed(1)
  model <- model_binomial(5, c(0.2, 0.5, 0.7))
  for (forget in c(1, 0.97, 0.6)) {
    x <- rbinom(40, 5, 0.5)
    counts <- rpois(40, 2)
    long <- rep(x, counts)
    type <- tapply(forget^(rev(seq_along(long)) - 1), factor(long, 0:5), sum, default = 0)
    full <- unname(apply(predict(model), 2, relative_entropy, r = c(type) / sum(type)))
    distance <- function(h) c(divergence(model, sketch(x, h, weights = counts, forget = forget)))
    expect_equal(unname(distance(statistic_type(model))), full)
    expect_true(all(distance(statistic(sqrt)) <= full + 1e-9))
  }
})

test_that("bound (9) holds for chains, under the discounted flow constraint", {
  withr::local_seed(2)
  model <- three_state_model()
  cells <- statistic(function(from, to) 1 * outer(from + 3 * to - 3, 1:9, "=="), order = 1)
  for (forget in c(0.99, 0.8, 0.3)) {
    paths <- list(sample(3, 1500, TRUE), with_gaps(sample(3, 30, TRUE), 3), c(1, 3))
    joint <- Reduce(`+`, Map(function(path, copies) {
      steps <- na.omit(data.frame(from = factor(head(path, -1), 1:3), to = factor(path[-1], 1:3)))
      tapply(copies * forget^(nrow(steps) - seq_len(nrow(steps))), steps, sum, default = 0)
    }, paths, 1:3))
    full <- unname(vapply(predict(model), relative_entropy, 0, r = joint / sum(joint)))
    distance <- function(h) {
      unname(c(divergence(model, sketch(paths, h, weights = 1:3, forget = forget))))
    }
    expect_equal(distance(statistic_type(model)), full)
    expect_equal(distance(cells), full, tolerance = 1e-6)
    expect_true(all(distance(changes_statistic()) <= full + 1e-8))
  }
})

test_that("a forgotten start still lets a long chain be fitted", {
  withr::local_seed(3)
  s <- sketch(sample(3, 20000, TRUE), changes_statistic(), forget = 0.95)
  expect_equal(nobs(s), 20)
  expect_equal(sum(as.data.frame(sanov(three_state_model(), s))$posterior), 1)
})

test_that("groups go on only if they all age alike", {
  withr::local_seed(4)
  data <- data.frame(id = rep(1:3, 10), state = sample(3, 30, TRUE))
  settings <- list(statistic = changes_statistic(), group_by = "id", forget = 0.9)
  whole <- do.call(sketch, c(list(data), settings))
  expect_same_sketch(do.call(sketch_in_chunks, c(list(data, c(4, 16)), settings)), whole)
  apart <- lapply(unname(split(data$state, data$id)), sketch, changes_statistic(), forget = 0.9)
  expect_same_sketch(do.call(merge, apart), whole)
  expect_sanov_error(update(whole, data[1, ]), "every earlier group")
})
