# Coverage of 90% intervals when parameters are drawn from the prior.
#
#   Rscript bench/calibration.R [runs] [pattern]
#
# `runs` is 2000 by default, and `pattern` picks settings by name. Run i always has seed i, and
# results are kept in build/calibration/, so a second call goes on where the first stopped. Delete
# that folder after changing the package.
library(sanov)
source("tests/testthat/helper-calibration.R")

arguments <- commandArgs(trailingOnly = TRUE)
runs <- if (length(arguments) >= 1) as.integer(arguments[1]) else 2000L
pattern <- if (length(arguments) >= 2) arguments[2] else ""

settings_of <- function(family, report, most, n = c(30, 1000)) {
  expand.grid(n = n, family = family, report = report, most = most, stringsAsFactors = FALSE)
}

# Rounded figures and ties may cover more than 94%, but no setting less than 87%.
settings <- rbind(
  settings_of(c("lognormal", "gamma", "weibull"), c("mean and SD", "five numbers"), 0.94),
  settings_of("cauchy", "log ratios", 0.94),
  settings_of("lognormal", "20 x five numbers", 0.94),
  settings_of("lognormal", "20 x five numbers, type 6", 0.94, n = 30),
  settings_of("lognormal", c("all seven", "rounded five numbers", "rounded mean and SD"), 1),
  settings_of("poisson", c("five numbers", "quartiles"), 1)
)
settings$name <- with(settings, paste(family, report, n))
settings <- settings[grepl(pattern, settings$name), ]

folder <- "build/calibration"
dir.create(folder, showWarnings = FALSE, recursive = TRUE)

run_setting <- function(setting) {
  path <- file.path(folder, paste0(make.names(setting$name), ".rds"))
  done <- if (file.exists(path)) readRDS(path) else list(covered = NULL, seconds = 0)
  while (NROW(done$covered) < runs) {
    batch <- seq(NROW(done$covered) + 1, min(NROW(done$covered) + 50, runs))
    time <- system.time(more <- calibration_runs(setting$family, setting$report, setting$n, batch))
    done <- list(covered = rbind(done$covered, more), seconds = done$seconds + time[["user.self"]])
    saveRDS(done, path)
  }
  coverage <- colMeans(done$covered[seq_len(runs), , drop = FALSE])
  data.frame(
    setting[c("family", "report", "n")],
    coverage = toString(sprintf("%s %.1f%%", names(coverage), 100 * coverage)),
    ms_per_fit = round(1000 * done$seconds / nrow(done$covered)),
    in_range = all(coverage >= 0.87 & coverage <= setting$most)
  )
}

table <- do.call(rbind, lapply(split(settings, seq_len(nrow(settings))), run_setting))
cat("\nCoverage of 90% intervals in", runs, "runs\n")
print(table, row.names = FALSE, right = FALSE, width = 120)
