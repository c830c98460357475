# Tails let a chain go on from where its data stopped. They are the last `order` rows of each
# stream: `key` (a digest of the group's label; "" for no group), `values`, `weights`, `is_open`
# (a step arrived there, so the ends count a finish) and, with times, `clock`, its `unit` and the
# least `spacing`. Once there are too many groups to keep, `greatest` is the greatest label so far,
# which is all that data sorted by group need. For `origin` and `steps`, see add_open_starts().

max_tails <- 1000L

stream_keys <- function(keys) {
  if (is.null(keys)) {
    return("")
  }
  text <- lapply(keys, function(key) {
    key <- if (is.numeric(key) && !is.object(key)) sprintf("%.17g", key + 0) else as.character(key)
    paste0(nchar(enc2utf8(key), "bytes"), ":", enc2utf8(key))
  })
  substr(cli::hash_sha256(do.call(paste0, text)), 1L, 16L)
}

# Labels in the plain form in which they are kept and compared.
plain_labels <- function(keys) {
  lapply(keys, function(key) {
    if (is.factor(key) || is.character(key)) enc2utf8(as.character(key)) else as.double(key)
  })
}

# The one order of groups, which depends on neither the locale nor a database.
label_order <- function(keys) {
  do.call(order, c(unname(plain_labels(keys)), method = "radix"))
}

row_fields_of <- function(tails) {
  intersect(names(tails), c("key", "values", "weights", "is_open", "clock", "origin", "steps"))
}

take_tails <- function(tails, rows) {
  fields <- row_fields_of(tails)
  tails[fields] <- lapply(tails[fields], take_rows, rows)
  tails
}

# Puts the tails of the streams that go on before the data, and sets the others aside as `idle`.
prepend_tails <- function(data, tails) {
  count <- length(data$stream)
  data$is_old <- data$is_open <- logical(count)
  data$greatest <- tails$greatest
  if (is.null(tails)) {
    return(data)
  }
  # Of data that were sorted by group and then cut, only the first group can have been met before.
  labels <- if (isTRUE(data$is_sorted)) lapply(data$keys, `[`, 1L) else data$keys
  keys <- stream_keys(labels)
  check_remembered(labels, keys %in% tails$key, tails$greatest)
  stream <- match(tails$key, keys)
  goes_on <- !is.na(stream) & tabulate(data$stream, length(keys))[stream] > 0L
  data$idle <- take_tails(tails, which(!goes_on))
  if (isTRUE(data$is_list) || !any(goes_on)) {
    return(data)
  }
  old <- take_tails(tails, which(goes_on))
  old$stream <- stream[goes_on]
  weights <- if (is.null(data$weights)) 1 else data$weights[match(old$stream, data$stream)]
  check_one_frequency(rep_len(weights, length(old$weights)), old$weights)
  data$clock <- continue_clock(old, data)
  values <- align_variables(data$values, old$values, "x", "the sketch")
  data$values <- bind_points(list(old$values, values))
  data$weights <- if (!is.null(data$weights)) c(old$weights, data$weights)
  data$stream <- c(old$stream, data$stream)
  data$is_missing <- c(is_incomplete(old$values), data$is_missing)
  data$earlier <- old
  data$is_open <- c(old$is_open, data$is_open)
  data$is_old <- c(rep.int(TRUE, length(old$key)), data$is_old)
  data
}

check_remembered <- function(labels, is_known, greatest) {
  if (is.null(greatest) || is.null(labels) || all(is_known)) {
    return(invisible())
  }
  labels <- lapply(plain_labels(labels), `[`, !is_known)
  first <- label_order(Map(c, labels, greatest))[[1L]]
  if (first <= sum(!is_known)) {
    abort_sanov(c(
      "The sketch has met over {format_count(max_tails)} groups, and cannot tell whether
       {.val {point_labels(lapply(labels, `[`, first))}} of {.arg group_by} is new or goes on.",
      i = "Feed the data sorted by group, or sketch whole groups at a time and {.fn merge} them."
    ))
  }
}

