#' What a statistic will lose
#'
#' Says, before the data are thrown away, how far the posterior from a sketch will be from the exact
#' one. Both measures average over the prior, and take the model to be true.
#'
#' `total_variation` is simulated: a parameter value is drawn from the prior and `n` observations
#' from the model, and [sanov()] is given both the data and their sketch. It is the most by which
#' the two posteriors' probabilities of any event differ. If every free parameter is [continuous()]
#' it settles to a constant as `n` grows, so at most 10,000 observations are simulated.
#'
#' `efficiency` is the share of the Fisher information that the statistic keeps, averaged over the
#' parameters after they are made uncorrelated. With one parameter, 0.8 means that the sketch of
#' 100 observations is worth 80 raw ones. It is found by quadrature and does not depend on `n`.
#' Where the model has no values between those of its grid, the log ratio to the nearest value
#' stands for the score. Being local, it cannot see that two distant values give the same means, as
#' `total_variation` can. For a chain it is that of one long path. Where the information is
#' infinite, as for the coefficient of an autoregression with Cauchy noise, it is near 0 for any
#' statistic, and only `total_variation` is of use.
#'
#' @inheritParams statistic_design
#' @param statistic A statistic; a list of them, whose names label the result; or whole numbers,
#'   the sizes at which to try [statistic_design()].
#' @param n Whole numbers: one or more sample sizes. For a chain, the transitions of one path.
#' @param prior As in [sanov()].
#' @param nsim A whole number: the data sets to simulate for each `n`, which all statistics share.
#'   `NULL` is 400 for a grid on a finite support, and otherwise 25.
#' @param seed As in [simulate.sanov_model()].
#' @param control Settings from [sanov_control()].
#' @param pilot As in [statistic_design()].
#' @returns A data frame of class `sanov_loss`, with a row for each statistic and `n`, and columns
#'   `statistic` (a label), `size` (the number of components), `n`, `total_variation`, `std_error`
#'   (of that mean, from the simulation) and `efficiency`. `plot()` draws the loss against the size,
#'   with bars of two standard errors, and `ggplot2::autoplot()` returns that plot. For a single
#'   statistic it adds the information that its leading components alone would lose.
#' @examples
#' model <- model_cauchy(location = seq(-5, 5, by = 0.1), scale = 2, support = -20:20)
#' loss <- information_loss(model, c(1, 2, 4, 8), n = 100, nsim = 50, seed = 1)
#' loss
#' plot(loss)
#'
#' rivals <- list(moments = statistic_moments(2), ratios = statistic_log_ratios(model, c(-2, 0, 2)))
#' information_loss(model, rivals, n = 100, nsim = 50, seed = 1)
#' @export
information_loss <- function(model, statistic, n, prior = NULL, nsim = NULL, seed = NULL,
                             control = sanov_control(), pilot = NULL) {
  model <- model_near_pilot(model, pilot)
  check_sweep_arguments(model, NULL, control)
  check_not_free_matrix(model)
  check_free_parameters(model)
  check_sizes(n, .Machine$integer.max)
  is_quick <- !needs_nodes(model) && is.null(continuous_parameters(model))
  nsim <- if (!is.null(nsim)) nsim else if (is_quick) 400L else 25L
  check_number(nsim, min = 2, max = 1e6, whole = TRUE)
  statistics <- as_rival_statistics(statistic, model, prior)
  kept <- fisher_efficiency(model, statistics, prior)
  variations <- with_seed(seed, lapply(n, function(n) {
    simulate_variations(model, statistics, n, prior, nsim, control)
  }))
  variations <- do.call(rbind, variations)
  loss <- data.frame(
    statistic = names(statistics), size = lengths(kept), n = rep(n, each = length(statistics)),
    total_variation = rowMeans(variations),
    std_error = apply(variations, 1L, stats::sd) / sqrt(nsim),
    efficiency = vapply(kept, max, 0), row.names = NULL
  )
  attr(loss, "leading") <- if (length(kept) == 1L) kept[[1L]]
  class(loss) <- c("sanov_loss", "data.frame")
  loss
}

check_sizes <- function(x, most, arg = rlang::caller_arg(x)) {
  check_numbers(x, arg = arg)
  if (length(x) == 0L) {
    abort_argument(x, "one or more whole numbers", arg)
  }
  expected <- paste("whole numbers from 1 to", format_count(most))
  check_each(x, x >= 1 & x <= most & x == round(x), expected, arg)
  check_distinct(x, arg)
}

