# Whether a sketch of `x` made with `writer` opens, and merges, with `reader`.
agree <- function(writer, reader, x = c(1, 2, 4)) {
  path <- withr::local_tempfile()
  kept <- write_sketch(sketch(x, writer), path)
  works <- function(code) tryCatch(nobs(code) > 0, sanov_error = function(error) FALSE)
  c(works(read_sketch(path, reader)), works(merge(kept, sketch(x, reader))))
}

expect_same_statistic <- function(...) expect_identical(agree(...), c(TRUE, TRUE))
expect_other_statistic <- function(...) expect_identical(agree(...), c(FALSE, FALSE))

# The statistic of some code, in a workspace that holds only `...`.
typed <- function(code, ..., keep_source = FALSE, order = 0) {
  workspace <- list2env(list(...), parent = as.environment("package:stats"))
  statistic(eval(parse(text = code, keep.source = keep_source), workspace), order)
}

# Vectorize() as another version of R might write it.
vectorized_otherwise <- function(f) {
  vectorized <- Vectorize(f)
  body(vectorized) <- str2lang('{
    args <- mget(vectorize.args)
    do.call("mapply", c(FUN = FUN, args, SIMPLIFY = SIMPLIFY, USE.NAMES = USE.NAMES))
  }')
  vectorized
}

frame <- data.frame(a = c(1, 2, 4), b = c(3, 1, 2))

test_that("R's own code in a vectorised function does not count, but the user's does", {
  f <- function(x) max(x, 2)
  expect_same_statistic(statistic(Vectorize(f)), statistic(vectorized_otherwise(f)))
  expect_other_statistic(statistic(Vectorize(f)), statistic(Vectorize(function(x) max(x, 3))))
})

test_that("references to the source do not count", {
  for (code in c(
    "e <- quote({ sapply(x, function(v) v^2) }); function(x) eval(e)",
    "e <- expression({ x^2 }); function(x) eval(e[[1]])",
    "terms <- ~ 0 + I({ x^2 }); function(x) model.matrix(terms, data.frame(x))"
  )) {
    expect_same_statistic(typed(code), typed(paste("\n", code), keep_source = TRUE))
    expect_other_statistic(typed(code), typed(sub("^2", "^3", code, fixed = TRUE)))
  }
})

test_that("the locale does not count", {
  digest <- function(code) {
    path <- withr::local_tempfile()
    write_sketch(sketch(NULL, typed(code)), path)
    jsonlite::read_json(path)$parts[[1]]$statistic$digest
  }
  skip_if_not(l10n_info()[["UTF-8"]])
  code <- "`\u00e9` <- c('\u00e0' = 2); function(x) cbind(`\u00fc` = x == 'caf\u00e9', `\u00e9`[x])"
  bytes <- rawToChar(charToRaw(code))
  expect_identical(withr::with_locale(c(LC_CTYPE = "C"), digest(bytes)), digest(code))
})

test_that("functions with no name are told apart", {
  link <- function(name) statistic(make.link(name)$linkinv)
  expect_same_statistic(link("logit"), link("logit"))
  expect_other_statistic(link("logit"), link("probit"))
  inlined <- function(f) statistic(eval(bquote(function(x) .(f)(x))))
  expect_same_statistic(inlined(function(v) v + 1), inlined(function(v) v + 1))
  expect_other_statistic(inlined(function(v) v + 1), inlined(function(v) v + 2))
})

