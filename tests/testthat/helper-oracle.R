# Independent answers: the primal problem, solved as an exponential-cone program by ECOS.

# The least sum(r * log(r / row mass) - r * log_p) with lower <= t(a) %*% r <= upper. It is Inf if
# there is no such r, and NA if ECOS is unsure.
cone_minimum <- function(log_p, row, a, lower, upper) {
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

oracle_independent <- function(p, h, lower, upper) {
  a <- cbind(1, h)[p > 0, , drop = FALSE]
  cone_minimum(log(p[p > 0]), rep(1, nrow(a)), a, c(1, lower), c(1, upper))
}

# `h` is a list of matrices like `p`.
oracle_chain <- function(p, h, lower, upper, ends) {
  from <- row(p)[p > 0]
  to <- col(p)[p > 0]
  states <- seq_len(nrow(p))
  balance <- outer(from, states, "==") - outer(to, states, "==")
  a <- cbind(1, balance, do.call(cbind, lapply(h, `[`, p > 0)))
  cone_minimum(log(p[p > 0]), from, a, c(1, ends, lower), c(1, ends, upper))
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
