#' Sketch from reported means
#'
#' For when the data are gone and only the means of a statistic, or bounds on them, are known.
#' The likelihood of bounds is the probability that a sample's means satisfy them.
#'
#' @param statistic A statistic.
#' @param n A whole number: how many observations or, for a chain, transitions there were.
#' @param value Numbers: the mean of each component, in the statistic's order or by name. `NA`
#'   leaves a component to its bounds, and `NULL` leaves them all. For [statistic_moments()] these
#'   are the means of plain powers. The names of shares must match their bins, as in
#'   [reported_counts()], or their points.
#' @param lower,upper Numbers: bounds on the means, one for all components or one for each.
#' @param ends For a chain, what is known of where its sequences start and finish:
#'   * `NULL`: nothing.
#'   * `list(starts =, finishes =)`: the first and the last state of each sequence. Above order 1
#'     each is a matrix with a row for each sequence and a column for each lag, latest first.
#'     For several sequences, add `steps`: the number of transitions in each, or one number for all.
#'     The starts and finishes are then taken in pairs, which says much more of short sequences.
#'   * `(starts - finishes) / n` for each state, named or in the order of the model's states.
#'   * `0`: starts and finishes cancel, as the paper's Theorem 4 assumes.
#' @param sequences A whole number: how many sequences there were, if their ends are unknown.
#' @returns A sketch, of class `sanov_sketch`.
#' @seealso [reported_counts()] for counts, and [sketch()] for data.
#' @examples
#' reported(statistic_moments(1), n = 40, value = 4.5)
#' reported(statistic_moments(2), n = 40, value = c(4.5, NA), upper = c(Inf, 25))
#'
#' changed <- statistic(function(from, to) from != to, order = 1)
#' reported(changed, n = 200, value = 0.2, ends = list(starts = "dry", finishes = "dry"))
#' reported(changed, n = 200, lower = 0.15, upper = 0.25, sequences = 10)
#' @export
reported <- function(statistic, n, value = NULL, lower = -Inf, upper = Inf, ends = NULL,
                     sequences = 1) {
  check_statistic(statistic)
  check_number(n, min = 1, max = 2^53, whole = TRUE)
  if (is.null(value) && missing(lower) && missing(upper)) {
    abort_sanov("Nothing is reported: give {.arg value}, {.arg lower} or {.arg upper}.")
  }
  given <- list(value = value, lower = lower, upper = upper)
  Map(check_length, given, names(given))
  shares <- match_share_names(given, statistic)
  given <- shares$given
  statistic <- shares$statistic
  sizes <- reported_sizes(statistic, max(lengths(given)))
  check_components(sum(sizes[vapply(statistic$parts, `[[`, "", "kind") == "function"]), "value")
  owner <- rep.int(seq_along(sizes), sizes)
  names <- reported_names(statistic, given, owner)
  given <- Map(arrange_by_name, given, list(names), c(NA, -Inf, Inf), names(given))
  bounds <- resolve_bounds(given$value, given$lower, given$upper, length(owner))
  facts <- lapply(seq_along(sizes), function(i) {
    reported_fact(statistic$parts[[i]], select_bounds(bounds, owner == i), names[owner == i])
  })
  new_sketch(statistic, n, facts, as_ends(ends, sequences, n, statistic$order))
}

