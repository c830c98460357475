#' Built-in families
#'
#' Models of independent observations whose densities are evaluated in C++, one parameter value at
#' a time, so that no table of points by parameter values is ever held.
#'
#' Each parameter is one number, which fixes it; several, which make a grid; or a [continuous()]
#' range. Grids are crossed, the first varying fastest. Parameters mean what they do in
#' [stats::dcauchy()] and its kin. The Laplace
#' density is `exp(-abs(x - location) / scale) / (2 * scale)`.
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
#' @param location,mean,meanlog Finite numbers.
#' @param scale,sd,sdlog,df,shape,rate,shape1,shape2 Positive numbers. Give `model_gamma()` either
#'   `rate` or `scale`.
#' @param lambda,mu Means: numbers that are zero or more.
#' @param size Positive numbers for the negative binomial; whole numbers of trials for the binomial.
#' @param prob Probabilities of success. Give `model_negbinomial()` either `prob`, above zero, or
#'   `mu`.
#' @param support `NULL` for the family's own, a [continuous()] range, or a numeric vector of the
#'   distinct values that an observation can take: whole numbers for the Poisson, negative binomial
#'   and binomial.
#' @returns A model, of class `sanov_model`.
#' @seealso [model_iid()] and [model_table()] for other distributions, [model_ar()] and
#'   [model_markov()] for chains, and [model-methods].
#' @examples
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

#' Autoregressive chain
#'
#' The first-order autoregression `to = mean + coef * (from - mean) + scale * noise`, evaluated in
#' C++. The density of `to` is renormalised on the support for each value of `from`.
#'
#' @param coef,mean Finite numbers: one to fix the parameter, several for a grid, or a
#'   [continuous()] range. Grids are crossed in the order `coef`, `scale`, `mean`, `df`, the first
#'   varying fastest.
#' @param scale Positive numbers, likewise. For normal noise this is the standard deviation.
#' @param noise One of `"normal"`, `"laplace"`, `"logistic"`, `"cauchy"` and, on a range,
#'   `"student_t"`.
#' @param df The degrees of freedom of Student t noise: positive numbers, as for `scale`.
#' @param support `NULL` for the whole line, a [continuous()] range, or a numeric vector of the
#'   distinct values that the chain can take. See [supports].
#' @returns A model, of class `sanov_model`.
#' @seealso [model_markov()] and [model_table()] for other chains, and [model-methods].
#' @examples
#' model <- model_ar(coef = seq(-1, 1, by = 0.1), scale = 1, noise = "laplace", support = -2:2)
#' model
#' predict(model, at = 0.5)
#'
#' model_ar(coef = continuous(-1, 1), scale = continuous(0.1, 10, log = TRUE))
#' model_ar(coef = continuous(-1, 1), scale = 1, noise = "student_t", df = 4)
#' @export
model_ar <- function(coef, scale, mean = 0, noise = "normal", support = NULL, df) {
  check_choice(noise, c("normal", "laplace", "logistic", "cauchy", "student_t"))
  entry <- list(
    name = paste("Autoregression with", sub("student_t", "Student t", noise), "noise"),
    ranges = c(coef = "real", scale = "positive", mean = "real")
  )
  if (noise == "student_t") {
    entry$ranges[["df"]] <- "positive"
    if (!is.null(support) && !is_continuous(support)) {
      abort_argument(
        support, "NULL or a continuous() range for Student t noise", "support",
        "On points, write the chain with model_markov()."
      )
    }
  } else if (!missing(df)) {
    abort_sanov("{.arg df} is for {.code noise = \"student_t\"}, not {.val {noise}}.")
  }
  family_model(noise, support, entry, order = 1L)
}
