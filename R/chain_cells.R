# Where a step is narrow beside the spacing of the states, as in the far tail of a Cauchy chain, a
# state's row gets finer nodes of its own. The statistic and the density are evaluated at those, and
# each passes its mass to the two states around it.

finish_chain <- function(nodes) {
  finer <- if (!nodes$guides$is_survey) refine_rows(nodes)
  if (!is.null(finer)) {
    finer <- solve_guides(finer)
    nodes <- if (ncol(finer$tilted$mass) > 0L) finer else nodes
  }
  best <- nodes$tilted$columns[[1L]]
  nodes$offset <- finish_offset(nodes, nodes$log_p[, best], nodes$tilted$mass[, 1L])
  nodes
}

# `nodes` with such rows, and with both sides of any jump at `to == from`; NULL if it needs neither.
refine_rows <- function(nodes) {
  space <- nodes$model$space
  rule <- nodes$rules[[1L]]
  flow <- do.call(pmax, matrix_columns(rowsum(nodes$tilted$mass, space$graph$from)))
  rows <- coarse_rows(nodes, flow)
  cells <- list(
    from = space$graph$from, to = space$graph$to, x = rule$x[space$graph$to],
    weight = rule$weight[space$graph$to]
  )
  if (length(rows) > 0L) {
    kept <- !cells$from %in% rows | cells$to > length(rule$panel)
    fine <- share_between_states(row_nodes(nodes, rule, rows, flow), rule$x[seq_along(rule$panel)])
    cells <- Map(c, lapply(cells, `[`, kept), fine[names(cells)])
  }
  cells <- split_ties(nodes, cells, rule$x)
  if (length(rows) == 0L && length(cells$x) == cell_count(space)) {
    return(NULL)
  }
  cells <- lapply(cells, `[`, order(cells$from, cells$to))
  nodes$model <- with_cells(nodes$model, cells)
  nodes$constraints <- chain_constraints(nodes, nodes$model)
  nodes
}

# The rows whose next value the states cannot resolve, and which matter.
coarse_rows <- function(nodes, flow) {
  states <- length(flow)
  lines <- matrix(nodes$log_p[, seq_len(nodes$guides$leads)], states)
  lines <- exp(lines - rep(column_log_sums(lines), each = states))
  errors <- colSums(panel_errors(nodes$axes[[1L]], nodes$rules[[1L]], lines))
  worst <- do.call(pmax, c(matrix_columns(matrix(errors, states)), na.rm = TRUE))
  if (sum(worst * flow, na.rm = TRUE) < nodes$tolerance) {
    return(integer())
  }
  which(worst > 0.05 & worst * flow > nodes$tolerance / states)
}

# Nodes for each of `rows`, from pieces of the axis's panels, halved wherever they are in error.
row_nodes <- function(plan, rule, rows, flow) {
  axis <- plan$axes[[1L]]
  gauss <- gauss_rule(plan$size)
  panels <- length(axis$breaks) - 1L
  count <- panels * length(rows)
  pieces <- list(
    row = rep(rows, each = panels), panel = rep_len(seq_len(panels), count),
    start = numeric(count), length = rep(1, count)
  )
  budget <- count + 60L * plan$budget
  measured <- measured_parts(plan)
  for (round in seq_len(24L)) {
    each <- lapply(pieces, rep, each = plan$size)
    places <- panel_map(axis, each$start + each$length * (gauss$t + 1) / 2, each$panel)
    weight <- places$slope * each$length * gauss$weight / 2
    cells <- list(from = each$row, x = places$x, weight = weight)
    errors <- piece_errors(plan, cells, rule$x, measured, gauss) * flow[pieces$row]
    poor <- which(errors > max(plan$tolerance / length(rows), 0.01 * max(errors)))
    poor <- utils::head(poor[order(-errors[poor])], max(budget - length(errors), 0L))
    if (length(poor) == 0L) {
      break
    }
    pieces$length[poor] <- pieces$length[poor] / 2
    second <- lapply(pieces, `[`, poor)
    second$start <- second$start + second$length
    pieces <- Map(c, pieces, second)
  }
  cells
}

