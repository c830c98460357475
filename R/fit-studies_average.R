# The rows of sanov_each() under model_average(). `settings` are the other arguments of
# fit_average().

# Each family's posterior of a quantity is kept as this many evenly spaced quantiles, which come
# from so many points. An interval that is wider than `widest_quick_level` needs more.
member_quantiles <- 128L
member_points_size <- 512L
widest_quick_level <- 0.99

averaged_rows <- function(studies, model, settings, derive, level) {
  check_average_settings(settings$prior, settings$correction)
  is_plain <- !is.function(derive) && level <= widest_quick_level && is_plain_average(model)
  quick <- if (is_plain) which(vapply(studies$data, is_plain_sketch, NA, USE.NAMES = FALSE))
  rows <- if (length(quick) > 0L) {
    quick_average_rows(lapply(studies, `[`, quick), model, settings$control, derive, level)
  }
  rest <- which(!studies$positions %in% rows$study)
  if (length(rest) == 0L) {
    return(rows)
  }
  control <- settings$control
  tick <- progress_reporter(control$progress, length(rest), environment(), "Studies")
  control$progress <- FALSE
  results <- lapply(seq_along(rest), function(done) {
    if (!is.null(tick)) {
      tick(done - 1L)
    }
    or_error({
      fit <- fit_average(model, studies$data[[rest[[done]]]], NULL, "saddlepoint", control)
      best <- likeliest_fit(fit)
      test <- if (could_be_rejected(best)) printed_test(best)
      summary_rows(rest[[done]], summarise_average(fit, derive, level, test))
    })
  })
  joined_rows(rows, results, lapply(studies, `[`, rest))
}

# Continuous families have their evidence on one scale, whatever the summary.
is_plain_average <- function(model) {
  for (member in model$members) {
    if (!is_dense(support_points(member)) || is_compound(member) || !is_integrated(member)) {
      return(FALSE)
    }
  }
  TRUE
}

# One call of the core for each family. It leaves out the studies that a family fails on or refuses,
# and those that only misfit() can test.
quick_average_rows <- function(studies, model, control, derive, level) {
  terms <- union(average_terms, derive)
  given <- studies$data
  studies$data <- lapply(given, with_scores_rounded)
  members <- lapply(model$shared_members, function(member) {
    plan <- fit_plan(member, NULL, "saddlepoint", control)
    estimates_of(studies, plan, list(
      probs = (seq_len(member_quantiles) - 0.5) / member_quantiles, outline = double(),
      derived = named_quantities(terms, member), points = member_points_size
    ))
  })
  if (any(lengths(members) == 0L)) {
    return(NULL)
  }
  count <- length(given)
  by_member <- function(field) {
    matrix(unlist(lapply(members, `[[`, field), use.names = FALSE), count)
  }
  log_weights <- by_member("log_evidence") + rep(log(model$weights), each = count)
  is_known <- rowSums(!by_member("is_known")) == 0L
  best <- cbind(seq_len(count), max.col(replace(log_weights, is.na(log_weights), 0), "first"))
  p <- by_member("p")[best]
  kept <- which(is_known & !is.na(p))
  quantiles <- core_mixed_quantiles(
    lapply(members, function(member) member$quantiles[, kept, drop = FALSE]),
    log_weights[kept, , drop = FALSE], member_quantiles, estimate_probs(level)[1:5]
  )
  notes <- vapply(kept, function(i) {
    fit <- list(is_rounded = !identical(studies$data[[i]], given[[i]]))
    paste(average_notes(fit, list(p.value = p[[i]])), collapse = " ")
  }, "")
  new_study_rows(
    studies$positions[kept], members[[1L]]$n[kept],
    quantile_estimates(rep(terms, length(kept)), quantiles),
    by_member("divergence")[best][kept], notes
  )
}
