# Every exported function and method: on a small input, on a large one beside plain R that does the
# same work, and at ten times the large one. The cases are in bench/exports/.
# `Rscript bench/exports.R PATTERN` runs those whose first function and input match. Linux only.
library(sanov)
pattern <- c(commandArgs(trailingOnly = TRUE), "")[[1]]
cases <- list()

# `setup` makes the inputs of size `n`, from the variables `given`. `call` is timed, and so is
# `plain` if there is one.
case <- function(exports, input, sizes, setup, call, plain = NULL, given = list()) {
  cases[[length(cases) + 1]] <<- list(
    exports = exports, input = input, sizes = sizes, setup = substitute(setup),
    call = substitute(call), plain = substitute(plain), given = given
  )
}

processor_seconds <- function() {
  sum(proc.time()[c("user.self", "sys.self", "user.child", "sys.child")])
}

# The least processor time for each call, over runs long enough for the clock.
seconds <- function(code, inputs, runs = 2) {
  min(replicate(runs, {
    began <- processor_seconds()
    calls <- 0
    while (processor_seconds() - began < 0.025) {
      eval(code, inputs)
      calls <- calls + 1
    }
    (processor_seconds() - began) / calls
  }))
}

megabytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) / 1024
}

inputs_of <- function(case, n) {
  set.seed(1)
  inputs <- list2env(c(list(n = n), case$given), parent = globalenv())
  eval(case$setup, inputs)
  inputs
}

measure <- function(case) {
  time_plain <- function(runs) if (is.null(case$plain)) NA else seconds(case$plain, inputs, runs)
  small <- seconds(case$call, inputs_of(case, case$sizes[[1]]))
  inputs <- inputs_of(case, case$sizes[[2]])
  large <- seconds(case$call, inputs)
  plain <- time_plain(2)
  # The first calls in a forked process pay for copying its pages, which plain R is then spared.
  large <- min(large, seconds(case$call, inputs))
  plain <- min(plain, time_plain(2))
  inputs <- inputs_of(case, 10 * case$sizes[[2]])
  gc()
  cat(5, file = "/proc/self/clear_refs") # Resets the peak.
  before <- megabytes("VmRSS")
  larger <- seconds(case$call, inputs, runs = 1)
  added <- round(max(0, megabytes("VmHWM") - before))
  plain_growth <- if (isTRUE(plain < 0.04)) time_plain(1) / plain else NA
  c(1e3 * small, 1e3 * large, large / plain, larger / large, plain_growth, added)
}

print_row <- function(call, input, sizes, figures) {
  text <- ifelse(is.na(figures), "", vapply(signif(figures, 2), format, "", scientific = FALSE))
  cat("|", paste(c(paste0("`", call, "`"), input, sizes, text), collapse = " | "), "|\n")
}

print_case <- function(case) {
  # A forked process starts with the same heap for every case.
  figures <- parallel::mccollect(parallel::mcparallel(measure(case)))[[1]]
  if (!is.numeric(figures)) {
    stop(case$exports[[1]], ", ", case$input, ": ", figures)
  }
  sizes <- gsub("e[+]0?", "e", toString(vapply(case$sizes, format, "", scientific = -1)))
  print_row(sub("[.]sanov_(.*)", "(\\1)", case$exports[[1]]), case$input, sizes, figures)
}

loading_seconds <- function(packages) {
  min(replicate(3, callr::r(args = list(packages), function(packages) {
    sum(system.time(lapply(packages, loadNamespace))[1:2])
  })))
}

for (file in dir("bench/exports", full.names = TRUE)) {
  source(file)
}

declared <- parseNamespaceFile("sanov", dirname(find.package("sanov")))
exports <- c(declared$exports, paste(declared$S3methods[, 1], declared$S3methods[, 2], sep = "."))
untimed <- setdiff(exports, unlist(lapply(cases, `[[`, "exports")))
if (length(untimed) > 0) {
  stop("No case times ", toString(untimed))
}

grDevices::pdf(NULL)
print(ggplot2::ggplot())
cat(
  "| Call | Input | `n` | Small, ms | Large, ms | × plain R | Growth at 10 `n` | Plain R's growth",
  "| MB at 10 `n` |\n|---|---|---|---|---|---|---|---|---|\n"
)
loading <- loading_seconds("sanov")
imports <- loading_seconds(c("Rcpp", "rlang"))
print_row("library", "beside its imports", "", c(NA, 1e3 * loading, loading / imports, rep(NA, 3)))
for (case in cases) {
  if (grepl(pattern, paste(case$exports[[1]], case$input))) print_case(case)
}
