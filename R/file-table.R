# The record of a table of sketches: see ?write_sketch.

table_record <- function(table) {
  keys <- lapply(unname(as.list(sketch_keys(table))), key_record)
  record <- list(key_names = names(sketch_keys(table)), keys = keys)
  if (!is_column_table(table)) {
    sketches <- lapply(unname(as.list(table)), sketch_record)
    return(c(record, list(labels = names(table), sketches = sketches)))
  }
  groups <- table_columns_of(table)
  groups$facts <- lapply(seq_along(attr(table, "empty")$facts), function(i) {
    by_field(lapply(groups$facts, .subset2, i))
  })
  if (attr(table, "empty")$statistic$order == 0L) {
    groups[c("ends", "tails")] <- NULL
  }
  c(
    record,
    list(by = attr(table, "by"), empty = sketch_record(attr(table, "empty")), groups = groups)
  )
}

as_stored_table <- function(record, restore) {
  keys <- lapply(record$keys, as_stored_key)
  require_that(
    is.character(record$key_names) && length(keys) == length(record$key_names) &&
      length(unique(lengths(keys))) == 1L,
    "the `keys` do not fit their names, or differ in length"
  )
  keys <- new_data_frame(rlang::set_names(keys, record$key_names))
  if (is.null(record$groups)) {
    require_that(length(record$sketches) == nrow(keys), "the `keys` do not fit the `sketches`")
    sketches <- lapply(record$sketches, function(own) restore(as_stored_sketch(own)))
    return(new_table(stats::setNames(sketches, record$labels), keys))
  }
  groups <- record$groups
  groups$facts <- .mapply(list, lapply(groups$facts, from_fields, nrow(keys)), NULL)
  for (field in setdiff(c("ends", "tails"), names(groups))) {
    groups[[field]] <- vector("list", nrow(keys))
  }
  require_that(all(lengths(groups[group_fields]) == nrow(keys)), "the `groups` differ in length")
  require_that(all(record$by %in% names(keys)), "`by` does not name keys")
  table <- new_column_table(restore(as_stored_sketch(record$empty)), groups, keys, record$by)
  lapply(table, function(sketch) check_stored_facts(check_stored_sketch(sketch)))
  table
}

# Each field of some facts, with the values of all of them end to end.
by_field <- function(facts) {
  fields <- unique(unlist(lapply(facts, names)))
  lapply(rlang::set_names(fields), function(field) {
    values <- lapply(facts, `[[`, field)
    is_absent <- vapply(values, is.null, NA)
    is_plain <- length(unique(lapply(values[!is_absent], typeof))) == 1L &&
      all(vapply(values[!is_absent], rlang::is_bare_atomic, NA)) &&
      all(lengths(lapply(values, attributes)) == 0L)
    if (is_plain) {
      list(all = unlist(values), lengths = lengths(values) - is_absent)
    } else {
      list(each = values)
    }
  })
}

from_fields <- function(fields, count) {
  columns <- lapply(fields, function(field) {
    if (!is.null(field[["each"]])) {
      return(field$each)
    }
    sizes <- pmax(field$lengths, 0L)
    require_that(sum(sizes) == length(field$all), "a fact's `lengths` do not add up")
    values <- split(field$all, factor(rep(seq_along(sizes), sizes), seq_along(sizes)))
    replace(unname(values), field$lengths < 0L, list(NULL))
  })
  require_that(all(lengths(columns) == count), "the `facts` do not fit the `keys`")
  .mapply(function(...) drop_null(list(...)), columns, NULL)
}

key_classes <- list(
  plain = NULL, factor = "factor", ordered = c("ordered", "factor"), date = "Date",
  time = c("POSIXct", "POSIXt"), duration = "difftime", time_of_day = c("hms", "difftime"),
  integer64 = "integer64"
)

# A class that files do not know is stored as its plain values.
key_record <- function(key) {
  fits <- vapply(key_classes, function(class) all(class %in% class(key)), NA)
  kind <- names(key_classes)[[max(which(fits))]]
  values <- if (kind == "integer64") as.character(key) else as.vector(unclass(key))
  drop_null(list(
    kind = kind, data = values, levels = attr(key, "levels"), zone = attr(key, "tzone"),
    units = attr(key, "units")
  ))
}

as_stored_key <- function(record) {
  check_choice(record$kind, names(key_classes), "kind")
  require_that(rlang::is_bare_atomic(record$data), "a key has no `data`")
  if (record$kind == "integer64") {
    check_installed("bit64", "for this table's keys")
    return(bit64::as.integer64(record$data))
  }
  class <- key_classes[[record$kind]]
  require_that(
    !"factor" %in% class || all(record$data %in% c(NA, seq_along(record$levels))),
    "a key's codes are not among its `levels`"
  )
  structure(
    record$data, levels = record$levels, tzone = record$zone, units = record$units, class = class
  )
}
