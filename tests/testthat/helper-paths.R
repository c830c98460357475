# Random chains with whole-numbered statistics, and their likelihood by dynamic programming.
# bench/paths.R uses them too.

# Each kind gives a function from a parameter between 0 and 1 to a matrix of weights.
path_kinds <- list(
  dense = function(size) {
    base <- matrix(stats::rnorm(size^2), size)
    slope <- matrix(stats::rnorm(size^2), size)
    function(p) exp(base + 4 * (p - 0.5) * slope)
  },
  walk = function(size) {
    states <- seq_len(size)
    up <- outer(pmin(states + 1, size), states, `==`)
    down <- outer(pmax(states - 1, 1), states, `==`)
    function(p) p * up + (1 - p) * down
  },
  sticky = function(size) {
    moves <- matrix(stats::rexp(size^2), size) * (1 - diag(size))
    function(p) (1 - p / 5) * diag(size) + p / 5 * moves / rowSums(moves)
  },
  absorbing = function(size) {
    base <- matrix(stats::rexp(size^2), size)
    function(p) rbind(cbind(base[-size, -size, drop = FALSE], p * size / 8), seq_len(size) == size)
  },
  periodic = function(size) {
    dense <- path_kinds$dense(size)
    function(p) dense(p) * (outer(seq_len(size), seq_len(size), `+`) %% 2)
  },
  reducible = function(size) {
    dense <- path_kinds$dense(size)
    class <- sort(sample(3, size, TRUE))
    function(p) dense(p) * (outer(class, class, `==`) + p / 10 * outer(class, class, `<`))
  },
  rare = function(size) {
    dense <- path_kinds$dense(size)
    is_rare <- matrix(stats::runif(size^2) < 0.6, size) & diag(size) == 0
    function(p) dense(0.5) * ifelse(is_rare, 10^(3 * p - 4), 1)
  }
)

# Matrices of a statistic's values by [from, to].
path_components <- function(size) {
  from <- row(diag(size))
  to <- col(diag(size))
  chosen <- sample(size, sample(size - 1, 1))
  list(
    up = to > from, changed = to != from, share = matrix(to %in% chosen, size),
    random = matrix(sample(0:2, size^2, TRUE), size), thirds = (3 * (to - 1)) %/% size
  )
}

# `steps` has the length of each sequence. The sketch is of the components times `scale`.
random_paths <- function(kind, size, steps, components = 1, scale = 1, values = 15) {
  weights <- path_kinds[[kind]](size)
  tables <- lapply((seq_len(values) - 0.5) / values, function(p) proportions(weights(p), 1))
  truth <- tables[[sample(values, 1)]]
  paths <- lapply(steps, function(count) {
    move <- function(state, step) sample(size, 1, prob = truth[state, ])
    Reduce(move, seq_len(count), sample(size - 1, 1), accumulate = TRUE)
  })
  h <- sample(path_components(size), components)
  statistic <- statistic(order = 1, function(from, to) {
    scale * do.call(cbind, lapply(h, function(values) values[cbind(from, to)]))
  })
  list(
    tables = tables, paths = paths, h = h, statistic = statistic, model = model_table(tables),
    sketch = sketch(paths, statistic)
  )
}

path_sums <- function(paths, h) {
  steps <- do.call(rbind, lapply(paths, function(x) cbind(x[-length(x)], x[-1L])))
  vapply(h, function(values) sum(values[steps]), 0)
}

# The log probability that the sums of `h`, which is not negative, lie from `lower` to `upper` and
# that the `paths` finish where they do, given their starts and lengths.
exact_path_likelihood <- function(p, paths, h, lower = path_sums(paths, h), upper = lower) {
  sums <- as.matrix(expand.grid(lapply(upper, seq, from = 0)))
  strides <- cumprod(c(1, upper + 1))[seq_along(upper)]
  gains <- vapply(h, as.double, double(length(p)))
  moves <- lapply(split(seq_along(p), gains %*% 1000^seq_along(h)), function(cells) {
    gain <- gains[cells[[1L]], ]
    from <- which(colSums(t(sums) + gain <= upper) == length(h))
    list(p = replace(0 * p, cells, p[cells]), from = from, to = from + sum(gain * strides))
  })
  chance <- c(1, double(nrow(sums) - 1))
  log_scale <- 0
  for (path in paths) {
    now <- outer(chance, seq_len(nrow(p)) == path[[1L]])
    for (step in seq_along(path[-1L])) {
      before <- now
      now[] <- 0
      for (move in moves) {
        now[move$to, ] <- now[move$to, ] + before[move$from, , drop = FALSE] %*% move$p
      }
    }
    chance <- now[, path[[length(path)]]]
    log_scale <- log_scale + log(sum(chance))
    chance <- chance / max(sum(chance), 1e-300)
  }
  log_scale + log(sum(chance[colSums(t(sums) >= lower) == length(h)]))
}

# The total variation between a fit's posterior and the exact one.
path_error <- function(problem, data = problem$sketch, ...) {
  exact <- vapply(problem$tables, exact_path_likelihood, 0, problem$paths, problem$h, ...)
  posterior <- as.data.frame(sanov(problem$model, data))$posterior
  sum(abs(posterior - proportions(exp(exact - max(exact))))) / 2
}
