# Counts too small for chi-squared are pooled with their neighbours. The pools are chosen by the
# counts that the model expects, never by those seen, and the deviance is minimised anew on the
# pools, so it keeps its distribution.

# Cochran's least expected count.
least_expected <- 5

# `test` of the unpooled samples, or that of their pooled counts if it says more.
test_pooled <- function(test, fit, samples, describe, minimum, shape) {
  counts <- lapply(samples, counts_alone)
  at <- minimum$best$at
  least <- least_pool(shape$rank + length(shape$samples), sum(minimum$problem$sizes))
  pooled_term <- function(data, model) {
    size <- if (inherits(data, "sanov_sketch")) effective_nobs(data)
    pool_term(describe(data, model), minimum$problem, at, size, least)
  }
  if (identical(counts, samples) && !any(vapply(minimum$problem$terms, has_shares, NA))) {
    return(test)
  }
  minimum <- least_deviance(fit, counts, pooled_term)
  title <- paste0(test$method, ", with small counts pooled")
  pooled <- test_fit(title, test$data.name, minimum, deviance_shape(minimum))
  # Pooling hides an observation that the model all but rules out, which the bound still shows.
  if (is_rejected(pooled) || (is.null(pooled$reason) && !is_rejected(test))) pooled else test
}

# Each of k pools that expect m raises the mean deviance by about 1 / (6 m) (Williams). With m at
# least sqrt(k), their sum stays a small part of the deviance's spread. There are at most n / m.
least_pool <- function(cells, n) {
  max(least_expected, min(sqrt(cells), n^(1 / 3)))
}

# Other facts about a sample, such as its mean, cannot be pooled, so its finest counts stand alone.
counts_alone <- function(data) {
  if (!inherits(data, "sanov_sketch") || has_summary(data)) {
    return(data)
  }
  sizes <- unlist(Map(function(part, fact) {
    is_counts <- part$kind %in% c("bins", "type") || isTRUE(fact$shares)
    length(fact$lower) * (is_counts && is_exact(fact))
  }, data$statistic$parts, data$facts))
  if (any(sizes > 0)) {
    data$statistic$parts <- data$statistic$parts[which.max(sizes)]
    data$facts <- data$facts[which.max(sizes)]
  }
  data
}

has_shares <- function(term) {
  !is.null(term[["share"]])
}

# A term whose groups of cells each expect `least` observations at `at`. A chain's
# transitions are pooled with others from the same state.
pool_term <- function(term, problem, at, size, least) {
  if (!has_shares(term)) {
    return(term)
  }
  space <- problem$model$space
  known <- split_unseen(term, !is.null(term$edges))
  groups <- length(known$share)
  first <- match(seq_len(groups), known$group)
  from <- if (space$order > 0L) space$graph$from[first] else rep(1L, groups)
  visits <- c(size, known$n)[[1L]] * sum_by(known$share, from, max(from))[from]
  expected <- visits * sum_by(term_cells(term, problem, at)$p[, 1L], known$group, groups)
  # Labels have no neighbours, so the rarest go together.
  values <- if (is.null(term$edges)) cell_steps(space)[[1L]] else term$edges
  sorted <- order(from, if (is.numeric(values)) values[first] else expected)
  starts <- unlist(lapply(split(expected[sorted], from[sorted]), pool_starts, least), FALSE, FALSE)
  pool <- cumsum(starts)[order(sorted)]
  term$group <- pool[known$group]
  term$share <- sum_by(known$share, pool, max(pool))
  term
}

# The values that were never seen may come as one scattered group. The data chose it, so it must be
# taken apart: into its cells or, where these are intervals, into runs of them.
split_unseen <- function(term, are_intervals) {
  group <- term$group
  share <- c(term$share, 0)
  group[is.na(group)] <- length(share)
  starts_run <- c(TRUE, diff(group) != 0L)
  is_split <- (share == 0 & tabulate(group[starts_run], length(share)) > 1L)[group]
  group[is_split] <- length(share) + cumsum(is_split & (starts_run | !are_intervals))[is_split]
  used <- unique(group)
  term$group <- match(group, used)
  term$share <- ifelse(used > length(share), 0, share[used])
  term
}

# Whether each cell starts a pool. Pools are filled from both ends inwards, so that the tails, where
# models fail most, are kept as fine as they can be.
pool_starts <- function(expected, least) {
  cells <- length(expected)
  lower <- outer_pools(expected, least)
  upper <- cells - outer_pools(rev(expected), least)
  middle <- seq_len(cells) > max(lower, 0L) & seq_len(cells) <= min(upper, cells)
  if (sum(expected[middle]) < least) {
    lower <- utils::head(lower, -1L)
  }
  seq_len(cells) %in% (1L + c(0L, lower, upper))
}

# The last cell of each pool in the first half of the mass.
outer_pools <- function(expected, least) {
  below <- cumsum(expected)
  filled_at <- findInterval(c(0, below) + least, below, left.open = TRUE) + 1L
  half <- findInterval(sum(expected) / 2, below)
  lasts <- integer()
  last <- filled_at[[1L]]
  while (last <= half) {
    lasts[[length(lasts) + 1L]] <- last
    last <- filled_at[[last + 1L]]
  }
  lasts
}
