# What a sample reported, beside what the fit predicts for another like it. Each of these gives rows
# with a `label`, the `reported` figure, and the predictive `median`, `lower` and `upper`.

check_probs <- c(0.5, 0.025, 0.975)

# How many posterior values the predictions rest on, and how many observations are simulated at
# each.
check_points <- 400L
most_simulated <- 1000L

checked_figures <- function(data, fit) {
  model <- likeliest_fit(fit)$model
  support <- support_points(model)
  if (model$order > 0L || !(is_continuous(support) || is.numeric(support))) {
    abort_sanov("{.code type = \"check\"} is for independent observations of one number.")
  }
  members <- lapply(member_points(fit, check_points), function(member) {
    # A value that has much of the weight must be replicated often.
    size <- ceiling(check_points * sum(member$weight))
    at <- take_rows(member$at, even_rows(member$weight, size))
    list(model = member$model, at = at, weight = rep(sum(member$weight) / size, size))
  })
  if (has_summary(data)) {
    return(checked_summary(summary_figures(data), members))
  }
  bands <- if (is_intervals(data)) {
    estimated_bands(data)
  } else {
    reported_bands(with_test_bins(data), model)
  }
  if (is.null(bands)) {
    abort_sanov(c(
      "{.code type = \"check\"} needs counts, quantiles or observations, but this sketch has only
       means.",
      i = "Use {.fn misfit} to test them."
    ))
  }
  checked_bands(bands, members)
}

# The quantiles of each row of the matrices that `replicate(member, shares)` gives. `shares` are
# spread evenly from 0 to 1, one for each of the member's values.
predicted_rows <- function(members, replicate) {
  values <- do.call(cbind, lapply(members, function(member) {
    replicate(member, kronecker_shares(length(member$weight), 2L)[[1L]])
  }))
  weight <- unlist(lapply(members, `[[`, "weight"))
  quantiles <- apply(values, 1L, function(value) {
    posterior_quantiles(list(value = value, weight = weight), check_probs)
  })
  list(median = quantiles[1L, ], lower = quantiles[2L, ], upper = quantiles[3L, ])
}

checked_bands <- function(bands, members) {
  size <- max(round(bands$n), 1)
  predicted <- predicted_rows(members, function(member, shares) {
    thetas <- model_thetas(member$model, member$at, check = FALSE)
    p <- exp(core_log_masses(core_family(member$model), bands$from, bands$to, thetas))
    array(stats::qbinom(rep(shares, each = nrow(p)), size, pmin(p, 1)) / size, dim(p))
  })
  new_data_frame(c(list(label = bands$label, reported = bands$share), predicted))
}

checked_summary <- function(figures, members) {
  names <- names(figures$lower)
  shares <- figure_shares(names)
  n <- figures$n
  predicted <- predicted_rows(members, function(member, even) {
    values <- matrix(0, length(names), length(even))
    rank <- 1 + shares[!is.na(shares)] * (n - 1)
    family <- core_family(member$model)
    thetas <- model_thetas(member$model, member$at, check = FALSE)
    for (j in seq_along(even)) {
      scores <- stats::qnorm(stats::qbeta(even[[j]], rank, n + 1 - rank))
      values[!is.na(shares), j] <- core_quantiles(family, scores, thetas[j, , drop = FALSE])
    }
    if (anyNA(shares)) {
      values[is.na(shares), ] <- simulated_figures(names[is.na(shares)], n, member)
    }
    values
  })
  reported <- unname(figures$lower + figures$upper) / 2
  new_data_frame(c(list(label = names, reported = reported), predicted))
}

