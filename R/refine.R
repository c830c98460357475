# On an infinite support the likelihood rests on a quadrature over the data. It is aimed at the
# posterior, and made finer until the next level would no longer move it.

finest_level <- 5L

# The total variation by which a finer quadrature may still move a settled posterior.
settled_variation <- 3e-4

# What the sum over the most extreme observation may leave at the first level, and twice as much at
# each one after.
lumpy_variation <- 0.01

# That sum converges slowly, and is itself an approximation. Where two levels' `plain` results agree
# without it, it may still have `moved` by less than the difference that it makes.
is_only_lumpy <- function(moved, finer, plain, size, precision) {
  isTRUE(size(plain[[2L]] - plain[[1L]]) < precision & moved < size(plain[[2L]] - finer))
}

prepare_samples <- function(samples, model, at, weight, level) {
  lapply(samples, prepare_sample, model, at, weight, level)
}

# Whether preparing the samples again could change anything.
uses_nodes <- function(model, prepared) {
  needs_nodes(model) && !all(vapply(prepared, is_exact_sample, NA))
}

is_exact_sample <- function(sample) {
  isTRUE(sample$exact) || is_raw_continuous(sample)
}

# A sample whose levels are costly and converge slowly says what `variation` it has to settle for.
allowed_variation <- function(prepared) {
  max(0, unlist(lapply(prepared, `[[`, "variation")))
}

# Calls `solve(prepared)`, which returns a fit's fields, at each level until the posterior settles.
refine_posterior <- function(solve, model, samples, prepared, options) {
  for (level in seq_len(if (model$order > 0L) finest_chain_level else finest_level)) {
    fit <- solve(prepared)
    if (!uses_nodes(model, prepared)) {
      return(fit)
    }
    probe <- probe_rows(fit)
    at <- take_rows(fit$grid, probe$rows)
    coarser <- prepared
    prepared <- prepare_aimed(samples, model, at, probe$weight, level)
    finer <- sweep_log_likelihood(model, prepared, at, options)
    moved <- variation_after(probe, finer - fit$log_likelihood[probe$rows])
    if (isTRUE(moved < max(settled_variation, allowed_variation(prepared)))) {
      return(fit)
    }
    if (isTRUE(moved < lumpy_variation * 2^(level - 1L))) {
      plain <- lapply(list(coarser, prepared), function(prepared) {
        sweep_log_likelihood(model, prepared, at, c(options, gaussian = TRUE))
      })
      size <- function(change) variation_after(probe, change)
      if (is_only_lumpy(moved, finer, plain, size, lumpy_variation)) {
        return(fit)
      }
    }
  }
  ends <- drop_null(lapply(samples[are_sketches(samples)], `[[`, "ends"))
  abort_unsettled_nodes("The posterior", any(vapply(ends, has_free_ends, NA)))
}

# A grid's result is reported at all its values, so the nodes must serve those of no weight too.
prepare_aimed <- function(samples, model, at, weight, level) {
  if (is.null(continuous_parameters(model))) {
    at <- new_data_frame(Map(c, at, model$grid), nrow(at) + nrow(model$grid))
    weight <- c(weight, numeric(nrow(model$grid)))
  }
  prepare_samples(samples, model, at, weight, level)
}

# A few of a fit's rows, with weights, that stand for its posterior. The runners-up to a value that
# holds nearly all the mass come too, since a finer quadrature might favour them.
probe_rows <- function(fit, size = 32L) {
  below <- c(0, cumsum(fit$posterior))
  rows <- unique(findInterval((seq_len(size) - 0.5) / size, below, all.inside = TRUE))
  if (length(rows) == size) {
    return(list(rows = rows, weight = rep(1 / size, size), log_weight = numeric(size)))
  }
  log_weight <- log(fit$prior) + fit$log_likelihood
  rows <- union(rows, utils::head(order(log_weight, decreasing = TRUE), length(rows) + 4L))
  rows <- rows[log_weight[rows] > -Inf]
  list(rows = rows, weight = fit$posterior[rows], log_weight = log_weight[rows])
}

variation_after <- function(probe, change) {
  shares <- function(log_weight) exp(log_weight - log_sum_exp(log_weight))
  sum(abs(shares(probe$log_weight + change) - shares(probe$log_weight))) / 2
}

sweep_log_likelihood <- function(model, prepared, at, options) {
  sweep <- sweep_samples(model, prepared, at, options)
  settle_log_terms(sweep, at, 0, options) - sweep$excess
}

abort_unsettled_nodes <- function(what, has_free_ends = FALSE) {
  abort_sanov(c(
    "{what} has not settled: it still changes with the quadrature over the support.",
    i = "The statistic or the density may have a jump or a pole, or tails too heavy to integrate.",
    i = if (has_free_ends) "Give the sequences' {.arg ends}, or {.code ends = 0} if they cancel.",
    i = "Give {.arg model} a bounded {.arg support}, or a support of points."
  ))
}

log_sum_exp <- function(x) {
  top <- max(x, -Inf)
  if (top == -Inf) top else top + log(sum(exp(x - top)))
}
