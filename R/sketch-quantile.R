#' Quantiles of the data, with no model
#'
#' Estimates the quantiles of a sample from its counts in bins, or those of each group in a table of
#' sketches.
#'
#' An estimate is that of [stats::quantile()] for values that are spread evenly within each bin. It
#' is `NA` if it falls in a bin with an infinite end. The interval is for the quantile of the
#' population. It runs between two order statistics whose ranks come from the binomial distribution,
#' each taken at the far end of its bin. So it covers at least `level`, whatever the distribution,
#' and is infinite on a side where the sample is too small to bound the quantile. Under
#' `missing = "worst_case"` it holds for any filling of the gaps. With forgetting or a design
#' effect, it rests on the effective sample size.
#'
#' @param x A sketch of [statistic_histogram()], [statistic_bins()] or [reported_counts()], or a
#'   [table][sketch_keys] of them.
#' @param probs Numbers from 0 to 1.
#' @param level A number between 0 and 1: the least coverage of the intervals.
#' @param ... Must be empty.
#' @returns A data frame with a table's keys, and then `prob`, `estimate`, `conf.low` and
#'   `conf.high`. A sketch of no data gets `NA`.
#' @examples
#' quantile(sketch(rivers), c(0.5, 0.9))
#' quantile(sketch(airquality, column = "Ozone", by = "Month"), 0.5)
#' @importFrom stats quantile
#' @export
quantile.sanov_sketch <- function(x, probs = c(0.25, 0.5, 0.75), level = 0.95, ...) {
  check_dots_empty(...)
  new_data_frame(bin_quantiles(list(counted_bins(x$statistic, x$facts)), x, probs, level))
}

#' @rdname quantile.sanov_sketch
#' @export
quantile.sanov_table <- function(x, probs = c(0.25, 0.5, 0.75), level = 0.95, ...) {
  check_dots_empty(...)
  columns <- table_columns_of(x)
  bins <- Map(counted_bins, table_statistics(x), columns$facts)
  quantiles <- bin_quantiles(bins, columns, probs, level)
  with_keys(take_rows(sketch_keys(x), rep(seq_along(x), each = length(probs))), quantiles)
}

# As occupied_bins(), from the first part that counts numbers. The counts may be in any unit.
counted_bins <- function(statistic, facts) {
  for (i in seq_along(facts)) {
    bins <- part_bins(.subset2(statistic, "parts")[[i]], facts[[i]])
    if (!is.null(bins)) {
      return(bins)
    }
  }
  abort_sanov(c(
    "Quantiles with no model need the counts of all the bins, which {.arg x} does not hold.",
    i = "Make it with {.fn statistic_histogram}, or fit a model with {.code derive = \"q95\"}."
  ))
}

part_bins <- function(part, fact) {
  if (is_histogram(part)) {
    return(if (is.null(fact$counts)) list() else occupied_bins(fact))
  }
  points <- numeric_points(part)
  if (!is.null(part$keep) || (part$kind != "bins" && is.null(points))) {
    NULL
  } else if (all(fact$lower == -Inf)) {
    list()
  } else if (!is_exact(fact)) {
    NULL
  } else if (is.null(points)) {
    list(from = utils::head(part$breaks, -1L), to = part$breaks[-1L], count = fact$lower)
  } else {
    list(from = sort(points), to = sort(points), count = fact$lower[order(points)])
  }
}

# The numbers whose shares `part` holds, if it is the type of independent data.
numeric_points <- function(part) {
  is_type <- part$kind == "type" && !part$positional && part$space$order == 0L
  if (is_type && is.numeric(part$space$support)) part$space$support
}

# `sizes` has the `n`, `gaps` and `squares` of each sample.
bin_quantiles <- function(bins, sizes, probs, level) {
  check_numbers(probs)
  check_each(probs, probs >= 0 & probs <= 1, "numbers from 0 to 1", "probs")
  check_number(level, above = 0, max = 1)
  each <- function(x) rep(x, each = length(probs))
  weight <- (sizes$n + sizes$gaps) / pmax(sizes$squares, .Machine$double.xmin)
  n <- each(pmax(floor(weight * sizes$n + count_rounding), sizes$n > 0))
  gaps <- each(ceiling(weight * sizes$gaps - count_rounding))
  prob <- rep(as.double(probs), length(bins))
  tail <- (1 - level) / 2
  ranks <- rbind(
    1 + (n - 1) * prob, stats::qbinom(tail, n + gaps, prob) - gaps,
    stats::qbinom(tail, n + gaps, prob, lower.tail = FALSE) + 1
  )
  ends <- core_order_bounds(bins, n, ranks)
  list(prob = prob, estimate = ends[1L, ], conf.low = ends[2L, ], conf.high = ends[3L, ])
}

count_rounding <- 1e-6
