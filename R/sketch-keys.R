# The keys of a table: a data frame whose columns keep the types that the user's had.

# The keys of each row of `x`. `by` names columns, or is the keys themselves.
row_keys <- function(x, by) {
  keys <- if (names_groups(x, by)) {
    select_columns(x, by, "by")
  } else if (is.list(by) && !inherits(by, "POSIXlt")) {
    check_named_list(by, "by")
    by
  } else {
    list(group = by)
  }
  load_classes(new_data_frame(as.list(keys)))
  new_data_frame(lapply(as.list(keys), plain_key, NROW(x)), NROW(x))
}

plain_key <- function(key, rows) {
  key <- if (inherits(key, "POSIXlt")) as.POSIXct(key) else key
  if (!is.atomic(key) || NCOL(key) > 1L || length(key) != rows) {
    expected <- paste("names of columns, or a label for each of the", rows, "observations")
    abort_argument(key, expected, "by")
  }
  if (rlang::is_bare_double(key) && anyNA(key)) {
    key[is.nan(key)] <- NA
  }
  if (is.null(c(names(key), dim(key)))) key else unname(key[seq_along(key)])
}

# The distinct `keys` in order, missing ones last, and the `id` of each row among them.
key_groups <- function(keys) {
  id <- vctrs::vec_group_id(if (length(keys) == 1L) keys[[1L]] else keys)
  check_size(attr(id, "n"), max_groups, "groups", "by", "Round or band a continuous key.")
  first <- integer(attr(id, "n"))
  first[id] <- seq_along(id)
  distinct <- take_rows(keys, first)
  sortable <- lapply(unname(as.list(distinct)), function(key) {
    if (is.character(key)) enc2utf8(key) else decode_variable(key)
  })
  sorted <- do.call(order, c(sortable, method = "radix"))
  list(keys = take_rows(distinct, sorted), id = order(sorted)[id])
}

group_rows <- function(groups) {
  levels <- as.character(seq_len(nrow(groups$keys)))
  unname(split(seq_along(groups$id), structure(groups$id, levels = levels, class = "factor")))
}

# The rows of several data frames of keys. Integers join doubles, and factors join text.
bind_keys <- function(keys) {
  keys <- c(Filter(nrow, keys), if (sum(vapply(keys, nrow, 0)) == 0) utils::tail(keys, 1L))
  for (own in keys) {
    if (!setequal(names(own), names(keys[[1L]]))) {
      abort_sanov("The keys {.field {names(own)}} are not those of the table, which are
                   {.field {names(keys[[1]])}}.")
    }
  }
  new_data_frame(lapply(rlang::set_names(names(keys[[1L]])), function(name) {
    columns <- lapply(keys, `[[`, name)
    rlang::try_fetch(do.call(vctrs::vec_c, columns), vctrs_error = function(error) {
      abort_key_types(name, unique(vapply(columns, function(column) class(column)[[1L]], "")))
    })
  }))
}

abort_key_types <- function(name, types) {
  abort_sanov(c(
    "The key {.field {name}} has different types: {.cls {types}}.",
    i = "Convert it to one of them before sketching."
  ))
}
