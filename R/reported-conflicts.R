# Whether any sample has a summary's figures. The tests are necessary conditions, so a real sample
# always passes. `limits` are the ends of the model's support.

check_possible <- function(figures, limits = c(-Inf, Inf)) {
  if (is.null(find_conflict(figures, limits))) {
    return(invisible())
  }
  # What is left after dropping every figure that can be spared is the conflict itself.
  for (name in names(figures$lower)) {
    fewer <- keep_figures(figures, setdiff(names(figures$lower), name))
    if (!is.null(find_conflict(fewer, limits))) {
      figures <- fewer
    }
  }
  where <- if (any(is.finite(limits))) " on the model's support, {limits[1]} to {limits[2]},"
  abort_sanov(c(
    paste0(
      "No sample of {.arg n} = {format_count(figures$n)}", where,
      " has {.code {describe_figures(figures)}}."
    ),
    x = "{find_conflict(figures, limits)}",
    i = "Check the figures and their units. If they were rounded, give {.arg digits}."
  ))
}

describe_figures <- function(figures) {
  text <- paste(names(figures$lower), "=", signif(figures$lower, 12L))
  ifelse(figures$lower == figures$upper, text, paste(text, "to", signif(figures$upper, 12L)))
}

# NULL, or a sentence. They are in the order of the core's Conflict::Kind.
find_conflict <- function(figures, limits) {
  range <- figure_interval(figures, "max")[[2L]] - figure_interval(figures, "min")[[1L]]
  if (figure_interval(figures, "iqr")[[1L]] > min(range, limits[[2L]] - limits[[1L]])) {
    return("The IQR cannot be wider than the range.")
  }
  conflict <- core_summary_conflict(figures, limits[[1L]], limits[[2L]])
  if (is.null(conflict)) {
    return(NULL)
  }
  bound <- signif(conflict[[2L]], 7L)
  switch(conflict[[1L]],
    "The same figure is given twice, with different values.",
    "They are out of order.",
    "One observation has one value.",
    "That is out of range.",
    paste0("The mean can be at most ", bound, "."),
    paste0("The mean must be at least ", bound, "."),
    "One observation has no spread.",
    paste0("The SD can be at most ", bound, "."),
    paste0("The SD must be at least ", bound, ".")
  )
}
