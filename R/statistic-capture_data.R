# Keeping data out of a captured function (see statistic-capture.R).

# These always give the same small result for the same large argument.
reducers <- c(
  "$", "@", "[", "[[", "IQR", "NROW", "coef", "coefficients", "colMeans", "cor", "cov", "length",
  "levels", "mad", "max", "mean", "median", "min", "ncol", "nrow", "quantile", "range", "sd",
  "sigma", "sum", "var", "vcov", "weighted.mean"
)

# What may stand inside a reducer, besides other reducers.
arithmetic <- c(
  "!", "&", "(", "*", "+", "-", "/", ":", "<", "<=", "==", ">", ">=", "^", "|", "abs", "c", "exp",
  "is.na", "log", "seq", "sqrt"
)

# These give their arguments a meaning of their own.
quoters <- c(
  "~", "bquote", "eval", "expression", "filter", "local", "mutate", "quote", "subset", "substitute",
  "summarise", "transform", "transmute", "with", "within"
)

# Replaces calls such as mean(pilot) by their values, so that `pilot` need not be kept.
fold_constants <- function(f) {
  locals <- c(names(formals(f)), bound_names(body(f)))
  fold <- function(code) {
    if (!is.call(code) || rlang::is_call(code, quoters)) {
      return(code)
    }
    value <- if (rlang::is_call(code, reducers)) constant_value(code, locals, environment(f))
    if (!is.null(value)) {
      return(value)
    }
    calls <- vapply(as.list(code), is.call, NA)
    code[calls] <- lapply(as.list(code)[calls], fold)
    code
  }
  as.function(c(lapply(formals(f), fold), list(fold(body(f)))), environment(f))
}

# Every name that `code` assigns to or takes as an argument, at any depth.
bound_names <- function(code) {
  if (!is.call(code)) {
    return(NULL)
  }
  own <- if (rlang::is_call(code, c("<-", "<<-", "=", "for"))) {
    all.vars(code[[2L]])
  } else if (rlang::is_call(code, "function")) {
    names(code[[2L]])
  }
  c(own, unlist(lapply(as.list(code), bound_names)))
}

# NULL unless `code` is a reduction of outer variables to something smaller.
constant_value <- function(code, locals, env) {
  variables <- unique(names(variable_uses(code)))
  if (!is_pure(code) || any(c(variables, all.names(code[[1L]])) %in% locals)) {
    return(NULL)
  }
  value <- tryCatch(eval(code, env), error = function(e) NULL, warning = function(w) NULL)
  sources <- lapply(variables[nzchar(variables)], get0, env)
  is_smaller <- any(vapply(sources, function(x) is.recursive(x) || length(x) > length(value), NA))
  if (is.atomic(value) && is_smaller) value
}

is_pure <- function(code) {
  !is.call(code) ||
    (rlang::is_call(code, c(reducers, arithmetic)) && all(vapply(as.list(code)[-1L], is_pure, NA)))
}

check_not_fitted <- function(value) {
  if (is.list(value) && is.object(value) && !is.data.frame(value) &&
        any(c("residuals", "fitted", "fitted.values") %in% names(value))) {
    abort_sanov(c(
      "{.arg f} needs a whole fitted {.cls {class(value)[[1]]}} model, which holds its data.",
      i = "Write it with the numbers that it needs, such as {.code coef(fit)}."
    ))
  }
}

# Whatever was not reduced is compared with the data. A few values prove nothing, and a sorted grid
# may well be both the function's knots and the data.
check_data_not_kept <- function(statistic, x) {
  first <- if (rlang::is_bare_list(x) && length(x) > 0L) x[[1L]] else x
  columns <- if (length(dim(first)) == 2L) colnames(first)
  parts <- lapply(statistic$parts, without_masked, columns)
  kept <- unlist(lapply(parts, function(part) leaves(part$definition)), FALSE)
  kept <- kept[lengths(kept) >= 20L]
  if (length(kept) == 0L) {
    return(invisible())
  }
  for (data in c(leaves(x), if (rlang::is_bare_list(x)) list(unlist(x)))) {
    if (any(vapply(kept, is_copy_of, NA, data))) {
      abort_sanov(c(
        "The function of {.arg statistic} names the data, so the sketch would hold them.",
        i = "Compute what it needs beforehand, as in {.code centre <- mean(x)}, and name that."
      ))
    }
  }
}

leaves <- function(x) {
  if (is.list(x)) unlist(lapply(unclass(x), leaves), FALSE, FALSE) else if (is.atomic(x)) list(x)
}

is_copy_of <- function(kept, data) {
  if (length(kept) != length(data)) {
    return(FALSE)
  }
  data <- as.vector(data)
  isTRUE(is.unsorted(data, na.rm = TRUE, strictly = TRUE)) &&
    isTRUE(all.equal(sort(as.vector(kept)), sort(data), tolerance = 0))
}
