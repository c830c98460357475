#' Sketch data
#'
#' Reduces data to the sample mean of a statistic. A sketch's size does not grow with the data, and
#' it holds no observation, except for a chain's ends (see below). It is not a privacy guarantee.
#' The sketch keeps its settings, so that [update()][update.sanov_sketch] can add more data.
#'
#' @section Missing values:
#' With `missing = "ignore"`, `NA` is dropped and counted; in a chain it splits the sequence. This
#' assumes that values are missing for reasons unrelated to them.
#'
#' `missing = "worst_case"` assumes nothing. The gaps count in `nobs()`, and each component is known
#' only between the least and the most that a filling could give, so the divergence is never larger
#' than that of any filling. For [statistic_type()] the set is exactly that of the fillings, taken
#' as distributions (for a chain, as flows that join up the known transitions). A component that is
#' unbounded on the model's support loses its bound on that side. On an infinite support, bounds are
#' known for shares, moments and the log ratios of the Cauchy, Student, Laplace and logistic
#' families; any other component is taken to be unbounded.
#'
#' `NaN` and infinite values are errors.
#'
#' @section Forgetting:
#' With `forget` below 1, each observation counts `forget` times as much as the next, and `nobs()`
#' is the sum of these discounts, at most `1 / (1 - forget)`. A row of frequency 3 is three
#' observations in a row. A dropped `NA` discounts nothing. In a chain each transition is
#' discounted by the later ones of its own list element or group: these run side by side.
#'
#' @section A chain's ends:
#' A chain's sketch counts the states in which its sequences start and finish. Once they take more
#' than 256 values that are neither whole numbers nor points of a finite support, it counts bins
#' instead. To go on later, it also keeps the last state and time of the sequence or of each of up
#' to 1,000 groups, under a digest of the group's label. With more groups it keeps the greatest
#' label itself.
#'
#' It also counts how many sequences went from each start to each finish in each number of steps,
#' and keeps the start of each sequence that may go on. This gives short sequences their exact
#' likelihood. With forgetting, binned ends or over 4,096 such combinations, it does without.
#'
#' @section Databases:
#' A lazy dbplyr table is reduced by its engine, so that only aggregates come back: counts on a
#' finite support, sums for built-in statistics, and window functions for chains. Anything else,
#' such as a [statistic()] of an R function on a continuous support, is read in chunks of bounded
#' size or, under Spark, run on the workers, which then need this package. Rows have no order in a
#' database, so chains and forgetting need `order_by`.
#'
#' With `by`, each query covers all the groups. The engine counts bins and discrete values, and sums
#' built-in statistics. For anything else, and for chains and forgetting, one query streams the rows
#' in chunks.
#'
#' The sketch is that of the collected table. The rows are read once, into a temporary table of the
#' columns in use, so the connection must be allowed to make one. Tested on SQLite, PostgreSQL,
#' DuckDB and Spark.
#'
#' @param x A vector, factor or `ts`; a matrix, data frame or lazy database table, whose columns are
#'   variables; for independent data, a `table` of counts; for a chain, a list of sequences; or
#'   `NULL`, for an empty sketch. dplyr's groups mean `by`, unless `group_by` names them.
#' @param statistic A statistic, such as [statistic()] or [statistic_moments()] makes. The default,
#'   [statistic_histogram()], serves any one column of numbers.
#' @param column Strings naming the columns of `x` that hold the observations. The default is every
#'   column that `order_by`, `group_by`, `weights` and `by` do not name.
#' @param order_by For a chain or with `forget`, the name of a column of times (numbers, dates or
#'   date-times), or a vector of them. Tied times in a sequence are an error, and so are a chain's
#'   uneven times without `step`.
#' @param group_by For a chain, the names of the columns that tell sequences apart, or a vector
#'   that does.
#' @param step A positive number or a `difftime`: the longest time between neighbours, in days for
#'   dates and seconds for date-times. A longer gap splits the sequence.
#' @param support A support, as in [model_iid()]. Observations are checked against it and snapped to
#'   its points, while a mistake can still be put right. A statistic that was made from a model
#'   brings that model's support.
#' @param weights Whole-number frequencies, or the name of a column of them: one for each
#'   observation or, for a chain, for each sequence. Survey weights would give false certainty, so
#'   fractions are an error.
#' @param forget A number above 0 and at most 1: the discount for each later observation, for
#'   parameters that drift.
#' @param missing `"ignore"` or `"worst_case"`: what `NA` means.
#' @param wide `TRUE` if `x` is a matrix or data frame with a row for each of a chain's sequences
#'   and a column for each time, earliest first, as in TraMineR. `column` then picks those columns,
#'   and `weights` has one frequency for each row. `NA`, empty text and the void and missing states
#'   of a TraMineR sequence object are gaps, which at either end of a row only make it shorter. The
#'   sketch does not keep these three arguments.
#' @param by For a sketch of each group, the names of the columns that hold its keys. It may also be
#'   a vector with a key for each observation, or a named list of such vectors. Missing keys form a
#'   group.
#' @returns A sketch, of class `sanov_sketch`. With `by`, a [table of sketches][sketch_keys], sorted
#'   by its keys.
#' @seealso [reported()] when only the means are at hand, [merge()][merge.sanov_sketch] to pool
#'   samples, [write_sketch()], [sketch-methods], `vignette("streams")`, and [sanov()] for the
#'   posterior.
#' @examples
#' sketch(rivers)
#' sketch(mtcars, column = "mpg", by = c("cyl", "am"))
#' sketch(faithful, statistic_moments(2), column = "waiting")
#' sketch(c(0, 1, 2, NA), statistic_moments(1), weights = c(10, 5, 1, 2))
#' sketch(Nile, statistic_moments(1), forget = 0.9)
#' sketch(airquality$Ozone, statistic_bins(c(0, 50, Inf), right = TRUE), missing = "worst_case")
#'
#' changed <- statistic(function(from, to) cbind(changed = from != to), order = 1)
#' sketch(list(c("dry", "dry", "wet"), c("wet", "dry")), changed)
#' sketch(rbind(c("dry", "dry", "wet"), c("wet", "dry", NA)), changed, wide = TRUE)
#'
#' visits <- data.frame(
#'   patient = c(1, 1, 1, 2, 2),
#'   day = as.Date("2024-03-01") + c(0, 1, 5, 0, 1),
#'   state = c("ill", "well", "ill", "ill", "ill")
#' )
#' sketch(visits, changed, order_by = "day", group_by = "patient", step = 1)
#' @export
sketch <- function(x, statistic = statistic_histogram(), column = NULL, order_by = NULL,
                   group_by = NULL, step = NULL, support = NULL, weights = NULL, forget = 1,
                   missing = "ignore", wide = FALSE, by = NULL) {
  check_flag(wide)
  check_choice(missing, c("ignore", "worst_case"))
  check_required(x)
  if (inherits(x, c("Surv", "sanov_intervals"))) {
    abort_argument(
      x, "values that are known", "x", "Give censored observations to sanov() as they are."
    )
  }
  check_statistic(statistic)
  check_number(forget, above = 0, max = 1)
  given <- drop_null(list(
    forget = as.double(forget), missing = as.vector(missing), column = column_argument(column),
    order_by = column_argument(order_by), group_by = column_argument(group_by), step = step,
    weights = column_argument(weights),
    support = if (!is.null(support)) as_support(support)
  ))
  check_settings(given, statistic$order)
  empty <- empty_sketch(statistic)
  empty$settings <- lasting_settings(given, x)
  by <- implied_by(x, column_argument(by), given$group_by)
  if (!is.null(by)) {
    if (wide) {
      abort_argument(wide, "FALSE beside `by`", "wide", "Give a row for each step instead.")
    }
    return(add_groups(empty_table(empty, x, by), x, by, given))
  }
  if (wide) {
    # These name columns of the wide form only.
    empty$settings[c("column", "weights")] <- NULL
    return(add_rows(empty, x, given))
  }
  add_data(empty, x, given)
}

