# One sample in the form that a sweep takes: a finite `model` and `constraints` on its cells. Where
# the observations themselves are known and continuous, there are instead `n` and `log_likelihood`,
# a function of `at`. `exact` is TRUE if the arguments below made no difference, and `offset`, if
# there is one, is a constant to take off the divergence. `variation` is how far a finer level may
# still move a settled posterior, where that is more than usual. Raw data add how many values were
# `missing`.
#
# On an infinite support the model is a stand-in that is accurate at the rows of `at` (NULL: the
# grid) in proportion to their `weight`, and sane anywhere. Each `level` is finer than the last.
prepare_sample <- function(data, model, at = NULL, weight = NULL, level = 0L) {
  if (has_summary(data)) {
    return(prepare_summary(data, model, at, weight, level))
  }
  if (!inherits(data, "sanov_sketch")) {
    data <- read_raw(data, model$space)
    return(c(prepare_raw(data, model), missing = data$missing))
  }
  if (!needs_nodes(model)) {
    return(list(model = model, constraints = sample_constraints(data, model)))
  }
  check_sketch_order(data, model$space)
  prepare_sketch(cover_gaps(data, model), model, at, weight, level)
}

# A sketch may have `range`, a closed interval in which the data are known to lie.
prepare_sketch <- function(sketch, model, at, weight, level) {
  range <- sketch[["range"]]
  if (sketch$n == 0 || model$order > 0L && knows_nothing(sketch)) {
    return(prepare_nothing(model))
  }
  check_parts_on_range(sketch$statistic$parts, model$space$support)
  known <- if (is.null(range)) implied_observations(sketch, model)
  if (!is.null(known)) {
    return(prepare_raw(known, model))
  }
  if (model$kind == "family" && all(part_kinds(sketch) %in% c("bins", "type"))) {
    return(prepare_intervals(sketch, model, range))
  }
  prepare_on_nodes(sketch, model, at, weight, level)
}

prepare_on_nodes <- function(sketch, model, at, weight, level) {
  if (model$order > 0L && level > finest_chain_level) {
    abort_unsettled_nodes("The result", has_free_ends(sketch$ends))
  }
  guides <- choose_guides(model, if (is.null(at)) model$grid else at, weight, level)
  nodes <- refine_nodes(new_node_plan(sketch, model, guides, level, sketch[["range"]]))
  # A search can do without, and a sketch that allows only one type names its nodes.
  is_final <- !guides$is_survey && ncol(nodes$tilted$mass) > 0L
  nodes <- if (is_final) divide_at_jumps(nodes) else nodes
  prepared <- list(model = following_jumps(nodes), constraints = with_extremes(nodes))
  prepared$offset <- nodes$offset
  prepared$is_search <- guides$is_search
  prepared$variation <- if (model$order > 0L) chain_variation
  prepared
}

# Its ends alone would say little, and would need nodes for every chain that the prior allows.
knows_nothing <- function(sketch) {
  bounds <- unlist(lapply(sketch$facts, `[`, c("lower", "upper")))
  length(bounds) > 0L && all(is.infinite(bounds))
}

prepare_nothing <- function(model) {
  list(model = model, constraints = list(n = 0), exact = TRUE)
}

prepare_raw <- function(data, model) {
  if (!needs_nodes(model)) {
    return(list(model = model, constraints = raw_constraints(data, model$space)))
  }
  if (data$n == 0) {
    return(prepare_nothing(model))
  }
  if (model$order > 0L) {
    return(list(n = data$n, log_likelihood = path_log_likelihood(model, data)))
  }
  ids <- row_ids(data$steps)
  points <- take_rows(data$steps[[1L]], which(!duplicated(ids)))
  counts <- core_tabulate(ids, NROW(points), data$weights)
  if (isTRUE(model$space$support$whole)) {
    rows <- order(points)
    constraints <- type_constraints(counts[rows] / data$n, data$n)
    model <- model_at_points(model, points[rows])
    return(list(model = model, constraints = constraints, exact = TRUE))
  }
  list(n = data$n, log_likelihood = points_log_likelihood(model, points, counts))
}

# For shares of intervals a family's distribution function is exact, and no nodes are needed.
prepare_intervals <- function(sketch, model, range) {
  axis <- new_axis(model$space$support, range)
  edges <- c(axis$cut, statistic_breaks(sketch, axis))
  inner <- edges[edges > axis$lower & edges < axis$upper]
  edges <- sort(unique(c(axis$lower, inner, axis$upper)))
  from <- edges[-length(edges)]
  to <- edges[-1L]
  points <- interior_points(from, to)
  if (axis$whole) {
    points <- from + 0.5
  }
  model$intervals <- list(from = from, to = to)
  model <- stand_in(model, points, NULL)
  constraints <- sample_constraints(sketch, model)
  if (!is.null(range)) {
    constraints$allowed <- points >= range[[1L]] & points <= range[[2L]]
  }
  list(model = model, constraints = constraints, exact = TRUE)
}
