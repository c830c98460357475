# The deviance 2 n D of a fit's samples, minimised over the parameters. Where the model can be
# evaluated between the points of its grid, the minimum is sought there too.

# A climb that cannot come this near the least deviance is given up.
deviance_margin <- 5

# A start on an edge of a range is moved this share of the way inside.
inside_edge <- 1e-3

# Of the samples that are not empty.
effective_sizes <- function(fit) {
  n <- fit$samples$n
  is_sketch <- are_sketches(fit$data)
  replace(n, is_sketch, vapply(fit$data[is_sketch], effective_nobs, 0))[n > 0]
}

# The `terms` that `describe` makes of those `samples` that are not empty, and what it takes to
# evaluate them near `at`.
deviance_problem <- function(fit, at, samples = fit$data, describe = sample_term) {
  model <- model_near_data(fit)
  terms <- lapply(samples[fit$samples$n > 0], describe, model)
  list(
    model = model, terms = terms, sizes = effective_sizes(fit), level = 0L,
    core = core_model(model, terms, model_thetas(model, at, check = FALSE)),
    options = sweep_options(fit$control, saddlepoint = FALSE)
  )
}

# A matrix with a row for each of `at` and a column for each of the `problem`'s terms.
sample_deviances <- function(problem, at) {
  result <- core_term_divergences(
    problem$core, problem$terms, model_thetas(problem$model, at), problem$level, problem$options
  )
  check_result(result, problem$model)
  2 * result$divergence * rep(problem$sizes, each = nrow(at))
}

# The `problem`, its `search` space and the `best` value. The minimum is not `settled` if finer
# quadrature would still change it.
least_deviance <- function(fit, samples = fit$data, describe = sample_term) {
  nearest <- take_rows(fit$grid, which.min(fit$divergence))
  problem <- deviance_problem(fit, nearest, samples, describe)
  search <- search_space(problem, nearest)
  best <- descend(problem, search, starting_values(search, fit))
  problem$level <- best$level
  list(problem = problem, search = search, best = best, settled = best$has_converged)
}

# The `ranges` of the parameters that can move, and the names of those `held` at listed values.
search_space <- function(problem, nearest) {
  model <- problem$model
  ranges <- as.list(continuous_parameters(model))
  if (length(ranges) == length(nearest)) {
    return(list(ranges = ranges, held = character()))
  }
  listed <- listed_grid(model)
  if (model$kind != "table" && is_crossed(listed)) {
    for (name in numeric_parameters(listed)) {
      values <- unique(listed[[name]])
      if (can_interpolate(problem, nearest, name, values)) {
        ranges[[name]] <- continuous(min(values), max(values), is_log_spaced(values))
      }
    }
  }
  list(ranges = ranges, held = setdiff(names(listed), names(ranges)))
}

# A user's density may take a parameter as a count or an index. It then fails between the values,
# or gives the result of one of them.
can_interpolate <- function(problem, at, name, values) {
  others <- values[values != at[[name]]]
  if (length(others) == 0L || problem$model$kind == "family") {
    return(length(others) > 0L && problem$model$ranges[[name]] != "count")
  }
  gaps <- others - at[[name]]
  line <- take_rows(at, rep(1L, 3L))
  line[[name]] <- at[[name]] + gaps[[which.min(abs(gaps))]] * c(0, 1 / pi, 1)
  deviance <- tryCatch(
    rowSums(sample_deviances(problem, line)),
    sanov_error = function(error) NULL, warning = function(warning) NULL
  )
  isTRUE(deviance[2L] < Inf) && all(abs(deviance[-2L] - deviance[2L]) > 1e-9 * deviance[2L])
}

