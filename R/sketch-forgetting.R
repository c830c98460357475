# Discounts are the `weights` of the steps (NULL: all 1), the sum of their `squares`, and the `age`
# in steps that they add to earlier data.

# A row of frequency 3 is three observations in a row, so its discounts are a geometric sum.
discount_rows <- function(counts, rows, forget) {
  age <- total_weight(counts, rows)
  if (forget == 1) {
    return(list(weights = counts, squares = age, age = age))
  }
  later <- age - if (is.null(counts)) seq_len(rows) else cumsum(counts)
  sums <- function(rate) {
    exp(rate * later) * if (is.null(counts)) 1 else expm1(rate * counts) / expm1(rate)
  }
  list(weights = sums(log(forget)), squares = sum(sums(2 * log(forget))), age = age)
}

# A chain's frequencies are copies of a whole stream, and each stream keeps its own time. `current`
# are the rows at which a step arrives.
discount_streams <- function(data, current, forget) {
  copies <- data$weights[current]
  if (forget == 1) {
    return(list(weights = copies, squares = total_weight(copies, length(current)), age = 0))
  }
  stream <- data$stream[current]
  steps <- tabulate(stream, max(data$stream, 0L))
  discounts <- exp(log(forget) * (cumsum(steps)[stream] - seq_along(stream)))
  weights <- if (is.null(copies)) discounts else copies * discounts
  list(weights = weights, squares = sum(weights * discounts), age = shared_age(data, steps))
}

# The sketch cannot tell its groups' data apart any more, so they must all age alike.
shared_age <- function(data, steps) {
  if (isTRUE(data$is_list)) {
    return(0)
  }
  has_idle <- length(data$idle$key) > 0L || !is.null(data$greatest)
  goes_on <- if (is.null(data$keys)) seq_along(steps) else data$stream[data$is_old]
  ages <- unique(c(steps[goes_on], if (has_idle) 0))
  if (length(ages) > 1L) {
    abort_uneven_ageing()
  }
  sum(ages)
}

abort_uneven_ageing <- function() {
  abort_sanov(c(
    "With {.arg forget}, {.fn update} must take every earlier group on by the same number of steps,
     in memory.",
    i = "Keep a sketch for each group, and {.fn merge} them before fitting."
  ))
}

# The sketch as it stands `age` steps later.
age_sketch <- function(sketch, age) {
  decay <- exp(log(sketch$settings$forget) * age)
  if (decay < 1) {
    sketch$n <- sketch$n * decay
    sketch$gaps <- sketch$gaps * decay
    sketch$squares <- sketch$squares * decay^2
    sketch["ends"] <- list(age_ends(sketch$ends, decay))
  }
  sketch
}

age_ends <- function(ends, decay) {
  if (!is.null(ends$starts)) {
    ends$starts$count <- lasting_count(ends$starts$count * decay)
    ends$finishes$count <- ends$finishes$count * decay
  } else if (!is.null(ends$sequences)) {
    ends$sequences <- ends$sequences * decay
  }
  ends
}

# A start must not underflow, since it says which states a path can have reached.
lasting_count <- function(count) {
  pmax.int(count, 1e-300)
}

# A start is one step older than the first step.
start_counts <- function(weights, forget) {
  if (!is.null(weights)) lasting_count(forget * weights)
}

# As many equal observations as would give a mean of the same variance.
effective_nobs <- function(sketch) {
  sketch <- unclass(sketch)
  n <- sketch$n + sketch$gaps
  if (sketch$settings$forget == 1 || n == 0) n else n^2 / sketch$squares
}

# Discounted observations can be outweighed, so they obey no bound.
has_own_bounds <- function(sketch) {
  !isTRUE(sketch$settings$forget < 1)
}
