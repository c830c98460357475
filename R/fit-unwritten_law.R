# A density of y given x is also a joint density in which x is uniform. Raw data do not mind, since
# the law of x cancels from the posterior. A sketch's likelihood sums over the values that x might
# have had, so it is wrong unless the sketch says what they were, or is sufficient.

check_laws_written <- function(model, sketches) {
  sketches <- if (is_joint_density(model)) Filter(needs_laws, sketches)
  if (length(sketches) == 0L) {
    return(invisible())
  }
  # Fewer parameter values are tried where the table of log densities would be large.
  at <- scattered_parameters(model, clamp(2^23 %/% NROW(support_points(model)), c(8, 32)))
  readings <- lapply(conditioning_variables(model, at), setdiff, model$uniform)
  if (length(readings) == 0L || any(lengths(readings) == 0L)) {
    return(invisible())
  }
  for (sketch in sketches) {
    if (!is_free_of_laws(sketch, model, readings, at)) {
      abort_unwritten_law(readings[[1L]])
    }
  }
}

is_joint_density <- function(model) {
  .subset2(model, "kind") == "function" && model$order == 0L &&
    length(variable_names(support_points(model))) > 1L
}

# A sketch that does not suit the model is left for the fit to explain.
needs_laws <- function(sketch) {
  parts <- sketch$statistic$parts
  is_exact_type <- function(part, fact) is_whole_type(part) && is_exact(fact)
  has_type <- sketch$gaps == 0 && any(mapply(is_exact_type, parts, sketch$facts))
  sketch$n > 0 && sketch$statistic$order == 0L && !has_summary(sketch) && !has_type
}

abort_unwritten_law <- function(names) {
  abort_sanov(c(
    "{.arg log_density} gives no distribution for {.field {names}}, and the sketch leaves it open.",
    x = "The fit would take {.field {names}} to be uniform on the support.",
    i = "Add the log density of {.field {names}} to {.arg log_density}, or give {.fn sanov} the
         observations.",
    i = "For a variable on points, the sketch may instead hold the share of each value.",
    i = "If uniform is meant, give {.fn model_iid} {.code uniform = {deparse1(names)}}."
  ))
}

# Whether the sketch's likelihood is the same under any law for the variables of some reading. It is
# if its exact means settle their joint shares, or the likelihood of the data themselves.
is_free_of_laws <- function(sketch, model, readings, at) {
  if (sketch$gaps > 0) {
    return(FALSE)
  }
  support <- support_points(model)
  is_sampled <- !is.data.frame(support)
  variables <- if (is_sampled) region_variables(support) else support
  points <- if (is_sampled) scattered_points(variables, 4096L) else support
  log_density <- quiet_log_density(model, points, at)
  span <- component_span(sketch, points, rowSums(log_density > -Inf) > 0L)
  # Any function is a combination of others at few enough points.
  if (is_sampled && length(span$rows) <= 4 * (max(span$group, 0L) + span$qr$rank)) {
    return(FALSE)
  }
  has_shares <- function(names) {
    # If one irregular function of the values is in the span, so is every function of them.
    all(lengths(lapply(variables[names], listed_values)) > 0L) &&
      is_in_span(cbind(sin(row_ids(points[names])^2)), span)
  }
  any(vapply(readings, has_shares, NA)) || is_in_span(log_density - log_density[, 1L], span)
}

# The functions whose means follow from a sketch's exact means, at the `rows` of `points` where data
# can have been. The finest shares are kept as a `group` for each row, which needs no table of them.
component_span <- function(sketch, points, is_possible) {
  known <- Map(exact_components, sketch$statistic$parts, sketch$facts, list(points))
  groupings <- which(!vapply(known, is.matrix, NA))
  finest <- groupings[which.max(vapply(known[groupings], `[[`, 0, "size"))]
  group <- if (length(finest) > 0L) known[[finest]]$group else integer(nrow(points))
  rows <- which(is_possible & !is.na(group))
  span <- list(rows = rows, group = row_ids(list(group[rows])))
  others <- lapply(known[setdiff(seq_along(known), finest)], values_as_matrix)
  table <- do.call(cbind, c(list(matrix(0, nrow(points))), others))
  c(span, list(qr = qr(centre_by_group(table[rows, , drop = FALSE], span$group), tol = 1e-10)))
}

is_in_span <- function(x, span) {
  x <- x[span$rows, , drop = FALSE]
  all(is.finite(x)) &&
    all(abs(qr.resid(span$qr, centre_by_group(x, span$group))) <= 1e-8 * max(abs(x), 0))
}

centre_by_group <- function(x, group) {
  x - (rowsum(x, group) / tabulate(group, max(group, 0L)))[group, , drop = FALSE]
}

# The values at `points` of those components of a part whose means are known exactly.
exact_components <- function(part, fact, points) {
  exact <- which(fact$lower == fact$upper)
  # The points may be only a sample of the support, so no share has to be reached.
  fact$lower[] <- fact$upper[] <- 0
  values <- part_kind(part)$on_cells(part, fact, new_space(points))
  if (is.matrix(values)) {
    return(values[, exact, drop = FALSE])
  }
  group <- match(values$group, exact, nomatch = 0L)
  new_grouping(replace(group, is.na(values$group), NA), length(exact))
}
