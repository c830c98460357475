# Each layer may use only itself and those before it. In R/ a file's prefix names its layer, and in
# src/core its folder does.

r_layers <- c(
  utils = 1, model = 2, statistic = 2, sketch = 3, reported = 3, db = 3, file = 3, fit = 4, plot = 5
)
below_all_layers <- c("RcppExports.R", "sanov-package.R")
core_layers <- c(
  "kernel", "family", "statistic", "quadrature", "projection", "likelihood", "posterior", "design",
  "sampling", "transitions", "regression"
)

source_folder <- function(folder) {
  root <- test_path("..", "..")
  skip_if_not(dir.exists(file.path(root, "src")), "The package's sources are not here")
  file.path(root, folder)
}

layer_of <- function(files) {
  ifelse(files %in% below_all_layers, 0, r_layers[sub("-.*", "", files)])
}

strings_in <- function(code) {
  if (is.call(code) || is.pairlist(code)) {
    return(unlist(lapply(as.list(code), strings_in), use.names = FALSE))
  }
  if (is.character(code)) code
}

found_in <- function(text, pattern) {
  as.character(unlist(regmatches(text, gregexpr(pattern, text, perl = TRUE))))
}

# Messages are cli templates, and codetools cannot see what they call between braces. A brace before
# a dot is markup, such as {.code sketch()}.
template_calls <- function(code) {
  templates <- grep("{", strings_in(code), fixed = TRUE, value = TRUE)
  found_in(found_in(templates, "[{][^.{}][^{}]*[}]"), "[[:alpha:]][\\w.]*(?=[(])")
}

# For each name that `code` assigns, the names from outside that its value uses.
uses_by_name <- function(code) {
  code <- Filter(function(line) rlang::is_call(line, "<-"), as.list(code))
  uses <- lapply(code, function(line) {
    c(codetools::findGlobals(rlang::new_function(NULL, line[[3]])), template_calls(line[[3]]))
  })
  stats::setNames(uses, vapply(code, function(line) as.character(line[[2]]), ""))
}

# `sources` is a list of parsed files, named by them.
upward_uses <- function(sources) {
  by_file <- lapply(sources, uses_by_name)
  uses <- unlist(unname(by_file), recursive = FALSE)
  home <- stats::setNames(rep(names(sources), lengths(by_file)), names(uses))
  as.character(unlist(Map(function(name, file, used) {
    used <- intersect(used, names(home))
    later <- used[which(layer_of(home[used]) > layer_of(file))]
    sprintf("%s in %s uses %s in %s", name, file, later, home[later])
  }, names(uses), home, uses)))
}

r_sources <- function() {
  paths <- list.files(source_folder("R"), "[.][Rr]$", full.names = TRUE)
  stats::setNames(lapply(paths, parse, keep.source = FALSE, encoding = "UTF-8"), basename(paths))
}

test_that("every R file has a layer's prefix", {
  files <- list.files(source_folder("R"))
  expect_gt(length(files), length(r_layers))
  expect_identical(files[is.na(layer_of(files))], character())
})

test_that("no R file uses a name from a later layer", {
  expect_identical(upward_uses(r_sources()), character())
})

test_that("no name is defined twice, which would leave its layer open", {
  assignments <- Filter(function(line) rlang::is_call(line, "<-"), do.call(c, unname(r_sources())))
  names <- vapply(assignments, function(line) as.character(line[[2]]), "")
  expect_identical(names[duplicated(names)], character())
})

test_that("a later layer is seen in a call, a default, a constant or a message", {
  sources <- list(
    "model-a.R" = expression(
      called <- function() later(),
      default <- function(f = later) f(),
      constant <- list(later),
      message <- function(x) abort_sanov("It is {.code {later(x)}}."),
      quoted <- function() abort_sanov("Try {.code later()}."),
      shadowed <- function(later) later()
    ),
    "fit-b.R" = expression(later <- function() called())
  )
  expect_identical(
    upward_uses(sources),
    paste(c("called", "default", "constant", "message"), "in model-a.R uses later in fit-b.R")
  )
})

test_that("no folder of the core includes a header of a later one, or of R", {
  core <- source_folder("src/core")
  expect_setequal(list.files(core), core_layers)
  files <- list.files(core, "[.](h|cpp)$", recursive = TRUE)
  faults <- lapply(files, function(file) {
    lines <- grep("^\\s*#\\s*include", readLines(file.path(core, file)), value = TRUE)
    headers <- sub("^[^\"<]*[\"<]([^\">]*).*", "\\1", lines)
    folders <- basename(dirname(normalizePath(file.path(core, dirname(file), headers), "/", FALSE)))
    allowed <- core_layers[seq_len(match(dirname(file), core_layers))]
    is_fault <- ifelse(grepl("\"", lines), !folders %in% allowed, grepl("^R", headers))
    sprintf("%s includes %s", file, headers[is_fault])
  })
  expect_identical(unlist(faults), character())
})
