slow_fit <- function(threads) {
  model <- sanov::model_cauchy(seq(-10, 10, length.out = 1e5), 1:10, seq(-20, 20, length.out = 1e5))
  data <- sanov::reported(sanov::statistic_moments(2), 100, c(1, 20))
  sanov::sanov(model, data, control = sanov::sanov_control(threads = threads))
}

threaded_divergence <- function(threads) {
  model <- model_cauchy(seq(-10, 10, length.out = 600), 2, seq(-20, 20, length.out = 500))
  data <- reported(statistic_moments(2), 100, c(1, 20))
  divergence(model, data, control = sanov_control(threads = threads))
}

test_that("the number of threads changes no digit", {
  expect_identical(threaded_divergence(2), threaded_divergence(1))
})

test_that("threads work in a forked process, also after the parent has used them", {
  skip_on_os("windows")
  expected <- threaded_divergence(2)
  forked <- parallel::mclapply(1:2, threaded_divergence, mc.cores = 2)
  expect_identical(forked, list(expected, expected))
})

test_that("an error from the progress callback stops every thread and reaches R", {
  points <- seq(-20, 20, length.out = 1e5)
  source <- list(family = "cauchy", x = points, theta = cbind(seq(-9, 9, length.out = 1e6), 2))
  constraints <- list(n = 10, h = cbind(points), lower = 1, upper = 1)
  options <- list(threads = 2L, tolerance = 1e-8, saddlepoint = TRUE, routes = TRUE, settle = FALSE)
  stop_now <- function(done) rlang::abort("Enough.", "test_stop", done = done)
  stopped <- expect_error(
    core_sweep(source, constraints, source$theta, options, stop_now),
    class = "test_stop"
  )
  expect_lt(stopped$done, 1e6)
})

test_that("Ctrl-C ends a sweep and leaves R usable", {
  skip_on_cran()
  skip_if_not_installed("callr")
  skip_if(is.null(utils::packageDescription("sanov")$Built), "needs the installed package")
  session <- callr::r_session$new()
  withr::defer(session$close())
  environment(slow_fit) <- globalenv()
  started <- withr::local_tempfile()
  session$call(args = list(slow_fit, started), function(fit, started) {
    loadNamespace("sanov")
    tryCatch(interrupt = function(condition) "interrupted", {
      file.create(started)
      fit(threads = 2)
    })
  })
  while (!file.exists(started) && session$poll_process(100) != "ready") next
  Sys.sleep(1)
  session$interrupt()
  # Left alone, the sweep would run for many minutes.
  expect_identical(session$poll_process(60000), "ready")
  expect_identical(session$read()$result, "interrupted")
  die <- function() sanov::i_projection(rep(1, 6), 1:6, 6)$divergence
  expect_equal(session$run(die), log(6))
})
