# A sketch's histogram as fixed bins: all its own for a fit, and fewer for a test or a plot.

as_bins <- function(sketch) {
  parts <- .subset2(sketch, c("statistic", "parts"))
  for (i in seq_along(parts)) {
    if (is_histogram(parts[[i]]) && .subset2(sketch, "n") > 0) {
      sketch <- with_part(sketch, i, histogram_bins(parts[[i]], .subset2(sketch, "facts")[[i]]))
    }
  }
  sketch
}

# The inverse of as_bins().
as_histogram <- function(sketch) {
  for (i in histogram_parts(sketch)) {
    sketch <- with_part(sketch, i, sketch$statistic$parts[[i]]$histogram)
  }
  sketch
}

with_part <- function(sketch, i, new) {
  sketch <- unclass(sketch)
  sketch$statistic$parts[[i]] <- new$part
  sketch$facts[[i]] <- new$fact
  class(sketch) <- "sanov_sketch"
  sketch
}

# The parts of any sample that as_bins() made.
histogram_parts <- function(sample) {
  parts <- if (inherits(sample, "sanov_sketch")) .subset2(sample, c("statistic", "parts"))
  which(lengths(lapply(parts, `[[`, "histogram")) > 0L)
}

# Joins each histogram's bins at `choose(edges, below, n)`, where `below` is the share under each
# of its edges. A count that a new break divides is spread evenly.
rebinned <- function(sample, choose) {
  for (i in histogram_parts(sample)) {
    edges <- .subset2(sample, c("statistic", "parts"))[[i]]$breaks
    below <- c(0, cumsum(.subset2(sample, "facts")[[i]]$lower))
    breaks <- choose(edges, below, effective_nobs(sample))
    bin <- findInterval(breaks, edges, all.inside = TRUE)
    within <- (breaks - edges[bin]) / (edges[bin + 1L] - edges[bin])
    within[is.nan(within)] <- breaks[is.nan(within)] > edges[bin][is.nan(within)]
    shares <- diff(below[bin] + within * (below[bin + 1L] - below[bin]))
    part <- list(kind = "bins", breaks = breaks, right = FALSE)
    sample <- with_part(sample, i, list(part = part, fact = exact_fact(pmax.int(shares, 0))))
  }
  sample
}

least_tested_count <- 10

# The data chose which of a histogram's bins are occupied, so no test holds for those. Bins between
# sample quantiles are as good as fixed ones (Moore and Spruill), and these are finest in the tails.
with_test_bins <- function(sample) {
  rebinned(sample, function(edges, below, n) {
    size <- ceiling(2 * n^0.4)
    counts <- least_tested_count * round(
      n * sinpi(seq_len(size) / (2 * size))^2 / least_tested_count
    )
    cuts <- findInterval(counts / n - count_rounding / n, below) + 1L
    beyond <- n * (1 - below[pmin.int(cuts, length(below))])
    cuts <- cuts[counts > 0 & beyond >= least_tested_count / 2]
    c(-Inf, edges[unique(cuts)], Inf)
  })
}

plotted_bins <- 40L

with_plotted_bins <- function(sample) {
  rebinned(sample, function(edges, below, n) {
    edges <- edges[is.finite(edges)]
    breaks <- pretty(edges, min(plotted_bins, ceiling(2 * sqrt(n))))
    if (all(edges %% 1 == 0.5)) unique(ceiling(breaks)) - 0.5 else breaks
  })
}
