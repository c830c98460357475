# The quantities that `derive` takes by name: see src/core/quadrature/quantities.h.

# In the order of the core's Quantity::Kind. Any other name is a quantile.
quantity_kinds <- c("mean", "sd", "gini")

is_long_run <- function(derive) {
  is.character(derive) && any(derive %in% long_run_names)
}

check_derive <- function(derive, model) {
  if (is_long_run(derive)) {
    check_long_run(derive, model)
  } else if (is.character(derive)) {
    named_quantities(derive, model)
  } else if (!is.null(derive) && !is.function(derive)) {
    abort_argument(derive, "a function, or names such as \"mean\"", "derive")
  }
}

# As glue::quantities() reads them.
named_quantities <- function(names, model) {
  is_percentile <- grepl("^q([0-9]+[.]?[0-9]*|[.][0-9]+)$", names)
  probability <- rep(0.5, length(names))
  probability[is_percentile] <- as.double(substring(names[is_percentile], 2L)) / 100
  is_known <- names %in% c(quantity_kinds, "median") |
    (is_percentile & abs(probability - 0.5) < 0.5)
  check_each(
    names, is_known, "\"mean\", \"sd\", \"median\", \"gini\" or percentiles such as \"q95\"",
    "derive", "For a chain there are \"stationary\" and \"absorption\". Otherwise give a function."
  )
  check_distinct(names, "derive")
  if (length(names) > 0L) {
    check_has_quantities(names, model)
  }
  list(kind = match(names, quantity_kinds, length(quantity_kinds) + 1L), probability = probability)
}

check_has_quantities <- function(names, model) {
  support <- support_points(model)
  if (model$order > 0L || !(is_continuous(support) || is.numeric(support) || is.logical(support))) {
    abort_sanov(c(
      "{.code derive = \"{names[[1]]}\"} needs independent observations of one number.",
      i = "Give {.arg derive} a function of the parameters."
    ))
  }
  if ("gini" %in% names && support_limits(support)[[1L]] < 0) {
    abort_sanov(c(
      "A Gini coefficient is for values that are never negative, but {.arg model} is on
       {describe_support(support)}.",
      i = "Use a family of positive values, or {.code support = continuous(0, Inf)}."
    ))
  }
}

# A list with a vector for each of the `names`, over the rows of `at`.
quantity_columns <- function(names, model, at) {
  wanted <- named_quantities(names, model)
  family <- if (needs_nodes(model)) marginal_family(model, 1L) else core_family(model)
  values <- core_quantities(family, wanted, model_thetas(model, at, check = FALSE))
  stats::setNames(lapply(seq_along(names), function(i) values[i, ]), names)
}

# The names that the `parameters` keep beside quantities that were asked for by name. A normal's
# mean is its quantity, and gets NA. A truncated normal's is not.
names_beside <- function(parameters, derive, model) {
  is_taken <- parameters %in% if (is.character(derive)) derive
  is_same <- model$kind == "family" && is.list(support_points(model)) &&
    isTRUE(support_points(model)$is_domain) && !is_compound(model)
  replace(parameters, is_taken, if (is_same) NA else paste0(parameters[is_taken], "_parameter"))
}
