#' The nearest distribution with given means
#'
#' Finds the distribution of least relative entropy from `p` among those under which the means of
#' `h` take given values or lie within given bounds: the paper's Theorem 2. The same problem is
#' known as the I-projection, exponential tilting, entropy balancing and raking.
#'
#' Components of `h` may be on any scale and may repeat one another. A solution that the solver
#' cannot verify is an error, never a result.
#'
#' @param p A numeric vector of non-negative weights, one for each point. Only their ratios matter.
#' @param h A numeric or logical vector, matrix or data frame, with a row for each point and a
#'   column for each component.
#' @param value A numeric vector: the mean of each component. `NA` leaves a component to its bounds,
#'   and `NULL` leaves them all.
#' @param lower,upper Numeric vectors: bounds on each mean, or one bound for all. Here and in
#'   `value`, names are matched to those of the components.
#' @return A list of:
#'   * `divergence`: the least relative entropy, or `Inf`;
#'   * `distribution`: the distribution that attains it;
#'   * `multipliers`: one for each component, such that `distribution` is proportional to
#'     `p * exp(h %*% multipliers)`. Some are infinite on a boundary, and all `NA` if infeasible;
#'   * `status`: `"optimal"`; `"boundary"` if the constraints force some probabilities to zero; or
#'     `"infeasible"` if no distribution meets them.
#'
#'   An infeasible result also has:
#'   * `conflict`: the positions, with any names, of components whose constraints cannot hold
#'     together, but can once any one of them is dropped. There may be other such sets;
#'   * `reason`: a sentence that names them.
#' @seealso [markov_projection()] for chains.
#' @examples
#' die <- rep(1 / 6, 6)
#' i_projection(die, 1:6, value = 4.5)
#'
#' # A mean of 4.5, with at most a quarter of sixes
#' i_projection(die, cbind(face = 1:6, six = 1:6 == 6), c(face = 4.5), upper = c(six = 0.25))
#'
#' # With so few sixes, the mean cannot reach 5.5
#' i_projection(die, cbind(face = 1:6, six = 1:6 == 6), c(face = 5.5), upper = c(six = 0.25))$reason
#' @export
i_projection <- function(p, h, value = NULL, lower = -Inf, upper = Inf) {
  check_non_negative(p)
  if (NCOL(p) != 1 || !any(p > 0)) {
    abort_argument(
      p, "a vector with some positive weight", "p",
      if (NCOL(p) != 1) "For a transition matrix, use markov_projection()."
    )
  }
  h <- as_component_matrix(h, length(p))
  table <- log(as.vector(p))
  dim(table) <- c(length(table), 1L)
  source <- list(table = table, normalised = FALSE)
  result <- project(source, h, value, lower, upper)
  result$unique <- NULL
  names(result$distribution) <- if (is.matrix(p)) rownames(p) else names(p)
  result
}

