# Parameter values that stand for a prior, and the values next to them.

# Up to `size` values `at` with their `weight`. A small grid is taken whole; no random numbers.
prior_points <- function(model, prior, size) {
  points <- weighted_prior(model, prior, if (length(listed_grid(model)) == 0L) size else 2^12)
  if (length(points$weight) <= size) {
    return(points)
  }
  rows <- even_rows(points$weight, size)
  distinct <- unique(rows)
  list(at = take_rows(points$at, distinct), weight = tabulate(match(rows, distinct)) / size)
}

weighted_prior <- function(model, prior, size) {
  check_located(model, prior)
  if (is.null(prior) && length(listed_grid(model)) == 0L && !is_mixture(model)) {
    at <- box_values(model, core_even_points(size, length(model$grid)), rep(1L, size))
    return(list(at = at, weight = rep(1 / size, size)))
  }
  posterior_points(fit_to_nothing(model, prior), size)
}

fit_to_nothing <- function(model, prior) {
  sanov(model, sketch(NULL, statistic(function(...) 0, model$order)), prior)
}

# An open range says nothing of where the data will lie, unless a prior does.
check_located <- function(model, prior) {
  open <- names(Filter(is_open, continuous_parameters(model)))
  open <- setdiff(open, parameters_named_by(prior, model))
  if (length(open) > 0L) {
    abort_sanov(c(
      "{.field {open}} {?is/are} free over an infinite range, so there is no telling where to
       look.",
      i = "Give a {.arg pilot} sample or an earlier fit, or finite {.fn continuous} ranges."
    ))
  }
}

# Rows in proportion to `weight`, one from each of `size` equal strata. The place within a stratum
# varies, or a crossed grid could show the same value of its first parameter in all of them.
even_rows <- function(weight, size) {
  golden <- (sqrt(5) - 1) / 2
  weighted_rows(weight, (seq_len(size) - (seq_len(size) * golden) %% 1) / size)
}

weighted_rows <- function(weight, places) {
  findInterval(places * sum(weight), c(0, cumsum(weight)), all.inside = TRUE)
}

# For each free parameter, the rows of `at` moved to the nearest value along it. With `derivative`,
# a grid's parameter moves only a little of the way there, if the model has values in between.
neighbouring_values <- function(model, at, derivative = FALSE) {
  if (model$kind == "table" && length(at) == 1L) {
    return(list(nearest_tables(model, at)))
  }
  ranges <- continuous_parameters(model)
  lapply(names(at), function(name) {
    own <- at[[name]]
    if (!is.null(ranges[[name]])) {
      position <- range_positions(ranges[[name]], own)
      at[[name]] <- range_values(ranges[[name]], position + ifelse(position < 0.5, 1e-7, -1e-7))
      return(at)
    }
    moved <- next_on_grid(model, at, name)
    if (derivative && has_values_between(model, name)) {
      at[[name]] <- own + 1e-5 * (moved[[name]] - own)
      moved <- at
    }
    moved
  })
}

has_values_between <- function(model, name) {
  column <- model$grid[[name]]
  switch(model$kind,
    family = model$ranges[[name]] != "count",
    "function" = is.numeric(column) && any(column != round(column)),
    FALSE
  )
}

# The grid need not be crossed, so the other parameters move too if they must.
next_on_grid <- function(model, at, name) {
  grid <- listed_grid(model)
  places <- t(apply(grid_coordinates(bind_points(list(grid, at[names(grid)]))), 2L, function(x) {
    match(x, sort(unique(x)))
  }))
  along <- names(grid) == name
  own <- places[, -seq_len(nrow(grid)), drop = FALSE]
  places <- places[, seq_len(nrow(grid)), drop = FALSE]
  rows <- apply(own, 2L, function(place) {
    gaps <- abs(places - place)
    which.min(replace(colSums(gaps), gaps[along, ] == 0, Inf))
  })
  at[names(grid)] <- take_rows(grid, rows)
  at
}

# A table's columns may come in any order, so nearness is Hellinger's, among up to 2,000 of them.
nearest_tables <- function(model, at) {
  others <- take_rows(model$grid, unique(even_rows(rep(1, nrow(model$grid)), 2000L)))
  roots <- sqrt(model_probabilities(model, others))
  rows <- apply(sqrt(model_probabilities(model, at)), 2L, function(root) {
    distances <- colSums((roots - root)^2)
    which.min(replace(distances, distances < 1e-20, Inf))
  })
  take_rows(others, rows)
}
