# The samples in `data`, after the checks that need the model and a sketch together.
checked_samples <- function(data, model) {
  samples <- as_samples(data)
  check_sample <- function(sample) {
    if (has_summary(sample)) {
      check_no_ties(sample, model)
    }
  }
  if (length(samples) == 1L) {
    check_sample(samples[[1L]])
  } else {
    for (i in seq_along(samples)) {
      with_study(check_sample(samples[[i]]), i, names(samples)[i])
    }
  }
  check_laws_written(model, samples[are_sketches(samples)])
  samples
}