# A sketch has its `statistic`, the `settings` of sketch() that also serve later data, and these:
# - `n` and `facts` (one for each part: see statistic-object.R) cover the steps that were observed.
# - `gaps` counts the steps that were not, under the worst case, and `missing` the values dropped.
# - `squares` is the sum of the squared discounts of all the steps.
# - `ends` and `tails` are a chain's: see sketch-ends.R and sketch-resume.R.
new_sketch <- function(statistic, n, facts, ends = NULL, missing = 0, gaps = 0, squares = n + gaps,
                       settings = list(forget = 1, missing = "ignore"), tails = NULL) {
  sketch <- list(
    statistic = statistic, n = as.double(n), facts = facts, ends = ends, missing = missing,
    gaps = gaps, squares = as.double(squares), settings = settings, tails = tails
  )
  class(sketch) <- "sanov_sketch"
  sketch
}

empty_sketch <- function(statistic, missing = 0) {
  facts <- lapply(statistic$parts, function(part) {
    size <- sum(part_size(part))
    list(lower = rep(-Inf, size), upper = rep(Inf, size))
  })
  new_sketch(statistic, 0, facts, missing = missing)
}

# A bare name, as dplyr takes, would otherwise be only an object that is not found.
column_argument <- function(x, arg = rlang::caller_arg(x)) {
  with_user_errors(x, arg, "Give the name of a column as a string, in quotes.")
}

check_settings <- function(settings, order) {
  if (order == 0L) {
    check_no_sequence(settings[c("group_by", "step", if (settings$forget == 1) "order_by")])
  }
  if (!is.null(settings$step)) {
    step <- settings$step
    check_number(if (inherits(step, "difftime")) as.double(step) else step, above = 0, arg = "step")
  }
  if (!is.null(settings$column) && (!is.character(settings$column) || anyNA(settings$column))) {
    abort_argument(settings$column, "the name of a column, as a string", "column")
  }
}

# Names of columns serve later data too. Vectors are data, and must not stay in the sketch.
lasting_settings <- function(settings, x) {
  for (name in c("order_by", "group_by", "weights")) {
    spec <- settings[[name]]
    if (!is.character(spec) || !(is.null(x) || all(spec %in% colnames(x)))) {
      settings[[name]] <- NULL
    }
  }
  settings
}

# The support on which a sketch checks its data, or NULL.
sketch_support <- function(sketch) {
  support <- sketch$settings$support
  if (is.null(support)) statistic_support(sketch$statistic) else support
}

is_finite_support <- function(support) {
  !is.null(support) && !inherits(support, c("sanov_continuous", "sanov_region"))
}

part_kinds <- function(sketch) {
  vapply(sketch$statistic$parts, `[[`, "", "kind")
}
