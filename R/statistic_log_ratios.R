#' Log-likelihood ratios between anchors
#'
#' The paper's statistic: component `i` is `log S_i - log S_(i+1)`, where `S_i` is the model's
#' distribution at anchor `i`, renormalised on its support. The posterior odds between any two
#' anchors are then exact.
#'
#' The statistic holds its values on the model's support, so observations must lie on that support.
#' A point or transition that only some anchors allow is an error, since its ratio is infinite.
#'
#' @param model A model, of independent data or of a chain.
#' @param anchors Two or more distinct parameter values: a vector if one parameter is free, and
#'   otherwise a data frame with a row for each. They may lie off the grid, except for a
#'   [model_table()].
#' @returns A statistic of the model's order, of class `sanov_statistic`.
#' @examples
#' model <- model_cauchy(location = -10:10, scale = 2, support = -20:20)
#' h <- statistic_log_ratios(model, anchors = c(-3, 0, 3))
#' predict(h, x = -2:2)
#' sketch(c(1, 0, 4, -12, 2), h)
#' @export
statistic_log_ratios <- function(model, anchors) {
  check_model(model)
  check_required(anchors)
  anchors <- if (!is.null(anchors)) resolve_at(model, anchors, "anchors")
  if (NROW(anchors) < 2L) {
    abort_sanov("{.arg anchors} has {NROW(anchors)} parameter value{?s}: give two or more.")
  }
  check_distinct(anchors)
  log_s <- model_log_probabilities(model, anchors)
  labels <- parameter_labels(anchors)
  possible <- rowSums(log_s > -Inf)
  partial <- which(possible > 0L & possible < nrow(anchors))
  if (length(partial) > 0L) {
    abort_sanov(c(
      "{.arg anchors} give an infinite log ratio at
       {.val {step_label(cell_steps(model$space), partial[[1]])}}, whose probability
       is zero for {labels[[which.min(log_s[partial[[1]], ])]]}.",
      i = "Choose anchors that allow the same values."
    ))
  }
  log_s[possible == 0L, ] <- 0 # What no anchor allows favours none of them.
  last <- nrow(anchors)
  part <- list(
    kind = "log_ratios", space = model$space, names = paste(labels[-last], "vs", labels[-1L]),
    values = log_s[, -last, drop = FALSE] - log_s[, -1L, drop = FALSE]
  )
  new_statistic(list(part), model$order)
}

log_ratios_kind <- function() {
  list(
    describe = function(part) paste("Log ratios:", toString(part$names, width = 66L)),
    size = function(part) length(part$names),
    names = function(part) part$names,
    values = log_ratio_values,
    on_cells = log_ratios_on_cells,
    summarise = summarise_log_ratios,
    pool = pool_bounds,
    select = select_by_position
  )
}

log_ratio_values <- function(part, steps, arg) {
  keep_components(part$values[locate_cells(steps, part$space, arg), , drop = FALSE], part$keep)
}

log_ratios_on_cells <- function(part, fact, space) {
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
  counts <- count_cells(steps, weights, part$space, "x")
  seen <- counts > 0
  values <- keep_components(part$values[seen, , drop = FALSE], part$keep)
  exact_fact(weighted_means(values, counts[seen]))
}
