# A chain's `paths` are the part of its ends (see sketch-ends.R) that says how many sequences went
# from each start to each finish in each number of steps. They are a tally whose `lags` are those of
# the start, those of the finish, and the steps.
#
# A sketch keeps them while it can keep them exactly. Binned lengths would bias a large panel,
# whereas the ends alone only say less.
#
# Sequences that may go on are `open`. Each has its `stream`, the `lags` of its start, its
# `finishes` and its `steps`.

max_paths <- 4096L

no_paths <- list(count = double())

new_paths <- function(starts, finishes, steps, count = NULL) {
  if (length(steps) == 0L) {
    return(no_paths)
  }
  new_tally(c(starts, finishes, list(as.double(steps))), count)
}

# What changes when `open` sequences go on `to` a new finish.
extend_paths <- function(open, to, steps, count = NULL) {
  add_tallies(list(
    new_paths(open$lags, to, open$steps + steps, count),
    negate_tally(new_paths(open$lags, open$finishes, open$steps, count))
  ))
}

pool_paths <- function(paths) {
  pooled <- if (all(lengths(paths) > 0L)) add_tallies(paths)
  if (length(pooled$count) <= max_paths) pooled
}

# Discounted steps are no path, and tails that were stored without their starts cannot regain them.
keeps_paths <- function(tails, settings) {
  settings$forget == 1 && (is.null(tails) || !is.null(tails$steps))
}

# The paths of the sequences whose steps arrive at the rows from `first` to `last`, and those that
# are left `open`. Some `resume` a sequence of the `earlier` tails.
follow_paths <- function(data, first, last, resumes, order) {
  state <- function(rows) states_at(data$values, rows, order)
  steps <- last - first + 1
  fresh <- list(lags = state(first[!resumes] - 1L), steps = steps[!resumes])
  paths <- new_paths(fresh$lags, state(last[!resumes]), fresh$steps, data$weights[last[!resumes]])
  if (any(resumes)) {
    streams <- data$earlier$stream
    ends <- length(streams) + 1L - match(data$stream[last[resumes]], rev(streams))
    old <- open_in_tails(data$earlier, ends, order)
    change <- extend_paths(old, state(last[resumes]), steps[resumes], data$weights[last[resumes]])
    paths <- add_tallies(list(paths, change))
    fresh$lags <- Map(function(a, b) bind_points(list(a, b)), old$lags, fresh$lags)
    fresh$steps <- c(old$steps + steps[resumes], fresh$steps)
    last <- c(last[resumes], last[!resumes])
  }
  stream <- data$stream[last]
  is_open <- last == cumsum(tabulate(data$stream))[stream]
  sequences <- c(fresh, list(stream = stream, finishes = state(last)))
  list(paths = paths, open = take_open(sequences, which(is_open)))
}

take_open <- function(open, rows) {
  list(
    stream = open$stream[rows], lags = take_steps(open$lags, rows),
    finishes = take_steps(open$finishes, rows), steps = open$steps[rows]
  )
}

# The sequences of the streams whose tails end at the rows `last`.
open_in_tails <- function(tails, last, order) {
  list(
    lags = states_at(tails$origin, last, order), finishes = states_at(tails$values, last, order),
    steps = tails$steps[last]
  )
}

states_at <- function(values, rows, order) {
  lapply(seq_len(order) - 1L, function(lag) take_rows(values, rows - lag))
}

# Gives each row of `tails` the `steps` of its stream's open sequence, if any, and as `origin` the
# value that many steps earlier. `lag` counts the rows back from the stream's last.
add_open_starts <- function(tails, open, stream, lag) {
  if (is.null(open)) {
    return(tails)
  }
  own <- match(stream, open$stream)
  candidates <- bind_points(c(list(tails$values), open$lags))
  rows <- ifelse(is.na(own), seq_along(own), length(own) + lag * length(open$steps) + own)
  tails$origin <- take_rows(candidates, rows)
  tails$steps <- replace(open$steps[own], is.na(own), 0)
  tails
}

# The ends of `n` steps. Those of one sequence give its path.
with_lone_path <- function(ends, n) {
  is_lone <- identical(c(ends$starts$count, ends$finishes$count), c(1, 1))
  if (is_lone && is.null(ends$paths) && is.null(ends$forget) && is.null(ends$width)) {
    ends$paths <- new_paths(ends$starts$lags, ends$finishes$lags, n)
  }
  ends
}

path_steps <- function(paths) {
  paths$lags[[length(paths$lags)]]
}

lengths_agree <- function(x, y) {
  by_length <- function(paths) new_tally(list(path_steps(paths)), paths$count)
  is.null(x) || is.null(y) || identical(by_length(x), by_length(y))
}

# As the core takes them: a row for each, with its start, finish, steps and count.
paths_by_state <- function(paths, space) {
  states <- function(lags) {
    indices <- lapply(paths$lags[lags], locate_points, space$support, "ends")
    tuple_states(indices, NROW(space$support))
  }
  lags <- seq_len(space$order)
  cbind(states(lags), states(space$order + lags), path_steps(paths), paths$count)
}
