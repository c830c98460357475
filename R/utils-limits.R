#' Limits on size
#'
#' A request beyond one of these is refused at once, with an error of class `sanov_error`, before
#' the memory is taken.
#'
#' | What | At most |
#' |---|---|
#' | Observations in a sketch | 2^53, about 9e15 |
#' | Raw observations given to [sanov()], or any other vector that is read whole | 2^31 - 1 |
#' | Groups in a table of sketches | 10 million |
#' | Coefficients of a model's [formulas] | 500 |
#' | Parameter values in a grid, or in `at` | 20 million |
#' | Points of a support, or bins | 50 million |
#' | Continuous variables of a support | 3 |
#' | Transitions, `points^(order + 1)`, unless given as sparse matrices | 25 million |
#' | Free probabilities of [model_transitions()], if they are sampled | 400 |
#' | `order` of a chain | 30 |
#' | `degree` of [statistic_moments()] | 50 |
#' | Components to solve for, or numbers that a [statistic()] returns | 5,000 |
#' | Points or transitions, times the anchors of [statistic_log_ratios()] | 500 million |
#' | Points or transitions, times shares that are not all known exactly | 50 million |
#' | Numbers that `predict()` returns for a model or a statistic | 500 million |
#' | Probabilities that `predict()` returns several steps ahead, or with an interval | 25 million |
#' | Values from `simulate()`, `n * nsim` | 500 million |
#' | Data sets from `simulate()`, `nsim` | 1 million |
#' | Posterior draws, `ndraws` | 10 million |
#' | Curves or panels in a plot | 42 |
#' | Transitions drawn in a plot | 10 million |
#'
#' Shares of bins or of points that are all known exactly have a closed form, and do not count as
#' components to solve for. The time for each parameter value grows with the number of points, and
#' with the square of the number of components.
#'
#' [sketch()] reads long vectors and data frames in chunks, and needs about 50 MB beyond them. Rows
#' that are out of order also need the memory to sort their times. A list of sequences is read
#' whole, and so are groups with `forget`, with a vector of `weights`, or in `update()`. So
#' are the columns of a table with `by`.
#'
#' @name limits
#' @examples
#' try(model_normal(mean = 1:1e6, sd = 1:1e6))
NULL

max_grid <- 2e7
max_groups <- 1e7
max_coefficients <- 500
max_points <- 5e7
max_transitions <- 2.5e7
max_components <- 5000
max_table <- 5e8
max_data_sets <- 1e6
max_draws <- 1e7
max_tiles <- 1e7

check_components <- function(count, arg) {
  if (count > max_components) {
    check_size(count, max_components, "components", arg, "Keep fewer of them.")
  }
}
