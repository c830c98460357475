# What R knows of each family in src/core/family. Nothing else depends on which family a model has.
# - name: as it is printed.
# - ranges: of its parameters, in the core's order.
# - either: two parameters of which the user gives one, to come last. `standard` then turns the
#   user's values into those of the first, which is the default and the one that sketches store.
# - priors: for a parameter that is left out, where its range alone does not give the default.
# - domain, whole: where its observations lie, if that is not the line.
# - poles: the point at which the density is infinite when that parameter is below one.
# - open_ends: the ends of its domain at which the density is always zero.
# - random: draws, as stats makes them, from the standard parameters.
# - sql: the core's log kernel, less terms in x alone. It is a function of the SQL for x, the
#   standard parameters `p`, and `ln`, which writes a logarithm. No step may underflow: see
#   `least_sql_result`. Count families need none: their values are few, and are counted instead.
family_entries <- list(
  cauchy = list(
    name = "Cauchy", ranges = c(location = "real", scale = "positive"),
    random = function(n, location, scale) stats::rcauchy(n, location, scale),
    sql = function(x, p, ln) paste0("-", ln(paste("1 +", sql_square(x, p))))
  ),
  laplace = list(
    name = "Laplace", ranges = c(location = "real", scale = "positive"),
    random = function(n, location, scale) location + scale * (stats::rexp(n) - stats::rexp(n)),
    sql = function(x, p, ln) paste0("-", sql_distance(x, p))
  ),
  logistic = list(
    name = "Logistic", ranges = c(location = "real", scale = "positive"),
    random = function(n, location, scale) stats::rlogis(n, location, scale),
    sql = function(x, p, ln) {
      exponent <- paste0("-", sql_distance(x, p))
      paste(exponent, "- 2 *", ln(paste("1 +", sql_exp(exponent))))
    }
  ),
  normal = list(
    name = "Normal", ranges = c(mean = "real", sd = "positive"),
    random = function(n, mean, sd) stats::rnorm(n, mean, sd),
    sql = function(x, p, ln) paste0("-", sql_square(x, p), " / 2")
  ),
  student_t = list(
    name = "Student t", ranges = c(df = "positive", location = "real", scale = "positive"),
    priors = list(df = shape_prior(10, 1.25)),
    random = function(n, df, location, scale) location + scale * stats::rt(n, df),
    sql = function(x, p, ln) {
      ratio <- sql_square(x, c(p[[2L]], p[[3L]] * sqrt(p[[1L]])))
      paste(sql_number(-(p[[1L]] + 1) / 2), "*", ln(paste("1 +", ratio)))
    }
  ),
  lognormal = list(
    name = "Lognormal", ranges = c(meanlog = "real", sdlog = "positive"),
    domain = c(.Machine$double.xmin, Inf), open_ends = 0,
    random = function(n, meanlog, sdlog) stats::rlnorm(n, meanlog, sdlog),
    sql = function(x, p, ln) paste0("-", sql_square(ln(x), p), " / 2")
  ),
  gamma = list(
    name = "Gamma", ranges = c(shape = "positive"),
    either = c(rate = "positive", scale = "positive"),
    standard = function(shape, scale, rate = NULL) {
      if (is.null(rate)) {
        rate <- 1 / scale
        check_numbers(rate, arg = "1 / scale")
      }
      list(shape = shape, rate = rate)
    },
    domain = c(0, Inf), poles = c(shape = 0),
    random = function(n, shape, rate) stats::rgamma(n, shape, rate),
    sql = function(x, p, ln) paste(sql_number(p[[1L]] - 1), "*", ln(x), "-", sql_times(p[[2L]], x))
  ),
  weibull = list(
    name = "Weibull", ranges = c(shape = "positive", scale = "positive"),
    domain = c(0, Inf), poles = c(shape = 0),
    random = function(n, shape, scale) stats::rweibull(n, shape, scale),
    sql = function(x, p, ln) {
      paste(sql_number(p[[1L]] - 1), "*", ln(x), "-", sql_exp(sql_log_power(ln(x), p)))
    }
  ),
  exponential = list(
    name = "Exponential", ranges = c(rate = "positive"), domain = c(0, Inf),
    random = function(n, rate) stats::rexp(n, rate),
    sql = function(x, p, ln) paste0("-", sql_times(p[[1L]], x))
  ),
  loglogistic = list(
    name = "Log-logistic", ranges = c(shape = "positive", scale = "positive"),
    domain = c(0, Inf), poles = c(shape = 0),
    random = function(n, shape, scale) scale * exp(stats::rlogis(n) / shape),
    sql = function(x, p, ln) sql_gb2(x, c(p, 1, 1), ln)
  ),
  pareto = list(
    name = "Pareto", ranges = c(shape = "positive", scale = "positive"),
    domain = c(.Machine$double.xmin, Inf), open_ends = 0,
    random = function(n, shape, scale) scale * exp(stats::rexp(n) / shape),
    sql = function(x, p, ln) paste(sql_number(-p[[1L]]), "*", ln(x))
  ),
  gengamma = list(
    name = "Generalised gamma",
    ranges = c(shape = "positive", power = "positive", scale = "positive"),
    # On the way to the lognormal, the scale falls by many orders of magnitude.
    priors = list(shape = shape_prior(2, 1.5), scale = list(remote = 300)),
    domain = c(.Machine$double.xmin, Inf), open_ends = 0,
    random = function(n, shape, power, scale) scale * exp(random_log_gamma(n, shape) / power),
    sql = function(x, p, ln) {
      exponent <- sql_log_power(ln(x), p[-1L])
      paste(sql_number(p[[1L]]), "*", exponent, "-", sql_exp(exponent))
    }
  ),
  dagum = list(
    name = "Dagum", ranges = c(a = "positive", b = "positive", p = "positive"),
    priors = list(p = shape_prior(1, 1.25)),
    domain = c(.Machine$double.xmin, Inf), open_ends = 0,
    random = function(n, a, b, p) b * exp((random_log_gamma(n, p) - log(stats::rexp(n))) / a),
    sql = function(x, p, ln) sql_gb2(x, c(p, 1), ln)
  ),
  gb2 = list(
    name = "GB2", ranges = c(a = "positive", b = "positive", p = "positive", q = "positive"),
    priors = list(p = shape_prior(1, 1.25), q = shape_prior(1, 1.25)),
    domain = c(.Machine$double.xmin, Inf), open_ends = 0,
    random = function(n, a, b, p, q) {
      b * exp((random_log_gamma(n, p) - random_log_gamma(n, q)) / a)
    },
    sql = function(x, p, ln) sql_gb2(x, p, ln)
  ),
  beta = list(
    name = "Beta", ranges = c(shape1 = "positive", shape2 = "positive"),
    domain = c(0, 1), poles = c(shape1 = 0, shape2 = 1),
    random = function(n, shape1, shape2) stats::rbeta(n, shape1, shape2),
    sql = function(x, p, ln) {
      paste(sql_number(p - 1), "*", ln(c(x, paste("1 -", x))), collapse = " + ")
    }
  ),
  poisson = list(
    name = "Poisson", ranges = c(lambda = "non_negative"), domain = c(0, Inf), whole = TRUE,
    priors = list(lambda = list(prior = "rate")),
    random = function(n, lambda) stats::rpois(n, lambda)
  ),
  negbinomial = list(
    name = "Negative binomial", ranges = c(size = "positive"),
    either = c(mu = "non_negative", prob = "positive_probability"),
    priors = list(size = shape_prior(2, 2.5)),
    standard = function(size, prob, mu = NULL) {
      if (is.null(mu)) {
        mu <- size * (1 - prob) / prob
        check_numbers(mu, arg = "size / prob")
      }
      list(size = size, mu = mu)
    },
    domain = c(0, Inf), whole = TRUE,
    random = function(n, size, mu) stats::rnbinom(n, size, mu = mu)
  ),
  binomial = list(
    name = "Binomial", ranges = c(size = "count", prob = "probability"), whole = TRUE,
    random = function(n, size, prob) stats::rbinom(n, size, prob)
  )
)

# The logs of gamma draws, which a small shape would otherwise round to zero.
random_log_gamma <- function(n, shape) {
  log(stats::rgamma(n, shape + 1)) - stats::rexp(n) / shape
}

sql_gb2 <- function(x, p, ln) {
  log_odds <- sql_log_power(ln(x), p)
  size <- sprintf("ABS(%s)", log_odds)
  paste(
    sql_number((p[[3L]] - p[[4L]]) / 2), "*", log_odds, "-", sql_number(p[[3L]] + p[[4L]]),
    sprintf("* (%s / 2 + %s)", size, ln(paste("1 +", sql_exp(paste0("-", size)))))
  )
}
