# Marginal likelihoods that can be compared between models.
#
# A fit's own log evidence is a probability wherever the support is discrete. That of some sums is
# then the chance of a cell whose size depends on the support, so between supports it is turned into
# a density.

# The `log_evidence`, and the `measure` that it is a probability or density of. With `on_lattice`
# the cell is kept, as it is the same for all the models.
fit_evidence <- function(fit, on_lattice) {
  if (is_transition_fit(fit)) {
    return(transition_evidence(fit))
  }
  if (fit$correction == "none" || lacks_evidence(fit)) {
    fit <- refit(fit, fit$model)
  }
  if (defers_prior_mass(fit$model, fit$user_prior) &&
    !has_improper_prior(fit$model, fit$user_prior)) {
    fit$log_evidence <- fit$log_evidence - fit_to_nothing(fit$model, fit$user_prior)$log_evidence
  }
  if (!is.null(fit$prior_failure)) {
    abort_sanov(c(
      "The prior of the {fit$model$name} model could not be integrated, so it has no evidence.",
      x = "{fit$prior_failure}",
      i = "Give it a proper {.arg prior}, with no pole in the parameters' ranges."
    ))
  }
  at <- take_rows(fit$grid, which.max(fit$posterior))
  terms <- sample_terms(fit$data, fit$model)[fit$samples$n > 0]
  scales <- lapply(terms, term_scale, fit, at, on_lattice)
  list(
    log_evidence = fit$log_evidence + sum(unlist(lapply(scales, `[[`, "shift"))),
    measure = lapply(scales, `[[`, "measure")
  )
}

# The fit of another `model` to the same data, with the saddlepoint term.
refit <- function(fit, model) {
  data <- if (length(fit$data) == 1L) fit$data[[1L]] else fit$data
  sanov(model, data, fit$user_prior, control = fit$control)
}

# The `measure` of a term's likelihood, once any `shift` has been added to its logarithm.
term_scale <- function(term, fit, at, on_lattice) {
  if (term$kind == "raw") {
    kind <- if (is_dense(support_points(fit$model))) "a density" else "a probability"
    return(list(measure = paste(kind, "of the observations")))
  }
  options <- sweep_options(fit$control, saddlepoint = TRUE)
  solve <- function(term) verified_outcomes(term, fit$model, at, options)
  if (term$kind == "means") {
    outcome <- solve(term)
    is_exact <- term$lower == term$upper
    return(list(
      shift = -outcome$log_cell * (term$are_events || all(is_exact)),
      measure = describe_sums(min(outcome$rank, sum(is_exact)))
    ))
  }
  if (term$kind != "finite") {
    return(list(measure = term$measure, shift = term[["shift"]]))
  }
  if (!is.null(term$share) || on_lattice) {
    is_sequence <- !is.null(term$share) && term$is_ordered
    known <- if (is_sequence) "observations" else "means"
    return(list(measure = paste("a probability of the", known)))
  }
  density_scale(term, solve, function() term_cells(term, deviance_problem(fit, at), at)$nearest)
}

describe_sums <- function(count) {
  if (count == 0L) "a probability of the means" else paste("a density of", count, "of the sums")
}

# From the chance of the saddlepoint term's cell to a density of the sums that are known exactly,
# times the probability of the intervals. `nearest()` gives the minimising type.
density_scale <- function(term, solve, nearest) {
  whole <- solve(term)
  exact <- which(term$lower == term$upper)
  shift <- -whole$log_cell
  if (length(exact) < length(term$lower) || whole$rank < length(exact)) {
    # Which of several dependent sums the core keeps may differ between models, and their units too.
    on_face <- term
    if (whole$status != 1L) {
      on_face$allowed <- nearest() > 0
    }
    basis <- independent_components(on_face, exact, solve)
    exact <- basis$kept
    shift <- shift + log_windows(term, solve) - basis$log_cell
  }
  finishes <- if (!is.null(term$ends$finishes)) " and a probability of the finishes"
  list(shift = shift, measure = paste0(describe_sums(length(exact)), finishes))
}

# The first of the `candidates` that each say something new, and the size of their cell.
independent_components <- function(term, candidates, solve) {
  basis <- list(kept = integer(), log_cell = 0)
  for (j in candidates) {
    columns <- c(basis$kept, j)
    part <- term
    part$h <- part$h[, columns, drop = FALSE]
    part$lower <- part$upper <- term$lower[columns]
    result <- solve(part)
    if (result$rank == length(columns)) {
      basis <- list(kept = columns, log_cell = result$log_cell)
    }
  }
  basis
}

# The log cell if the points added nothing to the intervals' widths. Those widths grow with n and
# the points' steps do not, so it is extrapolated back from two huge samples.
log_windows <- function(term, solve) {
  doublings <- 30
  term$ends$paths <- NULL
  cells <- vapply(doublings + 0:1, function(power) {
    counts <- intersect(names(term$ends), c("starts", "finishes", "sequences"))
    term$ends[counts] <- lapply(term$ends[counts], `*`, 2^power)
    term$n <- term$n * 2^power
    solve(term)$log_cell
  }, 0)
  cells[[1L]] - doublings * diff(cells)
}
