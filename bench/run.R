# Runs each benchmark in a process of its own. Name some to run only those.
# The calibration takes far longer than the rest, and runs only by name.
topics <- commandArgs(trailingOnly = TRUE)
if (length(topics) == 0) {
  topics <- setdiff(sub("[.]R$", "", dir("bench", "[.]R$")), c("run", "timing", "calibration"))
}
cat(R.version.string, "with the", sanov:::core_kernels()[1], "kernel\n")
for (topic in topics) {
  callr::rscript(file.path("bench", paste0(topic, ".R")))
}
