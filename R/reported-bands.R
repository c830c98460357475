# Counts by band, for one sample or for a row of groups.

banded_counts <- function(counts, statistic, cumulative, mean, design_effect) {
  if (is.data.frame(counts)) {
    is_number <- vapply(counts, is.numeric, NA)
    check_each(
      names(counts), is_number, "only columns of counts", "counts", "Make labels row names."
    )
    counts[] <- lapply(counts, decode_variable)
    counts <- as.matrix(counts)
  }
  if (length(dim(counts)) > 2L) {
    abort_argument(counts, "a vector, or a matrix with a row for each group", "counts")
  }
  is_groups <- NCOL(counts) > 1L
  size <- if (is_groups) nrow(counts) else 1L
  mean <- as_row_numbers(mean, "mean", size)
  check_each(mean, !is.infinite(mean), "finite numbers or NA", "mean")
  design_effect <- as_row_numbers(design_effect, "design_effect", size)
  check_each(
    design_effect, design_effect > 0 & design_effect < Inf, "positive numbers", "design_effect"
  )
  if (all(design_effect == 1)) check_counts(counts) else check_non_negative(counts)
  labels <- if (is_groups) colnames(counts) else count_names(counts)
  bands <- counts_in_bands(matrix(as.double(counts), size), labels, statistic, cumulative)
  one <- function(i) {
    sketch <- with_known_mean(counts_sketch(bands$statistic, bands$counts[i, ]), mean[[i]])
    with_design_effect(sketch, design_effect[[i]])
  }
  if (!is_groups) {
    return(one(1L))
  }
  groups <- rownames(counts)
  i <- 0L
  sketches <- with_study(lapply(seq_len(size), function(row) one(i <<- row)), i, groups[i])
  keys <- new_data_frame(list(group = if (is.null(groups)) seq_len(size) else groups))
  if (isTRUE(nzchar(names(dimnames(counts))[1L]))) names(keys) <- names(dimnames(counts))[[1L]]
  new_table(stats::setNames(sketches, groups), keys)
}

# From a column of `counts` for each of the `labels` to one for each band. The labels may settle
# which side of the `statistic`'s breaks is closed.
counts_in_bands <- function(counts, labels, statistic, cumulative) {
  part <- statistic$parts[[1L]]
  size <- part_size(part)
  ends <- parse_numbers(sub("^\\s*(le\\s*=?|<=|\u2264)\\s*", "", gsub("\"", "", labels)))
  if (length(labels) == size && setequal(ends, held_ends(part, cumulative))) {
    counts <- counts[, order(ends), drop = FALSE]
  } else if (!is.null(labels)) {
    is_named <- !is.na(labels)
    check_unnamed_count(sum(counts[, !is_named]))
    matched <- match_bands(labels[is_named], part, "counts")
    statistic$parts[[1L]] <- matched$part
    counts <- counts[, is_named, drop = FALSE] %*% outer(matched$band, seq_len(size), `==`)
  } else if (ncol(counts) != size) {
    abort_sanov(c(
      "{.arg counts} must have one count for each of the {size} bands, not {ncol(counts)}.",
      i = "There is one break more than there are bands; the outer ones may be infinite."
    ))
  }
  if (cumulative) {
    counts <- counts - cbind(0, counts[, -size, drop = FALSE])
    if (any(counts < 0)) {
      abort_sanov(c(
        "Cumulative {.arg counts} cannot fall, but do at the band
         {bin_names(part)[[col(counts)[counts < 0][[1]]]]}.",
        i = "If each band has its own count, leave out {.arg cumulative}."
      ))
    }
  }
  list(counts = counts, statistic = statistic)
}

# A band may be named by the end that it holds: as a value, that would lie in the same band.
held_ends <- function(part, cumulative) {
  if (cumulative || isTRUE(part$right)) {
    part$breaks[-1L]
  } else if (isFALSE(part$right)) {
    utils::head(part$breaks, -1L)
  }
}

check_unnamed_count <- function(count) {
  if (count > 0) {
    abort_sanov(c(
      "{.arg counts} has {format_count(count)} under the name {.code NA}.",
      i = "If those values are missing, leave that count out.",
      i = "{.fn cut} also gives {.code NA} to values outside its breaks: those need a band."
    ))
  }
}

with_known_mean <- function(sketch, mean) {
  if (is.na(mean) || nobs(sketch) == 0) {
    return(sketch)
  }
  breaks <- sketch$statistic$parts[[1L]]$breaks
  shares <- sketch$facts[[1L]]$lower
  held <- which(shares > 0)
  limits <- c(sum(shares[held] * breaks[held]), sum(shares[held] * breaks[held + 1L]))
  if (mean < limits[[1L]] || mean > limits[[2L]]) {
    abort_sanov(c(
      "{.arg mean} is {mean}, but these counts have a mean from {signif(limits[[1]], 7)} to
       {signif(limits[[2]], 7)}.",
      i = "Check that it has the units of {.arg breaks}."
    ))
  }
  known <- reported(statistic_moments(1), 1, mean)
  known$n <- known$squares <- sketch$n
  c(sketch, known)
}

with_design_effect <- function(sketch, design_effect) {
  check_number(design_effect, above = 0)
  sketch$n <- sketch$squares <- sketch$n / design_effect
  sketch
}
