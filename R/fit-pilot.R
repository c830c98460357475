# Finite ranges for a design, from a pilot sample or an earlier fit.

pilot_probs <- c(0.001, 0.999)
pilot_widening <- 1.5

# Later data may drift, so a range reaches at least this far each way: in the log of a scale, and
# for a location as a share of its scale.
least_pilot_reach <- 0.25

model_near_pilot <- function(model, pilot) {
  if (!missing(model) && inherits(model, "sanov_fit") && is.null(pilot)) {
    pilot <- model
    model <- pilot$model
  }
  check_model(model)
  check_no_formulas(model)
  if (is.null(pilot)) {
    return(model)
  }
  check_not_free_matrix(model)
  fit <- if (inherits(pilot, "sanov_fit")) pilot else sanov(model, pilot)
  ranges <- continuous_parameters(model)
  placed <- continuous_parameters(fit$model)
  if (fit$model$name != model$name || !all(names(ranges) %in% names(placed))) {
    abort_sanov(c(
      "{.arg pilot} must be a fit of {.arg model}, with {.field {names(ranges)}} continuous.",
      i = "Or give its data, which are then fitted again."
    ))
  }
  near <- Map(
    range_around, fit_quantiles(fit, names(ranges), pilot_probs), ranges, placed[names(ranges)]
  )
  model$grid[names(near)] <- lapply(near, range_values, 0.5)
  attr(model$grid, "continuous") <- if (length(near) > 0L) near
  model
}

range_around <- function(ends, range, placed) {
  is_log <- range$log || (range$lower == 0 && is_open(range))
  if (is_log) {
    ends <- log(ends)
  }
  unit <- if (is_log) 1 else if (is_open(placed)) placed$scale else 0
  ends <- mean(ends) + c(-1, 1) * max(pilot_widening * diff(ends) / 2, least_pilot_reach * unit)
  ends <- clamp(if (is_log) exp(ends) else ends, c(range$lower, range$upper))
  continuous(ends[[1L]], ends[[2L]], is_log)
}