# A large sample's figures are a smaller one's, drawn in towards the model's own.
simulated_figures <- function(names, n, member) {
  size <- min(n, most_simulated)
  samples <- with_seed(1L, draw_samples(member$model, member$at, size, NULL))
  values <- vapply(
    samples, function(x) c(mean = mean(x), sd = stats::sd(x), iqr = stats::IQR(x)), numeric(3L)
  )
  if (size < n) {
    own <- quantity_columns(c("mean", "sd", "q25", "q75"), member$model, member$at)
    own <- rbind(own$mean, own$sd, own$q75 - own$q25)
    values[] <- ifelse(is.finite(own), own + (values - own) * sqrt(size / n), values)
  }
  values[names, , drop = FALSE]
}

# The intervals (`from`, `to`] of a sample's counts, with their `label` and `share`, and its size
# `n`. NULL if it has none.
reported_bands <- function(data, model) {
  if (!inherits(data, "sanov_sketch")) {
    data <- binned_observations(data, model)
  }
  i <- Position(function(part) part$kind %in% c("bins", "type"), data$statistic$parts)
  if (is.na(i) || nobs(data) == 0) {
    return(NULL)
  }
  part <- data$statistic$parts[[i]]
  is_dense <- is_dense(support_points(model))
  if (part$kind == "type") {
    to <- if (part$positional) support_points(model) else parse_numbers(part$space$support)
    ends <- list(
      from = to - count_slack * min(diff(sort(to)), 1), to = to, label = point_labels(to)
    )
  } else {
    breaks <- part$breaks + if (is_dense) 0 else count_slack * (isTRUE(part$right) - 0.5)
    ends <- list(from = breaks[-length(breaks)], to = breaks[-1L], label = bin_names(part))
  }
  kept <- if (is.null(part$keep)) TRUE else part$keep
  share <- (data$facts[[i]]$lower + data$facts[[i]]$upper) / 2
  bands <- lapply(c(lapply(ends, `[`, kept), list(share = share)), `[`, is.finite(share))
  c(bands, n = effective_nobs(data))
}

# How many bands show raw or censored observations.
shown_bands <- 12L

# Bands with round ends, which leave the outer hundredths open.
round_breaks <- function(x, weight) {
  ends <- posterior_quantiles(list(value = x, weight = weight / sum(weight)), c(0.01, 0.99))
  breaks <- pretty(ends, shown_bands)
  c(-Inf, breaks[breaks >= min(x) & breaks < max(x)], Inf)
}

binned_observations <- function(x, model) {
  data <- tally_raw(x, model)
  if (!is_dense(support_points(model)) && length(data$values) <= 2L * shown_bands) {
    return(reported_counts(stats::setNames(data$counts, point_labels(data$values))))
  }
  sketch(
    data$values, statistic_bins(round_breaks(data$values, data$counts), TRUE), weights = data$counts
  )
}

# The shares of some bands by Turnbull's or Kaplan and Meier's estimate, which needs no model.
estimated_bands <- function(data) {
  check_installed("survival", "to plot censored observations")
  rows <- as.data.frame(data)
  is_plain <- all(rows$left == rows$right | rows$right == Inf)
  if (!is.null(rows$entry) && !is_plain) {
    abort_sanov(
      "Intervals with delayed entry have no estimate without a model, so there is nothing to plot."
    )
  }
  open <- function(x) replace(x, is.infinite(x), NA)
  times <- if (is.null(rows$entry)) {
    survival::Surv(open(rows$left), open(rows$right), type = "interval2")
  } else {
    start <- pmax(rows$entry, min(rows$left) - 1)
    survival::Surv(replace(start, start >= rows$left, NA), rows$left, rows$right < Inf)
  }
  curve <- survival::survfit(times ~ 1, list(times = times), rows$count, se.fit = FALSE)
  seen <- finite_values(c(rows$left, rows$right))
  breaks <- round_breaks(seen, rep(1, length(seen)))
  above <- c(1, curve$surv)[findInterval(breaks[-length(breaks)], curve$time) + 1L]
  list(
    from = breaks[-length(breaks)], to = breaks[-1L], share = -diff(c(above, 0)), n = nobs(data),
    label = bin_names(list(breaks = breaks, right = TRUE))
  )
}
