#' Sketch from a published summary
#'
#' For the figures that papers print: the sample size and any of the mean, the standard deviation,
#' the extremes, the quartiles and the median. Figures that no sample could have, such as a mean
#' above the maximum, are an error that names them.
#'
#' @section How the figures are read:
#' `sd` has `n - 1` in its denominator, as in [stats::sd()]. Quartiles and medians may follow any
#' rule of [stats::quantile()] or [stats::fivenum()]. Without `digits`, figures are taken as exact.
#'
#' Extremes and quantiles are order statistics, and their likelihood is that of order statistics:
#' on a continuous support, the density at each figure times powers of the probabilities between
#' them. An interpolated quantile has a fractional rank. On a discrete support a quantile may be
#' tied with many observations, and then says less. A mean and SD are the first two moments. An SD
#' with no mean is summed over the means that it might have had, which takes longer.
#'
#' If the data themselves were rounded, as whole days are, and the model is continuous, give that
#' precision as `digits` for the extremes and quantiles. Without it, figures that only equal
#' observations could give, such as tied quartiles or an SD of zero, are an error under that model.
#'
#' @param n A whole number: the sample size. Or a data frame of studies, with a row for each and
#'   columns named after these arguments, in any case. A column `study`, or else the row names,
#'   names the result. Other numeric columns are left out, with a message.
#' @param mean,sd,min,q1,median,q3,max Numbers, with `NA` for a figure that was not reported.
#'   Vectors, with one element for each of several `n`, describe several studies.
#' @param digits Whole numbers: the decimal places to which figures were rounded, which makes each
#'   an interval. One number serves all figures; a named vector such as `c(mean = 1, sd = 2)` leaves
#'   the others exact. `-1` means tens. A column `digits` of a data frame has one for each study.
#' @param quantile_type `NULL`, or a whole number from 1 to 9: the `type` of [stats::quantile()] for
#'   the quartiles, if it is known. Otherwise, on a continuous support, the likelihood is
#'   averaged over types 6 (SPSS and Minitab), 7 (R and Excel) and 5, which lies between them as the
#'   other usual rules do. The rule matters only when many small studies are pooled, and they are
#'   taken to share it. The median is that of [stats::median()] under every type.
#' @returns A sketch, of class `sanov_sketch`. For a data frame or vectors, a list of sketches:
#'   [sanov()] pools it, and [sanov_each()] fits each study alone. `as.data.frame()` of a sketch
#'   gives the interval for each figure.
#' @seealso [reported_counts()] for grouped counts, and `vignette("summaries")`.
#' @examples
#' reported_summary(n = 40, mean = 12.3, sd = 9.1, digits = 1)
#'
#' model <- model_lognormal(meanlog = continuous(-2, 5), sdlog = continuous(0.1, 3))
#' sanov(model, reported_summary(n = 40, q1 = 6.1, median = 9.8, q3 = 15.9, digits = 1))
#'
#' studies <- data.frame(
#'   study = c("A", "B"), n = c(40, 25), mean = c(12.3, NA), sd = c(9.1, NA), median = c(NA, 9.5)
#' )
#' sanov(model, reported_summary(studies, digits = 1))
#' @export
reported_summary <- function(n, mean = NA, sd = NA, min = NA, q1 = NA, median = NA, q3 = NA,
                             max = NA, digits = NULL, quantile_type = NULL) {
  check_required(n)
  if (!is.null(quantile_type)) {
    check_number(quantile_type, min = 1, max = 9, whole = TRUE)
  }
  figures <- list(mean = mean, sd = sd, min = min, q1 = q1, median = median, q3 = q3, max = max)
  figures <- figures[!vapply(figures, function(x) is.null(x) || identical(x, NA), NA)]
  if (is.data.frame(n)) {
    return(summaries_from_table(n, figures, digits, quantile_type))
  }
  if (is.numeric(n) && length(n) > 1L) {
    return(summaries_by_study(c(list(n = n), figures), names(n), digits, quantile_type))
  }
  study_summary(n, figures, digits, quantile_type)
}

figure_names <- c("mean", "sd", "min", "q1", "median", "q3", "max")

study_summary <- function(n, figures, digits, quantile_type) {
  check_number(n, min = 1, max = 2^53, whole = TRUE)
  values <- vapply(names(figures), function(name) as_figure(figures[[name]], name), 0)
  values <- values[!is.na(values)]
  half <- rounding_errors(digits, names(values))
  lower <- values - half
  lower[names(values) == "sd" & lower < 0] <- 0
  part <- list(kind = "summary", figures = as.character(names(values)))
  part$quantile_type <- if (!is.null(quantile_type)) as.integer(quantile_type)
  fact <- list(lower = unname(lower), upper = unname(values + half))
  if (length(values) == 0L) {
    part$figures <- "mean"
    fact <- list(lower = -Inf, upper = Inf)
  }
  sketch <- new_sketch(new_statistic(list(part), 0L), n, list(fact))
  check_possible(summary_figures(sketch))
  sketch
}

as_figure <- function(x, name) {
  if (is.atomic(x) && length(x) == 1L && is.na(x) && !is.nan(x)) {
    return(NA_real_)
  }
  check_number(x, min = if (name == "sd") 0 else -Inf, arg = name)
  as.double(x)
}

