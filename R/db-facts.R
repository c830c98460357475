# The facts of a query of complete steps.

table_facts <- function(steps, table, sketch) {
  parts <- sketch$statistic$parts
  is_discrete <- has_few_values(table, sketch)
  in_sql <- reduces_in_sql(table, sketch)
  facts <- vector("list", length(parts))
  if (any(in_sql)) {
    check_extremes(steps, parts[in_sql], sketch)
    facts[in_sql] <- lapply(parts[in_sql], function(part) {
      sql_reducer(part)(part, steps, sketch$settings$forget, NULL)$facts[[1L]]
    })
  }
  if (!all(in_sql)) {
    sketch$statistic$parts <- parts[!in_sql]
    sketch$facts <- sketch$facts[!in_sql]
    facts[!in_sql] <- facts_in_r(steps, table, sketch, is_discrete)
  }
  facts
}

has_few_values <- function(table, sketch) {
  support <- sketch_support(sketch)
  types <- table$prototype[step_columns(table$names, 0L)]
  is_finite_support(support) || !any(vapply(types, is.numeric, NA)) ||
    (is_continuous(support) && isTRUE(support$whole))
}

# For each part of the statistic.
reduces_in_sql <- function(table, sketch) {
  lengths(lapply(sketch$statistic$parts, sql_reducer)) > 0L & !has_few_values(table, sketch) &
    length(table$names) == 1L
}

# NULL if the part has no SQL. Otherwise function(part, steps, forget, keys), which gives the
# fetched `keys` of each group and its `facts`. With no keys there is one group.
sql_reducer <- function(part) {
  form <- linear_form(part)
  if (!is.null(form)) {
    if (!is.null(family_entries[[form$family]]$sql)) sql_form
  } else {
    switch(part$kind, moments = sql_moments, bins = , histogram = sql_bins)
  }
}

# SQL would pass over a value that is infinite, out of range or outside a family's domain. If there
# is one, an extreme is too.
check_extremes <- function(steps, parts, sketch) {
  extremes <- lapply(step_columns("x", 0:sketch$statistic$order), function(column) {
    values <- unlist(fetch_aggregates(steps, sprintf("%s(%s)", c("MIN", "MAX"), column)))
    clean_observations(list(values = unname(values)), sketch_support(sketch), "x")$values
  })
  lapply(parts, function(part) part_kind(part)$summarise(part, extremes, NULL))
}

sql_means <- function(steps, expressions, forget, keys, also = NULL) {
  terms <- sprintf("sanov_weight * (%s)", expressions)
  if (forget < 1) {
    # A discount may make a product underflow.
    least <- sql_if("sanov_weight < 1", paste(sql_number(least_sql_result), "/ sanov_weight"))
    steps <- add_columns(keep_rows(steps, "sanov_weight > 0"), sanov_least = least)
    terms <- sql_if(sprintf("ABS(%s) < sanov_least", expressions), "0", terms)
  }
  sums <- fetch_by_key(steps, keys, c(also, sprintf("SUM(%s)", c("sanov_weight", terms))))
  if (!all(is.finite(sums$values))) {
    abort_sanov("{.arg x} holds numbers so large that their sums overflow: rescale them.")
  }
  weight <- length(also) + 1L
  means <- sums$values[, -seq_len(weight), drop = FALSE] / sums$values[, weight]
  list(keys = sums$keys, means = matrix_columns(t(means)), also = sums$values[, seq_along(also)])
}

