#' sanov: Bayesian inference from compressed data
#'
#' Gives a posterior when only a summary of the data is left. Describe the data with a model such
#' as [model_cauchy()] or [model_ar()], reduce them with [sketch()] or enter published figures with
#' [reported()], and call [sanov()].
#'
#' `vignette("sanov")` is the place to start, and [limits] gives the largest sizes.
#'
#' @keywords internal
#' @useDynLib sanov, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang .data
#' @importFrom stats coef confint nobs predict quantile simulate vcov
#' @aliases sanov-package NULL
"_PACKAGE"
