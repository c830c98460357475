# Each variable's own distribution, for a model of independent data on an infinite support.

# That of variable `k`, as glue::family() reads it. A user's is accurate enough to show and to
# predict from, but not for a likelihood.
marginal_family <- function(model, k) {
  if (model$kind == "family") core_family(model) else c(core_density(model), marginal = k)
}

# For each variable, a matrix with a row for each of the normal `scores` and a column for each row
# of `at`, or NULL if it is on given points. A column is NaN if the model has no mass there.
model_quantiles <- function(model, at, scores) {
  model <- with_labels_of(model, at)
  thetas <- model_thetas(model, at)
  variables <- region_variables(model$space$support)
  lapply(seq_along(variables), function(k) {
    if (is_continuous(variables[[k]])) core_quantiles(marginal_family(model, k), scores, thetas)
  })
}

# The quantiles of variable `k` in the mixture of the rows of `at`.
mixture_quantiles <- function(model, k, at, weight, probs) {
  family <- marginal_family(model, k)
  codes <- core_mixture_quantiles(family, model_thetas(model, at), weight / sum(weight), probs)
  if (anyNA(codes)) {
    check_integrated(core_quantiles(family, 0, model_thetas(model, at)), at)
  }
  variable_values(region_variables(model$space$support)[[k]], codes)
}
