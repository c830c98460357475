# The least divergence along one continuous parameter, over the other continuous ones, across the
# posterior's span. The fit's own nodes are too scattered to trace it.
profile_divergence <- function(fit, name, size = 31L) {
  ranges <- continuous_parameters(fit$model)
  positions <- range_positions(ranges[[name]], fit$grid[[name]])
  span <- posterior_quantiles(list(value = positions, weight = fit$posterior), c(1e-4, 1 - 1e-4))
  wanted <- seq(span[[1L]], span[[2L]], length.out = size)
  rows <- vapply(wanted, function(position) {
    gaps <- abs(positions - position)
    near <- which(gaps <= min(gaps) + diff(span) / 10)
    near[[which.min(fit$divergence[near])]]
  }, 0L)
  starts <- take_rows(fit$grid, rows)
  problem <- deviance_problem(fit, starts)
  problem$sizes <- fit$samples$n[fit$samples$n > 0]
  # Differences from a node carry over whatever baseline the fit's divergence has.
  nearest <- which.min(fit$divergence[rows])
  node <- take_rows(starts, nearest)

  starts[[name]] <- range_values(ranges[[name]], wanted)
  minima <- local_minima(problem, ranges[names(ranges) != name], starts, Inf)
  if (!minima$has_converged) {
    abort_unsettled_nodes("The least divergence")
  }
  problem$level <- minima$level
  rise <- minima$deviance - sum(sample_deviances(problem, node))
  divergence <- fit$divergence[[rows[[nearest]]]] + rise / (2 * nobs(fit))
  list(value = starts[[name]], divergence = pmax.int(divergence, 0))
}
