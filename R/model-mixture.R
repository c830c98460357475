#' Mixtures, and families with extra zeros
#'
#' `model_mixture()` draws each observation from one of several families. `model_zero_inflated()`
#' adds a mass at 0 to a family of counts or of positive amounts, such as costs.
#'
#' A mixture's parameters are those of its components, numbered in order, as in `mean_1` and `sd_2`,
#' and then `weight_1` and so on for all but the last. Its prior gives no weight to values at which
#' the components' medians decrease, so that their labels cannot switch.
#'
#' A component may hold none of the data, so a flat prior would leave the posterior improper. In a
#' mixture, a location that is left out has a normal prior about a first guess from the data, with
#' three times the guessed scale as its SD. The log of a scale has one with an SD of 2. Observations
#' that tie are read as rounded to the least gap between them, or a component could shrink onto
#' them.
#'
#' @param ... Two or more models from the built-in [families], in the order of their medians. They
#'   must all be continuous, all on the counts, or all on points.
#' @param weights `NULL` for unknown weights, with a uniform prior. Or a numeric vector that fixes
#'   them, with a positive number for each component.
#' @param model A model from the built-in [families] that has no negative values.
#' @param zero The extra mass: one probability, several, or a [continuous()] range. Left out, it has
#'   Jeffreys's prior.
#' @returns A model, of class `sanov_model`.
#' @examples
#' bands <- sketch(faithful$waiting, statistic_bins(c(-Inf, seq(47.5, 92.5, by = 5), Inf)))
#' sanov(model_mixture(model_normal(sd = 6), model_normal(sd = 6)), bands)
#'
#' visits <- reported_counts(c("0" = 61, "1" = 12, "2" = 14, "3" = 8, "4" = 5))
#' sanov(model_zero_inflated(model_poisson()), visits)
#' @export
model_mixture <- function(..., weights = NULL) {
  components <- unname(list(...))
  count <- length(components)
  if (count < 2L) {
    abort_sanov("{.arg ...} must hold two or more models, not {count}.")
  }
  lapply(components, check_component, "...")
  numbered <- function(fields) {
    do.call(c, Map(function(x, k) stats::setNames(x, paste0(names(x), "_", k, recycle0 = TRUE)),
                   fields, seq_len(count)))
  }
  values <- lapply(numbered(lapply(components, parameter_settings)), function(value) {
    if (is_continuous(value) && is_open(value) && is.null(value[["width"]])) {
      value[c("prior", "width")] <- list("near", if (value$lower == -Inf) 3 else 2)
    }
    value
  })
  shares <- mixture_weights(weights, count)
  ranges <- c(
    numbered(lapply(components, `[[`, "ranges")), rlang::rep_named(names(shares), "probability")
  )
  name <- paste("Mixture of", toString(vapply(components, `[[`, "", "name")))
  model <- compound_model("mixture", name, components, c(values, shares), ranges)
  model$poles <- numbered(lapply(components, function(x) c(numeric(), x$poles)))
  if (!any(is_in_order(model, scattered_parameters(model, 256L)))) {
    abort_sanov(c(
      "The components of a mixture must be in the order of their medians.",
      i = "Give {.arg ...} the one with the least median first."
    ))
  }
  model
}

#' @rdname model_mixture
#' @export
model_zero_inflated <- function(model, zero) {
  check_component(model)
  if (support_limits(support_points(model))[[1L]] < 0) {
    abort_sanov(c(
      "{.arg model} must have no negative values, but it is on
       {describe_support(support_points(model))}.",
      i = "Use a family of counts or amounts, or give it {.code support = continuous(0, Inf)}."
    ))
  }
  zero <- if (missing(zero)) default_range("probability") else as_parameter_values(zero, "zero")
  check_ranges(list(zero = zero), c(zero = "probability"))
  compound_model(
    "zero_inflated", paste("Zero-inflated", model$name), list(model),
    c(parameter_settings(model), list(zero = zero)), c(model$ranges, zero = "probability"), 0
  )
}

check_component <- function(model, arg = rlang::caller_arg(model)) {
  check_model(model, arg)
  if (model$kind != "family" || model$order > 0L || is_compound(model)) {
    abort_sanov(c(
      "{.arg {arg}} must hold built-in families, not {.val {model$name}}.",
      i = "Write any other mixture with {.fn model_iid}."
    ))
  }
}

is_compound <- function(model) {
  !is.null(.subset2(model, "source")[["components"]])
}

# Whether one value of a continuous model, zero, has a mass of its own.
has_atom <- function(model) {
  identical(.subset2(model, "source")$family, "zero_inflated") && is_dense(support_points(model))
}

mixture_weights <- function(weights, count) {
  names <- paste0("weight_", seq_len(count - 1L))
  if (is.null(weights)) {
    return(rlang::rep_named(names, list(continuous(0, 1))))
  }
  check_numbers(weights)
  if (length(weights) != count || any(weights <= 0)) {
    abort_argument(weights, paste(count, "positive numbers, one for each component"), "weights")
  }
  stats::setNames(as.list(weights[-count] / sum(weights)), names)
}

# Each of a family's parameters as its constructor takes it: a range, or its values.
parameter_settings <- function(model) {
  values <- c(lapply(model$grid, unique), model$fixed)
  values[names(continuous_parameters(model))] <- continuous_parameters(model)
  values[names(model$ranges)]
}

# Its support is that of all the `components`, and any `extra` point.
compound_model <- function(family, name, components, values, ranges, extra = NULL) {
  supports <- lapply(components, support_points)
  kinds <- unique(vapply(supports, function(x) is_continuous(x) + is_dense(x), 0L))
  if (length(kinds) > 1L) {
    abort_sanov(c(
      "The components must all be continuous, all on the counts, or all on points.",
      x = "They are on {unique(vapply(supports, describe_support, ''))}.",
      i = "Give them one {.arg support}."
    ))
  }
  support <- if (kinds == 0L) {
    sort(unique(c(extra, unlist(supports))))
  } else {
    ends <- range(extra, unlist(lapply(supports, support_limits)))
    new_range(ends[[1L]], ends[[2L]], whole = kinds == 1L, is_domain = TRUE)
  }
  source <- list(family = family, components = lapply(components, core_family))
  new_model(
    "family", name, new_space(support), as_parameters(values), ranges = ranges, source = source
  )
}

is_mixture <- function(model) {
  identical(.subset2(model, "source")$family, "mixture")
}

# For each row of `at`: whether a mixture's weights are valid and its medians do not decrease.
is_in_order <- function(model, at) {
  thetas <- model_thetas(model, at, check = FALSE)
  last <- 0L
  below <- list(median = -Inf, mean = -Inf)
  # The medians of counts often tie, and their means then decide.
  wanted <- named_quantities(c("median", if (!is_dense(support_points(model))) "mean"), model)
  is_valid <- TRUE
  for (component in model$source$components) {
    columns <- last + seq_along(component$parameters)
    own <- core_quantities(component, wanted, thetas[, columns, drop = FALSE])
    median <- own[1L, ]
    mean <- own[nrow(own), ]
    is_valid <- is_valid &
      (median > below$median | (median == below$median & mean >= below$mean)) %in% TRUE
    below <- list(median = median, mean = mean)
    last <- max(columns)
  }
  is_valid & rowSums(thetas[, -seq_len(last), drop = FALSE]) <= 1
}
