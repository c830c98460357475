# The rows of sanov_each(). `studies` is a list of their `data`, `labels` and `positions`.

# Beyond this many continuous parameters every fit is sampled.
most_integrated <- 3L

# Most studies need only their estimates, which the core gives as columns. The others get a fit and
# its summary. The result has a `position` for its `study`.
study_rows <- function(studies, plan, derive, level) {
  model <- plan$model
  is_plain <- (is.null(derive) || (is.character(derive) && !is_long_run(derive))) &&
    is_plain_plan(plan)
  quick <- if (is_plain) which(vapply(studies$data, is_plain_sketch, NA, USE.NAMES = FALSE))
  rows <- if (length(quick) > 0L) estimated_rows(lapply(studies, `[`, quick), plan, derive, level)
  rest <- which(!studies$positions %in% rows$study)
  if (length(rest) == 0L) {
    return(rows)
  }
  # A user's density is integrated near one study's own data.
  batches <- if (model$kind == "function") as.list(rest) else list(rest)
  results <- lapply(batches, function(batch) {
    summarised_rows(lapply(studies, `[`, batch), plan, derive, level)
  })
  joined_rows(rows, do.call(c, results), lapply(studies, `[`, rest))
}

# `results` has the rows of each of the `studies`, or its error. `rows` are any that came before.
joined_rows <- function(rows, results, studies) {
  has_failed <- vapply(results, inherits, NA, "sanov_error")
  pieces <- c(if (NROW(rows) > 0L) list(rows), results[!has_failed])
  if (length(pieces) == 0L) {
    with_study(stop(results[[1L]]), studies$positions[[1L]], studies$labels[[1L]])
  }
  if (any(has_failed)) {
    terms <- pieces[[1L]]$term[pieces[[1L]]$study == pieces[[1L]]$study[[1L]]]
    none <- rep(NA_real_, length(terms) * sum(has_failed))
    estimates <- list(
      parameter = rep(terms, sum(has_failed)), centre = none, spread = none, lower = none,
      upper = none
    )
    sizes <- vapply(
      studies$data[has_failed], function(x) if (are_reduced(list(x))) nobs(x) else NA_real_, 0
    )
    notes <- vapply(results[has_failed], failure_note, "")
    failed <- new_study_rows(studies$positions[has_failed], sizes, estimates, sizes * NA, notes)
    pieces <- c(pieces, list(failed))
  }
  rows <- bind_points(pieces)
  take_rows(rows, order(rows$study))
}

failure_note <- function(error) {
  parts <- c(error$message, error$body, if (!is.null(error$parent)) failure_note(error$parent))
  gsub("\\s+", " ", cli::ansi_strip(paste(parts, collapse = " ")))
}

or_error <- function(code) {
  tryCatch(code, sanov_error = identity)
}

# Whether every free parameter of a built-in family is integrated, under a proper prior.
is_plain_plan <- function(plan) {
  is_integrated(plan$model) && is.null(plan$whole_prior$failure)
}

is_integrated <- function(model) {
  count <- length(continuous_parameters(model))
  model$kind == "family" && count %in% seq_len(most_integrated) && length(model$grid) == count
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
# `samples` and `terms`. A study that could not be described has its error as its samples.
with_studies <- function(studies, plan, core) {
  model <- plan$model
  count <- length(studies$data)
  samples <- terms <- vector("list", count)
  describe <- function(i) {
    if (is.null(terms[[i]])) {
      terms[[i]] <<- list()
      samples[[i]] <<- or_error({
        checked <- checked_samples(studies$data[[i]], model)
        check_enough_figures(checked, plan)
        terms[[i]] <<- sample_terms(checked, model)
        checked
      })
    }
    terms[[i]]
  }
  options <- plan$options
  if (!is.null(plan$log_density)) {
    options$threads <- 1L
  }
  seeds <- numeric(count)
  if (length(plan$ranges) > most_integrated) {
    seeds <- floor(stats::runif(count) * 2^32)
  }
  tick <- progress_reporter(options$progress && count > 1L, count, environment(), "Studies")
  # A user's density must be shown where all the studies' data lie.
  known <- lapply(if (is_user_density(model)) seq_len(count) else 1L, describe)
  shared <- core_model(model, do.call(c, known), plan$thetas)
  if (is.null(shared$family) && model$order == 0L && is.numeric(support_points(model))) {
    shared$family <- core_family(model) # A later study may be a summary.
  }
  list(
    result = or_error(core(shared, describe, seeds, options, tick)), samples = samples,
    terms = terms
  )
}

# The rows of each study, or its error. One that stops the core is found by halving the batch.
summarised_rows <- function(studies, plan, derive, level) {
  fitted <- with_studies(studies, plan, function(model, describe, seeds, options, tick) {
    core_fit_each(model, describe, seeds, plan, options, tick)
  })
  count <- length(studies$data)
  if (inherits(fitted$result, "sanov_error")) {
    halves <- if (count > 1L) unname(split(seq_len(count), seq_len(count) > count / 2))
    results <- lapply(
      halves, function(half) summarised_rows(lapply(studies, `[`, half), plan, derive, level)
    )
    return(if (count > 1L) do.call(c, results) else list(fitted$result))
  }
  lapply(seq_len(count), function(i) {
    if (inherits(fitted$samples[[i]], "sanov_error")) {
      return(fitted$samples[[i]])
    }
    or_error({
      fit <- fit_from_result(fitted$result[[i]], plan, fitted$samples[[i]], fitted$terms[[i]])
      summary_rows(studies$positions[[i]], summarise_fit(fit, derive, level))
    })
  })
}

summary_rows <- function(position, summary) {
  estimates <- summary$estimates
  if (nrow(estimates) == 0L) {
    abort_sanov(c(
      "{.arg model} has no numeric parameter to estimate.",
      i = "Let one vary, or give {.arg derive} a function of the labels."
    ))
  }
  note <- paste(summary$notes, collapse = " ")
  new_study_rows(position, sum(summary$n), c(estimates, summary$stable), summary$divergence, note)
}

# The `estimates` of each study follow one another.
new_study_rows <- function(position, n, estimates, divergence, note) {
  each <- length(estimates$centre) / max(length(position), 1L)
  new_data_frame(list(
    study = rep(position, each = each), n = rep(n, each = each), term = estimates$parameter,
    estimate = estimates$centre, std.error = estimates$spread,
    conf.low = estimates$lower, conf.high = estimates$upper,
    yi = estimates$centre, vi = estimates$spread^2,
    divergence = rep(divergence, each = each), note = rep(note, each = each)
  ))
}
