# A user's distribution function, which spares the core its integrals.

# It must agree with the density this well, at the deciles of a few parameter values.
cdf_tolerance <- 1e-4

with_cdf <- function(model, cdf) {
  check_function(cdf)
  check_signature(cdf, 0L, c(names(model$grid), names(model$fixed)))
  support <- support_points(model)
  if (!is_continuous(support)) {
    abort_argument(cdf, "NULL unless `support` is one range", "cdf", "Points need no integral.")
  }
  given <- model
  given$cdf <- cdf
  trials <- scattered_parameters(model, 3L)
  for (row in seq_len(nrow(trials))) {
    check_cdf_agrees(given, model, take_rows(trials, row))
  }
  given
}

# `plain` is the model without it.
check_cdf_agrees <- function(model, plain, at) {
  x <- unique(model_quantiles(plain, at, stats::qnorm(1:9 / 10))[[1L]][, 1L])
  if (anyNA(x) || length(x) < 2L) {
    return(invisible())
  }
  thetas <- model_thetas(plain, at)
  shares <- exp(core_log_masses(core_family(plain), x[-length(x)], x[-1L], thetas)[, 1L])
  total <- exp(function_log_totals(plain, at))
  ratios <- diff(evaluate_cdf(model, x, at)) / (total * shares)
  if (max(abs(ratios - 1)) > cdf_tolerance) {
    is_scaled <- diff(range(ratios)) < cdf_tolerance * mean(ratios)
    abort_sanov(c(
      "{.arg cdf} is not the integral of {.arg log_density} at {parameter_labels(at)}.",
      x = if (is_scaled) "It is {signif(mean(ratios), 4)} times that.",
      i = "Give {.arg log_density} its normalising constant, and both the same parameters."
    ))
  }
}

evaluate_cdf <- function(model, x, at) {
  p <- log_density_by_row(model, at, list(quote(x)), list(x = x), "cdf")[[1L]]
  if (!is.numeric(p) || length(p) != length(x) || !isTRUE(all(p >= 0 & p <= 1 + 1e-12))) {
    abort_sanov(c(
      "{.arg cdf} must return a probability for each of {length(x)} point{?s}, but did not at
       {parameter_labels(at)}.",
      i = "It gets all the points at once, and may get the ends of the support."
    ))
  }
  as.double(p)
}
