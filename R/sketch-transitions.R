# From a chain's rows (see sketch-sequences.R) to its steps and ends.

# Joins the data to the sketch's tails and puts them in order. `breaks` are then the rows that do
# not follow on from the row before.
arrange_sequences <- function(data, tails, step) {
  data <- prepend_tails(data, tails)
  keys <- drop_null(list(data$stream, data$clock))
  if (!core_is_in_order(keys, FALSE)) {
    data <- take_observations(data, do.call(order, c(lapply(keys, unclass), method = "radix")))
  }
  sizes <- tabulate(data$stream)
  data$breaks <- (cumsum(sizes) - sizes + 1L)[sizes > 0L]
  if (is.null(data$clock)) data else break_at_gaps(data, step, tails$spacing)
}

# A break ends a sequence, and so does a missing value unless the worst case is to cover it. A
# sequence too short for one transition leaves no trace.
split_into_steps <- function(data, order, settings, with_paths) {
  count <- length(data$stream)
  missing <- which(data$is_missing)
  is_split <- settings$missing == "ignore" && length(missing) > 0L
  starts <- if (is_split) sort(unique(c(data$breaks, missing, missing + 1L))) else data$breaks
  steps <- c(starts[-1L], count + 1L)[seq_along(starts)] - starts - as.integer(order)
  current <- sequence(steps[steps > 0L], starts[steps > 0L] + order)
  last <- cumsum(steps[steps > 0L])
  first <- last - steps[steps > 0L] + 1L

  lagged <- function(rows, lags) {
    lapply(lags, function(lag) take_rows(data$values, if (lag > 0L) rows - lag else rows))
  }
  is_gap <- if (!is_split && length(missing) > 0L) {
    Reduce(`|`, lapply(0:order, function(lag) data$is_missing[current - lag]))
  }
  discounts <- discount_streams(data, current, settings$forget)
  observations <- weigh_steps(lagged(current, 0:order), discounts, is_gap, data, settings)
  is_resumed <- data$is_open[current[first] - 1L]
  fresh <- first[!is_resumed]
  observations$ends <- list(
    starts = new_tally(
      lagged(current[fresh], seq_len(order)),
      start_counts(discounts$weights[fresh], settings$forget)
    ),
    finishes = new_tally(lagged(current[last], seq_len(order) - 1L), discounts$weights[last])
  )
  resumed <- current[first[is_resumed]]
  observations$resumed <- new_tally(lagged(resumed, seq_len(order)), data$weights[resumed])
  if (with_paths) {
    followed <- follow_paths(data, current[first], current[last], is_resumed, order)
    observations$ends$paths <- followed$paths
    observations$open <- data$open <- followed$open
    observations$labels <- data$keys
  }
  is_step <- function(rows) rows - starts[findInterval(rows, starts)] >= order
  observations$tails <- next_tails(data, is_step, order)
  observations
}
