#' Model of independent data from a log density
#'
#' Any distribution, on points or on ranges. The density is renormalised on the support, so it is
#' needed only up to a constant, which may depend on the parameters. On points it is evaluated for a
#' batch of parameter values at a time, and the whole table is never held.
#'
#' @section On a range:
#' The density is integrated for each parameter value, in whatever place and units. It may have
#' poles, heavy tails, and jumps or corners that move with the parameters. It is called at points
#' far beyond its mass, where `NaN` counts as zero; its warnings are not shown. An integral that is
#' infinite or does not converge is an error.
#'
#' A narrow peak far from the rest is found if it lies among the data, at a parameter's value or at
#' a number in the function's code. Elsewhere it can be missed if it is under about a thirtieth as
#' wide as it is far. Each further range costs about a hundred times as much, and an oblique edge
#' more.
#'
#' @param log_density A function `log_density(x, <parameters by name>)`. It gets many points at once
#'   as `x` (a data frame for several variables) and one value of each parameter, and returns a
#'   number for each point: `-Inf` where the probability is zero.
#' @param parameters A named list or a data frame, of numbers or labels. In a list, one value fixes
#'   a parameter, several make a grid, and [continuous()] gives a range; grids are crossed, the
#'   first varying fastest. A data frame has a row for each value. Two bare numbers are two values,
#'   not a range, and a message says so unless they are wrapped in [I()].
#' @param support The values that an observation can take: a vector of distinct numbers or labels,
#'   a [continuous()] range or [whole_numbers()]. For several variables, a data frame of points, or
#'   a named list of vectors and up to three ranges, to be crossed. An observation matches a point
#'   if it lies within 1e-6 of the spacing from it. See [supports].
#' @param uniform `NULL`, or strings that name variables of `support` which are meant to be uniform.
#'   The density is not changed.
#' @param cdf `NULL`, or for one variable on a range a function `cdf(x, <parameters by name>)` that
#'   returns `P(X <= x)`. Bands, quantiles and observations then need no integral, which is much
#'   faster. `log_density` must be normalised as `cdf` is, though `support` may truncate them both.
#' @returns A model, of class `sanov_model`.
#' @seealso [families] for built-in densities, which are faster, and [model-methods].
#' @examples
#' zipf <- model_iid(function(x, power) -power * log(x), list(power = 1:3), support = 1:5)
#' predict(zipf)
#'
#' model_iid(function(x, power) -power * log(x), list(power = 2:5), support = continuous(1, Inf))
#'
#' model_iid(
#'   function(x, coupling) coupling * x$left * x$right,
#'   parameters = list(coupling = seq(-1, 1, by = 0.1)),
#'   support = list(left = c(-1, 1), right = c(-1, 1))
#' )
#'
#' # A trial in which each dose was equally likely
#' model_iid(
#'   function(x, slope) dbinom(x$cured, 1, plogis(slope * x$dose - 1), log = TRUE),
#'   parameters = list(slope = continuous(-2, 2)),
#'   support = list(cured = 0:1, dose = 0:3), uniform = "dose"
#' )
#' @export
model_iid <- function(log_density, parameters, support, uniform = NULL, cdf = NULL) {
  model <- function_model(log_density, parameters, support, 0L, cdf)
  if (!is.null(uniform)) {
    check_variable_names(uniform, support_points(model))
    model$uniform <- as.vector(uniform)
  }
  model
}

check_variable_names <- function(x, support, arg = rlang::caller_arg(x)) {
  if (!is.character(x)) {
    abort_argument(x, "names of variables, as strings", arg)
  }
  names <- variable_names(support)
  advice <- paste0("It has ", if (is.null(names)) "only one" else format_values(names, 20L), ".")
  check_each(x, x %in% names, "names of the support's variables", arg, advice)
}

#' Markov chain from a log density
#'
#' Any chain: of any order on points, or of order 1 on a range. The density is renormalised over
#' `to` for each `from`. Every transition is evaluated, so a large chain with few possible
#' transitions is better given to [model_table()] as sparse matrices.
#'
#' @param log_density A function `log_density(from, to, <parameters by name>)`. It gets all the
#'   transitions at once and one value of each parameter, and returns a number for each transition:
#'   `-Inf` where the probability is zero. Above order 1, `from` is a matrix with a column for each
#'   lag, latest first.
#' @param order A whole number, 1 or more: how many past values the next depends on. A support of
#'   several variables, or a range, needs order 1.
#' @inheritParams model_iid
#' @returns A model, of class `sanov_model`.
#' @seealso [model_ar()], and [model-methods].
#' @examples
#' sticky <- model_markov(
#'   function(from, to, stay) log(ifelse(from == to, stay, 1 - stay)),
#'   parameters = list(stay = seq(0.1, 0.9, by = 0.1)),
#'   support = c("dry", "wet")
#' )
#' predict(sticky, at = 0.8)
#'
#' model_markov(
#'   function(from, to, coef) -(to - coef * from[, 1] + 0.3 * from[, 2])^2 / 2,
#'   parameters = list(coef = seq(0, 1, by = 0.1)), support = -3:3, order = 2
#' )
#' @export
model_markov <- function(log_density, parameters, support, order = 1) {
  check_order(order, min = 1)
  function_model(log_density, parameters, support, order)
}

