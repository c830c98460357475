# Decides whether an answer is right. Where the oracle differs or gives up, a duality certificate
# decides: sanov's type bounds the minimum from above, and dual_bound() from below.

# Values may differ by this share of 1 + D.
tolerance <- 1e-6

# An answer may be exact for limits that differ by this share of each column's size. Nearly
# dependent columns turn even that into a large change of D, which double precision cannot avoid.
rounding <- 1e-13

certify <- function(program, divergence, type) {
  size <- apply(abs(program$a), 2, max)
  # No type is further from the model than its dearest cell, so more proves that there is none.
  impossible <- 1 - min(program$log_p)
  least <- function(leeway) dual_bound(program, leeway * size, numeric(), impossible)
  if (divergence == Inf) {
    return(if (least(0) >= impossible) "certified" else "refused")
  }
  slack <- tolerance * (1 + divergence)
  passes <- function(type, goal) dual_bound(program, rounding * size, type, goal) >= goal
  if (!passes(type, divergence - slack) && !passes(numeric(), divergence - slack)) {
    # The minimum is convex in the limits: what their last digits can take off, they can also add.
    exact <- least(0)
    if (exact >= impossible || 2 * exact - least(1e-15) < divergence - slack) {
      return("too high")
    }
  }
  is_feasible <- shortfall(program, type) <= rounding
  if (is_feasible || !passes(numeric(), divergence + slack)) "certified" else "too low"
}

shortfall <- function(program, type) {
  means <- colSums(program$a * type)
  missed <- pmax(program$lower - means, means - program$upper)
  max(missed / (apply(abs(program$a), 2, max) + 1e-300))
}

attains <- function(program, divergence, type) {
  terms <- type * (log(type / stats::ave(type, program$row, FUN = sum)) - program$log_p)
  shortfall(program, type) < 1e-8 &&
    abs(sum(terms[type > 0]) - divergence) < tolerance * (1 + divergence)
}

# "agrees" or "certified" if the answer is right, and otherwise what is wrong with it.
judge <- function(problem, oracle) {
  program <- as_program(problem$p, problem$h, problem$lower, problem$upper, problem$ends)
  result <- tryCatch(project_nasty(problem), sanov_error = function(error) NULL)
  if (is.null(result)) {
    return("failed")
  }
  ours <- result$divergence
  type <- result$distribution[problem$p > 0]
  if (ours == Inf && !is.null(problem$witness)) {
    return("refused")
  }
  if (ours < Inf && !attains(program, ours, type)) {
    return("not attained")
  }
  theirs <- oracle(program)
  agrees <- isTRUE(theirs == ours || abs(theirs - ours) < tolerance * (1 + min(ours, theirs)))
  if (agrees) "agrees" else certify(program, ours, type)
}
