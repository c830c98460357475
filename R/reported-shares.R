#' Counts by state and period
#'
#' How many members of one closed population were in each state in each period, with no record of
#' who moved. With [model_transitions()], it gives the transition matrix. The members are taken to
#' move independently, by the same matrix in every period, and the first period is taken as given.
#'
#' Such counts say much less than the moves would. They fix the shares that the chain tends to, but
#' many matrices have the same shares, so expect wide intervals unless the population starts far
#' from them. Ruling transitions out with `allowed` helps most. Surveys that draw a new sample in
#' each period are not a closed population: their noise would be read as movement.
#'
#' @section The likelihood:
#' For a population of up to 1,000, the posterior is exact: each period's table of moves is sampled
#' along with the matrix. For a larger one, or beside a sketch that has no closed form, each
#' period's probability is a saddlepoint approximation, which is accurate if a few members enter or
#' leave each state in a period. A fit has a note if they do not, and if the counts vary more than
#' the model allows: see [misfit()].
#'
#' @param counts A matrix, two-way table or data frame of whole numbers, with a row for each period,
#'   earliest first and evenly spaced, and a column for each state. Every row must have the same
#'   total: give those who leave or have yet to join a state of their own. A row of `NA` is a period
#'   that was not counted, and the steps into and out of it are left out. Columns are matched to the
#'   model's states by name, or if they have none, by position.
#' @returns An object of class `sanov_shares`, for [sanov()]. Several populations that share one
#'   matrix go in a list, beside any sequences or sketches.
#' @seealso [reported_counts()] for a table of who moved where.
#' @examples
#' customers <- cbind(
#'   ours = c(40, 71, 98, 112, 128, 133, 141, 139),
#'   theirs = c(160, 129, 102, 88, 72, 67, 59, 61)
#' )
#' set.seed(1)
#' summary(sanov(model_transitions(), reported_shares(customers)), derive = "stationary")
#' @export
reported_shares <- function(counts) {
  check_required(counts)
  if (length(dim(counts)) != 2L || any(dim(counts) < 2L)) {
    abort_argument(counts, "a matrix or data frame of two or more periods by states", "counts")
  }
  check_period_order(if (!is.data.frame(counts)) rownames(counts))
  states <- if (!is.null(colnames(counts)) && !has_default_names(counts, ncol(counts))) {
    support_from_names(colnames(counts), ncol(counts), "colnames(counts)")
  }
  columns <- if (is.data.frame(counts)) counts else matrix_columns(decode_variable(counts))
  counts <- vapply(columns, as_period_counts, double(nrow(counts)), USE.NAMES = FALSE)
  check_closed_population(counts)
  shares <- structure(list(counts = counts, states = states), class = "sanov_shares")
  if (length(counted_steps(shares)) == 0L) {
    abort_sanov("{.arg counts} has no two periods in a row that were both counted.")
  }
  shares
}

is_shares <- function(x) {
  inherits(x, "sanov_shares")
}

# table() sorts numbers that are text as 1, 10, 2, and reports often put the latest period first.
check_period_order <- function(labels) {
  times <- parse_numbers(labels)
  if (!anyNA(times) && is.unsorted(times)) {
    abort_sanov(c(
      "{.arg counts} has the periods {format_values(times)}, which are out of order.",
      i = "Put the earliest first. If the row names are not times, remove them."
    ))
  }
}

as_period_counts <- function(column) {
  advice <- "Keep only the columns that count states."
  if (!is.numeric(column) && !is.character(column) && !is.factor(column)) {
    abort_argument(column, "counts in every column", "counts", advice)
  }
  column <- as_variable(column, "counts")
  counts <- parse_numbers(column)
  check_each(column, !is.na(counts) | column %in% c(NA, ""), "numbers", "counts", advice)
  known <- counts[!is.na(counts)]
  check_non_negative(known, "counts")
  check_each(
    known, known == trunc(known), "whole numbers", "counts",
    "Multiply shares by the size of the population, which sets how much they say."
  )
  counts
}

check_closed_population <- function(counts) {
  partial <- which(rowSums(is.na(counts)) %% ncol(counts) != 0)
  if (length(partial) > 0L) {
    abort_sanov(c(
      "{.arg counts} has {.code NA} for only some states in row {partial[[1]]}.",
      i = "Write 0 for a state that was empty, or {.code NA} for the whole period."
    ))
  }
  totals <- rowSums(counts)
  first <- which.min(is.na(totals))
  other <- which(totals != totals[[first]])[1L]
  if (!is.na(other)) {
    abort_sanov(c(
      "{.arg counts} must follow one closed population, but row {first} sums to
       {format_count(totals[[first]])} and row {other} to {format_count(totals[[other]])}.",
      i = "Rows are periods and columns are states: drop any column of times or of totals.",
      i = "Give those who leave, or have yet to join, a state of their own."
    ))
  }
  if (isTRUE(totals[[first]] == 0)) {
    abort_sanov("{.arg counts} is zero everywhere: count at least one member.")
  }
  check_size(
    sum(totals, na.rm = TRUE), 2^53, "observations", "counts", "They cannot be held exactly."
  )
}

# The rows that were counted, as was the next.
counted_steps <- function(shares) {
  is_counted <- !is.na(shares$counts[, 1L])
  which(is_counted & c(is_counted[-1L], FALSE))
}

#' @export
nobs.sanov_shares <- function(object, ...) {
  sum(object$counts[counted_steps(object), ])
}

#' @export
print.sanov_shares <- function(x, ...) {
  population <- max(rowSums(x$counts), na.rm = TRUE)
  writeLines(c(
    paste(
      "<sanov shares> a population of", format_count(population), "in",
      format_count(nrow(x$counts)), "periods"
    ),
    paste("States:", if (is.null(x$states)) ncol(x$counts) else format_values(x$states, 10L))
  ))
  invisible(x)
}
