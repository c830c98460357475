#' Model from a table of probabilities
#'
#' A model given by its probabilities at each parameter value: the columns of a matrix for
#' independent data, or a list of transition matrices for a chain. Each distribution is
#' renormalised. Zeros are allowed, and may differ between parameter values. Sparse matrices stay
#' sparse, so the cost of a chain follows its number of possible transitions.
#'
#' @param p For independent data, a numeric matrix with a row for each support point and a column
#'   for each parameter value. For a chain, a list of `[from, to]` transition matrices: base
#'   matrices, Matrix objects or `markovchain` objects. Matrices with names are aligned by them. A
#'   row of zeros is a state that the chain cannot leave.
#' @param parameters A named list (crossed, the first varying fastest) or a data frame, with one
#'   value for each column or matrix of `p`. The default is `theta = 1, 2, ...`.
#' @param support The values that the rows of `p` stand for, as in [model_iid()]. If the row names
#'   are these values in another order, the names decide. The default is the row names, or else
#'   `1, 2, ...`.
#' @param log `TRUE` if `p` holds logarithms, which a sparse matrix cannot.
#' @returns A model, of class `sanov_model`.
#' @seealso [model-methods].
#' @examples
#' model_table(cbind(c(heads = 0.5, tails = 0.5), c(0.9, 0.1)), list(coin = c("fair", "bent")))
#'
#' swap <- seq(0.1, 0.9, by = 0.1)
#' matrices <- lapply(swap, function(s) rbind(c(1 - s, s), c(s, 1 - s)))
#' model_table(matrices, list(swap = swap), support = c("dry", "wet"))
#' @export
model_table <- function(p, parameters = NULL, support = NULL, log = FALSE) {
  check_required(p)
  check_length(p, "p")
  check_flag(log)
  if (!is.null(support)) {
    support <- as_finite_support(support)
  }
  if (is_markovchain(p)) {
    p <- list(p)
  }
  is_chain <- is.list(p) && !is.data.frame(p)
  read <- if (is_chain) read_transition_tables(p, support, log) else read_table(p, support, log)
  source <- list(table = read$table, normalised = FALSE)
  source$graph <- read$space$graph
  source$table <- core_cell_table(source, cbind(as.double(seq_len(ncol(read$table)))))
  source$normalised <- TRUE
  parameters <- table_parameters(parameters, ncol(source$table))
  new_model("table", "Table of probabilities", read$space, parameters, source = source)
}

table_parameters <- function(parameters, count) {
  if (is.null(parameters)) {
    parameters <- new_data_frame(list(theta = seq_len(count)))
  }
  parameters <- as_parameters(parameters)
  ranges <- names(continuous_parameters(parameters))
  if (length(ranges) > 0L) {
    abort_sanov(c(
      "{.arg parameters} makes {.field {ranges}} continuous, but a table has only its own columns.",
      i = "List the value of each column, or write the density with {.fn model_iid}."
    ))
  }
  if (nrow(parameters$grid) != count) {
    abort_sanov(c(
      "{.arg parameters} has {nrow(parameters$grid)} value{?s}, but {.arg p} has {count}.",
      i = "A list is crossed. Use a data frame to give one row for each distribution."
    ))
  }
  parameters
}

as_log_weights <- function(p, log) {
  if (log) {
    check_each(p, p < Inf, "finite numbers or -Inf", "p")
    return(p + 0)
  }
  check_non_negative(p, "p")
  base::log(p)
}

table_support <- function(support, labels, size) {
  if (is.null(support)) {
    return(support_from_names(labels, size, "rownames(p)"))
  }
  if (NROW(support) != size) {
    abort_sanov(
      "{.arg support} has {NROW(support)} point{?s}, but {.arg p} has {size} row{?s}: give one
       point for each row."
    )
  }
  support
}

read_table <- function(p, support, log) {
  if (is.data.frame(p) || (is.numeric(p) && length(dim(p)) < 2L)) {
    p <- as.matrix(p)
  }
  if (!is.matrix(p) || !is.numeric(p) || length(p) == 0L) {
    abort_argument(
      p, "a numeric matrix with a column for each parameter value", "p",
      "For a chain, give a list of transition matrices, even if there is only one."
    )
  }
  support <- table_support(support, rownames(p), nrow(p))
  table <- as_log_weights(p, log)
  check_has_mass(colSums(table > -Inf))
  positions <- positions_by_name(rownames(p), support)
  if (!is.null(positions)) {
    table[positions, ] <- table
  }
  list(space = new_space(support), table = table)
}

