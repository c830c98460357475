as_support <- function(support, arg = "support") {
  if (missing(support) || is.null(support)) {
    abort_sanov(c(
      "{.arg {arg}} is missing.",
      i = "Give the values that an observation can take, such as {.code 0:10} or
           {.code continuous(0, Inf)}."
    ))
  }
  if (is_infinite_support(support)) {
    return(support)
  }
  if (rlang::is_bare_list(support)) {
    check_named_list(without_ranges(support), arg)
    support <- lapply(support, as_support, arg)
    if (any(vapply(support, is_continuous, NA))) {
      return(as_region(support, arg))
    }
    support <- cross_values(support, max_points, arg)
  }
  check_size(NROW(support), max_points, "points", arg, "Use fewer points.")
  support <- as_complete_points(support, arg)
  check_distinct(support, arg)
  support
}

as_finite_support <- function(support, arg = "support") {
  support <- as_support(support, arg)
  if (is_infinite_support(support)) {
    abort_sanov("{.arg {arg}} must be points here, not {describe_support(support)}: list them.")
  }
  support
}

check_named_list <- function(x, arg) {
  if (length(x) == 0L || !rlang::is_named(x) || any(vapply(x, is.list, NA))) {
    abort_argument(x, "a list of vectors that all have names, or a data frame", arg)
  }
  check_distinct(names(x), paste0("names(", arg, ")"))
}

# Every combination, the first varying fastest.
cross_values <- function(values, limit, arg) {
  size <- prod(lengths(values))
  check_size(size, limit, "combinations", arg, "Use fewer values of each.")
  repeats <- cumprod(c(1, lengths(values)))[seq_along(values)]
  crossed <- Map(function(x, each) rep(x, each = each, length.out = size), values, repeats)
  new_data_frame(crossed, size)
}

# The index in `support` of each row of `x`, or NA.
match_points <- function(x, support, arg) {
  x <- align_variables(x, support, arg)
  if (!is.data.frame(support)) {
    return(match_variable(x, support))
  }
  codes <- Map(function(values, points) {
    levels <- unique(points)
    c(match(points, levels), match_variable(values, levels))
  }, x, support)
  ids <- row_ids(codes)
  own <- seq_len(nrow(support))
  match(ids[-own], ids[own])
}

match_variable <- function(x, points) {
  if (is.numeric(points)) {
    numbers <- if (is.character(x)) parse_numbers(x) else as.double(x)
    core_match(numbers, points)
  } else if (is.numeric(x)) {
    match(x, parse_numbers(points), incomparables = NA)
  } else {
    match(x, points)
  }
}

support_from_names <- function(labels, size, arg) {
  as_support(if (is.null(labels)) seq_len(size) else restore_labels(labels), arg)
}

# The position in `support` of each of a table's rows: by name if the names are the support's
# points in some order, and otherwise NULL.
positions_by_name <- function(labels, support) {
  if (is.null(labels)) {
    return(NULL)
  }
  positions <- match(labels, point_labels(support))
  if (anyNA(positions) && !is.data.frame(support)) {
    positions <- match_variable(labels, support)
  }
  if (!anyNA(positions) && !anyDuplicated(positions)) positions
}

# The columns of `x` that `support` describes, in its order.
align_variables <- function(x, support, arg, other = "the support") {
  if (inherits(support, "sanov_region")) {
    support <- new_data_frame(lapply(support, function(variable) logical()))
  }
  if (!is.data.frame(x) && !is.data.frame(support)) {
    return(x)
  }
  if (is.data.frame(x) && is.data.frame(support)) {
    if (all(names(support) %in% names(x))) {
      return(x[names(support)])
    }
    if (has_default_names(x, length(support)) || has_default_names(support, length(x))) {
      return(rlang::set_names(x, names(support)))
    }
  }
  abort_sanov(c(
    "{.arg {arg}} has {describe_variables(x)}, but {other} has {describe_variables(support)}.",
    i = "Columns are variables: choose them with {.code sketch(column =)}, or rename them.",
    i = "Several sequences of a chain go in a list, or in rows with {.code wide = TRUE}."
  ))
}

# Columns that came from a matrix with no names can only be matched by position.
has_default_names <- function(x, count) {
  identical(names(x), paste0("V", seq_len(count)))
}

describe_variables <- function(x) {
  if (is.data.frame(x)) paste("the variables", format_values(names(x))) else "a single variable"
}

# As match_points(), but a value off the support is an error. NA stays NA.
locate_points <- function(x, support, arg) {
  index <- match_points(x, support, arg)
  if (anyNA(index)) {
    off <- which(is.na(index) & stats::complete.cases(x))
    if (length(off) > 0L) {
      abort_off_support(take_rows(x, off), support, arg)
    }
  }
  index
}

abort_off_support <- function(values, support, arg) {
  has_points <- !is_continuous(support) || isTRUE(support$whole)
  abort_sanov(c(
    "{.arg {arg}} holds {format_values(unique(values))}, off the support.",
    i = "The support is {describe_support(support)}.",
    i = if (has_points) "Widen the support, or round the data to its points.",
    i = if (!has_points) "Widen the support, or choose a model that allows such values."
  ))
}

describe_support <- function(support) {
  if (is_continuous(support)) {
    return(describe_range(support))
  }
  if (is_infinite_support(support)) {
    return(paste0(names(support), ": ", vapply(support, describe_support, ""), collapse = "; "))
  }
  count <- format_count(NROW(support))
  if (is.data.frame(support)) {
    paste(count, "points of", toString(names(support)))
  } else if (is.numeric(support) && length(support) > 5L) {
    paste(count, "points from", format(min(support)), "to", format(max(support)))
  } else {
    format_values(support)
  }
}
