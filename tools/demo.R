# Fits the paper's first example and writes its plots.
#
#   Rscript tools/demo.R DIRECTORY

library(sanov)

directory <- commandArgs(trailingOnly = TRUE)[1]
dir.create(directory, recursive = TRUE, showWarnings = FALSE)

example <- paper_example("cauchy_location")
kept <- sketch(example$data, example$statistic)
fit <- sanov(example$model, kept)

cat("100 Cauchy-like observations with location 1, reduced to two numbers:\n\n")
print(kept)
cat(sprintf("\nThe posterior from those two numbers (%s kernel):\n\n", sanov:::core_kernels()[1]))
print(fit)
cat("\nThe exact posterior from all 100 observations:\n\n")
print(example$exact)
cat("\n")

for (type in c("posterior", "divergence")) {
  path <- file.path(directory, paste0(type, ".png"))
  plot <- ggplot2::autoplot(`Two numbers` = fit, `Full data` = example$exact, type = type)
  ggplot2::ggsave(path, plot, width = 7, height = 4, dpi = 120)
  cat("Wrote", path, "\n")
}
