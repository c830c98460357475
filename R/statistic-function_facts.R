# Making, pooling and selecting the facts of a user's function.

summarise_function <- function(part, steps, weights) {
  f <- restore_function(part$definition)
  columns <- check_pointwise(part, take_steps(steps, seq_len(min(NROW(steps[[1L]]), 1000L))), f)
  prototype <- take_rows(steps[[1L]], integer())
  summarise <- function(steps, weights) {
    values <- function_values(part, steps, f)
    if (is.matrix(values)) {
      means <- weighted_means(values, weights)
      exact_fact(means, name = colnames(values), shares = FALSE, prototype = prototype)
    } else {
      shares <- grouping_shares(values, weights)
      exact_fact(shares, name = values$names, shares = TRUE, prototype = prototype)
    }
  }
  fact <- summarise_in_chunks(steps, weights, columns, summarise, pool_function_facts)
  fact$ranks <- part$ranks
  fact
}

# A function such as x - mean(x) would give a posterior that is wrong without any sign of it.
# Returns how many values it gives for each observation.
check_pointwise <- function(part, steps, f) {
  rows <- c(NROW(steps[[1L]]), 1L)
  # So few values may lack a level that the function needs, which is no fault.
  alone <- tryCatch(
    values_at(suppressWarnings(function_values(part, take_steps(steps, rows), f)), 1:2),
    sanov_error = function(error) NULL
  )
  check_components(length(alone) / 2, "statistic")
  among_all <- values_at(function_values(part, steps, f), rows)
  if (length(alone) == length(among_all) && !isTRUE(all.equal(among_all, alone))) {
    abort_sanov(c(
      "The value of {.arg statistic} at one observation depends on the others.",
      i = "Replace anything like {.code mean(x)}, {.code scale(x)} or {.code cut(x, 3)} in its
           function by fixed numbers."
    ))
  }
  length(among_all) / 2
}

values_at <- function(values, rows) {
  if (is.matrix(values)) as.vector(values[rows, ]) else c("", values$names)[values$group[rows] + 1L]
}

pool_function_facts <- function(facts, n, ...) {
  prototypes <- unique(Filter(Negate(is.null), lapply(facts, `[[`, "prototype")))
  kinds <- unique(lapply(prototypes, function(x) vapply(variables_of(x), is.character, NA)))
  if (length(kinds) > 1L) {
    abort_sanov(c(
      "The sketches were made from different kinds of data.",
      i = "Give each the same variables in the same order, as numbers in all or as labels in all."
    ))
  }
  shares <- unlist(lapply(facts, `[[`, "shares"))
  align <- if (any(shares)) align_levels else align_columns
  fact <- pool_bounds(align(facts), n)
  fact$shares <- if (length(shares) > 0L) shares[[1L]]
  fact$prototype <- if (length(prototypes) > 0L) prototypes[[1L]]
  fact$ranks <- shared_ranks(lapply(facts, `[[`, "ranks"))
  fact
}

align_columns <- function(facts) {
  names <- Find(Negate(is.null), lapply(facts, `[[`, "name"))
  size <- length(facts[[1L]]$lower)
  lapply(facts, function(fact) {
    if (length(fact$lower) != size) {
      abort_unlike_components()
    }
    positions <- match_component_names(names, fact$name, "statistic")
    fact["name"] <- list(names)
    if (is.null(positions)) fact else select_bounds(fact, positions)
  })
}

align_levels <- function(facts) {
  each <- lapply(facts, `[[`, "name")
  if (any(vapply(facts, function(fact) is.null(fact$name) || isFALSE(fact$shares), NA))) {
    abort_unlike_components()
  }
  levels <- unique(unlist(each))
  longest <- each[[which.max(lengths(each))]]
  levels <- if (length(longest) == length(levels)) longest else sort_labels(levels)
  lapply(facts, function(fact) {
    # A level that a report leaves out may hold whatever share is left.
    rest <- if (isTRUE(fact$shares)) 0 else max(0, 1 - sum(pmax(fact$lower, 0)))
    positions <- match(levels, fact$name, nomatch = length(fact$name) + 1L)
    list(
      lower = c(fact$lower, 0)[positions], upper = c(fact$upper, rest)[positions],
      residual = if (!is.null(fact$residual)) c(fact$residual, 0)[positions], name = levels
    )
  })
}

abort_unlike_components <- function() {
  abort_sanov(c(
    "{.arg statistic} has different components for different parts of the data.",
    i = "Make its function return the same columns for any input, and name reported shares."
  ))
}

select_function_components <- function(part, fact, i) {
  if (is.null(part$keep)) {
    positions <- stats::setNames(seq_along(fact$lower), fact$name)
    part$keep <- if (isTRUE(fact$shares)) fact$name else positions
  }
  fact$name <- fact$name[i]
  select_by_position(part, fact, i)
}
