# Improper priors have no scale, so families that are weighed against each other share one: see
# src/core/posterior/shared_prior.h. A model that has it is marked by `shared`, a phrase to print.

relative_prior <- "flat in log(median), and shared by all the families in log(IQR / median)"

# Whether the parameters that have no proper prior are just those that the family leaves so.
can_share_prior <- function(model) {
  free <- unbounded_parameters(model)
  own <- if (model$kind == "family") improper_by_default(model)
  length(free) > 0L && setequal(free, own) &&
    all(vapply(continuous_parameters(model)[free], is_default, NA))
}

improper_by_default <- function(model) {
  source <- model$source
  if (source$family == "zero_inflated") {
    source$family <- source$components[[1L]]$name
  }
  priors <- family_entries[[source$family]]$priors
  is_proper <- vapply(priors, function(prior) !is.null(prior$width), NA)
  is_unbounded <- model$ranges %in% c("real", "positive", "non_negative")
  setdiff(names(model$ranges)[is_unbounded], names(priors)[is_proper])
}

# `models` is a named list, and `is_improper` says which of them have such a prior.
with_shared_prior <- function(models, is_improper) {
  if (!any(is_improper)) {
    return(models)
  }
  check_can_share(models, is_improper)
  supports <- lapply(models, support_points)
  # Locations and scales on the whole line have one prior as they are.
  if (all(vapply(supports, function(x) is_continuous(x) && x$lower == -Inf, NA))) {
    return(models)
  }
  lapply(models, function(model) {
    if (is_dense(support_points(model))) {
      model$shared <- relative_prior
      return(model)
    }
    # The median of counts moves in steps, so they share a prior that is flat in the log mean.
    for (name in unbounded_parameters(model)) {
      attr(model$grid, "continuous")[[name]]$prior <- "even"
    }
    model
  })
}

check_can_share <- function(models, is_improper) {
  can_share <- is_improper & vapply(models, can_share_prior, NA)
  sizes <- lengths(lapply(models, unbounded_parameters))
  is_dense <- vapply(models, function(model) is_dense(support_points(model)), NA)
  if (!all(can_share) || (!all(is_dense) && length(unique(sizes)) > 1L)) {
    abort_sanov(c(
      "The prior of {.val {names(models)[is_improper][1]}} is improper, so it can be weighed only
       against families that share it.",
      x = "{.val {names(models)[c(which(!can_share), length(models))[1]]}} cannot share it.",
      i = "Leave out the location and the scale of every family, or give them all finite ranges."
    ))
  }
}
