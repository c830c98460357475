# What print() says about a fit besides its estimates.

# `positions` are the fit's quantile_positions() at `note_probs`, and `test` is from printed_test().
fit_notes <- function(fit, positions, test) {
  ranges <- names(continuous_parameters(fit$model))
  listed <- names(fit$grid)[!names(fit$grid) %in% ranges]
  prior <- prior_positions(fit)
  is_sampled <- !is_interpolated(fit$integral)
  notes <- c(
    test_notes(test),
    if (is_rejected(test)) ties_note(fit),
    design_notes(fit, marginal_points(fit, positions)),
    unlist(lapply(listed, function(name) {
      posterior <- listed_marginal(fit, name)
      prior <- sum_by(listed_weights(fit, "prior"), posterior$places, length(posterior$value))
      parameter_note(name, posterior, prior, fit$model)
    })),
    unlist(lapply(seq_along(ranges), function(j) {
      range_notes(ranges[[j]], positions[, j, drop = FALSE], prior[, j], fit$model, is_sampled)
    })),
    path_note(fit),
    rough_note(fit),
    far_steps_note(fit),
    integration_notes(fit)
  )
  notes[nzchar(notes)]
}

# A fit must print even if its test fails, so an error comes back as `failure`.
printed_test <- function(fit) {
  if (is_saturated(fit) && !could_be_rejected(fit)) {
    return(list(p.value = NA_real_, fault = "spare"))
  }
  tryCatch(misfit(fit), sanov_error = function(error) list(failure = error))
}

# Whether one sketch has no more components than there are parameters to match them. That is the
# commonest case, and counting is much quicker than the search in misfit().
is_saturated <- function(fit) {
  if (length(fit$data) > 1L || !all(are_sketches(fit$data)) || nobs(fit) == 0) {
    return(FALSE)
  }
  model <- fit$model
  parameters <- if (model$kind == "family") {
    sum(model$ranges[names(fit$grid)] != "count")
  } else {
    length(continuous_parameters(model))
  }
  sum(lengths(lapply(fit$data[[1L]]$facts, `[[`, "lower"))) <= parameters
}

# FALSE if the test is sure to add no note: one sample's deviance is below every critical value.
could_be_rejected <- function(fit) {
  most <- 2 * effective_sizes(fit) * min(fit$divergence)
  limit <- stats::qchisq(false_alarm_rate, 1, lower.tail = FALSE)
  length(most) > 1L || any(most >= limit | needs_bins(fit) | has_scores(fit))
}

# Why there is no p-value, in a few words, or NULL if there is one.
why_untested <- function(test) {
  if (isTRUE(is.na(test$p.value))) no_test_phrases[[test$fault]]
}

is_rejected <- function(test) {
  isTRUE(test$p.value < false_alarm_rate)
}

# NA if there is nothing that they could disagree about.
samples_disagree <- function(test) {
  if (is.null(test$agreement) || test$agreement$parameter + test$agreement$statistic < 1) {
    return(NA)
  }
  is_rejected(test$agreement)
}

test_notes <- function(test) {
  if (!is.null(test$failure)) {
    return("The model could not be tested: `misfit()` says why.")
  }
  c(
    if (is_rejected(test) && !is_only_disagreement(test)) {
      paste0(
        "The model misfits (", describe_test(test), "). ",
        "Try another family or wider ranges before trusting the intervals."
      )
    },
    if (is_rejected(test$agreement)) {
      paste0(
        "The samples disagree (", describe_test(test$agreement), "). ",
        "The shared intervals are too narrow; fit the samples one at a time."
      )
    }
  )
}

# Ties can decide the test once a single value fills one of its bins.
ties_note <- function(fit) {
  if (!needs_bins(fit) || !is_dense(fit$model$space$support)) {
    return(NULL)
  }
  data <- tally_raw(fit$data[[1L]], fit$model)
  commonest <- which.max(data$counts)
  if (data$counts[[commonest]] >= data$n / count_bins(data$n)) {
    sprintf(
      paste(
        "Ties may be what the model misfits, since it is continuous: %s of the %s observations",
        "equal %s. Give rounded data as counts in bins, and model a special value apart."
      ),
      format_count(data$counts[[commonest]]), format_count(data$n),
      format_values(data$values[[commonest]])
    )
  }
}

# Whether the model would pass with a parameter value for each sample.
is_only_disagreement <- function(test) {
  if (!is_rejected(test$agreement)) {
    return(FALSE)
  }
  freedom <- max(test$parameter - test$agreement$parameter, 1)
  limit <- stats::qchisq(false_alarm_rate, freedom, lower.tail = FALSE)
  test$statistic - test$agreement$statistic < limit
}

describe_test <- function(test) {
  sprintf(
    "deviance %s on %s df, p %s %s", format(unname(test$statistic), digits = 3), test$parameter,
    if (is.null(test$reason) && test$p.value > 1e-16) "=" else "<",
    format(max(test$p.value, 1e-16), digits = 2)
  )
}

