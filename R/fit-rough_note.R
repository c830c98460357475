# The note on a likelihood that is outside the cases in which it is known to be good: see "Where it
# is poor" in docs/method.md.

rough_note <- function(fit) {
  if (fit$correction == "none") {
    return(NULL)
  }
  model <- fit$model
  is_chain <- model$order > 0L
  is_continuous_data <- !is_chain && is_dense(support_points(model))
  may_be_rough <- function(sketch) {
    if (is_chain) has_event_bounds(sketch) else !is_continuous_data || nobs(sketch) < 20
  }
  sketch <- Find(function(x) may_be_rough(x) && is_rough(x, fit), fit$data[are_sketches(fit$data)])
  if (is.null(sketch)) {
    NULL
  } else if (is_chain) {
    "A chain's bounded sums count as met or missed, so the posterior may be too wide."
  } else if (is_continuous_data || (has_summary(sketch) && nobs(sketch) < 20)) {
    sprintf(
      "The likelihood of a summary of only %s observations is rough under this model.",
      format_count(nobs(sketch))
    )
  } else {
    "The sums turn on rare values, so their likelihood is rough. Counts by value would be exact."
  }
}

far_steps_note <- function(fit) {
  is_on_range <- fit$model$order > 0L && needs_nodes(fit$model)
  if (is_on_range && fit$correction != "none" && isTRUE(fit$error > 0.25)) {
    "A few far steps can dominate the sums, so their likelihood is rough."
  }
}

has_event_bounds <- function(sketch) {
  is_bounded <- function(fact) {
    any(fact$lower < fact$upper & (is.finite(fact$lower) | is.finite(fact$upper)))
  }
  sketch$gaps == 0 && any(vapply(sketch$facts, is_bounded, NA))
}

# As the core finds it at the likeliest parameter value.
is_rough <- function(sketch, fit) {
  if (nobs(sketch) == 0) {
    return(FALSE)
  }
  if (fit$model$order > 0L && needs_nodes(fit$model)) {
    return(TRUE)
  }
  term <- sample_terms(list(sketch), fit$model)[[1L]]
  if (!is.null(term[["share"]]) || term$kind %in% c("empty", "order", "raw")) {
    return(FALSE)
  }
  options <- c(sweep_options(fit$control, TRUE), diagnoses = TRUE)
  at <- take_rows(fit$grid, which.max(fit$posterior))
  evaluate_term(term, fit$model, at, options)$is_rough > 0
}
