test_that("columns are renormalised, from weights or their logs", {
  weights <- cbind(c(1, 3, 0), c(2, 2, 4))
  expected <- cbind(c(0.25, 0.75, 0), c(0.25, 0.25, 0.5))
  expect_equal(unname(predict(model_table(weights))), expected)
  expect_equal(unname(predict(model_table(log(weights) - 2000, log = TRUE))), expected)
  expect_equal(as.data.frame(model_table(weights)), data.frame(theta = 1:2))
})

test_that("row names give the support, and decide its order", {
  p <- cbind(c(b = 0.2, a = 0.8))
  expect_identical(support_points(model_table(p)), c("b", "a"))
  expect_equal(predict(model_table(p, support = c("a", "b")))[, 1], c(a = 0.8, b = 0.2))
  expect_identical(support_points(model_table(cbind(c("0" = 0.5, "10" = 0.5)))), c(0, 10))
})

test_that("a table is looked up only at its own parameter values", {
  model <- model_table(diag(3), list(a = seq(0.1, 0.3, by = 0.1)))
  expect_equal(unname(predict(model, c(0.3, 0.1))), diag(3)[, c(3, 1)])
  expect_sanov_error(predict(model, 0.25), "no entry for a = 0.25")
})

test_that("bad tables are refused", {
  expect_sanov_error(model_table(c(0.5, -0.5)), "-0.5")
  expect_sanov_error(model_table(c(0.5, NaN)), "NaN")
  expect_sanov_error(model_table(c(0, Inf), log = TRUE), "Inf")
  expect_sanov_error(model_table(cbind(1:2, 0)), "zero everywhere for parameter value 2")
  expect_sanov_error(model_table(diag(2), list(a = 1:3)), "3 values, but `p` has 2")
  expect_sanov_error(model_table(diag(2), support = 1:3), "3 points")
  expect_sanov_error(model_table(list()), "empty")
  expect_sanov_error(model_table(list(diag(2), diag(3))), "`p\\[\\[2\\]\\]`")
  expect_sanov_error(model_table(list(diag(c(1, NA)))), "NA")
  expect_sanov_error(model_table(list(cbind(c(0.7, 0.3), c(0.4, 0.6)))), "transpose")
})

test_that("transition matrices are aligned by name, and their zeros may differ", {
  first <- matrix(c(1, 0.5, 0, 0.5), 2, dimnames = list(c("a", "b"), c("a", "b")))
  second <- matrix(c(0.2, 0, 0.8, 1), 2, dimnames = list(c("a", "b"), c("a", "b")))
  matrices <- predict(model_table(list(first, second[2:1, ])))
  expect_equal(lapply(unname(matrices), unname), list(unname(first), unname(second)))
  rownames(second) <- c("a", "c")
  expect_sanov_error(model_table(list(first, second)), "same names")
})

test_that("every class of Matrix gives the chain that its dense form does", {
  skip_if_not_installed("Matrix")
  symmetric <- rbind(c(0.5, 0.5, 0), c(0.5, 0, 0.5), c(0, 0.5, 0.5))
  matrices <- list(
    Matrix::Matrix(symmetric, sparse = TRUE), Matrix::Matrix(symmetric, sparse = FALSE),
    Matrix::Diagonal(3), Matrix::sparseMatrix(1:3, c(2, 3, 1)), banded_matrix(3L, 0.2),
    Matrix::sparseMatrix(c(1, 1, 2, 3), c(2, 2, 3, 1), x = c(0.5, 0.5, 1, 1), repr = "T")
  )
  for (p in matrices) {
    expect_equal(unname(as.matrix(predict(model_table(list(p))))), unname(as.matrix(p) + 0))
  }
  expect_sanov_error(model_table(matrices[1], log = TRUE), "sparse")
})

test_that("a markovchain object is read by row or by column", {
  skip_if_not_installed("markovchain")
  loadNamespace("markovchain")
  p <- matrix(c(0.7, 0.4, 0.3, 0.6), 2, dimnames = list(c("a", "b"), c("a", "b")))
  for (byrow in c(TRUE, FALSE)) {
    chain <- new("markovchain", transitionMatrix = if (byrow) p else t(p), byrow = byrow)
    expect_equal(predict(model_table(list(chain)))["b", ], p["b", ])
  }
})

test_that("a large sparse chain stays sparse from model to constraints", {
  skip_if_not_installed("Matrix")
  model <- model_table(lapply(c(0.2, 0.6), banded_matrix, states = 10000L))
  path <- simulate(model, seed = 1, n = 200, at = 1)[[1]]
  ratios <- statistic_log_ratios(model, 1:2)
  counts <- Matrix::sparseMatrix(1:9999, 2:10000, x = 1, dims = c(10000, 10000))
  results <- list(
    model, predict(model), predict(ratios), empirical_type(path, 1:10000, order = 1),
    sample_constraints(path, model),
    sample_constraints(sketch(path, c(ratios, changes_statistic())), model),
    sample_constraints(sketch(path, c(statistic_type(model), ratios)), model),
    sample_constraints(reported_counts(counts), model)
  )
  for (result in results) {
    expect_lt(object.size(result), 1e7)
  }
  expect_s4_class(predict(model, 2), "sparseMatrix")
})
