#' Effect sizes for a meta-analysis
#'
#' Takes a table of arms, whatever each reported, to the contrasts that `metafor::rma()` and
#' `metafor::forest()` take. Each arm's mean and SD are estimated by [sanov_each()].
#'
#' A variance comes from the arms' standard errors by the delta method, so it includes what their
#' summaries left unknown. That of `"SMD"` takes an arm's mean and SD to be independent. Contrasts
#' that share a reference arm are correlated, which `metafor::vcalc()` can allow for. For a
#' meta-analysis in one stage, see [formulas].
#'
#' @inheritParams sanov_each
#' @param data A [table of sketches][sketch_keys] with a group for each arm of each study, or a data
#'   frame that [reported_summary()] makes one of.
#' @param study,arm Strings naming the keys that tell the studies and their arms apart.
#' @param reference The value of `arm` that the others are compared with. The default is a factor's
#'   first level, or else the first in sorted order.
#' @param measure A string: `"MD"` for the difference of the means, `"ROM"` for the log of their
#'   ratio, or `"SMD"` for Hedges's g.
#' @returns A data frame with a row for each arm other than the reference: its `study`, `arm` and
#'   other keys, the sizes `n` and `n_reference`, the effect `yi`, its variance `vi`, and the arms'
#'   `note`. An effect that cannot be estimated is `NA`, with the reason as its note.
#' @examples
#' arms <- reported_summary(data.frame(
#'   study = c("A", "A", "B", "B"), arm = c("control", "treated"), n = c(40, 41, 25, 24),
#'   mean = c(12.3, 10.1, NA, NA), sd = c(9.1, 7.7, NA, NA),
#'   q1 = c(NA, NA, 7, 5.5), median = c(NA, NA, 11, 8.4), q3 = c(NA, NA, 17, 13)
#' ))
#' sanov_effects(model_average(), arms, measure = "ROM")
#' @export
sanov_effects <- function(model, data, study = "study", arm = "arm", reference = NULL,
                          measure = "MD", control = sanov_control()) {
  check_sweep_arguments(model, data, control)
  check_choice(measure, c("MD", "ROM", "SMD"))
  data <- if (is.data.frame(data)) reported_summary(data) else data
  check_class(data, "sanov_table", "a table of arms", "data", "Make one with reported_summary().")
  keys <- sketch_keys(data)
  check_choice(study, names(keys))
  check_choice(arm, setdiff(names(keys), study))
  pairs <- arm_pairs(keys[[study]], keys[[arm]], reference)
  quantities <- c("mean", if (measure == "SMD") "sd")
  each <- sanov_each(model, unname(as.list(data)), control = control, derive = quantities)
  arm_of <- function(rows) {
    lapply(
      rlang::set_names(quantities), function(term) take_rows(each, which(each$term == term)[rows])
    )
  }
  treated <- arm_of(pairs$row)
  other <- arm_of(pairs$reference)
  effect <- without_unbounded(contrast(treated, other, measure))
  note <- append_notes(treated$mean$note, ifelse(is.na(other$mean$note), "", other$mean$note))
  note <- append_notes(
    note, ifelse(is.na(pairs$reference), "The study has no reference arm.", effect$note)
  )
  keys <- take_rows(keys, pairs$row)
  labels <- list(study = keys[[study]], arm = keys[[arm]])
  columns <- with_keys(keys[setdiff(names(keys), c(study, arm))], c(labels, list(
    n = treated$mean$n, n_reference = other$mean$n,
    yi = structure(effect$yi, measure = measure, slab = effect_labels(labels)), vi = effect$vi,
    note = note
  )))
  columns[union(names(labels), names(columns))]
}

# metafor labels a forest plot with these.
effect_labels <- function(labels) {
  if (anyDuplicated(labels$study)) key_labels(labels) else as.character(labels$study)
}

# Each `row` that is not of the reference arm, and that of its study's `reference`.
arm_pairs <- function(study, arm, reference) {
  check_each(study, !is.na(study), "a label for every arm", "study")
  check_each(as.character(arm), !is.na(arm), "a label for every arm", "arm")
  arms <- as.character(key_groups(new_data_frame(list(arm = arm)))$keys$arm)
  reference <- if (is.null(reference)) arms[[1L]] else as.character(reference)
  check_choice(reference, arms)
  repeated <- which(duplicated(new_data_frame(list(study, arm))))
  if (length(repeated) > 0L) {
    abort_sanov(c(
      "Study {.val {as.character(study[repeated[[1]]])}} has the arm
       {.val {as.character(arm[repeated[[1]]])}} more than once.",
      i = "Pick one outcome or time with {.fn subset}."
    ))
  }
  is_reference <- as.character(arm) == reference
  if (all(is_reference)) {
    abort_sanov("Every group is of the arm {.val {reference}}, so there is nothing to compare.")
  }
  # A study that has only its reference arm has no contrast.
  row <- which(!is_reference)
  list(row = row, reference = which(is_reference)[match(study[row], study[is_reference])])
}

# metafor leaves out an NA, but fails on an infinite variance.
without_unbounded <- function(effect) {
  is_unbounded <- is.infinite(effect$yi) | is.infinite(effect$vi) | is.nan(effect$vi)
  note <- "An arm's tail may be so heavy that its mean or SD is infinite. Choose a lighter family."
  list(
    yi = replace(effect$yi, is_unbounded, NA), vi = replace(effect$vi, is_unbounded, NA),
    note = ifelse(is_unbounded, note, effect$note)
  )
}

contrast <- function(treated, other, measure) {
  a <- treated$mean
  b <- other$mean
  if (measure == "ROM") {
    is_positive <- a$conf.low > 0 & b$conf.low > 0
    ratio <- ifelse(is_positive, a$yi / b$yi, NA)
    note <- ifelse(is_positive %in% FALSE, "A ratio needs means that are surely positive.", "")
    return(list(yi = log(ratio), vi = a$vi / a$yi^2 + b$vi / b$yi^2 + 0 * ratio, note = note))
  }
  difference <- list(yi = a$yi - b$yi, vi = a$vi + b$vi, note = "")
  if (measure == "MD") {
    return(difference)
  }
  freedom <- a$n + b$n - 2
  parts <- cbind((a$n - 1) * treated$sd$yi, (b$n - 1) * other$sd$yi) / freedom
  variance <- rowSums(parts * cbind(treated$sd$yi, other$sd$yi))
  relative <- rowSums(parts^2 * cbind(treated$sd$vi, other$sd$vi)) / variance^2
  unbiasing <- 1 - 3 / (4 * freedom - 1)
  yi <- unbiasing * difference$yi / sqrt(variance)
  list(yi = yi, vi = unbiasing^2 * difference$vi / variance + yi^2 * relative, note = "")
}
