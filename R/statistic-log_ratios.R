#' Log-likelihood ratios between anchors
#'
#' The paper's statistic: component `i` is `log S_i - log S_(i+1)`, where `S_i` is the model's
#' distribution at anchor `i`, renormalised on its support. The posterior odds between any two
#' anchors are then exact.
#'
#' Observations must lie on the model's support. If that is continuous, the ratios are evaluated at
#' the observations themselves.
#' A point or transition that only some anchors allow is an error, since its ratio is infinite. So
#' is an observation that the model does not allow, such as 0 for a lognormal; on a range, that is
#' one that no anchor allows.
#'
#' @param model A model, of independent data or of a chain.
#' @param anchors Two or more distinct parameter values: a vector if one parameter is free, and
#'   otherwise a data frame with a row for each. They may lie off the grid, except for a
#'   [model_table()].
#' @returns A statistic of the model's order, of class `sanov_statistic`.
#' @examples
#' model <- model_cauchy(location = continuous(-10, 10), scale = 2)
#' h <- statistic_log_ratios(model, anchors = c(-3, 0, 3))
#' predict(h, x = -2:2)
#' sketch(c(1, 0, 4, -12, 2), h)
#' @export
statistic_log_ratios <- function(model, anchors) {
  check_model(model)
  check_not_free_matrix(model)
  check_required(anchors)
  anchors <- if (!is.null(anchors)) resolve_at(model, anchors, "anchors")
  if (NROW(anchors) < 2L) {
    abort_sanov("{.arg anchors} has {NROW(anchors)} parameter value{?s}: give two or more.")
  }
  check_components(nrow(anchors) - 1, "anchors")
  check_distinct(anchors)
  labels <- parameter_labels(anchors)
  part <- list(
    kind = "log_ratios", space = model$space,
    names = paste(labels[-length(labels)], "vs", labels[-1L])
  )
  fields <- if (needs_nodes(model)) ratio_formula(model, anchors) else ratio_table(model, anchors)
  new_statistic(list(c(part, fields)), model$order)
}

ratio_table <- function(model, anchors) {
  log_s <- model_log_probabilities(model, anchors, "anchors")
  possible <- rowSums(log_s > -Inf)
  partial <- which(possible > 0L & possible < nrow(anchors))
  if (length(partial) > 0L) {
    abort_sanov(c(
      "{.arg anchors} give an infinite log ratio at
       {.val {step_label(cell_steps(model$space), partial[[1]])}}, whose probability
       is zero for {parameter_labels(anchors)[[which.min(log_s[partial[[1]], ])]]}.",
      i = "Choose anchors that allow the same values."
    ))
  }
  impossible <- if (any(possible == 0L)) impossible_cells(model, anchors)
  drop_null(list(values = neighbour_ratios(log_s), impossible = impossible))
}

neighbour_ratios <- function(log_s) {
  ratios <- log_s[, -ncol(log_s), drop = FALSE] - log_s[, -1L, drop = FALSE]
  if (anyNA(ratios)) {
    ratios[rowSums(log_s > -Inf) == 0L, ] <- 0 # What no anchor allows favours none of them.
  }
  ratios
}

# On an infinite support the part holds plain data from which to evaluate it anywhere. For a family
# that is its name, the anchors as the core takes them and the constants that normalise them.
# Otherwise it is the `model` itself, with any function captured.
ratio_formula <- function(model, anchors) {
  support <- model$space$support
  # The sums in the core and in databases take a chain's noise to have only a scale.
  is_plain_chain <- isTRUE(support$is_domain) && length(model$ranges) == 3L
  if (model$kind == "family" && !is_compound(model) && (model$order == 0L || is_plain_chain)) {
    family <- model$source$family
    theta <- family_theta(model, anchors)
    constants <- family_log_constants(
      family, if (model$order > 0L) cbind(0, theta[, 2L]) else theta, support
    )
    check_anchor_mass(constants, anchors)
    return(list(family = family, theta = theta, log_constant = as.vector(constants)))
  }
  formula <- list(anchors = anchors)
  if (model$kind == "function") {
    if (model$order == 0L) {
      formula$log_constant <- -function_log_totals(model, anchors)
    }
    formula$definition <- capture_function(model$log_density)
  }
  model$grid <- model$log_density <- model$cdf <- model$source$theta <- model$uniform <- NULL
  c(formula, list(model = model))
}

is_ratio_formula <- function(part) {
  part$kind == "log_ratios" && is.null(part$values)
}

check_anchor_mass <- function(constants, anchors) {
  expected <- "values that give the support some probability"
  check_each(parameter_labels(anchors), is.finite(constants), expected, "anchors")
}

# The `model` behind a formula, and its anchors as `at`.
anchor_model <- function(part) {
  model <- part$model
  if (!is.null(part$definition)) {
    model$log_density <- restore_function(part$definition)
  }
  if (!is.null(model)) {
    model$grid <- part$anchors
    return(list(model = model, at = part$anchors))
  }
  at <- new_data_frame(rlang::set_names(matrix_columns(part$theta), colnames(part$theta)))
  ranges <- rlang::rep_named(names(at), "real")
  source <- list(family = part$family)
  list(model = new_model("family", "", part$space, NULL, ranges = ranges, source = source), at = at)
}

