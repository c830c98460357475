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
    facts[in_sql] <- lapply(parts[in_sql], function(part) {
      sql_reducer(part)(part, steps, sketch$settings$forget)
    })
  }
  if (!all(in_sql)) {
    sketch$statistic$parts <- parts[!in_sql]
    sketch$facts <- sketch$facts[!in_sql]
    facts[!in_sql] <- facts_in_r(steps, table, sketch, is_discrete)
  }
  facts
}

# function(part, steps, forget) that gives the part's fact, or NULL if it has no SQL.
sql_reducer <- function(part) {
  form <- linear_form(part)
  if (!is.null(form)) {
    if (!is.null(family_entries[[form$family]]$sql)) sql_form
  } else {
    switch(part$kind, moments = sql_moments, bins = sql_bins)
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

sql_means <- function(steps, expressions, forget) {
  terms <- sprintf("sanov_weight * (%s)", expressions)
  if (forget < 1) {
    # A discount may make a product underflow.
    least <- sql_if("sanov_weight < 1", paste(sql_number(least_sql_result), "/ sanov_weight"))
    steps <- add_columns(keep_rows(steps, "sanov_weight > 0"), sanov_least = least)
    terms <- sql_if(sprintf("ABS(%s) < sanov_least", expressions), "0", terms)
  }
  sums <- unlist(fetch_aggregates(steps, sprintf("SUM(%s)", c("sanov_weight", terms))))
  if (!all(is.finite(sums))) {
    abort_sanov("{.arg x} holds numbers so large that their sums overflow: rescale them.")
  }
  unname(sums[-1L] / sums[[1L]])
}

sql_moments <- function(part, steps, forget) {
  centre <- if (is_prefix(part$powers)) sql_means(steps, "sanov_v1_0", forget)
  steps <- add_columns(steps, sanov_x = paste("sanov_v1_0 -", sql_number(sum(centre))))
  fact <- exact_fact(sql_means(steps, sql_powers("sanov_x", part$powers), forget))
  fact$centre <- centre
  fact
}

# Each break is a short interval, for rounding. All values in one, or between two neighbours, are
# binned alike, so the least can stand for them.
sql_bins <- function(part, steps, forget) {
  finite <- is.finite(part$breaks)
  slack <- break_slack(part$breaks)[finite]
  lower <- sql_number(pmax(part$breaks[finite] - slack, -.Machine$double.xmax))
  upper <- sql_number(pmin(part$breaks[finite] + slack, .Machine$double.xmax))
  bisect <- function(first, last) {
    if (first > last) {
      return(sprintf("%d", 2L * first))
    }
    i <- (first + last) %/% 2L
    sprintf(
      "CASE WHEN sanov_v1_0 < %s THEN %s WHEN sanov_v1_0 <= %s THEN %d ELSE %s END",
      lower[[i]], bisect(first, i - 1L), upper[[i]], 2L * i + 1L, bisect(i + 1L, last)
    )
  }
  count <- sum(finite)
  counted <- do.call(rbind, lapply(seq(1L, max(count, 1L), max_query_terms), function(first) {
    last <- min(first + max_query_terms - 1L, count)
    rows <- if (first > 1L) keep_rows(steps, paste("sanov_v1_0 >", upper[[first - 1L]])) else steps
    rows <- if (last < count) keep_rows(rows, paste("sanov_v1_0 <=", upper[[last]])) else rows
    rows <- add_columns(rows, sanov_bin = bisect(first, last))
    fetch_rows(count_rows(rows, "sanov_bin", sanov_least = "MIN(sanov_v1_0)"))
  }))
  summarise_shares(part, list(as.double(counted$sanov_least)), as.double(counted$sanov_total))
}

# The kernels' means are combined afterwards. Each is taken less the first, since their sums would
# otherwise be large and nearly equal.
sql_form <- function(part, steps, forget) {
  form <- linear_form(part)
  kernels <- apply(form$theta, 1L, sql_kernel, form$family, part$space$order, sql_log_name(steps))
  steps <- add_columns(steps, sanov_first = kernels[[1L]])
  means <- sql_means(steps, c("sanov_first", paste(kernels[-1L], "- sanov_first")), forget)
  coefficients <- rbind(colSums(form$coefficients), form$coefficients[-1L, , drop = FALSE])
  exact_fact(form$offset + means %*% coefficients)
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
