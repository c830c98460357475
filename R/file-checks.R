# A file comes from elsewhere, and the core trusts what R gives it, so nothing in it is taken on
# trust. read_sketch() adds the file's name to these errors.

abort_damaged <- function(problem) {
  stop("In this file, ", problem, ".", call. = FALSE)
}

require_that <- function(condition, problem) {
  if (!isTRUE(condition)) {
    abort_damaged(problem)
  }
}

is_amount <- function(x, size = 1L) {
  is.double(x) && length(x) == size && all(is.finite(x) & x >= 0)
}

is_near <- function(x, y) {
  abs(x - y) <= 1e-9 * max(abs(x), abs(y), 1)
}

as_stored_sketch <- function(record) {
  check_amounts(record, c("order", group_counts))
  require_that(record$order %in% 0:30, "`order` is not a whole number up to 30")
  require_that(is_record_list(record$parts), "`parts` is missing")
  parts <- lapply(record$parts, `[[`, "statistic")
  lapply(parts, check_stored_part, record$order)
  check_stored_settings(record$settings, record$order)
  sketch <- new_sketch(
    new_statistic(parts, record$order), record$n, lapply(record$parts, `[[`, "fact"), record$ends,
    record$missing, record$gaps, record$squares, record$settings, record$tails
  )
  check_stored_sketch(sketch)
}

check_amounts <- function(record, fields) {
  for (field in fields) {
    require_that(is_amount(record[[field]]), paste0("`", field, "` is not a number from 0 up"))
  }
}

check_stored_sketch <- function(sketch) {
  check_amounts(sketch, group_counts)
  check_stored_counts(sketch)
  check_stored_ends(sketch)
  check_stored_tails(sketch$tails)
  sketch
}

check_stored_settings <- function(settings, order) {
  check_number(settings$forget, above = 0, max = 1, arg = "forget")
  check_choice(settings$missing, c("ignore", "worst_case"), "missing")
  check_settings(settings, order)
  columns <- settings[c("order_by", "group_by", "weights")]
  require_that(all(vapply(drop_null(columns), is.character, NA)), "a column's name is not a string")
  if (!is.null(settings$support)) {
    check_stored_support(settings$support)
  }
}

# A design effect makes the size of some counts a fraction.
may_be_survey <- function(sketch) {
  sketch$statistic$order == 0L && sketch$statistic$parts[[1L]]$kind %in% c("bins", "type")
}

check_stored_counts <- function(sketch) {
  forget <- sketch$settings$forget
  is_consistent <- if (forget == 1) {
    sketch$squares == nobs(sketch) && (sketch$n == round(sketch$n) || may_be_survey(sketch)) &&
      nobs(sketch) <= 2^53
  } else {
    sketch$squares <= nobs(sketch) * (1 + 1e-9) && (sketch$squares > 0) == (nobs(sketch) > 0)
  }
  require_that(is_consistent, "`n`, `gaps` and `squares` do not agree")
}

check_stored_part <- function(part, order) {
  require_that(rlang::is_string(part[["kind"]]) && !is.null(part_kind(part)), "a `kind` is unknown")
  require_that(!holds_function(part), "a statistic holds a function")
  if (!is.null(part[["digest"]]) || part$kind == "function") {
    return(require_that(rlang::is_string(part[["digest"]]), "a function has no `digest`"))
  }
  if (part$kind %in% c("type", "log_ratios") || !is.null(part$space)) {
    check_stored_space(part$space, order)
  } else {
    require_that(order == 0, "a chain has a statistic of independent data")
  }
  switch(part$kind,
    moments = require_that(is_index(part$powers, 50L), "`powers` are not from 1 to 50"),
    bins = statistic_bins(part$breaks, part$right),
    histogram = statistic_histogram(part$most),
    type = check_flag(part$positional, "positional"),
    log_ratios = check_stored_ratios(part),
    summary = check_stored_summary(part)
  )
  require_that(
    is.null(part$keep) || is_index(part$keep, part_kind(part)$size(part)), "`keep` is out of range"
  )
}

check_stored_summary <- function(part) {
  is_valid <- is.character(part$figures) && all(is_figure_name(part$figures)) &&
    (is.null(part$quantile_type) || is_index(part$quantile_type, 9L))
  require_that(is_valid, "a summary has unknown `figures` or an unknown `quantile_type`")
}

is_index <- function(x, size) {
  is.integer(x) && length(x) > 0L && isTRUE(all(x >= 1L & x <= size))
}