check_order <- function(order, min = 0) {
  check_number(order, min = min, max = 30, whole = TRUE)
}

function_model <- function(log_density, parameters, support, order, cdf = NULL) {
  check_function(log_density)
  values <- as_parameters(parameters)
  check_signature(log_density, order, c(names(values$grid), names(values$fixed)))
  if (!missing(support)) {
    check_transition_count(support, order)
  }
  space <- complete_space(as_support(support), order)
  model <- new_model("function", "Custom density", space, values, log_density = log_density)
  check_chain_ranges(model)
  if (!is.null(cdf)) {
    model <- with_cdf(model, cdf)
  }
  # One trial, so that a mistake shows where the model is written.
  first <- take_rows(model$grid, 1L)
  if (!needs_nodes(model)) {
    evaluate_log_density(model, cell_steps(space), first)
  } else if (order == 0L) {
    function_log_totals(model, first)
  } else {
    chain_outline(model, first, 1)
  }
  inform_two_numbers(parameters, support)
  model
}

# `f` must take the observations first, and then `parameters` by name.
check_signature <- function(f, order, parameters = NULL, arg = rlang::caller_arg(f)) {
  leading <- if (order == 0L) "x" else c("from", "to")
  arguments <- if (is.primitive(f)) "..." else names(formals(f))
  takes_all <- length(arguments) >= length(leading) &&
    all(parameters %in% arguments[-seq_along(leading)])
  if (!takes_all && !"..." %in% arguments) {
    abort_sanov(c(
      "{.arg {arg}} takes the arguments {.code ({toString(arguments)})}.",
      i = "For {describe_order(order)}, write {.code function({toString(c(leading, parameters))})}."
    ))
  }
}

row_batches <- function(count, size) {
  lapply((seq_len(ceiling(count / size)) - 1) * size, function(done) {
    (done + 1):min(count, done + size)
  })
}

# A row for each step and a column for each row of `at`. If `lenient`, NaN and Inf are let through.
evaluate_log_density <- function(model, steps, at, lenient = FALSE) {
  cells <- NROW(steps[[1L]])
  arguments <- step_arguments(steps)
  names(arguments) <- if (model$order == 0L) "x" else c("from", "to")
  columns <- log_density_by_row(model, at, lapply(names(arguments), as.name), arguments)
  where <- function(row) parameter_labels(take_rows(at, row))
  row <- match(FALSE, lengths(columns) == cells & vapply(columns, is.numeric, NA))
  if (!is.na(row)) {
    abort_sanov(c(
      "{.arg log_density} must return {cells} number{?s}, but at {where(row)} it returned
       {describe_value(columns[[row]])}.",
      i = "It gets all the points at once: vectorise it, for example with {.fn ifelse}."
    ))
  }
  table <- as.double(unlist(columns, use.names = FALSE))
  dim(table) <- c(cells, nrow(at))
  if (!lenient && (anyNA(table) || max(table, 0) == Inf)) {
    place <- which(is.na(table) | table == Inf, arr.ind = TRUE)[1L, ]
    abort_log_density(table[, place[[2L]]], place[[1L]], steps, where(place[[2L]]))
  }
  table
}

# What the user's function returns at each `row` of `at`. Its `leading` arguments are expressions
# in `data`, which keeps the points out of the call that an error or a warning would print.
log_density_by_row <- function(model, at, leading, data, field = "log_density") {
  frame <- list2env(c(data, unclass(model)[field], list(at = unclass(at))))
  parameters <- lapply(seq_along(at), function(j) call("[[", call("[[", quote(at), j), quote(row)))
  names(parameters) <- names(at)
  call <- as.call(c(as.name(field), leading, model$fixed, parameters))
  evaluate <- function(row) {
    frame$row <- row
    eval(call, frame, NULL)
  }
  with_user_errors(
    lapply(seq_len(nrow(at)), evaluate), field,
    paste0(
      "It was given all the points at once, at ", parameter_labels(take_rows(at, frame$row)), "."
    )
  )
}

abort_log_density <- function(values, cell, steps, where) {
  abort_sanov(c(
    "{.arg log_density} returned {values[[cell]]} for {.val {step_label(steps, cell)}}
     at {where}.",
    i = "Return a finite number, or {.code -Inf} for a probability of zero."
  ))
}
