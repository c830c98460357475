#' The method in one picture
#'
#' Every distribution on three points is a place in a triangle, whose corners put all their mass on
#' one point. A model is a curve there, and a sample's type (its empirical distribution) is a point.
#' A sketch leaves the type anywhere in a convex set, and `D` is the relative entropy from the model
#' to the nearest place in that set, its projection. With no arguments, this draws both cases.
#'
#' A chain on three states gets a triangle for the steps from each state. Its constraint set ties
#' the three together, so only the projections show it.
#'
#' @param model A model whose support is three points: independent data, or a chain of order 1.
#' @param data `NULL`, raw observations or a sketch.
#' @param statistic With raw `data`, what is kept of them: a statistic, or a sketch of those same
#'   data, such as bounds from [reported()]. `NULL` keeps the whole type.
#' @param at The parameter values to label and project, as in [predict.sanov_model()]. `NULL` picks
#'   a few along the curve.
#' @returns A ggplot.
#' @examples
#' plot_simplex()
#'
#' # Hardy and Weinberg's genotype frequencies, when only the share of heterozygotes is known
#' model <- model_binomial(size = 2, prob = continuous(0, 1))
#' x <- rep(0:2, c(14, 65, 21))
#' plot_simplex(model, x, statistic(function(x) x == 1), at = c(0.2, 0.5, 0.7))
#' @export
plot_simplex <- function(model = NULL, data = NULL, statistic = NULL, at = NULL) {
  if (all(is.null(model), is.null(data), is.null(statistic), is.null(at))) {
    return(plot_simplex_example())
  }
  check_model(model)
  check_not_free_matrix(model)
  if (any(needs_nodes(model), NROW(support_points(model)) != 3L, model$order > 1L)) {
    abort_sanov(c(
      "{.arg model} must have three points and an order of 0 or 1, but is for
       {describe_order(model$order)} on {describe_support(support_points(model))}.",
      i = "Give it a {.arg support} of three points."
    ))
  }
  draw_simplex(simplex_marks(model, data, statistic, at), model)
}

plot_simplex_example <- function() {
  model <- model_binomial(size = 2, prob = continuous(0, 1))
  x <- rep(0:2, c(30, 15, 55))
  bound <- reported(statistic(function(x) x != 1), n = 100, lower = 0.75)
  marks <- Map(function(panel, known) {
    marks <- simplex_marks(model, x, known, c(0.25, 0.5, 0.75))
    marks$panel <- panel
    marks
  }, c("All the data", "Only a bound on one mean"), list(NULL, bound))
  draw_simplex(do.call(rbind, marks), model)
}

# A row for each place to draw: its `role`, the `group` that it is joined to, `panel`, `x` and `y`.
simplex_marks <- function(model, data, statistic, at) {
  curve <- curve_values(model)
  at <- if (is.null(at)) take_rows(curve$at, curve$shown) else resolve_at(model, at)
  known <- simplex_knowledge(model, data, statistic)
  p <- model_probabilities(model, at)
  marks <- list(
    place_marks(model, model_probabilities(model, curve$at), "curve", curve$line),
    place_marks(model, p, "value", label = parameter_labels(round_values(at))),
    if (!is.null(known$type)) place_marks(model, cbind(known$type), "type")
  )
  if (!is.null(known$constraints)) {
    projections <- simplex_projections(model, at, known$constraints)
    marks <- c(marks, list(place_marks(model, cbind(p, projections), "link", seq_len(nrow(at)))))
  }
  if (isTRUE(known$is_partial)) {
    marks <- c(marks, list(place_marks(model, projections, "projection")))
    if (model$order == 0L) {
      marks <- c(marks, list(place_marks(model, set_vertices(known$constraints), "set", 1L)))
    }
  }
  do.call(rbind, marks)
}

round_values <- function(at) {
  new_data_frame(lapply(at, function(x) if (is.numeric(x)) signif(x, 3L) else x), nrow(at))
}

