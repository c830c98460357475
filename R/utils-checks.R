# Checks of single arguments. `arg` is a promise, so a check that passes formats nothing.

check_required <- function(x, arg = rlang::caller_arg(x)) {
  if (missing(x)) {
    abort_sanov("{.arg {arg}} is missing, and has no default: supply it.")
  }
}

# `expected` and `advice` are plain text.
abort_argument <- function(x, expected, arg, advice = NULL) {
  abort_sanov(c(
    "{.arg {arg}} must be {expected}, not {describe_value(x)}.",
    i = if (!is.null(advice)) "{advice}"
  ))
}

# One finite number from `min` to `max`, and greater than `above`.
check_number <- function(x, min = -Inf, max = Inf, above = -Inf, whole = FALSE,
                         arg = rlang::caller_arg(x)) {
  check_required(x, arg)
  check_decoded(x, arg)
  is_number <- is.numeric(x) && length(x) == 1L && is.finite(x)
  if (!is_number || !all(x >= min, x <= max, x > above, !whole || x == round(x))) {
    limits <- c(
      if (above > -Inf) paste("above", above),
      if (min > -Inf) paste("no less than", min),
      if (max < Inf) paste("no more than", format_count(max))
    )
    noun <- if (whole) "a whole number" else "a finite number"
    abort_argument(x, trimws(paste(noun, paste(limits, collapse = " and "))), arg)
  }
}

# Only data are decoded: see decode_variable().
check_decoded <- function(x, arg) {
  if (is.object(x) && is_coded(x)) {
    abort_argument(x, "plain numbers", arg, "Convert it with as.numeric().")
  }
}

check_flag <- function(x, arg = rlang::caller_arg(x)) {
  check_required(x, arg)
  if (!is.logical(x) || length(x) != 1L || is.na(x)) {
    abort_argument(x, "TRUE or FALSE", arg)
  }
}

check_choice <- function(x, choices, arg = rlang::caller_arg(x)) {
  check_required(x, arg)
  if (!is.character(x) || length(x) != 1L || !any(x == choices, na.rm = TRUE)) {
    abort_argument(x, paste("one of", format_values(choices, most = Inf)), arg)
  }
}

check_function <- function(x, arg = rlang::caller_arg(x)) {
  check_required(x, arg)
  if (!is.function(x)) {
    abort_argument(x, "a function", arg)
  }
}

check_class <- function(x, class, expected, arg = rlang::caller_arg(x), advice = NULL) {
  check_required(x, arg)
  if (!inherits(x, class)) {
    abort_argument(x, expected, arg, advice)
  }
}

check_model <- function(x, arg = rlang::caller_arg(x)) {
  check_class(
    x, "sanov_model", "a model", arg,
    "Make one with model_iid(), model_table() or a family such as model_cauchy()."
  )
  if (inherits(x, "sanov_average_model")) {
    abort_sanov(c(
      "{.arg {arg}} must be one family here, not an average of several.",
      i = "{.fn model_average} is for {.fn sanov}, {.fn sanov_each} and their results."
    ))
  }
}

check_statistic <- function(x, arg = rlang::caller_arg(x)) {
  check_class(
    x, "sanov_statistic", "a statistic", arg,
    "Wrap a function in statistic(), or use a built-in one such as statistic_moments()."
  )
}

check_sketch <- function(x, arg = rlang::caller_arg(x)) {
  check_class(x, "sanov_sketch", "a sketch", arg, "Make one with sketch() or reported().")
}

# A method's `...` would otherwise swallow a misspelt argument.
check_dots_empty <- function(...) {
  if (...length() > 0L) {
    labels <- rlang::names2(substitute(...()))
    labels[labels == ""] <- "an unnamed one"
    abort_sanov(c(
      "{.arg ...} must be empty, but holds {.arg {labels}}.",
      i = "Check the spelling of the arguments' names."
    ))
  }
}

# Stops at the first element of `x` that is not `valid`. `expected` and `advice` are plain text.
check_each <- function(x, valid, expected, arg, advice = NULL) {
  if (!isTRUE(all(valid))) {
    abort_sanov(c(
      "{.arg {arg}} must hold {expected}, not {format_values(x[is.na(valid) | !valid][1L])}.",
      i = if (!is.null(advice)) "{advice}"
    ))
  }
}

