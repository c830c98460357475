#' Sketch from a published summary
#'
#' For the figures that papers print: the sample size and any of the mean, its standard error or
#' confidence interval, the standard deviation, the extremes, the quartiles or their gap, the median
#' and other percentiles. Figures that no sample could have, such as a mean above the maximum, are
#' an error that names them.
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
#' A standard error is `sd / sqrt(n)`. A confidence interval is taken to be Student's, so it gives
#' the SD and, if that is missing, the mean. An `iqr` is summed over the quartiles that it might
#' have had.
#'
#' **Percentiles must be the sample's own.** Many papers, such as those on incubation periods, print
#' the percentiles of a distribution that they fitted. Those have neither the error of a sample's
#' nor its tails, and would only give back that paper's model.
#'
#' If the data themselves were rounded, as whole days are, and the model is continuous, give that
#' precision as `digits` for the extremes and quantiles. Without it, figures that only equal
#' observations could give, such as tied quartiles or an SD of zero, are an error under that model.
#'
#' @param n A whole number: the sample size. Or a data frame of studies, with a row for each and
#'   columns named after these arguments, in any case. An interval is then `ci_low` and `ci_high`,
#'   and percentiles are `p5`, `p97.5` and so on. A column `study`, or else the row names, names the
#'   result. `med`, `minimum`, `maximum`, `lq`, `uq`, `stdev` and `sem` are understood too. Every
#'   column that is not read is kept as a key, and a message says which. A row may also hold several
#'   arms, in columns such as `n.treated` and `mean_control`, which become rows with the key `arm`.
#'   Unnamed rows of arms are named by the first column of text whose values all differ.
#' @param mean,sd,min,q1,median,q3,max Numbers, with `NA` for a figure that was not reported. Or
#'   text, such as `"12.30"`, which is rounded to the decimals that it shows; `""` and `"NR"` are
#'   then not reported. Vectors, with one element for each of several `n`, describe several studies.
#' @param se,iqr Likewise: the standard error of the mean, and the upper quartile less the lower.
#' @param ci `NULL`, or a confidence interval for the mean as `c(lower, upper)`. For several
#'   studies, a matrix with a row for each.
#' @param level A number between 0 and 1: the confidence of `ci`.
#' @param quantiles `NULL`, or sample percentiles that are named as by [stats::quantile()]:
#'   `c("5%" = 0.9, "95%" = 5.1)`. For several studies, a matrix with such column names.
#' @param digits Whole numbers: the decimal places to which figures were rounded, which makes each
#'   an interval. One number serves all figures; a named vector such as `c(mean = 1, sd = 2)` leaves
#'   the others exact. `-1` means tens. A column `digits` of a data frame has one for each study.
#' @param quantile_type `NULL`, or a whole number from 1 to 9: the `type` of [stats::quantile()] for
#'   the quartiles, if it is known. Otherwise, on a continuous support, the likelihood is
#'   averaged over types 6 (SPSS and Minitab), 7 (R and Excel) and 5, which lies between them as the
#'   other usual rules do. The rule matters only when many small studies are pooled, and they are
#'   taken to share it. The median is that of [stats::median()] under every type.
#' @returns A sketch, of class `sanov_sketch`. For a data frame or vectors, a
#'   [table of sketches][sketch_keys]: [sanov()] pools it,
#'   and [sanov_each()] fits each study alone. `as.data.frame()` of a sketch
#'   gives the interval for each figure.
#' @seealso [reported_counts()] for grouped counts, and `vignette("summaries")`.
#' @examples
#' reported_summary(n = 40, mean = 12.3, sd = 9.1, digits = 1)
#' reported_summary(n = 25, mean = "12.30", ci = c("10.1", "14.5"))
#' reported_summary(n = 120, median = 2.4, quantiles = c("5%" = 0.9, "95%" = 5.1))
#'
#' model <- model_lognormal()
#' sanov(model, reported_summary(n = 40, q1 = 6.1, median = 9.8, q3 = 15.9, digits = 1))
#'
#' studies <- data.frame(
#'   study = c("A", "B"), n = c(40, 25), mean = c(12.3, NA), sd = c(9.1, NA), median = c(NA, 9.5)
#' )
#' sanov(model, reported_summary(studies, digits = 1))
#' @export
reported_summary <- function(n, mean = NA, sd = NA, min = NA, q1 = NA, median = NA, q3 = NA,
                             max = NA, digits = NULL, quantile_type = NULL, se = NA, ci = NULL,
                             level = 0.95, iqr = NA, quantiles = NULL) {
  check_required(n)
  if (!is.null(quantile_type)) {
    check_number(quantile_type, min = 1, max = 9, whole = TRUE)
  }
  settings <- list(digits = digits, quantile_type = quantile_type, level = level)
  figures <- c(
    list(mean = mean, sd = sd, min = min, q1 = q1, median = median, q3 = q3, max = max),
    list(se = se, iqr = iqr), interval_figures(ci), percentile_figures(quantiles)
  )
  figures <- figures[!vapply(figures, function(x) is.null(x) || identical(x, NA), NA)]
  if (is.data.frame(n)) {
    return(summaries_from_table(n, figures, settings))
  }
  if (is.atomic(n) && length(n) > 1L) {
    return(summaries_by_study(c(list(n = n), figures), names(n), NULL, settings))
  }
  study_summary(n, figures, settings)
}

