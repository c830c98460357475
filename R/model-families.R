#' Built-in families
#'
#' Models of independent observations whose densities are evaluated in C++, one parameter value at
#' a time, so that no table of points by parameter values is ever held.
#'
#' A parameter that is left out is free over its whole domain. Otherwise it is one number, which
#' fixes it; several, which make a grid; or a [continuous()] range. Grids are crossed, the first
#' varying fastest. Parameters mean what they do in [stats::dcauchy()] and its kin, and as follows.
#'
#' | Family | Definition |
#' |---|---|
#' | Laplace | The density is `exp(-abs(x - location) / scale) / (2 * scale)` |
#' | Log-logistic | `P(X <= x)` is `1 / (1 + (x / scale)^-shape)` |
#' | Pareto | `P(X > x)` is `(x / scale)^-shape`, from `x = scale` up |
#' | Generalised gamma | `(X / scale)^power` is a gamma with that `shape` and a rate of 1 |
#' | Dagum | `P(X <= x)` is `(1 + (x / b)^-a)^-p` |
#' | GB2 | `(X / b)^a` is `B / (1 - B)`, where `B` is a beta with shapes `p` and `q` |
#'
#' Two bare numbers, such as `c(1, 60)`, are two values and not a range. A message says so, unless
#' they are wrapped in [I()].
#'
#' Left out, the support is the family's own: the line, the half-line, the unit interval or all the
#' counts. A [continuous()] range truncates the family, and for a family of counts stands for the
#' counts in it. See [supports] for how these are integrated.
#'
#' On a support of points, the density is evaluated at them and renormalised. Points outside the
#' family's domain have probability zero, and a point of infinite density is an error. An
#' observation matches a point if it lies within 1e-6 of the spacing from it.
#'
#' @section The default prior:
#' The prior of a parameter that is left out does not depend on the data's units. It is flat in a
#' location and in the log of a scale, rate or shape, so a normal gives Student's interval. It is
#' Jeffreys's for a Poisson mean and for a probability. Data that leave the posterior improper are
#' an error that names the parameter.
#'
#' Some shapes lead to another family as they grow, which no data can rule out. They have lognormal
#' priors:
#'
#' | Parameter | Median | SD of its log |
#' |---|---|---|
#' | A t's `df` | 10 | 1.25 |
#' | A negative binomial's `size` | 2 | 2.5 |
#' | A generalised gamma's `shape` | 2 | 1.5 |
#' | `p` and `q` | 1 | 1.25 |
#'
#' In [model_average()] and [compare_fits()], families share one prior, so that their probabilities
#' can be compared. It is flat in the log of the median. If `s` is the IQR over the median, the
#' density of `log(s)` is in proportion to `1 / ((1 + 1e-4 / s) * (1 + (s / 2)^3))`. Families that
#' are all on the whole line keep the default prior, and counts share one that is flat in their log
#' mean.
#'
#' @param location,mean,meanlog Finite numbers.
#' @param scale,sd,sdlog,df,shape,rate,shape1,shape2,power,a,b,p,q Positive numbers.
#'   `model_gamma()` has a `rate`, unless it is given a `scale`.
#' @param lambda,mu Means: numbers that are zero or more.
#' @param size Positive numbers for the negative binomial. For the binomial, whole numbers of
#'   trials, which cannot be left out.
#' @param prob Probabilities of success. `model_negbinomial()` has a mean `mu`, unless it is given a
#'   `prob` above zero.
#' @param support `NULL` for the family's own, a [continuous()] range, or a numeric vector of the
#'   distinct values that an observation can take: whole numbers for the Poisson, negative binomial
#'   and binomial.
#' @returns A model, of class `sanov_model`.
#' @seealso [model_average()] if the family is unknown; [model_mixture()], [model_iid()] and
#'   [model_table()] for other distributions; [model_ar()] and [model_markov()] for chains; and
#'   [model-methods].
#' @examples
#' model_lognormal()
#' model_dagum(p = 1)
#'
#' model_cauchy(location = continuous(-10, 10), scale = 2)
#' model_laplace(location = -2:2, scale = 1:3, support = seq(-20, 20, by = 0.5))
#' model_logistic(location = 0, scale = 1:3)
#' model_normal(mean = -2:2, sd = 1, support = continuous(0, Inf))
#' model_student_t(df = c(1, 3, 10), location = 0, scale = 1)
#'
#' model_lognormal(meanlog = continuous(-2, 5), sdlog = continuous(0.1, 3))
#' model_gamma(shape = 1:4, scale = 2)
#' model_weibull(shape = 1:4, scale = 2)
#' model_beta(shape1 = 1:4, shape2 = 1:4)
#'
#' model_poisson(lambda = 1:5, support = continuous(1, Inf)) # Zeros are never seen.
#' model_negbinomial(size = 1:3, mu = 1:5)
#' predict(model_binomial(size = 2, prob = c(0.1, 0.5, 0.9)))
#' @name families
NULL

#' @rdname families
#' @export
model_cauchy <- function(location, scale, support = NULL) {
  family_model("cauchy", support)
}

#' @rdname families
#' @export
model_laplace <- function(location, scale, support = NULL) {
  family_model("laplace", support)
}

#' @rdname families
#' @export
model_logistic <- function(location, scale, support = NULL) {
  family_model("logistic", support)
}

#' @rdname families
#' @export
model_normal <- function(mean, sd, support = NULL) {
  family_model("normal", support)
}

#' @rdname families
#' @export
model_student_t <- function(df, location, scale, support = NULL) {
  family_model("student_t", support)
}

#' @rdname families
#' @export
model_lognormal <- function(meanlog, sdlog, support = NULL) {
  family_model("lognormal", support)
}

#' @rdname families
#' @export
model_gamma <- function(shape, rate, support = NULL, scale) {
  family_model("gamma", support)
}

#' @rdname families
#' @export
model_weibull <- function(shape, scale, support = NULL) {
  family_model("weibull", support)
}

#' @rdname families
#' @export
model_exponential <- function(rate, support = NULL) {
  family_model("exponential", support)
}

#' @rdname families
#' @export
model_loglogistic <- function(shape, scale, support = NULL) {
  family_model("loglogistic", support)
}

#' @rdname families
#' @export
model_pareto <- function(shape, scale, support = NULL) {
  family_model("pareto", support)
}

#' @rdname families
#' @export
model_gengamma <- function(shape, power, scale, support = NULL) {
  family_model("gengamma", support)
}

#' @rdname families
#' @export
model_dagum <- function(a, b, p, support = NULL) {
  family_model("dagum", support)
}

#' @rdname families
#' @export
model_gb2 <- function(a, b, p, q, support = NULL) {
  family_model("gb2", support)
}

#' @rdname families
#' @export
model_beta <- function(shape1, shape2, support = NULL) {
  family_model("beta", support)
}

#' @rdname families
#' @export
model_poisson <- function(lambda, support = NULL) {
  family_model("poisson", support)
}

#' @rdname families
#' @export
model_negbinomial <- function(size, prob, support = NULL, mu) {
  family_model("negbinomial", support)
}

#' @rdname families
#' @export
model_binomial <- function(size, prob, support = NULL) {
  entry <- family_entries$binomial
  check_required(size)
  check_ranges(list(size = as_parameter_values(size, "size")), entry$ranges["size"])
  # Beyond this many trials, quadrature over the counts is quicker than a sum over them all.
  if (is.null(support) && max(size) <= 1e4) {
    support <- 0:max(size)
  }
  entry$domain <- c(0, max(size))
  family_model("binomial", support, entry)
}
