# Estimates from the fit of a free transition matrix. Each entry of a Dirichlet has a beta
# distribution, so only what is derived from several needs draws.

# How many probabilities are drawn at a time.
drawn_cells <- 2^24

# Forecasts take the draws one at a time, with a column for each transition.
most_averaged_cells <- 4e4

is_dirichlet <- function(fit) {
  is.null(fit[["draws"]])
}

transition_means <- function(fit) {
  if (!is_dirichlet(fit)) {
    return(colMeans(fit$draws))
  }
  dirichlet_means(fit$concentration, fit$model$space)
}

transition_sds <- function(fit) {
  if (!is_dirichlet(fit)) {
    return(apply(fit$draws, 2L, stats::sd))
  }
  dirichlet_sds(fit$concentration, fit$model$space)
}

dirichlet_sds <- function(concentration, space) {
  totals <- row_totals(concentration, space)
  sqrt(concentration * (totals - concentration) / (totals + 1)) / totals
}

# A row for each of the `cells`, and a column for each of `probs`.
transition_quantiles <- function(fit, probs, cells = seq_along(fit$concentration)) {
  if (!is_dirichlet(fit)) {
    quantiles <- apply(fit$draws[, cells, drop = FALSE], 2L, stats::quantile, probs, names = FALSE)
    return(matrix(quantiles, length(cells), length(probs), byrow = TRUE))
  }
  own <- fit$concentration[cells]
  others <- row_totals(fit$concentration, fit$model$space)[cells] - own
  # Most entries of a large matrix repeat a few small counts.
  ids <- row_ids(list(own, others))
  first <- first_rows(ids)
  quantiles <- outer(first, probs, function(i, prob) beta_quantiles(prob, own[i], others[i]))
  quantiles[ids, , drop = FALSE]
}

# Under a small concentration a quantile can round to 0 or 1, where qbeta() warns.
beta_quantiles <- function(prob, own, others) {
  is_one <- others == 0 | stats::pbeta(.Machine$double.eps, others, own) >= 1 - prob
  is_inside <- !is_one & stats::pbeta(1e-300, own, others) < prob
  inside <- stats::qbeta(prob[is_inside], own[is_inside], others[is_inside])
  replace(as.double(is_one), is_inside, inside)
}

#' @export
coef.sanov_transitions <- function(object, complete = TRUE, ...) {
  check_dots_empty(...)
  check_flag(complete)
  stats::setNames(transition_means(object), transition_names(object$model$space))
}

#' @export
vcov.sanov_transitions <- function(object, complete = TRUE, ...) {
  space <- object$model$space
  means <- coef(object, complete, ...)
  check_size(
    length(means)^2, max_transitions, "covariances", "object", "summary() gives the SDs."
  )
  covariance <- if (is_dirichlet(object)) {
    (diag(means, length(means)) - tcrossprod(means)) *
      outer(space$graph$from, space$graph$from, `==`) /
      (row_totals(object$concentration, space) + 1)
  } else {
    stats::cov(object$draws)
  }
  structure(covariance, dimnames = list(names(means), names(means)))
}

#' @export
as.data.frame.sanov_transitions <- function(x, row.names = NULL, # nolint: object_name_linter.
                                            optional = FALSE, ...) {
  space <- x$model$space
  states <- list(from = space$support[space$graph$from], to = space$support[space$graph$to])
  new_data_frame(c(states, transition_estimates(x, c(0.5, interval_tails(0.95)))[-1L]))
}

# As estimate_table(). `probs` are those of the median and the ends of an interval.
transition_estimates <- function(fit, probs) {
  quantiles <- transition_quantiles(fit, probs)
  new_data_frame(list(
    parameter = transition_names(fit$model$space), mean = transition_means(fit),
    sd = transition_sds(fit), median = quantiles[, 1L], lower = quantiles[, 2L],
    upper = quantiles[, 3L]
  ))
}

# A row for each draw: `size` new ones, or at most that many of the sampler's, evenly from each
# chain.
transition_draws <- function(fit, size) {
  if (is_dirichlet(fit)) {
    check_size(
      as.double(size) * length(fit$concentration), max_table, "probabilities", "ndraws",
      "Ask for fewer draws, or merge states."
    )
    return(core_dirichlet_draws(fit$model$space$graph, fit$concentration, size))
  }
  fit$draws[rows_of_chains(nrow(fit$draws), fit$sampling$chains, size), , drop = FALSE]
}