continue_clock <- function(old, data) {
  if (!identical(old$unit, if (!is.null(data$clock)) clock_unit(data$clock))) {
    abort_sanov(c(
      "{.arg order_by} must give the same kind of times as it did before, or none as before.",
      i = "For a separate sequence, {.fn merge} its own sketch."
    ))
  }
  if (is.null(data$clock)) {
    return(NULL)
  }
  last <- rep(NA_real_, max(data$stream))
  last[old$stream] <- old$clock
  early <- which(as.double(data$clock) <= last[data$stream])
  if (length(early) > 0L) {
    abort_sanov(c(
      "{.arg order_by} holds the time {format(data$clock[early[[1]]], digits = 15)}, which the
       sketch has already passed.",
      i = "Add data in order of time. For a separate sequence, {.fn merge} its own sketch."
    ))
  }
  clock <- c(old$clock, as.double(data$clock))
  mostattributes(clock) <- attributes(unname(data$clock))
  clock
}

# The tails after `data`, which is in order. `is_step(rows)` says at which a step arrives.
next_tails <- function(data, is_step, order) {
  streams <- which(tabulate(data$stream) > 0L)
  if (length(streams) == 0L) {
    return(data$idle)
  }
  if (is.null(data$keys)) {
    streams <- max(streams)
  } else if (length(streams) + length(unique(data$idle$key)) > max_tails) {
    return(crowded_tails(data, is_step, order))
  }
  tails_of(data, streams, is_step, order)
}

# Keeps the groups that were known, and the greatest of the new ones. If that is one too many, the
# former greatest makes room: a group that is forgotten must sort before `greatest`, or its return
# would pass for a new group.
crowded_tails <- function(data, is_step, order) {
  known <- unique(data$stream[data$is_old])
  new <- setdiff(which(tabulate(data$stream) > 0L), known)
  if (length(new) > 0L) {
    if (!is.null(data$greatest) && length(known) + length(unique(data$idle$key)) > max_tails) {
      former <- stream_keys(Map(restore_label, data$greatest, data$keys))
      known <- setdiff(known, which(stream_keys(data$keys) == former))
      data$idle <- take_tails(data$idle, which(data$idle$key != former))
    }
    new <- new[[label_order(lapply(data$keys, `[`, new))[[length(new)]]]]
    data$greatest <- plain_labels(lapply(data$keys, `[`, new))
  }
  tails_of(data, c(known, new), is_step, order)
}

# The inverse of plain_labels(), as far as stream_keys() can tell.
restore_label <- function(plain, like) {
  if (is.logical(like)) as.logical(plain) else in_class_of(plain, like)
}

tails_of <- function(data, streams, is_step, order) {
  last <- cumsum(tabulate(data$stream))[streams]
  rows <- rep(last, each = order) - (order - 1L):0L
  rows <- rows[rows > 0L & data$stream[pmax(rows, 1L)] == rep(streams, each = order)]
  labels <- if (!is.null(data$keys)) lapply(data$keys, `[`, data$stream[rows])
  tails <- drop_null(list(
    key = rep_len(stream_keys(labels), length(rows)), values = take_rows(data$values, rows),
    weights = if (is.null(data$weights)) rep.int(1, length(rows)) else data$weights[rows],
    is_open = is_step(rows) | data$is_open[rows],
    clock = if (!is.null(data$clock)) as.double(data$clock[rows]),
    unit = if (!is.null(data$clock)) clock_unit(data$clock),
    spacing = data$spacing, greatest = data$greatest
  ))
  stream <- data$stream[rows]
  tails <- add_open_starts(tails, data$open, stream, last[match(stream, streams)] - rows)
  join_tails(data$idle, tails)
}

# Idle streams stay open unless `tails` replace them, or have another kind of time.
join_tails <- function(idle, tails) {
  idle <- take_tails(idle, which(!idle$key %in% tails$key))
  if (length(idle$key) > 0L && identical(idle$unit, tails$unit)) {
    for (field in row_fields_of(tails)) {
      tails[[field]] <- bind_points(list(idle[[field]], tails[[field]]))
    }
  }
  if (length(tails$key) > 1L) take_tails(tails, order(tails$key, method = "radix")) else tails
}
