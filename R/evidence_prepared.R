# Marginal likelihoods that can be compared between models.
#
# A fit's own log evidence holds a constant that cancels in its posterior: the saddlepoint term is
# the chance of a cell whose size depends on the nodes, and the closed form leaves out the number of
# samples with the same shares. So the likelihood is found afresh at the mode, on a known scale.

# The `log_evidence`, and the `measure` that it is a probability or density of. With `on_lattice`
# the cell is kept, as it is the same for all the models.
prepared_evidence <- function(fit, on_lattice) {
  if (fit$correction == "none") {
    fit <- sanov(fit$model, fit$data, fit$user_prior, control = fit$control)
  }
  mode <- which.max(fit$posterior)
  log_ratio <- if (is.null(fit$integral)) {
    log(fit$prior[[mode]]) - log(fit$posterior[[mode]])
  } else {
    fit$log_evidence - fit$log_likelihood[[mode]]
  }
  at <- take_rows(fit$grid, mode)
  options <- sweep_options(fit$control, routes = TRUE, saddlepoint = TRUE)
  distance <- nobs(fit) * min(fit$divergence)
  evidence <- function(prepared, options) {
    terms <- Map(sample_evidence, prepared, fit$data, MoreArgs = list(
      model = fit$model, at = at, options = options, on_lattice = on_lattice
    ))
    total <- sum(vapply(terms, `[[`, 0, "value"))
    list(log_evidence = total + log_ratio, measure = lapply(terms, `[[`, "measure"))
  }
  previous <- NA
  plain <- c(NA, NA)
  for (level in 0:finest_level) {
    prepared <- prepare_samples(fit$data, fit$model, at, 1, level)
    result <- evidence(prepared, options)
    moved <- abs(result$log_evidence - previous)
    precision <- 0.005 + 1e-4 * distance + allowed_variation(prepared) * (3 + distance)
    if (!uses_nodes(fit$model, prepared) || isTRUE(moved < precision)) {
      return(result)
    }
    if (level > 1L) {
      plain <- c(plain[[2L]], evidence(prepared, c(options, gaussian = TRUE))$log_evidence)
    }
    if (is_only_lumpy(moved, result$log_evidence, plain, abs, precision)) {
      return(result)
    }
    previous <- result$log_evidence
  }
  abort_unsettled_nodes(paste("The evidence for the", fit$model$name, "model"))
}

# One sample's log likelihood at `at`, as its `value` and `measure`.
sample_evidence <- function(sample, data, model, at, options, on_lattice) {
  n <- sample_size(sample)
  if (n == 0) {
    return(list(value = 0))
  }
  if (is_raw_continuous(sample)) {
    return(list(value = sample$log_likelihood(at), measure = "a density of the observations"))
  }
  # A summary keeps its constraints to itself, but shows them to the sweep.
  solved <- list()
  options$visit <- function(model, constraints) {
    solved[[length(solved) + 1L]] <<- list(model = model, constraints = constraints)
  }
  sample$offset <- NULL
  sweep <- sweep_samples(model, list(sample), at, options)
  options$visit <- NULL
  value <- settle_log_terms(sweep, at, 0, options) - n * sweep$divergence
  scales <- lapply(solved, function(problem) {
    if (is.null(problem$constraints$h)) {
      share_scale(problem, is_raw = !inherits(data, "sanov_sketch"))
    } else if (on_lattice) {
      list(shift = 0, measure = "a probability of the means")
    } else {
      prepared_density_scale(problem, at, options)
    }
  })
  if (is.null(sample$constraints)) {
    scales <- c(list(figure_scale(data, support_points(model))), scales)
  }
  list(
    value = value + sum(vapply(scales, `[[`, 0, "shift")),
    measure = vapply(scales, `[[`, "", "measure")
  )
}

# Beside other facts, a summary's order figures are blurred by an amount that depends on the
# support. Dividing by those widths gives their density again.
figure_scale <- function(data, support) {
  if (!is_dense(support)) {
    return(list(shift = 0, measure = "a probability of the figures"))
  }
  figures <- summary_figures(data)
  is_order <- names(figures$lower) %in% names(order_shares)
  shift <- 0
  if (any(is_order) && (!all(is_order) || length(other_facts(data)$facts) > 0L)) {
    blurred <- blur_figures(figures, support)
    shift <- -sum(log(blurred$upper - blurred$lower)[is_order])
  }
  list(shift = shift, measure = "a density of the figures")
}

# From exp(-n D) to the probability of the counts, or of the raw observations. A chain's counts are
# given that of any one path with them, from its start.
share_scale <- function(problem, is_raw) {
  share <- problem$constraints$share
  n <- problem$constraints$n
  from <- problem$model$space$graph$from
  entropy <- -core_relative_entropy(
    share, numeric(length(share)), if (is.null(from)) rep(1L, length(share)) else from
  )
  if (is_raw || !is.null(from)) {
    return(list(shift = -n * entropy, measure = "a probability of the observations"))
  }
  orderings <- lgamma(n + 1) - sum(lgamma(n * share + 1))
  list(shift = orderings - n * entropy, measure = "a probability of the means")
}

# From the chance of the saddlepoint term's cell to a density of the sums that are known exactly,
# times the probability of the intervals.
prepared_density_scale <- function(problem, at, options) {
  constraints <- problem$constraints
  solve <- function(constraints) sweep_constraints(problem$model, constraints, at, options, NULL)
  whole <- solve(constraints)
  exact <- which(constraints$lower == constraints$upper)
  shift <- -whole$log_cell
  if (length(exact) < length(constraints$lower) || whole$rank < length(exact)) {
    # Which of several dependent sums the core keeps may differ between models, and their units too.
    on_face <- constraints
    if (whole$status != 1L) {
      on_face$allowed <- nearest_mass(problem, at, options) > 0
    }
    basis <- independent_components(on_face, exact, solve)
    exact <- basis$kept
    shift <- shift + log_windows(constraints, solve) - basis$log_cell
  }
  ends <- finish_scale(problem)
  list(
    shift = shift + ends$shift,
    measure = paste0(describe_sums(length(exact)), ends$measure)
  )
}

# On a continuous support each exact finish is a node of some small weight w, and exp(-n D) holds
# e w times the density there.
finish_scale <- function(problem) {
  finishes <- problem$constraints$ends$finishes
  if (is.null(finishes) || is.null(problem$model$nodes)) {
    return(list(shift = 0, measure = if (!is.null(finishes)) " and a probability of the finishes"))
  }
  known <- which(finishes > 0)
  log_weight <- problem$model$nodes$log_weight[match(known, problem$model$space$graph$to)]
  list(shift = -sum(finishes[known] * (log_weight + 1)), measure = " and of the finishes")
}
