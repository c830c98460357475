#' Autoregressive chain
#'
#' The first-order autoregression `to = mean + coef * (from - mean) + scale * noise`, evaluated in
#' C++. The density of `to` is renormalised on the support for each value of `from`.
#'
#' Under heavy-tailed noise, summarise a path with [statistic_design()]. Its lag products turn on a
#' few far steps, so they give too wide a posterior, and under Cauchy noise they are refused.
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
