#' The statistic that loses least
#'
#' Chooses `size` combinations of the model's log densities whose means keep as much as they can of
#' the posterior, on average over the prior. Check the result with [information_loss()] before the
#' data are thrown away.
#'
#' The search starts from the principal components of the log densities. It then minimises the part
#' of the score that the statistic cannot predict, under the data that each parameter value
#' produces, while keeping distant values apart. It uses no random numbers, and finds a local
#' optimum. Its last digits may differ between machines, so design once, and send sites an empty
#' sketch with [write_sketch()].
#'
#' If `size` components or fewer lose nothing, as for an exponential family or a grid of at most
#' `size + 1` values, the result has just as many as are needed. For a chain this count leaves out
#' anything of the form `g(to) - g(from)`, whose mean the chain's ends already give.
#'
#' The result is stored and evaluated as [statistic_log_ratios()] is: a table on a finite support,
#' and otherwise coefficients on the log densities at up to `2 * size + 1` anchors. A sketch made
#' with it is valid for any model on the same support, and for values outside the prior, though it
#' keeps less of what the data say about those. Printing a fit says when its posterior lies there.
#'
#' @param model A model with a free parameter, of independent data or of a chain. Or a fit, which is
#'   then the `pilot` of its own model.
#' @param size A whole number from 1 to 100: the most components to keep.
#' @param prior As in [sanov()]: the parameter values to serve. A narrower prior needs fewer
#'   components.
#' @param pilot `NULL`, or what says where to look when parameters were left out: an earlier fit of
#'   `model`, or any data that [sanov()] takes. Each continuous parameter is then given a range
#'   about one and a half times as wide as the pilot's 99.8% interval, and never a very narrow one.
#' @returns A statistic of the model's order, of class `sanov_statistic`. Components come in order
#'   of how much their means vary over the prior.
#' @examples
#' model <- model_cauchy(location = continuous(-10, 10), scale = 2)
#' h <- statistic_design(model, size = 6)
#' set.seed(1)
#' x <- rcauchy(1000, 1, 2)
#' rbind(sketch = confint(sanov(model, sketch(x, h))), exact = confint(sanov(model, x)))
#'
#' statistic_design(model_weibull(), size = 4, pilot = rweibull(50, 2, 10))
#'
#' # Two components are sufficient here
#' statistic_design(model_gamma(shape = continuous(1, 5), rate = continuous(1, 5)), size = 6)
#' @export
statistic_design <- function(model, size, prior = NULL, pilot = NULL) {
  model <- model_near_pilot(model, pilot)
  check_not_free_matrix(model)
  check_number(size, min = 1, max = 100, whole = TRUE)
  check_free_parameters(model)
  members <- design_members(model, prior, 2L * size + 2L)
  design <- check_members(core_design(members, size), members)
  served <- take_rows(members$at, seq_along(members$weights))
  part <- designed_part(design, model, if (needs_nodes(model)) members$at else served)
  part$made_for <- design_ranges(model, prior, served)
  new_statistic(list(part), model$order)
}

check_free_parameters <- function(model) {
  if (length(model$grid) == 0L) {
    abort_sanov(c(
      "{.arg model} has no free parameter, so there is nothing for a statistic to keep.",
      i = "Give a parameter several values, or a {.fn continuous} range."
    ))
  }
}

# The core's `design` has the values at each cell, or else coefficients on some of `at`.
designed_part <- function(design, model, at) {
  part <- list(
    kind = "log_ratios", space = model$space, designed = TRUE,
    names = paste0("design", seq_len(ncol(design$table)))
  )
  if (!needs_nodes(model)) {
    part$values <- design$table
    part$impossible <- impossible_cells(model, at)
    return(part)
  }
  formula <- ratio_formula(model, take_rows(at, design$anchors))
  c(part, formula, list(coefficients = signif(design$table, design$digits)))
}
