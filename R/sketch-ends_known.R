# The ends that data give (see sketch-ends.R), and their bins.

max_end_values <- 256L

# A sequence that is `resumed` from some state no longer finishes there.
reopen_ends <- function(sketch, resumed) {
  if (length(resumed$count) > 0L) {
    change <- list(
      starts = list(count = double()), finishes = negate_tally(resumed), paths = no_paths
    )
    sketch$ends <- pool_ends(
      list(sketch$ends, change), sketch$settings$forget, sketch_support(sketch)
    )
  }
  sketch
}

pool_known_ends <- function(ends, is_finite) {
  widths <- drop_null(lapply(ends, `[[`, "width"))
  width <- if (length(widths) > 0L) do.call(pmax, widths)
  pooled <- lapply(c(starts = "starts", finishes = "finishes"), function(side) {
    add_tallies(lapply(ends, function(each) bin_tally(each[[side]], width)))
  })
  pooled$width <- width
  states <- c(pooled$starts$lags, pooled$finishes$lags)
  if (is_finite || sum(vapply(states, NROW, 0)) <= max_end_values) {
    return(pooled)
  }
  values <- variables_of(bind_points(states))
  width <- unlist(Map(bin_width, values, if (is.null(width)) 0 else width), use.names = FALSE)
  if (any(width > 0)) c(lapply(pooled[1:2], bin_tally, width), list(width = width)) else pooled
}

# The least power of two that leaves few enough bins, or 0 for none. Such bins nest, so the order
# in which data arrive does not matter. Whole numbers are states, and are few by themselves.
bin_width <- function(values, width) {
  if (!is.double(values) || (width == 0 && all(values == round(values), na.rm = TRUE))) {
    return(0)
  }
  values <- sort(unique(values))
  if (length(values) <= max_end_values) {
    return(width)
  }
  width <- 2^floor(log2(sort(diff(values), decreasing = TRUE)[[max_end_values]]))
  while (length(unique(floor(values / width))) > max_end_values) {
    width <- 2 * width
  }
  width
}

# Moves each state to the middle of its bin.
bin_tally <- function(tally, width) {
  if (is.null(width) || length(tally$count) == 0L) {
    return(tally)
  }
  new_tally(count = tally$count, lapply(tally$lags, function(states) {
    binned <- Map(bin_middle, variables_of(states), width)
    if (is.data.frame(states)) new_data_frame(binned) else binned[[1L]]
  }))
}

bin_middle <- function(x, width) {
  if (width > 0) (floor(x / width) + 0.5) * width else x
}
