# The model of a family that the core evaluates. The parameters are the arguments in `frame` that
# the `entry` names.
family_model <- function(family, support, entry = family_entries[[family]], order = 0L,
                         frame = parent.frame()) {
  ranges <- c(entry$ranges, if (!is.null(entry$either)) one_of(entry$either, frame))
  domain <- if (is.null(entry$domain)) c(-Inf, Inf) else entry$domain
  given <- lapply(rlang::set_names(names(ranges)), function(parameter) {
    if (order == 0L && is_left_out(parameter, frame)) {
      return(default_range(ranges[[parameter]], entry$priors[[parameter]]))
    }
    eval(call("check_required", as.name(parameter), parameter), frame)
    if (is_formula(frame[[parameter]])) {
      return(formula_range(frame[[parameter]], default_range(ranges[[parameter]]), parameter))
    }
    frame[[parameter]]
  })
  check_grid_size(given)
  values <- Map(as_parameter_values, given, names(given))
  check_ranges(values, ranges)
  check_transition_count(support, order)
  space <- complete_space(as_family_support(support, domain, isTRUE(entry$whole)), order)
  source <- list(family = family, x = if (!is_continuous(space$support)) space$support)
  source$graph <- space$graph
  model <- new_model(
    "family", entry$name, space, as_parameters(values),
    ranges = ranges, poles = entry$poles, source = source
  )
  check_chain_ranges(model)
  family_theta(model, model$grid) # For its checks.
  inform_two_numbers(given, support, counts = names(which(ranges == "count")))
  model
}

# The range of whichever of two alternative arguments the caller was given, or else of the first.
one_of <- function(ranges, frame) {
  absent <- vapply(names(ranges), is_left_out, NA, frame)
  if (!any(absent)) {
    abort_sanov("Give only one of {.arg {names(ranges)}}, not both.")
  }
  ranges[which.min(absent)]
}

is_left_out <- function(name, frame) {
  eval(call("missing", as.name(name)), frame)
}

as_family_support <- function(support, domain, whole) {
  if (is.null(support) || is_continuous(support)) {
    if (isTRUE(support$whole) && !whole) {
      abort_whole_numbers("The support of a continuous family", "Give points, or use model_iid().")
    }
    return(family_range(support, round(domain), whole))
  }
  support <- as_support(support)
  if (is.logical(support)) {
    support <- as.double(support)
  }
  if (!is.numeric(support)) {
    expected <- "a numeric vector or continuous()"
    abort_argument(support, expected, "support", "For labels, use model_table().")
  }
  if (whole) {
    check_each(support, support == round(support), "whole numbers", "support")
  }
  if (!any(support >= domain[[1L]] & support <= domain[[2L]])) {
    abort_off_domain(support, domain)
  }
  support
}

abort_off_domain <- function(support, domain) {
  abort_sanov(c(
    "{.arg support} has no point that this family can take: it is {describe_support(support)}.",
    i = "Give points between {round(domain[[1]])} and {domain[[2]]}."
  ))
}

# The standard parameters, fixed ones too: a row for each row of `at`.
family_theta <- function(model, at) {
  values <- c(at, model$fixed)[names(model$ranges)]
  check_ranges(values, model$ranges)
  check_poles(values, model$poles, model$source$x)
  standard <- family_entries[[model$source$family]]$standard
  if (!is.null(standard)) {
    values <- do.call(standard, values)
  }
  do.call(cbind, lapply(values, rep_len, nrow(at)))
}

check_poles <- function(values, poles, points, arg = "support") {
  for (name in names(poles)) {
    if (min(values[[name]]) < 1 && poles[[name]] %in% points) {
      abort_sanov(c(
        "{.arg {arg}} holds {poles[[name]]}, where the density is infinite for
         {.arg {name}} = {min(values[[name]])}.",
        i = if (arg == "support") "Leave that point out, for example by using midpoints.",
        i = if (arg != "support") "If it was rounded, give the data as counts in bins."
      ))
    }
  }
}
