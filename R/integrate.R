# The adaptive grid: integrates a target over the unit box one axis inside another. Each line of the
# first axis finds its own mass, so the grid follows funnels and curved ridges. Panels start from
# the modes' curvature, and have powers of two for widths, so that their edges meet exactly.

# Shares of the whole mass: the error allowed in one panel of the outer axis, in the tail beyond a
# line's panels, and in all before the result is refused.
panel_tolerance <- 1e-4
tail_tolerance <- 1e-5
integral_tolerance <- 0.01

most_evaluations <- 4e6
narrowest_panel <- 2^-44

# A list of `nodes` (`u`, `row`, `log_volume` and the target's results), `log_mass`,
# `diagnostics`, and `axes`: the panels of each axis, whose `line` is a node of the next axis or,
# for the last, an element of `rows`.
integrate_box <- function(target, modes) {
  dimension <- length(modes[[1L]]$z)
  state <- list2env(list(
    target = target, seeds = lapply(modes, as_seed), dimension = dimension,
    counts = integer(dimension), finished = vector("list", dimension), results = list()
  ))
  rows <- sort(unique(vapply(modes, `[[`, 0L, "row")))
  lines <- list(
    id = seq_along(rows), row = rows, u = matrix(0, length(rows), dimension),
    log_volume = numeric(length(rows))
  )
  top <- integrate_lines(state, dimension, lines, -Inf)
  log_mass <- log_sum_exp(top$log_mass)
  error <- exp(log_sum_exp(top$log_error) - log_mass)
  if (!isTRUE(error < integral_tolerance)) {
    abort_unsettled("The grid's estimated error is {signif(error, 2)} of the whole mass.")
  }
  diagnostics <- list(method = "grid", error = error)
  c(
    collect_axes(state, lines, log_mass),
    list(rows = rows, log_mass = log_mass, diagnostics = diagnostics)
  )
}

# A mode's normal approximation, with a triangular root that takes the outer axes first.
as_seed <- function(mode) {
  outer_first <- rev(seq_along(mode$z))
  root <- qr.R(qr(t(box_root(mode)[outer_first, , drop = FALSE]), tol = 0))
  list(row = mode$row, centre = stats::plogis(mode$z)[outer_first], root = root)
}

# The `log_mass` and `log_error` of each of `lines` along `axis`. `log_total` is mass found before:
# a line that adds little to it needs little accuracy.
integrate_lines <- function(state, axis, lines, log_total) {
  tolerance <- panel_tolerance / if (axis == state$dimension) 1 else 2
  panels <- NULL
  fresh <- seed_panels(state$seeds, axis, lines)
  repeat {
    fresh <- evaluate_panels(state, axis, lines, fresh, log_total)
    panels <- if (is.null(panels)) fresh else join_panels(panels, fresh)
    weights <- weigh_panels(panels)
    whole <- max(log_total, log_sum_exp(lines$log_volume + weights$log_mass))
    unit <- pmax.int(weights$log_mass, whole - lines$log_volume - log(30))
    unit[unit == -Inf] <- 0
    errors <- mass_errors(panels, unit)
    sure <- log(weights$mass) + (weights$peak + lines$log_volume)[panels$line]
    log_total <- max(log_total, log_sum_exp(sure[errors$error < tolerance]))

    coarse <- which(errors$error > tolerance & panels$upper - panels$lower > narrowest_panel)
    pieces <- 2L + 2L * (!errors$smooth[coarse] | errors$error[coarse] > 100 * tolerance)
    fresh <- Map(
      c, divide_panels(panels, coarse, pieces),
      extend_panels(panels, unit + log(tail_tolerance), weights$log_mass == -Inf)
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
  if (state$counts[axis] > most_evaluations) {
    abort_unsettled("The grid needs more than {format_count(most_evaluations)} nodes.")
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

# Each line starts with a window for each mode that is near it or, if none is, for every mode.
seed_panels <- function(seeds, axis, lines) {
  windows <- do.call(rbind, lapply(seeds, seed_windows, axis, lines))
  line <- windows[, "line"]
  near <- windows[, "near"] == 1
  windows <- windows[near | !line %in% line[near], , drop = FALSE]
  spread <- windows[, "spread"]
  # One axis can afford many more nodes than each of several.
  finest <- if (ncol(lines$u) == 1L) 1 / 4 else 1
  width <- pmax.int(2^floor(log2(pmin.int(5.6 * spread, 1 / 4) * finest)), narrowest_panel)
  reach <- spread * sqrt(2 * pmax.int(-log(tail_tolerance * spread), 1))
  first <- pmax.int(ceiling((windows[, "centre"] - reach) / width) - 1, 0)
  last <- pmin.int(floor((windows[, "centre"] + reach) / width) + 1, 1 / width)
  window <- rep(seq_along(first), last - first)
  lower <- (first[window] + sequence(last - first) - 1) * width[window]
  overlay_panels(as.integer(windows[window, "line"]), lower, lower + width[window])
}

# The seed's conditional distribution along `axis`, on each line of its row.
seed_windows <- function(seed, axis, lines) {
  line <- which(lines$row == seed$row)
  dimension <- length(seed$centre)
  own <- dimension + 1L - axis
  centre <- rep(seed$centre[own], length(line))
  distance <- numeric(length(line))
  if (own > 1L && length(line) > 0L) {
    held <- seq_len(own - 1L)
    offsets <- t(lines$u[line, dimension + 1L - held, drop = FALSE]) - seed$centre[held]
    scores <- backsolve(seed$root, offsets, k = own - 1L, transpose = TRUE)
    centre <- centre + drop(seed$root[held, own] %*% scores)
    distance <- colSums(scores^2)
  }
  cbind(
    line = line, centre = pmin.int(pmax.int(centre, 0), 1),
    spread = rep(abs(seed$root[own, own]), length(line)), near = distance < 100
  )
}

# The union of panels that may overlap, cut at all their edges.
overlay_panels <- function(line, lower, upper) {
  line <- c(line, line)
  edge <- c(lower, upper)
  sorted <- order(line, edge)
  edge <- edge[sorted]
  covered <- cumsum(rep(c(1L, -1L), each = length(lower))[sorted]) > 0L
  starts <- which(covered & c(edge[-1L], 0) > edge)
  list(line = line[sorted][starts], lower = edge[starts], upper = edge[starts + 1L])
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
  ), .envir = .envir)
}
