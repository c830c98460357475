# Observations and support points share one form: a vector of doubles, logicals or strings, or for
# several variables a data frame of such vectors.

new_data_frame <- function(columns, rows = length(columns[[1L]])) {
  attributes(columns) <- list(
    names = as.character(names(columns)), class = "data.frame", row.names = .set_row_names(rows)
  )
  columns
}

# bit64 4.8's `[` ignores an index that comes through the dots of lapply().
take_rows <- function(x, rows) {
  if (!is.data.frame(x)) {
    return(x[rows])
  }
  new_data_frame(lapply(x, function(column) column[rows]), length(rows))
}

bind_points <- function(pieces) {
  if (!is.data.frame(pieces[[1L]])) {
    return(unlist(pieces, use.names = FALSE))
  }
  variables <- rlang::set_names(names(pieces[[1L]]))
  new_data_frame(lapply(variables, function(name) bind_points(lapply(pieces, `[[`, name))))
}

drop_null <- function(x) {
  x[!vapply(x, is.null, NA)]
}

matrix_columns <- function(x) {
  stats::setNames(lapply(seq_len(ncol(x)), function(j) as.vector(x[, j])), colnames(x))
}

# Numbers the distinct rows of a list of columns (or of data frames), in order of appearance.
row_ids <- function(columns) {
  ids <- NULL
  for (column in columns) {
    codes <- if (is.list(column)) row_ids(column) else match(column, unique(column))
    if (!is.null(ids)) {
      keys <- (ids - 1) * max(codes, 0L) + codes
      codes <- match(keys, unique(keys))
    }
    ids <- codes
  }
  if (is.null(ids)) 1L else ids
}

# Where each of such numbers first appears.
first_rows <- function(ids) {
  first <- integer(max(ids, 0L))
  first[rev(ids)] <- rev(seq_along(ids))
  first
}

point_labels <- function(x) {
  if (is.list(x)) {
    do.call(paste, c(unname(lapply(x, point_labels)), sep = ", "))
  } else if (is.numeric(x)) {
    sprintf("%.15g", x + 0) # Adding zero turns -0 into 0.
  } else {
    as.character(x)
  }
}

# The number that each label spells, or NA.
parse_numbers <- function(x) {
  suppressWarnings(as.double(x))
}

# Factors, tables and row names turn numbers and logicals into text. This turns them back.
restore_labels <- function(labels) {
  labels <- enc2utf8(labels)
  numbers <- parse_numbers(labels)
  spelt <- labels == as.character(numbers) | labels == point_labels(numbers)
  if (all(is.na(labels) | (is.finite(numbers) & spelt))) {
    numbers
  } else if (all(labels %in% c("FALSE", "TRUE", NA))) {
    as.logical(labels)
  } else {
    labels
  }
}

# One variable, stripped of its class. A factor's codes never survive, since they depend on the
# order of its levels.
as_variable <- function(x, arg) {
  check_length(x, arg)
  x <- decode_variable(x)
  if (is.factor(x)) {
    return(restore_labels(levels(x))[as.integer(x)])
  }
  if (NCOL(x) == 1L && length(dim(x)) <= 2L) {
    if (is.numeric(x)) {
      return(as.double(x))
    }
    if (is.character(x)) {
      # R cannot sort text of unknown encoding by radix, and read.csv() gives such text.
      return(enc2utf8(as.vector(unclass(x))))
    }
    if (is.logical(x)) {
      return(as.vector(unclass(x)))
    }
  }
  abort_argument(
    x, "made of numbers, logicals, strings or factors", arg,
    "Convert it first, for example with as.numeric() or as.character()."
  )
}

# Vectors whose storage is not their value: bit64's integers, and haven's labelled ones, in which
# SPSS may declare some values missing.
is_coded <- function(x) {
  inherits(x, c("integer64", "haven_labelled"))
}

decode_variable <- function(x) {
  if (!is_coded(x)) {
    return(x)
  }
  load_classes(x)
  if (inherits(x, "integer64")) {
    return(structure(as.double(x), dim = dim(x), dimnames = dimnames(x), names = names(x)))
  }
  values <- as.vector(unclass(x))
  range <- attr(x, "na_range")
  values[values %in% attr(x, "na_values")] <- NA
  values[which(values >= range[1L] & values <= range[2L])] <- NA
  values
}

# Data from a file may be of such a class before its methods are loaded, and `[` would then drop it.
load_classes <- function(x) {
  for (variable in variables_of(x)) {
    if (is_coded(variable)) {
      check_installed(if (inherits(variable, "integer64")) "bit64" else "vctrs", "for these data")
    }
  }
}

as_points <- function(x, arg) {
  if (is.matrix(x) && ncol(x) != 1L) {
    x <- as.data.frame(unclass(decode_variable(x)), stringsAsFactors = FALSE)
  }
  if (!is.data.frame(x)) {
    return(as_variable(x, arg))
  }
  if (length(x) == 0L) {
    abort_sanov("{.arg {arg}} has no column of observations: give at least one.")
  }
  check_distinct(names(x), paste0("names(", arg, ")"))
  as_variables(lapply(x, as_variable, arg))
}

# The inverse of variables_of().
as_variables <- function(columns) {
  if (length(columns) == 1L) columns[[1L]] else new_data_frame(columns)
}

variables_of <- function(x) {
  if (is.data.frame(x)) x else list(x)
}

check_complete <- function(x, arg) {
  for (variable in variables_of(x)) {
    valid <- if (is.numeric(variable)) is.finite(variable) else !is.na(variable)
    check_each(variable, valid, "finite numbers or labels", arg)
  }
}

# `x` in the type of `like` where that loses nothing, so that a user's function sees the support
# as it saw the data.
cast_points <- function(x, like) {
  if (is.data.frame(x)) {
    return(new_data_frame(Map(cast_points, x, like)))
  }
  if (typeof(x) == typeof(like)) {
    return(x)
  }
  if (is.character(like)) {
    return(point_labels(x))
  }
  cast <- if (is.logical(like)) as.logical(x) else parse_numbers(x)
  if (anyNA(cast) || (is.numeric(x) && any(cast != x))) x else cast
}

as_complete_points <- function(x, arg) {
  x <- as_points(x, arg)
  if (NROW(x) == 0L) {
    abort_sanov("{.arg {arg}} is empty: give at least one value.")
  }
  check_complete(x, arg)
  x
}
