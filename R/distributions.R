# What R needs to know of the families that the core evaluates. Functions take the parameters in the
# core's order:
# - p, q, r: as in stats;
# - constant: what the core's log kernel lacks of being the log density.
family_functions <- function(family) {
  switch(family,
    cauchy = new_family(stats::pcauchy, stats::qcauchy, stats::rcauchy, function(m, s) {
      -log(pi * s)
    }),
    laplace = new_family(plaplace, qlaplace, rlaplace, function(m, s) -log(2 * s)),
    logistic = new_family(stats::plogis, stats::qlogis, stats::rlogis, function(m, s) -log(s)),
    normal = new_family(stats::pnorm, stats::qnorm, stats::rnorm, normal_constant),
    student_t = new_family(pstudent, qstudent, rstudent, function(df, m, s) {
      -log(s * sqrt(df)) - lbeta(df / 2, 0.5)
    }),
    lognormal = new_family(stats::plnorm, stats::qlnorm, stats::rlnorm, normal_constant),
    gamma = new_family(stats::pgamma, stats::qgamma, stats::rgamma, function(shape, rate) {
      shape * log(rate) - lgamma(shape)
    }),
    weibull = new_family(stats::pweibull, stats::qweibull, stats::rweibull, function(shape, s) {
      log(shape) - shape * log(s)
    }),
    beta = new_family(stats::pbeta, stats::qbeta, stats::rbeta, function(a, b) -lbeta(a, b)),
    poisson = new_family(stats::ppois, stats::qpois, stats::rpois, function(lambda) {
      -lambda - log_root_two_pi
    }),
    negbinomial = new_family(
      by_mean(stats::pnbinom), by_mean(stats::qnbinom), by_mean(stats::rnbinom),
      function(size, mu) -size * log1p(mu / size) - log_root_two_pi
    ),
    binomial = new_family(stats::pbinom, stats::qbinom, stats::rbinom, function(size, prob) {
      lgamma(size + 1) - 2 * log_root_two_pi
    })
  )
}

new_family <- function(p, q, r, constant) {
  list(p = p, q = q, r = r, constant = constant)
}

# The core's log-gamma function leaves this out.
log_root_two_pi <- log(2 * pi) / 2

normal_constant <- function(mean, sd) -log(sd) - log_root_two_pi

by_mean <- function(f) function(x, size, mu, ...) f(x, size, mu = mu, ...)

pstudent <- function(x, df, location, scale, ...) stats::pt((x - location) / scale, df, ...)
qstudent <- function(p, df, location, scale, ...) location + scale * stats::qt(p, df, ...)
rstudent <- function(n, df, location, scale) location + scale * stats::rt(n, df)

# These two work only in logs.
plaplace <- function(x, location, scale, ...) {
  z <- (x - location) / scale * if (list(...)$lower.tail) 1 else -1
  ifelse(z < 0, z - log(2), log1p(-exp(-abs(z)) / 2))
}

qlaplace <- function(p, location, scale, ...) {
  z <- ifelse(p < -log(2), p + log(2), -log(-2 * expm1(p)))
  location + scale * z * if (list(...)$lower.tail) 1 else -1
}

rlaplace <- function(n, location, scale) location + scale * (stats::rexp(n) - stats::rexp(n))

# A distribution is a family's name and `theta`, a list of equally long parameter vectors.
as_distribution <- function(family, theta) {
  theta <- lapply(seq_len(ncol(theta)), function(j) as.vector(theta[, j]))
  c(family_functions(family), list(theta = theta))
}

model_distribution <- function(model, at) {
  as_distribution(model$source$family, family_theta(model, at))
}

# R warns when an extreme tail underflows or its quantile lacks digits, which no caller needs.
log_tail <- function(f, x, theta, is_lower) {
  suppressWarnings(do.call(f, c(list(x), theta, list(lower.tail = is_lower, log.p = TRUE))))
}

# `f` at each of `x` (the rows) for each parameter value (the columns), in logs.
cross_tail <- function(f, x, distribution, is_lower) {
  values <- length(distribution$theta[[1L]])
  rows <- NROW(x)
  theta <- lapply(distribution$theta, rep, each = rows)
  result <- log_tail(f, rep_len(x, rows * values), theta, is_lower)
  dim(result) <- c(rows, values)
  result
}

# The log probability of each interval (lower, upper], from whichever tail keeps its digits.
interval_log_mass <- function(distribution, lower, upper) {
  ends <- unique(c(lower, upper))
  below <- cross_tail(distribution$p, ends, distribution, TRUE)
  # Only a small upper tail needs a call of its own.
  above <- log(-expm1(below))
  far <- which(below > -1e-3 & ends < Inf)
  theta <- lapply(distribution$theta, `[`, (far - 1L) %/% length(ends) + 1L)
  above[far] <- log_tail(distribution$p, ends[(far - 1L) %% length(ends) + 1L], theta, FALSE)
  first <- match(lower, ends)
  last <- match(upper, ends)
  larger <- below[last, , drop = FALSE]
  smaller <- below[first, , drop = FALSE]
  is_high <- smaller > -log(2)
  larger[is_high] <- above[first, ][is_high]
  smaller[is_high] <- above[last, ][is_high]
  mass <- larger + log(-expm1(pmin.int(smaller - larger, 0)))
  mass[larger == -Inf] <- -Inf
  mass
}

family_log_mass <- function(model, lower, upper, at) {
  interval_log_mass(model_distribution(model, at), lower, upper)
}

range_log_mass <- function(distribution, range) {
  interval_log_mass(distribution, range$lower - isTRUE(range$whole), range$upper)[1L, ]
}

# What makes the core's kernel a density on `range`; -Inf where it has no mass there.
range_log_constant <- function(distribution, range) {
  constant <- do.call(distribution$constant, distribution$theta)
  if (isTRUE(range$is_domain)) {
    return(constant)
  }
  mass <- range_log_mass(distribution, range)
  ifelse(mass == -Inf, -Inf, constant - mass)
}

# The quantiles on `range` at the normal scores `z`, which keep both tails precise.
range_quantiles <- function(distribution, range, z) {
  is_whole <- isTRUE(range$is_domain)
  mass <- if (is_whole) 0 * distribution$theta[[1L]] else range_log_mass(distribution, range)
  mass <- rep(mass, each = length(z))
  from_tail <- function(end, is_lower) {
    within <- mass + stats::pnorm(z, lower.tail = is_lower, log.p = TRUE)
    if (is_whole) {
      return(within)
    }
    log_add(rep(cross_tail(distribution$p, end, distribution, is_lower), each = length(z)), within)
  }
  below <- from_tail(range$lower - isTRUE(range$whole), TRUE)
  above <- from_tail(range$upper, FALSE)
  x <- matrix(0, length(z), length(mass) / length(z))
  for (is_lower in c(TRUE, FALSE)) {
    chosen <- (below <= above) == is_lower
    theta <- lapply(distribution$theta, function(values) rep(values, each = length(z))[chosen])
    x[chosen] <- log_tail(distribution$q, pmin.int(below, above)[chosen], theta, is_lower)
  }
  x[] <- pmin.int(pmax.int(x, range$lower), range$upper)
  x
}

log_add <- function(a, b) {
  larger <- pmax.int(a, b)
  ifelse(larger == -Inf, -Inf, larger + log1p(exp(-abs(a - b))))
}
