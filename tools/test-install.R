# Installs the package as users do, into empty libraries outside the checkout, and runs the README.
#
#   Rscript tools/test-install.R TARBALL PACKAGE...
#
# The tarball gets this machine's versions of the dependencies. The last commit, through remotes,
# gets CRAN's newest, and is then tested with the newest of each PACKAGE that installs.

arguments <- commandArgs(trailingOnly = TRUE)
checkout <- getwd()
scratch <- tempfile("install")

# The README's R code, but for its own lines that install.
readme_code <- function() {
  lines <- readLines("README.md")
  fence <- cummax(seq_along(lines) * startsWith(lines, "```"))
  code <- lines[lines[pmax(fence, 1)] == "```r" & fence < seq_along(lines)]
  code[!grepl("install[._]", code)]
}

new_library <- function(name) {
  path <- file.path(scratch, name)
  dir.create(path, recursive = TRUE)
  path
}

run <- function(libraries, f, ..., wd = scratch) {
  callr::r(f, list(...), libpath = libraries, show = TRUE, wd = wd, system_profile = FALSE)
}

run_readme <- function(libraries) {
  run(libraries, code = readme_code(), home = libraries[1], function(code, home) {
    source(exprs = parse(text = code), print.eval = TRUE)
    stopifnot(dirname(find.package("sanov")) == normalizePath(home))
  })
}

libraries <- c(new_library("tarball"), .libPaths())
run(libraries, path = normalizePath(arguments[1]), function(path) {
  utils::install.packages(path, repos = NULL, type = "source")
})
run_readme(libraries)

newest <- new_library("newest")
run(newest, url = paste0("file://", checkout), function(url) {
  utils::install.packages("remotes", quiet = TRUE)
  remotes::install_git(url, git = "external", upgrade = "never")
})
run_readme(newest)

run(newest, packages = arguments[-1], function(packages) {
  utils::install.packages(setdiff(packages, rownames(utils::installed.packages())), quiet = TRUE)
  print(utils::installed.packages(.libPaths()[1])[, "Version"], quote = FALSE)
})
callr::rscript("tools/test.R", libpath = newest)
