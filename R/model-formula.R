#' Parameters that vary between groups
#'
#' Any parameter of a model may be a one-sided formula in the keys of a
#' [table of sketches][sketch_keys]. [sanov()] then fits a regression in which each group keeps its
#' own likelihood, whatever it reported. A study that gave a median and a range stands beside one
#' that gave a mean and an SD, with no conversion.
#'
#' A formula may hold whatever [model.matrix()] takes, such as factors, interactions and splines,
#' and `offset()`. Terms such as `(1 | study)`, `(arm | study)` and `(arm || study)` add normal
#' effects that vary between the levels of one grouping factor, as in lme4. That factor must be the
#' same in all of a model's formulas, and the effects of different parameters are independent.
#'
#' A formula acts through the link that the parameter's domain implies: the identity, the log for a
#' positive parameter, or the logit for a probability. In [model_iid()] and [model_markov()] it is
#' the identity. The other parameters may be fixed, or else are shared by all the groups. They
#' cannot be on a grid. A chain's parameters may follow formulas only on a support of points.
#'
#' Covariates are those of a group, since a sketch keeps no records. Round or band a continuous one
#' before sketching, as in the example.
#'
#' @section Priors:
#' The priors are weak, and follow the data's units. On the log and logit scales the *unit* is 1.
#' For a location it is the spread of the observations, within and between the groups together.
#'
#' * The columns of a model matrix are made orthogonal, with a mean square of one. Each then has a
#'   normal prior with an SD of 5 units, about a predictor that is the groups' median throughout. So
#'   the prior does not depend on how the covariates are scaled or coded.
#' * The SD of an effect is half Student's t on 3 degrees of freedom, with a scale of 1 unit. For
#'   the slope of a number, the scale is divided by that number's SD.
#' * Correlations have the density of Lewandowski, Kurowicka and Joe, with shape 2.
#' * A shared parameter that was left out has the prior of `~ 1`, or the default one of [families]
#'   if that is normal in its log. A finite [continuous()] range is uniform.
#'
#' @section Method:
#' Four Markov chains run until R-hat is at most 1.01 and every effective sample size is at least
#' 400. A small problem runs for longer, and has many thousands. Use [set.seed()] to repeat a fit.
#' Chains that do not mix are an error. So are collinear terms, and a coefficient that the data
#' leave unbounded, as under separation.
#' @name formulas
#' @seealso [regression-fits] for what a fit gives, and `vignette("groups")`.
#' @examples
#' cars <- transform(mtcars, weight = round(wt * 2) / 2)
#' groups <- sketch(cars, column = "mpg", by = c("weight", "am"))
#' set.seed(1)
#' sanov(model_lognormal(meanlog = ~ weight + am), groups)
NULL

# A parameter that follows a formula has the range of one that was left out, with the `formula`.
formula_range <- function(formula, range, arg) {
  if (length(formula) != 2L) {
    abort_sanov(c(
      "The formula of {.arg {arg}} must have nothing on its left.",
      i = "Write {.code {arg} = ~ {deparse1(formula[[3]])}}."
    ))
  }
  range$formula <- formula
  range
}

is_formula <- function(x) {
  inherits(x, "formula")
}

has_formulas <- function(model) {
  for (range in continuous_parameters(model)) {
    if (!is.null(.subset2(range, "formula"))) {
      return(TRUE)
    }
  }
  FALSE
}

check_no_formulas <- function(model, arg = rlang::caller_arg(model)) {
  if (has_formulas(model)) {
    abort_sanov(c(
      "The parameters of {.arg {arg}} cannot follow formulas here.",
      i = "Formulas are for {.fn sanov} and one family. Leave those parameters out."
    ))
  }
}

# The same model with every parameter shared.
without_formulas <- function(model) {
  attr(model$grid, "continuous") <- lapply(continuous_parameters(model), function(range) {
    range$formula <- NULL
    range
  })
  model
}