test_that("variables that the data's columns mask do not count", {
  for (code in c(
    "function(x) with(x, a * b)",
    "function(x) with(expr = sapply(seq_along(a), function(i) a[i] * b[i]), data = x)",
    "function(x) { x <- transform(x, p = a * b); x$p + 0 * x$a }",
    "function(x) with(within(x, p <- a * b), p + 0 * a)",
    "function(x) model.matrix(~ 0 + a:b, x)",
    "product <- function(d) with(d, a * b); function(x) product(x)"
  )) {
    cluttered <- typed(code, a = 5, b = function(y) y)
    expect_same_statistic(typed(code), cluttered, frame)
    expect_same_statistic(cluttered, typed(code, a = 6), frame)
    expect_equal(unname(sketch_means(update(sketch(frame, cluttered), frame))), 13 / 3)
  }
  code <- "function(from, to) with(from, a) * with(to, b)"
  expect_same_statistic(typed(code, a = 1, order = 1), typed(code, b = 2, order = 1), frame)

  skip_if_not_installed("dplyr")
  piped <- function(...) {
    typed("function(x) x %>% dplyr::transmute(a * b)", `%>%` = dplyr::`%>%`, ...)
  }
  expect_same_statistic(piped(), piped(a = 1), frame)
})

test_that("variables that are not masked still count", {
  for (code in c(
    "function(x) with(x, b * k)", "function(x) with(x, b) * a",
    "function(x) { x <- x['b']; with(x, a * b) }", "function(x) with(list(b = x$b), a * b)"
  )) {
    expect_other_statistic(typed(code, a = 2, k = 2), typed(code, a = 3, k = 3), frame)
    expect_equal(unname(sketch_means(update(sketch(frame, typed(code, a = 2, k = 2)), frame))), 4)
  }
})

test_that("a sketch does not keep the vectors that its columns were made from", {
  a <- sin(1:5000)
  b <- cos(1:5000)
  kept <- sketch(data.frame(a, b), statistic(function(x) with(x, a * b)))
  expect_equal(unname(sketch_means(kept)), mean(a * b))
  expect_lt(length(serialize(kept, NULL)), 4000)
})

test_that("an empty sketch can be sent to a site with another workspace", {
  code <- "function(x) with(x, a * b)"
  path <- withr::local_tempfile()
  empty <- write_sketch(sketch(NULL, typed(code, a = 1)), path)
  write_sketch(update(read_sketch(path, typed(code, a = 2, b = 2)), frame), path)
  returned <- read_sketch(path, typed(code, a = 1))
  expect_equal(unname(sketch_means(merge(empty, returned))), 13 / 3)
})

test_that("files with the digests of version 0.1.0 open", {
  opens <- function(digest, h, x = c(1, 2, 4), other) {
    path <- withr::local_tempfile()
    kept <- write_sketch(sketch(x, h), path)
    writeLines(sub("[0-9a-f]{64}", digest, readLines(path)), path)
    expect_equal(sketch_means(merge(read_sketch(path, h), kept)), sketch_means(kept))
    expect_sanov_error(read_sketch(path, other), "not the one")
  }
  opens(
    "cceb36459105d31e43246e83eb44477e510f03d0a3f55d84449824a19fd1a93d",
    statistic(vectorized_otherwise(function(x) max(x, 2))),
    other = statistic(vectorized_otherwise(function(x) max(x, 3)))
  )
  code <- "function(x) with(x, a * b * k)"
  opens(
    "c6508ce03cdf89eb6df092ffbd97101ddf01c4da8ad0a6ed8d740ac4c50145a6",
    typed(code, a = 5, k = 2), frame, typed(code, a = 5, k = 3)
  )
})

test_that("a saved sketch that holds a masked variable merges and is updated like a new one", {
  code <- "function(x) with(x, a * b)"
  new <- sketch(frame, typed(code, b = 7))
  # Version 0.1.0 kept the statistic just as it was given.
  saved <- new
  saved$statistic <- typed(code, a = 5)
  expect_identical(merge(saved, new), merge(new, new))
  expect_identical(update(saved, frame), update(new, frame))
})

test_that("labels in the session's own encoding can be a function's levels", {
  skip_if_not(l10n_info()[["UTF-8"]])
  labels <- c(rawToChar(charToRaw("caf\u00e9")), "b", "a")
  h <- statistic(function(x) labels[x])
  shares <- sketch_means(merge(sketch(1:2, h), sketch(c(1, 3), h)))
  expect_equal(unname(shares[c("a", "b", "caf\u00e9")]), c(0.25, 0.25, 0.5))
})
