#' Shares of intervals
#'
#' For grouped and censored data. Known shares give the exact multinomial likelihood, in closed
#' form.
#'
#' An observation outside the breaks is an error, so support points outside them are known to hold
#' none. As in [cut()], the outermost break on the open side belongs to no interval. A value within
#' rounding error of a break counts as on it.
#'
#' @param breaks Two or more increasing numbers. The first and last may be infinite.
#' @param right `TRUE` for intervals `(a,b]`, `FALSE` for `[a,b)`. With `NULL`, an observation or a
#'   support point on a break is an error, since its side would be a guess.
#' @returns A statistic for independent data, of class `sanov_statistic`.
#' @seealso [reported_counts()] for counts that are already grouped.
#' @examples
#' sketch(c(0, 1, 1, 2, 7), statistic_bins(c(-Inf, 0, 2, Inf), right = TRUE))
#' @export
statistic_bins <- function(breaks, right = NULL) {
  check_required(breaks)
  check_size(length(breaks) - 1, max_points, "bins", "breaks", "Use fewer.")
  check_numbers(breaks, finite = FALSE)
  if (length(breaks) < 2L) {
    abort_argument(breaks, "two or more numbers", "breaks", "To cut at 0, use c(-Inf, 0, Inf).")
  }
  breaks <- as.double(breaks)
  check_each(
    breaks[-1L], breaks[-1L] > breaks[-length(breaks)], "strictly increasing numbers", "breaks",
    "Sort them, and give each once."
  )
  if (!is.null(right)) {
    check_flag(right)
  }
  new_statistic(list(list(kind = "bins", breaks = breaks, right = unname(right))), 0L)
}

bins_kind <- function() {
  list(
    describe = function(part) paste("Shares of the bins", toString(bin_names(part), width = 60L)),
    size = function(part) length(part$breaks) - 1L,
    names = bin_names,
    values = bin_values,
    on_cells = function(part, fact, space) {
      # Quadrature nodes may lie very near a break, but never on it.
      slack <- if (isTRUE(space$is_continuous)) 0 else break_slack(part$breaks)
      grouping <- keep_components(find_bins(part, space$support, "support", slack), part$keep)
      check_reachable(grouping, fact, part_names(part))
      grouping
    },
    summarise = summarise_shares,
    pool = pool_bounds,
    select = select_by_position
  )
}

bin_names <- function(part) {
  ends <- point_labels(part$breaks)
  paste0(
    if (isFALSE(part$right)) "[" else "(", ends[-length(ends)], ",", ends[-1L],
    if (isTRUE(part$right)) "]" else ")"
  )
}

bin_values <- function(part, steps, arg) {
  grouping <- find_bins(part, steps[[1L]], arg)
  check_each(
    steps[[1L]], !is.na(grouping$group), "values within `breaks`", arg,
    paste0("The bins are ", toString(bin_names(part), width = 60L), ". Add -Inf or Inf as a break.")
  )
  keep_components(grouping, part$keep)
}

find_bins <- function(part, x, arg, slack = break_slack(part$breaks)) {
  x <- as_numeric_variable(x, arg)
  breaks <- part$breaks
  bin <- if (isTRUE(part$right)) {
    findInterval(x, breaks + slack, left.open = TRUE)
  } else {
    findInterval(x, breaks - slack)
  }
  if (is.null(part$right)) {
    check_each(
      x, bin == findInterval(x, breaks + slack, left.open = TRUE), "values off the breaks", arg,
      "Say which side a value on a break takes, with `right = TRUE` or `right = FALSE`."
    )
  }
  bin[bin == 0L | bin == length(breaks)] <- NA
  new_grouping(bin, length(breaks) - 1L)
}

# seq(0, 1, by = 0.1) misses 0.3 by an ulp, which must not put the point in another bin than the
# observations that match it.
break_slack <- function(breaks) {
  sizes <- abs(breaks)
  sizes[sizes == Inf] <- 0
  unit <- if (any(sizes > 0)) min(1, max(sizes)) else 1
  narrowest <- min(breaks[-1L] - breaks[-length(breaks)])
  pmin.int(8 * .Machine$double.eps * sizes + 1e-13 * unit, narrowest / 4)
}

# The breaks at which a range must be cut. Some programs write the largest double for infinity, and
# no point could stand for what lies beyond it.
cutting_breaks <- function(breaks) {
  breaks <- as.double(breaks)
  breaks[which(abs(breaks) < .Machine$double.xmax / 2)]
}
