# Times are held as a `clock`: numbers, dates or date-times, all of which sort and subtract.

read_clock <- function(times) {
  if (!is.numeric(times) && !is_dated(times)) {
    abort_argument(
      times, "a column of numbers, dates or date-times", "order_by",
      "Text sorts in the wrong order: convert it with as.Date() or as.numeric()."
    )
  }
  if (inherits(times, "POSIXlt")) {
    times <- as.POSIXct(times)
  } else if (is.numeric(times) && is.object(times)) {
    times <- as.double(times)
  }
  if (if (is.double(times)) !core_surely_finite(times) else anyNA(times)) {
    clock <- as.double(times)
    check_each(clock, is.finite(clock), "finite times", "order_by", "Drop the rows with no time.")
  }
  times
}

is_dated <- function(x) {
  inherits(x, c("Date", "POSIXt", "difftime"))
}

# Numbers that were taken from dates or times such as `like`, as those again.
in_class_of <- function(numbers, like) {
  if (is_dated(like)) {
    attributes(numbers) <- attributes(unname(like[0L]))
  }
  numbers
}

# The unit of as.double(clock), or "" for plain numbers.
clock_unit <- function(clock) {
  if (inherits(clock, "difftime")) {
    units(clock)
  } else if (is.numeric(clock)) {
    ""
  } else {
    if (inherits(clock, "Date")) "days" else "secs"
  }
}

as_step <- function(step, unit) {
  if (inherits(step, "difftime") && unit != "") {
    step <- as.double(step, units = unit)
  }
  if (!is.null(step)) {
    check_number(step, above = 0)
  }
  step
}

check_untied <- function(tied) {
  if (length(tied) > 0L) {
    abort_sanov(c(
      "{.arg order_by} holds the time {format(tied[[1]], digits = 15)} more than once.",
      i = "If the rows belong to different sequences of a chain, tell them apart with
           {.arg group_by}."
    ))
  }
}

# The longest time that is no gap, allowing for rounding. `spacing` holds times between neighbours,
# among them the least and the greatest, and `clock` the time furthest from zero.
longest_step <- function(step, spacing, clock) {
  usual <- if (is.null(step)) min(spacing, Inf) else step
  limit <- usual * (1 + 1e-6) + 4 * .Machine$double.eps * max(abs(as.double(clock)), 0)
  if (is.null(step) && any(spacing > limit)) {
    abort_sanov(c(
      "{.arg order_by} is uneven: its steps run from {usual} to {max(spacing)}.",
      i = "Give {.arg step}, the longest time between neighbours. A longer gap splits the sequence."
    ))
  }
  limit
}

# Veltkamp's constant, by which arithmetic alone rounds a double to single precision's 24 bits.
single_splitter <- 2^29 + 1

# Rounding may lengthen a step by one part in so many, which is far from a missed reading.
single_rounding_parts <- 4L

# Whether the time `from` one row `to` the next exceeds `limit` only because both were rounded to
# single precision, as in a file or a column of 32-bit floats. Whole numbers are taken as exact.
is_single_rounding <- function(from, to, limit) {
  is_single <- function(x) {
    scaled <- x * single_splitter
    is.finite(scaled) & scaled - (scaled - x) == x
  }
  excess <- to - from - limit
  excess <= limit / single_rounding_parts & excess * 2^24 <= abs(from) + abs(to) &
    is_single(from) & is_single(to) & (from != floor(from) | to != floor(to))
}

# `spacing` is the least time between neighbours in the sketch's earlier data, or NULL.
break_at_gaps <- function(data, step, spacing) {
  clock <- as.double(data$clock)
  # The time from each row to the next of its stream.
  gaps <- clock[-1L] - clock[-length(clock)]
  gaps[data$breaks - 1L] <- NA
  spacing <- c(spacing, if (length(clock) > length(data$breaks)) {
    c(min(gaps, na.rm = TRUE), max(gaps, na.rm = TRUE))
  })
  if (any(spacing == 0)) {
    check_untied(data$clock[which(gaps == 0)])
  }
  step <- as_step(step, clock_unit(data$clock))
  limit <- longest_step(step, spacing, c(min(clock, 0), max(clock, 0)))
  if (any(spacing > limit)) {
    long <- which(gaps > limit)
    long <- long[!is_single_rounding(clock[long], clock[long + 1L], limit)]
    data$breaks <- sort(c(data$breaks, long + 1L))
  }
  data$spacing <- if (is.null(step) && length(spacing) > 0L) min(spacing)
  data
}

# The order of the rows by the labels in `keys` and then by time, or NULL if they stand in it. With
# no labels, ties are an error.
row_order <- function(keys, clock) {
  keys <- lapply(keys, function(key) {
    is_plain <- !is.factor(key) || core_is_in_order(list(levels(key)), TRUE)
    if (is_plain) key else as.character(key)
  })
  if (core_is_in_order(c(keys, if (!is.null(clock)) list(clock)), length(keys) == 0L)) {
    return(NULL)
  }
  columns <- c(plain_labels(keys), if (!is.null(clock)) list(unclass(clock)))
  rows <- do.call(order, c(columns, method = "radix"))
  if (length(keys) == 0L && !core_is_in_order(list(unclass(clock)[rows]), TRUE)) {
    check_untied(clock[anyDuplicated(clock)])
  }
  rows
}
