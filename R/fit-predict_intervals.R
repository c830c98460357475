# predict() beyond one step with no interval. A "forecast" has the `points` and `starts` that it is
# about, and `values(at)`: a column for each parameter value, and a row for each point, within each
# start, within each step. It `affords` a number of parameter values.

# At most `size` weighted values that stand for the posterior.
thinned_points <- function(fit, size) {
  points <- posterior_points(fit, size)
  if (length(points$weight) <= size) {
    return(points)
  }
  chosen <- findInterval((seq_len(size) - 0.5) / size, c(0, cumsum(points$weight)))
  list(at = take_rows(points$at, unique(chosen)), weight = rle(chosen)$lengths / size)
}

# The fit's own nodes are exact, if there are at most `size` of them.
affordable_points <- function(fit, size) {
  held <- which(fit$posterior > 1e-14)
  if (length(held) > size) {
    return(thinned_points(fit, size))
  }
  list(at = take_rows(fit$grid, held), weight = fit$posterior[held])
}

mean_forecast <- function(forecast, fit) {
  points <- affordable_points(fit, forecast$affords)
  total <- 0
  for (batch in row_batches(length(points$weight), max(1, 2^20 %/% forecast$size))) {
    total <- total + drop(forecast$values(take_rows(points$at, batch)) %*% points$weight[batch])
  }
  total
}

new_forecast <- function(points, starts, steps, values, cost) {
  size <- as.double(NROW(points)) * max(NROW(starts[[1L]]), 1) * length(steps)
  check_size(size, max_transitions, "probabilities", "start", "Ask for fewer starts or steps.")
  list(
    points = points, starts = starts, steps = steps, values = values, size = size,
    affords = max(64, 2e7 %/% max(cost, size))
  )
}

# The probabilities or densities at `x` (NULL: all of a finite support).
point_forecast <- function(fit, x, steps, start) {
  model <- fit$model
  points <- if (is.null(x)) support_points(model) else as_shown_points(x, model)
  attr(points, "spacing") <- NULL
  if (model$order == 0L) {
    values <- function(at) model_display(model, at, x)$values
    return(new_forecast(points, NULL, 1, values, 0))
  }
  starts <- if (is.null(start)) every_start(points, model$order) else as_starts(start, model)
  if (needs_nodes(model)) {
    range_forecast(fit, starts, steps, points)
  } else {
    finite_forecast(model, starts, steps, points)
  }
}

every_start <- function(points, order) {
  state_lags(seq_len(NROW(points)^order), new_space(points, order))
}

# As lags, latest first.
as_starts <- function(start, model) {
  if (model$order > 1L && NCOL(start) != model$order && length(start) != model$order) {
    expected <- paste(model$order, "values, earliest first, or a matrix with a row of them")
    abort_argument(start, expected, "start")
  }
  lapply(rev(as_lags(start, model$order, "start")), snap_points, support_points(model), "start")
}

forecast_matrix <- function(fit, x, steps, start) {
  forecast <- point_forecast(fit, x, steps, start)
  labels <- list(from = step_labels(forecast$starts), to = point_labels(forecast$points))
  matrix(mean_forecast(forecast, fit), ncol = length(labels$to), byrow = TRUE, dimnames = labels)
}

credible_bands <- function(fit, x, steps, start, tails) {
  forecast <- point_forecast(fit, x, steps, start)
  points <- thinned_points(fit, min(max(forecast$affords, 200), 4000))
  advice <- "Give fewer points as `x`, or for a chain a `start`."
  check_size(forecast$size * length(points$weight), 1e8, "probabilities", "x", advice)
  bounds <- apply(forecast$values(points$at), 1L, function(value) {
    posterior_quantiles(list(value = value, weight = points$weight), tails)
  })
  shown <- take_rows(forecast$points, rep_len(seq_len(NROW(forecast$points)), forecast$size))
  new_data_frame(c(
    horizon_columns(forecast, NROW(forecast$points)),
    if (is.data.frame(shown)) shown else list(x = shown),
    list(probability = mean_forecast(forecast, fit), lower = bounds[1L, ], upper = bounds[2L, ])
  ))
}

