# misfit() for order statistics, by their normal scores: see src/core/likelihood/order_scores.h.

# The order figures of a published summary as a term of scores; NULL if they cannot be scored.
score_term <- function(data, model) {
  support <- model$space$support
  if (has_summary(data) && is_dense(support)) {
    figures <- summary_figures(data)
    if (core_can_be_scored(figures, support$lower, support$upper)) c(figures, kind = "scores")
  }
}

is_score_term <- function(term) {
  term$kind == "scores"
}

has_scores <- function(fit) {
  any(lengths(lapply(fit$data, score_term, fit$model)) > 0L)
}

# Whether scores leave out some of what is known, such as a mean beside the quartiles.
has_unscored_facts <- function(data) {
  has_summary(data) &&
    (any(has_figure(summary_figures(data), c("mean", "sd", "iqr"))) ||
      count_facts(other_facts(data)) > 0)
}

scored_term <- function(data, model) {
  term <- score_term(data, model)
  if (is.null(term)) sample_term(data, model) else term
}

# As sample_geometry() and move_effects(). `at` is the best value, and then the pairs of the moves.
score_geometry <- function(term, problem, at) {
  thetas <- model_thetas(problem$model, at, check = FALSE)
  result <- core_scores(problem$core, term, thetas, problem$options)
  scores <- result$scores[, -1L, drop = FALSE] / sqrt(term$n)
  is_ahead <- seq_len(ncol(scores)) %% 2L == 0L
  shifts <- scores[, is_ahead, drop = FALSE] - scores[, !is_ahead, drop = FALSE]
  effects <- list(means = shifts, size = sqrt(colSums(shifts^2)))
  list(rank = nrow(scores), slack = result$rounding, effects = effects, is_scored = TRUE)
}

# The test by scores where it is valid. It sees only the order figures, so a cautious bound from
# everything that is known can still reject the model, or the samples' agreement.
test_summaries <- function(fit, name, title) {
  scored <- test_samples(fit, name, paste0(title, ", by order statistics"), scored_term)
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
