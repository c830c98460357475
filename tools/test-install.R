# Installs the package as users do, into empty libraries outside the checkout, and runs the README.
#
#   Rscript tools/test-install.R TARBALL PACKAGE...
#
# The tarball gets this machine's versions of the dependencies. The last commit, through remotes,
# gets CRAN's newest, and is then tested with the newest of each PACKAGE that installs.

arguments <- commandArgs(trailingOnly = TRUE)
checkout <- getwd()
scratch <- tempfile("install")

# The R code on the README's first screen, but for its own lines that install.
readme_code <- function() {
  lines <- readLines("README.md")
  lines <- lines[cumsum(startsWith(lines, "## ")) == 0]
  fence <- cummax(seq_along(lines) * startsWith(lines, "```"))
  code <- lines[lines[pmax(fence, 1)] == "```r" & fence < seq_along(lines)]
  code[!grepl("install[._]", code)]
}

new_library <- function(name) {
  path <- file.path(scratch, name)
  dir.create(path, recursive = TRUE)
  path
}

# Runs lines of code in a new R that sees no other libraries, whatever the site's settings.
run <- function(libraries, code, directory = scratch) {
  script <- tempfile(fileext = ".R")
  writeLines(code, script)
  path <- paste(libraries, collapse = .Platform$path.sep)
  withr::local_envvar(R_ENVIRON = nullfile(), R_LIBS = path, R_LIBS_USER = path, R_LIBS_SITE = path)
  withr::local_dir(directory)
  stopifnot(system2(file.path(R.home("bin"), "Rscript"), shQuote(script)) == 0)
}

run_readme <- function(libraries) {
  stopifnot(dir.exists(file.path(libraries[1], "sanov")))
  run(libraries, readme_code())
}

libraries <- c(new_library("tarball"), .libPaths())
run(libraries, sprintf("install.packages(%s, repos = NULL)", deparse(normalizePath(arguments[1]))))
run_readme(libraries)

newest <- new_library("newest")
run(newest, c(
  "install.packages('remotes', quiet = TRUE)",
  sprintf("remotes::install_git(%s, upgrade = 'never')", deparse(paste0("file://", checkout)))
))
run_readme(newest)

run(newest, c(
  sprintf("install.packages(setdiff(%s, dir(.libPaths())), quiet = TRUE)", deparse1(arguments[-1])),
  "noquote(installed.packages(.libPaths()[1])[, 'Version'])"
))
run(newest, "source('tools/test.R')", checkout)
