# Installs from CRAN whatever is missing or too old.
#
#   Rscript tools/install-missing.R [FIELD | package]... [--optional package...]
#
# A FIELD of DESCRIPTION, such as Imports, stands for the packages that it lists.

requirements <- function(arguments) {
  description <- read.dcf("DESCRIPTION")[1, ]
  listed <- ifelse(arguments %in% names(description), description[arguments], arguments)
  entries <- trimws(unlist(strsplit(listed, ",")))
  minimum <- ifelse(grepl(">=", entries), gsub(".*>=|[ )]", "", entries), "0.0")
  stats::setNames(minimum, sub("[ (].*", "", entries))
}

unmet <- function(required) {
  is_met <- function(package, minimum) {
    nzchar(system.file(package = package)) && utils::packageVersion(package) >= minimum
  }
  unique(names(required)[!mapply(is_met, names(required), required)])
}

writable_library <- function() {
  if (file.access(.libPaths()[1], mode = 2) != 0) {
    personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1]
    dir.create(personal, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(personal, .libPaths()))
  }
  .libPaths()[1]
}

install <- function(packages) {
  if (length(packages) == 0) {
    return(invisible())
  }
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1)
  }
  cores <- max(1, parallel::detectCores(), na.rm = TRUE)
  utils::install.packages(packages, lib = writable_library(), Ncpus = cores)
}

arguments <- commandArgs(trailingOnly = TRUE)
is_optional <- cumsum(arguments == "--optional") > 0
required <- requirements(arguments[!is_optional])
install(unmet(requirements(setdiff(arguments, "--optional"))))
if (length(unmet(required)) > 0) {
  stop("could not install ", toString(unmet(required)), "; see the messages above", call. = FALSE)
}