sql_moments <- function(part, steps, forget, keys) {
  has_centre <- is_prefix(part$powers)
  centre <- if (has_centre && length(keys) > 0L) {
    window <- sprintf("OVER (PARTITION BY %s)", toString(keys))
    paste("SUM(sanov_weight * sanov_v1_0)", window, "/ SUM(sanov_weight)", window)
  } else {
    sql_number(if (has_centre) sql_means(steps, "sanov_v1_0", forget, NULL)$means[[1L]] else 0)
  }
  steps <- add_columns(steps, sanov_centre = sql_double(centre, steps))
  steps <- add_columns(steps, sanov_x = "sanov_v1_0 - sanov_centre")
  sums <- sql_means(steps, sql_powers("sanov_x", part$powers), forget, keys, "MIN(sanov_centre)")
  facts <- Map(function(means, centre) {
    fact <- exact_fact(means)
    fact$centre <- if (has_centre) centre
    fact
  }, sums$means, sums$also)
  list(keys = sums$keys, facts = unname(facts))
}

sql_bins <- function(part, steps, forget, keys) {
  table <- list(rows = steps, keys = rlang::set_names(as.character(keys)))
  frame <- sql_binner(part)(part, table, "sanov_weight")
  groups <- list(keys = vctrs::vec_unique(frame[keys]), id = vctrs::vec_group_id(frame[keys]))
  data <- list(values = as.double(frame$sanov_v1_0), weights = as.double(frame$sanov_copies))
  list(keys = groups$keys, facts = group_facts(part, data, groups))
}

# The kernels' means are combined afterwards. Each is taken less the first, since their sums would
# otherwise be large and nearly equal.
sql_form <- function(part, steps, forget, keys) {
  form <- linear_form(part)
  kernels <- apply(form$theta, 1L, sql_kernel, form$family, part$space$order, sql_log_name(steps))
  steps <- add_columns(steps, sanov_first = kernels[[1L]])
  sums <- sql_means(steps, c("sanov_first", paste(kernels[-1L], "- sanov_first")), forget, keys)
  coefficients <- rbind(colSums(form$coefficients), form$coefficients[-1L, , drop = FALSE])
  facts <- lapply(sums$means, function(means) exact_fact(form$offset + means %*% coefficients))
  list(keys = sums$keys, facts = unname(facts))
}

# For a chain, `theta` is an autoregression's coefficient, scale and mean, and the family its noise.
sql_kernel <- function(theta, family, order, log_name) {
  x <- "sanov_v1_0"
  if (order > 0L) {
    centred <- sprintf("(%s - %s)", c(x, "sanov_v1_1"), sql_number(theta[[3L]]))
    x <- sprintf("(%s - %s)", centred[[1L]], sql_times(theta[[1L]], centred[[2L]]))
    theta <- c(0, theta[[2L]])
  }
  ln <- function(sql) sprintf("%s(%s)", log_name, sql)
  paste0("(", family_entries[[family]]$sql(x, theta, ln), ")")
}

# Whatever has no SQL is summarised in R: from counts if the values are few, and otherwise from
# the steps themselves.
facts_in_r <- function(steps, table, sketch, is_discrete) {
  columns <- step_columns(table$names, 0:sketch$statistic$order)
  rows <- if (is_discrete) {
    count_rows(steps, columns)
  } else {
    select_from(steps, c(columns, sanov_total = "sanov_weight"))
  }
  job <- list(sketch = without_data(sketch), table = table[c("names", "prototype")])
  pooled <- if (!is_discrete && is_spark(rows)) {
    summarise_on_workers(rows, columns, job)
  } else {
    reduce_rows(rows, function(pooled, frame) add_frame(pooled, frame, job), job$sketch)
  }
  pooled$facts
}

# The facts stay, for the ranks that they may hold.
without_data <- function(sketch) {
  new_sketch(sketch$statistic, 0, sketch$facts, settings = sketch$settings)
}

add_frame <- function(pooled, frame, job) {
  sketch <- job$sketch
  steps <- fetched_steps(frame, job$table, 0:sketch$statistic$order, sketch_support(sketch))
  data <- new_observations(steps, as.double(frame$sanov_total), 0)
  data$ranks <- factor_ranks(fetched_variables(job$table$prototype, job$table, 0L))
  pool_sketches(list(pooled, new_sketch(sketch$statistic, data$n, summarise_steps(sketch, data))))
}
