# The term for reported_intervals().
censored_term <- function(data, model) {
  support <- support_points(model)
  if (model$order > 0L || !(is_continuous(support) || is.numeric(support))) {
    abort_sanov(c(
      "Censored observations need a model of independent numbers, but {.arg model} is for
       {describe_order(model$order)} on {describe_support(support)}."
    ))
  }
  if (length(data$count) == 0L) {
    return(c(empty_term, missing = data$missing))
  }
  is_exact <- data$left == data$right
  exact <- snap_points(data$left[is_exact], support, "data")
  check_raw_poles(list(kind = "raw", points = exact), model, least_values(model))
  limits <- support_limits(support)
  is_reached <- is_exact | (data$left < limits[[2L]] & data$right >= limits[[1L]] &
                              (data$right > limits[[1L]] | !is_dense(support)))
  if (!all(is_reached)) {
    abort_sanov(c(
      "{.arg data} has an interval from {data$left[!is_reached][[1]]} to
       {data$right[!is_reached][[1]]}, which is off the support of {.arg model}.",
      i = "The support is {describe_support(support)}."
    ))
  }
  is_density <- is_dense(support) && any(is_exact)
  list(
    kind = "censored", n = sum(data$count), left = replace(data$left, is_exact, exact),
    right = replace(data$right, is_exact, exact), counts = data$count,
    entry = as.double(data[["entry"]]),
    missing = data$missing, points = c(exact, finite_values(c(data$left, data$right))),
    measure = paste(if (is_density) "a density" else "a probability", "of the observations")
  )
}

finite_values <- function(x) {
  x[is.finite(x)]
}

# A mixture could put a component on tied values, and gain without bound as it shrinks. Only rounded
# values tie, so a raw `term` that has any is read as rounded to its least gap.
with_ties_rounded <- function(term, model) {
  values <- sort(unique(term$points))
  if (!is_dense(support_points(model)) || length(values) < 2L || length(values) == term$n) {
    return(term)
  }
  width <- min(diff(values))
  list(
    kind = "censored", n = term$n, left = values - width / 2, right = values + width / 2,
    counts = sum_by(term$counts, match(term$points, values), length(values)), entry = double(),
    measure = "a density of the observations", shift = -term$n * log(width)
  )
}
