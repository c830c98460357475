#' Relative entropy
#'
#' The Kullback-Leibler distance of `r` from `s`, in natural logarithms: equation (3) of Kulhavý and
#' Hrnčíř for vectors, and (13) for matrices. Where both have the same names in different orders,
#' they are matched by name.
#'
#' @param r Probabilities that sum to one: a vector or, for a chain, a joint `[from, to]` matrix,
#'   dense or sparse, such as [empirical_type()] gives.
#' @param s A vector of probabilities as long as `r`; or a transition matrix of the same shape
#'   (dense, sparse or `markovchain`), each of whose rows sums to one or is all zero.
#' @returns One number, zero or more. It is `Inf` if `r` is positive where `s` is zero.
#' @examples
#' relative_entropy(c(0.5, 0.5), c(0.9, 0.1))
#'
#' joint <- empirical_type(c(1, 1, 2, 2, 1, 2), order = 1)
#' relative_entropy(joint, rbind(c(0.7, 0.3), c(0.4, 0.6)))
#' @export
relative_entropy <- function(r, s) {
  check_required(r)
  check_required(s)
  r <- as_probability_rows(r, "r")
  s <- as_probability_rows(s, "s")
  if (!identical(dim(r), dim(s))) {
    abort_sanov(
      "{.arg r} is {nrow(r)} by {ncol(r)} and {.arg s} is {nrow(s)} by {ncol(s)}: give two vectors
       of one length, or two matrices of one shape."
    )
  }
  rows <- same_name_positions(rownames(r), rownames(s), nrow(s))
  columns <- same_name_positions(colnames(r), colnames(s), ncol(s))
  if (is.unsorted(rows) || is.unsorted(columns)) {
    s <- s[rows, columns, drop = FALSE]
  }
  shares <- row_masses(r, "r")
  total <- sum(shares)
  masses <- row_masses(s, "s")
  check_sums_to_one(total, "r")
  check_sums_to_one(if (any(masses > 0)) masses[masses > 0] else 0, "s")
  masses[masses == 0] <- 1
  if (is_sparse(r) || is_sparse(s)) {
    joint <- matrix_entries(r, "r")
    log_s <- log(s[cbind(joint$row, joint$column)] / masses[joint$row])
    return(max(0, core_relative_entropy(joint$value / total, log_s, joint$row)))
  }
  # Terms are NaN just where `r` is zero.
  max(0, sum(r * (log(r / shares) - log(s / masses)), na.rm = TRUE) / total)
}

row_masses <- function(x, arg) {
  if (!is_sparse(x)) {
    check_non_negative(x, arg)
    return(if (nrow(x) == 1L) sum(x) else rowSums(x))
  }
  entries <- matrix_entries(x, arg)
  check_non_negative(entries$value, arg)
  sum_by(entries$value, entries$row, nrow(x))
}

# A vector is the one row of a chain with one state.
as_probability_rows <- function(x, arg) {
  check_length(x, arg)
  x <- as_transition_matrix(x)
  if (is_sparse(x) || (is.matrix(x) && ncol(x) > 1L)) {
    return(x)
  }
  if (!is.numeric(x) || length(dim(x)) > 2L) {
    abort_argument(x, "a numeric vector or matrix", arg)
  }
  matrix(x, nrow = 1L, dimnames = list(NULL, count_names(x)))
}

check_sums_to_one <- function(sums, arg) {
  off <- abs(sums - 1) > 1e-6
  if (any(off)) {
    abort_sanov(c(
      "{.arg {arg}} must sum to one{if (length(sums) > 1) ' in each row' else ''}, not to
       {sums[off][[1]]}.",
      i = "Divide it by its sum. For a chain, {.arg r} is joint and {.arg s} is conditional."
    ))
  }
}

same_name_positions <- function(labels, other_labels, size) {
  positions <- if (!is.null(other_labels)) positions_by_name(labels, other_labels)
  if (is.null(positions)) seq_len(size) else positions
}
