# The fit of a model whose parameters follow formulas: see src/core/regression. Besides the `model`,
# `data`, `samples`, `correction` and `control` of any fit, it has:
# - `grid` and `posterior`: the draws of its terms, one chain after another, with equal weights;
# - `sampling`: the chains' diagnostics, and `error`: that of the groups' log likelihoods;
# - `predictors` and `recipes`: see fit-regression_design.R;
# - `states`: fewer draws, as columns, of the `coefficients`, the `root` of the effects' covariance,
#   and the `effects` of each of the grouping factor's `levels` in turn.

fit_regression <- function(model, data, prior, correction, control) {
  check_regression_arguments(model, data, prior)
  n <- as.data.frame(data)$n
  if (!any(n > 0)) {
    abort_sanov("{.arg data} has no observations in any group.")
  }
  keys <- take_rows(sketch_keys(data), which(n > 0))
  recipes <- regression_recipes(model, keys)
  design <- regression_design(recipes, keys)
  predictors <- predictor_table(model)
  if (!is.null(recipes$grouping)) {
    check_varying(design, deparse1(recipes$grouping[[2L]]), predictors$name)
  }
  units <- list(
    fixed = orthogonaliser(design$fixed, predictors$name), varying = effect_scales(design$varying)
  )
  levels <- unique(design$level)
  plan <- fit_plan(without_formulas(model), NULL, correction, control)
  result <- sample_regression(plan, data[n > 0], scaled_design(design, units, levels), predictors)
  predictors[c("centre", "width", "unit")] <- matrix_columns(result$priors)
  terms <- regression_terms(design, predictors, recipes$grouping)
  check_bounded(result$sampled$draws, design, predictors, units, terms)
  check_mixed(
    result$sampled, "Simplify the formulas, or fix a parameter that the data hardly bound."
  )
  draws <- term_draws(result$sampled$draws, design, predictors, units)
  fit <- list(
    grid = new_data_frame(stats::setNames(draws, terms)),
    posterior = rep(1 / length(draws[[1L]]), length(draws[[1L]])),
    sampling = result$sampled[c("chains", "r_hat", "size")], error = result$error,
    rough_groups = result$rough_groups, predictors = predictors, recipes = recipes,
    states = c(state_draws(result$states, units), list(levels = levels)),
    samples = list(n = n), model = model, data = data, correction = correction, control = control
  )
  structure(fit, class = c("sanov_regression", "sanov_fit"))
}

is_regression <- function(fit) {
  inherits(fit, "sanov_regression")
}

check_regression_arguments <- function(model, data, prior) {
  if (!is_table(data)) {
    abort_argument(
      data, "a table of sketches, whose keys the formulas can use", "data",
      "Make one with sketch(by = ), or with reported_summary() from a data frame."
    )
  }
  if (!is.null(prior)) {
    abort_argument(
      prior, "NULL for a model with formulas", "prior", "See ?formulas for its priors."
    )
  }
  listed <- setdiff(names(model$grid), names(continuous_parameters(model)))
  if (length(listed) > 0L) {
    abort_sanov(c(
      "{.arg {listed}} cannot be on a grid beside a formula.",
      i = "Give one value or a {.fn continuous} range, or leave the parameter out."
    ))
  }
}

# The design as the core takes it. With no grouping factor there is one cluster.
scaled_design <- function(design, units, levels) {
  groups <- nrow(design$offsets)
  design$cluster_of <- if (is.null(levels)) rep(1L, groups) else match(design$level, levels)
  design$fixed$values <- design$fixed$values %*% units$fixed
  design$varying$values <- design$varying$values / rep(units$varying, each = groups)
  design
}