# The name of a share says what was counted, so it is never only the user's own label. Returns the
# `statistic`, and `given` with the labels of bands replaced by the names of its bins.
match_share_names <- function(given, statistic) {
  kinds <- vapply(statistic$parts, `[[`, "", "kind")
  is_share <- kinds %in% c("bins", "type")
  labels <- unique(unlist(lapply(given, names), use.names = FALSE))
  if (any(is_share) && !all(is_share) && length(labels) > 0L) {
    labels <- labels[gives_interval(labels)]
  }
  if (!any(is_share) || length(labels) == 0L) {
    return(list(given = given, statistic = statistic))
  }
  arg <- Find(function(arg) labels[[1L]] %in% names(given[[arg]]), names(given))
  own <- labels
  if (identical(kinds[is_share], "bins")) {
    matched <- match_bands(labels, statistic$parts[[which(is_share)]], arg)
    statistic$parts[[which(is_share)]] <- matched$part
    own <- bin_names(matched$part)[matched$band]
  }
  known <- unlist(lapply(statistic$parts[is_share], part_names))
  advice <- paste0("Use ", format_values(known), ", or no names.")
  check_each(labels, own %in% known, "the names of shares", paste0("names(", arg, ")"), advice)
  given <- lapply(given, function(x) {
    is_label <- names(x) %in% labels
    if (any(is_label)) {
      names(x)[is_label] <- own[match(names(x)[is_label], labels)]
    }
    x
  })
  list(given = given, statistic = statistic)
}

# How many of the `total` reported numbers belong to each part. A function's share is what is left;
# it is checked once the function meets a support.
reported_sizes <- function(statistic, total) {
  sizes <- vapply(statistic$parts, function(part) c(part_size(part), NA_integer_)[[1L]], 0L)
  open <- which(is.na(sizes))
  left <- total - sum(sizes, na.rm = TRUE)
  if (length(open) == 1L || left <= length(open)) {
    sizes[open] <- max(1L, left - length(open) + 1L)
  } else if (length(open) > 1L) {
    sizes[open] <- vapply(statistic$parts[open], probe_size, 0L, statistic)
  }
  sizes
}

probe_size <- function(part, statistic) {
  space <- statistic_space(statistic)
  steps <- cell_steps(if (is.null(space)) complete_space(c(1, 2), statistic$order) else space)
  values <- tryCatch(suppressWarnings(function_values(part, steps)), sanov_error = function(e) NULL)
  if (!is.matrix(values)) {
    abort_sanov(c(
      "{.arg statistic} has several functions, and it is unclear which numbers belong to which.",
      i = "Report each on its own, and join them with {.code c(reported(), reported())}."
    ))
  }
  ncol(values)
}

# Built-in components have their own names. A function's take those of the reported numbers.
reported_names <- function(statistic, given, owner) {
  given_names <- lapply(given, names)
  if (all(lengths(given_names) == 0L)) {
    return(NULL)
  }
  own <- lapply(statistic$parts, part_names)
  is_built_in <- owner %in% which(lengths(own) > 0L)
  names <- character(length(owner))
  names[is_built_in] <- unlist(own)
  full <- Find(function(names) length(names) == length(owner), given_names)
  others <- full[!full %in% names[is_built_in]]
  if (!is.null(full)) {
    names[!is_built_in] <- if (length(others) == sum(!is_built_in)) others else full[!is_built_in]
  }
  names
}

arrange_by_name <- function(x, names, fill, arg) {
  positions <- if (is.atomic(x)) match_component_names(names(x), names, arg)
  if (is.null(positions)) x else replace(rep(fill, length(names)), positions, x)
}

reported_fact <- function(part, fact, names) {
  if (part$kind == "function" && any(names != "")) {
    fact$name <- names
  } else if (part$kind == "moments" && is_exact(fact) && is_prefix(part$powers)) {
    fact <- recentre(fact, fact$lower[[1L]])
  } else if (part$kind %in% c("bins", "type")) {
    fact <- check_shares(fact, is.null(part$keep))
  }
  fact
}

check_shares <- function(fact, is_whole) {
  advice <- "For counts, use reported_counts()."
  check_each(fact$lower, fact$lower <= 1, "shares from 0 to 1", "value", advice)
  check_each(fact$upper, fact$upper >= 0, "shares from 0 to 1", "value", advice)
  if (!is_whole || !is_exact(fact)) {
    return(fact)
  }
  if (abs(sum(fact$lower) - 1) > 1e-8) {
    abort_sanov(c(
      "The shares in {.arg value} sum to {sum(fact$lower)}, not to 1.",
      i = "If they were rounded, give {.arg lower} and {.arg upper}, or divide them by their sum."
    ))
  }
  exact_fact(fact$lower / sum(fact$lower))
}
