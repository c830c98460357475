# Sequences that are kept with a row for each and a column for each time.

# The rows as a list of sequences. Gaps at either end of a row are padding, not missing values.
row_sequences <- function(x, arg) {
  if (!is.matrix(x) && !is.data.frame(x) || is.table(x) || NCOL(x) < 2L) {
    abort_argument(
      x, "a matrix or data frame with a column for each time when `wide` is TRUE", arg,
      if (inherits(x, "tbl_lazy")) "Fetch the rows with dplyr::collect()."
    )
  }
  values <- wide_values(x, arg)
  row <- rep_len(seq_len(nrow(x)), length(values))
  time <- rep(seq_len(ncol(x)), each = nrow(x))
  seen <- which(!is.na(values) | is.nan(values))
  first <- last <- integer(nrow(x))
  first[row[rev(seen)]] <- time[rev(seen)]
  last[row[seen]] <- time[seen]
  kept <- which(time >= first[row] & time <= last[row])
  unname(split(values[kept], factor(row[kept], seq_len(nrow(x)))))
}

# The columns end to end. Each may have been read as another type, or have other levels.
wide_values <- function(x, arg) {
  # TraMineR marks gaps by levels of its own, and read.csv() leaves an empty cell of text empty.
  gaps <- c("", if (inherits(x, "stslist")) c(attr(x, "void"), attr(x, "nr")))
  columns <- lapply(if (is.matrix(x)) list(c(decode_variable(x))) else x, function(column) {
    if (is.factor(column)) {
      levels(column)[levels(column) %in% gaps] <- NA
    } else if (is.character(column)) {
      column[column %in% gaps] <- NA
    }
    column
  })
  ranks <- shared_ranks(lapply(columns, factor_ranks))
  columns <- lapply(columns, as_variable, arg)
  if (any(vapply(columns, is.character, NA))) {
    columns <- lapply(columns, function(column) replace(point_labels(column), is.na(column), NA))
  }
  values <- unlist(columns, use.names = FALSE)
  if (is.null(ranks)) values else factor(values, union(ranks[[1L]], values), ordered = TRUE)
}

# Adds such data to a sketch. Its `column` and `weights` may name columns of `x`.
add_rows <- function(sketch, x, settings) {
  if (sketch$statistic$order == 0L) {
    check_no_sequence(list(wide = TRUE))
  }
  for (name in intersect(c("order_by", "group_by", "step"), names(settings))) {
    abort_argument(
      settings[[name]], "NULL when `wide` is TRUE", name,
      "Each row is one sequence, and its columns are the times in order."
    )
  }
  check_ungrouped(x, NULL, "x")
  weights <- settings$weights
  if (is.character(weights)) {
    settings$weights <- pull_column(x, weights, "weights")
  }
  if (!is.null(settings$column)) {
    check_columns(x, settings$column, "column")
    x <- keep_columns(x, match(settings$column, colnames(x)))
  } else if (is.character(weights)) {
    x <- keep_columns(x, which(colnames(x) != weights))
  }
  settings$column <- NULL
  add_data(sketch, row_sequences(x, "x"), settings)
}

keep_columns <- function(x, positions) {
  if (inherits(x, "data.table")) as.data.frame(x)[positions] else x[, positions, drop = FALSE]
}
