# A chain's paths in a database: what sketch-paths.R does, by window functions.

# A row for each sequence, that of its last step. It gains `sanov_steps` and, as the lags beyond
# `order`, its start. Among the first and the last steps alone, a sequence's first is one row back.
sequence_rows <- function(rows, table, order) {
  rows <- keep_rows(rows, "sanov_step > 0 AND (sanov_before = 0 OR sanov_after = 0)")
  at_first <- function(column) {
    sql_if("sanov_before = 0", column, over_stream(sprintf("LAG(%s, 1)", column), table))
  }
  lags <- seq_len(order)
  starts <- vapply(step_columns(table$names, lags), at_first, "")
  rows <- add_columns(
    rows, rlang::set_names(starts, step_columns(table$names, order + lags)),
    sanov_steps = paste("sanov_rank + 1 -", at_first("sanov_rank"))
  )
  keep_rows(rows, "sanov_after = 0")
}

# The starts (`lags`), `finishes` and `steps` of fetched sequences.
fetched_sequences <- function(frame, table, sketch) {
  order <- sketch$statistic$order
  states <- function(lags) fetched_steps(frame, table, lags, sketch_support(sketch))
  list(
    lags = states(order + seq_len(order)), finishes = states(seq_len(order) - 1L),
    steps = as.double(frame$sanov_steps)
  )
}

# A sequence whose first step is among the first `skip` rows of its stream has met the sketch, and
# may have gone on from one of its tails.
sql_has_met <- function(skip) {
  paste("sanov_rank - sanov_steps <", skip)
}

# Those sequences, from the first rows as read_observations() gave them.
met_sequences <- function(first) {
  open <- first$open
  if (!is.null(open)) {
    labels <- if (!is.null(first$labels)) lapply(first$labels, `[`, open$stream)
    c(open, list(key = rep_len(stream_keys(labels), length(open$steps))))
  }
}

# What the table adds to the paths, or NULL if they are too many.
table_paths <- function(sequences, table, sketch, skip, met) {
  lags <- seq_len(sketch$statistic$order)
  columns <- c(step_columns(table$names, c(lags - 1L, max(lags) + lags)), "sanov_steps")
  fresh <- keep_rows(sequences, paste("NOT", sql_has_met(skip)))
  counted <- fetch_rows(count_rows(fresh, columns, "sanov_copies"), chunk_rows)
  if (nrow(counted) == chunk_rows) {
    return(NULL)
  }
  paths <- no_paths
  if (nrow(counted) > 0L) {
    new <- fetched_sequences(counted, table, sketch)
    paths <- new_paths(new$lags, new$finishes, new$steps, as.double(counted$sanov_total))
  }
  if (skip == 0L) {
    return(paths)
  }
  longer <- keep_rows(sequences, paste(sql_has_met(skip), "AND sanov_steps > 1"))
  reduce_rows(longer, state = paths, function(paths, frame) {
    old <- take_open(met, match(fetched_keys(restore_groups(frame, table), table), met$key))
    new <- fetched_sequences(frame, table, sketch)
    change <- extend_paths(old, new$finishes, new$steps - 1, as.double(frame$sanov_copies))
    add_tallies(list(paths, change))
  })
}

# Of rows that restore_groups() has seen.
fetched_keys <- function(frame, table) {
  labels <- if (length(table$groups) > 0L) unname(as.list(frame)[table$groups])
  rep_len(stream_keys(labels), nrow(frame))
}

# The open sequences of the streams that have these `keys`.
table_open <- function(sequences, table, sketch, skip, met, keys) {
  last <- keep_rows(sequences, "sanov_next IS NULL")
  frame <- reduce_rows(last, state = NULL, function(kept, fetched) {
    keep_streams(rbind(kept, restore_groups(fetched, table)), table, sketch$tails)
  })
  if (NROW(frame) == 0L) {
    return(list(stream = integer(), lags = list(), steps = double()))
  }
  open <- fetched_sequences(frame, table, sketch)
  own <- fetched_keys(frame, table)
  open$stream <- match(own, keys)
  goes_on <- which(as.double(frame$sanov_rank) - open$steps < skip)
  if (length(goes_on) > 0L) {
    old <- take_open(met, match(own[goes_on], met$key))
    rows <- replace(seq_along(own), goes_on, length(own) + seq_along(goes_on))
    open$lags <- Map(function(a, b) take_rows(bind_points(list(a, b)), rows), open$lags, old$lags)
    open$steps[goes_on] <- open$steps[goes_on] + old$steps - 1
  }
  open
}
