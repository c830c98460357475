# The prior probability of each value of a grid.
prior_weights <- function(prior, model, grid = parameter_grid(model)) {
  size <- .row_names_info(grid, 2L)
  if (is.null(prior)) {
    return(rep(1 / size, size))
  }
  if (is.function(prior)) {
    weights <- evaluate_at_parameters(prior, model, grid, "prior")
    volume <- cell_volumes(grid)
  } else {
    weights <- match_prior_names(prior, grid)
    volume <- 1
  }
  check_prior(weights, grid)
  # Dividing by the largest first keeps the sum finite.
  weights <- as.vector(weights / max(weights)) * volume
  weights / sum(weights)
}

# The fields that a plan has for the prior of a model with continuous parameters and so many `rows`.
continuous_prior <- function(prior, model, rows) {
  log_prior <- box_prior(prior, model)
  fields <- list(whole_prior = list(log_mass = 0, row_weights = rep(NA_real_, rows)))
  if (!is.null(.subset2(model, "shared"))) {
    fields$shared <- core_family(model)
  }
  if (!is.function(prior) && !is_mixture(model)) {
    fields$log_weights <- log_prior(NULL, seq_len(rows))
    fields$whole_prior$row_weights <- exp(fields$log_weights)
    return(fields)
  }
  fields$log_density <- function(thetas, row) {
    at <- theta_values(model, thetas)
    log_prior(at, row) + if (is_mixture(model)) log(is_in_order(model, at)) else 0
  }
  if (!defers_prior_mass(model, prior)) {
    fields$whole_prior <- integrate_prior(model, function(u, row) {
      log_prior(box_values(model, u, row), row)
    })
  }
  fields
}

# Whether the prior's own integral is dear or needs the data's place, and so waits for the evidence.
defers_prior_mass <- function(model, prior) {
  !is.null(continuous_parameters(model)) &&
    (is_mixture(model) || (is.function(prior) && has_open_range(model)))
}

# The log prior density on the unit box of a model's finite ranges, as a function of the values `at`
# and the grid's `row`. Unless `prior` is a function, it is normalised. The core adds what an open
# range or a default prior needs.
box_prior <- function(prior, model) {
  grid <- listed_grid(model)
  if (!is.function(prior)) {
    if (!is.null(prior) && length(grid) == 0L) {
      abort_argument(
        prior, "a function when every free parameter is continuous", "prior",
        "Give its density, with the parameters' names as arguments."
      )
    }
    log_weight <- log(prior_weights(prior, model, grid))
    return(function(at, row) log_weight[row])
  }
  log_volume <- rep_len(log(cell_volumes(grid)), nrow(grid))
  is_logged <- function(range) range$log && !is_open(range)
  on_log_scale <- names(Filter(is_logged, continuous_parameters(model)))
  function(at, row) {
    density <- evaluate_at_parameters(prior, model, at, "prior")
    check_prior_values(density, at)
    Reduce(`+`, lapply(unclass(at)[on_log_scale], log), log(as.vector(density)) + log_volume[row])
  }
}

match_prior_names <- function(prior, grid) {
  if (is.null(names(prior)) || ncol(grid) != 1 || is.numeric(grid[[1]])) {
    return(prior)
  }
  labels <- as.character(grid[[1]])
  if (length(prior) != length(labels) || !setequal(names(prior), labels)) {
    abort_sanov(c(
      "The names of {.arg prior} must be the values of {.field {names(grid)}}, once each.",
      x = "They are {.val {names(prior)}}.",
      i = "Use {.val {labels}}, or no names."
    ))
  }
  prior[match(labels, names(prior))]
}

check_prior <- function(weights, grid) {
  check_prior_values(weights, grid)
  if (all(weights == 0)) {
    abort_sanov(c(
      "{.arg prior} is zero on the whole grid.",
      i = "Move the grid to where the prior has mass, or widen the prior."
    ))
  }
}

check_prior_values <- function(weights, grid) {
  if (!is.numeric(weights) && !is.logical(weights)) {
    abort_argument(weights, "numeric weights, or a function that returns them", "prior")
  }
  check_length(weights, "prior")
  if (length(weights) != nrow(grid)) {
    abort_sanov(c(
      "{.arg prior} has {length(weights)} weight{?s}, but the grid has {nrow(grid)} value{?s}.",
      i = "Give one for each value, the first parameter varying fastest, or give a function."
    ))
  }
  bad <- which(!is.finite(weights) | weights < 0)
  if (length(bad) > 0) {
    abort_sanov(c(
      "{.arg prior} must be finite and not negative.",
      x = "It is {weights[bad[1]]} for {describe_row(grid, bad[1])}.",
      i = "Give a density or weights, not their logarithm, and keep poles off the grid."
    ))
  }
}

# Calls a user's function of the parameters, free or fixed, at each row of `grid`. The result is a
# vector with an element for each row, or a list or matrix of such columns.
evaluate_at_parameters <- function(f, model, grid, arg) {
  known <- c(as.list(grid), model$fixed)
  wanted <- formals(args(f))
  required <- names(wanted)[vapply(wanted, rlang::is_missing, NA)]
  unknown <- setdiff(required, c(names(known), "..."))
  if (length(unknown) > 0) {
    abort_sanov(c(
      "{.arg {arg}} takes {.arg {unknown}}, which the model does not have.",
      i = "Name its arguments after the parameters: {.field {names(known)}}."
    ))
  }
  if (!"..." %in% names(wanted)) {
    known <- known[names(known) %in% names(wanted)]
  }
  free <- names(known) %in% names(grid)
  evaluate <- function(rows) {
    known[free] <- lapply(known[free], `[`, rows)
    with_user_errors(
      rlang::exec(f, !!!known), arg,
      "It is given vectors of parameter values, and must return a number for each: see Vectorize()."
    )
  }

  result <- evaluate(seq_len(nrow(grid)))
  if (is.atomic(result) && length(result) == 1 && nrow(grid) > 1) {
    # Either a constant or a function such as max() that is not vectorised.
    result <- unlist(lapply(seq_len(nrow(grid)), evaluate))
  }
  result
}
