#' A free transition matrix
#'
#' A Markov chain in which every allowed transition has a probability of its own, named as in
#' `"dry->wet"`. The rows of the matrix have independent Dirichlet priors. See [transition-fits] for
#' what a fit gives: the matrix with intervals, stationary shares, absorption probabilities,
#' forecasts and a heat map.
#'
#' @section How it is fitted:
#' | Data | Posterior |
#' |---|---|
#' | Sequences, [statistic_type()] or [reported_counts()] | Dirichlet, in closed form |
#' | [reported_shares()] | Sampled: see there |
#' | Any other sketch | Sampled by Hamiltonian Monte Carlo |
#'
#' A list may mix these. The closed form takes up to 5,000 states, and sampling up to 400 free
#' probabilities. Four chains run until every probability has an R-hat of at most 1.01 and an
#' effective sample size of at least 400; if they never do, the fit is an error. Use [set.seed()] to
#' repeat a sampled fit. A few means leave the matrix free along a thin, curved ridge, often with
#' several modes, so such a sketch is sampled with parallel tempering.
#'
#' @section Other functions:
#' [simulate()][simulate.sanov_model], [predict()][model-methods], [plot()][autoplot.sanov_model]
#' and [divergence()] take as `at` a `[from, to]` matrix, or probabilities that are named as the
#' parameters are. The default is the prior mean.
#'
#' @param states A vector of distinct labels or numbers, in the order in which to show them. `NULL`
#'   takes the names of `allowed` or `concentration` or, failing those, the states that occur in the
#'   data. A fit keeps the states that it found.
#' @param allowed `NULL` if any state may follow any other, or a `[from, to]` matrix (dense or
#'   sparse) that is `TRUE` or 1 where a transition is possible. An absorbing state allows only
#'   itself. Names are matched to `states`.
#' @param concentration A positive number, or a `[from, to]` matrix of them: how many times the
#'   prior counts each allowed transition. 1 is uniform and 0.5 is Jeffreys's prior. With many
#'   states and few data, `1 / length(states)` keeps the prior from outweighing them.
#' @returns A model, of class `sanov_model`.
#' @seealso [model_markov()] for a chain with a few parameters.
#' @examples
#' weather <- c("dry", "dry", "wet", "dry", "dry", "dry", "wet", "wet", "dry", "dry")
#' fit <- sanov(model_transitions(), weather)
#' summary(fit, derive = "stationary")
#'
#' # A row for each loan; repaid and lost are absorbing
#' states <- c("current", "late", "repaid", "lost")
#' allowed <- rbind(c(1, 1, 1, 0), c(1, 1, 1, 1), c(0, 0, 1, 0), c(0, 0, 0, 1))
#' loans <- rbind(
#'   c("current", "current", "late", "lost"),
#'   c("current", "late", "current", "repaid"),
#'   c("current", "repaid", NA, NA)
#' )
#' fit <- sanov(model_transitions(states, allowed), loans, wide = TRUE)
#' summary(fit, derive = "absorption")
#' plot(fit)
#' @export
model_transitions <- function(states = NULL, allowed = NULL, concentration = 1) {
  if (is.null(dim(concentration))) {
    check_number(concentration, above = 0)
  }
  matrices <- Filter(function(x) length(dim(x)) == 2L, list(allowed, concentration))
  if (is.null(states) && length(matrices) > 0L) {
    labels <- Find(Negate(is.null), do.call(c, lapply(matrices, dimnames)))
    states <- support_from_names(labels, nrow(matrices[[1L]]), "states")
  }
  if (is.null(states) && is.null(allowed)) {
    return(new_free_matrix(new_space(NULL, 1L), as.double(concentration)))
  }
  space <- allowed_space(states, allowed)
  if (any(grepl("->", space$support, fixed = TRUE))) {
    check_distinct(transition_names(space), "paste0(from, \"->\", to)")
  }
  new_free_matrix(space, cell_concentrations(concentration, space))
}

# Its `concentration` has an element for each cell, or is one number while its support is still
# NULL. There may be a million parameters, so they are not listed in a grid.
new_free_matrix <- function(space, concentration) {
  parameters <- list(grid = new_data_frame(list(), 1L), fixed = list())
  new_model("transitions", "Free transition matrix", space, parameters,
            concentration = concentration)
}

is_free_matrix <- function(model) {
  .subset2(model, "kind") == "transitions"
}

