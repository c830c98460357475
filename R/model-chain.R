# A chain on a range, as the core takes it, and its densities.

core_transition <- function(model) {
  support <- model$space$support
  transition <- list(range = c(support$lower, support$upper))
  if (model$kind == "family") {
    transition$noise <- built_in_family(model$source$family)
    return(transition)
  }
  model$label_levels <- label_levels(model)
  transition$parameters <- length(model$grid)
  transition$log_kernel <- function(from, to, theta) {
    evaluate_log_density(model, list(to, from), theta_values(model, matrix(theta, 1L)))
  }
  transition
}

# A row for each of the `steps`, which lie on the support, and a column for each row of `at`.
chain_log_density <- function(model, steps, at) {
  model <- with_labels_of(model, at)
  table <- core_step_densities(
    core_transition(model), steps[[2L]], steps[[1L]], model_thetas(model, at)
  )
  if (anyNA(table)) {
    abort_sanov(c(
      "{.arg log_density} could not be integrated over {.arg to} at
       {describe_row(at, which(is.na(colSums(table)))[[1]])}.",
      i = "Check that its integral is finite from every value of {.arg from}."
    ))
  }
  table
}

# The parameters of an autoregression's noise family for the step from each of `from`, at the one
# row of `at` or at the matching one.
step_thetas <- function(model, at, from) {
  thetas <- model_thetas(model, at)
  thetas <- thetas[rep_len(seq_len(nrow(thetas)), length(from)), , drop = FALSE]
  centre <- thetas[, 3L] + thetas[, 1L] * (from - thetas[, 3L])
  cbind(thetas[, -(1:3), drop = FALSE], centre, thetas[, 2L], deparse.level = 0L)
}

# The next value's quantiles at the normal `scores`, with a column for each row of `at`, from the
# matching element of `from`. They are NA where it has no mass.
step_quantiles <- function(model, at, from, scores) {
  if (model$kind == "function") {
    return(model_quantiles(next_value_model(model), with_origins(at, from), scores)[[1L]])
  }
  noise <- built_in_family(model$source$family, model$space$support)
  core_quantiles(noise, scores, step_thetas(model, at, from))
}

# A chain's next value as a model of independent data, with the last as the parameter `.from`.
next_value_model <- function(model) {
  log_density <- model$log_density
  model$log_density <- function(x, .from, ...) log_density(rep(.from, length(x)), x, ...)
  model$order <- model$space$order <- 0L
  model$grid <- with_origins(model$grid, numeric(nrow(model$grid)))
  model
}

with_origins <- function(at, from) {
  new_data_frame(c(at, list(.from = from)), length(from))
}

# The normal scores of the tails, the quartiles and the median.
outline_scores <- c(-2.4, -0.7, 0, 0.7, 2.4)

# The SD of a normal with the quartiles of each column of quantiles at `outline_scores`.
outline_scale <- function(quantiles) {
  (quantiles[4L, ] - quantiles[2L, ]) / diff(outline_scores[c(2L, 4L)])
}

# For each row of `at`, the quantiles at `outline_scores` of the `step` from `origin`, and roughly
# those of the `marginal` over `n` steps, as if the chain were linear. They say where to look.
chain_outline <- function(model, at, n, origin = NULL) {
  support <- model$space$support
  if (is.null(origin)) {
    origin <- interior_points(support$lower, support$upper)
  }
  step <- step_quantiles(model, at, rep(origin, nrow(at)), outline_scores)
  step[, is.na(step[1L, ])] <- origin + outline_scores
  middle <- step[3L, ]
  room <- c(support$lower, support$upper) - origin
  nudge <- pmin.int(outline_scale(step), max(abs(room)) / 2) * sign(room[[which.max(abs(room))]])
  slope <- (step_quantiles(model, at, origin + nudge, 0)[1L, ] - middle) / nudge
  slope[is.na(slope)] <- 0
  centre <- origin + (middle - origin) * ifelse(slope < 1, pmin.int(1 / (1 - slope), n), 0)
  growth <- 1 / sqrt(pmax.int(1 - slope^2, 1 / min(n, 1e3)))
  marginal <- t((t(step) - middle) * growth + centre)
  list(step = step, marginal = pmin(pmax(marginal, support$lower), support$upper))
}
