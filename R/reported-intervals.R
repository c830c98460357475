#' Censored observations
#'
#' For values that are each known only to lie in an interval, such as incubation periods, times to
#' failure, and measurements below a limit of detection. The posterior is exact. A
#' `survival::Surv()` object can be given to [sanov()] in the same way, with its start times as
#' `entry`.
#'
#' An interval holds its right end and not its left, which matters only for a discrete model. These
#' are records and not a sketch, so they cannot be merged or written with [write_sketch()], and
#' their [divergence()] is measured from the best parameter value.
#'
#' @param left,right Numeric vectors with an element for each row, or one for all. `NA` or an
#'   infinite end is open, and equal ends are an exact value. A row that is open at both ends says
#'   nothing, and is counted as missing. `left` may instead be a `Surv` object.
#' @param count Whole numbers: how many observations each row stands for.
#' @param entry `NULL`, or a numeric vector: the value that each observation had to exceed to be
#'   seen at all, as with delayed entry into a study. `NA` is none.
#' @returns A `sanov_intervals`, which [sanov()] takes as `data`, alone or in a list.
#' @seealso [reported_counts()] for counts in bands that do not overlap.
#' @examples
#' days <- reported_intervals(left = c(2, 4, 3, 7, 5, NA), right = c(5, 4, 9, NA, 8, 3))
#' days
#' summary(sanov(model_lognormal(), days), derive = c("median", "q95"))
#' @export
reported_intervals <- function(left, right, count = 1, entry = NULL) {
  check_required(left)
  if (inherits(left, "Surv")) {
    if (!missing(right)) {
      abort_argument(right, "left out when `left` is a Surv object", "right")
    }
    ends <- surv_ends(left)
    return(
      reported_intervals(ends$left, ends$right, count, if (is.null(entry)) ends$entry else entry)
    )
  }
  check_required(right)
  given <- drop_null(list(left = left, right = right, count = count, entry = entry))
  size <- if (length(left) == 0L) 0L else max(lengths(given))
  rows <- Map(as_row_numbers, given, names(given), size)
  check_counts(rows$count, "count")
  rows$left[is.na(rows$left)] <- -Inf
  rows$right[is.na(rows$right)] <- Inf
  check_rows(rows, rows$left <= rows$right, "its left end above its right", "Swap them.")
  check_rows(
    rows, rows$left < Inf & rows$right > -Inf, "both its ends infinite", "Use NA for an open end."
  )
  is_unknown <- rows$left == -Inf & rows$right == Inf
  if (!is.null(entry)) {
    rows$entry[is.na(rows$entry)] <- -Inf
    is_seen <- rows$entry < rows$right
    check_rows(rows, is_seen, "its `entry` at or after its end", "It could not have been seen.")
    rows$left <- pmax(rows$left, rows$entry)
  }
  missing <- sum(rows$count[is_unknown])
  rows <- lapply(rows, `[`, !is_unknown & rows$count > 0)
  ids <- row_ids(rows[names(rows) != "count"])
  count <- sum_by(rows$count, ids, max(ids, 0L))
  rows <- lapply(rows, `[`, first_rows(ids))
  rows$count <- count
  structure(c(rows, list(missing = missing)), class = "sanov_intervals")
}

as_row_numbers <- function(x, arg, size) {
  x <- decode_variable(x)
  if (inherits(x, "difftime")) {
    abort_argument(
      x, "plain numbers", arg, "Choose its units with as.numeric(x, units = \"days\")."
    )
  }
  if (!(is.numeric(x) || (is.logical(x) && all(is.na(x)))) || !length(x) %in% c(1L, size)) {
    abort_argument(x, paste("numeric, with one element or", size), arg)
  }
  check_each(x, !is.nan(x), "numbers or NA", arg)
  rep_len(as.double(x), size)
}

check_rows <- function(rows, is_valid, fault, advice) {
  row <- match(FALSE, is_valid)
  if (!is.na(row)) {
    abort_sanov(c(
      "Row {row}, from {rows$left[[row]]} to {rows$right[[row]]}, has {fault}.", i = "{advice}"
    ))
  }
}

# A status of 0 is censored, and 1 exact. For intervals, 2 is censored on the left and 3 on both
# sides.
surv_ends <- function(x) {
  type <- attr(x, "type")
  if (!type %in% c("right", "left", "interval", "counting")) {
    abort_sanov(c(
      "A {.cls Surv} object of several kinds of event does not describe one distribution.",
      i = "Give a {.arg status} that is TRUE for the event of interest."
    ))
  }
  x <- unclass(x)
  status <- x[, ncol(x)]
  time <- x[, if (type == "counting") 2L else 1L]
  time[is.na(status) | is.na(x[, 1L])] <- NA
  if (type == "left") {
    status <- 2 - status
  }
  list(
    left = ifelse(status == 2, NA_real_, time),
    right = ifelse(status == 0, NA_real_, ifelse(status == 3, x[, 2L], time)),
    entry = if (type == "counting") ifelse(is.na(time), NA_real_, x[, 1L])
  )
}

is_intervals <- function(x) {
  inherits(x, "sanov_intervals")
}

#' @export
nobs.sanov_intervals <- function(object, ...) {
  sum(object$count)
}

#' @export
as.data.frame.sanov_intervals <- function(x, row.names = NULL, # nolint: object_name_linter.
                                          optional = FALSE, ...) {
  new_data_frame(unclass(x)[names(x) != "missing"])
}

#' @export
print.sanov_intervals <- function(x, ...) {
  kind <- ifelse(x$left == x$right, 1L, ifelse(x$right == Inf, 2L, ifelse(x$left == -Inf, 3L, 4L)))
  counts <- c(sum_by(x$count, kind, 4L), sum(x$count[x[["entry"]] > -Inf]), x$missing)
  what <- c(
    "exact", "censored on the right", "censored on the left", "in intervals", "with delayed entry",
    "missing, and dropped"
  )
  writeLines(c(
    paste(
      "<sanov intervals>", format_count(nobs(x)),
      if (nobs(x) == 1) "observation" else "observations"
    ),
    paste0("  ", vapply(counts, format_count, ""), " ", what)[counts > 0]
  ))
  invisible(x)
}
