test_that("a statistic keeps nothing that its function does not name", {
  code <- "function(raw) {
    # confidential
    power <- 2
    raise <- function(x, by = function(y) y) by(x)^power
    statistic(function(x) vapply(x, function(value) raise(value), 0))
  }"
  build <- eval(parse(text = code, keep.source = TRUE))
  bytes <- serialize(build(seq(0.5, 1e5)), NULL)
  expect_lt(length(bytes), 2000)
  expect_length(grepRaw("confidential", bytes), 0)
  expect_equal(c(predict(unserialize(bytes), 3)), 9)
})

test_that("values are those at the time that the statistic was made", {
  shift <- 1
  h <- statistic(function(x) x + shift)
  shift <- 100
  expect_equal(c(predict(h, 1)), 2)
})

test_that("statistics are the same if their code and their values are", {
  shifted <- function(by) statistic(function(x) x + by)
  expect_identical(shifted(1), shifted(1))
  expect_false(identical(shifted(1), shifted(2)))
})

test_that("recursive helpers, lists of functions and packages' closures keep working", {
  is_even <- function(n) if (n == 0) TRUE else is_odd(n - 1)
  is_odd <- function(n) if (n == 0) FALSE else is_even(n - 1)
  basis <- lapply(1:2, function(power) function(x) x^power)
  functions <- list(
    Vectorize(is_even), function(x) basis[[2]](x), approxfun(c(0, 10), c(0, 5)),
    function(x) pnorm(x, 4), stats::plogis
  )
  for (f in functions) {
    h <- unserialize(serialize(statistic(f), NULL))
    expect_equal(c(predict(h, c(3, 4))), as.double(f(c(3, 4))))
  }
})

test_that("variables that are read before they are set, or only in a formula, are kept", {
  knots <- 1
  centre <- 2
  h <- statistic(function(x) {
    knots <- c(knots, 3)
    cbind(outer(x, knots, pmin), model.matrix(~ 0 + I(x - centre)))
  })
  expect_equal(unname(predict(h, 5)), cbind(1, 3, 3))
})

test_that("a local variable does not capture one outside that has its name", {
  y <- seq(0.5, 1e5)
  h <- statistic(function(x) {
    y <- x + 1
    for (i in 1:2) y <- y * i
    y
  })
  expect_lt(length(serialize(h, NULL)), 2000)
})

test_that("an environment or a formula brings nothing from around it", {
  build <- function() {
    raw <- seq(0.5, 1e5)
    scores <- list2env(list(a = 1, b = 5))
    knot <- 2
    terms <- list(~ 0 + pmax(nchar(label), knot))
    statistic(function(x) {
      cbind(unlist(mget(x, scores)), model.matrix(terms[[1]], data.frame(label = x)))
    })
  }
  expect_lt(length(serialize(build(), NULL)), 4000)
  expect_equal(unname(predict(build(), "b")), cbind(5, 2))
  expect_identical(build(), build())
})
