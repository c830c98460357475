# The note on a finite chain whose likelihood is that of long sequences, though they may be short.

# Below this many transitions times cells, the core can always follow a chain's paths.
always_followed <- 1e6

path_note <- function(fit) {
  if (fit$model$order == 0L || needs_nodes(fit$model) || fit$correction == "none") {
    return(NULL)
  }
  reasons <- unlist(lapply(fit$data[are_sketches(fit$data)], why_paths_unused, fit))
  if (length(reasons) > 0L) {
    paste(
      reasons[[1L]], "So the likelihood is that of long sequences which mix well. For others the",
      "posterior is only approximate."
    )
  }
}

why_paths_unused <- function(sketch, fit) {
  ends <- with_lone_path(usable_ends(sketch$ends), nobs(sketch))
  is_small <- !is.null(ends$paths) & nobs(sketch) * cell_count(fit$model$space) < always_followed
  if (any(is.null(ends$starts), !is.null(ends$forget), is_small, sketch$gaps > 0)) {
    return(NULL)
  }
  term <- sample_term(sketch, fit$model)
  if (!is.null(term$share)) {
    return(NULL)
  }
  if (is.null(ends$paths)) {
    return("The sketch does not know each sequence's start, finish and number of steps together.")
  }
  at <- take_rows(fit$grid, which.max(fit$posterior))
  if (evaluate_term(term, fit$model, at)$doubtful > 0) {
    "The chain mixes slowly, but has too many states and steps for its paths to be followed."
  }
}
