# The deviance 2 n D of a fit's samples, minimised over the parameters. Where the model can be
# evaluated between the points of its grid, the minimum is sought there too.

# Of the samples that are not empty.
effective_sizes <- function(fit) {
  n <- fit$samples$n
  is_sketch <- are_sketches(fit$data)
  replace(n, is_sketch, vapply(fit$data[is_sketch], effective_nobs, 0))[n > 0]
}

# All that sample_deviances() needs but the `prepared` samples.
deviance_problem <- function(fit, samples = fit$data) {
  list(
    model = fit$model, samples = samples[fit$samples$n > 0], sizes = effective_sizes(fit),
    options = c(sweep_options(fit$control, routes = FALSE, saddlepoint = FALSE), lenient = TRUE)
  )
}

# A matrix with a row for each of `at` and a column for each of the `problem`'s samples.
sample_deviances <- function(problem, at, walk = NULL) {
  options <- problem$options
  options$walk <- walk
  do.call(cbind, Map(function(sample, size) {
    result <- sweep_sample(sample, problem$model, at, options, NULL)
    2 * size * (result$divergence - sum(sample$offset))
  }, problem$prepared, problem$sizes))
}

# The `problem`, its `search` space and the `best` value. The minimum is not `settled` if finer
# quadrature would still change it.
least_deviance <- function(fit, samples = fit$data, prepare = prepare_sample) {
  model <- fit$model
  problem <- deviance_problem(fit, samples)
  nearest <- which.min(fit$divergence)
  best <- list(at = take_rows(fit$grid, nearest))
  for (level in 0:(if (model$order > 0L) finest_chain_level else finest_level)) {
    problem$prepared <- lapply(problem$samples, prepare, model, best$at, 1, level)
    if (level == 0L) {
      search <- search_space(problem, fit, nearest)
      starts <- starting_values(search, fit)
    }
    previous <- best$deviance
    best <- descend(problem, search, starts)
    starts <- best$at
    precision <- (0.01 + 2 * allowed_variation(problem$prepared)) * (2 + best$deviance)
    settled <- !uses_nodes(model, problem$prepared) ||
      isTRUE(abs(best$deviance - previous) < precision)
    if (settled) {
      break
    }
  }
  list(problem = problem, search = search, best = best, settled = settled)
}

# The `ranges` of the parameters that can move, and the names of those `held` at listed values.
search_space <- function(problem, fit, nearest) {
  model <- problem$model
  listed <- listed_grid(model)
  ranges <- as.list(continuous_parameters(model))
  if (model$kind != "table" && is_crossed(listed)) {
    for (name in numeric_parameters(listed)) {
      values <- unique(listed[[name]])
      if (can_interpolate(problem, take_rows(fit$grid, nearest), name, values)) {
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
  if (length(search$ranges) == 0L) {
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
  ranges <- search$ranges
  deviance <- rowSums(sample_deviances(problem, starts))
  best <- list(at = take_rows(starts, which.min(deviance)), deviance = min(deviance))
  modes <- climb_deviance(problem, ranges, starts, 5)
  if (length(modes) == 0L) {
    return(c(best, list(interior = logical(length(ranges)))))
  }
  mode <- modes[[which.min(vapply(modes, `[[`, 0, "deviance"))]]
  c(list(at = mode$at, deviance = min(best$deviance, mode$deviance)), mode[c("interior", "step")])
}

# The local minima, one for each `row` of `starts` that is possible, with their place `u` in the
# `ranges`, their parameters `at` and their `deviance`. Those far over `margin` above the best stop.
climb_deviance <- function(problem, ranges, starts, margin) {
  if (length(ranges) == 0L) {
    return(list())
  }
  box <- list(grid = structure(starts, continuous = ranges))
  evaluate <- function(u, row, floor) {
    deviances <- sample_deviances(problem, box_values(box, u, row), cbind(as.double(seq_along(row))))
    list(log_likelihood = -rowSums(deviances))
  }
  u <- do.call(cbind, Map(range_positions, ranges, starts[names(ranges)]))
  density <- box_density(evaluate, length(ranges), nrow(u), list(u = u, row = seq_len(nrow(u))))
  minima <- Filter(function(top) top$value > -Inf, core_maxima(density, margin)$maxima)
  lapply(minima, function(top) {
    c(top, list(at = box_values(box, rbind(top$u), top$row), deviance = -top$value))
  })
}

# Each sample's own least deviance, sought from the best shared value.
separate_deviances <- function(minimum, fit) {
  problem <- minimum$problem
  on_grid <- 2 * problem$sizes * fit$samples$least[fit$samples$n > 0]
  on_grid[lengths(lapply(problem$prepared, `[[`, "scores")) > 0L] <- Inf
  starts <- minimum$best$at
  if (length(minimum$search$held) > 0L) {
    starts <- starting_values(minimum$search, fit)
  }
  vapply(seq_along(on_grid), function(i) {
    problem[c("prepared", "sizes")] <- list(problem$prepared[i], problem$sizes[i])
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
