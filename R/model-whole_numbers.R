#' A support of counts
#'
#' Stands for every whole number between two ends, as the `support` of [model_iid()] or of a family
#' of counts. The default is all the counts, so no largest one has to be chosen.
#'
#' @param lower,upper Whole numbers, `-Inf` or `Inf`: the least and the greatest value.
#' @returns A support, of class `sanov_continuous`.
#' @seealso [supports]
#' @examples
#' # Conway-Maxwell-Poisson counts, whose normalising constant has no closed form
#' model <- model_iid(
#'   function(x, rate, decay) x * log(rate) - decay * lfactorial(x),
#'   parameters = list(rate = seq(1.5, 4, by = 0.25), decay = seq(0.5, 1.2, by = 0.1)),
#'   support = whole_numbers()
#' )
#' sanov(model, reported_summary(n = 80, mean = 3.4, sd = 2.1))
#'
#' # A Poisson with no zeros
#' model_poisson(lambda = 1:3, support = whole_numbers(1))
#' @export
whole_numbers <- function(lower = 0, upper = Inf) {
  range <- continuous(lower, upper)
  for (end in c("lower", "upper")) {
    if (range[[end]] != round(range[[end]])) {
      abort_argument(range[[end]], "a whole number or infinite", end)
    }
  }
  new_range(range$lower, range$upper, whole = TRUE)
}

abort_whole_numbers <- function(what, advice) {
  abort_sanov(c("{what} cannot be {.fn whole_numbers}.", i = advice))
}