# For a chain, the start and step of each run of `each` rows.
horizon_columns <- function(forecast, each) {
  starts <- forecast$starts
  if (is.null(starts)) {
    return(NULL)
  }
  start <- if (length(starts) > 1L || is.list(starts[[1L]])) step_labels(starts) else starts[[1L]]
  list(
    start = rep(rep(start, each = each), length(forecast$steps)),
    step = rep(as.double(forecast$steps), each = each * length(start))
  )
}

prediction_intervals <- function(fit, steps, start, tails) {
  model <- fit$model
  support <- support_points(model)
  variables <- if (needs_nodes(model)) region_variables(support) else variables_of(support)
  numeric <- which(vapply(variables, function(x) is.numeric(x) || is_continuous(x), NA))
  forecast <- interval_forecast(fit, steps, start)
  if (length(numeric) == 0L) {
    abort_sanov(c(
      "A prediction {.arg interval} needs numbers, but the support is {describe_support(support)}.",
      i = "Use {.code interval = \"credible\"} for the probability of each label."
    ))
  }
  quantiles <- matrix(nrow = 3L, if (is.null(forecast)) {
    predictive_quantiles(fit, numeric, c(0.5, tails))
  } else {
    forecast_quantiles(forecast, fit, numeric, c(0.5, tails))
  })
  new_data_frame(c(
    horizon_columns(forecast, length(numeric)),
    if (length(variables) > 1L) list(variable = rep_len(names(numeric), ncol(quantiles))),
    list(median = quantiles[1L, ], lower = quantiles[2L, ], upper = quantiles[3L, ])
  ))
}

# NULL for independent data on an infinite support, whose distribution functions are known.
interval_forecast <- function(fit, steps, start) {
  model <- fit$model
  if (model$order == 0L) {
    return(if (!needs_nodes(model)) point_forecast(fit, NULL, 1, NULL))
  }
  starts <- if (is.null(start)) default_starts(fit) else as_starts(start, model)
  if (needs_nodes(model)) {
    range_forecast(fit, starts, steps, NULL)
  } else {
    finite_forecast(model, starts, steps, support_points(model))
  }
}

# How many values stand for the posterior, where the model has one, two or three ranges.
mixed_values <- c(1000L, 400L, 64L)

# These two give the quantiles of each of the `numeric` variables in turn.
predictive_quantiles <- function(fit, numeric, probs) {
  ranges <- sum(vapply(region_variables(support_points(fit$model)), is_continuous, NA))
  points <- affordable_points(fit, mixed_values[[ranges]])
  vapply(numeric, function(k) {
    mixture_quantiles(fit$model, k, points$at, points$weight, probs)
  }, probs)
}

forecast_quantiles <- function(forecast, fit, numeric, probs) {
  variables <- variables_of(forecast$points)
  masses <- matrix(mean_forecast(forecast, fit), NROW(forecast$points))
  apply(masses, 2L, function(mass) {
    vapply(numeric, function(k) {
      cell_quantiles(marginal(variables[[k]], mass), forecast$axes[[k]], probs)
    }, probs)
  })
}

# Where the data finished, if that is one known state, and otherwise every state.
default_starts <- function(fit) {
  model <- fit$model
  data <- fit$data[[1L]]
  if (!are_reduced(list(data))) {
    data <- read_observations(data, model$order, support_points(model), arg = "data")
  }
  finishes <- usable_ends(data$ends)$finishes
  if (length(fit$data) == 1L && length(finishes$count) == 1L) {
    return(lapply(finishes$lags, snap_points, support_points(model), "data"))
  }
  if (needs_nodes(model)) {
    abort_sanov(c(
      "{.arg start} is needed, because the data do not finish at one known value.",
      i = "Give the value to predict from."
    ))
  }
  every_start(support_points(model), model$order)
}

# Quantiles of the `masses` of points or, given an `axis`, of its cells. They are NA if a chain has
# no way on.
cell_quantiles <- function(masses, axis, probs) {
  if (!sum(masses$weight) > 0) {
    return(probs * NA)
  }
  masses$weight <- masses$weight / sum(masses$weight)
  if (is.null(axis$breaks)) {
    return(posterior_quantiles(masses, probs))
  }
  below <- c(0, cumsum(masses$weight))
  cell <- findInterval(probs * (1 - 1e-12), below, left.open = TRUE, all.inside = TRUE)
  within <- clamp((probs - below[cell]) / pmax.int(masses$weight[cell], 1e-300), c(1e-9, 1 - 1e-9))
  axis$breaks[cell] + within * diff(axis$breaks)[cell]
}
