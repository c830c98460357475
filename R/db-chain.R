# A chain in a database: what sketch-sequences.R does, by window functions.

# Adds the lags, each row's rank in its stream, and flags: sanov_step (a transition arrives here),
# and sanov_before and sanov_after (one does at the neighbouring row). The last row of a stream has
# no sanov_next.
chain_rows <- function(table, settings, order, spacing) {
  lag <- function(column, by = 1L) over_stream(sprintf("LAG(%s, %d)", column, by), table)
  lags <- lag(step_columns(table$names, 0L), rep(seq_len(order), each = length(table$names)))
  rows <- add_columns(
    table$rows, rlang::set_names(lags, step_columns(table$names, seq_len(order))),
    sanov_earlier = lag("sanov_time"), sanov_other = lag("sanov_copies"),
    sanov_rank = over_stream("ROW_NUMBER()", table)
  )
  rows <- add_columns(rows, sanov_gap = "sanov_time - sanov_earlier")
  times <- check_table_times(rows, table, settings$step, spacing)
  frame <- paste("ROWS BETWEEN", order - 1L, "PRECEDING AND CURRENT ROW")
  is_step <- over_stream(sprintf("MIN(%s)", sql_is_linked(times$limit)), table, frame)
  if (settings$missing == "ignore") {
    is_step <- sql_if(sql_complete(table, 0:order), is_step)
  }
  rows <- add_columns(
    add_columns(rows, sanov_step = is_step),
    sanov_before = sprintf("COALESCE(%s, 0)", lag("sanov_step")),
    sanov_after = sprintf("COALESCE(%s, 0)", over_stream("LEAD(sanov_step, 1)", table)),
    sanov_next = over_stream("LEAD(sanov_rank, 1)", table)
  )
  list(rows = rows, spacing = times$spacing)
}

# 1 if a row follows on from the one before, and otherwise 0: see is_single_rounding().
sql_is_linked <- function(limit) {
  limit <- sql_number(limit)
  times <- c("sanov_earlier", "sanov_time")
  scaled <- paste(times, "*", sql_number(single_splitter))
  is_rounding <- paste(collapse = " AND ", c(
    sprintf("(sanov_gap - %s) * %.0f <= ABS(sanov_earlier) + ABS(sanov_time)", limit, 2^24),
    sprintf("%s - (%s - %s) = %s", scaled, scaled, times, times),
    "(sanov_earlier <> FLOOR(sanov_earlier) OR sanov_time <> FLOOR(sanov_time))"
  ))
  is_near <- sprintf("sanov_gap - %s <= %s / %d", limit, limit, single_rounding_parts)
  sql_if(paste("sanov_gap <=", limit), "1", sql_if(is_near, sql_if(is_rounding, "1")))
}

check_table_times <- function(rows, table, step, spacing) {
  found <- fetch_aggregates(rows, c(
    least = "MIN(sanov_gap)", most = "MAX(sanov_gap)", furthest = "MAX(ABS(sanov_time))",
    change = "MAX(ABS(sanov_copies - sanov_other))"
  ))
  if (isTRUE(found$least == 0)) {
    check_untied(as_clock(find_value(rows, "sanov_time", "sanov_gap = 0"), table))
  }
  if (isTRUE(found$change > 0)) {
    check_one_frequency(find_value(rows, "sanov_copies", "sanov_copies <> sanov_other"), 0)
  }
  spacing <- c(spacing, if (!is.na(found$least)) c(found$least, found$most))
  list(
    limit = min(longest_step(as_step(step, table$unit), spacing, found$furthest), 1e308),
    spacing = if (is.null(step) && length(spacing) > 0L) min(spacing)
  )
}

restore_groups <- function(frame, table) {
  frame <- restore_dates(frame, table)
  frame[table$groups] <- lapply(frame[table$groups], as_group_labels)
  frame
}

# Fetched rows as a data frame that own_settings() reads.
stream_rows <- function(frame, table) {
  frame <- restore_groups(frame, table)
  others <- as.list(frame)[c(table$groups, "sanov_time", "sanov_copies", "sanov_step")]
  new_data_frame(c(fetched_variables(frame, table, 0L), others))
}

own_settings <- function(table, settings) {
  settings[c("column", "order_by", "weights")] <- list(table$names, "sanov_time", "sanov_copies")
  settings$group_by <- if (length(table$groups) > 0L) table$groups
  settings
}

