# The rows of sanov_each(). `studies` is a list of their `data`, `labels` and `positions`.

# Beyond this many continuous parameters every fit is sampled.
most_integrated <- 3L

# Most studies need only their estimates, which the core gives as columns. The others get a fit and
# its summary. The result has a `position` for its `study`.
study_rows <- function(studies, plan, derive, level) {
  model <- plan$model
  is_plain <- is.null(derive) && is_plain_plan(plan)
  quick <- if (is_plain) which(vapply(studies$data, is_plain_sketch, NA, USE.NAMES = FALSE))
  rows <- if (length(quick) > 0L) estimated_rows(lapply(studies, `[`, quick), plan, level)
  rest <- which(!studies$positions %in% rows$study)
  if (length(rest) == 0L) {
    return(rows)
  }
  # A user's density is integrated near one study's own data.
  batches <- if (model$kind == "function") as.list(rest) else list(rest)
  summarised <- lapply(batches, function(batch) {
    summarised_rows(lapply(studies, `[`, batch), plan, derive, level)
  })
  rows <- bind_points(c(if (!is.null(rows)) list(rows), summarised))
  take_rows(rows, order(rows$study))
}

# Whether every free parameter of a built-in family is integrated, under a proper prior.
is_plain_plan <- function(plan) {
  count <- ncol(plan$ranges)
  plan$model$kind == "family" && count %in% seq_len(most_integrated) &&
    ncol(plan$model$grid) == count && is.null(plan$whole_prior$failure)
}

# A statistic that was designed for some range has notes of its own.
is_plain_sketch <- function(data) {
  if (!inherits(data, "sanov_sketch")) {
    return(FALSE)
  }
  for (part in .subset2(data, c("statistic", "parts"))) {
    if (!is.null(part[["made_for"]])) {
      return(FALSE)
    }
  }
  TRUE
}

# Calls `core(model, describe, seeds, options, tick)`, and gives its `result` with each study's
# `samples` and `terms`. An error names the study that was last described.
with_studies <- function(studies, plan, core) {
  model <- plan$model
  count <- length(studies$data)
  samples <- terms <- vector("list", count)
  current <- 1L
  describe <- function(i) {
    if (is.null(terms[[i]])) {
      current <<- i
      samples[[i]] <<- checked_samples(studies$data[[i]], model)
      terms[[i]] <<- sample_terms(samples[[i]], model)
    }
    terms[[i]]
  }
  options <- plan$options
  if (!is.null(plan$log_density)) {
    options$threads <- 1L
  }
  seeds <- numeric(count)
  if (ncol(plan$ranges) > most_integrated) {
    seeds <- floor(stats::runif(count) * 2^32)
  }
  tick <- progress_reporter(options$progress && count > 1L, count, environment(), "Studies")
  result <- with_study(position = studies$positions[[current]], label = studies$labels[[current]], {
    # A user's density must be shown where all the studies' data lie.
    known <- lapply(if (is_user_density(model)) seq_len(count) else 1L, describe)
    shared <- core_model(model, do.call(c, known), plan$thetas)
    if (is.null(shared$family) && model$order == 0L && is.numeric(support_points(model))) {
      shared$family <- core_family(model) # A later study may be a summary.
    }
    core(shared, describe, seeds, options, tick)
  })
  list(result = result, samples = samples, terms = terms)
}

summarised_rows <- function(studies, plan, derive, level) {
  fitted <- with_studies(studies, plan, function(model, describe, seeds, options, tick) {
    core_fit_each(model, describe, seeds, plan, options, tick)
  })
  bind_points(lapply(seq_along(studies$data), function(i) {
    with_study(position = studies$positions[[i]], label = studies$labels[[i]], code = {
      fit <- fit_from_result(fitted$result[[i]], plan, fitted$samples[[i]], fitted$terms[[i]])
      summary <- summarise_fit(fit, derive, level)
      estimates <- summary$estimates
      if (nrow(estimates) == 0L) {
        abort_sanov(c(
          "{.arg model} has no numeric parameter to estimate.",
          i = "Let one vary, or give {.arg derive} a function of the labels."
        ))
      }
      note <- paste(summary$notes, collapse = " ")
      new_study_rows(studies$positions[[i]], sum(summary$n), estimates, summary$divergence, note)
    })
  }))
}

# The `estimates` of each study follow one another.
new_study_rows <- function(position, n, estimates, divergence, note) {
  each <- length(estimates$mean) / max(length(position), 1L)
  new_data_frame(list(
    study = rep(position, each = each), n = rep(n, each = each), term = estimates$parameter,
    estimate = estimates$mean, std.error = estimates$sd,
    conf.low = estimates$lower, conf.high = estimates$upper,
    yi = estimates$mean, vi = estimates$sd^2,
    divergence = rep(divergence, each = each), note = rep(note, each = each)
  ))
}

# Leaves out the studies that failed, or that misfit() might reject.
estimated_rows <- function(studies, plan, level) {
  probs <- c(interval_tails(level), note_probs)
  fitted <- with_studies(studies, plan, function(model, describe, seeds, options, tick) {
    core_estimate_each(model, describe, seeds, plan, probs, options, tick)
  })
  result <- fitted$result
  terms <- lapply(fitted$terms, .subset2, 1L)
  kept <- which(is_surely_accepted(result, studies$data, terms, plan))
  ranges <- continuous_parameters(plan$model)
  prior <- prior_positions(list(prior_integral = plan$whole_prior[["integral"]]))
  notes <- character(length(kept))
  ends <- array(0, c(length(ranges), length(kept), 2L))
  for (j in seq_along(ranges)) {
    positions <- result$positions[[j]]
    ends[j, , ] <- range_values(ranges[[j]], t(positions[1:2, kept, drop = FALSE]))
    positions <- positions[-(1:2), kept, drop = FALSE]
    own <- range_notes(names(ranges)[[j]], positions, prior[, j], plan$model, FALSE)
    notes <- append_notes(append_notes(notes, own[1L, ]), own[2L, ])
  }
  estimates <- list(
    parameter = rep(names(ranges), length(kept)), mean = c(result$mean[, kept]),
    sd = c(result$sd[, kept]), lower = c(ends[, , 1L]), upper = c(ends[, , 2L])
  )
  new_study_rows(
    studies$positions[kept], term_sizes(terms[kept]), estimates, result$divergence[kept], notes
  )
}

append_notes <- function(notes, more) {
  added <- which(nzchar(more))
  notes[added] <- paste0(notes[added], ifelse(nzchar(notes[added]), " ", ""), more[added])
  notes
}

# The deviance at a fit's best node is at least its minimum, and is set against the fewest degrees
# of freedom that the test could have. NA where the core has no estimates.
is_surely_accepted <- function(result, sketches, terms, plan) {
  parameters <- ncol(plan$ranges)
  is_below <- function(deviance, freedom) {
    distinct <- unique(freedom)
    limits <- stats::qchisq(false_alarm_rate, pmax.int(distinct, 1), lower.tail = FALSE)
    deviance < limits[match(freedom, distinct)]
  }
  sizes <- vapply(sketches, effective_nobs, 0, USE.NAMES = FALSE)
  is_counted <- sizes == term_sizes(terms) & plan$model$order == 0L
  freedom <- is_counted * (result$full_groups - 1 - parameters)
  # Order figures without their scores are judged only by a cautious bound.
  figures <- vapply(terms, function(term) sum(term[["freedom"]]), 0)
  freedom[figures > 0] <- figures[figures > 0] + spare_order_facts
  is_below(2 * sizes * result$divergence, freedom) &
    is_below(result$score_deviance, result$score_count - parameters)
}
