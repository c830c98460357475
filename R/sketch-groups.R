# Adding data to the groups of a table.

# dplyr's groups mean `by`, unless they are a chain's sequences.
implied_by <- function(x, by, group_by) {
  groups <- if (inherits(x, "tbl_lazy")) {
    dplyr::group_vars(x)
  } else if (inherits(x, "grouped_df")) {
    setdiff(names(attr(x, "groups")), ".rows")
  }
  groups <- setdiff(groups, group_by)
  if (is.null(by)) {
    return(if (length(groups) > 0L) groups)
  }
  if (!all(groups %in% if (is.character(by)) by)) {
    abort_sanov(c(
      "{.arg x} is grouped by {.field {groups}}, which {.arg by} does not name.",
      i = "Add {.field {groups}} to it, or call {.fn dplyr::ungroup} first."
    ))
  }
  by
}

empty_table <- function(empty, x, by) {
  names <- if (is.character(by) && (is.null(x) || names_groups(x, by))) by else character()
  keys <- new_data_frame(rlang::rep_named(names, list(logical())), 0L)
  new_column_table(empty, sketch_columns(list()), keys)
}

add_groups <- function(table, x, by, settings) {
  by <- implied_by(x, by, settings$group_by)
  if (is.null(x)) {
    return(table)
  }
  if (inherits(x, "tbl_lazy")) {
    return(add_lazy_groups(table, x, by, settings))
  }
  if (is.table(x) || (is.list(x) && !is.data.frame(x))) {
    abort_argument(x, "a vector, matrix or data frame beside `by`", "x", "Use as.data.frame().")
  }
  check_data_not_kept(attr(table, "empty")$statistic, x)
  keys <- row_keys(x, by)
  x <- if (is.data.frame(x)) new_data_frame(as.list(x), nrow(x)) else x
  if (names_groups(x, by) && is.null(settings$column)) {
    settings$column <- setdiff(colnames(x), c(by, other_columns(x, settings)))
  }
  add_keyed_rows(table, x, keys, settings)
}

add_keyed_rows <- function(table, x, keys, settings) {
  empty <- attr(table, "empty")
  if (empty$statistic$order == 0L && settings$forget == 1) {
    return(add_columns_by_key(table, unordered_groups(empty, x, key_groups(keys), settings)))
  }
  # Each group goes on from its own tail, and discounts its own past.
  vectors <- row_vectors(x, settings, empty$statistic$order)
  x <- used_columns(x, settings)
  change_groups(table, keys, function(sketch, rows) {
    settings[names(vectors)] <- lapply(vectors, take_rows, rows)
    add_data(sketch, if (is.matrix(x)) x[rows, , drop = FALSE] else take_rows(x, rows), settings)
  })
}

# Replaces the sketch of each group that some `rows` of `keys` have by change(sketch, rows).
change_groups <- function(table, keys, change) {
  empty <- attr(table, "empty")
  groups <- key_groups(bind_keys(list(sketch_keys(table), keys)))
  old <- match(seq_len(nrow(groups$keys)), groups$id[seq_along(table)])
  groups$id <- groups$id[length(table) + seq_len(nrow(keys))]
  rows <- group_rows(groups)
  changed <- which(lengths(rows) > 0L)
  sketches <- rep(list(empty), length(changed))
  sketches[!is.na(old[changed])] <- as.list(table[stats::na.omit(old[changed])])
  sketches <- Map(function(sketch, group) {
    in_group(change(sketch, rows[[group]]), take_rows(groups$keys, group))
  }, sketches, changed)
  new <- column_table(empty, sketches, groups$keys, attr(table, "by"))
  columns <- Map(
    function(before, after) replace(before[old], changed, after),
    table_columns_of(table), table_columns_of(new)
  )
  new_column_table(attr(new, "empty"), columns, groups$keys, attr(table, "by"))
}

in_group <- function(code, keys) {
  withCallingHandlers(code, sanov_error = function(error) {
    abort_sanov("In the group {.val {key_labels(keys)}}:", parent = error, call = error$call)
  })
}

add_columns_by_key <- function(table, added) {
  if (length(table) == 0L) {
    largest <- as.list(added[which.max(table_columns_of(added)$n)])
    empty <- without_masked_variables(c(list(attr(table, "empty")), largest))[[1L]]
    return(new_column_table(empty, table_columns_of(added), sketch_keys(added), attr(table, "by")))
  }
  sketches <- as.list(added)
  change_groups(table, sketch_keys(added), function(sketch, row) merge(sketch, sketches[[row]]))
}

# The table of independent data whose order does not matter. They are read and checked once.
unordered_groups <- function(empty, x, groups, settings) {
  data <- read_values(x, settings$column, other_columns(x, settings), "x")
  if (!is.null(settings$weights)) {
    data$weights <- pull_column(x, settings$weights, "weights")
    check_counts(data$weights, "weights")
  }
  data$stream <- groups$id
  data <- clean_observations(data, sketch_support(empty), "x")
  count <- nrow(groups$keys)
  absent <- which(data$is_missing)
  missing <- core_tabulate(data$stream[absent], count, data$weights[absent])
  if (length(absent) > 0L) {
    data <- take_observations(data, -absent)
  }
  facts <- Map(function(part, fact) {
    group_facts(lend_ranks(part, data$ranks), data, list(keys = groups$keys, id = data$stream))
  }, empty$statistic$parts, empty$facts)
  n <- core_tabulate(data$stream, count, data$weights)
  unordered_table(empty, groups$keys, n, missing, facts)
}

group_facts <- function(part, data, groups) {
  kind <- part_kind(part)
  if (!is.null(kind$summarise_groups)) {
    count <- nrow(groups$keys)
    return(kind$summarise_groups(part, list(data$values), data$weights, groups$id, count))
  }
  lapply(group_rows(groups), function(rows) {
    if (length(rows) > 0L) {
      kind$summarise(part, list(take_rows(data$values, rows)), data$weights[rows])
    }
  })
}

# `facts` has a list for each part, with the fact of each group.
unordered_table <- function(empty, keys, n, missing, facts) {
  check_size(max(n, 0), 2^53, "observations", "weights", "Larger counts cannot be held exactly.")
  facts <- .mapply(list, unname(facts), NULL)
  facts[n == 0] <- list(empty$facts)
  gaps <- missing * (empty$settings$missing != "ignore")
  none <- vector("list", length(n))
  columns <- list(
    n = n, missing = missing - gaps, gaps = gaps, squares = n + gaps, facts = facts, ends = none,
    tails = none
  )
  new_column_table(empty, columns, keys)
}
