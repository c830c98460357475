# A continuous model gives no two observations the same value. Figures that say otherwise were
# rounded, and taking them as exact would make the model as narrow as it can be.

check_no_ties <- function(sketch, model) {
  space <- .subset2(model, "space")
  ties <- if (space$order == 0L && is_dense(space$support)) {
    core_summary_ties(summary_figures(sketch))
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
