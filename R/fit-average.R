# The fit of a model_average(). Its `fits` are those of the families that allow the data, and its
# `grid` holds points from all of them, so that estimates are read as from any weighted nodes.

average_terms <- c("mean", "sd", "median")

# How many points stand for the whole posterior, and the fewest for one family.
average_size <- 4096L
least_member_size <- 8L

# A less probable family has no points.
least_probability <- 1e-5

check_average_settings <- function(prior, correction) {
  if (!is.null(prior)) {
    abort_argument(prior, "NULL for model_average()", "prior", "Give its families `weights`.")
  }
  if (correction == "none") {
    abort_argument(correction, "\"saddlepoint\" for model_average()", "correction")
  }
}

fit_average <- function(model, data, prior, correction, control) {
  check_average_settings(prior, correction)
  samples <- as_samples(data)
  read <- lapply(samples, with_scores_rounded)
  members <- fit_members(model, read, control)
  fits <- members$fits
  on_lattice <- has_one_finite_support(fits)
  evidence <- lapply(fits, fit_evidence, on_lattice)
  check_comparable(lapply(evidence, `[[`, "measure"))
  log_evidence <- vapply(evidence, `[[`, 0, "log_evidence")
  probability <- stats::setNames(numeric(length(model$members)), names(model$members))
  probability[names(fits)] <- normalised(
    log_evidence + log(model$weights[match(names(fits), names(probability))])
  )
  fit <- list(
    fits = fits, probability = probability, refusals = members$refusals,
    is_rounded = !identical(read, samples), samples = fits[[1L]]$samples, model = model,
    data = samples, correction = correction, control = control
  )
  points <- average_points(fit, average_terms, average_size)
  fit[c("grid", "posterior")] <- list(points$at, points$weight)
  class(fit) <- c("sanov_average", "sanov_fit")
  fit
}

# The `fits` of those families that allow the samples, and the `refusals` of the others. Only what a
# family cannot give is a refusal: a fit that fails is an error.
fit_members <- function(average, samples, control) {
  models <- average$members
  attempt <- function(code, is_refusal) {
    tryCatch(code, sanov_error = function(error) if (is_refusal(error)) error else stop(error))
  }
  terms <- lapply(models, function(model) {
    attempt(sample_terms(checked_samples(NULL, model, samples), model), function(error) TRUE)
  })
  is_refused <- vapply(terms, inherits, NA, "sanov_error")
  repeat {
    if (all(is_refused)) {
      stop(terms[[1L]])
    }
    allowed <- if (any(is_refused)) shared_members(models[!is_refused]) else average$shared_members
    fits <- Map(function(model, own) {
      plan <- fit_plan(model, NULL, "saddlepoint", control)
      attempt(fit_terms(own, samples, plan), function(error) isTRUE(error$unexplained))
    }, allowed, terms[!is_refused])
    is_unexplained <- vapply(fits, inherits, NA, "sanov_error")
    if (!any(is_unexplained)) {
      return(list(fits = fits, refusals = names(models)[is_refused]))
    }
    # Which prior is shared depends on which families are left.
    terms[!is_refused][is_unexplained] <- fits[is_unexplained]
    is_refused[!is_refused] <- is_unexplained
  }
}

# A summary whose exact order figures tie or are zero, as if they were rounded to what they show.
with_scores_rounded <- function(sample) {
  if (!has_summary(sample) || length(sample$facts) > 1L) {
    return(sample)
  }
  fact <- sample$facts[[1L]]
  is_order <- is_order_figure(sample$statistic$parts[[1L]]$figures) & fact$lower == fact$upper
  values <- fact$lower[is_order]
  if (!anyDuplicated(values) && !any(values == 0)) {
    return(sample)
  }
  half <- 10^-max(shown_decimals(point_labels(values)), 0) / 2
  sample$facts[[1L]]$lower[is_order] <- values - half
  sample$facts[[1L]]$upper[is_order] <- values + half
  sample
}

# For each family that matters: its `fit`, and the `size` and `weight` of its share of the points.
member_shares <- function(fit, size) {
  if (!is.null(fit[["grid"]]) && !is_average(fit)) {
    return(list(list(fit = fit, size = size, weight = 1)))
  }
  probability <- fit$probability[fit$probability > least_probability]
  Map(function(member, weight) {
    list(fit = member, size = max(round(size * weight), least_member_size), weight = weight)
  }, fit$fits[names(probability)], probability / sum(probability))
}

# As posterior_points(), with a column for each of the named `quantities`.
average_points <- function(fit, quantities, size) {
  parts <- lapply(unname(member_shares(fit, size)), function(share) {
    points <- thinned_points(share$fit, share$size)
    columns <- quantity_columns(quantities, share$fit$model, points$at)
    c(columns, list(weight = share$weight * points$weight))
  })
  columns <- do.call(Map, c(list(c), parts))
  list(at = new_data_frame(columns[quantities]), weight = columns$weight)
}

likeliest_fit <- function(fit) {
  if (is_average(fit)) fit$fits[[names(which.max(fit$probability))]] else fit
}

# As fit_estimates(). Every family's far tail is in the average, so it has no moments to speak of.
average_estimates <- function(fit, derive, level) {
  points <- list(at = fit$grid, weight = fit$posterior)
  if (is.character(derive)) {
    points <- average_points(fit, union(average_terms, derive), average_size)
  } else if (!is.null(derive)) {
    points$at <- c(points$at, derived_columns(derive, fit$model, points$at, FALSE))
  }
  values <- Map(defined_points, points$at, names(points$at), list(points))
  quantiles <- vapply(values, posterior_quantiles, numeric(5L), estimate_probs(level)[1:5])
  dimnames(quantiles) <- NULL
  none <- rep(NA_real_, length(values))
  estimates <- quantile_estimates(names(values), quantiles)
  new_data_frame(c(estimates, list(mean = none, sd = none, median = estimates$centre)))
}

average_notes <- function(fit, test) {
  c(
    if (is_rejected(test)) "Even the most probable of these families misfits.",
    if (is_rejected(test$agreement)) utils::tail(test_notes(test), 1L),
    if (length(fit$refusals) > 0L) {
      sprintf("These families cannot give the data: %s.", toString(fit$refusals))
    },
    if (fit$is_rounded) "Tied or zero figures were read as rounded to the decimals that they show."
  )
}

# Independent draws: the `family` of each, and its parameters `at`, by family.
average_sample <- function(fit, size) {
  family <- sample.int(length(fit$probability), size, TRUE, fit$probability)
  drawn <- sort(unique(family))
  members <- fit$fits[names(fit$probability)[drawn]]
  list(
    family = family, members = members, at = Map(posterior_sample, members, tabulate(family)[drawn])
  )
}

# `values` has an element for each family of an average_sample(). Puts them in the order of its
# draws.
in_drawn_order <- function(values, sample) {
  take_rows(values, order(order(sample$family)))
}

average_draws <- function(fit, size, derive) {
  sample <- average_sample(fit, size)
  quantities <- union(average_terms, if (is.character(derive)) derive)
  draws <- in_drawn_order(bind_points(unname(Map(function(member, at) {
    new_data_frame(quantity_columns(quantities, member$model, at))
  }, sample$members, sample$at))), sample)
  c(
    draws, if (!is.character(derive)) derived_columns(derive, fit$model, draws, FALSE),
    list(family = sample$family)
  )
}
