# Square `[from, to]` matrices, dense or sparse, read without ever being made dense.

is_sparse <- function(x) {
  isS4(x) && inherits(x, "sparseMatrix")
}

is_markovchain <- function(x) {
  isS4(x) && inherits(x, "markovchain")
}

# A base matrix or a sparse one, from those or from a dense Matrix or a markovchain object.
as_transition_matrix <- function(x) {
  if (is_markovchain(x)) {
    if (x@byrow) x@transitionMatrix else t(x@transitionMatrix)
  } else if (isS4(x) && inherits(x, "Matrix") && !is_sparse(x)) {
    Matrix::as.matrix(x)
  } else {
    x
  }
}

# The row, column and value of each entry other than `zero`.
matrix_entries <- function(x, arg, zero = 0) {
  if (is_sparse(x)) {
    check_installed("Matrix", "for sparse matrices")
    # The product stores what symmetric, diagonal, pattern and triplet classes leave implicit.
    identity <- Matrix::sparseMatrix(seq_len(ncol(x)), seq_len(ncol(x)), x = 1)
    entries <- Matrix::mat2triplet(Matrix::drop0(x %*% identity))
    check_numbers(entries$x, finite = FALSE, arg = arg)
    return(list(row = entries$i, column = entries$j, value = entries$x))
  }
  if (!is.matrix(x) || !is.numeric(x)) {
    abort_argument(x, "a numeric matrix, dense or sparse", arg)
  }
  check_numbers(x, finite = FALSE, arg = arg)
  entries <- list(row = row(x), column = col(x), value = as.double(x))
  is_kept <- x != zero
  if (all(is_kept)) lapply(entries, `dim<-`, NULL) else lapply(entries, `[`, which(is_kept))
}

sum_by <- function(values, index, size) {
  core_tabulate(as.integer(index), size, as.double(values))
}

count_names <- function(counts) {
  if (is.matrix(counts)) rownames(counts) else names(counts)
}
