# What goes into the core for a fit, and the fit that is made of what comes back.

# All that does not depend on the data, so that several studies can share it. The core reads
# `thetas`, `ranges`, `coordinates`, `slack` and the prior's `log_weights`, `log_density` and
# `shared` family.
fit_plan <- function(model, prior, correction, control) {
  plan <- list(
    model = model, user_prior = prior, correction = correction, control = control,
    options = sweep_options(control, saddlepoint = correction == "saddlepoint"),
    thetas = model_thetas(model), ranges = core_ranges(model, ranges_under(prior, model)),
    slack = max(.subset2(control, "slack"), 1)
  )
  if (length(plan$ranges) == 0L) {
    plan$weights <- prior_weights(prior, model)
    if (is_mixture(model)) {
      plan$weights <- normalised(log(plan$weights * is_in_order(model, model$grid)))
    }
    plan$log_weights <- log(plan$weights)
    plan$coordinates <- walk_coordinates(model, parameter_grid(model))
    return(plan)
  }
  c(plan, continuous_prior(prior, model, nrow(plan$thetas)))
}

# The fit of some `samples`, from the core's `result` for their `terms`.
fit_from_result <- function(result, plan, samples, terms) {
  model <- plan$model
  if (!is.null(result$failure) || result$fields$log_evidence == -Inf) {
    naming_impossible_values(abort_failed_fit(result, plan, samples, terms), model, samples)
  }
  if (length(plan$ranges) == 0L) {
    fields <- c(result$fields, list(grid = parameter_grid(model), prior = plan$weights))
  } else {
    if (has_open_range(model)) {
      plan$model <- model <- place_ranges(model, result$placement)
    }
    fields <- posterior_fields(result$fields, model)
    fields$log_evidence <- fields$log_evidence - plan$whole_prior$log_mass
    fields$row_weights$prior <- plan$whole_prior$row_weights
  }
  n <- term_sizes(terms)
  new_fit(
    fields, plan, samples, result$error,
    sizes = list(n = n, least = replace(n, n > 0, result$least)),
    raw_missing = lapply(terms, .subset2, "missing")
  )
}

# A fit has a row for each value of the grid or, with continuous parameters, for each node:
# - `grid`, `divergence`, `prior`, `posterior` and `status`: the columns of its data frame;
# - `log_likelihood`, up to a constant.
# It also has:
# - `log_evidence`, and the estimated `error` of the posterior from every numerical step;
# - `samples`: each one's size `n` and the `least` divergence that it had (0 if it is empty);
# - `raw_missing`: for each sample of raw data, how many values were dropped;
# - `model`, `data` (a list of samples), `user_prior`, `correction` and `control`, as given.
# These are NULL unless there are continuous parameters:
# - `row_weights`: the `prior` and `posterior` of each row of the model's grid;
# - `integral`: the posterior between its nodes, and `integration`: how it was found;
# - for a prior that is a function, its own `prior_integral`, or the `prior_failure` that it met.
new_fit <- function(fields, plan, samples, error, sizes, raw_missing) {
  fit <- list(
    grid = fields[["grid"]], divergence = fields[["divergence"]], prior = fields[["prior"]],
    posterior = fields[["posterior"]], status = fields[["status"]],
    log_likelihood = fields[["log_likelihood"]], log_evidence = fields[["log_evidence"]],
    error = error, samples = sizes, raw_missing = raw_missing,
    model = plan$model, data = samples, user_prior = plan$user_prior, correction = plan$correction,
    control = plan$control,
    row_weights = fields[["row_weights"]], integral = fields[["integral"]],
    integration = fields[["integration"]], prior_integral = plan$whole_prior[["integral"]],
    prior_failure = plan$whole_prior[["failure"]]
  )
  class(fit) <- "sanov_fit"
  fit
}

# How many values are tried to tell why a search of the ranges found no mass.
unexplained_trials <- 1024L

abort_failed_fit <- function(result, plan, samples, terms) {
  model <- plan$model
  if (is.null(result$failure)) {
    check_explained(result, plan$weights, terms)
  } else if (result$failure$reason == "no_mass") {
    rows <- nrow(plan$thetas)
    u <- core_even_points(max(unexplained_trials, rows), length(plan$ranges))
    row <- rep_len(seq_len(rows), nrow(u))
    thetas <- model_thetas(model, box_values(model, u, row))
    log_prior <- if (is.null(plan$log_density)) {
      plan$log_weights[row]
    } else {
      plan$log_density(thetas, row)
    }
    survey <- list(thetas = thetas, ranges = NULL, log_weights = log_prior, slack = 1)
    surveyed <- core_fit(core_model(model, terms, thetas), terms, survey, plan$options, NULL)
    check_result(surveyed, model, samples)
    check_explained(surveyed, exp(log_prior), terms)
  } else if (result$failure$reason == "improper") {
    abort_improper(names(continuous_parameters(model))[[result$failure$axis]])
  }
  check_result(result, model, samples)
}

# Each parameter that has no proper prior takes a figure to bound it.
check_enough_figures <- function(samples, plan) {
  count <- sum(
    vapply(samples, function(x) if (inherits(x, "sanov_sketch")) count_facts(x) else Inf, 0)
  )
  if (count < length(plan$ranges)) {
    model <- plan$model
    open <- setdiff(unbounded_parameters(model), parameters_named_by(plan$user_prior, model))
    if (count < length(open)) {
      # Any one figure bounds a location.
      is_bounded <- count > 0 & open %in% names(which(model$ranges == "real"))
      abort_improper(if (all(is_bounded)) open else open[!is_bounded])
    }
  }
}

abort_improper <- function(name) {
  abort_sanov(c(
    "{.arg data} leaves {.field {name}} unbounded, so the posterior is improper, or too nearly so to
     be integrated.",
    i = "It would take another figure, such as an SD or quartiles, or more observations that
         differ.",
    i = "Or give {.or {.field {name}}} a value, a finite {.fn continuous} range or a {.arg prior}."
  ))
}

# `result` is the core's for values that have these `prior` weights.
check_explained <- function(result, prior, terms) {
  possible <- result$fields$log_likelihood > -Inf
  if (any(possible & prior > 0)) {
    return(invisible())
  }
  if (any(possible)) {
    abort_sanov(c(
      "{.arg prior} is zero at every parameter value that can explain {.arg data}.",
      i = "Give weight to some of the {sum(possible)} value{?s} where {.fn divergence} is finite."
    ))
  }
  unexplained <- which(term_sizes(terms) > 0)[result$least == Inf]
  problem <- if (length(terms) == 1L) {
    "No parameter value of {.arg model} can explain {.arg data}."
  } else if (length(unexplained) > 0) {
    "No parameter value of {.arg model} can explain sample {unexplained[1]} of {.arg data}."
  } else {
    "No one parameter value of {.arg model} can explain all the samples in {.arg data}."
  }
  abort_sanov(c(
    problem,
    x = "What is known has probability zero at each of the {length(prior)} value{?s} tried.",
    i = "Widen the support, the grid or the ranges, or give rounded figures as {.arg lower} and
         {.arg upper}."
  ), unexplained = TRUE)
}
