# Where a summary's cells meet a model: their masses, and their gates as ordinary constraints.

# The `gates` of `cells`, and `log_masses(at)`: a row for each cell and a column for each value.
prepare_gates <- function(cells, n, model, aim) {
  gates <- order_gates(cells, n, support_points(model))
  edges <- cells$edges
  if (needs_nodes(model) && model$kind == "family") {
    return(list(gates = gates, log_masses = function(at) family_cell_masses(model, edges, at)))
  }
  if (needs_nodes(model)) {
    # The bins only make the nodes respect every edge.
    bins <- statistic_bins(unique(edges), right = TRUE)
    unknown <- list(parts = bins$parts, facts = empty_sketch(bins)$facts)
    known <- join_facts(unknown, gate_facts(edges, gates, n))
    model <- prepare_within(known, n, NULL, model, aim)$model
  }
  list(gates = gates, log_masses = function(at) summed_cell_masses(model, edges, at))
}

family_cell_masses <- function(model, edges, at) {
  range <- support_points(model)
  edges <- clamp(edges, c(range$lower - isTRUE(range$whole), range$upper))
  if (isTRUE(range$whole)) {
    edges <- floor(edges)
  }
  log_mass <- family_log_mass(model, edges[-length(edges)], edges[-1L], at)
  if (isTRUE(range$is_domain)) log_mass else normalise_log_masses(log_mass)
}

normalise_log_masses <- function(log_mass) {
  total <- core_group_log_sums(log_mass, rep(1L, nrow(log_mass)), 1L)
  log_mass - rep(pmax.int(total, -.Machine$double.xmax), each = nrow(log_mass))
}

summed_cell_masses <- function(model, edges, at) {
  cell <- findInterval(as_numeric_variable(support_points(model), "support"), edges)
  map_log_tables(model, at, function(log_p) core_group_log_sums(log_p, cell, length(edges) - 1L))
}

# Joins the columns that `f` makes of a finite model's log probabilities, a few megabytes at a time.
map_log_tables <- function(model, at, f) {
  batches <- row_batches(nrow(at), max(1, 2^19 %/% cell_count(model$space)))
  do.call(cbind, lapply(batches, function(rows) {
    f(model_log_probabilities(model, take_rows(at, rows)))
  }))
}

# The `range` outside which the gates allow nothing, and for each other gate a bound on the share of
# its smaller side, which keeps a share of 1 / n precise.
gate_facts <- function(edges, gates, n) {
  range <- c(max(edges[gates$upper == 0]), min(edges[gates$lower == n]))
  cuts <- unique(edges[edges > range[1L] & edges < range[2L] & (gates$lower > 0 | gates$upper < n)])
  pieces <- lapply(cuts, function(cut) {
    counts <- c(max(gates$lower[edges == cut]), min(gates$upper[edges == cut]))
    is_high <- counts[[if (counts[2L] < n) 2L else 1L]] > n / 2
    shares <- (if (is_high) n - rev(counts) else counts) / n
    part <- statistic_bins(c(-Inf, cut, Inf), right = TRUE)$parts[[1L]]
    part$keep <- 1L + is_high
    fact <- list(
      lower = if (shares[1L] > 0) shares[1L] else -Inf,
      upper = if (shares[2L] < 1) shares[2L] else Inf
    )
    list(parts = list(part), facts = list(fact))
  })
  c(do.call(join_facts, pieces), list(range = range, edges = edges))
}
