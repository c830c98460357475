# Figures that stand for others: a standard error or an interval of the mean for the SD, and an IQR
# beside one quartile for the other. Each takes and gives a matrix from figure_intervals().

# Two accounts of one SD must agree to this factor beyond their rounding. An interval may also have
# been made with the normal's quantile in place of Student's.
sd_agreement <- 1.05

# An interval of the mean may be off centre by this share of its width, beyond its rounding.
greatest_skew <- 0.05

with_sd <- function(ends, n, level) {
  has <- function(name) name %in% colnames(ends)
  if (has("ci_low") != has("ci_high")) {
    abort_sanov(
      "A confidence interval needs both its ends: give {.arg ci} as {.code c(lower, upper)}."
    )
  }
  if (!has("se") && !has("ci_low")) {
    return(ends)
  }
  if (n < 2) {
    abort_sanov("One observation has no standard error or confidence interval.")
  }
  sds <- list(sd = if (has("sd")) ends[, "sd"], se = if (has("se")) ends[, "se"] * sqrt(n))
  slack <- 1
  if (has("ci_low")) {
    ends <- with_interval_mean(ends)
    quantile <- stats::qt((1 + level) / 2, n - 1)
    sds$ci <- pmax(ends[, "ci_high"] - ends[2:1, "ci_low"], 0) / (2 * quantile) * sqrt(n)
    slack <- quantile / stats::qnorm((1 + level) / 2)
  }
  sds <- drop_null(sds)
  check_one_sd(sds, slack)
  precise <- sds[[which.min(vapply(sds, diff, 0))]]
  cbind(ends[, !colnames(ends) %in% c("sd", "se", "ci_low", "ci_high"), drop = FALSE], sd = precise)
}

with_interval_mean <- function(ends) {
  low <- ends[, "ci_low"]
  high <- ends[, "ci_high"]
  if (mean(low) > mean(high)) {
    abort_sanov(
      "{.arg ci} must be {.code c(lower, upper)}, but runs from {mean(low)} to {mean(high)}."
    )
  }
  middle <- (low + high) / 2
  if (!"mean" %in% colnames(ends)) {
    return(cbind(ends, mean = middle))
  }
  if (max(
    middle[[1L]] - ends[[2L, "mean"]], ends[[1L, "mean"]] - middle[[2L]]
  ) > greatest_skew * mean(high - low)) {
    abort_sanov(c(
      "{.arg ci}, from {mean(low)} to {mean(high)}, is not centred on the {.arg mean},
       {mean(ends[, 'mean'])}.",
      i = "It may be of a median or a geometric mean, or from a bootstrap. Only the usual interval
           of a mean gives the SD."
    ))
  }
  ends
}

check_one_sd <- function(sds, slack) {
  lower <- vapply(sds, `[[`, 0, 1L)
  upper <- vapply(sds, `[[`, 0, 2L) * ifelse(names(sds) == "ci", slack, 1)
  if (max(lower) > sd_agreement * min(upper)) {
    abort_sanov(c(
      "{.arg {names(sds)}} disagree: they give SDs of {signif(vapply(sds, mean, 0), 3)}.",
      i = "Papers often call one by the other's name. Give only the one that you trust."
    ))
  }
}

with_quartiles <- function(ends) {
  given <- c("q1", "q3") %in% colnames(ends)
  if (!"iqr" %in% colnames(ends) || !any(given)) {
    return(ends)
  }
  iqr <- ends[, "iqr"]
  ends <- ends[, colnames(ends) != "iqr", drop = FALSE]
  if (!all(given)) {
    return(
      if (given[[1L]]) {
        cbind(ends, q3 = ends[, "q1"] + iqr)
      } else {
        cbind(ends, q1 = ends[, "q3"] - rev(iqr))
      }
    )
  }
  gap <- ends[, "q3"] - ends[2:1, "q1"]
  if (max(gap[[1L]], iqr[[1L]]) > min(gap[[2L]], iqr[[2L]]) +
    sqrt(.Machine$double.eps) * iqr[[2L]]) {
    abort_sanov(c(
      "{.arg iqr} is {mean(iqr)}, but {.arg q3} less {.arg q1} is {mean(gap)}.",
      i = "Leave one of them out. If they were rounded, give {.arg digits}."
    ))
  }
  ends
}
