# What R knows of each family in src/core/family.
# - random: draws, as stats makes them, from the standard parameters.
# - open_ends: the ends of its domain at which the density is always zero.
family_entries <- list(
  cauchy = list(random = function(n, location, scale) stats::rcauchy(n, location, scale)),
  laplace = list(
    random = function(n, location, scale) location + scale * (stats::rexp(n) - stats::rexp(n))
  ),
  logistic = list(random = function(n, location, scale) stats::rlogis(n, location, scale)),
  normal = list(random = function(n, mean, sd) stats::rnorm(n, mean, sd)),
  student_t = list(random = function(n, df, location, scale) location + scale * stats::rt(n, df)),
  lognormal = list(
    random = function(n, meanlog, sdlog) stats::rlnorm(n, meanlog, sdlog), open_ends = 0
  ),
  gamma = list(random = function(n, shape, rate) stats::rgamma(n, shape, rate)),
  weibull = list(random = function(n, shape, scale) stats::rweibull(n, shape, scale)),
  beta = list(random = function(n, shape1, shape2) stats::rbeta(n, shape1, shape2)),
  poisson = list(random = function(n, lambda) stats::rpois(n, lambda)),
  negbinomial = list(random = function(n, size, mu) stats::rnbinom(n, size, mu = mu)),
  binomial = list(random = function(n, size, prob) stats::rbinom(n, size, prob))
)
