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

# NULL, or a sentence.
find_conflict <- function(figures, limits) {
  if (any(figures$lower > figures$upper)) {
    return("The same figure is given twice, with different values.")
  }
  slack <- figure_slack(figures)
  runs <- rank_runs(figures, limits)
  order <- keep_figures(figures, names(order_shares))
  if (any(cummax(order$lower) > order$upper + slack)) {
    return("They are out of order.")
  }
  if (any(runs$lower > runs$upper + slack, order$lower > limits[2L] + slack,
          order$upper < limits[1L] - slack)) {
    return(if (figures$n == 1) "One observation has one value." else "That is out of range.")
  }
  reach <- c(sum(runs$share * runs$lower), sum(runs$share * runs$upper))
  mean <- figure_interval(figures, "mean")
  if (mean[1L] > reach[2L] + slack) {
    return(paste0("The mean can be at most ", signif(reach[2L], 7L), "."))
  }
  if (mean[2L] < reach[1L] - slack) {
    return(paste0("The mean must be at least ", signif(reach[1L], 7L), "."))
  }
  if (has_figure(figures, "sd")) {
    sd_conflict(figures, runs, sort(clamp(mean, reach)), slack)
  }
}

sd_conflict <- function(figures, runs, mean, slack) {
  sd <- figure_interval(figures, "sd")
  n <- figures$n
  if (n == 1) {
    return(if (sd[1L] > 0) "One observation has no spread.")
  }
  # The variance is known to within the slack times the spread, so its root is less sure near 0.
  slack <- slack * (sd[2L] + slack) * 4
  most <- most_variance(runs, mean, n) * n / (n - 1)
  if (sd[1L]^2 > most + slack) {
    return(paste0("The SD can be at most ", signif(sqrt(max(most, 0)), 7L), "."))
  }
  least <- run_variance(runs, tightest_level(runs, mean)) * n / (n - 1)
  if (sd[2L]^2 < least - slack) {
    paste0("The SD must be at least ", signif(sqrt(least), 7L), ".")
  }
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

# An upper bound: each run splits between its limits, and as the mean rises the highest runs move up
# first. This is Bhatia and Davis's inequality, run by run.
most_variance <- function(runs, mean, n) {
  # No value can stray farther than the others can make up for.
  room <- n * c(sum(runs$share * runs$upper) - mean[1L], mean[2L] - sum(runs$share * runs$lower))
  lower <- pmax.int(runs$lower, runs$upper - room[1L], na.rm = TRUE)
  upper <- pmin.int(runs$upper, runs$lower + room[2L], na.rm = TRUE)
  if (!all(is.finite(c(lower, upper)))) {
    return(Inf)
  }
  origin <- clamp(lower[[1L]], mean)
  by_gain <- order(lower + upper, decreasing = TRUE)
  lower <- lower[by_gain] - origin
  upper <- upper[by_gain] - origin
  share <- runs$share[by_gain]
  means <- sum(share * lower) + cumsum(c(0, share * pmax.int(upper - lower, 0)))
  squares <- sum(share * lower^2) + cumsum(c(0, share * (upper^2 - lower^2)))
  candidates <- clamp(clamp(c(means, (lower + upper) / 2), mean - origin), range(means))
  max(vapply(candidates, function(m) crossing(squares, means, m) - m^2, 0))
}
