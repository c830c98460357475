stored_path <- test_path("sketch-version-1.json")

# Reads the stored file after `change` has been made to its parsed form.
read_changed <- function(change) {
  tree <- jsonlite::read_json(stored_path)
  eval(substitute(change))
  path <- withr::local_tempfile()
  jsonlite::write_json(tree, path, auto_unbox = TRUE, null = "null", digits = NA)
  read_sketch(path)
}

test_that("every kind of sketch comes back identical", {
  withr::local_seed(2)
  labels <- c("NA", "Inf", "1e3", "a \"b\"\\\n", "caf\u00e9", "", "system('ls')")
  pairs <- model_table(1:4, support = list(type = 1:2, values = c("u", "v")))
  bounded <- model_ar(c(0, 0.5), 1, support = continuous(-9, 9))
  sketches <- list(
    sketch(NULL, statistic_moments(), column = "x", weights = "w", support = continuous(0, Inf)),
    sketch(1e9 + c(rnorm(9), NA), statistic_moments(3), forget = 0.9, missing = "worst_case"),
    sketch(runif(9), c(statistic_bins(c(-Inf, 0.5, Inf)), statistic_moments(1)))[c(3, 1)],
    sketch(labels, statistic_type(model_table(rep(1, 7), support = labels))),
    sketch(data.frame(type = 1, values = "v"), statistic_type(pairs)),
    sketch(rcauchy(9), statistic_log_ratios(model_cauchy(0:1, 1), 0:2)),
    sketch(0:3, statistic_log_ratios(model_binomial(3, 1:2 / 3), 1:2 / 3), weights = 2^(30:33)),
    sketch(rnorm(9), statistic_log_ratios(model_ar(c(0, 0.5), 1), c(0, 0.5)), forget = 0.5),
    sketch(rnorm(3), statistic_log_ratios(bounded, c(0, 0.5))),
    sketch(c(1, 2, NA), statistic_type(three_state_model()), missing = "worst_case"),
    sketch(
      transform(panel_data(), day = as.Date("2024-01-01") + day),
      statistic_type(three_state_model(2)), "state", "day", "id", as.difftime(1, units = "days")
    ),
    reported(statistic_moments(2), 10, c(1, NA), upper = c(Inf, 5)),
    reported_summary(n = 40, mean = 12.3, sd = 9.1, median = 10, digits = 1),
    reported_counts(c(3, 4)), reported_counts(table(c(1, 1, 2), c(1, 2, 2)))
  )
  for (s in sketches) {
    expect_identical(through_file(s), s)
    expect_identical(through_file(s, s$statistic), s)
  }
})

test_that("a site adds its data to an empty sketch and sends it back", {
  h <- c(statistic_moments(), statistic_log_ratios(model_gamma(1:2, rate = 1), 1:3))
  empty <- sketch(NULL, h, column = "waiting")
  sites <- lapply(
    split(faithful, 1:2), function(data) through_file(update(through_file(empty), data))
  )
  expect_same_sketch(merge(sites[[1]], sites[[2]]), sketch(faithful$waiting, h))
})

test_that("a user's function stays out of the file, and only the same one is accepted", {
  shifted <- function(by) statistic(function(x) cbind(a = x + by, b = sqrt(x)))
  s <- sketch(1:3, c(shifted(1), statistic_moments(1)))
  path <- withr::local_tempfile()
  write_sketch(s, path)
  expect_false(any(grepl("sqrt", readLines(path))))
  expect_identical(read_sketch(path, shifted(1)), s)
  expect_identical(read_sketch(path, s$statistic), s)
  expect_identical(through_file(s["b"], shifted(1)), s["b"])
  expect_sanov_error(read_sketch(path), "Give the same `statistic`")
  for (other in list(shifted(1 + 2e-16), statistic(sqrt), c(shifted(1), statistic_moments(2)))) {
    expect_sanov_error(read_sketch(path, other), "`statistic` is not the one")
  }
  expect_sanov_error(through_file(sketch(1, statistic(sqrt)), statistic(log)), "not the one")
  expect_sanov_error(through_file(sketch(1, statistic(dnorm)), statistic(pnorm)), "not the one")
  expect_sanov_error(read_sketch(stored_path, statistic_moments()), "Leave it out")
})

test_that("stored version-1 files still read, and a chain goes on from them", {
  s <- read_sketch(stored_path)
  expect_equal(unname(sketch_means(s)), c(1, 2, 1, 0) / 4)
  expect_equal(unname(sketch_means(update(s, "wet"))), c(1, 2, 1, 1) / 5)

  shift <- 0.5
  h <- c(statistic_moments(2), statistic(function(x) cbind(shifted = pmax(x, shift))))
  s <- read_sketch(test_path("sketch-version-1-function.json"), h)
  expect_equal(sketch_means(s), c(x = 2, "x^2" = 26 / 3, shifted = 6.5 / 3))
})

test_that("the order of fields does not matter", {
  s <- read_changed({
    tree$parts[[1]]$statistic <- rev(tree$parts[[1]]$statistic)
    tree <- rev(tree)
  })
  expect_identical(nobs(merge(s, read_sketch(stored_path, s$statistic))), 8)
})

