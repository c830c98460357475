# Where a chain's minimiser rests in states that a path would hardly reach, a sweep's log term is
# only provisional. Settling it takes several more solves: see src/core/likelihood/likelihood.cpp.

# Each level of cases doubles the solves. On a range the first moves a posterior by 0.04 on average,
# and all the others by 0.004.
settling_depth <- function(sample) {
  if (is.null(sample$variation)) 4L else 1L
}

# The complete log term, settled wherever the value could matter. The most promising go first, since
# each one settled may make the others negligible.
settle_log_terms <- function(sweep, at, log_prior, options) {
  log_term <- sweep$log_term
  if (length(sweep$doubts) == 0) {
    return(log_term)
  }
  variation <- allowed_variation(lapply(sweep$doubts, `[[`, "sample"))
  pending <- logical(length(log_term))
  for (doubt in sweep$doubts) {
    pending[doubt$rows] <- TRUE
    log_term[doubt$rows] <- log_term[doubt$rows] + doubt$log_term
  }
  options$walk <- NULL
  batch_size <- options$threads

  while (any(pending)) {
    best <- max(-Inf, (log_prior - sweep$excess + log_term)[!pending])
    # No log term is positive. On a range that bound is slack by the arbitrary size of a cell, so
    # the highest term of the sweep stands in for it.
    highest <- if (variation == 0) sweep$log_term else max(log_term[sweep$excess < Inf], -Inf)
    hope <- log_prior - sweep$excess + highest
    open <- which(pending & hope > best + log(max(negligible_weight, variation / 100)))
    if (length(open) == 0) {
      break
    }
    batch <- utils::head(open[order(hope[open], decreasing = TRUE)], batch_size)
    for (doubt in sweep$doubts) {
      own <- which(doubt$rows %in% batch)
      if (length(own) > 0) {
        rows <- doubt$rows[own]
        options$settling <- settling_depth(doubt$sample)
        settled <- sweep_sample(doubt$sample, NULL, take_rows(at, rows), options, NULL)
        log_term[rows] <- log_term[rows] + settled$log_term - doubt$log_term[own]
      }
    }
    pending[batch] <- FALSE
    batch_size <- 2 * batch_size
  }
  log_term
}
