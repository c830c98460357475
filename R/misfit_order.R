# misfit() for order statistics. A continuous model's distribution function turns them into those of
# a uniform sample. Given the figures on either side, each is then a Beta variable, independent of
# the rest, so their normal scores stand in for standardised means at any sample size.

# The place of each figure in the order of conditioning, which treats both tails alike.
score_order <- c("median", "q1", "q3", "min", "max")

# In a smaller sample, the rule that made the quartiles matters too much.
fewest_for_scores <- 10

# The order figures of a published summary, if they can be scored: as `cells` at the middles of
# their intervals, and `rounded` as they were reported.
scored_figures <- function(data, model) {
  support <- model$space$support
  if (!has_summary(data) || !is_dense(support) || data$n < fewest_for_scores) {
    return(NULL)
  }
  figures <- keep_figures(summary_figures(data), score_order)
  middles <- figures
  middles$lower <- middles$upper <- (figures$lower + figures$upper) / 2
  places <- c(support$lower, middles$lower[intersect(names(order_shares), names(middles$lower))])
  if (length(places) > 1L && all(diff(c(places, support$upper)) > 0)) {
    list(cells = order_cells(middles, support), rounded = order_cells(figures, support))
  }
}

has_scores <- function(fit) {
  any(lengths(lapply(fit$data, scored_figures, fit$model)) > 0L)
}

# Whether scores leave out some of what is known, such as a mean beside the quartiles.
has_unscored_facts <- function(data) {
  has_summary(data) &&
    (any(has_figure(summary_figures(data), c("mean", "sd"))) || count_facts(other_facts(data)) > 0)
}

# As prepare_sample(), but the deviance of order figures is the sum of their squared `scores(at)`.
# `slack(at)` is what their rounding adds to it on average.
prepare_scores <- function(data, model, at, weight, level) {
  figures <- scored_figures(data, model)
  if (is.null(figures)) {
    return(prepare_sample(data, model, at, weight, level))
  }
  n <- data$n
  aim <- list(at = at, weight = weight, level = level)
  log_masses <- prepare_gates(figures$cells, n, model, aim)$log_masses
  scores <- function(at) order_scores(figures$cells, n, log_masses(at))
  list(
    n = n, exact = model$kind == "family", scores = scores,
    slack = function(at) rounding_variance(figures$rounded, n, model, aim, at),
    sweep = function(at, options) list(divergence = colSums(scores(at)^2) / (2 * n))
  )
}

# A row for each figure and a column for each column of the cells' `log_mass`.
order_scores <- function(cells, n, log_mass) {
  edges <- c(1L, cells$from, nrow(log_mass) + 1L)
  ranks <- c(0, cells$rank, n + 1)
  between <- function(i, j) column_log_sums(log_mass[edges[[i]]:(edges[[j]] - 1L), , drop = FALSE])
  given <- c(1L, length(ranks))
  scores <- NULL
  for (i in 1L + order(match(cells$name, score_order))) {
    below <- max(given[given < i])
    above <- min(given[given > i])
    shapes <- diff(ranks[c(below, i, above)])
    scores <- rbind(scores, beta_scores(between(below, i) - between(i, above), shapes))
    given <- c(given, i)
  }
  scores
}

# From the nearer tail, so that a figure far out keeps its digits.
beta_scores <- function(log_odds, shapes) {
  is_low <- log_odds < log(shapes[[1L]] / shapes[[2L]])
  log_share <- stats::plogis(ifelse(is_low, log_odds, -log_odds), log.p = TRUE)
  own <- shapes[2L - is_low]
  # Below the least double, the chance goes as a power of the share.
  least <- pmax.int(log_share, -600)
  log_p <- stats::pbeta(exp(least), own, sum(shapes) - own, log.p = TRUE) +
    own * (log_share - least)
  scores <- ifelse(is_low, 1, -1) * stats::qnorm(log_p, log.p = TRUE)
  replace(scores, is.na(scores), Inf)
}

# A rounding error is uniform over its interval.
rounding_variance <- function(cells, n, model, aim, at) {
  below <- c(0, cumsum(exp(prepare_gates(cells, n, model, aim)$log_masses(at))))
  share <- cells$rank / (n + 1)
  sum((below[cells$to] - below[cells$from])^2 * (n + 2) / (share * (1 - share))) / 12
}

# As sample_geometry() and move_effects(), for a prepared sample of scores.
score_geometry <- function(sample, at, moves) {
  rank <- nrow(sample$scores(at))
  shifts <- matrix(0, rank, 0L)
  if (length(moves$pairs) > 0L) {
    scores <- sample$scores(bind_points(moves$pairs)) / sqrt(sample$n)
    shifts <- scores[, c(FALSE, TRUE), drop = FALSE] - scores[, c(TRUE, FALSE), drop = FALSE]
  }
  effects <- list(means = shifts, size = sqrt(colSums(shifts^2)))
  list(rank = rank, slack = sample$slack(at), effects = effects, is_scored = TRUE)
}

# The test by scores where it is valid. It sees only the order figures, so a cautious bound from
# everything that is known can still reject the model, or the samples' agreement.
test_summaries <- function(fit, name, title) {
  scored <- test_samples(fit, name, paste0(title, ", by order statistics"), prepare_scores)
  is_whole <- !any(vapply(fit$data, has_unscored_facts, NA))
  if (is_whole && is.null(c(scored$reason, scored$agreement$reason))) {
    return(scored)
  }
  plain <- test_samples(fit, name, title)
  test <- firmer_test(scored, plain)
  test$agreement <- if (!is.null(scored$agreement)) firmer_test(scored$agreement, plain$agreement)
  test
}

firmer_test <- function(scored, plain) {
  if (!is.null(scored$reason)) {
    scored$p.value <- NA_real_ # Rounding makes a score uncertain, so no bound can rest on it.
  }
  if (is_rejected(plain) && !is_rejected(scored)) plain else scored
}
