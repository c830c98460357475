# The terms of a chain on a range: see src/glue_chain.cpp.

path_term <- function(data, model) {
  steps <- lapply(data$steps, as.double)
  list(
    kind = "path", n = as.double(data$n), transition = core_transition(model),
    from = steps[[2L]], to = steps[[1L]],
    weights = if (is.null(data$weights)) rep(1, length(steps[[1L]])) else as.double(data$weights),
    measure = "a density of the observations"
  )
}

chain_term <- function(sketch, model) {
  lower <- unlist(lapply(sketch$facts, `[[`, "lower"), use.names = FALSE)
  upper <- unlist(lapply(sketch$facts, `[[`, "upper"), use.names = FALSE)
  # Its ends alone would say little.
  if (all(is.infinite(c(lower, upper)))) {
    return(empty_term)
  }
  check_components(length(lower), "data")
  ends <- core_ends(sketch$ends, model$space$support)
  only_step <- implied_step(sketch, ends)
  if (!is.null(only_step)) {
    return(path_term(only_step, model))
  }
  parts <- Map(core_step_part, sketch$statistic$parts, sketch$facts, list(model$space$support))
  finishes <- if (any(ends$finishes > 0)) " and of the finishes"
  term <- c(ends, list(
    kind = "chain", n = as.double(sketch$n), transition = core_transition(model), parts = parts,
    examples = c(example_thetas(model), list(anchors = listed_anchors(model, parts))),
    measure = paste0("a density of the means", finishes)
  ))
  check_has_means(term)
  term
}

check_has_means <- function(term) {
  component <- core_component_without_mean(term)
  if (component > 0L) {
    abort_sanov(c(
      "Component {component} of the statistic has no mean under {.arg model}.",
      x = "One far step outweighs all the others in its sum, whose likelihood cannot be found.",
      i = "Use a statistic that grows more slowly, such as one from {.fn statistic_design}, or
           noise with lighter tails."
    ))
  }
}

# The values at which sequences are known to end, with their `finishes` and, as `net`, those less
# the starts. Otherwise only how many sequences are `unknown`.
core_ends <- function(ends, support) {
  described <- list(
    ends = double(), net = double(), finishes = double(), unknown = 0,
    is_rounded = !is.null(ends$width), forget = c(ends$forget, 1)[[1L]]
  )
  tallies <- if (is.null(ends$starts)) list(ends$net) else ends[c("starts", "finishes")]
  counts <- lapply(tallies, `[[`, "count")
  places <- unlist(lapply(tallies, `[[`, "lags"), use.names = FALSE)
  is_placed <- length(places) == length(unlist(counts)) || all(unlist(counts) == 0)
  if (!is.null(ends$sequences) || has_unknown_state(ends) || !is_placed) {
    described$unknown <- count_sequences(ends)
  } else if (length(places) > 0L) {
    places <- if (described$is_rounded) {
      pmin.int(pmax.int(places, support$lower), support$upper)
    } else {
      snap_points(as_numeric_variable(places, "ends"), support, "ends")
    }
    described$ends <- as.double(places)
    described$net <- c(-counts[[1L]], counts$finishes)
    described$finishes <- c(0 * counts[[1L]], counts$finishes)
  }
  described
}

# A single step is given away by its ends, and is infinitely far from any density.
implied_step <- function(sketch, ends) {
  if (length(ends$ends) == 2L && !ends$is_rounded && sum(ends$finishes) == sketch$n) {
    list(n = sketch$n, steps = as.list(rev(ends$ends)), weights = sketch$n)
  }
}

core_step_part <- function(part, fact, support) {
  bounds <- fact[c("lower", "upper")]
  if (is_ratio_formula(part) && is_within(support, part$space$support)) {
    return(c(bounds, core_step_ratios(part)))
  }
  # A level that the data never showed has a share of zero, which is one more component.
  has_others <- isTRUE(fact$shares) && is.null(part$keep)
  on_cells <- part_kind(part)$on_cells
  # Whether the support has every level cannot be told from a few steps.
  fact$lower[] <- 0
  fact$is_partial <- TRUE
  values <- function(from, to) {
    space <- list(support = to, order = 1L, steps = list(to, from), is_continuous = TRUE)
    values <- on_cells(part, fact, space)
    if (is.matrix(values)) {
      return(values)
    }
    cbind(values_as_matrix(values), if (has_others) is.na(values$group))
  }
  c(lapply(bounds, c, if (has_others) 0), values = values)
}

core_step_ratios <- function(part) {
  anchors <- anchor_model(part)
  model <- with_labels_of(anchors$model, anchors$at)
  ratios <- neighbour_ratios(diag(nrow(anchors$at)))
  list(
    transition = core_transition(model), anchors = model_thetas(model, anchors$at),
    coefficients = keep_components(combine_ratios(ratios, part), part$keep)
  )
}

# A few of the model's values, and the bounds within which the core may look between them. A user's
# density may take a listed parameter as a count or a label, so only its ranges are open to that.
example_thetas <- function(model, count = 8L) {
  ranges <- continuous_parameters(model)
  rows <- nrow(parameter_grid(model))
  spread <- function(step) (seq_len(count) * step) %% 1
  at <- take_rows(parameter_grid(model), ceiling(rows * spread((sqrt(5) - 1) / 2)))
  for (j in seq_along(ranges)) {
    at[[names(ranges)[[j]]]] <- range_values(ranges[[j]], spread(sqrt(j + 1.1)))
  }
  thetas <- model_thetas(model, at)
  lower <- apply(thetas, 2L, min)
  upper <- if (model$kind == "family") apply(thetas, 2L, max) else lower
  columns <- match(names(ranges), names(if (model$kind == "family") model$ranges else at))
  lower[columns] <- vapply(ranges, range_values, 0, 1e-9)
  upper[columns] <- vapply(ranges, range_values, 0, 1 - 1e-9)
  list(thetas = unique(thetas), lower = lower, upper = upper)
}

# The values of a grid that are anchors of the `parts`.
listed_anchors <- function(model, parts) {
  anchors <- drop_null(lapply(parts, `[[`, "anchors"))
  if (length(anchors) == 0L || !is.null(continuous_parameters(model))) {
    return(matrix(0, 0L, 0L))
  }
  values <- t(model_thetas(model))
  is_listed <- function(theta) {
    length(theta) == nrow(values) && any(colSums(abs(values - theta) > 1e-12 * abs(theta)) == 0)
  }
  anchors[[1L]][apply(anchors[[1L]], 1L, is_listed), , drop = FALSE]
}
