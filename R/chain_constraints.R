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
  constraints$h <- mend_kinks(constraints$h, sketch, model, plan$rules[[1L]])
  if (!is.null(plan$constraints)) {
    # Finer rows on the same states: the same components are free.
    kept <- c("lower", "upper", "ends")
    constraints[kept] <- plan$constraints[kept]
  } else if (isTRUE(plan$sketch$ends$is_rough)) {
    settled <- settled_combinations(constraints, model, regular)
    if (!is.null(ends$net)) {
      constraints$ends$net <- implied_net(constraints, settled, plan$axes[[1L]], model)
    }
    # Rough ends would contradict these.
    constraints$lower[settled$spare] <- -Inf
    constraints$upper[settled$spare] <- Inf
  }
  is_start <- c(logical(regular), atoms$weight == 0)
  is_finish <- c(logical(regular), atoms$weight > 0)
  inside <- within_cut(plan$axes[[1L]], model$space$support)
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

# The ends alone settle the mean of any g(to) - g(from). The columns of `mixing` are the
# combinations of components that have that form, and each makes one component `spare`.
settled_combinations <- function(constraints, model, regular) {
  graph <- model$space$graph
  h <- constraints$h[graph$from <= regular & graph$to <= regular, , drop = FALSE]
  # A sequence of one step has no middle, so there the ends settle any g(to) + f(from).
  has_middle <- sum(constraints$ends$finishes) < constraints$n * (1 - 1e-9)
  sizes <- apply(h, 2L, stats::sd) + 1e-300
  unsettled <- apply(h / rep(sizes, each = nrow(h)), 2L, function(h) {
    h <- matrix(h - mean(h), regular)
    c(h - outer(rowMeans(h), colMeans(h), `+`), has_middle * (rowMeans(h) + colMeans(h)))
  })
  # Order breaks ties, as between from^2 and to^2. Rounding would choose afresh for each level.
  shrinking <- 1 - 1e-6 * seq_along(sizes) - (constraints$lower < constraints$upper) / 2
  factors <- qr(unsettled * rep(shrinking, each = nrow(unsettled)), LAPACK = TRUE)
  is_spare <- abs(diag(factors$qr)) < 1e-9 * regular
  root <- qr.R(factors)
  root[is_spare, ] <- diag(ncol(h))[is_spare, ]
  mixing <- backsolve(root, diag(ncol(h))[, is_spare, drop = FALSE])
  mixing <- mixing[order(factors$pivot), , drop = FALSE] * shrinking / sizes
  list(spare = factors$pivot[is_spare], mixing = mixing)
}

# The least net flow, (starts - finishes) / n, that gives those combinations their known means, if
# ends fall about where the chain spends its time. With none, the ends cancel.
implied_net <- function(constraints, settled, axis, model) {
  x <- model$space$support
  middle <- (constraints$lower + constraints$upper) / 2
  is_known <- is.finite(middle)
  unknown_share <- colSums(abs(settled$mixing) * !is_known) / colSums(abs(settled$mixing))
  mixing <- settled$mixing[, unknown_share < 1e-9, drop = FALSE]
  if (ncol(mixing) == 0L) {
    return(0 * x)
  }
  # The first cells go from the first state, so each holds g(to) up to a constant, and the very
  # first holds the combination's own constant.
  g <- constraints$h[seq_along(x), , drop = FALSE] %*% mixing
  means <- crossprod(mixing, replace(middle, !is_known, 0)) - g[1L, ]
  weight <- exp(model$nodes$log_weight[seq_along(x)] - 2 * ((x - axis$centre) / axis$scale)^2)
  weight <- weight * within_cut(axis, x)
  g <- g - rep(crossprod(weight, g) / sum(weight), each = length(x))
  # A constant component leaves only rounding error.
  varies <- colSums(weight * g^2) > 1e-18 * sum(weight)
  g <- g[, varies, drop = FALSE]
  slopes <- if (any(varies)) qr.coef(qr(crossprod(g, weight * g)), -means[varies]) else numeric()
  drop(weight * g %*% replace(slopes, is.na(slopes), 0))
}
