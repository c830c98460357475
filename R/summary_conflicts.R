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

# How far arithmetic may have moved a figure.
figure_slack <- function(figures) {
  located <- names(figures$lower) != "sd"
  values <- c(figures$lower[located], figures$upper[located])
  if (length(values) == 0L) {
    return(0)
  }
  1e-10 * (max(values) - min(values)) + 16 * .Machine$double.eps * max(abs(values))
}

clamp <- function(x, limits) {
  pmin.int(pmax.int(x, limits[[1L]]), limits[[2L]])
}

# The sorted sample as runs of ranks: the `share` of the sample in each run, and the `lower` and
# `upper` limits of its values.
rank_runs <- function(figures, limits) {
  counts <- order_counts(figures)
  ends <- sort.int(unique(c(counts$at_least, counts$at_most, 0, figures$n)))
  last <- ends[-1L]
  lower <- figures$lower[counts$name]
  upper <- figures$upper[counts$name]
  list(
    share = (last - ends[-length(ends)]) / figures$n,
    lower = vapply(last, function(rank) max(limits[1L], lower[counts$at_most < rank]), 0),
    upper = vapply(last, function(rank) min(limits[2L], upper[counts$at_least >= rank]), 0)
  )
}

# Values are least spread when each is as near as it may be to one level. The variance is convex in
# their mean, so the best mean is the free one, moved into its interval.
tightest_level <- function(runs, mean) {
  levels <- c(runs$lower, runs$upper, mean)
  levels <- sort.int(levels[is.finite(levels)])
  if (length(levels) == 0L) {
    return(0)
  }
  # Far enough out for the rarest free run to carry the mean by itself.
  margin <- (levels[length(levels)] - levels[1L]) / min(runs$share)
  levels <- c(levels[1L] - margin, levels, levels[length(levels)] + margin)
  means <- vapply(levels, run_mean, 0, runs = runs)
  free <- crossing(levels, levels - means, 0)
  crossing(levels, means, clamp(free, mean))
}

run_mean <- function(runs, level) {
  sum(runs$share * clamp(level, runs[c("lower", "upper")]))
}

run_variance <- function(runs, level) {
  sum(runs$share * (clamp(level, runs[c("lower", "upper")]) - run_mean(runs, level))^2)
}

# Where the broken line through (x, y), which never falls, reaches `target`.
crossing <- function(x, y, target) {
  after <- match(TRUE, y >= target, nomatch = 0L)
  if (after <= 1L) {
    return(x[if (after == 0L) length(x) else 1L])
  }
  x[after] - (x[after] - x[after - 1L]) * (y[after] - target) / (y[after] - y[after - 1L])
}