piece_errors <- function(plan, cells, states, measured, gauss) {
  steps <- list(cells$x, states[cells$from])
  log_mass <- leading_log_density(plan, steps) + log(cells$weight)
  row <- match(cells$from, unique(cells$from))
  mass <- apply(log_mass, 2L, function(column) {
    p <- exp(column - as.vector(tapply(column, row, max))[row])
    replace(p / sum_by(replace(p, is.na(p), 0), row, max(row))[row], is.na(p), 0)
  })
  if (length(measured) > 0L) {
    h <- statistic_at(plan$sketch, measured, steps)
    mass <- weigh_by_spread(mass / max(row), list(h = replace(h, !is.finite(h), 0))) * max(row)
  }
  errors <- rule_errors(mass, gauss$null, plan$size)
  do.call(pmax, matrix_columns(matrix(errors, ncol = ncol(mass))))
}

# In the proportions that keep the mean.
share_between_states <- function(cells, states) {
  below <- findInterval(cells$x, states, all.inside = TRUE)
  upper <- (cells$x - states[below]) / (states[below + 1L] - states[below])
  share <- pmin.int(pmax.int(c(1 - upper, upper), 0), 1)
  cells <- lapply(cells, rep, 2L)
  cells$to <- c(below, below + 1L)
  cells$weight <- cells$weight * share
  lapply(cells, `[`, share > 1e-9)
}

# A step from a node to itself stands for steps both up and down, which a statistic such as
# to > from tells apart.
split_ties <- function(plan, cells, states) {
  custom <- which(vapply(plan$sketch$statistic$parts, is_custom_part, NA))
  ties <- which(cells$x == states[cells$from] & cells$to <= length(states) - count_atoms(plan))
  if (length(custom) == 0L || length(ties) == 0L) {
    return(cells)
  }
  x <- cells$x[ties]
  nudge <- pmax.int(1e-9 * cells$weight[ties], 3e-16 * abs(x))
  at <- function(offset) probe_statistic(plan, custom, list(x + offset, x))
  gap <- abs(at(nudge) - at(-nudge)) + abs(at(nudge) - at(0))
  # A smooth statistic changes far less over a nudge than over a thousand.
  wider <- abs(at(1e3 * nudge) - at(0)) + abs(at(-1e3 * nudge) - at(0))
  if (!any(gap > 0.1 * wider + 1e-9 * abs(at(0)))) {
    return(cells)
  }
  cells$weight[ties] <- cells$weight[ties] / 2
  cells$x[ties] <- x - nudge
  above <- lapply(cells, `[`, ties)
  above$x <- x + nudge
  Map(c, cells, above)
}

# Sums over nodes fall short where a statistic such as abs(to - from) has a kink. By Euler and
# Maclaurin's formula, the step from a node to itself makes that up if it is a sixth of a node long.
# `h` has a row for each cell of `model`.
mend_kinks <- function(h, sketch, model, rule) {
  if (is.null(h) || !"function" %in% part_kinds(sketch)) {
    return(h)
  }
  graph <- model$space$graph
  width <- rule$weight[graph$from]
  is_tie <- abs(cell_steps(model$space)[[1L]] - rule$x[graph$from]) <= 1e-6 * width
  ties <- which(is_tie & graph$from == graph$to & graph$from <= length(rule$panel))
  if (length(ties) == 0L) {
    return(h)
  }
  state <- rep(graph$from[ties], 5L)
  nudges <- rep(c(0, -1, 1, -2, 2) / 1e3, each = length(ties)) * rule$weight[state]
  near <- list(from = state, to = state, x = rule$x[state] + nudges, weight = 1)
  values <- sample_constraints(sketch, with_cells(model, near))$h
  at <- function(k) values[(k - 1L) * length(ties) + seq_along(ties), , drop = FALSE]
  if (!identical(ncol(values), ncol(h))) {
    return(h)
  }
  bend <- at(2L) + at(3L) - 2 * at(1L)
  # Over twice the nudge, a smooth statistic bends four times as much, and a jump no more.
  is_kink <- abs(at(4L) + at(5L) - 2 * at(1L) - 2 * bend) < 0.02 * abs(bend) &
    abs(bend) > 1e-3 * abs(at(3L) - at(2L)) + 1e-10 * abs(at(1L))
  h[ties, ] <- h[ties, ] + ifelse(is_kink %in% TRUE, bend * 1e3 / 12, 0)
  h
}

count_atoms <- function(plan) {
  length(plan$axes[[1L]]$atoms$x)
}