check_has_mass <- function(positive_counts) {
  if (any(positive_counts == 0L)) {
    abort_sanov(
      "{.arg p} is zero everywhere for parameter value {which.min(positive_counts)}: drop it, or
       give it some probability."
    )
  }
}

read_transition_tables <- function(p, support, log) {
  if (length(p) == 0L) {
    abort_sanov("{.arg p} is empty: give a transition matrix for each parameter value.")
  }
  p <- lapply(p, as_transition_matrix)
  for (i in seq_along(p)) {
    check_transition_shape(p[[i]], NROW(p[[1L]]), log, paste0("p[[", i, "]]"))
  }
  labels <- Find(Negate(is.null), c(lapply(p, rownames), lapply(p, colnames)))
  support <- table_support(support, labels, nrow(p[[1L]]))
  # Where the support renames the states, the first names still align the other matrices.
  states <- if (is.null(labels) || !is.null(positions_by_name(labels, support))) support else labels
  entries <- lapply(p, read_transitions, states, log)
  counts <- vapply(entries, function(entry) length(entry$key), 0L)
  check_has_mass(counts)
  is_complete <- max(counts) == NROW(support)^2
  keys <- lapply(entries, `[[`, "key")
  keys <- if (is_complete) seq_len(max(counts)) else sort(unique(unlist(keys)))
  check_size(as.double(length(keys)) * length(p), max_table, "probabilities", "p", "Give fewer.")
  table <- matrix(-Inf, length(keys), length(p))
  for (i in seq_along(entries)) {
    key <- entries[[i]]$key
    table[if (is_complete) key else match(key, keys), i] <- entries[[i]]$log_weight
  }
  list(space = keyed_space(support, 1L, keys, any(vapply(p, is_sparse, NA))), table = table)
}

check_transition_shape <- function(p, states, log, arg) {
  if (!(is.matrix(p) || is_sparse(p)) || any(dim(p) != states)) {
    abort_argument(
      p, "a square matrix, of the same size as the others", arg,
      "For independent data, bind the distributions into one matrix with cbind()."
    )
  }
  if (log && is_sparse(p)) {
    abort_sanov(c(
      "{.arg {arg}} is sparse, so with {.code log = TRUE} its zeros would be probabilities of one.",
      i = "Give the probabilities themselves."
    ))
  }
}

read_transitions <- function(p, states, log) {
  entries <- matrix_entries(p, "p", zero = if (log) -Inf else 0)
  log_weight <- as_log_weights(entries$value, log)
  check_orientation(entries, if (log) exp(log_weight) else entries$value, nrow(p))
  from <- state_positions(rownames(p), colnames(p), states)
  to <- state_positions(colnames(p), rownames(p), states)
  key <- transition_keys(from, 0, nrow(p))[entries$row] + to[entries$column]
  list(key = key, log_weight = log_weight)
}

# Renormalising would turn a transposed matrix into another chain without a word.
check_orientation <- function(entries, weights, size) {
  sums_to_one <- function(index) {
    all(abs(sum_by(weights, index, size) - 1) < 1e-6 | tabulate(index, size) == 0L)
  }
  if (length(weights) > 0L && sums_to_one(entries$column) && !sums_to_one(entries$row)) {
    abort_sanov(c(
      "{.arg p} holds a matrix whose columns sum to one but whose rows do not.",
      i = "Matrices are {.code [from, to]}: transpose it with {.fn t}."
    ))
  }
}

# A matrix that names only its rows, or only its columns, lists both in that order.
state_positions <- function(labels, other_labels, states) {
  if (is.null(labels)) {
    labels <- other_labels
  }
  if (is.null(labels)) {
    return(seq_len(NROW(states)))
  }
  positions <- positions_by_name(labels, states)
  if (is.null(positions)) {
    abort_sanov(c(
      "{.arg p} names the states {format_values(labels)}, and elsewhere {format_values(states)}.",
      i = "Give every matrix's rows and columns the same names, in any order."
    ))
  }
  positions
}

table_columns <- function(model, at) {
  if (length(at) == 0L) {
    return(rep(1L, nrow(at)))
  }
  columns <- match_points(at, model$grid, "at")
  if (anyNA(columns)) {
    abort_sanov(c(
      "The table has no entry for {parameter_labels(take_rows(at, which(is.na(columns))[[1]]))}.",
      i = "Choose among the values that {.code as.data.frame(model)} lists."
    ))
  }
  columns
}