# The fit's nearest value in each valley of D, for the most promising of the held values.
starting_values <- function(search, fit) {
  if (length(search$ranges) == 0L || (length(search$held) == 0L && !is.null(fit$integral))) {
    return(take_rows(fit$grid, which.min(fit$divergence)))
  }
  held <- rep_len(row_ids(fit$grid[search$held]), nrow(fit$grid))
  ranked <- order(fit$divergence)
  rows <- unlist(lapply(utils::head(unique(held[ranked]), 8L), function(id) {
    own <- which(held == id)
    if (!is.null(fit$integral)) {
      return(own[which.min(fit$divergence[own])])
    }
    places <- lapply(fit$grid[names(search$ranges)], function(x) rank(x[own]) / length(own))
    own[utils::head(summits(do.call(cbind, places), -fit$divergence[own]), 4L)]
  }))
  take_rows(fit$grid, rows)
}

# The least total `deviance` near any of `starts`, and where it is `at`. For each parameter that
# can move, whether it is `interior`, and a `step` over which the model is as good as linear.
descend <- function(problem, search, starts) {
  minima <- local_minima(problem, search$ranges, starts, deviance_margin)
  best <- which.min(minima$deviance)
  c(minima[c("level", "has_converged", "is_relative")], list(
    at = take_rows(minima$at, best), deviance = minima$deviance[[best]],
    interior = minima$interior[, best] != 0, step = minima$step[, best]
  ))
}

# The least `deviance` over the `ranges` from each row of `starts`, and where it is `at`. A climb
# that is far over `margin` above the best stops early.
local_minima <- function(problem, ranges, starts, margin) {
  model <- problem$model
  u <- vapply(names(ranges), function(name) {
    range_positions(ranges[[name]], starts[[name]])
  }, numeric(nrow(starts)), USE.NAMES = FALSE)
  dim(u) <- c(nrow(starts), length(ranges))
  on_edge <- u <= 0 | u >= 1
  u[on_edge] <- abs(u[on_edge] - inside_edge)
  minima <- core_least_distances(
    problem$core, problem$terms, 2 * problem$sizes, model_thetas(model, starts, check = FALSE),
    core_ranges(model, ranges), u, margin, problem$options
  )
  check_result(minima, model)
  minima$deviance <- minima$distance
  minima$at <- starts
  for (j in seq_along(ranges)) {
    minima$at[[names(ranges)[[j]]]] <- range_values(ranges[[j]], minima$u[j, ])
  }
  if (any(on_edge)) {
    # A climb only approaches the edge that a grid's value is on.
    problem$level <- minima$level
    minima$deviance <- pmin.int(minima$deviance, rowSums(sample_deviances(problem, starts)))
  }
  minima
}

# Each sample's own least deviance, sought from the best shared value.
separate_deviances <- function(minimum, fit) {
  problem <- minimum$problem
  on_grid <- 2 * problem$sizes * fit$samples$least[fit$samples$n > 0]
  on_grid[vapply(problem$terms, is_score_term, NA)] <- Inf
  starts <- minimum$best$at
  if (length(minimum$search$held) > 0L) {
    starts <- starting_values(minimum$search, fit)
  }
  vapply(seq_along(on_grid), function(i) {
    problem[c("terms", "sizes")] <- list(problem$terms[i], problem$sizes[i])
    min(descend(problem, minimum$search, starts)$deviance, on_grid[[i]])
  }, 0)
}

# Which of some evenly spread points are higher than all their neighbours, highest first.
summits <- function(points, values) {
  dimension <- ncol(points)
  ranked <- order(values, decreasing = TRUE)[seq_len(min(sum(values > -Inf), 2048L))]
  # The radius of a ball that holds a few points. In many dimensions, one that held more would span
  # the box and leave a single start.
  ball <- pi^(dimension / 2) / gamma(dimension / 2 + 1)
  radius <- (c(3, 6, 4, 2)[min(dimension, 4L)] / nrow(points) / ball)^(1 / dimension)
  near <- which(stats::dist(points[ranked, , drop = FALSE]) < radius)
  # dist() lists the pairs by their higher point, so this is the lower of each.
  lower <- sequence(rev(seq_along(ranked))[-1L], seq_along(ranked)[-1L])
  ranked[!seq_along(ranked) %in% lower[near]]
}