test_that("a truncated file is refused wherever it stops", {
  bytes <- readBin(stored_path, "raw", 1e4)
  path <- withr::local_tempfile()
  for (size in round(seq(0, length(bytes) - 3, length.out = 6))) {
    writeBin(bytes[seq_len(size)], path)
    expect_sanov_error(read_sketch(path), "truncated")
  }
})

test_that("an inconsistent file or a newer version is refused", {
  expect_sanov_error(read_changed(tree$version <- 3), "version 3.*newer")
  expect_sanov_error(read_changed(tree$format <- NULL), "not a sketch file")
  expect_sanov_error(read_changed(tree$n <- -4), "`n` is not")
  expect_sanov_error(read_changed(tree$n <- "quit()"), "`n` is not")
  expect_sanov_error(read_changed(tree$n <- 5), "do not agree")
  expect_sanov_error(read_changed(tree$order <- 2), "another `order`")
  expect_sanov_error(read_changed(tree$ends <- NULL), "`ends`")
  expect_sanov_error(read_changed(tree$ends$starts$count <- 3), "balance")
  expect_sanov_error(read_changed(tree$settings$forget <- 2), "`forget`")
  expect_sanov_error(read_changed(tree$parts[[1]]$fact$upper[[4]] <- NULL), "each component")
  expect_sanov_error(read_changed(tree$parts[[1]]$fact$lower[[1]] <- 0.9), "above its `upper`")
  expect_sanov_error(read_changed(tree$parts[[1]]$fact$lower[[1]] <- "0.25"), "mixes types")
  expect_sanov_error(read_changed(tree$parts[[1]]$statistic$kind <- "system"), "unknown")
  expect_sanov_error(read_changed(tree$parts[[1]]$statistic$definition <- "q()"), "a function")
  expect_sanov_error(read_changed(tree$parts[[1]]$statistic$space$graph$to <- NULL), "graph")
  expect_sanov_error(read_changed({
    tree$parts[[1]]$fact$lower[[1]] <- tree$parts[[1]]$fact$upper[[1]] <- 0.5
  }), "sum to 1")
})

test_that("a failed write leaves nothing behind, and paths are checked", {
  s <- sketch(1, statistic_moments())
  folder <- withr::local_tempdir()
  dir.create(file.path(folder, "taken"))
  expect_sanov_error(write_sketch(s, file.path(folder, "taken")), "Cannot write")
  expect_sanov_error(write_sketch(s, file.path(folder, "absent", "s.json")), "Cannot write")
  expect_identical(list.files(folder, all.files = TRUE, no.. = TRUE), "taken")
  expect_sanov_error(read_sketch(folder), "not a file")
  expect_sanov_error(read_sketch("{\"format\": 1}"), "not a file")
  expect_sanov_error(write_sketch(s, 1), "`path`")
  expect_sanov_error(write_sketch(1, "s.json"), "`sketch`")
})

test_that("a file that is replaced keeps its permissions", {
  skip_on_os("windows")
  path <- withr::local_tempfile()
  write_sketch(sketch(1, statistic_moments()), path)
  expect_identical(file.mode(path), as.octmode("666") & !Sys.umask())
  for (mode in c("600", "664", "440")) {
    Sys.chmod(path, mode, use_umask = FALSE)
    s <- sketch(as.numeric(mode), statistic_moments())
    write_sketch(s, path)
    expect_identical(file.mode(path), as.octmode(mode))
    expect_identical(read_sketch(path), s)
  }
})

test_that("a symbolic link is written through", {
  skip_on_os("windows")
  withr::local_dir(withr::local_tempdir())
  dir.create("site")
  file.symlink("today.json", "site/latest.json")
  file.symlink(file.path(getwd(), "site/latest.json"), "link.json")
  # At first the file does not exist.
  for (x in 1:2) {
    s <- sketch(x, statistic_moments())
    write_sketch(s, "link.json")
    expect_identical(read_sketch("site/today.json"), s)
    expect_true(all(nzchar(Sys.readlink(c("link.json", "site/latest.json")))))
  }
  expect_setequal(list.files("site", all.files = TRUE, no.. = TRUE), c("latest.json", "today.json"))
  file.symlink("loop.json", "loop.json")
  expect_sanov_error(write_sketch(s, "loop.json"), "form a loop")
})

test_that("an edited file's fault is pointed out", {
  path <- withr::local_tempfile()
  write_sketch(sketch(1:2, statistic_moments()), path)
  text <- readLines(path)
  edits <- list(
    "near .*\"n\": NaN" = c("\"n\": 2", "\"n\": NaN"),
    "unknown type \"Integer\"" = c("\"integer\"", "\"Integer\""),
    "a null where" = c("\"lower\": [0", "\"lower\": [null")
  )
  for (cause in names(edits)) {
    writeLines(sub(edits[[cause]][1], edits[[cause]][2], text, fixed = TRUE), path)
    expect_sanov_error(read_sketch(path), cause)
  }
  writeBin(as.raw(c(0x7b, 0x22, 0xe9, 0xff, 0x22, 0x7d)), path)
  expect_sanov_error(read_sketch(path), "damaged")
})
