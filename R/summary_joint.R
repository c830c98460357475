# Order statistics together with other facts. The gates and the facts are one set of constraints,
# which gives exp(-n D) and the facts' saddlepoint term. What that lacks is the order statistics'
# own term, densities and all, given the facts. It is taken under the model as the facts alone tilt
# it, so that order statistics add nothing to a sufficient statistic.

# A function of `at`, `options` and the divergence of the order statistics alone.
prepare_joint <- function(figures, others, model, aim) {
  support <- support_points(model)
  if (is_dense(support)) {
    figures <- blur_figures(figures, support)
  }
  n <- figures$n
  cells <- order_cells(figures, support)
  order <- prepare_gates(cells, n, model, aim)
  gates <- gate_facts(cells$edges, order$gates, n)
  joint <- prepare_facts(figures, gates, others, model, aim)
  function(at, options, alone) {
    result <- sweep_sample(joint, model, at, options, NULL)
    whole <- result$divergence
    solved <- whole < Inf & alone < Inf
    if (is_dense(support)) {
      # An observation in a blurred cell costs more the narrower the cell, and that is no misfit.
      blurred <- gate_divergence(order$log_masses(at), order$gates, n)
      result$divergence <- ifelse(solved, alone + pmax.int(whole - blurred, 0), Inf)
    }
    if (options$saddlepoint && (!is.null(joint$constraints$h) || !is.null(result$log_mass))) {
      log_mass <- result$log_mass
      if (is.null(log_mass)) {
        log_mass <- sweep_tilted_masses(joint, gates, at, options)
      }
      likelihood <- order_log_likelihood(cells, n, log_mass, model, at)
      term <- likelihood$value + n * gate_divergence(log_mass, order$gates, n)
      result$by_rule <- likelihood$by_rule
      result$log_term <- result$log_term + ifelse(is.finite(term), term, 0)
    }
    if (options$saddlepoint) {
      result$log_term <- ifelse(solved, result$log_term + n * (result$divergence - whole), 0)
    }
    result[names(result) %in% c("divergence", "log_term", "status", "by_rule")]
  }
}

# Quadrature cannot put an observation on a point, as an extreme or a tie requires. Widening each
# order figure by a fiftieth of a standard error lets it, and loses next to nothing.
blur_figures <- function(figures, support) {
  middle <- (figures$lower + figures$upper) / 2
  is_sd <- names(middle) == "sd"
  quartiles <- middle[names(middle) %in% c("q1", "q3")]
  spreads <- c(middle[is_sd], diff(range(middle[!is_sd])), diff(quartiles))
  blur <- if (any(spreads > 0)) min(spreads[spreads > 0]) / (50 * sqrt(figures$n)) else 1e-9
  # Near an end of the support it is the distance from that end that is informative.
  room <- pmin.int(middle - support$lower, support$upper - middle)
  blur <- ifelse(room <= 0, blur, pmin.int(blur, pmax.int(room / 50, 1e-6 * blur)))
  widening <- pmax.int(pmax.int(blur, 1e-12 * max(abs(middle))) - (figures$upper - middle), 0)
  widening[!names(middle) %in% names(order_shares)] <- 0
  figures$lower <- figures$lower - widening
  figures$upper <- figures$upper + widening
  figures
}

sweep_tilted_masses <- function(joint, gates, at, options) {
  points <- as_numeric_variable(support_points(joint$model), "support")
  map_log_tables(joint$model, at, function(log_p) {
    source <- list(table = log_p, columns = seq_len(ncol(log_p)), normalised = TRUE)
    multipliers <- core_multipliers(source, joint$constraints, options$tolerance)
    problem <- list(log_p = log_p, constraints = joint$constraints, points = points)
    tilted_masses(problem, multipliers, gates)
  })
}

# The log masses of the gates' cells under the tilt of every constraint but the gates. On a face the
# multipliers are infinite, and then they tilt nothing.
tilted_masses <- function(problem, multipliers, gates) {
  h <- problem$constraints$h
  multipliers <- matrix(multipliers, ncol(h))
  multipliers[!is.finite(multipliers) | row(multipliers) > ncol(h) - length(gates$parts)] <- 0
  tilted <- problem$log_p + h %*% multipliers
  if (!is.null(problem$constraints$allowed)) {
    tilted[!problem$constraints$allowed, ] <- -Inf
  }
  cell <- findInterval(problem$points, gates$edges)
  normalise_log_masses(core_group_log_sums(tilted, cell, length(gates$edges) - 1L))
}
