# A part whose components are linear combinations of a family's log densities, in the one form that
# the core's sums and the SQL take: h(x) = offset + kernels(x) %*% coefficients. The kernels are
# those of src/core/family, one for each row of `theta`. NULL for any other part.
linear_form <- function(part) {
  if (part$kind != "log_ratios" || is.null(part[["family"]])) {
    return(NULL)
  }
  ratios <- neighbour_ratios(diag(nrow(part$theta)))
  coefficients <- keep_components(combine_ratios(ratios, part), part$keep)
  support <- part$space$support
  list(
    family = part$family, theta = part$theta, coefficients = coefficients,
    offset = as.vector(part$log_constant %*% coefficients),
    is_whole = isTRUE(support$whole), limits = c(support$lower, support$upper)
  )
}

# The number of values of `x` that are not NA, and then their means. NULL if one of them needs a
# closer look, as those at the very edge of a range do.
form_means <- function(form, x, limits = form$limits) {
  result <- core_family_means(
    x, form$family, form$theta, form$coefficients, limits[[1L]], limits[[2L]]
  )
  if (!is.null(result)) result + c(0, form$offset)
}