# The batch of all but the first `skip` rows of each stream, which left the sequences `met` open.
chain_table <- function(chain, table, sketch, skip, met) {
  settings <- sketch$settings
  lags <- seq_len(sketch$statistic$order)
  is_grouped <- length(table$groups) > 0L
  if (settings$forget < 1 && is_grouped && skip > 0L) {
    abort_uneven_ageing()
  }
  rows <- keep_rows(chain$rows, paste("sanov_rank >", skip))
  steps <- keep_rows(rows, "sanov_step > 0")
  steps <- weigh_rows(steps, table, settings$forget, "sanov_step", function(rate) {
    paste("sanov_copies *", sql_decay("sanov_later", rate))
  })
  batch <- table_batch(steps, table, c(0L, lags), if (is_grouped) "0" else "1")
  batch$missing <- count_missing(rows, table, settings)
  batch$ends <- table_ends(steps, table, sketch)
  if (skip > 0L) {
    resumed <- keep_rows(steps, paste("sanov_before > 0 AND sanov_rank =", skip + 1L))
    resumed <- count_rows(resumed, step_columns(table$names, lags), "sanov_copies")
    batch$resumed <- fetched_tally(fetch_rows(resumed), table, lags, sketch)
  }
  open_of <- function(keys) NULL
  if (keeps_paths(sketch$tails, settings)) {
    sequences <- sequence_rows(chain$rows, table, max(lags))
    batch$ends$paths <- table_paths(sequences, table, sketch, skip, met)
    open_of <- function(keys) table_open(sequences, table, sketch, skip, met, keys)
  }
  batch$tails <- table_tails(chain, table, sketch, skip, open_of)
  batch
}

fetched_tally <- function(counted, table, lags, sketch) {
  states <- fetched_steps(counted, table, lags, sketch_support(sketch))
  new_tally(states, as.double(counted$sanov_total))
}

# Continuous ends may be many, so they are binned as they come.
table_ends <- function(steps, table, sketch) {
  forget <- sketch$settings$forget
  none <- list(starts = list(count = double()), finishes = list(count = double()))
  add_side <- function(ends, side, flag, lags) {
    counted <- count_rows(keep_rows(steps, paste(flag, "= 0")), step_columns(table$names, lags))
    reduce_rows(counted, state = ends, function(ends, counted) {
      if (side == "starts") {
        counted$sanov_total <- start_counts(as.double(counted$sanov_total), forget)
      }
      none[[side]] <- fetched_tally(counted, table, lags, sketch)
      pool_ends(list(ends, none), forget, sketch_support(sketch))
    })
  }
  lags <- seq_len(sketch$statistic$order)
  ends <- add_side(none, "starts", "sanov_before", lags)
  add_side(ends, "finishes", "sanov_after", lags - 1L)
}

# The sketch has met the first `skip` rows of each stream, so it has already chosen which streams to
# keep, and has the right tails for those that end within these rows. `open_of(keys)` gives the
# open sequences of some streams.
table_tails <- function(chain, table, sketch, skip, open_of) {
  order <- sketch$statistic$order
  left <- over_stream("ROW_NUMBER()", table, order = "sanov_time DESC")
  is_tail <- paste("sanov_left <=", order, "AND sanov_rank + sanov_left - 1 >", skip)
  rows <- keep_rows(add_columns(chain$rows, sanov_left = left), is_tail)
  frame <- reduce_rows(rows, state = NULL, function(kept, fetched) {
    keep_streams(rbind(kept, stream_rows(fetched, table)), table, sketch$tails)
  })
  if (NROW(frame) == 0L) {
    return(sketch$tails)
  }
  data <- read_long_sequences(frame, own_settings(table, sketch$settings), "x")
  data$is_open <- frame$sanov_step > 0
  data <- clean_observations(data, sketch_support(sketch), "x")
  keys <- stream_keys(data$keys)
  data$is_old <- keys[data$stream] %in% sketch$tails$key
  data <- take_observations(data, order(data$stream, data$clock))
  data$idle <- take_tails(sketch$tails, which(!sketch$tails$key %in% keys))
  data$greatest <- sketch$tails$greatest
  data$spacing <- chain$spacing
  data$open <- open_of(keys)
  next_tails(data, function(rows) data$is_open[rows], order)
}

# The rows of the streams that `tails` hold or, with no tails, of enough of the greatest for
# next_tails() to choose from. They are ranked in R, since an engine may sort labels otherwise.
keep_streams <- function(frame, table, tails) {
  if (length(table$groups) == 0L) {
    return(frame)
  }
  keys <- unname(as.list(frame)[table$groups])
  stream <- row_ids(keys)
  keys <- lapply(keys, `[`, first_rows(stream))
  kept <- if (is.null(tails)) {
    utils::tail(label_order(keys), max_tails + 1L)
  } else {
    which(stream_keys(keys) %in% tails$key)
  }
  take_rows(frame, which(stream %in% kept))
}