# The marginal of a parameter on a grid. Beside continuous ones, not all its values have nodes.
listed_marginal <- function(fit, name) {
  marginal(fit$model$grid[[name]], listed_weights(fit, "posterior"))
}

listed_weights <- function(fit, of) {
  if (is.null(fit$row_weights)) fit[[of]] else fit$row_weights[[of]]
}

nothing_note <- function(name) {
  sprintf("The data say nothing about `%s`: its posterior is its prior.", name)
}

# Those of a parameter's `edges`, named "lower" or "upper", that its family has values beyond.
movable_edges <- function(edges, name, model) {
  if (model$kind != "family") {
    return(edges)
  }
  domain <- model$ranges[[name]]
  step <- if (domain == "count") 1 else pmax(abs(edges) * .Machine$double.eps, .Machine$double.xmin)
  edges[parameter_ranges[[domain]]$holds(edges + ifelse(names(edges) == "lower", -step, step))]
}

edge_note <- function(name, edges, what, model) {
  edges <- movable_edges(edges, name, model)
  if (length(edges) == 0L) {
    return(NULL)
  }
  sprintf(
    "The posterior of `%s` reaches the %s edge of its %s (%s). Widen the %s if you can.",
    name, paste(names(edges), collapse = " and the "), what,
    toString(vapply(edges, format, "", digits = 4)), what
  )
}

parameter_note <- function(name, posterior, prior, model) {
  weight <- posterior$weight
  if (length(weight) == 1) {
    return(NULL)
  }
  if (isTRUE(sum(abs(weight - prior)) / 2 < 1e-3)) {
    return(nothing_note(name))
  }
  # Labels and a handful of numbers are hypotheses, and do not approximate a range.
  if (!is.numeric(posterior$value) || length(weight) < fewest_in_range) {
    return(NULL)
  }
  edges <- c(lower = 1, upper = length(weight))
  edges <- edges[weight[edges] > max(weight) / 10]
  note <- edge_note(name, stats::setNames(posterior$value[edges], names(edges)), "grid", model)
  if (!is.null(note)) {
    return(note)
  }
  if (max(weight) > 0.9) {
    sprintf(
      "The posterior of `%s` sits on one grid point (%s). Refine the grid there to see its spread.",
      name, format(posterior$value[which.max(weight)], digits = 6)
    )
  }
}

# The notes read a continuous parameter's posterior from its quantiles at these.
note_probs <- 1:199 / 200

# The quantiles of the prior, as range_notes() takes them for each range; NULL if it is uniform.
prior_positions <- function(fit) {
  if (!is.null(fit$prior_integral)) quantile_positions(fit$prior_integral, 1:999 / 1000)
}

# The notes on one continuous parameter, for any number of fits of one model. `positions` has a
# column for each: its quantiles at `note_probs`, as shares of the range. The result has a column
# for each too, with "" for a note that does not apply.
range_notes <- function(name, positions, prior, model, is_sampled) {
  range <- continuous_parameters(model)[[name]]
  outlines <- core_outlines(
    if (is_open(range)) spread_logits(positions) else positions, as.double(prior)
  )
  # Importance sampling leaves this much noise in a distribution function.
  is_even <- !is_open(range) && !is_default(range)
  is_unmoved <- is_even & outlines$distance < 0.003 + 0.017 * is_sampled
  notes <- matrix("", 2L, length(is_unmoved))
  reached <- (outlines$lower + 2L * outlines$upper) * (is_even & !is_unmoved)
  for (code in unique(reached[reached > 0L])) {
    edges <- c(lower = range$lower, upper = range$upper)[c(code != 2L, code != 1L)]
    notes[1L, reached == code] <- c(edge_note(name, edges, "range", model), "")[[1L]]
  }
  notes[1L, is_unmoved] <- nothing_note(name)
  notes[2L, outlines$valley & !is_unmoved] <- sprintf(
    "The posterior of `%s` has separate modes. Plot it before using its estimates.", name
  )
  notes
}

# An open range squeezes both its tails, which would look like modes. This undoes that, and fits
# each column into the unit interval again.
spread_logits <- function(positions) {
  logits <- array(stats::qlogis(positions), dim(positions))
  size <- nrow(logits)
  (logits - rep(logits[1L, ], each = size)) /
    rep(logits[size, ] - logits[1L, ] + 1e-300, each = size)
}

integration_notes <- function(fit) {
  c(
    if (isTRUE(fit$integration$pareto_k > 0.7)) {
      paste(
        "The importance weights have a heavy tail (Pareto k above 0.7), so the estimates may be",
        "less accurate than they seem. Fit again with another seed, or fix a parameter."
      )
    },
    if (!is.null(fit$prior_failure)) {
      paste(
        "The prior could not be integrated, and may be improper, so the fit has no evidence.",
        fit$prior_failure
      )
    }
  )
}
