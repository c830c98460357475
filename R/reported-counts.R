#' Sketch from counts
#'
#' Counts by band, counts by value, or a table of transition counts. Each gives the exact posterior
#' for what was counted, in closed form. A table of transitions implies its own ends, so it may come
#' from any number of sequences.
#'
#' A censored count is a band with an infinite end. Groups that were censored at different limits
#' are different samples: give [sanov()] a list with a sketch for each. Values that were seen
#' exactly go in the same list, as a vector.
#'
#' @section Names of bands:
#' With `breaks`, counts that have names are matched to the bands by them, in any order. A name that
#' cannot be matched is an error: use [unname()] to go by position. These are understood:
#'
#' | Kind | Examples |
#' |---|---|
#' | From [cut()], to any number of digits | `"(0,5]"`, `"[1e+03,5e+03)"` |
#' | Two breaks | `"5-10"`, `"5 to 10"`, `"5 to <10"` |
#' | The first and last value recorded | `"0-4"` beside `"5-9"`, `"$10,000 to $14,999"`, `"3"` |
#' | The end that `right` says it holds | `"0"`, `"10000"`, as [xtabs()] gives for a long table |
#' | One end | `"<5"`, `">=20"`, `"20+"`, `"Under 5 years"`, `"65 and over"` |
#'
#' A name that says which side a break belongs to must agree with `right`, if that is given. One
#' that takes in the outermost break, as `"[0,5]"` does under `right = TRUE`, is followed.
#'
#' @section Tables of transitions:
#' Rows and columns are both states. A table in which most rows name no column, such as one of
#' periods by states, is refused, unless its two sides are named `from` and `to`.
#'
#' @param counts Whole numbers. With `breaks`, a vector or one-way table of counts by band, or a
#'   matrix or data frame with a column for each band and a row for each group. Without,
#'   a vector or one-way table of counts by value, or a `[from, to]` matrix (dense or sparse) or
#'   two-way table of transition counts. Names are matched to the bands or to the model's support,
#'   and what is not listed was not seen. Counts with no names must cover all of these, in order.
#' @param breaks,right The bands, as in [statistic_bins()].
#' @param cumulative `TRUE` if each count takes in those of the bands below it, as the buckets of a
#'   Prometheus histogram do. Any names may then be the bands' upper ends.
#' @param mean The mean of the same observations, or `NA` if it is not known. One for each group.
#' @param design_effect A positive number, or one for each group: how many times the variance of a
#'   survey's shares is that of a simple random sample's. The sample's size is divided by it. If it
#'   is not 1, the counts may be fractions. For weighted totals, give their sum over the survey's
#'   effective size.
#' @returns A sketch, of class `sanov_sketch`. For several groups, a [table of
#'   sketches][sketch_keys] whose key holds the row names. It is named as the rows are in a
#'   table such as [xtabs()] makes, and otherwise `group`.
#' @seealso [reported()] for means and bounds, and [reported_summary()] for published figures.
#' @examples
#' reported_counts(c(12, 30, 8), breaks = c(0, 10, 50, Inf), right = FALSE)
#' reported_counts(c("50+" = 8, "10-49" = 30, "<10" = 12), breaks = c(0, 10, 50, Inf))
#'
#' # Requests served within 0.1, 0.5 and 2 seconds, and in all
#' reported_counts(c(412, 880, 985, 1000), c(0, 0.1, 0.5, 2, Inf), cumulative = TRUE, mean = 0.26)
#'
#' incomes <- rbind(north = c(310, 420, 200, 70), south = c(450, 380, 130, 40))
#' regions <- reported_counts(incomes, breaks = c(0, 25, 50, 100, Inf), design_effect = 1.5)
#' sanov_each(model_lognormal(), regions, derive = "gini")
#'
#' # Two batches of parts, whose tests stopped after 100 and after 250 hours
#' lives <- model_weibull(shape = continuous(0.3, 5), scale = continuous(50, 1000))
#' sanov(lives, list(
#'   reported_counts(c(4, 9, 37), breaks = c(0, 50, 100, Inf)),
#'   reported_counts(c(13, 21, 16), breaks = c(0, 100, 250, Inf))
#' ))
#'
#' # Five failures that were timed, and seven parts still working after 300 hours
#' sanov(lives, list(c(62, 118, 170, 231, 284), reported_counts(7, breaks = c(300, Inf))))
#'
#' reported_counts(c(heads = 61, tails = 39))
#'
#' weather <- c("dry", "dry", "wet", "dry", "wet", "wet")
#' reported_counts(table(from = weather[-6], to = weather[-1]))
#' @export
reported_counts <- function(counts, breaks = NULL, right = NULL, cumulative = FALSE, mean = NA,
                            design_effect = 1) {
  check_required(counts)
  check_flag(cumulative)
  counts <- decode_variable(counts)
  if (!is.null(breaks)) {
    return(banded_counts(counts, statistic_bins(breaks, right), cumulative, mean, design_effect))
  }
  is_given <- c(right = !is.null(right), cumulative = cumulative, mean = !identical(mean, NA))
  if (any(is_given)) {
    abort_sanov(
      "{.arg {names(which.max(is_given))}} needs {.arg breaks}: give the edges of the bands."
    )
  }
  if (is.list(counts) || length(dim(counts)) > 2L) {
    abort_argument(
      counts, "a vector or a [from, to] matrix", "counts",
      "For a data frame or a table of several variables, use sketch() and its `weights`."
    )
  }
  is_matrix <- length(dim(counts)) == 2L && (ncol(counts) > 1L || is.table(counts))
  if (!is_matrix) {
    return(with_design_effect(value_counts(counts), design_effect))
  }
  if (!isTRUE(design_effect == 1)) {
    abort_argument(design_effect, "1 for a table of transitions", "design_effect")
  }
  transition_counts(as_transition_matrix(counts))
}

