# A user's density of independent data on an infinite support, as glue::normaliser() reads it. A
# variable on given points is known to the core by their positions among variable_points().
#
# `model$places`, if there are any, are points near which the data lie: see with_places().
# Its totals are accurate enough for the likelihood of `n` observations.
core_density <- function(model, n = 1) {
  model$label_levels <- label_levels(model)
  support <- model$space$support
  variables <- region_variables(support)
  places <- if (is.null(model$places)) list(NULL) else point_codes(model$places, support)
  last <- values <- NULL
  value_at <- function(theta) {
    if (!identical(theta, last)) {
      last <<- theta
      values <<- theta_values(model, matrix(theta, 1L))
    }
    values
  }
  list(
    kind = "density", n = n, variables = Map(core_variable, variables, places),
    parameters = length(parameter_grid(model)), constants = density_constants(model),
    members = t(model_thetas(model, spread_values(model))),
    log_kernel = function(theta, codes, probe) {
      at <- value_at(theta)
      steps <- list(coded_points(codes, support))
      if (probe) {
        # Probes go far beyond any mass, where a formula may overflow through no fault of the user.
        return(suppressWarnings(evaluate_log_density(model, steps, at, lenient = TRUE)))
      }
      evaluate_log_density(model, steps, at)
    },
    cdf = if (!is.null(model[["cdf"]])) function(theta, x) evaluate_cdf(model, x, value_at(theta)),
    has_no_integral = function(theta) abort_no_integral(support, value_at(theta))
  )
}

# The first, the middle and the last of the grid, and likewise nearly across any ranges.
spread_values <- function(model) {
  at <- take_rows(model$grid, round(seq(1, nrow(model$grid), length.out = 3L)))
  ranges <- continuous_parameters(model)
  at[names(ranges)] <- lapply(ranges, range_values, c(0.05, 0.5, 0.95))
  at
}

core_variable <- function(variable, places) {
  listed <- !is_continuous(variable)
  range <- if (listed) new_range(1, length(variable), whole = TRUE) else variable
  list(
    lower = range$lower, upper = range$upper, whole = isTRUE(range$whole), listed = listed,
    places = as.double(places)
  )
}

# Numbers are in increasing order, so that their positions have the same quantiles.
variable_points <- function(variable) {
  if (is.numeric(variable)) sort(variable) else variable
}

# A list with the core's numbers for each variable.
point_codes <- function(points, support) {
  Map(function(values, variable) {
    as.double(if (is_continuous(variable)) values else match(values, variable_points(variable)))
  }, variables_of(points), region_variables(support))
}

# The inverse of point_codes().
coded_points <- function(codes, support) {
  if (is_continuous(support)) {
    return(codes[[1L]])
  }
  new_data_frame(Map(variable_values, unclass(support), codes))
}

variable_values <- function(variable, codes) {
  if (is_continuous(variable)) codes else variable_points(variable)[codes]
}

most_constants <- 100L

# The numbers that the density's code names, with either sign: the likeliest places for a narrow
# peak or an edge.
density_constants <- function(model) {
  numbers <- c(named_numbers(unname(model$fixed)), function_numbers(model$log_density, 2L))
  utils::head(unique(c(0, rbind(numbers, -numbers))), most_constants)
}

# Those in its body and in the short vectors that it uses, and in its helpers to some `depth`.
function_numbers <- function(f, depth) {
  if (!is_user_function(f) || depth < 0L) {
    return(double())
  }
  outside <- lapply(setdiff(all.names(body(f)), c(names(formals(f)), "...")), function(name) {
    # It may be a local variable's name, which outside stands for an argument that was not given.
    value <- tryCatch(get0(name, environment(f)), error = function(error) NULL)
    if (is.function(value)) {
      function_numbers(value, depth - 1L)
    } else if (is.numeric(value) && length(value) <= most_constants) {
      named_numbers(value)
    }
  })
  c(double(), named_numbers(body(f)), unlist(outside))
}

abort_no_integral <- function(support, at_row) {
  abort_sanov(c(
    "{.arg log_density} has no finite integral over
     {if (is_continuous(support)) describe_range(support) else 'the support'} at
     {parameter_labels(at_row)}.",
    i = "Give {.arg support} finite ends, or leave out that parameter value."
  ))
}

# `values` have a column or an element for each row of `at`, which is NaN if its integral failed.
check_integrated <- function(values, at) {
  failed <- which(is.nan(values))
  if (length(failed) > 0L) {
    abort_unintegrated(take_rows(at, (failed[[1L]] - 1L) %/% (length(values) / nrow(at)) + 1L))
  }
  values
}

abort_unintegrated <- function(at_row) {
  abort_sanov(c(
    "The integral of the density does not converge at {parameter_labels(at_row)}.",
    i = "It may be too rough, or too narrow for the precision of numbers: smooth it, or centre the
         data."
  ))
}

# The normalised log density at `points` on the support, with a column for each row of `at`.
user_log_density <- function(model, points, at) {
  model <- with_labels_of(model, at)
  codes <- as.double(unlist(point_codes(points, model$space$support), use.names = FALSE))
  table <- core_user_density(core_density(model), codes, model_thetas(model, at))
  check_integrated(attr(table, "log_total"), at)
  matrix(table, ncol = nrow(at))
}

# The log of the density's integral at each row of `at`. With no mass at all it stays zero.
function_log_totals <- function(model, at) {
  model <- with_labels_of(model, at)
  table <- core_user_density(core_density(model), double(), model_thetas(model, at))
  totals <- check_integrated(attr(table, "log_total"), at)
  replace(totals, totals == -Inf, 0)
}
