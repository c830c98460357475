test_that("the cells of a second-order chain join overlapping histories", {
  space <- complete_space(c("a", "b", "c"), 2L)
  steps <- cell_steps(space)
  expect_identical(cell_count(space), 27L)
  expect_identical(order(space$graph$from, space$graph$to), 1:27)
  expect_identical(state_lags(space$graph$to, space), steps[1:2])
  expect_identical(match_cells(steps, space, "x"), 1:27)
})

test_that("a chain with too many transitions is refused before it is built", {
  expect_sanov_error(complete_space(1:10000, 1L), "sparse matrices")
  expect_sanov_error(complete_space(1:50, 9L), "transitions")
})
