# A "pool" holds what a design chooses from and what it must serve:
# - `views`, their `scores` and `weight`: the data of values that stand for the prior;
# - `table`: the log ratio of each of the later `anchors` to the first, at all the views' steps;
# - `sheet`: some of its rows, centred and weighted as the prior predicts;
# - `spanning`: columns that say all that the others do.
design_pool <- function(model, prior, size) {
  points <- prior_points(model, prior, max(pool_size(model), 2L * size + 2L))
  # A short reach, or outliers that a path would hardly ever show would rule a heavy-tailed chain.
  views <- model_views(model, points$at, if (model$order > 0L) 400L else 160L, reach = 2.8)
  neighbours <- neighbouring_values(model, points$at)
  pool <- list(
    model = model, weight = points$weight,
    scores = lapply(seq_along(views), function(row) {
      view_scores(views[[row]], model, points$at, neighbours, row)
    }),
    anchors = take_rows(points$at, spread_anchors(model, points, size))
  )
  pool <- if (needs_nodes(model)) add_range_table(pool, views) else add_finite_table(pool, views)
  if (length(pool$spanning) == 0L) {
    abort_sanov(c(
      "{.arg model} has the same distribution at every value to which {.arg prior} gives weight.",
      i = "Give weight to at least two values that the data could tell apart."
    ))
  }
  pool
}

# Fewer values where each is dear.
pool_size <- function(model) {
  if (!needs_nodes(model)) {
    return(min(max(2e6 %/% cell_count(model$space), 24L), 256L))
  }
  sizes <- if (model$kind == "family") c(256L, 96L) else c(64L, 16L)
  sizes[[model$order + 1L]] %/% if (length(model$grid) == 1L && model$order == 0L) 2L else 1L
}

# The most central value comes first.
spread_anchors <- function(model, points, size) {
  count <- if (needs_nodes(model)) max(128L, 4L * size) else length(points$weight)
  spread_rows(grid_coordinates(points$at), seq_along(points$weight), points$weight, count)
}

# A value that rules out some cells adds their indicator, since a log ratio cannot be infinite.
add_finite_table <- function(pool, views) {
  log_s <- model_log_probabilities(pool$model, pool$anchors)
  zeros <- log_s == -Inf
  table <- cbind(replace(log_s, zeros, 0), if (any(zeros)) zeros)
  first <- rep(seq(1L, ncol(table), by = ncol(log_s)), each = ncol(log_s))
  pool$table <- table - table[, first]
  pool$views <- views
  mass <- Reduce(`+`, Map(function(view, weight) view$mass * weight, views, pool$weight))
  # A chain need not start where it settles, so every possible cell has some weight.
  possible <- rowSums(!zeros) > 0
  pool$sheet <- design_sheet(pool$table, mass + 1e-9 * possible / length(mass), 5000L)
  graph <- pool$model$space$graph
  if (!is.null(graph)) {
    graph[c("from", "to")] <- lapply(graph[c("from", "to")], `[`, possible)
  }
  pool$spanning <- independent_columns(pool$table[possible, , drop = FALSE], graph)
  pool
}

add_range_table <- function(pool, views) {
  steps <- do.call(Map, c(list(function(...) bind_points(list(...))), lapply(views, `[[`, "steps")))
  mass <- unlist(Map(function(view, weight) view$mass * weight, views, pool$weight))
  sizes <- lengths(lapply(views, `[[`, "mass"))
  pool$views <- Map(
    function(view, rows) c(view, list(rows = rows)),
    views, split(seq_along(mass), rep(seq_along(views), sizes))
  )
  # Every pair of a few points, in which a chain's differences show exactly.
  probes <- take_rows(steps[[1L]], even_rows(mass, if (pool$model$order > 0L) 20L else 400L))
  probes <- complete_space(unique(probes), pool$model$order)
  all_steps <- Map(function(...) bind_points(list(...)), steps, cell_steps(probes))
  log_s <- if (pool$model$order > 0L) {
    step_log_density(pool$model, all_steps, pool$anchors)
  } else {
    log_kernel(pool$model, all_steps, pool$anchors)
  }
  usable <- usable_anchors(log_s, pool)
  pool$anchors <- take_rows(pool$anchors, usable)
  pool$table <- log_s[, usable[-1L], drop = FALSE] - log_s[, usable[[1L]]]
  if (length(usable) > 1L) {
    pool$sheet <- design_sheet(pool$table, mass, 1500L)
    pool$spanning <- independent_columns(pool$table[-seq_along(mass), , drop = FALSE], probes$graph)
  }
  pool
}

# A family's density vanishes only by underflow or at an extreme value, which others can stand for.
usable_anchors <- function(log_s, pool) {
  usable <- which(is.finite(colSums(log_s^2)))
  if (length(usable) < if (pool$model$kind == "family") min(ncol(log_s), 2L) else ncol(log_s)) {
    abort_sanov(c(
      "The density of {.arg model} is zero at points that other values allow, for
       {describe_row(pool$anchors, which.min(is.finite(colSums(log_s^2))))}.",
      i = "Log ratios must be finite: give a {.arg support} of points, or use {.fn statistic_bins}."
    ))
  }
  usable
}

# Of a long table, half the rows follow the mass and half its square root, to see the tails too.
design_sheet <- function(table, mass, most) {
  rows <- seq_along(mass)
  if (length(mass) > most) {
    chance <- mass / sum(mass) + sqrt(mass) / sum(sqrt(mass))
    rows <- even_rows(chance, most)
    mass <- mass[rows] / chance[rows]
  }
  mass <- mass / sum(mass)
  table <- table[rows, , drop = FALSE]
  (table - rep(crossprod(mass, table), each = length(rows))) * sqrt(mass)
}

# A function that gives the combinations `basis` of some `columns` at a view's steps.
pool_basis <- function(pool, columns, basis) {
  values <- pool$table[, columns, drop = FALSE] %*% basis
  function(view) if (is.null(view$rows)) values else values[view$rows, , drop = FALSE]
}
