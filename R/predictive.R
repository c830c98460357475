#' Predict and simulate from a fit
#'
#' `predict()` gives the posterior predictive distribution: the model's probabilities, averaged over
#' the posterior. `simulate()` draws a parameter value from the posterior for each data set, and
#' then the data from the model.
#'
#' @param object A fit from [sanov()].
#' @param nsim A whole number: how many data sets.
#' @param seed `NULL`, or a whole number that seeds this call and leaves the session's random
#'   numbers as they were.
#' @param n A whole number: the observations, or transitions, in each data set. By default, as many
#'   as were fitted.
#' @param at `NULL` to draw from the posterior, or one parameter value as in [divergence()].
#' @param start For a chain, `NULL` or its first values, as in [simulate.sanov_model()].
#' @param ... Must be empty.
#' @return `predict()`: a named vector with the probability of each support point, or for a chain a
#'   `[from, to]` transition matrix. `simulate()`: a data frame with a column for each data set (a
#'   list of data frames if there are several variables), whose attribute `"parameters"` holds the
#'   values drawn.
#' @examples
#' fit <- sanov(model_binomial(size = 4, prob = 1:19 / 20), c(1, 3, 2, 2, 4))
#' predict(fit)
#' simulate(fit, nsim = 3, seed = 1)
#' @export
predict.sanov_fit <- function(object, ...) {
  check_dots_empty(...)
  space <- object$model$space
  rows <- which(object$posterior > 0)
  # In batches, so that no table of points by parameter values is ever held.
  batch_size <- max(1, 1e6 %/% cell_count(space))
  mixture <- 0
  for (batch in split(rows, (seq_along(rows) - 1) %/% batch_size)) {
    probabilities <- model_probabilities(object$model, object$grid[batch, , drop = FALSE])
    mixture <- mixture + as.vector(probabilities %*% object$posterior[batch])
  }
  if (space$order > 0) {
    return(cell_matrix(mixture, space))
  }
  stats::setNames(mixture, point_labels(space$support))
}

#' @rdname predict.sanov_fit
#' @export
simulate.sanov_fit <- function(object, nsim = 1, seed = NULL, n = nobs(object), at = NULL,
                               start = NULL, ...) {
  check_dots_empty(...)
  if (!is.null(at)) {
    samples <- simulate(object$model, nsim, seed, n = n, at = at, start = start)
    drawn <- resolve_at(object$model, at)[rep(1, nsim), , drop = FALSE]
    return(with_parameters(samples, drawn))
  }
  check_number(nsim, min = 1, max = .Machine$integer.max, whole = TRUE)
  check_number(n, min = 1, max = .Machine$integer.max, whole = TRUE)
  with_seed(seed, {
    rows <- sample.int(nrow(object$grid), nsim, replace = TRUE, prob = object$posterior)
    samples <- lapply(rows, function(row) {
      draw_sample(object$model, object$grid[row, , drop = FALSE], n, start)
    })
    with_parameters(collect_samples(samples), object$grid[rows, , drop = FALSE])
  })
}

with_parameters <- function(samples, drawn) {
  rownames(drawn) <- names(samples)
  structure(samples, parameters = drawn)
}