#' The nearest chain with given means
#'
#' Finds the joint distribution of `[from, to]` of least conditional relative entropy from the
#' transition matrix `p`, among those that meet constraints on the means of `h` and in which as much
#' flows out of each state as flows in, up to `ends`. With `ends = 0` this is the paper's Theorem 4.
#'
#' The chain may be periodic, reducible or absorbing. A sparse `p` is never made dense.
#'
#' @param p A square `[from, to]` matrix, dense or sparse, or a `markovchain` object. Each row is
#'   scaled to sum to one.
#' @param h A list of matrices like `p`, one for each component, or one such matrix. Entries where
#'   `p` is zero are not used.
#' @inheritParams i_projection
#' @param ends `0`, or a numeric vector that sums to zero, with an element for each state: the
#'   number of sequences that start there, less the number that finish there, over the number of
#'   transitions. Names, if any, are matched to the states.
#' @return A list like that of [i_projection()], whose `distribution` is a `[from, to]` matrix that
#'   sums to one, sparse if `p` is. Its `conflict` is empty if no flow has the given `ends`.
#'
#'   It adds `unique`, which is `FALSE` if other distributions attain the same minimum, and `NA` if
#'   none does. They share the mass differently between classes of states that are never left.
#'   Classes that are joined only by rare transitions get their true shares if `ends` is 0 and there
#'   are at most 2,000 states. Otherwise the shares are too close to call, and `unique` is `FALSE`.
#' @examples
#' p <- rbind(c(0.7, 0.3), c(0.4, 0.6))
#' switches <- 1 - diag(2)
#' markov_projection(p, list(switches), value = 0.6)
#'
#' # Five steps from state 1 to state 2
#' markov_projection(p, list(switches), value = 0.6, ends = c(1, -1) / 5)$divergence
#' @export
markov_projection <- function(p, h, value = NULL, lower = -Inf, upper = Inf, ends = 0) {
  check_required(p)
  check_required(h)
  p <- as_transition_matrix(p)
  if (!(is.matrix(p) || is_sparse(p)) || nrow(p) != ncol(p)) {
    abort_argument(p, "a square matrix", "p", "For one distribution, use i_projection().")
  }
  model <- model_table(list(p))
  space <- model$space
  matrices <- if (rlang::is_bare_list(h)) h else list(h)
  components <- vapply(matrices, transition_values, numeric(cell_count(space)), space)
  h <- matrix(components, cell_count(space), dimnames = list(NULL, names(matrices)))
  check_numbers(h)
  check_numbers(ends)
  ends <- ends_constraint(as_ends(ends, sequences = 1, n = 1, order = 1), n = 1, space)

  result <- project(model$source, h, value, lower, upper, ends)
  result$distribution <- cell_matrix(result$distribution, space)
  if (is.null(rownames(p)) && is.null(colnames(p))) {
    dimnames(result$distribution) <- if (space$sparse) list(NULL, NULL)
  }
  result
}

project <- function(source, h, value, lower, upper, ends = NULL) {
  check_components(ncol(h), "h")
  bounds <- resolve_bounds(
    arrange_by_name(value, colnames(h), NA, "value"),
    arrange_by_name(lower, colnames(h), -Inf, "lower"),
    arrange_by_name(upper, colnames(h), Inf, "upper"),
    ncol(h)
  )
  constraints <- c(list(n = 1, h = h), bounds)
  constraints$ends <- ends
  result <- core_project(source, constraints, sanov_control()$tolerance)
  if (result$status == status_unverified) {
    abort_unverified("this problem")
  }
  names(result$multipliers) <- colnames(h)
  result$status <- status_names[result$status]
  if (result$status == "infeasible") {
    result <- c(result, explain_infeasible(source, constraints))
  }
  result
}

as_component_matrix <- function(h, points) {
  check_required(h)
  lapply(variables_of(h), check_decoded, "h")
  if (is.data.frame(h) || is.numeric(h) || is.logical(h)) {
    h <- if (length(dim(h)) <= 2) as.matrix(h) else h
  }
  if (!is.matrix(h) || nrow(h) != points) {
    abort_argument(h, paste("a matrix with a row for each of the", points, "points of `p`"), "h")
  }
  if (is.logical(h) || is.integer(h)) {
    storage.mode(h) <- "double"
  }
  check_numbers(h)
  h
}

# The entries of a matrix at the possible transitions of `space`.
transition_values <- function(h, space) {
  h <- as_transition_matrix(h)
  states <- space$graph$states
  is_numbers <- is_sparse(h) || (is.matrix(h) && (is.numeric(h) || is.logical(h)))
  if (!is_numbers || any(dim(h) != states)) {
    abort_argument(h, paste("a list of", states, "by", states, "numeric matrices, like `p`"), "h")
  }
  rows <- state_order(rownames(h), space)
  columns <- state_order(colnames(h), space)
  as.double(h[cbind(rows[space$graph$from], columns[space$graph$to])])
}

# Where each state stands among `labels`: by name if they are the states, otherwise by position.
state_order <- function(labels, space) {
  positions <- positions_by_name(labels, space$support)
  if (is.null(positions)) seq_len(space$graph$states) else order(positions)
}
