# A user's density of one variable may have a jump, an edge or a kink that moves with a parameter.
# Shared nodes cannot follow it, so each parameter value divides its own poor panels.

# The `totals` for the rows of `at`, in units of exp(`log_unit`), and NA where they have not
# settled. `fine` has the `value`, `panel`, `x`, `mass` and `depth` of the nodes in divided panels.
divide_by_value <- function(model, nodes, at, log_unit, parts = 12L) {
  axis <- nodes$axes[[1L]]
  rule <- closed_rule(13L)
  size <- length(rule$t)
  panels <- length(axis$breaks) - 1L
  pieces <- list(value = rep(seq_len(nrow(at)), each = panels), panel = rep(1:panels, nrow(at)))
  pieces$start <- 0 * pieces$panel
  totals <- numeric(nrow(at))
  fine <- list()
  for (depth in 0:11) {
    if (length(pieces$value) == 0L) {
      break
    }
    width <- parts^-depth
    each <- lapply(pieces, rep, each = size)
    places <- panel_map(axis, each$start + width * (rule$t + 1) / 2, each$panel)
    log_density <- log_density_by_value(model, places$x, each$value, at)
    mass <- exp(log_density - log_unit[each$value]) * places$slope * width * rule$weight / 2
    errors <- rule_errors(mass, rule$null, size, is_smooth = depth == 0L)
    is_poor <- !is.finite(errors) | errors > min(3 * nodes$tolerance, 1e-8)
    # A density that is rough all over needs other nodes altogether.
    totals[tabulate(pieces$value[is_poor], nrow(at)) > 8L] <- NA
    is_poor <- is_poor & !is.na(totals[pieces$value])
    mass[rep(is_poor, each = size)] <- 0
    totals <- totals + sum_by(.colSums(mass, size, length(errors)), pieces$value, nrow(at))
    fine[[depth + 1L]] <- if (depth > 0L) {
      c(each[c("value", "panel")], list(x = places$x, mass = mass, depth = depth + 0 * mass))
    }
    pieces <- lapply(pieces, function(x) rep(x[is_poor], each = parts))
    pieces$start <- pieces$start + width * (seq_len(parts) - 1) / parts
  }
  list(
    totals = replace(totals, c(pieces$value, which(!(totals > 0 & totals < Inf))), NA),
    fine = if (length(fine) > 0L) bind_fields(fine[-1L], NULL)
  )
}

# The stand-in of `nodes`, marked so that its tables will follow any such jumps.
following_jumps <- function(nodes) {
  model <- nodes$model
  axis <- nodes$axes[[1L]]
  is_line <- length(nodes$axes) == 1L && model$order == 0L && !axis$whole
  if (is_line && model$kind == "function" && axis$has_jumps) {
    model$nodes$layout <- nodes[c("axes", "rules", "tolerance")]
  }
  model
}

# A stand-in's `table` of log densities. In a panel with a jump the nodes get its true mass, each
# part of which is shared between the two nodes around it.
spread_over_jumps <- function(table, model, at) {
  layout <- model$nodes$layout
  rule <- layout$rules[[1L]]
  log_unit <- column_log_sums(table + model$nodes$log_weight)
  live <- which(log_unit > -Inf)
  divided <- divide_by_value(model, layout, take_rows(at, live), log_unit[live])
  fine <- divided$fine
  # The panels of each value in turn. Only a jump needs three divisions or more.
  panel <- (live[fine$value] - 1L) * max(rule$panel) + fine$panel
  jumpy <- unique(panel[fine$depth >= 3L & !is.na(divided$totals[fine$value])])
  if (length(jumpy) == 0L) {
    return(table)
  }
  fine <- lapply(fine, `[`, panel %in% jumpy)
  first <- (fine$panel - 1L) * rule$size + 1L
  below <- pmin.int(pmax.int(findInterval(fine$x, rule$x), first), first + rule$size - 2L)
  upper <- clamp((fine$x - rule$x[below]) / (rule$x[below + 1L] - rule$x[below]), 0:1)
  cell <- (live[fine$value] - 1L) * nrow(table) + below
  mass <- sum_by(fine$mass * c(1 - upper, upper), c(cell, cell + 1L), length(table))
  cells <- rep((jumpy - 1L) * rule$size, each = rule$size) + seq_len(rule$size)
  place <- arrayInd(cells, dim(table))
  table[cells] <- log(mass[cells] / rule$weight[place[, 1L]]) + log_unit[place[, 2L]]
  table
}

# Clenshaw and Curtis's rule, whose outer nodes lie just within the ends.
closed_rule <- function(size) {
  t <- -cospi((seq_len(size) - 1) / (size - 1)) * (1 - 1e-9)
  new_rule(t, solve(t(legendre(t)), c(2, numeric(size - 1L))))
}

# The log density at each of `x`, under the row of `at` that `value` gives. Those are in order.
log_density_by_value <- function(model, x, value, at) {
  points <- split(x, value)
  at <- take_rows(at, as.integer(names(points)))
  values <- log_density_by_row(model, at, list(quote(x[[row]])), list(x = points))
  is_faulty <- lengths(values) != lengths(points) | !vapply(values, is.numeric, NA)
  values[is_faulty] <- lapply(points[is_faulty], `+`, NA)
  unlist(values, use.names = FALSE)
}
