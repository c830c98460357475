# Random projection problems that are meant to be hard. Each is a list of `p`, `h` (a row for each
# entry of `p`), `lower`, `upper`, `ends` (for a chain), the `units` in which sanov is given `h`,
# and `witness`: a type known to meet the constraints, or NULL.

nasty_features <- function(cells, size) {
  x <- sort(stats::rnorm(cells))
  h <- switch(sample(5, 1),
    stats::rnorm(cells * size),
    sample(0:2, cells * size, replace = TRUE),
    outer(x, seq_len(size), "^"),
    outer(seq_len(cells) / cells, seq_len(size), "^"),
    log1p(outer(x, seq_len(size) / 2, "-")^2)
  )
  h <- matrix(as.double(h), cells)
  if (size > 1 && stats::runif(1) < 0.3) {
    h[, size] <- 2 * h[, 1] + sample(c(0, 1e-3, 1e-6, 1e-6), 1) * h[, size]
  }
  h
}

# Rows that sum to one, with entries down to 1e-300 and sometimes zeros.
nasty_rows <- function(rows, columns, zeros) {
  log_p <- matrix(stats::rnorm(rows * columns), rows) * sample(c(1, 1, 5, 50, 300), 1)
  log_p[zeros] <- -Inf
  empty <- which(rowSums(log_p > -Inf) == 0)
  log_p[cbind(empty, sample(columns, length(empty), replace = TRUE))] <- 0
  p <- exp(log_p - apply(log_p, 1, max))
  (log_p > -Inf) * pmax(p / rowSums(p), 1e-300)
}

# Equalities, one-sided bounds and intervals at or round the means of `type`. A few miss them.
nasty_problem <- function(p, h, type, ends = NULL, is_feasible = all(type[p == 0] == 0)) {
  means <- colSums(h * c(type))
  size <- length(means)
  kinds <- c("equal", "above", "below", "between", "beside")
  kind <- if (stats::runif(1) < 0.5) rep("equal", size) else sample(kinds, size, replace = TRUE)
  width <- apply(h, 2, stats::sd) * 10^stats::runif(size, -4, 0) * (kind %in% kinds[4:5])
  below <- ifelse(kind == "beside", stats::runif(size, -0.3, 1), 1) * width
  list(
    p = p, h = h, ends = ends,
    lower = ifelse(kind == "below", -Inf, means - below),
    upper = ifelse(kind == "above", Inf, means + width),
    units = 10^(stats::runif(size, -12, 12) * (stats::runif(1) < 0.5)),
    witness = if (is_feasible && all(below >= 0)) type
  )
}

nasty_independent <- function() {
  points <- sample(c(2:10, 20, 50, 200), 1)
  p <- c(nasty_rows(1, points, stats::runif(points) < sample(c(0, 0, 0.3), 1)))
  draws <- function(size) tabulate(sample(points, size, replace = TRUE), points)
  type <- switch(sample(4, 1),
    stats::rexp(points),
    draws(sample(5, 1)),
    stats::rexp(points)^8,
    draws(2) + 10^-stats::runif(1, 3, 9) * stats::rexp(points)
  )
  if (stats::runif(1) < 0.8 && any(type[p > 0] > 0)) {
    type[p == 0] <- 0
  }
  nasty_problem(p, nasty_features(points, sample(6, 1)), type / sum(type))
}

nasty_chain <- function() {
  states <- sample(c(2:6, 10), 1)
  zeros <- matrix(stats::runif(states^2) < max(stats::runif(1, -0.7, 0.7), 0), states)
  p <- nasty_rows(states, states, zeros | (lower.tri(zeros) & stats::runif(1) < 0.2))
  moves <- (p > 0) * stats::rexp(states^2)
  counts <- 0 * p
  steps <- sample(c(1, 3, 10, 100), 1)
  for (state in sample(states, sample(c(1, 1, 2, 10), 1), replace = TRUE)) {
    for (step in seq_len(steps)) {
      from <- state
      state <- sample(states, 1, prob = moves[from, ])
      counts[from, state] <- counts[from, state] + 1
    }
  }
  has_ends <- stats::runif(1) < 0.85
  ends <- has_ends * (rowSums(counts) - colSums(counts)) / sum(counts)
  h <- nasty_features(states^2, sample(4, 1))[sample(states^2), , drop = FALSE]
  nasty_problem(p, h, counts / sum(counts), ends, is_feasible = has_ends)
}

# Odd seeds give independent data, and even ones chains.
nasty_by_seed <- function(seed) {
  withr::with_seed(seed, if (seed %% 2 == 1) nasty_independent() else nasty_chain())
}

project_nasty <- function(problem) {
  h <- sweep(problem$h, 2, problem$units, "*")
  lower <- problem$lower * problem$units
  upper <- problem$upper * problem$units
  if (is.null(problem$ends)) {
    return(i_projection(problem$p, h, lower = lower, upper = upper))
  }
  matrices <- lapply(seq_len(ncol(h)), function(j) matrix(h[, j], nrow(problem$p)))
  markov_projection(problem$p, matrices, lower = lower, upper = upper, ends = problem$ends)
}
