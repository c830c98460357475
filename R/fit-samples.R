# The samples in `data`, after the checks that need the model and a sketch together.
checked_samples <- function(data, model, samples = as_samples(data)) {
  check_sample <- function(sample) {
    if (has_summary(sample)) {
      check_no_ties(sample, model)
    } else if (inherits(sample, "sanov_sketch")) {
      check_zeros_allowed(sample, model)
    }
  }
  if (length(samples) == 1L) {
    check_sample(samples[[1L]])
  } else {
    for (i in seq_along(samples)) {
      with_study(check_sample(samples[[i]]), i, names(samples)[i])
    }
  }
  check_laws_written(model, samples[are_sketches(samples)])
  samples
}

# A histogram's exact zeros have a thin bin, to which even a lognormal gives some mass.
check_zeros_allowed <- function(sketch, model) {
  for (part in .subset2(sketch, c("statistic", "parts"))) {
    if (has_exact_zeros(part[["histogram"]]$fact) && model$kind == "family" && needs_nodes(model)) {
      entry <- family_entries[[model$source$family]]
      if (0 %in% c(entry$open_ends, entry$poles)) {
        abort_sanov(c(
          "{.arg data} holds exact zeros, which the {model$name} family cannot give.",
          i = "Use {.fn model_zero_inflated}, or bins that say how they were rounded."
        ))
      }
    }
  }
}

as_sequences <- function(data, wide, model, arg) {
  check_flag(wide)
  if (wide && model$order == 0L) {
    abort_argument(wide, "FALSE for a model of independent data", "wide")
  }
  if (wide) row_sequences(data, arg) else data
}

# A continuous model gives no two observations the same value. Figures that say otherwise were
# rounded, and taking them as exact would make the model as narrow as it can be.
check_no_ties <- function(sketch, model) {
  space <- .subset2(model, "space")
  ties <- if (space$order == 0L && is_dense(space$support)) {
    core_summary_ties(with_atom_cell(summary_figures(sketch), model))
  }
  if (!is.null(ties)) {
    abort_sanov(c(
      "Only a sample with equal observations has {.code {describe_figures(ties)}}, but {.arg model}
       is continuous.",
      i = "If the data were rounded, give {.arg digits} in {.fn reported_summary}: 0 for whole
           numbers, 1 for one decimal place.",
      i = "If they are counts or scores, use a model of those."
    ))
  }
}

# Runs `fit`. If no parameter value can explain the samples, names any observation that is why.
naming_impossible_values <- function(fit, model, samples) {
  withCallingHandlers(fit, sanov_error = function(error) {
    if (isTRUE(error$unexplained)) {
      lapply(samples, check_values_allowed, model)
    }
  })
}

check_values_allowed <- function(sample, model) {
  steps <- if (is_intervals(sample)) {
    list(sample$left[sample$left == sample$right])
  } else {
    seen_steps(sample, model$space)
  }
  size <- NROW(steps[[1L]])
  if (size == 0L) {
    return(invisible())
  }
  at <- trial_values(model)
  rows <- if (!needs_nodes(model)) {
    which(match_cells(steps, model$space, "data") %in% impossible_cells(model, at))
  } else {
    steps <- lapply(steps, snap_points, model$space$support, "data")
    log_density <- if (model$kind == "family") step_log_density else evaluate_log_density
    never_allowed(function(at) log_density(model, steps, at), at, seq_len(size), size)
  }
  if (length(rows) > 0L) {
    abort_impossible_values(take_steps(steps, rows), "data")
  }
}

# The steps that a sample is known to hold: its observations, or the values that were counted.
seen_steps <- function(sample, space) {
  if (!inherits(sample, "sanov_sketch")) {
    return(count_observations(sample, space$order, space$support, "data")$steps)
  }
  i <- Position(is_whole_type, sample$statistic$parts)
  if (!is.na(i)) {
    part <- sample$statistic$parts[[i]]
    if (part$positional) {
      part$space$support <- space$support
    }
    take_steps(cell_steps(part$space), which(sample$facts[[i]]$lower > 0))
  }
}
