# Observations that lie on a model's support but that it does not allow, such as a lognormal's zero.
# A log ratio says nothing of them, so a sketch would hide them: they are refused by name instead.

# `steps` holds the observations at fault, and only those.
abort_impossible_values <- function(steps, arg, whose = "the model") {
  abort_sanov(c(
    "{.arg {arg}} holds {describe_steps(steps)}, which {whose} does not allow.",
    i = "If it stands for a missing value, replace it by {.code NA}.",
    i = "If it was rounded, or fell below a limit of detection, use {.fn statistic_bins}.",
    i = "Otherwise choose a model that gives it a positive probability."
  ), unexplained = TRUE)
}

describe_steps <- function(steps) {
  if (length(steps) == 1L) {
    return(format_values(unique(steps[[1L]])))
  }
  paste("the transition", format_values(unique(step_labels(steps))))
}

# The cells of a finite model that neither the rows of `at` nor its own parameter values allow, or
# NULL if there are none.
impossible_cells <- function(model, at) {
  log_table <- function(at) model_log_probabilities(model, at)
  cells <- seq_len(cell_count(model$space))
  cells <- never_allowed(log_table, at, cells, length(cells))
  cells <- never_allowed(log_table, trial_values(model), cells, cell_count(model$space))
  if (length(cells) > 0L) cells
}

# Those of the `candidates` among the `size` rows of `log_table(at)` that are -Inf throughout.
never_allowed <- function(log_table, at, candidates, size) {
  for (rows in row_batches(nrow(at), max(1, 2^19 %/% size))) {
    if (length(candidates) == 0L) {
      break
    }
    table <- log_table(take_rows(at, rows))[candidates, , drop = FALSE]
    candidates <- candidates[rowSums(table > -Inf, na.rm = TRUE) == 0]
  }
  candidates
}

# A model's grid, with each continuous parameter at its middle and near both of its ends.
trial_values <- function(model) {
  at <- take_rows(model$grid, seq_len(nrow(model$grid)))
  ranges <- continuous_parameters(model)
  for (name in names(ranges)) {
    values <- range_values(ranges[[name]], c(0.5, 1e-6, 1 - 1e-6))
    at <- take_rows(at, rep(seq_len(nrow(at)), each = length(values)))
    at[[name]] <- rep_len(values, nrow(at))
  }
  at
}
