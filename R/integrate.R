# The adaptive grid: integrates a target over the unit box one axis inside another. Each line of the
# first axis finds its own mass, so the grid follows funnels and curved ridges. Panels start from
# the modes' curvature, and have powers of two for widths, so that their edges meet exactly.

# By dimension: the error allowed in one panel as a share of the whole mass, and the most nodes.
# The tail beyond a line's panels may hold `tail_share` of that error.
panel_tolerances <- c(1e-4, 2e-4, 1e-3)
most_nodes <- c(1e5, 3e6, 5e5)
tail_share <- 0.05

# The errors of all the panels together, which overstate that of the result.
integral_tolerance <- 0.01

narrowest_panel <- 2^-44

# A list of `nodes` (`u`, `row`, `log_volume` and the target's results), `log_mass`,
# `diagnostics`, and `axes`: the panels of each axis, whose `line` is a node of the next axis or,
# for the last, an element of `rows`. `slack` multiplies the errors allowed.
integrate_box <- function(target, modes, slack = 1) {
  dimension <- length(modes[[1L]]$z)
  rows <- sort(unique(mode_rows(modes)))
  state <- list2env(list(
    target = target, seeds = lapply(modes, as_seed), dimension = dimension,
    tolerance = slack * panel_tolerances[dimension],
    budget = most_nodes[dimension] * sqrt(length(rows)),
    counts = integer(dimension), finished = vector("list", dimension), results = list()
  ))
  lines <- list(
    id = seq_along(rows), row = rows, u = matrix(0, length(rows), dimension),
    log_volume = numeric(length(rows))
  )
  top <- integrate_lines(state, dimension, lines, -Inf)
  log_mass <- log_sum_exp(top$log_mass)
  error <- exp(log_sum_exp(top$log_error) - log_mass)
  if (!isTRUE(error < slack * integral_tolerance)) {
    abort_unsettled("The grid's estimated error is {signif(error, 2)} of the whole mass.")
  }
  diagnostics <- list(method = "grid", error = error)
  c(
    collect_axes(state, lines, log_mass),
    list(rows = rows, log_mass = log_mass, diagnostics = diagnostics)
  )
}

# The `log_mass` and `log_error` of each of `lines` along `axis`. `log_total` is mass found before:
# a line that adds little to it needs little accuracy.
integrate_lines <- function(state, axis, lines, log_total) {
  tolerance <- state$tolerance / if (axis == state$dimension) 1 else 2
  panels <- NULL
  fresh <- seed_panels(state, axis, lines)
  repeat {
    fresh <- evaluate_panels(state, axis, lines, fresh, log_total)
    panels <- if (is.null(panels)) fresh else join_panels(panels, fresh)
    weights <- weigh_panels(panels)
    whole <- max(log_total, log_sum_exp(lines$log_volume + weights$log_mass))
    unit <- error_units(weights$log_mass, whole - lines$log_volume)
    errors <- mass_errors(panels, unit)
    sure <- log(weights$mass) + (weights$peak + lines$log_volume)[panels$line]
    log_total <- max(log_total, log_sum_exp(sure[errors$error < tolerance]))

    coarse <- which(errors$error > tolerance & panels$upper - panels$lower > narrowest_panel)
    pieces <- 2L + 2L * (!errors$smooth[coarse] | errors$error[coarse] > 100 * tolerance)
    fresh <- Map(
      c, divide_panels(panels, coarse, pieces),
      extend_panels(panels, unit + log(state$tolerance * tail_share), weights$log_mass == -Inf)
    )
    if (length(fresh$line) == 0L) {
      break
    }
    if (length(coarse) > 0L) {
      panels <- take_panels(panels, -coarse)
    }
  }
  inherited <- exp(panels$log_errors - rep(unit[panels$line], each = panel_size))
  error <- group_sums(errors$error + colSums(inherited * panel_volumes(panels)), panels$line)
  panels$line <- lines$id[panels$line]
  state$finished[[axis]] <- c(state$finished[[axis]], list(panels))
  list(log_mass = weights$log_mass, log_error = unit + log(error))
}

# The log of the mass against which each line's errors count. A line that holds less than a
# thirtieth of the `whole` may be rougher, but the next axis must still see the shape of the tail.
error_units <- function(log_mass, whole) {
  depth <- pmax.int(whole - log(30) - log_mass, 0)
  unit <- log_mass + pmin.int(depth, log(1000) + depth / 100)
  replace(unit, log_mass == -Inf, 0)
}

# Adds `values`, their `log_errors`, and `ids` that number the nodes of this axis.
evaluate_panels <- function(state, axis, lines, panels, log_total) {
  line <- rep(panels$line, each = panel_size)
  nodes <- list(
    id = state$counts[axis] + seq_along(line), row = lines$row[line],
    u = lines$u[line, , drop = FALSE],
    log_volume = lines$log_volume[line] + log(as.vector(panel_volumes(panels)))
  )
  nodes$u[, axis] <- panel_positions(panels)
  state$counts[axis] <- state$counts[axis] + length(line)
  if (state$counts[axis] > state$budget) {
    abort_unsettled("The grid needs more than {format_count(round(state$budget))} nodes.")
  }
  if (axis > 1L) {
    inner <- integrate_lines(state, axis - 1L, nodes, log_total)
  } else {
    result <- state$target(nodes$u, nodes$row, cbind(line, line + nodes$u[, 1L]))
    state$results <- c(state$results, list(c(nodes[-1L], result)))
    inner <- list(log_mass = result$value, log_error = -Inf)
  }
  shape <- function(x) matrix(x, panel_size, length(panels$line))
  c(panels, list(
    values = shape(inner$log_mass), log_errors = shape(inner$log_error), ids = shape(nodes$id)
  ))
}

# Keeps the panels whose outer nodes were not replaced in a later round, and their nodes.
collect_axes <- function(state, lines, log_mass) {
  axes <- vector("list", state$dimension)
  kept <- lines$id
  for (axis in rev(seq_along(axes))) {
    panels <- bind_fields(state$finished[[axis]], cbind)
    panels$line <- match(panels$line, kept)
    panels <- take_panels(panels, order(panels$line, panels$lower, na.last = NA))
    kept <- as.vector(panels$ids)
    axes[[axis]] <- panels[c("line", "lower", "upper", "values")]
  }
  nodes <- take_nodes(bind_fields(state$results, rbind), kept)
  # A panel's nodes stand or fall together, so that one that failed among live ones is seen.
  log_share <- column_max(matrix(nodes$value + nodes$log_volume, panel_size)) - log_mass
  nodes$log_nearby <- rep(log_share, each = panel_size)
  list(nodes = nodes, axes = axes)
}

# Joins lists that have the same fields, with `bind` for those that are matrices.
bind_fields <- function(pieces, bind) {
  if (length(pieces) == 1L) {
    return(pieces[[1L]])
  }
  lapply(rlang::set_names(names(pieces[[1L]])), function(name) {
    fields <- lapply(pieces, `[[`, name)
    if (is.matrix(fields[[1L]])) do.call(bind, fields) else unlist(fields, use.names = FALSE)
  })
}

take_nodes <- function(nodes, index) {
  lapply(nodes, function(x) if (is.matrix(x)) x[index, , drop = FALSE] else x[index])
}

abort_unsettled <- function(reason, .envir = parent.frame()) {
  abort_sanov(c(
    "The posterior over the continuous parameters of {.arg model} has not settled.",
    x = reason,
    i = "The data may leave a combination of parameters free. Fix one of them, give it a grid, or
         narrow the ranges."
  ), unsettled = TRUE, .envir = .envir)
}