formula_ratios <- function(part, steps, ...) {
  anchor_ratios(anchor_log_densities(part, steps), part)
}

anchor_log_densities <- function(part, steps) {
  model <- if (!is.null(part$model)) anchor_model(part)$model
  if (is.null(model)) {
    family_log_density(part$family, part$theta, part$space$support, steps)
  } else if (is.null(part$log_constant)) {
    step_log_density(model, steps, part$anchors)
  } else {
    evaluate_log_density(model, steps, part$anchors) +
      rep(part$log_constant, each = NROW(steps[[1L]]))
  }
}

anchor_ratios <- function(log_s, part) {
  keep_components(combine_ratios(neighbour_ratios(log_s), part), part$keep)
}

# The components of a statistic_design() on a range are combinations of its anchors' ratios.
combine_ratios <- function(ratios, part) {
  if (is.null(part$coefficients)) ratios else ratios %*% part$coefficients
}

# As formula_ratios(), for points that must lie on the support and have finite ratios. Those that
# `are_observed` must also be possible.
checked_ratios <- function(part, steps, arg, are_observed = FALSE) {
  steps <- lapply(steps, snap_points, part$space$support, arg)
  log_s <- anchor_log_densities(part, steps)
  if (are_observed && any(log_s[, 1L] == -Inf, na.rm = TRUE)) {
    refuse_unscored(steps, rowSums(log_s > -Inf) == 0L, arg)
  }
  ratios <- anchor_ratios(log_s, part)
  edges <- if (part$space$order == 0L && !is.null(part[["family"]])) {
    steps[[1L]] %in% family_entries[[part$family]]$poles
  }
  if (!all(is.finite(ratios)) || any(edges)) {
    abort_sanov(c(
      "{.arg {arg}} holds {.val {step_label(steps, c(which(!is.finite(rowSums(ratios))),
       which(as.logical(edges)))[[1]])}}, where the log ratios are not finite.",
      i = "Choose anchors that allow it. If it was rounded, use {.fn statistic_bins}."
    ))
  }
  ratios
}

refuse_unscored <- function(steps, is_impossible, arg) {
  if (any(is_impossible, na.rm = TRUE)) {
    abort_impossible_values(take_steps(steps, which(is_impossible)), arg, "the statistic's model")
  }
}

log_ratios_kind <- function() {
  list(
    describe = describe_log_ratios,
    size = function(part) length(part$names),
    names = function(part) part$names,
    values = log_ratio_values,
    on_cells = log_ratios_on_cells,
    summarise = summarise_log_ratios,
    pool = pool_bounds,
    select = select_by_position
  )
}

describe_log_ratios <- function(part) {
  if (is.null(part$designed)) {
    return(paste("Log ratios:", toString(part$names, width = 66L)))
  }
  cli::pluralize("Designed: {length(part$names)} combination{?s} of log densities")
}

log_ratio_values <- function(part, steps, arg) {
  if (is.null(part$values)) {
    return(checked_ratios(part, steps, arg))
  }
  keep_components(part$values[locate_cells(steps, part$space, arg), , drop = FALSE], part$keep)
}

log_ratios_on_cells <- function(part, fact, space) {
  if (is.null(part$values)) {
    steps <- lapply(cell_steps(space), snap_points, part$space$support, "support")
    evaluate <- if (is.null(space$is_continuous)) checked_ratios else formula_ratios
    return(evaluate(part, steps, "support"))
  }
  if (identical(space, part$space)) {
    return(keep_components(part$values, part$keep))
  }
  steps <- cell_steps(space)
  cells <- match_cells(steps, part$space, "support")
  if (anyNA(cells)) {
    abort_sanov(c(
      "{.arg model} allows {.val {step_label(steps, which(is.na(cells))[[1]])}}, where
       the sketch's log ratios are not defined.",
      i = "Use the support of the model that {.fn statistic_log_ratios} was given, or part of it."
    ))
  }
  keep_components(part$values[cells, , drop = FALSE], part$keep)
}

summarise_log_ratios <- function(part, steps, weights) {
  if (is.null(part$values)) {
    summarise <- function(steps, weights) {
      exact_fact(weighted_means(checked_ratios(part, steps, "x", are_observed = TRUE), weights))
    }
    tables <- 4 * max(nrow(part$theta), nrow(part$anchors))
    return(summarise_in_chunks(steps, weights, tables, summarise, pool_bounds))
  }
  counts <- count_cells(steps, weights, part$space, "x")
  seen <- counts > 0
  if (any(seen[part$impossible])) {
    cells <- take_steps(cell_steps(part$space), part$impossible)
    refuse_unscored(cells, seen[part$impossible], "x")
  }
  values <- keep_components(part$values[seen, , drop = FALSE], part$keep)
  exact_fact(weighted_means(values, counts[seen]))
}
