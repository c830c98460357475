# Matches the labels of banded counts, as reported-interval_labels.R reads them, to a statistic's
# bins.

# The `band` of each label, and the bins' `part`, widened if a label takes in an outer break.
match_bands <- function(labels, part, arg) {
  band <- match(labels, bin_names(part))
  if (!anyNA(band)) {
    check_distinct_bands(band, labels, part, arg)
    return(list(band = band, part = part))
  }
  readings <- lapply(read_intervals(labels), place_intervals, part)
  unmatched <- vapply(readings, function(intervals) sum(is.na(intervals$band)), 0)
  intervals <- readings[[which.min(unmatched)]]
  if (min(unmatched) > 0) {
    abort_unmatched_labels(labels[is.na(intervals$band)], part, arg)
  }
  for (other in readings[unmatched == 0]) {
    check_each(
      labels, other$band == intervals$band, "labels with one meaning", paste0("names(", arg, ")"),
      "Write the numbers in full, with a decimal point and no mark between thousands."
    )
  }
  check_distinct_bands(intervals$band, labels, part, arg)
  check_band_sides(intervals, labels, part, arg)
  list(band = intervals$band, part = cover_outer_break(part, intervals))
}

abort_unmatched_labels <- function(labels, part, arg) {
  abort_sanov(c(
    "{.arg {arg}} has the {cli::qty(length(labels))}name{?s} {format_values(labels)}, which cannot
     be matched to the bands.",
    i = "The bands are {toString(bin_names(part), width = 60L)}.",
    i = "Check the breaks, and use labels such as {.val {c('(0,5]', '5-10', '<5', '20+')}}.",
    i = if (is.null(part$right)) "A single value that lies on a break needs {.arg right}.",
    i = "If the numbers are in the order of the bands, drop their names with {.fn unname}."
  ))
}

check_distinct_bands <- function(band, labels, part, arg) {
  repeated <- band[anyDuplicated(band)]
  if (length(repeated) > 0L) {
    abort_sanov(c(
      "{.arg {arg}} names the band {bin_names(part)[repeated]} more than once:
       {format_values(labels[band == repeated])}.",
      i = "Give one number for each band."
    ))
  }
}

# Adds each interval's `band`, or NA, and whether each of its ends `holds` the break there: TRUE,
# FALSE, or NA if the label does not say.
place_intervals <- function(intervals, part) {
  breaks <- within_doubles(part$breaks)
  inside <- lapply(intervals[c("lower", "upper")], function(end) clamp(end$value, range(breaks)))
  middle <- inside$lower / 2 + inside$upper / 2
  band <- findInterval(middle, breaks, left.open = isTRUE(part$right), all.inside = TRUE)
  # The largest double prints as a number that is read as infinite.
  band[which(intervals$lower$value == Inf)] <- length(breaks) - 1L
  step <- label_step(intervals)
  lower <- match_end(intervals$lower, breaks[band], -1, band == 1L, step)
  upper <- match_end(intervals$upper, breaks[band + 1L], 1, band == length(breaks) - 1L, step)
  is_guess <- is.null(part$right) & intervals$lower$value == intervals$upper$value &
    middle %in% breaks[-c(1L, length(breaks))] & abs(middle) < .Machine$double.xmax
  is_match <- lower$fits & upper$fits & !is_guess & intervals$lower$value <= intervals$upper$value
  list(band = ifelse(is_match, band, NA), holds = list(lower = lower$holds, upper = upper$holds))
}

within_doubles <- function(x) {
  clamp(x, c(-1, 1) * .Machine$double.xmax)
}

# Labels such as "0-4" and "5-9" list the values that were recorded, which are a `step` apart: one
# unit in the last place. It is 0 for labels that give the breaks themselves.
label_step <- function(intervals) {
  upper <- intervals$upper
  starts <- intervals$lower$value[!intervals$lower$closed %in% FALSE]
  following <- signif(upper$value + upper$unit, 14L)
  has_gap <- is.finite(following) & !upper$closed %in% FALSE & following %in% signif(starts, 14L)
  if (any(has_gap) && !any(upper$value %in% starts & is.na(upper$closed) & !intervals$is_single)) {
    min(upper$unit[has_gap])
  } else {
    0
  }
}

# Whether one end of each interval `fits` the break `edge`. `outward` is -1 at a lower end.
match_end <- function(end, edge, outward, is_outer, step) {
  beyond <- outward * (edge - within_doubles(end$value))
  noise <- 1e-12 * abs(edge)
  is_open <- end$closed %in% FALSE
  holds <- end$closed
  if (step == 0) {
    fits <- abs(beyond) <= end$rounding + noise
  } else {
    # The break lies between the last value of this band and the first of the next.
    beyond <- beyond + step * is_open
    fits <- beyond >= -noise & beyond <= step + noise
    holds <- ifelse(abs(beyond) <= noise, TRUE, ifelse(abs(beyond - step) <= noise, FALSE, NA))
  }
  # "20+" may stand for a last band that has an end, and "0-5" for a first one that has none.
  is_endless <- is_outer & outward * end$value == Inf
  is_unbounded <- is_outer & abs(edge) == .Machine$double.xmax
  holds[is_endless] <- TRUE
  holds[is_unbounded] <- NA
  list(fits = fits | is_endless | is_unbounded, holds = holds)
}

check_band_sides <- function(intervals, labels, part, arg) {
  if (is.null(part$right)) {
    return(invisible())
  }
  band <- intervals$band
  is_contrary <- (band > 1L & intervals$holds$lower == part$right) |
    (band < length(part$breaks) - 1L & intervals$holds$upper != part$right)
  first <- which(is_contrary)[1L]
  if (!is.na(first)) {
    abort_sanov(c(
      "{.arg {arg}} has the name {.val {labels[first]}}, but {.code right = {part$right}} makes that
       band {bin_names(part)[band[first]]}.",
      i = "Change {.arg right} or leave it out. For whole numbers, the breaks can lie between them."
    ))
  }
}

# `right = TRUE` leaves out the first break, yet "[0,5]" counts the zeros. That break is moved just
# far enough to take them in, and likewise the last under `right = FALSE`.
cover_outer_break <- function(part, intervals) {
  if (is.null(part$right)) {
    return(part)
  }
  outer <- if (part$right) 1L else length(part$breaks)
  holds <- intervals$holds[[if (part$right) "lower" else "upper"]]
  if (isTRUE(holds[intervals$band == outer - !part$right])) {
    margin <- 4 * break_slack(part$breaks)[[outer]]
    part$breaks[[outer]] <- part$breaks[[outer]] + if (part$right) -margin else margin
  }
  part
}