counts_sketch <- function(statistic, counts, ends = NULL, missing = 0) {
  counts <- as.double(counts)
  n <- sum(counts)
  check_size(n, 2^53, "observations", "counts", "Larger counts cannot be held exactly.")
  if (n == 0) {
    return(empty_sketch(statistic, missing))
  }
  new_sketch(statistic, n, list(exact_fact(counts / n)), ends, missing)
}

value_counts <- function(counts) {
  check_counts(counts)
  labels <- count_names(counts)
  is_missing <- if (is.null(labels)) logical(length(counts)) else is.na(labels)
  support <- support_from_names(labels[!is_missing], length(counts), "counts")
  statistic <- type_statistic(new_space(support), positional = is.null(labels))
  counts_sketch(statistic, counts[!is_missing], missing = sum(as.double(counts[is_missing])))
}

transition_counts <- function(counts) {
  labels <- transition_labels(counts)
  states <- union(labels$from, labels$to)
  support <- support_from_names(states, nrow(counts), "dimnames(counts)")
  size <- NROW(support)
  places <- lapply(labels, function(x) if (is.null(x)) seq_len(size) else match(x, states))
  # A small table lists its zeros too, so that it can be merged with another.
  if (is_sparse(counts) || size > 1000L) {
    entries <- matrix_entries(counts, "counts")
    from <- places$from[entries$row]
    to <- places$to[entries$column]
    sorted <- order(from, to, method = "radix")
    space <- keyed_space(support, 1L, transition_keys(from, to, size)[sorted], is_sparse(counts))
    by_cell <- entries$value[sorted]
  } else {
    check_numbers(counts)
    space <- complete_space(support, 1L)
    by_cell <- matrix(0, size, size)
    by_cell[places$to, places$from] <- t(counts)
    dim(by_cell) <- NULL
  }
  check_counts(by_cell, "counts")
  net <- sum_by(by_cell, space$graph$from, size) - sum_by(by_cell, space$graph$to, size)
  counts_sketch(
    type_statistic(space, positional = is.null(states)), by_cell,
    list(net = if (is.null(states)) list(count = net) else new_tally(list(support), net))
  )
}

# table() leaves out a state that occurs only first or only last, so the sides may differ.
transition_labels <- function(counts) {
  labels <- list(from = rownames(counts), to = colnames(counts))
  if (identical(names(dimnames(counts)), c("to", "from"))) {
    abort_sanov("{.arg counts} is {.code [to, from]}: transpose it with {.fn t}.")
  }
  unnamed <- lengths(labels) == 0L
  if (any(unnamed) && nrow(counts) != ncol(counts)) {
    abort_argument(counts, "square, unless its rows and columns all have names", "counts")
  }
  lapply(labels, check_distinct, "dimnames(counts)")
  labels[unnamed] <- rev(labels)[unnamed]
  check_not_periods(labels, names(dimnames(counts)))
  labels
}

# A cross-table of periods by states has the shape of a table of transitions, and only its labels
# can tell them apart. Most states that are left are also entered.
check_not_periods <- function(labels, sides) {
  if (identical(tolower(sides), c("from", "to"))) {
    return(invisible())
  }
  periods <- "period|time|date|year|quarter|month|week|day|wave"
  is_period <- grepl(periods, sides, ignore.case = TRUE)
  has_periods <- !setequal(labels$from, labels$to) && sum(is_period) == 1L
  if (has_periods || sum(!labels$from %in% labels$to) > length(labels$from) / 2) {
    abort_sanov(c(
      "{.arg counts} has the rows {format_values(labels$from)} and the columns
       {format_values(labels$to)}, so it is not a table of transitions.",
      i = "Counts of each state in each period go to {.fn reported_shares}.",
      i = "If the rows are separate samples, give {.fn sanov} a list with a sketch for each.",
      i = "If they are the states that were left, name the two sides {.field from} and {.field to}."
    ))
  }
}
