# The ends of a chain on a range are extra nodes, because moving them to a neighbour can make a true
# sketch impossible. Many ends are replaced by a few that stand for them.

most_exact_ends <- 12L

end_places <- function(ends) {
  tallies <- ends[intersect(c("starts", "finishes", "net"), names(ends))]
  as.double(unlist(lapply(tallies, `[[`, "lags")))
}

# `is_rough` marks ends that are not the sequences' own.
condense_ends <- function(ends, n, is_measured) {
  # Ends that may lie anywhere would explain far more than real ones do. If the sequences are long,
  # or the statistic says how their ends differ, they differ no more than that: see implied_net().
  is_net <- is.null(ends$starts) & !isTRUE(ends$forget < 1)
  if (is_net && n / count_sequences(ends) >= if (is_measured) 2 else 20) {
    is_rough <- is.null(ends$net) || any(ends$net$count != 0)
    return(list(net = list(count = double()), is_rough = is_rough))
  }
  for (side in if (!is.null(ends$starts)) c("starts", "finishes")) {
    tally <- ends[[side]]
    is_many <- length(tally$count) > most_exact_ends
    ends$is_rough <- any(ends$is_rough, is_many, !is.null(ends$width))
    if (is_many) {
      ends[[side]] <- gauss_tally(as.double(tally$lags[[1L]]), tally$count)
    }
  }
  ends
}

measures_ends <- function(plan, bulk) {
  states <- 24L
  model <- model_at_points(plan$model, bulk[[1L]] + diff(bulk) * (seq_len(states) - 0.4) / states)
  plan$sketch$ends <- list(sequences = 1)
  constraints <- restrict(sample_constraints(plan$sketch, model), TRUE)
  !is.null(constraints$h) && length(settled_combinations(constraints, model, states)$spare) > 0L
}

# For when rough ends make the sketch impossible: a true one always allows unknown ends.
forget_ends <- function(plan) {
  ends <- plan$own_ends
  plan$sketch$ends <- list(sequences = count_sequences(ends), forget = ends$forget)
  plan$stalls <- 0L
  plan$distance <- NULL
  lay_chain_axis(plan, plan$axes[[1L]]$bulk)
}

# The Gauss rule of a tally, by Lanczos's method, on a scale that draws in heavy tails.
gauss_tally <- function(x, count) {
  centre <- stats::median(x)
  scale <- 3 * stats::mad(x)
  u <- asinh((x - centre) / scale)
  basis <- cbind(sqrt(count / sum(count)))
  for (i in seq_len(most_exact_ends - 1L)) {
    basis <- qr.Q(qr(cbind(basis, u * basis[, i]), tol = 0))
  }
  spectrum <- eigen(crossprod(basis, u * basis), symmetric = TRUE)
  places <- pmin.int(pmax.int(centre + scale * sinh(spectrum$values), min(x)), max(x))
  list(lags = list(places), count = sum(count) * spectrum$vectors[1L, ]^2)
}

# No step arrives at a start. A finish has so little weight that it takes none from other nodes.
end_atoms <- function(sketch, unit) {
  starts <- unlist(sketch$ends$starts$lags)
  finishes <- unlist(sketch$ends$finishes$lags)
  if (length(starts) > 0L) {
    weight <- rep(c(0, 1e-4 * unit / sketch$n), c(length(starts), length(finishes)))
    list(x = as.double(c(starts, finishes)), weight = weight)
  }
}

# The ends as the core takes them, when the states after the `regular` ones are the atoms.
node_ends <- function(own, states, regular) {
  ends <- if (regular < states) {
    list(
      starts = c(numeric(regular), own$starts$count, 0 * own$finishes$count),
      finishes = c(numeric(regular), 0 * own$starts$count, own$finishes$count)
    )
  } else if (!is.null(own$net) && !any(own$net$count != 0)) {
    list(net = numeric(states))
  } else {
    list(sequences = count_sequences(own))
  }
  c(ends, forget = if (is.null(own$forget)) 1 else own$forget)
}

# The part of a chain's divergence that comes from the slight weight of its finishes, and so says
# nothing of the model. It is measured on the minimising chain `mass`.
finish_offset <- function(nodes, log_p, mass) {
  finishes <- nodes$constraints$ends$finishes
  if (is.null(finishes)) {
    return(0)
  }
  space <- nodes$model$space
  n <- nodes$constraints$n
  flow <- state_shares(space, mass)[space$graph$from] * exp(log_p)
  expected <- n * sum_by(flow, space$graph$to, space$graph$states)
  known <- finishes > 0 & expected > 0
  others <- max(1 - sum(finishes) / n, 1e-300)
  sum(finishes[known] * log(finishes[known] / expected[known])) / n + others * log(others)
}

has_free_ends <- function(ends) {
  is.null(ends$starts) && (is.null(ends$net) || any(ends$net$count != 0))
}
