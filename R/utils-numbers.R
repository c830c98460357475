# Arithmetic that several layers share.

clamp <- function(x, limits) {
  pmin.int(pmax.int(x, limits[[1L]]), limits[[2L]])
}

normalised <- function(log_weight) {
  weight <- exp(log_weight - max(log_weight))
  weight / sum(weight)
}

column_log_sums <- function(table) {
  largest <- table[cbind(max.col(t(table), "first"), seq_len(ncol(table)))]
  largest[largest == -Inf] <- 0
  largest + log(colSums(exp(table - rep(largest, each = nrow(table)))))
}

interior_points <- function(from, to) {
  points <- from / 2 + to / 2
  open <- which(is.infinite(from) | is.infinite(to))
  if (length(open) > 0L) {
    from <- from[open]
    to <- to[open]
    below <- ifelse(to < Inf, to - abs(to) - 1, 0)
    points[open] <- ifelse(from > -Inf, from + abs(from) + 1, below)
  }
  points
}
