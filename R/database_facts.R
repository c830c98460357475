# The facts of a query of complete steps.

table_facts <- function(steps, table, sketch) {
  support <- sketch_support(sketch)
  parts <- sketch$statistic$parts
  types <- table$prototype[step_columns(table$names, 0L)]
  is_discrete <- is_finite_support(support) || !any(vapply(types, is.numeric, NA)) ||
    (is_continuous(support) && isTRUE(support$whole))
  in_sql <- lengths(lapply(parts, sql_reducer)) > 0L & !is_discrete & length(types) == 1L
  facts <- vector("list", length(parts))
  if (any(in_sql)) {
    check_extremes(steps, parts[in_sql], sketch)
    facts[in_sql] <- lapply(parts[in_sql], function(part) sql_reducer(part)(part, steps))
  }
  if (!all(in_sql)) {
    sketch$statistic$parts <- parts[!in_sql]
    sketch$facts <- sketch$facts[!in_sql]
    facts[!in_sql] <- facts_in_r(steps, table, sketch, is_discrete)
  }
  facts
}

# function(part, steps) that gives the part's fact, or NULL if it has no SQL.
sql_reducer <- function(part) {
  form <- linear_form(part)
  if (!is.null(form)) {
    if (!is.na(family_kernels[[form$family]])) sql_form
  } else {
    switch(part$kind, moments = sql_moments, bins = sql_bins)
  }
}

# SQL would pass over a value that is infinite or out of range. If there is one, an extreme is too.
check_extremes <- function(steps, parts, sketch) {
  extremes <- lapply(step_columns("x", 0:sketch$statistic$order), function(column) {
    values <- unlist(fetch_aggregates(steps, sprintf("%s(%s)", c("MIN", "MAX"), column)))
    clean_observations(list(values = unname(values)), sketch_support(sketch), "x")$values
  })
  lapply(parts, function(part) part_kind(part)$summarise(part, extremes, NULL))
}

sql_means <- function(steps, expressions) {
  sums <- unlist(fetch_aggregates(steps, sprintf("SUM(sanov_weight * (%s))", c("1", expressions))))
  unname(sums[-1L] / sums[[1L]])
}

sql_moments <- function(part, steps) {
  x <- sql_double("sanov_v1_0")
  centre <- if (is_prefix(part$powers)) sql_means(steps, x)
  steps <- add_columns(steps, sanov_x = paste(x, "-", sql_number(sum(centre))))
  fact <- exact_fact(sql_means(steps, paste0("1", strrep(" * sanov_x", part$powers))))
  fact$centre <- centre
  fact
}

# All values between two neighbouring thresholds are binned alike, so one can stand for them.
sql_bins <- function(part, steps) {
  finite <- which(is.finite(part$breaks))
  breaks <- part$breaks[finite]
  slack <- break_slack(part$breaks)[finite]
  cases <- sprintf(
    "WHEN sanov_x < %s THEN %d WHEN sanov_x <= %s THEN %d",
    sql_number(breaks - slack), 2L * finite, sql_number(breaks + slack), 2L * finite + 1L
  )
  bin <- if (length(finite) == 0L) "0" else paste(c("CASE", cases, "ELSE 0 END"), collapse = " ")
  steps <- add_columns(add_columns(steps, sanov_x = sql_double("sanov_v1_0")), sanov_bin = bin)
  counted <- fetch_rows(count_rows(steps, "sanov_bin", sanov_least = "MIN(sanov_x)"))
  summarise_shares(part, list(as.double(counted$sanov_least)), as.double(counted$sanov_total))
}

# The kernels' means are combined afterwards. Each is taken less the first, since their sums would
# otherwise be large and nearly equal.
sql_form <- function(part, steps) {
  form <- linear_form(part)
  kernels <- apply(form$theta, 1L, sql_kernel, form$family, part$space$order, sql_log_name(steps))
  steps <- add_columns(steps, sanov_first = kernels[[1L]])
  means <- sql_means(steps, c("sanov_first", paste(kernels[-1L], "- sanov_first")))
  coefficients <- rbind(colSums(form$coefficients), form$coefficients[-1L, , drop = FALSE])
  exact_fact(form$offset + means %*% coefficients)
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