# Values `at` which to draw the model, the `line` along the first parameter that each is on, and a
# few to be `shown` with labels.
curve_values <- function(model) {
  ranges <- continuous_parameters(model)
  counts <- ifelse(names(ranges) == names(model$grid)[1L], 99L, 7L)
  places <- lapply(c(counts, 1L), function(count) seq_len(count) / (count + 1L))
  places[[length(places)]] <- seq_len(nrow(model$grid))
  places <- as.matrix(expand.grid(places))
  at <- box_values(model, places, places[, ncol(places)])
  is_ordered <- length(at) > 0L && is.numeric(at[[1L]])
  line <- if (is_ordered) rep_len(row_ids(at[-1L]), nrow(at)) else seq_len(nrow(at))
  rows <- if (is_ordered) order(line, at[[1L]]) else line
  middle <- if (is_ordered) which(line[rows] == ceiling(max(line) / 2)) else rows
  shown <- middle[unique(ceiling(length(middle) * c(0.2, 0.5, 0.8)))]
  list(at = take_rows(at, rows), line = line[rows], shown = shown)
}

# The `type` if it is known, the `constraints` on it, and whether those are all that is used.
simplex_knowledge <- function(model, data, statistic) {
  is_raw <- !inherits(data, c("NULL", "sanov_sketch"))
  if (!is.null(statistic) && !is_raw) {
    abort_argument(statistic, "NULL unless `data` holds raw observations", "statistic")
  }
  if (is.null(data)) {
    return(NULL)
  }
  whole <- if (is_raw) sample_constraints(data, model)
  if (!is.null(statistic)) {
    data <- if (inherits(statistic, "sanov_sketch")) statistic else sketch(data, statistic)
  }
  constraints <- sample_constraints(data, model)
  if (constraints$n == 0) {
    abort_sanov("{.arg data} holds no observations: give some, or leave it out.")
  }
  is_type <- is.null(constraints$h) && !anyDuplicated(constraints$group)
  type <- if (is_raw) whole$share else if (is_type) constraints$share[constraints$group]
  if (!is_type) {
    constraints <- with_components(constraints)
  }
  list(type = type, constraints = constraints, is_partial = !is_type)
}

# Shares of groups as the means of their indicators.
with_components <- function(constraints) {
  if (!is.null(constraints$h)) {
    return(constraints)
  }
  shares <- new_grouping(constraints$group, length(constraints$share))
  piece <- list(values = shares, lower = constraints$share, upper = constraints$share)
  general_form(list(piece), constraints$n, NULL)
}

# A column for each row of `at`, which is NA where nothing in the set is possible.
simplex_projections <- function(model, at, constraints) {
  vapply(seq_len(nrow(at)), function(row) {
    if (is.null(constraints$h)) {
      return(constraints$share[constraints$group])
    }
    source <- list(table = model_log_probabilities(model, take_rows(at, row)), normalised = TRUE)
    result <- core_project(source, constraints, sanov_control()$tolerance)
    if (result$status == status_unverified) {
      abort_unverified(describe_row(at, row))
    }
    result$distribution
  }, numeric(cell_count(model$space)))
}

# The corners of the constraint set, as columns in order round it. Each is where two edges meet.
set_vertices <- function(constraints) {
  h <- constraints$h
  # An edge is a column e, and the set is where every sum(e * r) is at least 0.
  edges <- cbind(
    diag(3), h - rep(constraints$lower, each = 3L), rep(constraints$upper, each = 3L) - h
  )
  edges <- edges[, is.finite(colSums(edges)) & colSums(edges != 0) > 0, drop = FALSE]
  edges <- edges / rep(sqrt(colSums(edges^2)), each = 3L)
  meetings <- utils::combn(ncol(edges), 2L, function(pair) {
    system <- rbind(t(edges[, pair]), 1)
    if (rcond(system) > 1e-10) solve(system, c(0, 0, 1)) else rep(NA_real_, 3L)
  })
  vertices <- meetings[, which(colSums(crossprod(edges, meetings) < -1e-8) == 0), drop = FALSE]
  if (ncol(vertices) == 0L) {
    abort_sanov("No distribution on the model's points agrees with {.arg data}: check its values.")
  }
  vertices <- unique(round(vertices, 8L), MARGIN = 2L)
  vertices[, grDevices::chull(t(vertices[-1L, , drop = FALSE])), drop = FALSE]
}
