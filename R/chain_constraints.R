# What a sketch says of a chain on quadrature nodes. Any exact ends are the last of its states.

chain_constraints <- function(plan, model) {
  sketch <- plan$sketch
  graph <- model$space$graph
  atoms <- plan$axes[[1L]]$atoms
  regular <- graph$states - length(atoms$x)
  ends <- node_ends(sketch$ends, graph$states, regular)
  sketch$ends <- list(sequences = 1)
  constraints <- sample_constraints(sketch, model)
  constraints$ends <- ends
  if (!is.null(plan$constraints)) {
    # Finer rows on the same states: the same components are free.
    constraints[c("lower", "upper")] <- plan$constraints[c("lower", "upper")]
  } else if (isTRUE(plan$sketch$ends$is_rough) || !is.null(ends$sequences)) {
    constraints <- free_settled_components(constraints, model, regular)
  }
  is_start <- c(logical(regular), atoms$weight == 0)
  is_finish <- c(logical(regular), atoms$weight > 0)
  inside <- within_cut(plan$axes[[1L]], list(x = model$space$support))
  leaves <- (inside | is_start) & !is_finish
  arrives <- (inside | is_finish) & !is_start
  # Every transition is possible, so only a few steps can lie on a face, which is slow to rule out.
  constraints$interior <- sketch$n > 2 * ncol(constraints$h) && is.null(plan$distance)
  restrict(constraints, leaves[graph$from] & arrives[graph$to])
}

# For nearest_type(): how far each of `cells` is from giving each state its known net flow.
flow_misses <- function(space, constraints, cells) {
  ends <- constraints$ends
  if (is.null(ends) || !is.null(ends$sequences)) {
    return(NULL)
  }
  net <- if (is.null(ends$net)) (ends$starts - ends$finishes) / constraints$n else ends$net
  flows <- matrix(-net, length(net), length(cells))
  leaving <- cbind(space$graph$from[cells], seq_along(cells))
  arriving <- cbind(space$graph$to[cells], seq_along(cells))
  flows[leaving] <- flows[leaving] + ends$forget
  flows[arriving] <- flows[arriving] - 1
  flows
}