check_stored_support <- function(support) {
  if (is_continuous(support)) {
    continuous(support$lower, support$upper)
  } else if (is_infinite_support(support)) {
    lapply(region_variables(support), check_stored_support)
  } else {
    require_that(identical(as_support(support), support), "a support is not a set of points")
  }
}

check_stored_space <- function(space, order) {
  check_stored_support(space$support)
  require_that(identical(space$order, as.integer(order)), "a statistic has another `order`")
  if (order > 0 && is_finite_support(space$support)) {
    graph <- space$graph
    is_valid <- graph$states == NROW(space$support)^order && is_index(graph$from, graph$states) &&
      is_index(graph$to, graph$states) && length(graph$from) == length(graph$to)
    require_that(is_valid, "a `graph` does not fit its support")
  }
}

check_stored_ratios <- function(part) {
  size <- length(part$names)
  has_shape <- function(x, shape) is.double(x) && identical(dim(x), shape) && all(is.finite(x))
  anchors <- if (is.null(part$coefficients)) size + 1L else NROW(part$coefficients) + 1L
  is_combined <- is.null(part$coefficients) || has_shape(part$coefficients, c(anchors - 1L, size))
  is_valid <- if (is_finite_support(part$space$support)) {
    has_shape(part$values, c(cell_count(part$space), size)) &&
      (is.null(part$impossible) || is_index(part$impossible, cell_count(part$space)))
  } else if (is.null(part$model)) {
    parameters <- count_parameters(part$family, part$space$order)
    has_shape(part$theta, c(anchors, parameters)) &&
      has_shape(cbind(part$log_constant), c(anchors, 1L))
  } else {
    model <- part$model
    all(
      identical(model$kind, "family"), identical(model$space, part$space),
      length(model$ranges) == count_source_parameters(model$source, part$space$order),
      identical(nrow(part$anchors), anchors), is.null(model$source$table)
    )
  }
  is_valid <- all(is.character(part$names), is_combined, is_valid)
  require_that(is_valid, "the log ratios have the wrong shape")
  require_that(is.null(part$made_for) || is_design_ranges(part$made_for), "`made_for` is not valid")
}

is_design_ranges <- function(x) {
  is_ends <- function(ends) is.double(ends) && length(ends) == length(x$parameters) && !anyNA(ends)
  is.list(x) && rlang::is_string(x$model) && is.character(x$parameters) &&
    is_ends(x$lower) && is_ends(x$upper)
}

count_source_parameters <- function(source, order) {
  components <- source[["components"]]
  if (is.null(components)) {
    return(count_parameters(source$family, order))
  }
  check_choice(source$family, c("mixture", "zero_inflated"), "family")
  require_that(
    (length(components) > 1L) == (source$family == "mixture"), "`components` are missing"
  )
  sizes <- vapply(components, function(component) {
    is_valid <- identical(component$kind, "built_in") && is.null(component[["components"]]) &&
      is.character(
        component$parameters
      ) && is.double(component$range) && length(component$range) == 2L
    require_that(is_valid, "a mixture's `components` are not families")
    count_parameters(component$name, order)
  }, 0L)
  sum(sizes) + max(length(components) - 1L, 1L)
}

count_parameters <- function(family, order) {
  check_choice(family, names(family_entries), "family")
  if (order > 0L) 3L else length(formals(family_entries[[family]]$random)) - 1L
}

check_stored_ends <- function(sketch) {
  ends <- sketch$ends
  order <- sketch$statistic$order
  require_that(is.null(ends) == (order == 0L || nobs(sketch) == 0), "`ends` do not fit `order`")
  if (is.null(ends)) {
    return(invisible())
  }
  forget <- sketch$settings$forget
  require_that(c(ends$forget, 1)[[1L]] == forget, "`ends` have another `forget`")
  for (tally in drop_null(ends[c("starts", "finishes", "net")])) {
    rows <- vapply(tally$lags, NROW, 0)
    is_valid <- length(rows) %in% c(0L, order) && all(rows == length(tally$count))
    require_that(is_valid && is.double(tally$count) && all(is.finite(tally$count)), "`ends` differ")
  }
  # Summed over the states, the flow constraint ties the starts to the finishes.
  is_balanced <- if (!is.null(ends$starts)) {
    counts <- c(ends$starts$count, ends$finishes$count)
    is_amount(counts, length(counts)) &&
      is_near(sum(ends$starts$count) + (1 - forget) * nobs(sketch), sum(ends$finishes$count))
  } else if (!is.null(ends$net)) {
    abs(sum(ends$net$count)) <= 1e-9 * nobs(sketch)
  } else {
    is_amount(ends$sequences) && ends$sequences > 0
  }
  require_that(is_balanced, "the starts and finishes in `ends` do not balance")
  if (!is.null(ends$paths)) {
    check_stored_paths(ends, order, nobs(sketch))
  }
}

