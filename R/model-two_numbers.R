# Many functions take c(lower, upper) as a range, but a model takes it as two values. It says so at
# once, since a fit on two values looks like any other.

# `parameters` and `support` are as the user gave them, and have passed their checks. `counts`
# names the parameters that cannot be continuous.
inform_two_numbers <- function(parameters, support, counts = NULL) {
  pairs <- if (!is.data.frame(parameters)) Filter(is_two_numbers, parameters)
  if (is_two_numbers(support) && !all(support %in% binary_codes)) {
    pairs$support <- support
  }
  if (length(pairs) == 0L) {
    return(invisible())
  }
  cli::cli_inform(c(
    "{.code {pair_code(pairs)}} {?is/are each} read as just two values.",
    i = "For everything between them, write {.code {range_code(pairs, counts)}}.",
    i = "If two values are meant, wrap them in {.fn I} to silence this message."
  ), class = "sanov_two_numbers")
}

pair_code <- function(pairs) {
  paste0(names(pairs), " = c(", vapply(pairs, function(x) toString(short_labels(x)), ""), ")")
}

range_code <- function(pairs, counts) {
  form <- ifelse(names(pairs) %in% counts, "%s = %s:%s", "%s = continuous(%s, %s)")
  end <- function(f) short_labels(vapply(pairs, f, 0))
  sprintf(form, names(pairs), end(min), end(max))
}

# The usual codes of a variable that does have two values: 0 and 1, 1 and 2, or -1 and 1.
binary_codes <- -1:2

# 1:2 is a sequence, and I() gives a class.
is_two_numbers <- function(x) {
  is.numeric(x) && !is.object(x) && length(x) == 2L && !identical(abs(x[[2L]] - x[[1L]]), 1L)
}