# These two take a vector for one study, or a matrix or data frame with a row for each.
figure_columns <- function(x) {
  if (is.matrix(x)) matrix_columns(x) else as.list(x)
}

interval_figures <- function(ci) {
  if (is.null(ci) || identical(ci, NA)) {
    return(NULL)
  }
  ends <- figure_columns(ci)
  if (length(ends) != 2L) {
    abort_argument(ci, "c(lower, upper), or a matrix with a row of them for each study", "ci")
  }
  stats::setNames(ends, c("ci_low", "ci_high"))
}

percentile_figures <- function(quantiles) {
  if (is.null(quantiles)) {
    return(NULL)
  }
  figures <- figure_columns(quantiles)
  names <- sub("^([0-9.]+) ?%$", "p\\1", rlang::names2(figures))
  check_each(
    rlang::names2(figures), is_percentile_name(names), "percentages", "names(quantiles)",
    "Name them as quantile() does: c(\"5%\" = 0.9, \"95%\" = 5.1)."
  )
  stats::setNames(figures, names)
}

study_summary <- function(n, figures, settings) {
  if (is.character(n) || is.factor(n)) {
    n <- read_figure(gsub(",", "", n, fixed = TRUE), "n")[["value"]]
  }
  n <- decode_variable(n)
  check_number(n, min = 1, max = 2^53, whole = TRUE)
  check_number(settings$level, above = 0, max = 1 - 1e-9, arg = "level")
  ends <- with_sd(figure_intervals(figures, settings$digits), n, settings$level)
  is_percentile <- startsWith(as.character(colnames(ends)), "p")
  if (any(is_percentile)) {
    percents <- parse_numbers(substring(colnames(ends)[is_percentile], 2L))
    colnames(ends)[is_percentile] <- percentile_names(percents)
    check_distinct(colnames(ends), "quantiles")
  }
  ends <- with_quartiles(ends)
  if (ncol(ends) == 0L) {
    ends <- cbind(mean = c(-Inf, Inf))
  }
  ends <- ends[, order(figure_places(colnames(ends))), drop = FALSE]
  part <- list(kind = "summary", figures = colnames(ends))
  part$quantile_type <- if (!is.null(settings$quantile_type)) as.integer(settings$quantile_type)
  fact <- list(lower = unname(ends[1L, ]), upper = unname(ends[2L, ]))
  sketch <- new_sketch(new_statistic(list(part), 0L), n, list(fact))
  check_possible(summary_figures(sketch))
  sketch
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
# of figure_places(). A figure that c() has joined twice keeps what both allow.
summary_figures <- function(sketch) {
  sketch <- unclass(sketch)
  parts <- .subset2(sketch$statistic, "parts")
  if (length(parts) == 1L) {
    figures <- lone_summary_figures(parts[[1L]], sketch$facts[[1L]], sketch$n)
    if (!is.null(figures)) {
      return(figures)
    }
  }
  names <- unique(unlist(lapply(parts, `[[`, "figures")))
  names <- names[order(figure_places(names))]
  lower <- rlang::rep_named(names, -Inf)
  upper <- -lower
  type <- NULL
  for (i in which(vapply(parts, is_summary_part, NA))) {
    part <- parts[[i]]
    lower[part$figures] <- pmax.int(lower[part$figures], sketch$facts[[i]]$lower)
    upper[part$figures] <- pmin.int(upper[part$figures], sketch$facts[[i]]$upper)
    type <- c(type, part$quantile_type)
  }
  figures <- list(n = sketch$n, quantile_type = type[1L], lower = lower, upper = upper)
  keep_figures(figures, names[upper < Inf])
}

# The usual case, which sanov_each() meets once for each study; NULL for any other.
lone_summary_figures <- function(part, fact, n) {
  places <- match(part$figures, figure_names)
  if (length(places) > 0L && isTRUE(all(fact$upper < Inf, places[-1L] > places[-length(places)]))) {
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