# A numeric vector or array with no NA, and with no infinity unless `finite` is FALSE.
check_numbers <- function(x, finite = TRUE, arg = rlang::caller_arg(x)) {
  check_required(x, arg)
  if (!is.numeric(x)) {
    abort_argument(x, "numeric", arg)
  }
  check_decoded(x, arg)
  check_length(x, arg)
  if (if (is.double(x)) core_surely_finite(x) else !anyNA(x)) {
    return(invisible(x))
  }
  if (finite) {
    check_each(x, is.finite(x), "finite numbers", arg)
  } else {
    check_each(x, !is.na(x), "numbers", arg)
  }
}

check_non_negative <- function(x, arg = rlang::caller_arg(x)) {
  check_numbers(x, arg = arg)
  if (length(x) > 0L && min(x) < 0) {
    check_each(x, x >= 0, "numbers that are zero or more", arg)
  }
}

check_counts <- function(x, arg = rlang::caller_arg(x)) {
  check_non_negative(x, arg)
  if (is.double(x)) {
    check_each(
      x, x == trunc(x), "whole numbers", arg,
      "These are frequencies. Shares or survey weights would misstate how much data there is."
    )
  }
}

check_distinct <- function(x, arg = rlang::caller_arg(x)) {
  repeated <- if (is.data.frame(x)) {
    match(TRUE, row_ids(x) < seq_len(nrow(x)), nomatch = 0L)
  } else {
    anyDuplicated(x)
  }
  if (repeated > 0L) {
    abort_sanov(c(
      "{.arg {arg}} holds {format_values(take_rows(x, repeated))} more than once.",
      i = "Give each value once."
    ))
  }
}

# Refuses a table before any of it is allocated. `what` and `advice` are plain text.
check_size <- function(size, limit, what, arg, advice) {
  if (size > limit) {
    abort_sanov(c(
      "{.arg {arg}} would need {format_count(size)} {what}; the limit is {format_count(limit)}.",
      i = "{advice}"
    ))
  }
}

# A compact sequence such as 1:1e12 takes no memory until it is read.
check_length <- function(x, arg) {
  if (!isS4(x)) {
    check_size(length(x), .Machine$integer.max, "values at once", arg, "Give fewer.")
  }
}

check_installed <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    abort_sanov(c(
      "The {.pkg {package}} package is needed {purpose}.",
      i = "Install it with {.code install.packages(\"{package}\")}."
    ))
  }
}

# The interval for each of `size` means, from `value` where it is known and the bounds elsewhere.
resolve_bounds <- function(value, lower, upper, size) {
  value <- as_component_vector(if (is.null(value)) rep(NA, size) else value, size, "value", FALSE)
  lower <- as_component_vector(lower, size, "lower", TRUE)
  upper <- as_component_vector(upper, size, "upper", TRUE)
  check_each(value, !is.nan(value) & !is.infinite(value), "finite numbers or NA", "value")
  check_each(lower, lower < Inf, "finite numbers or -Inf", "lower")
  check_each(upper, upper > -Inf, "finite numbers or Inf", "upper")
  check_each(
    lower, lower <= upper, "numbers no greater than `upper`", "lower",
    "Check that the bounds are the right way round."
  )
  known <- !is.na(value)
  check_each(
    value, !known | (value >= lower & value <= upper), "numbers from `lower` to `upper`", "value",
    "Use NA for a component that is known only by its bounds."
  )
  lower[known] <- upper[known] <- value[known]
  list(lower = lower, upper = upper)
}

as_component_vector <- function(x, size, arg, recycle) {
  x <- decode_variable(x)
  is_numeric <- is.numeric(x) || (is.logical(x) && all(is.na(x)))
  if (!is_numeric || !(length(x) == size || (recycle && length(x) == 1L))) {
    expected <- paste("numeric, with one element for each of the", size, "components")
    abort_argument(x, if (size == 1L) "one number" else expected, arg)
  }
  rep_len(as.double(x), size)
}
