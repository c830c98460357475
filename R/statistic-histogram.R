#' A histogram that needs no range
#'
#' The default statistic of [sketch()]. It needs no model, range or pilot sample, and keeps nearly
#' all that the data say of any family. It also gives the data's own
#' [quantiles][quantile.sanov_sketch].
#'
#' The numbers between each power of two and the next are cut into equal bins, which include their
#' lower ends. The bins are the finest at which no more than `size` are occupied, down to 2^-32 of a
#' value. They depend only on the data as a set, so any order of [merge()][merge.sanov_sketch] and
#' any database give the same sketch. A sample of up to `size` distinct values is therefore kept
#' almost exactly.
#'
#' Zeros have a count of their own. If every value was a whole number, a continuous model takes them
#' as rounded.
#'
#' @param size A whole number from 8 to 100,000: the most counts to keep.
#' @returns A statistic for independent data, of class `sanov_statistic`.
#' @examples
#' kept <- sketch(rivers, statistic_histogram(size = 32))
#' quantile(kept, c(0.5, 0.9))
#' sanov(model_lognormal(), kept)
#' @export
statistic_histogram <- function(size = 256) {
  check_number(size, min = 8, max = 1e5, whole = TRUE)
  new_statistic(list(list(kind = "histogram", most = as.double(size))), 0L)
}

# The fact has the fields of the core's Histogram. Its bins come with the data, so it has no
# components until as_bins() has made it a part of that kind.
histogram_kind <- function() {
  list(
    describe = function(part) paste("A histogram of at most", format_count(part$most), "counts"),
    size = function(part) NULL,
    names = function(part) NULL,
    values = function(part, steps, arg) {
      abort_sanov(c(
        "A histogram's bins depend on the data, so it has no values of its own.",
        i = "For fixed bins, use {.fn statistic_bins}."
      ))
    },
    summarise = function(part, steps, weights) histograms(part, steps, weights, NULL, 1L)[[1L]],
    summarise_groups = histograms,
    pool = function(facts, n, part) {
      # Under forgetting, `n` has been discounted and the counts have not.
      totals <- vapply(facts, function(fact) sum(fact$counts, fact$zeros), 0)
      core_pool_histograms(facts, n / totals, part$most)
    }
  )
}

histograms <- function(part, steps, weights, group, groups) {
  core_histograms(as_numeric_variable(steps[[1L]], "x"), weights, group, groups, part$most)
}

is_histogram <- function(part) {
  .subset2(part, "kind") == "histogram"
}

# The occupied bins in order, with their `count`. Each holds values `from` its lower end `to` just
# below its upper one or, if they are whole numbers, `to` the last of those.
occupied_bins <- function(fact) {
  from <- fact$edges
  to <- core_upper_edges(from, fact$resolution)
  if (fact$is_whole) {
    from <- ceiling(from) + (from == 0)
    to <- ceiling(to) - 1
  }
  if (fact$zeros == 0) {
    return(list(from = from, to = to, count = fact$counts))
  }
  below <- sum(from < 0)
  list(
    from = append(from, 0, below), to = append(to, 0, below),
    count = append(fact$counts, fact$zeros, below)
  )
}

# Among other numbers, zeros get a bin that is this share of the nearest edge.
zero_bin_share <- 2^-32

# The `part` and `fact` of the same counts in bins that cover the line. The new part
# remembers the `histogram`.
histogram_bins <- function(part, fact) {
  bins <- occupied_bins(fact)
  from <- bins$from - fact$is_whole / 2
  to <- bins$to + fact$is_whole / 2
  if (has_exact_zeros(fact)) {
    zero <- which(from == 0 & to == 0)
    to[zero] <- zero_bin_share * min(abs(c(from[from != 0], to[to != 0])))
    from[from == 0 & seq_along(from) > zero] <- to[zero]
  }
  breaks <- unique(c(-Inf, rbind(from, to), Inf))
  shares <- double(length(breaks) - 1L)
  shares[match(from, breaks)] <- bins$count / sum(bins$count)
  histogram <- list(part = part, fact = fact)
  part <- list(kind = "bins", breaks = breaks, right = FALSE, histogram = histogram)
  list(part = part, fact = exact_fact(shares))
}

has_exact_zeros <- function(fact) {
  isTRUE(fact$zeros > 0) && !fact$is_whole
}
