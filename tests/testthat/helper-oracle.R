# Independent answers: the primal problem, solved as an exponential-cone program by ECOS.

# To minimise sum(r * log(r / row mass) - r * log_p) with lower <= t(a) %*% r <= upper. `h` has a
# row for each entry of `p`, and a chain has `ends`.
as_program <- function(p, h, lower, upper, ends = NULL) {
  from <- if (is.null(ends)) rep(1, sum(p > 0)) else row(p)[p > 0]
  to <- if (is.null(ends)) from else col(p)[p > 0]
  balance <- outer(from, seq_along(ends), "==") - outer(to, seq_along(ends), "==")
  list(
    log_p = log(p[p > 0]), row = match(from, unique(from)),
    a = cbind(1, balance, as.matrix(h)[p > 0, , drop = FALSE]),
    lower = c(1, ends, lower), upper = c(1, ends, upper)
  )
}

# A chain's program with no net flow, but for this `share` of starts and as many finishes. Those are
# further cells, which cost nothing and may lie at any of the `states`.
with_unknown_ends <- function(program, states, share) {
  ends <- matrix(0, 2 * states, ncol(program$a))
  ends[, 1 + seq_len(states)] <- rbind(-diag(states), diag(states))
  list(
    log_p = c(program$log_p, numeric(2 * states)),
    row = c(program$row, max(program$row) + seq_len(2 * states)),
    a = rbind(cbind(program$a, 0), cbind(ends, rep(1:0, each = states))),
    lower = c(program$lower, share), upper = c(program$upper, share)
  )
}

# Inf if no type is feasible, and NA if ECOS is unsure.
cone_minimum <- function(program) {
  log_p <- program$log_p
  row <- program$row
  a <- program$a
  lower <- program$lower
  upper <- program$upper
  cells <- length(log_p)
  exact <- lower == upper
  decomposition <- qr(a[, exact, drop = FALSE], tol = 1e-9)
  if (qr(rbind(a, lower)[, exact, drop = FALSE], tol = 1e-9)$rank > decomposition$rank) {
    return(Inf)
  }
  independent <- which(exact)[decomposition$pivot[seq_len(decomposition$rank)]]
  floors <- !exact & is.finite(lower)
  ceilings <- !exact & is.finite(upper)
  on_r <- function(m) cbind(m, matrix(0, nrow(m), cells))

  # The variables are r, then each cell's t >= r * log(r / row mass).
  cones <- matrix(0, 3 * cells, 2 * cells)
  third <- 3 * seq_len(cells)
  cones[cbind(third - 2, cells + seq_len(cells))] <- 1
  cones[third - 1, seq_len(cells)] <- -outer(row, row, "==")
  cones[cbind(third, seq_len(cells))] <- -1
  answer <- ECOSolveR::ECOS_csolve(
    c = c(-log_p, rep(1, cells)),
    G = rbind(on_r(t(cbind(-a[, floors, drop = FALSE], a[, ceilings, drop = FALSE]))), cones),
    h = c(-lower[floors], upper[ceilings], numeric(3 * cells)),
    dims = list(l = sum(floors) + sum(ceilings), q = NULL, e = cells),
    A = on_r(t(a[, independent, drop = FALSE])),
    b = lower[independent],
    control = ECOSolveR::ecos.control(maxit = 200L, feastol = 1e-9, abstol = 1e-9, reltol = 1e-9)
  )
  switch(as.character(answer$retcodes[["exitFlag"]]),
    "0" = answer$summary[["pcost"]],
    "1" = Inf,
    NA_real_
  )
}

# A mix of equalities, one-sided bounds and intervals that `means` satisfies.
random_bounds <- function(means) {
  kind <- sample(c("equal", "equal", "above", "below", "between"), length(means), replace = TRUE)
  width <- 10^stats::runif(length(means), -3, 0) * (kind == "between")
  list(
    lower = ifelse(kind == "below", -Inf, means - width),
    upper = ifelse(kind == "above", Inf, means + width)
  )
}

random_values <- function(size) {
  if (stats::runif(1) < 0.5) stats::rnorm(size) else sample(0:2, size, replace = TRUE)
}

# ECOS gives up on some problems, and those prove nothing.
expect_like_oracle <- function(results) {
  ours <- vapply(results, `[[`, 0, "ours")
  theirs <- vapply(results, `[[`, 0, "theirs")
  answered <- !is.na(theirs)
  testthat::expect_gt(mean(answered), 0.7)
  testthat::expect_identical(is.finite(ours[answered]), is.finite(theirs[answered]))
  finite <- answered & is.finite(theirs)
  testthat::expect_lt(max(abs(ours - theirs)[finite] / (1 + theirs[finite])), 2e-6)
}
