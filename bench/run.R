# Runs each benchmark in a process of its own. Name some to run only those.
# Those that count successes over many samples, or wait for a slow rival, run only by name.
by_name <- c(
  "calibration", "chain_coverage", "chains_on_ranges", "default_prior", "design", "histogram",
  "meta_analysis", "misfit", "modes", "paths", "rounded", "shares", "transitions", "unknown_family"
)
topics <- commandArgs(trailingOnly = TRUE)
if (length(topics) == 0) {
  topics <- setdiff(sub("[.]R$", "", dir("bench", "[.]R$")), c("run", "timing", by_name))
}
cat(R.version.string, "with the", sanov:::core_kernels()[1], "kernel\n")
for (topic in topics) {
  callr::rscript(file.path("bench", paste0(topic, ".R")))
}
