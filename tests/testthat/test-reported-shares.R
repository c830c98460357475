voters <- cbind(yes = c(6, 5, 3), no = c(4, 5, 7))

test_that("counts are the same as a matrix, a table, a data frame or text", {
  expected <- reported_shares(voters)
  expect_identical(nobs(expected), 20)
  expect_output(print(expected), "10 in 3 periods")
  frame <- as.data.frame(voters)
  forms <- list(
    frame, as.table(voters), ts(voters), format(voters), as.data.frame(lapply(frame, factor))
  )
  for (counts in forms) {
    expect_identical(reported_shares(counts), expected)
  }
})

test_that("columns go by name, and a period that was not counted splits the rest", {
  fitted <- function(data) {
    withr::with_seed(1, coef(sanov(model_transitions(c("yes", "no")), data)))
  }
  expected <- fitted(reported_shares(voters))
  expect_identical(fitted(reported_shares(voters[, 2:1])), expected)
  expect_identical(fitted(reported_shares(unname(voters))), expected)
  twice <- rep(list(reported_shares(voters)), 2)
  expect_identical(fitted(reported_shares(rbind(voters, NA, voters))), fitted(twice))
})

test_that("what is not a closed population's counts is refused", {
  refused <- function(code, message) expect_error(code, message, class = "sanov_error")
  refused(reported_shares(1:3), "periods by states")
  refused(reported_shares(voters / 10), "size of the population")
  refused(reported_shares(-voters), "zero or more")
  refused(reported_shares(0 * voters), "zero everywhere")
  refused(reported_shares(t(voters)), "closed population")
  refused(reported_shares(cbind(year = 2001:2003, voters)), "column of times")
  refused(reported_shares(data.frame(wave = c("a", "b", "c"), voters)), "only the columns")
  refused(reported_shares(data.frame(day = as.Date("2020-01-01") + 0:2, voters)), "only the col")
  refused(reported_shares(replace(voters, 2, NA)), "only some states")
  refused(reported_shares(rbind(voters[1, ], NA, voters[2, ])), "no two periods")
  refused(reported_shares(`rownames<-`(voters, c(1, 10, 2))), "out of order")

  shares <- reported_shares(voters)
  refused(sanov(model_transitions(c("a", "b")), shares), "off the support")
  refused(sanov(model_transitions(c("yes", "no"), rbind(1:0, 1)), shares), "from row 1")
  refused(sanov(model_transitions(), shares, correction = "none"), "saddlepoint")
  refused(sanov(model_binomial(1, 1:3 / 4), shares), "model_transitions")
  refused(sanov(model_transitions(1:30), reported_shares(diag(30))), "limit is 400")
})
