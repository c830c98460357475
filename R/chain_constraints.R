# What a sketch says of a chain on quadrature nodes. Any exact ends are the last of its states.

chain_constraints <- function(plan, model, inside) {
  sketch <- plan$sketch
  graph <- model$space$graph
  atoms <- plan$axes[[1L]]$atoms
  regular <- graph$states - length(atoms$x)
  ends <- node_ends(sketch, graph$states, regular)
  sketch$ends <- list(sequences = 1)
  constraints <- sample_constraints(sketch, model)
  constraints$h <- untie(constraints$h, sketch, model, regular)
  constraints$ends <- ends
  is_start <- c(logical(regular), atoms$weight == 0)
  is_finish <- c(logical(regular), atoms$weight > 0)
  leaves <- (inside | is_start) & !is_finish
  arrives <- (inside | is_finish) & !is_start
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

# A step from a node to itself stands for steps both up and down, which a statistic such as
# to > from tells apart.
untie <- function(h, sketch, model, regular) {
  if (!any(vapply(sketch$statistic$parts, `[[`, "", "kind") == "function")) {
    return(h)
  }
  states <- model$space$graph$states
  x <- model$space$support[seq_len(regular)]
  nudge <- pmax.int(1e-9 * exp(model$nodes$log_weight[seq_len(regular)]), 3e-16 * abs(x))
  model$space$support <- c(x, x - nudge, x + nudge)
  model$space$graph <- list(
    states = 3L * regular, from = rep(seq_len(regular), 2L), to = regular + seq_len(2L * regular)
  )
  sides <- rowsum(sample_constraints(sketch, model)$h, rep(seq_len(regular), 2L)) / 2
  ties <- (seq_len(regular) - 1L) * states + seq_len(regular)
  own <- h[ties, , drop = FALSE]
  # Smooth components keep their values, and with them any exact relation between them.
  jumps <- which(abs(sides - own) > 1e-6 * rep(apply(abs(h), 2L, stats::median), each = regular) +
                   1e-6 * abs(own) + 1e-3 * rep(apply(h, 2L, stats::IQR), each = regular))
  h[ties, ] <- replace(own, jumps, sides[jumps])
  h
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
