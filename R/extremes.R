# The log term sums over where a sample's most extreme observation lies: see src/core/projection/largest.h.
# That needs the nodes in one order for all parameter values. Any order would be exact if the other
# observations' sums were Gaussian, and this one brings them closest.

# Among fewer observations, the others' sums are no nearer to Gaussian than the whole sample's.
fewest_for_extremes <- function(components) {
  if (identical(components, 1L)) 2 else 10
}

# The constraints of `nodes`, with the order as `extremes` and the number of `shared_cells`.
with_extremes <- function(nodes) {
  constraints <- nodes$constraints
  if (!has_free_extreme(nodes)) {
    return(constraints)
  }
  allowed <- if (is.null(constraints$allowed)) TRUE else constraints$allowed
  # Shares have no tails, and would tie in the order.
  measured <- colSums(constraints$h != 0 & constraints$h != 1) > 0L
  if (ncol(nodes$tilted$mass) == 0L || !any(measured)) {
    return(constraints)
  }
  h <- constraints$h[, measured, drop = FALSE]
  most <- c(constraints$upper[measured], -constraints$lower[measured])
  is_alone <- takes_half(cbind(h, -h), most, allowed, constraints$n)
  # Models for which the statistic is sufficient share their minimiser, and so this order.
  constraints$extremes <- order(is_alone, squared_scores(h, nodes$tilted$mass[, 1L]))
  constraints$shared_cells <- sum(!is_alone)
  constraints
}

has_free_extreme <- function(nodes) {
  axis <- nodes$axes[[1L]]
  range <- nodes$sketch[["reported_range"]]
  # A reported minimum and maximum have their own terms, as order statistics.
  is_known <- !is.null(range) && all(is.finite(range) | is.finite(c(axis$lower, axis$upper)))
  all(
    !is_known, !nodes$guides$is_search, length(nodes$axes) == 1L, nodes$model$order == 0L,
    !is.null(nodes$constraints$h), has_own_bounds(nodes$sketch),
    nodes$sketch$n >= fewest_for_extremes(ncol(nodes$constraints$h))
  )
}

# Each row's squared Mahalanobis distance under `p`, which no mixing of the components changes.
squared_scores <- function(h, p) {
  h <- h - rep(crossprod(p, h), each = nrow(h))
  factors <- qr(h * sqrt(p))
  kept <- seq_len(factors$rank)
  if (factors$rank == 0L) {
    return(p * 0)
  }
  root <- qr.R(factors)[kept, kept, drop = FALSE]
  colSums(backsolve(root, t(h[, factors$pivot[kept], drop = FALSE]), transpose = TRUE)^2)
}

# Whether one observation at each node would take up more than half of what some sum has to spare.
takes_half <- function(h, most, allowed, n) {
  least <- apply(h[allowed, , drop = FALSE], 2L, min)
  # One of two observations always does, and the other makes up for it.
  colSums(t(h) > least + n * (most - least) / 2) > 0L & n > 2
}
