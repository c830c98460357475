# A published summary as a prepared sample. Order statistics alone have a closed form, and moments
# alone are an ordinary sketch. Together they are one set of constraints: see summary_joint.R.

prepare_summary <- function(data, model, at, weight, level) {
  support <- summary_support(model)
  figures <- readable_figures(summary_figures(data), support, model)
  others <- other_facts(data)
  aim <- list(at = at, weight = weight, level = level)
  has_order <- any(has_figure(figures, names(order_shares)))
  has_rest <- any(has_figure(figures, c("mean", "sd")), length(others$facts) > 0L)
  if (!has_order && !has_rest) {
    return(prepare_sample(empty_sketch(statistic_moments(1)), model))
  }
  if (!has_order) {
    return(prepare_facts(figures, NULL, others, model, aim))
  }
  cells <- order_cells(figures, support)
  order <- prepare_gates(if (is_dense(support)) loosened(cells) else cells, figures$n, model, aim)
  joint <- if (has_rest) prepare_joint(figures, others, model, aim)
  list(
    n = figures$n,
    freedom = length(figures$lower) + count_facts(others),
    exact = !needs_nodes(model) || (!has_rest && model$kind == "family"),
    sweep = function(at, options) {
      at <- if (is.null(at)) parameter_grid(model) else at
      if (!has_rest) {
        return(sweep_order(cells, order, figures$n, model, at, options))
      }
      joint(at, options, gate_divergence(order$log_masses(at), order$gates, figures$n))
    }
  )
}

join_facts <- function(...) {
  pieces <- list(...)
  field <- function(name) do.call(c, lapply(pieces, `[[`, name))
  list(parts = field("parts"), facts = field("facts"))
}

# Ordinary facts about a sample that lies within `range` (NULL: anywhere). `aim` holds the `at`,
# `weight` and `level` of prepare_sample(), and perhaps a `reach` that the sample cannot pass.
prepare_within <- function(facts, n, range, model, aim) {
  sketch <- new_sketch(new_statistic(facts$parts, 0L), n, facts$facts)
  sketch$reported_range <- range
  range <- c(max(range[1L], aim$reach[1L], -Inf), min(range[2L], aim$reach[2L], Inf))
  sketch$range <- if (any(is.finite(range))) range
  prepared <- prepare_sample(sketch, model, aim$at, aim$weight, aim$level)
  if (!needs_nodes(model) && !is.null(sketch$range)) {
    points <- as_numeric_variable(support_points(model), "support")
    prepared$constraints$allowed <- points >= range[[1L]] & points <= range[[2L]]
  }
  prepared
}

sweep_order <- function(cells, order, n, model, at, options) {
  log_mass <- order$log_masses(at)
  divergence <- gate_divergence(log_mass, order$gates, n)
  is_possible <- divergence < Inf
  log_term <- numeric(length(divergence))
  likelihood <- NULL
  if (options$saddlepoint) {
    likelihood <- order_log_likelihood(cells, n, log_mass, model, at)
    log_term <- likelihood$value + n * divergence
    log_term[!is_possible] <- 0
  }
  is_excluded <- order$gates$upper[-1L] == 0 | order$gates$lower[-length(cells$edges)] == n
  on_face <- colSums(log_mass[is_excluded, , drop = FALSE] > -Inf) > 0
  list(
    divergence = divergence, log_term = log_term, status = ifelse(is_possible, 1L + on_face, 3L),
    by_rule = likelihood$by_rule
  )
}

# Everything known as constraints on the type: moments, `others`, then `gates`, which is NULL or the
# result of gate_facts().
prepare_facts <- function(figures, gates, others, model, aim) {
  known <- join_facts(others, gates)
  if (has_figure(figures, "sd") && !has_figure(figures, "mean")) {
    return(prepare_spread(figures, known, gates, model, aim))
  }
  prepare_within(join_facts(moment_facts(figures), known), figures$n, gates$range, model, aim)
}

# The mean square about the mean, which has n in its denominator.
variance_interval <- function(figures) {
  figure_interval(figures, "sd")^2 * (figures$n - 1) / figures$n
}

# About the reported mean, since bounds on plain powers would lose the variance in the rounding of
# the mean's square.
moment_facts <- function(figures) {
  if (!has_figure(figures, "mean")) {
    return(NULL)
  }
  mean <- figure_interval(figures, "mean")
  half <- (mean[2L] - mean[1L]) / 2
  fact <- list(lower = -half, upper = half, centre = mean[1L] + half)
  if (has_figure(figures, "sd")) {
    variance <- variance_interval(figures)
    fact$lower[2L] <- variance[1L]
    fact$upper[2L] <- variance[2L] + half^2
  }
  list(parts = statistic_moments(length(fact$lower))$parts, facts = list(fact))
}