# A named list. Statistics of the same name make one line of the plot.
as_rival_statistics <- function(statistic, model, prior) {
  check_required(statistic)
  if (is.numeric(statistic)) {
    check_sizes(statistic, 100)
    statistic <- unique(lapply(statistic, statistic_design, model = model, prior = prior))
  }
  statistics <- if (rlang::is_bare_list(statistic)) statistic else list(statistic)
  if (length(statistics) == 0L) {
    abort_argument(statistic, "one or more statistics", "statistic")
  }
  for (one in statistics) {
    check_statistic(one, "statistic")
    if (one$order != model$order) {
      abort_sanov(c(
        "{.arg statistic} is for {describe_order(one$order)}, but {.arg model} describes
         {describe_order(model$order)}.",
        i = "Use a statistic of the model's order: see {.arg order} in {.fn statistic}."
      ))
    }
  }
  labels <- rlang::names2(statistics)
  labels[labels == ""] <- vapply(statistics[labels == ""], statistic_label, "")
  rlang::set_names(statistics, labels)
}

statistic_label <- function(statistic) {
  kinds <- vapply(statistic$parts, function(part) {
    if (is.null(part$designed)) chartr("_", " ", part$kind) else "designed"
  }, "")
  paste(kinds, collapse = " + ")
}

# For each of `statistics`, the share of the Fisher information that its first 1, 2, ... components
# keep.
fisher_efficiency <- function(model, statistics, prior) {
  members <- design_members(model, prior, derivative = TRUE)
  values <- function(points, mass) {
    lapply(statistics, statistic_columns, member_steps(points, model), mass)
  }
  check_members(core_efficiencies(members, values), members)$shares
}

# Powers are taken about the data's centre, as a sketch takes them, to keep their digits.
statistic_columns <- function(statistic, steps, mass) {
  do.call(cbind, lapply(statistic$parts, function(part) {
    if (part$kind == "moments" && is.numeric(steps[[1L]]) && all(part$powers <= part_size(part))) {
      steps[[1L]] <- steps[[1L]] - sum(steps[[1L]] * mass)
    }
    values_as_matrix(part_kind(part)$values(part, steps, "support"))
  }))
}

longest_settled_sample <- 1e4

# A row for each statistic and a column for each simulated data set.
simulate_variations <- function(model, statistics, n, prior, nsim, control) {
  if (length(listed_grid(model)) == 0L) {
    n <- min(n, longest_settled_sample)
  }
  if (model$order > 0L || needs_nodes(model)) {
    check_size(n, 1e7, "simulated observations", "n", "Try a smaller sample.")
  }
  points <- weighted_prior(model, prior, 2^12)
  # One draw from each stratum of the prior.
  rows <- weighted_rows(points$weight, (seq_len(nsim) - stats::runif(nsim)) / nsim)
  report <- progress_reporter(control$progress, nsim, environment())
  control$progress <- FALSE
  # The posteriors only place the points at which their ratio is taken, so they may be rough.
  control$slack <- 30
  variations <- vapply(seq_len(nsim), function(i) {
    value <- take_rows(points$at, rows[[i]])
    data <- simulate_sample(model, value, n)
    exact <- sanov(model, data$raw, prior, control = control)
    variations <- vapply(statistics, function(statistic) {
      kept <- sketch(data$x, statistic, weights = data$weights)
      posterior_variation(exact, sanov(model, kept, prior, control = control), control)
    }, 0)
    if (!is.null(report)) {
      report(i)
    }
    variations
  }, numeric(length(statistics)))
  matrix(variations, length(statistics))
}

# `x` and `weights` for sketch(), and `raw` for sanov(). Counts take the same time for any `n`.
simulate_sample <- function(model, value, n) {
  if (model$order > 0L || needs_nodes(model)) {
    x <- draw_sample(model, value, n)
    return(list(x = x, raw = x))
  }
  counts <- stats::rmultinom(1L, n, model_probabilities(model, value))[, 1L]
  x <- take_rows(support_points(model), which(counts > 0))
  weights <- counts[counts > 0]
  list(x = x, weights = weights, raw = sketch(x, statistic_type(model), weights = weights))
}

# The total variation between two fits of one model and prior.
posterior_variation <- function(first, second, control) {
  if (is.null(first$integral)) {
    return(sum(abs(first$posterior - second$posterior)) / 2)
  }
  # Their nodes differ. Under the average of densities p and q, (p - q) / (p + q) has mean 0, which
  # fixes the unknown constant in their ratio, and its absolute value has the mean that is wanted.
  points <- lapply(list(first, second), function(fit) {
    points <- posterior_points(fit, 233L)
    take_rows(points$at, even_rows(points$weight, 233L))
  })
  at <- bind_points(points)
  options <- sweep_options(control, saddlepoint = TRUE)
  log_likelihood <- function(fit) {
    term <- sample_terms(fit$data, fit$model)[[1L]]
    outcome <- verified_outcomes(term, fit$model, at, options)
    outcome$log_term - term$n * outcome$divergence
  }
  log_ratio <- log_likelihood(first) - log_likelihood(second)
  core_total_variation(log_ratio[!is.nan(log_ratio)])
}
