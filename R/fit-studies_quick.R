# The studies that need only their estimates, which the core gives as columns.

# How many points stand for each study's derived quantities.
study_points <- 2048L

# Leaves out the studies that failed, or that only misfit() can test.
estimated_rows <- function(studies, plan, derive, level) {
  model <- plan$model
  probs <- estimate_probs(level)[1:5]
  result <- estimates_of(studies, plan, list(
    probs = probs, outline = note_probs, derived = named_quantities(as.character(derive), model),
    points = study_points
  ))
  if (is.null(result)) {
    return(NULL)
  }
  kept <- which(result$is_known & !is.na(result$p))
  notes <- vapply(kept, function(i) {
    test <- list(
      statistic = result$deviance[[i]], parameter = result$freedom[[i]], p.value = result$p[[i]]
    )
    if (is_rejected(test)) test_notes(test) else ""
  }, "")
  names <- names(continuous_parameters(model))
  prior <- prior_positions(list(prior_integral = plan$whole_prior[["integral"]]))
  for (j in seq_along(names)) {
    own <- range_notes(
      names[[j]], result$positions[[j]][, kept, drop = FALSE], prior[, j], model, FALSE
    )
    notes <- append_notes(append_notes(notes, own[1L, ]), own[2L, ])
  }
  names <- rep(c(names_beside(names, derive, model), derive), length(kept))
  quantiles <- matrix(result$quantiles[, kept], length(probs))[, !is.na(names), drop = FALSE]
  new_study_rows(
    studies$positions[kept], result$n[kept], quantile_estimates(names[!is.na(names)], quantiles),
    result$divergence[kept], notes
  )
}

# The fields of the core's Estimates, or NULL if it was stopped. It adds each study's size `n`,
# whether its quantiles are known, and the `p` of its test: 1 if that is sure to pass, or else NA.
estimates_of <- function(studies, plan, estimands) {
  fitted <- with_studies(studies, plan, function(model, describe, seeds, options, tick) {
    core_estimate_each(model, describe, seeds, plan, estimands, options, tick)
  })
  result <- fitted$result
  if (inherits(result, "sanov_error")) {
    return(NULL)
  }
  terms <- lapply(fitted$terms, function(own) if (length(own) > 0L) own[[1L]] else empty_term)
  result$n <- term_sizes(terms)
  result$is_known <- !is.na(result$divergence + colSums(abs(result$quantiles)))
  sizes <- vapply(studies$data, effective_nobs, 0, USE.NAMES = FALSE)
  is_counted <- sizes == result$n & plan$model$order == 0L
  for (i in which(result$is_known & needs_nodes(plan$model))) {
    test <- histogram_test(fitted$samples[[i]][[1L]], plan$model, result$best[, i])
    if (!is.null(test)) {
      result$deviance[[i]] <- test$deviance
      result$freedom[[i]] <- test$freedom
    }
  }
  result$p <- stats::pchisq(result$deviance, result$freedom, lower.tail = FALSE)
  result$p[!is_counted] <- NA
  is_accepted <- is_surely_accepted(result, sizes, is_counted, terms, length(plan$ranges))
  result$p[which(is.na(result$p) & is_accepted)] <- 1
  result
}

# NULL unless the sketch is one histogram. At a `theta` that was fitted to finer bins, the deviance
# has no more degrees of freedom than if nothing had been fitted (Chernoff and Lehmann).
histogram_test <- function(sketch, model, theta) {
  if (length(histogram_parts(sketch)) == 0L || length(sketch$facts) > 1L || sketch$gaps > 0) {
    return(NULL)
  }
  sketch <- with_test_bins(sketch)
  edges <- sketch$statistic$parts[[1L]]$breaks
  share <- sketch$facts[[1L]]$lower
  log_p <- core_log_masses(core_family(model), edges[-length(edges)], edges[-1L], rbind(theta))
  deviance <- 2 * sketch$n * sum((share * (log(share) - log_p))[share > 0])
  list(deviance = max(deviance, 0), freedom = max(length(share) - 1, 1))
}

# `quantiles` has a column for each of the `names`, at the first five of estimate_probs().
quantile_estimates <- function(names, quantiles) {
  list(
    parameter = names, lower = quantiles[2L, ], upper = quantiles[3L, ],
    centre = quantiles[1L, ], spread = quantile_spread(quantiles[4:5, , drop = FALSE])
  )
}

append_notes <- function(notes, more) {
  added <- which(nzchar(more))
  notes[added] <- paste0(notes[added], ifelse(nzchar(notes[added]), " ", ""), more[added])
  notes
}

# The deviance at a fit's best node is at least its minimum, and is set against the fewest degrees
# of freedom that the test could have. NA where the core has no estimates.
is_surely_accepted <- function(result, sizes, is_counted, terms, parameters) {
  is_below <- function(deviance, freedom) {
    distinct <- unique(freedom)
    limits <- stats::qchisq(false_alarm_rate, pmax.int(distinct, 1), lower.tail = FALSE)
    deviance < limits[match(freedom, distinct)]
  }
  freedom <- is_counted * (result$full_groups - 1 - parameters)
  # Order figures without their scores are judged only by a cautious bound.
  figures <- vapply(terms, function(term) sum(term[["freedom"]]), 0)
  freedom[figures > 0] <- figures[figures > 0] + spare_order_facts
  is_below(2 * sizes * result$divergence, freedom) &
    is_below(result$score_deviance, result$score_count - parameters)
}