# Half a unit in the last place of each figure.
rounding_errors <- function(digits, figures) {
  if (is.null(digits) || (is.logical(digits) && all(is.na(digits)))) {
    return(numeric(length(figures)))
  }
  if (!is.numeric(digits) || (is.null(names(digits)) && length(digits) != 1L)) {
    abort_argument(digits, "one number, or named numbers such as c(mean = 1, sd = 2)", "digits")
  }
  valid <- is.na(digits) | (digits == round(digits) & abs(digits) <= 300)
  check_each(digits, valid, "whole numbers of decimal places", "digits", "For 12.3, use 1.")
  if (!is.null(names(digits))) {
    advice <- paste0("The figures are ", format_values(figure_names, most = Inf), ".")
    check_each(names(digits), names(digits) %in% figure_names, "figures", "names(digits)", advice)
    check_distinct(names(digits), "names(digits)")
    digits <- digits[figures]
  }
  half <- rep_len(10^-digits / 2, length(figures))
  replace(half, is.na(half), 0)
}

summaries_from_table <- function(table, figures, digits, quantile_type) {
  if (length(figures) > 0L) {
    abort_sanov(c(
      "{.arg {names(figures)}} cannot be given beside a data frame of studies.",
      i = "Make {?it a column/them columns}: {.val {names(figures)}}."
    ))
  }
  columns <- stats::setNames(as.list(table), tolower(names(table)))
  known <- names(columns) %in% c("n", figure_names, "digits", "study")
  check_distinct(names(columns)[known], "tolower(names(n))")
  if (!"n" %in% names(columns) || !any(figure_names %in% names(columns)) || nrow(table) == 0L) {
    abort_sanov(c(
      "A data frame of studies needs a column {.field n} and some of {.field {figure_names}}.",
      x = "It has {nrow(table)} row{?s} and the columns {format_values(names(table), most = 12L)}.",
      i = "Rename them, or give them as vectors: {.code reported_summary(n = , mean = )}."
    ))
  }
  if (!is.null(digits) && "digits" %in% names(columns)) {
    abort_sanov("{.arg digits} is both an argument and a column: give one of them.")
  }
  # A column called `med` or `se` would otherwise be lost in silence.
  unused <- names(table)[!known & vapply(columns, is.numeric, NA)]
  if (length(unused) > 0L) {
    cli::cli_inform("Leaving out {.field {unused}}: the figures are {.field {figure_names}}.")
  }
  labels <- columns[["study"]]
  if (is.null(labels) && .row_names_info(table) > 0L) {
    labels <- row.names(table)
  }
  summaries_by_study(columns[known], labels, digits, quantile_type)
}

summaries_by_study <- function(columns, labels, digits, quantile_type) {
  size <- length(columns[["n"]])
  figures <- columns[intersect(figure_names, names(columns))]
  for (name in names(figures)) {
    if (length(figures[[name]]) != size) {
      abort_argument(figures[[name]], paste("a number for each of the", size, "studies"), name)
    }
  }
  labels <- if (!is.null(labels)) as.character(labels)
  sketches <- lapply(seq_len(size), function(i) {
    places <- if (is.null(digits)) columns[["digits"]][[i]] else digits
    with_study(
      study_summary(columns[["n"]][[i]], lapply(figures, `[[`, i), places, quantile_type),
      i, labels[i]
    )
  })
  stats::setNames(sketches, labels)
}

# Says which of several studies an error comes from.
with_study <- function(code, position, label) {
  withCallingHandlers(code, sanov_error = function(error) {
    named <- if (length(label) == 1L && nzchar(label)) " ({.val {label}})"
    abort_sanov(paste0("In study {position}", named, ":"), parent = error, call = error$call)
  })
}

has_summary <- function(data) {
  if (inherits(data, "sanov_sketch")) {
    for (part in .subset2(data, c("statistic", "parts"))) {
      if (is_summary_part(part)) {
        return(TRUE)
      }
    }
  }
  FALSE
}

# The known figures of a sketch: `n`, `quantile_type`, and `lower` and `upper` by name, in the order
# of `figure_names`. A figure that c() has joined twice keeps what both allow.
summary_figures <- function(sketch) {
  sketch <- unclass(sketch)
  parts <- .subset2(sketch$statistic, "parts")
  if (length(parts) == 1L) {
    figures <- lone_summary_figures(parts[[1L]], sketch$facts[[1L]], sketch$n)
    if (!is.null(figures)) {
      return(figures)
    }
  }
  lower <- stats::setNames(rep(-Inf, length(figure_names)), figure_names)
  upper <- -lower
  type <- NULL
  for (i in which(vapply(parts, is_summary_part, NA))) {
    part <- parts[[i]]
    lower[part$figures] <- pmax.int(lower[part$figures], sketch$facts[[i]]$lower)
    upper[part$figures] <- pmin.int(upper[part$figures], sketch$facts[[i]]$upper)
    type <- c(type, part$quantile_type)
  }
  figures <- list(n = sketch$n, quantile_type = type[1L], lower = lower, upper = upper)
  keep_figures(figures, figure_names[upper < Inf])
}

# The usual case, which sanov_each() meets once for each study; NULL for any other.
lone_summary_figures <- function(part, fact, n) {
  places <- match(part$figures, figure_names)
  if (length(places) > 0L && all(fact$upper < Inf, places[-1L] > places[-length(places)])) {
    names(fact$lower) <- names(fact$upper) <- part$figures
    list(n = n, quantile_type = part$quantile_type, lower = fact$lower, upper = fact$upper)
  }
}

keep_figures <- function(figures, names) {
  kept <- names(figures$lower) %in% names
  figures$lower <- figures$lower[kept]
  figures$upper <- figures$upper[kept]
  figures
}

has_figure <- function(figures, name) {
  name %in% names(figures$lower)
}

# The interval of one figure, or `otherwise` if it is unknown.
figure_interval <- function(figures, name, otherwise = c(-Inf, Inf)) {
  if (has_figure(figures, name)) c(figures$lower[[name]], figures$upper[[name]]) else otherwise
}
