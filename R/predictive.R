#' Predict and simulate from a fit
#'
#' `predict()` gives the posterior predictive distribution: the model's probabilities, averaged over
#' the posterior. `simulate()` draws a parameter value from the posterior for each data set, and
#' then the data from the model.
#'
#' @param object A fit from [sanov()].
#' @param x `NULL`, or the points at which to predict, as in [predict.sanov_model()]. By default,
#'   all of a finite support, or evenly spaced points that span most of the mass.
#' @param nsim A whole number: how many data sets.
#' @param seed `NULL`, or a whole number that seeds this call and leaves the session's random
#'   numbers as they were.
#' @param n A whole number: the observations, or transitions, in each data set. By default, as many
#'   as were fitted.
#' @param at `NULL` to draw from the posterior, or one parameter value as in [divergence()].
#' @param start For a chain, `NULL` or its first values, as in [simulate.sanov_model()].
#' @param ... Must be empty.
#' @return `predict()`: a named vector with the probability of each point (its density, on a
#'   continuous support), or for a chain a `[from, to]` matrix of those.
#'
#'   `simulate()`: a data frame with a column for each data set (a
#'   list of data frames if there are several variables), whose attribute `"parameters"` holds the
#'   values drawn.
#' @examples
#' fit <- sanov(model_binomial(size = 4, prob = 1:19 / 20), c(1, 3, 2, 2, 4))
#' predict(fit)
#' simulate(fit, nsim = 3, seed = 1)
#' @export
predict.sanov_fit <- function(object, x = NULL, ...) {
  check_dots_empty(...)
  if (is.null(x)) {
    x <- predictive_points(object)
  }
  predictive_at(object, x)
}

# Where to show the predictive distribution: NULL for all the points of a finite support.
predictive_points <- function(fit) {
  if (needs_nodes(fit$model)) display_points(fit$model, fit$grid, fit$posterior)
}

predictive_at <- function(fit, x) {
  # On a finite support even the least weight is kept: it may be all that a point has.
  rows <- which(fit$posterior > if (needs_nodes(fit$model)) 1e-10 else 0)
  space <- model_display(fit$model, take_rows(fit$grid, rows[1L]), x)$space
  mixture <- 0
  # In batches, so that no table of points by parameter values is ever held.
  for (batch in row_batches(length(rows), max(1, 1e6 %/% cell_count(space)))) {
    values <- model_display(fit$model, take_rows(fit$grid, rows[batch]), x)$values
    mixture <- mixture + as.vector(values %*% fit$posterior[rows[batch]])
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
    drawn <- posterior_sample(object, nsim)
    samples <- lapply(seq_len(nsim), function(i) {
      draw_sample(object$model, take_rows(drawn, i), n, start)
    })
    with_parameters(collect_samples(samples), drawn)
  })
}

with_parameters <- function(samples, drawn) {
  rownames(drawn) <- names(samples)
  structure(samples, parameters = drawn)
}
