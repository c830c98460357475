#' Moments
#'
#' The means of `x`, `x^2` and so on. A sketch holds them about the sample's mean, so that a mean of
#' 1e9 with a standard deviation of 1 loses nothing. [reported()] takes plain powers, and
#' `as.data.frame()` and `predict()` give them.
#'
#' @param degree A whole number from 1 to 50: the highest power.
#' @returns A statistic for independent data, of class `sanov_statistic`.
#' @examples
#' sketch(1e9 + c(1, 2, 3), statistic_moments(2))
#' reported(statistic_moments(2), n = 40, value = c(3, 3^2 + 1.5))
#' @export
statistic_moments <- function(degree = 2) {
  check_number(degree, min = 1, max = 50, whole = TRUE)
  new_statistic(list(list(kind = "moments", powers = seq_len(degree))), 0L)
}

# The fact's bounds are on powers of `x - centre`, or on plain powers if it has no `centre`. Only
# exact values of the powers 1, 2, ... can change centre, so only they have one.
moments_kind <- function() {
  list(
    describe = function(part) paste("Powers of x:", toString(part$powers)),
    size = function(part) length(part$powers),
    names = function(part) ifelse(part$powers == 1L, "x", paste0("x^", part$powers)),
    values = function(part, steps, arg) centred_powers(steps[[1L]], part$powers, NULL, arg),
    on_cells = function(part, fact, space) {
      # Nodes are not the user's choice, and those that overflow are ruled out later.
      is_given <- is.null(space$is_continuous)
      centred_powers(space$support, part$powers, fact$centre, "support", is_given)
    },
    summarise = summarise_moments,
    pool = pool_moments,
    select = select_moments
  )
}

as_numeric_variable <- function(x, arg) {
  if (is.double(x)) {
    return(x)
  }
  if (is.data.frame(x)) {
    abort_sanov(c(
      "Moments, bins and histograms take one variable, \\
       but {.arg {arg}} has {describe_variables(x)}.",
      i = "Choose one with {.arg column}, or write a {.fn statistic} of the data frame."
    ))
  }
  numbers <- parse_numbers(x)
  check_each(x, is.finite(numbers), "numbers", arg, "For labels, use statistic_type().")
  numbers
}

centred_powers <- function(x, powers, centre, arg, check = TRUE) {
  x <- as_numeric_variable(x, arg)
  deviations <- if (is.null(centre)) x else x - centre
  columns <- list(deviations)
  for (power in seq_len(max(powers))[-1L]) {
    columns[[power]] <- columns[[power - 1L]] * deviations
  }
  values <- unlist(columns[powers], use.names = FALSE)
  if (check && !core_surely_finite(values)) {
    check_no_overflow(rep.int(x, length(powers)), is.finite(values), arg)
  }
  dim(values) <- c(length(x), length(powers))
  values
}

check_no_overflow <- function(x, valid, arg) {
  advice <- "Rescale them, or lower `degree`."
  check_each(x, valid, "numbers whose powers do not overflow", arg, advice)
}

is_prefix <- function(powers) {
  all(powers == seq_along(powers))
}

summarise_moments <- function(part, steps, weights) {
  x <- as_numeric_variable(steps[[1L]], "x")
  fact <- sum_moments(part, x, c(-Inf, Inf), weights)$fact
  if (is.null(fact)) {
    check_no_overflow(x, abs(x) < max(abs(x)), "x")
  }
  fact
}

# The number `n` of values that are not NA, and their `fact`. NULL if one is not strictly within
# `limits`, or a power overflows.
sum_moments <- function(part, x, limits, weights = NULL) {
  shares <- if (!is.null(weights)) weights / sum(weights)
  means <- function(centre, degree) {
    core_power_means(x, shares, centre, degree, limits[[1L]], limits[[2L]])
  }
  centre <- if (is_prefix(part$powers)) means(0, 1L)[2L]
  sums <- means(sum(centre), max(part$powers))
  if (!is.null(sums)) {
    fact <- exact_fact(sums[part$powers + 1L])
    fact$centre <- centre
    list(n = sums[[1L]], fact = fact)
  }
}

# The same moments about `centre` (NULL: plain powers), by the binomial theorem.
recentre <- function(fact, centre) {
  if (identical(fact$centre, centre)) {
    return(fact)
  }
  shift <- sum(fact$centre) - sum(centre)
  degree <- length(fact$lower)
  power <- rep(seq_len(degree), each = degree + 1L)
  terms <- choose(power, 0:degree) * c(1, fact$lower) * shift^pmax.int(power - 0:degree, 0L)
  fact <- exact_fact(.colSums(terms, degree + 1L, degree))
  fact$centre <- centre
  fact
}

plain_fact <- function(fact) {
  if (is.null(fact$centre)) fact else recentre(fact, NULL)
}

pool_moments <- function(facts, n, ...) {
  centres <- unlist(lapply(facts, `[[`, "centre"))
  if (length(centres) < length(facts)) {
    return(pool_bounds(lapply(facts, plain_fact), n))
  }
  # Each change of centre rounds, so the largest sample's stays for as long as it serves.
  pool_about <- function(centre) pool_bounds(lapply(facts, recentre, centre), n)
  fact <- pool_about(centres[[which.max(n)]])
  if (is_well_centred(fact)) fact else pool_about(fact$centre + fact$lower[[1L]])
}

is_well_centred <- function(fact) {
  moments <- fact$lower
  isTRUE(16 * moments[[1L]]^2 <= if (length(moments) > 1L) moments[[2L]] else fact$centre^2)
}

select_moments <- function(part, fact, i) {
  part$powers <- part$powers[i]
  list(part = part, fact = select_bounds(if (is_prefix(i)) fact else plain_fact(fact), i))
}

# "Mean 2, SD 1", with n - 1 as in sd(); NULL unless the fact has a centre.
describe_moments <- function(fact, n) {
  if (is.null(fact$centre)) {
    return(NULL)
  }
  text <- paste("Mean", format_means(fact$centre + fact$lower[[1L]]))
  variance <- (fact$lower[2L] - fact$lower[[1L]]^2) * n / (n - 1)
  if (isTRUE(n > 1 && variance >= 0)) paste0(text, ", SD ", format(sqrt(variance))) else text
}