sample_regression <- function(plan, data, design, predictors) {
  model <- plan$model
  # Small counts often repeat.
  alike <- if (is_column_table(data)) {
    columns <- table_columns_of(data)
    vctrs::vec_group_id(new_data_frame(columns[names(columns) != "missing"]))
  } else {
    seq_along(data)
  }
  samples <- checked_samples(data[!duplicated(alike)], model)
  terms <- sample_terms(samples, model)
  design$term <- alike
  tick <- progress_reporter(plan$options$progress, NA, environment(), "Draws")
  run <- function(typical, is_piloted) {
    shared <- core_model(model, terms, typical)
    core_regress(shared, terms, design, predictors, c(typical), is_piloted, plan$options, tick)
  }
  has_units <- !any(is.na(predictors$unit) & is.na(predictors$scale))
  result <- if (has_units) run(plan$thetas, FALSE)
  if (length(result) == 0L) {
    # One value for all the groups shows where they lie, and how much one observation says.
    pooled <- fit_terms(terms[alike], samples[alike], plan)
    spreads <- fit_estimates(pooled, NULL, 0.5)$spread * sqrt(nobs(pooled))
    predictors$unit <- ifelse(is.na(predictors$unit), spreads, predictors$unit)
    result <- run(model_thetas(model, take_rows(pooled$grid, which.max(pooled$posterior))), TRUE)
  }
  if (length(result) == 0L) {
    abort_sanov(c(
      "No coefficients were found under which every group is possible.",
      i = "A formula may need an intercept, or its offset may be on the wrong scale."
    ))
  }
  check_result(result, model, samples)
  result
}

# Separation leaves about a third of the prior's variance, and data that bound a term next to none.
unbounded_share <- 0.1

check_bounded <- function(draws, design, predictors, units, terms) {
  owner <- design$fixed$owner
  # A shared parameter with a prior of its own may rest on it.
  is_weak <- predictors$width[owner] > predictors$unit[owner] * 2
  if (!any(is_weak)) {
    return(invisible())
  }
  # Few clusters leave the mean of their effects open too, which is no fault.
  sds <- draws[, length(owner) + seq_along(design$varying$owner), drop = FALSE]
  between <- sum_by(colMeans(sds^2), design$varying$owner, nrow(predictors)) /
    max(length(unique(design$level)), 1L)
  widths <- sqrt(predictors$width^2 + 2 * between / unbounded_share)[owner]
  scaled <- stats::cov(draws[, which(is_weak), drop = FALSE]) / tcrossprod(widths[is_weak])
  widest <- eigen(scaled, symmetric = TRUE)
  if (widest$values[[1L]] > unbounded_share) {
    direction <- units$fixed[, is_weak, drop = FALSE] %*% widest$vectors[, 1L]
    size <- abs(direction) * sqrt(colMeans(design$fixed$values^2))
    abort_unbounded_terms(terms[which(size > max(size) / 4)])
  }
}

abort_unbounded_terms <- function(terms) {
  abort_sanov(c(
    "{.arg data} leaves {.field {terms}} unbounded, so only the prior would set {?it/them}.",
    i = "That is so under separation, where some groups have all their counts at one extreme, and
         if the groups report nothing that bears on a parameter.",
    i = "Pool such groups, let them vary as in {.code (1 | group)}, or fix the parameter."
  ))
}

# A list with the draws of each term, in the units of the user's covariates.
term_draws <- function(draws, design, predictors, units) {
  owner <- design$fixed$owner
  fixed <- seq_along(owner)
  sds <- length(owner) + seq_along(units$varying)
  draws[, fixed] <- tcrossprod(draws[, fixed, drop = FALSE], units$fixed)
  draws[, sds] <- draws[, sds] / rep(units$varying, each = nrow(draws))
  for (i in which(!predictors$has_formula[owner])) {
    draws[, i] <- link_values(draws[, i], predictors, owner[[i]])
  }
  matrix_columns(draws)
}

link_values <- function(x, predictors, k) {
  core_link_values(x, predictors$link[[k]], predictors$lower[[k]], predictors$upper[[k]])
}

state_draws <- function(states, units) {
  fixed <- seq_len(ncol(units$fixed))
  root <- length(fixed) + seq_len(length(units$varying)^2)
  list(
    coefficients = units$fixed %*% states[fixed, , drop = FALSE],
    root = states[root, , drop = FALSE] / units$varying,
    effects = states[-c(fixed, root), , drop = FALSE] / units$varying
  )
}
