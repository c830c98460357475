# Shared by the benchmarks.

# Seconds per call for each function. They take turns, so a busy machine slows them all alike, and
# each keeps its best time.
time_in_turns <- function(..., rounds = 5) {
  functions <- list(...)
  best <- vapply(functions, function(f) Inf, 0)
  for (round in seq_len(rounds)) {
    for (name in names(functions)) {
      best[name] <- min(best[name], best_time(functions[[name]]))
    }
  }
  best
}

best_time <- function(f, budget = 0.1) {
  best <- Inf
  began <- bench::hires_time()
  repeat {
    start <- bench::hires_time()
    f()
    now <- bench::hires_time()
    best <- min(best, now - start)
    if (now - began > budget) {
      return(best)
    }
  }
}

# The unit of time for whole fits: a point estimate from a gamma's five-number summary.
five_figures <- fivenum(qgamma(ppoints(101), 3, 0.5))
unit <- function() {
  optim(c(0, 0), hessian = TRUE, function(p) {
    shape <- exp(p[1])
    rate <- exp(p[2])
    gaps <- diff(pgamma(five_figures, shape, rate))
    -sum(dgamma(five_figures, shape, rate, log = TRUE), 24 * log(gaps))
  })
}

# The megabytes by which `work(setup())` raises the peak memory of a new R process (Linux only).
added_megabytes <- function(setup, work) {
  if (!file.exists("/proc/self/status")) {
    return(NA)
  }
  callr::r(args = list(setup, work), function(setup, work) {
    library(sanov)
    megabytes <- function(field) {
      line <- grep(field, readLines("/proc/self/status"), value = TRUE)
      as.numeric(gsub("\\D", "", line)) / 1024
    }
    input <- setup()
    before <- megabytes("VmRSS")
    work(input)
    megabytes("VmHWM") - before
  })
}

print_rows <- function(title, rows) {
  cat("\n", title, "\n", sep = "")
  print(do.call(rbind, rows), digits = 3, row.names = FALSE)
}
