# Times are held as a `clock`: numbers, dates or date-times, all of which sort and subtract.

read_clock <- function(times) {
  if (!is.numeric(times) && !inherits(times, c("Date", "POSIXt", "difftime"))) {
    abort_argument(
      times, "a column of numbers, dates or date-times", "order_by",
      "Text sorts in the wrong order: convert it with as.Date() or as.numeric()."
    )
  }
  clock <- as.double(times)
  check_each(clock, is.finite(clock), "finite times", "order_by", "Drop the rows with no time.")
  if (is.numeric(times)) clock else if (inherits(times, "POSIXt")) as.POSIXct(times) else times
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

# `spacing` is the least time between neighbours in the sketch's earlier data, or NULL.
break_at_gaps <- function(data, step, spacing) {
  linked <- which(data$is_linked)
  clock <- as.double(data$clock)
  gaps <- clock[linked] - clock[linked - 1L]
  check_untied(data$clock[linked[gaps == 0]])
  step <- as_step(step, clock_unit(data$clock))
  data$is_linked[linked] <- gaps <= longest_step(step, c(spacing, gaps), clock)
  data$spacing <- if (is.null(step) && length(c(spacing, gaps)) > 0L) min(spacing, gaps)
  data
}
