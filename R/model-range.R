#' Continuous and countable supports
#'
#' A model's `support` may be a [continuous()] range, [whole_numbers()], or a named list of up to
#' three such ranges and any vectors of points. Statistics are always evaluated on the raw data.
#' Only the model is integrated, by quadrature that needs no settings.
#'
#' @section Quadrature:
#' For each parameter value, nodes are placed where the data and the model lie, in whatever units,
#' and are refined until the likelihood is accurate. They respect bin edges, the ends of a range and
#' the jumps of your own statistic or density, even one that moves with a parameter, as a uniform's
#' edge does; [model_iid()] says what a density may be like.
#' Bins on a built-in family need no nodes, since its distribution function is exact. Counts are
#' summed one by one, or by a rule on chosen counts where a distribution is spread over hundreds.
#'
#' A jump may depend on several variables, as `x$a > x$b` does. In a chain, one that depends
#' on `from` makes a fit several times slower.
#'
#' @section Heavy tails:
#' A heavy-tailed model can match a larger mean at almost no cost, by putting a little mass very
#' far out. A sample of size `n` cannot: no observation lies more than `sqrt(n - 1)` standard
#' deviations from the mean, and a positive one is at most `n` times the mean. Where it matters, the
#' divergence is minimised within such bounds. Where there is none (a mean alone on the whole line,
#' or under forgetting), the bound is the point that such a sample would pass once in a hundred
#' times. Within the bounds the minimum may still use a fraction of one observation, so for one
#' variable the posterior sums over where the most extreme whole observation lies.
#'
#' @section Raw data:
#' Continuous observations give the exact posterior. Their type is infinitely far from every
#' density, so their `divergence` is measured from the best parameter value. The same holds for
#' moments that give the observations away, such as the mean of one.
#'
#' @section Chains:
#' A chain on a range has one variable and order 1. A sufficient statistic, such as the lag products
#' of a normal autoregression, gives the exact posterior at once. For any other, each step's nodes
#' follow the noise, and are refined until the sums are right to about 0.02 of their standard
#' errors. Values are taken to stay where a path of that length goes 99 times in 100.
#'
#' Known starts and finishes are used however many there are. Unknown ones are taken to fall where
#' the chain spends its time. The likelihood is least accurate for paths of under about 20 steps,
#' and where one far step can carry a sum, as with powers of a Cauchy chain; the error that a fit
#' prints allows for that. Cauchy noise takes about ten times as long as the others.
#'
#' @examples
#' model <- model_gamma(shape = seq(1, 6, by = 0.25), rate = seq(0.5, 3, by = 0.25))
#' predict(model, at = list(shape = 2, rate = 1), x = c(0.5, 1, 2))
#'
#' model_iid(
#'   function(x, rho) -(x$a^2 - 2 * rho * x$a * x$b + x$b^2) / (2 * (1 - rho^2)),
#'   parameters = list(rho = continuous(-0.9, 0.9)),
#'   support = list(a = continuous(-Inf, Inf), b = continuous(-Inf, Inf))
#' )
#' @name supports
NULL

# Supports with infinitely many points. A range is a continuous(), or with `whole` the counts in
# one. A region is a named list of ranges and vectors of points, crossed.

max_ranges <- 3L

is_infinite_support <- function(support) {
  inherits(support, c("sanov_continuous", "sanov_region"))
}

needs_nodes <- function(model) {
  support <- .subset2(model, "space")$support
  is.list(support) && is_infinite_support(support)
}

# `is_domain` says that a family needs no renormalising on it.
new_range <- function(lower, upper, whole = FALSE, is_domain = FALSE) {
  range <- list(lower = lower, upper = upper, log = FALSE, whole = whole, is_domain = is_domain)
  class(range) <- "sanov_continuous"
  range
}

as_region <- function(variables, arg) {
  ranges <- vapply(variables, is_continuous, NA)
  check_size(sum(ranges), max_ranges, "continuous variables", arg, "Give some as points.")
  if (length(variables) == 1L) variables[[1L]] else structure(variables, class = "sanov_region")
}

# Each variable's range or points.
region_variables <- function(support) {
  if (inherits(support, "sanov_region")) unclass(support) else list(support)
}

variable_names <- function(support) {
  if (is.list(support) && !is_continuous(support)) names(support)
}

# The part of `range` (NULL: everything) that lies in a family's `domain`.
family_range <- function(range, domain, whole) {
  ends <- c(max(range$lower, domain[[1L]]), min(range$upper, domain[[2L]]))
  if (whole) {
    ends <- c(ceiling(ends[[1L]]), floor(ends[[2L]]))
  }
  if (ends[[1L]] >= ends[[2L]] + whole) {
    abort_off_domain(range, domain)
  }
  new_range(ends[[1L]], ends[[2L]], whole, is_domain = all(ends == domain))
}

describe_range <- function(range) {
  ends <- short_labels(c(range$lower, range$upper))
  paste("the", if (isTRUE(range$whole)) "counts" else "numbers", "from", ends[1L], "to", ends[2L])
}

in_range <- function(x, range) {
  x >= range$lower & x <= range$upper & (!isTRUE(range$whole) | x == round(x))
}

# `values` as the support holds them. A value off it is an error, and NA stays NA.
snap_points <- function(values, support, arg) {
  if (!is_infinite_support(support)) {
    return(take_rows(support, locate_points(values, support, arg)))
  }
  values <- align_variables(values, support, arg)
  if (!is_continuous(support)) {
    return(new_data_frame(Map(snap_points, values, unclass(support), arg)))
  }
  x <- if (is.double(values)) values else parse_numbers(values)
  if (isTRUE(support$whole)) {
    near <- which(abs(x - round(x)) < 1e-6)
    x[near] <- round(x[near])
  } else if (length(x) > 0L && isTRUE(all(in_range(c(min(x), max(x)), support)))) {
    return(x)
  }
  off <- which(!in_range(x, support) | (is.na(x) & !is.na(values)))
  if (length(off) > 0L) {
    abort_off_support(values[off], support, arg)
  }
  x
}

is_dense <- function(support) {
  is_continuous(support) && !isTRUE(support$whole)
}