check_stored_paths <- function(ends, order, n) {
  paths <- ends$paths
  rows <- length(paths$count)
  is_count <- function(x) is_amount(x, rows) && all(x >= 1 & x == round(x))
  is_valid <- length(paths$lags) == 2 * order + 1 && all(vapply(paths$lags, NROW, 0) == rows) &&
    is_count(paths$count) && is_count(path_steps(paths))
  require_that(is_valid, "the `paths` in `ends` are not whole numbers of sequences and steps")
  adds_up_to <- function(tally, lags) {
    own <- new_tally(paths$lags[lags], paths$count)
    !is.null(tally) && all(add_tallies(list(own, negate_tally(tally)))$count == 0)
  }
  lags <- seq_len(order)
  require_that(
    adds_up_to(ends$starts, lags) && adds_up_to(ends$finishes, order + lags) &&
      sum(paths$count * path_steps(paths)) == n,
    "the `paths` in `ends` do not add up to its starts and finishes, or to `n`"
  )
}

check_stored_tails <- function(tails) {
  if (!is.null(tails)) {
    rows <- length(tails$key)
    is_valid <- is.character(tails$key) && NROW(tails$values) == rows &&
      is_amount(tails$weights, rows) && rlang::is_logical(tails$is_open, rows) &&
      length(tails$clock) %in% c(0L, rows)
    has_origins <- is.null(tails$steps) ||
      (is_amount(tails$steps, rows) && NROW(tails$origin) == rows)
    require_that(is_valid && has_origins, "the fields of `tails` differ in length")
  }
}

check_stored_facts <- function(sketch) {
  require_that(length(sketch$facts) == length(sketch$statistic$parts), "a `fact` is missing")
  Map(function(part, fact) {
    is_counted <- is_histogram(part) && sketch$n > 0
    (if (is_counted) check_stored_histogram else check_stored_fact)(part, fact, sketch$n)
  }, sketch$statistic$parts, sketch$facts)
  if (!identical(part_kinds(sketch), "histogram")) {
    plain_bounds(as_bins(sketch))
  }
}

check_stored_histogram <- function(part, fact, n) {
  size <- length(fact$edges)
  is_valid <- all(
    is.double(fact$edges), !anyNA(fact$edges), is_amount(fact$counts, size), is_amount(fact$zeros),
    rlang::is_bool(fact$is_whole),
    isTRUE(fact$resolution %in% -11:32), sum(fact$counts, fact$zeros) > 0
  )
  # Counting the bins again changes nothing if they are in order and on the grid.
  is_valid <- is_valid &&
    identical(core_pool_histograms(list(fact), 1, part$most)$edges, fact$edges)
  require_that(is_valid, "a histogram's `edges`, `counts` or `resolution` are not valid")
}

check_stored_fact <- function(part, fact, n) {
  size <- length(fact$lower)
  require_that(
    all(
      is.double(fact$lower), is.double(fact$upper), size == c(length(fact$upper), part_size(part)),
      lengths(fact[c("residual", "name")]) %in% c(0L, size), size > 0L || n == 0
    ),
    "a `fact` does not have one `lower` and one `upper` for each component"
  )
  require_that(
    all(fact$lower <= fact$upper, fact$lower < Inf, fact$upper > -Inf,
        abs(c(fact$residual, 0)) <= 1e-12 * max(abs(fact$lower), 0)),
    "a `lower` bound is missing or above its `upper`, or has too large a `residual`"
  )
  require_that(is.null(fact$name) || is.character(fact$name), "a `name` is not a string")
  if (part$kind %in% c("bins", "type") || isTRUE(fact$shares)) {
    check_stored_shares(fact, is.null(part$keep))
  }
  if (!is.null(fact$centre)) {
    check_number(fact$centre, arg = "centre")
    is_valid <- is_exact(fact) && (size < 2L || fact$lower[[2L]] >= -1e-9 * fact$centre^2)
    require_that(is_valid, "the moments give a negative variance")
  }
}

check_stored_shares <- function(fact, is_whole) {
  is_valid <- all(fact$lower <= 1 + 1e-9, fact$upper >= 0) &&
    (!is_whole || !is_exact(fact) || is_near(sum(fact$lower), 1))
  require_that(is_valid, "the shares are not from 0 to 1, or do not sum to 1")
}
