# update() by one value, or by a plain chunk of numbers, in a few microseconds. Each function
# returns NULL for anything unusual, errors included, and leaves it to the general path, which gives
# the same sketch.

add_one <- function(sketch, x) {
  sketch <- unclass(sketch)
  x <- if (length(x) > 1L) as_small_chunk(x, sketch$n) else as_single_value(x)
  plan <- accepting_plan(sketch, x)
  if (is.null(plan)) {
    return(NULL)
  }
  forget <- plan$forget
  from <- NULL
  if (plan$is_chain) {
    from <- open_state(sketch, x)
    if (is.null(from)) {
      return(NULL)
    }
    sketch$ends <- move_finish(sketch$ends, from, x, forget)
    sketch$ends$paths <- move_path(sketch$ends$paths, sketch$tails, x)
    sketch$tails$values <- x
    sketch$tails$steps <- if (!is.null(sketch$tails$steps)) sketch$tails$steps + 1
  }
  sketch$n <- n <- forget * sketch$n + length(x)
  for (i in seq_along(plan$movers)) {
    fact <- plan$movers[[i]](sketch$facts[[i]], x, from, length(x) / n)
    if (is.null(fact)) {
      return(NULL)
    }
    sketch$facts[[i]] <- fact
  }
  sketch$gaps <- forget * sketch$gaps
  sketch$squares <- forget * forget * sketch$squares + length(x)
  class(sketch) <- "sanov_sketch"
  sketch
}

accepting_plan <- function(sketch, x) {
  plan <- if (!is.null(x) && sketch$n > 0) update_plan(sketch$statistic, sketch$settings)
  if (!is.null(plan) && length(x) <= plan$longest && plan$accepts(x)) plan
}

# Means keep their digits only if the smaller sample corrects the larger.
as_small_chunk <- function(x, n) {
  if (is.double(x) && is.null(attributes(x)) && length(x) <= n && core_surely_finite(x)) x
}

as_single_value <- function(x) {
  if (is.object(x) && identical(oldClass(x), "factor")) {
    x <- as_variable(x, "x")
  }
  if (length(x) != 1L || is.object(x) || !is.null(dim(x))) {
    return(NULL)
  }
  switch(typeof(x),
    double = , integer = if (is.finite(x)) as.double(x),
    character = if (!is.na(x)) enc2utf8(x[[1L]]),
    logical = if (!is.na(x)) x[[1L]]
  )
}

# The state from which a chain with no groups, times or weights goes on.
open_state <- function(sketch, x) {
  tails <- sketch$tails
  states <- sketch$ends$finishes$lags[[1L]]
  type <- typeof(x)
  is_plain <- is.null(tails$clock) && identical(tails$key, "") && tails$weights == 1
  if (is_plain && all(tails$is_open, typeof(tails$values) == type, typeof(states) == type)) {
    if (!anyNA(states) && !anyNA(sketch$ends$starts$lags[[1L]])) tails$values
  }
}

move_finish <- function(ends, from, to, forget) {
  if (!is.null(ends$width)) {
    from <- bin_middle(from, ends$width)
    to <- bin_middle(to, ends$width)
  }
  ends$finishes <- if (identical(ends$finishes$count, 1)) {
    list(lags = list(to), count = 1)
  } else {
    move_in_tally(ends$finishes, from, to, forget)
  }
  if (forget < 1) {
    ends$starts$count <- lasting_count(forget * ends$starts$count)
  }
  ends
}

move_in_tally <- function(tally, from, to, forget) {
  states <- tally$lags[[1L]]
  count <- forget * (tally$count - (states == from)) + (states == to)
  if (!any(states == to)) {
    rows <- order(c(states, to), method = "radix")
    states <- c(states, to)[rows]
    count <- c(count, 1)[rows]
  }
  list(lags = list(states[count > 0]), count = count[count > 0])
}

move_path <- function(paths, tails, to) {
  if (is.null(paths) || is.null(tails$steps)) {
    return(NULL)
  }
  if (identical(paths$count, 1)) {
    return(list(lags = list(tails$origin, to, tails$steps + 1), count = 1))
  }
  lags <- paths$lags
  count_of <- function(finish, steps) {
    lags[[1L]] == tails$origin & lags[[2L]] == finish & lags[[3L]] == steps
  }
  gained <- count_of(to, tails$steps + 1)
  count <- paths$count - count_of(tails$values, tails$steps) + gained
  rows <- seq_along(count)
  if (!any(gained)) {
    lags <- list(c(lags[[1L]], tails$origin), c(lags[[2L]], to), c(lags[[3L]], tails$steps + 1))
    count <- c(count, 1)
    rows <- order(lags[[1L]], lags[[2L]], lags[[3L]], method = "radix")
  }
  rows <- rows[count[rows] > 0]
  if (length(rows) <= max_paths) list(lags = lapply(lags, `[`, rows), count = count[rows])
}
