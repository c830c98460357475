#' The statistic that loses least
#'
#' Chooses `size` combinations of the model's log densities whose means keep as much as they can of
#' the posterior, on average over the prior. Check the result with [information_loss()] before the
#' data are thrown away.
#'
#' The search starts from the singular vectors of the table of log densities. It then minimises the
#' part of the score that the statistic cannot predict, under the data that each parameter value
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
#' @param model A model with a free parameter, of independent data or of a chain.
#' @param size A whole number from 1 to 100: the most components to keep.
#' @param prior As in [sanov()]: the parameter values to serve. A narrower prior needs fewer
#'   components.
#' @returns A statistic of the model's order, of class `sanov_statistic`. Components come in order
#'   of how much their means vary over the prior.
#' @examples
#' model <- model_cauchy(location = continuous(-10, 10), scale = 2)
#' h <- statistic_design(model, size = 6)
#' set.seed(1)
#' x <- rcauchy(1000, 1, 2)
#' rbind(sketch = confint(sanov(model, sketch(x, h))), exact = confint(sanov(model, x)))
#'
#' # Two components are sufficient here
#' statistic_design(model_gamma(shape = continuous(1, 5), rate = continuous(1, 5)), size = 6)
#' @export
statistic_design <- function(model, size, prior = NULL) {
  check_model(model)
  check_number(size, min = 1, max = 100, whole = TRUE)
  check_free_parameters(model)
  pool <- design_pool(model, prior, size)
  design <- if (length(pool$spanning) <= size) {
    whole_design(pool)
  } else if (needs_nodes(model) && ncol(pool$sheet) > 2L * size) {
    anchor_design(pool, size)
  } else {
    best_design(pool, size)
  }
  part <- designed_part(design, pool)
  part$made_for <- design_ranges(model, prior, pool$anchors)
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

# A design is `coefficients` on some `columns` of a pool and, unless it loses too little to
# measure, a function that gives the `loss` of any other coefficients.
whole_design <- function(pool) {
  sheet <- pool$sheet[, pool$spanning, drop = FALSE]
  coefficients <- diag(1 / sqrt(colSums(sheet^2)), ncol(sheet))
  list(columns = pool$spanning, coefficients = coefficients)
}

# With `targets`, the search goes on from the nearest that `columns` come to those.
best_design <- function(pool, size, columns = seq_len(ncol(pool$sheet)), targets = NULL,
                        rounds = 8L) {
  sheet <- pool$sheet[, columns, drop = FALSE]
  basis <- principal_basis(sheet, if (is.null(targets)) 24L + 3L * size else Inf)
  problem <- design_problem(pool$views, pool$scores, pool$weight, pool_basis(pool, columns, basis))
  functions <- sheet %*% basis
  start <- if (is.null(targets)) diag(1, ncol(basis), size) else crossprod(functions, targets)
  found <- qr.Q(qr(start))
  loss <- NULL
  if (is_worth_searching(found, problem)) {
    start <- if (is.null(targets)) better_start(found, problem) else found
    found <- improve_design(start, problem, rounds)
    loss <- function(other) core_design_loss(problem, crossprod(functions, sheet %*% other))$value
  }
  list(columns = columns, coefficients = basis %*% order_components(found, problem), loss = loss)
}

# Each anchor costs a log density for every observation, and more than two a component add little.
anchor_design <- function(pool, size) {
  targets <- pool$sheet %*% best_design(pool, size, rounds = 1L)$coefficients
  best_design(pool, size, explaining_columns(pool$sheet, targets, 2L * size), targets)
}

designed_part <- function(design, pool) {
  model <- pool$model
  coefficients <- design$coefficients
  part <- list(
    kind = "log_ratios", space = model$space, designed = TRUE,
    names = paste0("design", seq_len(ncol(coefficients)))
  )
  if (!needs_nodes(model)) {
    part$values <- pool$table[, design$columns, drop = FALSE] %*% coefficients
    part$impossible <- impossible_cells(model, pool$anchors)
    return(part)
  }
  anchors <- take_rows(pool$anchors, c(1L, design$columns + 1L))
  c(part, ratio_formula(model, anchors), list(coefficients = stored_coefficients(design)))
}

# From ratios to the reference, which is the first anchor, to ratios between neighbours. They would
# fill half of a sketch's file, so they keep only the digits that matter.
stored_coefficients <- function(design) {
  exact <- -upper.tri(diag(nrow(design$coefficients)), diag = TRUE) %*% design$coefficients
  if (is.null(design$loss)) {
    return(exact)
  }
  allowed <- 1.001 * design$loss(design$coefficients)
  is_enough <- function(digits) isTRUE(design$loss(diff(rbind(signif(exact, digits), 0))) < allowed)
  signif(exact, Find(is_enough, 2:12, nomatch = 17L))
}