# About `size` of so many `draws`, evenly from each of the `chains`.
rows_of_chains <- function(draws, chains, size) {
  recorded <- draws / chains
  kept <- round(seq(1, recorded, length.out = min(ceiling(size / chains), recorded)))
  c(outer(kept, recorded * (seq_len(chains) - 1L), `+`))
}

transition_frame <- function(draws, space) {
  new_data_frame(stats::setNames(matrix_columns(draws), transition_names(space)))
}

# Summaries repeat, and leave the session's random numbers alone.
with_own_seed <- function(fit, seed, code) {
  with_seed(hashed_seed(c(seed, fit$concentration)), code)
}

derived_transitions <- function(fit, derive, size) {
  space <- fit$model$space
  batch <- if (is_dirichlet(fit)) max(drawn_cells %/% cell_count(space), 1) else size
  batches <- with_own_seed(fit, NULL, lapply(lengths(row_batches(size, batch)), function(count) {
    draws <- transition_draws(fit, count)
    if (is.character(derive)) {
      check_long_run(derive, fit$model)
      return(long_run_columns(derive, space, draws))
    }
    derived_columns(derive, fit$model, transition_frame(draws, space))
  }))
  columns <- do.call(Map, c(list(c), batches))
  for (name in names(columns)) {
    check_each(
      columns[[name]], is.finite(columns[[name]]), "finite numbers", name,
      "Some transitions are too rare to compute with: raise `concentration`."
    )
  }
  lapply(columns, function(x) list(value = x, weight = rep(1 / length(x), length(x))))
}

# An ordinary fit whose grid is the draws, for the methods that average over one.
as_weighted_draws <- function(fit) {
  cells <- length(fit$concentration)
  check_size(
    cells, most_averaged_cells, "transitions in each draw", "object",
    "predict() with no other argument gives the posterior mean, and confint() the intervals."
  )
  size <- clamp(2^20 %/% cells, c(200, 4000))
  draws <- with_own_seed(fit, NULL, transition_draws(fit, size))
  fit$grid <- transition_frame(draws, fit$model$space)
  fit$posterior <- rep(1 / nrow(draws), nrow(draws))
  structure(fit, class = "sanov_fit")
}

#' @export
predict.sanov_transitions <- function(object, x = NULL, interval = "none", level = 0.95, steps = 1,
                                      start = NULL, ...) {
  if (nargs() == 1L) {
    return(cell_matrix(transition_means(object), object$model$space))
  }
  check_choice(interval, c("none", "credible", "prediction"))
  check_horizon(steps, start, 1L, interval)
  if (interval != "credible" && all(steps == 1)) {
    # One step is linear in the matrix, so its mean stands for the whole posterior.
    object$grid <- transition_frame(rbind(transition_means(object)), object$model$space)
    object$posterior <- 1
  } else {
    object <- as_weighted_draws(object)
  }
  predict.sanov_fit(object, x, interval, level, steps, start, ...)
}

# The draws as the posterior package takes them, with the sampler's chains kept apart.
transition_draws_df <- function(fit, ndraws, seed, derive) {
  drawn <- with_own_seed(fit, seed, transition_draws(fit, ndraws))
  drawn <- transition_frame(drawn, fit$model$space)
  chains <- if (is_dirichlet(fit)) 1L else fit$sampling$chains
  chain <- list(.chain = rep(seq_len(chains), each = nrow(drawn) / chains))
  posterior::as_draws_df(new_data_frame(c(drawn, derived_columns(derive, fit$model, drawn), chain)))
}

# The log probability of the transitions in the order in which they came.
transition_evidence <- function(fit) {
  if (!is_dirichlet(fit)) {
    abort_sanov(c(
      "A transition matrix that was sampled has no evidence.",
      i = "Compare models on the sequences, or on counts of their transitions."
    ))
  }
  graph <- fit$model$space$graph
  log_beta <- function(x) sum(lgamma(x)) - sum(lgamma(sum_by(x, graph$from, graph$states)))
  list(
    log_evidence = log_beta(fit$concentration) - log_beta(fit$model$concentration),
    measure = rep(list("a probability of the observations"), sum(fit$samples$n > 0))
  )
}
