# The distributions at which a plot has marks of one role.
drawn <- function(plot, role) {
  marks <- plot$data[plot$data$role == role, ]
  second <- marks$y / sqrt(0.75)
  third <- marks$x - second / 2
  cbind(1 - second - third, second, third, deparse.level = 0)
}

genotypes <- model_binomial(size = 2, prob = continuous(0, 1))

test_that("the curve, type, set and projection are where they belong", {
  x <- rep(0:2, c(14, 65, 21))
  plot <- plot_simplex(genotypes, x, statistic(function(x) x == 1), at = 0.2)
  curve <- drawn(plot, "curve")
  expect_equal(curve[, 2]^2, 4 * curve[, 1] * curve[, 3])
  expect_equal(drawn(plot, "value"), rbind(dbinom(0:2, 2, 0.2)))
  expect_equal(drawn(plot, "type"), rbind(c(0.14, 0.65, 0.21)))
  expect_setequal(round(drawn(plot, "set")[, 1], 6), c(0, 0.35))
  # The other two points keep the model's odds, 16 to 1.
  expect_equal(drawn(plot, "projection"), rbind(c(0.35 * 16 / 17, 0.65, 0.35 / 17)))
})

test_that("bounds make a polygon, bins a segment and two means a point", {
  corners <- function(data) nrow(drawn(plot_simplex(genotypes, data), "set"))
  expect_identical(corners(reported(statistic_moments(1), 9, lower = 1.5)), 3L)
  expect_identical(corners(reported(statistic_moments(1), 9, lower = 0.5, upper = 1.5)), 5L)
  expect_identical(corners(reported_counts(c(3, 4), c(-1, 0.5, 3))), 2L)
  expect_identical(corners(sketch(c(0, 1, 2, 2), statistic_moments(2))), 1L)
})

test_that("a chain has a triangle for each state", {
  model <- model_ar(c(-0.5, 0, 0.5), 1, support = -1:1)
  x <- c(-1, 0, 0, 1, 1, 0, -1, -1, 0, 1)
  plot <- plot_simplex(model, x, statistic(function(from, to) from == to, order = 1), at = 0.5)
  expect_identical(levels(plot$data$panel), paste("From", -1:1))
  expect_equal(drawn(plot, "value"), unname(predict(model, at = 0.5)))
  expect_equal(drawn(plot, "type"), rbind(c(1, 2, 0) / 3, c(1, 1, 2) / 4, c(0, 1, 1) / 2))
  expect_draws(draw_plot(plot))
})

test_that("any three-point model draws", {
  p <- cbind(c(a = 0.5, b = 0.5, c = 0), c(0.2, 0.3, 0.5))
  expect_draws(draw_plot(plot_simplex()))
  expect_draws(draw_plot(plot_simplex(model_binomial(2, 0.3))))
  expect_draws(draw_plot(plot_simplex(model_normal(continuous(-1, 1), 1:2, support = -1:1))))
  labelled <- model_table(p, list(kind = c("u", "v")))
  expect_draws(draw_plot(plot_simplex(labelled, c("a", "c"), statistic(function(x) x == "c"))))
})

test_that("what cannot be drawn is explained", {
  expect_sanov_error(plot_simplex(coin_model()), "must have three points")
  expect_sanov_error(plot_simplex(model_normal(0, 1)), "must have three points")
  expect_sanov_error(plot_simplex(genotypes, statistic = statistic_moments(1)), "raw observations")
  expect_sanov_error(plot_simplex(genotypes, sketch(NULL, statistic_moments())), "no observations")
  expect_sanov_error(plot_simplex(genotypes, reported(statistic_moments(1), 9, 3)), "agrees with")
})
