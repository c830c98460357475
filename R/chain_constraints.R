# What a sketch says of a chain on quadrature nodes. Any exact ends are the last of its states.

chain_constraints <- function(plan, model) {
  sketch <- plan$sketch
  graph <- model$space$graph
  atoms <- plan$axes[[1L]]$atoms
  regular <- graph$states - length(atoms$x)
  ends <- node_ends(sketch, graph$states, regular)
  sketch$ends <- list(sequences = 1)
  constraints <- sample_constraints(sketch, model)
  constraints$ends <- ends
  is_start <- c(logical(regular), atoms$weight == 0)
  is_finish <- c(logical(regular), atoms$weight > 0)
  inside <- within_cut(plan$axes[[1L]], list(x = model$space$support))
  leaves <- (inside | is_start) & !is_finish
  arrives <- (inside | is_finish) & !is_start
  # Every transition is possible, so only a few steps can lie on a face, which is slow to rule out.
  constraints$interior <- sketch$n > 2 * ncol(constraints$h) && is.null(plan$distance)
  restrict(constraints, leaves[graph$from] & arrives[graph$to])
}

# Ends too many to be nodes are taken as unknown, which a true sketch always satisfies.
node_ends <- function(sketch, states, regular) {
  own <- sketch$ends
  forget <- if (is.null(own$forget)) 1 else own$forget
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
  c(ends, forget = forget)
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
  sum(finishes[known] * (log(finishes[known] / expected[known]) - 1)) / n
}
