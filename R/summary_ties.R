# A continuous model gives no two observations the same value. Figures that say otherwise were
# rounded, and taking them as exact would make the model as narrow as it can be.

check_no_ties <- function(sketch, model) {
  ties <- if (model$order == 0L && is_dense(support_points(model))) {
    tied_figures(summary_figures(sketch))
  }
  if (!is.null(ties)) {
    abort_sanov(c(
      "Only a sample with equal observations has {.code {describe_figures(ties)}}, but {.arg model}
       is continuous.",
      i = "If the data were rounded, give {.arg digits} in {.fn reported_summary}: 0 for whole
           numbers, 1 for one decimal place.",
      i = "If they are counts or scores, use a model of those."
    ))
  }
}

# Figures that show two observations to be exactly equal, or NULL.
tied_figures <- function(figures) {
  if (figures$n == 1) {
    return(NULL)
  }
  if (figure_interval(figures, "sd")[[2L]] == 0) {
    return(keep_figures(figures, "sd"))
  }
  ordered <- intersect(names(order_shares), names(figures$lower))
  pairs <- c(
    if (length(ordered) > 1L) utils::combn(ordered, 2L, simplify = FALSE),
    list(c("min", "mean"), c("mean", "max"))
  )
  tied <- Find(function(pair) are_tied(figures, pair[[1L]], pair[[2L]]), pairs)
  if (!is.null(tied)) keep_figures(figures, tied)
}

# In a tiny sample, one observation may be both figures: of three values, the least is also the
# lower quartile by some rules.
are_tied <- function(figures, lesser, greater) {
  if (figure_interval(figures, greater)[[2L]] > figure_interval(figures, lesser)[[1L]]) {
    return(FALSE)
  }
  "mean" %in% c(lesser, greater) ||
    !any(possible_ranks(lesser, figures) %in% possible_ranks(greater, figures))
}
