# The fit of a free transition matrix. Transitions that were counted update its Dirichlet prior in
# closed form, and anything else is then sampled: see src/core/transitions/.

# The metric of the sampler is a dense matrix of this size.
most_sampled_parameters <- 400

# Summing over each period's tables takes longer as the population grows, while the saddlepoint
# becomes more accurate.
largest_augmented_population <- 1000

fit_transitions <- function(model, samples, prior, correction, control) {
  if (!is.null(prior)) {
    abort_argument(
      prior, "NULL for a free transition matrix", "prior",
      "Set its prior by `concentration` in model_transitions()."
    )
  }
  is_periods <- vapply(samples, is_shares, NA)
  is_raw <- !is_periods & !are_sketches(samples)
  read <- replace(samples, is_raw, lapply(samples[is_raw], read_states, model$space))
  model <- with_states_of(model, read)
  space <- model$space
  terms <- lapply(read[!is_periods], transition_term, model)
  is_counted <- vapply(terms, function(term) !is.null(term$share) || term$n == 0, NA)
  is_sampled <- any(is_periods, !is_counted)
  if (is_sampled) {
    check_can_sample(space)
  }
  counts <- Reduce(`+`, lapply(terms[is_counted], transitions_counted), double(cell_count(space)))
  sizes <- double(length(samples))
  sizes[is_periods] <- vapply(samples[is_periods], nobs, 0)
  sizes[!is_periods] <- term_sizes(terms)

  fit <- list(
    model = model, data = samples, correction = correction, control = control,
    samples = list(n = sizes), raw_missing = lapply(read[is_raw], `[[`, "missing"),
    concentration = model$concentration + counts,
    periods = period_counts(samples[is_periods], space)
  )
  if (is_sampled) {
    fit <- c(fit, sample_transitions(fit, terms[!is_counted]))
  }
  structure(fit, class = c("sanov_transitions", "sanov_fit"))
}

# Beyond the fields of new_fit() that do not concern nodes, such a fit has:
# - `concentration`: that of the prior, plus the transitions that were counted;
# - `periods`: the counts `before` and `after` each step of reported_shares(), a column for each;
# - unless that Dirichlet is the posterior, `draws` (a row for each) and their `sampling`.
is_transition_fit <- function(fit) {
  inherits(fit, "sanov_transitions")
}

read_states <- function(data, space) {
  if (length(dim(data)) == 2L && NCOL(data) > 1L && !is.table(data)) {
    abort_sanov(c(
      "{.arg data} has {NCOL(data)} columns, but a chain's state is one variable.",
      i = "If each row is a sequence, say {.code wide = TRUE}.",
      i = "If these are counts, use {.fn reported_counts} or {.fn reported_shares}.",
      i = "For a row for each time, use {.fn sketch} with {.fn statistic_type}."
    ))
  }
  read_raw(data, space)
}

# `samples` are sketches, shares, or sequences that have been read.
with_states_of <- function(model, samples) {
  if (!is.null(support_points(model))) {
    return(model)
  }
  listed <- drop_null(lapply(samples, function(sample) {
    if (is_shares(sample)) {
      if (is.null(sample$states)) seq_len(ncol(sample$counts)) else sample$states
    } else if (inherits(sample, "sanov_sketch")) {
      type <- Find(is_whole_type, sample$statistic$parts)
      if (is.null(type)) sketch_support(sample) else type$space$support
    } else if (sample$n > 0) {
      sort(unique(unlist(sample$steps, use.names = FALSE)), method = "radix")
    }
  }))
  if (length(listed) == 0L) {
    check_has_states(model)
  }
  model_transitions(unique(do.call(c, unname(listed))), concentration = model$concentration)
}

transition_term <- function(sample, model) {
  if (!inherits(sample, "sanov_sketch")) {
    return(raw_constraints(sample, model$space))
  }
  sample_term(sample, model)
}

transitions_counted <- function(term) {
  if (term$n == 0) 0 else term$n * term$share
}

period_counts <- function(samples, space) {
  counts <- lapply(samples, function(shares) {
    by_state <- matrix(0, space$graph$states, nrow(shares$counts))
    by_state[share_positions(shares, space$support), ] <- t(shares$counts)
    rows <- counted_steps(shares)
    steps <- list(
      before = by_state[, rows, drop = FALSE], after = by_state[, rows + 1L, drop = FALSE]
    )
    row <- rows[core_possible_periods(space$graph, steps) + 1]
    if (!is.na(row)) {
      abort_sanov(c(
        "No allowed transitions lead from row {row} of the counts to row {row + 1}.",
        i = "Check that {.arg allowed} is {.code [from, to]}, and that the periods are in order."
      ))
    }
    steps
  })
  lapply(c(before = "before", after = "after"), function(side) {
    matrix(as.double(unlist(lapply(counts, `[[`, side))), space$graph$states)
  })
}

share_positions <- function(shares, states) {
  if (is.null(shares$states)) {
    check_positional(ncol(shares$counts), length(states), "counts")
    return(seq_along(states))
  }
  positions <- locate_points(shares$states, states, "colnames(counts)")
  check_distinct(states[positions], "colnames(counts)")
  positions
}

check_can_sample <- function(space) {
  free <- cell_count(space) - space$graph$states
  check_size(
    free, most_sampled_parameters, "sampled probabilities", "model",
    "Merge states, rule transitions out with `allowed`, or count the transitions."
  )
  if (free == 0) {
    abort_sanov("{.arg model} allows one way out of each state, so there is nothing to estimate.")
  }
}

sample_transitions <- function(fit, terms, largest = largest_augmented_population) {
  space <- fit$model$space
  populations <- colSums(fit$periods$before)
  if (length(populations) > 0L && fit$correction == "none") {
    abort_argument(fit$correction, "\"saddlepoint\" for reported_shares()", "correction")
  }
  augments <- length(terms) == 0L && max(populations) <= largest
  prior <- list(
    graph = space$graph, concentration = fit$concentration,
    typical = dirichlet_means(fit$concentration, space)
  )
  options <- sweep_options(fit$control, saddlepoint = fit$correction == "saddlepoint")
  tick <- progress_reporter(options$progress, NA, environment(), "Draws")
  result <- core_sample_matrix(prior, fit$periods, terms, augments, options, tick)
  check_sampled(result)
  method <- if (augments) "data augmentation" else "Hamiltonian Monte Carlo"
  list(
    draws = result$draws,
    sampling = c(list(method = method), result[c("chains", "size", "r_hat", "divergent")])
  )
}

check_sampled <- function(result) {
  if (identical(result$failure$reason, "no_mass")) {
    abort_sanov(c(
      "No transition matrix that {.arg model} allows can explain {.arg data}.",
      i = "Allow more transitions, or give rounded figures as {.arg lower} and {.arg upper}."
    ), unexplained = TRUE)
  }
  if (!is.null(result$failure)) {
    abort_unverified("some of the transition matrices that were sampled")
  }
  check_mixed(
    result, "Rule transitions out with `allowed`, merge states, or raise `concentration`."
  )
}