allowed_space <- function(states, allowed) {
  if (!is.null(allowed) && length(dim(allowed)) != 2L) {
    abort_argument(allowed, "NULL or a [from, to] matrix", "allowed")
  }
  if (!is.atomic(states) || NCOL(states) > 1L) {
    abort_argument(states, "a vector of labels or numbers", "states")
  }
  states <- as_finite_support(states, "states")
  if (is.null(allowed)) {
    return(complete_space(states, 1L, "states", "Give `allowed` as a sparse matrix."))
  }
  allowed <- as_transition_matrix(allowed)
  entries <- state_entries(if (is.logical(allowed)) allowed + 0 else allowed, states, "allowed")
  check_each(entries$value, entries$value == 1, "TRUE and FALSE, or 1 and 0", "allowed")
  space <- keyed_space(states, 1L, sort(entries$key), is_sparse(allowed))
  stuck <- states[tabulate(space$graph$from, length(states)) == 0L]
  if (length(stuck) > 0L) {
    abort_sanov(c(
      "{.arg allowed} lets nothing follow {format_values(stuck)}.",
      i = "To make a state absorbing, let it follow itself."
    ))
  }
  space
}

# The `key` (see cell_keys()) and the `value` of each entry of a matrix that is not zero.
state_entries <- function(x, states, arg) {
  x <- as_transition_matrix(x)
  size <- length(states)
  if (!identical(as.integer(dim(x)), c(size, size))) {
    abort_argument(x, paste("a", size, "by", size, "matrix, [from, to]"), arg)
  }
  entries <- matrix_entries(x, arg)
  places <- lapply(list(dimnames(x), rev(dimnames(x))), function(sides) {
    labels <- Find(Negate(is.null), sides)
    found <- if (is.null(labels)) seq_len(size) else positions_by_name(labels, states)
    if (is.null(found)) {
      abort_sanov(c(
        "{.arg {arg}} names {format_values(labels)}, but the states are {format_values(states)}.",
        i = "Give its rows and columns the names of the states, in any order, or no names."
      ))
    }
    found
  })
  keys <- transition_keys(places[[1L]][entries$row], places[[2L]][entries$column], size)
  list(key = keys, value = entries$value)
}

cell_concentrations <- function(concentration, space) {
  if (is.null(dim(concentration))) {
    return(rep(as.double(concentration), cell_count(space)))
  }
  entries <- state_entries(concentration, space$support, "concentration")
  values <- entries$value[match(cell_keys(space), entries$key)]
  values[is.na(values)] <- 0
  check_each(
    values, values > 0 & values < Inf, "a positive number for each allowed transition",
    "concentration", "To rule a transition out, use `allowed`."
  )
  values
}

transition_names <- function(space) {
  labels <- point_labels(space$support)
  paste0(labels[space$graph$from], "->", labels[space$graph$to])
}

# For each cell, the total of its row.
row_totals <- function(values, space) {
  sum_by(values, space$graph$from, space$graph$states)[space$graph$from]
}

check_has_states <- function(model) {
  if (is.null(support_points(model))) {
    abort_sanov(c(
      "The model's {.arg states} are not known yet.",
      i = "Give them to {.fn model_transitions}."
    ))
  }
}

check_not_free_matrix <- function(model) {
  if (is_free_matrix(model)) {
    abort_sanov(c(
      "This needs a model with a few parameters, not a free transition matrix.",
      i = "Describe the chain with {.fn model_markov} or {.fn model_table}."
    ))
  }
}

# As resolve_at(): a data frame with a column for each cell.
resolve_matrices <- function(model, at, arg) {
  check_has_states(model)
  space <- model$space
  names <- transition_names(space)
  if (is.null(at)) {
    at <- rlang::set_names(dirichlet_means(model$concentration, space), names)
  } else if (!is.data.frame(at) && (isS4(at) || is.matrix(at))) {
    entries <- state_entries(at, space$support, arg)
    cells <- match(entries$key, cell_keys(space))
    check_each(entries$value, !is.na(cells), "zero for each transition that is not allowed", arg)
    at <- rlang::set_names(sum_by(entries$value, cells, length(names)), names)
  }
  if (!all(names %in% names(at))) {
    expected <- paste("a [from, to] matrix, or probabilities named", format_values(names, 3L))
    abort_argument(at, expected, arg)
  }
  at <- as.list(at)[names]
  values <- unlist(at, use.names = FALSE)
  check_non_negative(values, arg)
  check_each(lengths(at), lengths(at) == length(at[[1L]]), "vectors of one length", arg)
  totals <- rowsum(matrix(as.double(values), length(names), byrow = TRUE), space$graph$from)
  check_each(
    totals, abs(totals - 1) < 1e-6, "rows that sum to one", arg, "Matrices are [from, to]."
  )
  new_data_frame(lapply(at, as.double))
}

describe_free_matrix <- function(model) {
  space <- model$space
  has_states <- !is.null(space$support)
  c(
    paste0("<sanov model> ", model$name),
    paste("States:", if (has_states) describe_support(space$support) else "those of the data"),
    if (has_states) paste("Allowed transitions:", format_count(cell_count(space))),
    describe_dirichlet(model)
  )
}

describe_dirichlet <- function(model) {
  limits <- unique(short_labels(range(model$concentration)))
  paste("Prior: Dirichlet in each row, concentration", paste(limits, collapse = " to "))
}

dirichlet_means <- function(concentration, space) {
  concentration / row_totals(concentration, space)
}
