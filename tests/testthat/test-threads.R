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

skip_unless_installed <- function() {
  skip_on_cran()
  skip_if(is.null(utils::packageDescription("sanov")$Built), "needs the installed package")
}

count_threads <- function() length(dir("/proc/self/task"))

test_that("the number of threads changes no digit", {
  expect_identical(threaded_divergence(2), threaded_divergence(1))
})

test_that("every kind of sweep gives the same posterior on two threads", {
  withr::local_seed(1)
  points <- seq(-6, 6, by = 0.25)
  x <- pmin(pmax(round(4 * rnorm(200)) / 4, -6), 6)
  grid <- model_logistic(seq(-1, 1, length.out = 90), seq(0.3, 2, length.out = 50), points)
  chain <- model_ar(seq(-0.5, 0.5, length.out = 12), seq(0.7, 1.4, by = 0.1), support = points)
  products <- statistic(function(from, to) cbind(from * to, to^2), order = 1)
  # The zeros move with the parameter, so each thread finds faces of its own.
  edged <- model_iid(function(x, a) log(x <= a), list(a = seq(1, 7, length.out = 4500)), points)
  cases <- list(
    list(grid, sketch(x, statistic_moments(3))),
    list(grid, sketch(x, statistic_bins(c(-7, -1.1, 0.1, 1.1, 7)))),
    list(grid, reported(statistic_moments(2), 200, lower = c(0, 0.9), upper = c(0.1, 1.1))),
    list(chain, sketch(x, products)),
    list(edged, sketch(x, statistic_moments(1))),
    list(model_normal(seq(-1, 1, length.out = 60), 10:50 / 20), sketch(x, statistic_moments(4)))
  )
  for (case in cases) {
    fits <- lapply(1:2, function(threads) {
      sanov(case[[1]], case[[2]], control = sanov_control(threads = threads))
    })
    expect_identical(as.data.frame(fits[[2]]), as.data.frame(fits[[1]]))
  }
})

test_that("so do continuous parameters, with many samples or one that is costly", {
  withr::local_seed(1)
  bins <- statistic_bins(c(-Inf, seq(-2, 2, by = 0.25), Inf))
  points <- seq(-20, 20, length.out = 20001)
  cases <- list(
    list(NULL, replicate(60, sketch(rlogis(50), bins), simplify = FALSE)),
    list(points, reported(statistic_moments(2), 100, c(0.1, 3)))
  )
  for (case in cases) {
    model <- model_logistic(continuous(-3, 3), continuous(0.3, 3), case[[1]])
    fits <- lapply(1:2, function(threads) {
      sanov(model, case[[2]], control = sanov_control(threads = threads))
    })
    expect_identical(as.data.frame(fits[[2]]), as.data.frame(fits[[1]]))
  }
})

test_that("models, statistics, sketches and fits travel to socket workers and back", {
  skip_unless_installed()
  cluster <- parallel::makeCluster(2)
  withr::defer(parallel::stopCluster(cluster))
  x <- qnorm(ppoints(400), 1, 2)
  model <- model_normal(continuous(-5, 5), continuous(0.5, 5))
  h <- c(statistic_moments(1), statistic(function(x) x^2))
  parts <- parallel::parLapply(cluster, unname(split(x, 1:2)), sketch, h)
  fits <- parallel::clusterCall(cluster, sanov, model, merge(parts[[1]], parts[[2]]))
  expect_equal(coef(fits[[2]]), coef(sanov(model, x)), tolerance = 1e-3)
})

test_that("an error in a user's function leaves R usable, with no thread running", {
  skip_if_not(dir.exists("/proc/self/task"))
  expected <- threaded_divergence(2)
  before <- count_threads()
  density <- function(x, a) if (any(a > 0.9)) stop("Too large.") else -a * x
  expect_error(
    sanov(
      model_iid(density, list(a = seq(0.1, 1, length.out = 3000)), 1:2000),
      reported(statistic_moments(1), 10, 3)
    ),
    "Too large"
  )
  expect_lte(count_threads(), before)
  expect_identical(threaded_divergence(2), expected)
})

test_that("threads work in a forked process, also after the parent has used them", {
  skip_on_os("windows")
  expected <- threaded_divergence(2)
  forked <- parallel::mclapply(1:2, threaded_divergence, mc.cores = 2)
  expect_identical(forked, list(expected, expected))
})

test_that("an error from the progress callback stops every thread and reaches R", {
  model <- model_cauchy(seq(-9, 9, length.out = 1e6), 2, seq(-20, 20, length.out = 1e5))
  terms <- sample_terms(list(reported(statistic_moments(1), 10, 1)), model)
  plan <- fit_plan(model, NULL, "saddlepoint", sanov_control(threads = 2))
  stop_now <- function(done) rlang::abort("Enough.", "test_stop", done = done)
  stopped <- expect_error(
    core_fit(core_model(model, terms, plan$thetas), terms, plan, plan$options, stop_now),
    class = "test_stop"
  )
  expect_lt(stopped$done, 1e6)
})

test_that("Ctrl-C ends a sweep and leaves R usable", {
  skip_unless_installed()
  skip_if_not_installed("callr")
  session <- callr::r_session$new()
  withr::defer(session$close())
  environment(slow_fit) <- globalenv()
  started <- withr::local_tempfile()
  session$run(function() loadNamespace("sanov")$sanov_control())
  before <- session$run(count_threads)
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
  expect_lte(session$run(count_threads), before)
})
