# Long data are read a chunk at a time, so that the memory used does not grow with them.

chunk_rows <- 2^16

# Groups are read whole if they must age alike, or be found among those of earlier data.
can_be_cut <- function(sketch, x, settings) {
  is_long(x) && (is.null(settings$group_by) || all(
    is.null(sketch$tails), settings$forget == 1, !is.numeric(settings$weights)
  ))
}

is_long <- function(x) {
  has_rows <- is.data.frame(x) || (is.atomic(x) && !is.table(x) && length(dim(x)) <= 2L)
  has_rows && NROW(x) > 1000L
}

add_in_chunks <- function(sketch, x, settings) {
  keys <- group_keys(x, settings$group_by)
  clock <- if (!is.null(settings$order_by)) {
    read_clock(pull_column(x, settings$order_by, "order_by"))
  }
  sorted <- if (!is.null(keys) || !is.null(clock)) row_order(keys, clock)
  settings$is_sorted <- !is.null(keys)
  vectors <- row_vectors(x, settings, sketch$statistic$order)
  x <- used_columns(x, settings)
  # R would let the chunks' garbage pile up in proportion to the data before collecting it. A chain
  # leaves twice as much.
  collect_every <- chunk_rows * if (sketch$statistic$order == 0L) 2 else 1
  for (done in seq(0, NROW(x) - 1, by = chunk_rows)) {
    if (done > 0 && done %% collect_every == 0) gc(verbose = FALSE, full = FALSE)
    rows <- (done + 1):min(NROW(x), done + chunk_rows)
    rows <- if (is.null(sorted)) rows else sorted[rows]
    settings[names(vectors)] <- lapply(vectors, take_rows, rows)
    chunk <- if (is.matrix(x)) x[rows, , drop = FALSE] else take_rows(x, rows)
    sketch <- add_chunk(sketch, chunk, settings)
  }
  sketch
}

# The settings that hold a value for each row, rather than name a column.
row_vectors <- function(x, settings, order) {
  weights <- settings$weights
  is_vector <- c(
    weights = is.numeric(weights) && (order == 0L || length(weights) > 1L),
    order_by = length(settings$order_by) > 1L,
    group_by = !is.null(settings$group_by) && !names_groups(x, settings$group_by)
  )
  lapply(rlang::set_names(names(which(is_vector))), function(name) {
    load_classes(settings[[name]])
    pull_column(x, settings[[name]], name, identity)
  })
}

used_columns <- function(x, settings) {
  if (!is.null(settings$column)) {
    check_columns(x, settings$column, "column")
  }
  if (is.null(settings$column) || !is.data.frame(x)) {
    return(x)
  }
  used <- names(x) %in% c(settings$column, other_columns(x, settings))
  new_data_frame(as.list(x)[used], nrow(x))
}
