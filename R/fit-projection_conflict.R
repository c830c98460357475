# Which constraints make a projection infeasible: an irreducible infeasible subset of them.

explain_infeasible <- function(source, constraints) {
  is_infeasible <- function(kept) {
    constraints$h <- constraints$h[, kept, drop = FALSE]
    constraints[c("lower", "upper")] <- lapply(constraints[c("lower", "upper")], `[`, kept)
    status <- core_project(source, constraints, sanov_control()$tolerance)$status
    identical(status_names[status], "infeasible")
  }
  bounded <- which(constraints$lower > -Inf | constraints$upper < Inf)
  conflict <- sort(irreducible_subset(bounded, integer(), is_infeasible))
  names(conflict) <- colnames(constraints$h)[conflict]
  list(conflict = conflict, reason = describe_conflict(conflict, source, constraints))
}

# The members of `candidates` that are needed to make `kept` infeasible, given that all of them do.
# Halving finds a few among many in a few solves (Junker's QuickXplain).
irreducible_subset <- function(candidates, kept, is_infeasible, is_new = TRUE) {
  if (is_new && is_infeasible(kept)) {
    return(integer())
  }
  if (length(candidates) <= 1L) {
    return(candidates)
  }
  first <- utils::head(candidates, length(candidates) %/% 2L)
  later <- irreducible_subset(setdiff(candidates, first), c(kept, first), is_infeasible)
  c(irreducible_subset(first, c(kept, later), is_infeasible, length(later) > 0L), later)
}

describe_conflict <- function(conflict, source, constraints) {
  is_chain <- !is.null(constraints$ends)
  subject <- if (is_chain) "No flow on the transitions of `p`" else "No distribution"
  if (length(conflict) == 0L) {
    return(paste(subject, "has these `ends`, whatever the means."))
  }
  names <- rlang::names2(conflict)
  labels <- ifelse(nzchar(names), paste0("`", names, "`"), paste("component", conflict))
  demands <- mapply(describe_demand, constraints$lower[conflict], constraints$upper[conflict])
  reach <- if (!is_chain && length(conflict) == 1L) {
    values <- point_labels(range(constraints$h[source$table > -Inf, conflict]))
    paste0(": where `p` is positive, it runs from ", values[[1L]], " to ", values[[2L]])
  }
  paste0(
    subject, if (is_chain) ", with these `ends`,", " gives ",
    paste(labels, demands, collapse = " and "), reach, "."
  )
}

describe_demand <- function(lower, upper) {
  ends <- point_labels(c(lower, upper))
  if (lower == upper) {
    paste("a mean of", ends[[1L]])
  } else if (upper == Inf) {
    paste("a mean of at least", ends[[1L]])
  } else if (lower == -Inf) {
    paste("a mean of at most", ends[[2L]])
  } else {
    paste("a mean from", ends[[1L]], "to", ends[[2L]])
  }
}
