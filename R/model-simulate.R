#' Simulate data from a model
#'
#' @param object A model.
#' @param nsim A whole number: how many data sets to draw.
#' @param seed `NULL`, or a whole number for [set.seed()]. The session's own random numbers are
#'   then left as they were.
#' @param n A whole number: the observations in each data set. For a chain it counts transitions,
#'   so that a sequence has `n + order` values.
#' @param at One parameter value, as in [predict.sanov_model()]. It can be left out if the model has
#'   only one.
#' @param start For a chain, its first `order` values, earliest first. By default they are drawn
#'   uniformly from the states that the chain can leave or, on a continuous support, by running the
#'   chain for 100 steps from its centre.
#' @param ... Must be empty.
#' @returns A data frame with a column for each data set: `sim_1`, `sim_2` and so on. If the support
#'   has several variables, a list of data frames with those names. Its attribute `"seed"` is that
#'   of [stats::simulate()]: `seed` with the generator's `"kind"`, or else `.Random.seed` as it was
#'   before the draws.
#' @examples
#' simulate(model_poisson(1:5), nsim = 2, seed = 1, n = 5, at = 2.5)
#' simulate(model_ar(0.9, scale = 1, support = -5:5), seed = 1, n = 5, start = 0)
#' @importFrom stats simulate
#' @export
simulate.sanov_model <- function(object, nsim = 1, seed = NULL, n, at = NULL, start = NULL, ...) {
  check_dots_empty(...)
  check_simulation_size(nsim, n)
  at <- resolve_at(object, at)
  if (nrow(at) != 1L) {
    abort_sanov("{.arg at} must pick one parameter value to simulate from, not {nrow(at)}.")
  }
  draw <- new_sampler(object, at, start)
  with_recorded_seed(seed, collect_samples(lapply(seq_len(nsim), function(i) draw(n))))
}

check_simulation_size <- function(nsim, n) {
  check_number(nsim, min = 1, max = max_data_sets, whole = TRUE)
  check_number(n, min = 1, whole = TRUE)
  check_size(as.double(nsim) * n, max_table, "simulated values", "n", "Lower `n` or `nsim`.")
}

check_seed <- function(seed) {
  if (!is.null(seed)) {
    check_number(seed, min = -.Machine$integer.max, max = .Machine$integer.max, whole = TRUE)
  }
}

with_seed <- function(seed, code) {
  check_seed(seed)
  if (!is.null(seed)) {
    previous <- get0(".Random.seed", globalenv(), ifnotfound = rlang::zap())
    on.exit(rlang::env_bind(globalenv(), .Random.seed = previous))
    set.seed(seed)
  }
  code
}

# As with_seed(), and the result has the attribute "seed" that stats::simulate() promises.
with_recorded_seed <- function(seed, code) {
  check_seed(seed)
  if (is.null(seed) && !exists(".Random.seed", globalenv(), inherits = FALSE)) {
    stats::runif(1L) # The generator has no state until it is first used.
  }
  state <- if (is.null(seed)) {
    globalenv()$.Random.seed
  } else {
    structure(seed, kind = as.list(RNGkind()))
  }
  result <- with_seed(seed, code)
  attr(result, "seed") <- state
  result
}

collect_samples <- function(samples) {
  names(samples) <- paste0("sim_", seq_along(samples))
  if (is.data.frame(samples[[1L]])) samples else new_data_frame(samples)
}

draw_sample <- function(model, at_row, n, start = NULL) {
  new_sampler(model, at_row, start)(n)
}

# A data set for each row of `at`.
draw_samples <- function(model, at, n, start) {
  is_family <- all(model$order == 0L, is.null(start), model$kind == "family", needs_nodes(model))
  if (is_family && has_own_draws(model)) {
    return(family_draws(model, at, n))
  }
  # Values on a grid recur, and a sampler costs more to make than to use.
  ids <- rep_len(row_ids(at), nrow(at))
  samples <- vector("list", nrow(at))
  for (rows in split(seq_along(ids), ids)) {
    draw <- new_sampler(model, take_rows(at, rows[[1L]]), start)
    samples[rows] <- lapply(rows, function(row) draw(n))
  }
  samples
}

# A function of `n` that draws one data set.
new_sampler <- function(model, at_row, start) {
  if (model$order == 0L && !is.null(start)) {
    abort_argument(start, "NULL for independent data", "start")
  }
  if (needs_nodes(model)) {
    return(range_sampler(model, at_row, start))
  }
  probabilities <- model_probabilities(model, at_row)[, 1L]
  if (!any(probabilities > 0)) {
    abort_no_mass(at_row)
  }
  if (model$order > 0L) {
    return(chain_sampler(model$space, probabilities, start))
  }
  function(n) {
    take_rows(support_points(model), sample.int(length(probabilities), n, TRUE, probabilities))
  }
}

abort_no_mass <- function(at_row) {
  abort_sanov(
    "The model gives no support point any probability at {parameter_labels(at_row)}: choose
     another {.arg at}."
  )
}

chain_sampler <- function(space, probabilities, start) {
  cells <- which(probabilities > 0)
  from <- space$graph$from[cells]
  exits <- tabulate(from, space$graph$states)
  offsets <- c(0L, cumsum(exits))
  below <- unlist(lapply(split(probabilities[cells], from), cumsum), use.names = FALSE)
  origins <- if (is.null(start)) which(exits > 0L) else start_state(start, space)
  to <- space$graph$to[cells]
  arrivals <- take_rows(space$support, cell_symbols(space)[cells])
  function(n) {
    origin <- origins[[sample.int(length(origins), 1L)]]
    path <- core_chain_path(offsets, below, to, origin, stats::runif(n))
    if (length(path) < n) {
      abort_no_exit(state_lags(utils::tail(c(origin, to[path]), 1L), space))
    }
    bind_points(c(rev(state_lags(origin, space)), list(take_rows(arrivals, path))))
  }
}

abort_no_exit <- function(lags) {
  abort_sanov(c(
    "The chain reached {.val {step_labels(lags)}}, which has no exit.",
    i = "To make it absorbing, let it follow itself with probability one."
  ))
}

start_state <- function(start, space) {
  start <- as_complete_points(start, "start")
  if (NROW(start) != space$order) {
    abort_argument(start, paste("of length", space$order, "as the chain's order is"), "start")
  }
  tuple_states(rev(locate_points(start, space$support, "start")), NROW(space$support))
}
