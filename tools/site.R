# Builds the pkgdown site from a copy of the package, with the pages of docs/ beside the README.
#
#   Rscript tools/site.R COPY DESTINATION

arguments <- commandArgs(trailingOnly = TRUE)
pages <- c(Sys.glob("*.md"), Sys.glob("docs/*.md"))
for (page in pages) {
  text <- gsub("](docs/", "](", readLines(page, encoding = "UTF-8"), fixed = TRUE)
  text <- gsub("\\]\\(vignettes/(\\w+)\\.Rmd\\)", "](articles/\\1.html)", text)
  writeLines(text, file.path(arguments[1], basename(page)), useBytes = TRUE)
}
stopifnot(file.copy("_pkgdown.yml", arguments[1]))

options(pkgdown.internet = FALSE)
pkgdown::build_site(
  arguments[1], override = list(destination = arguments[2]),
  install = FALSE, new_process = FALSE, preview = FALSE
)
