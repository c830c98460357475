# The term for the means of a statistic on an infinite support. The core chooses where to evaluate
# the statistic, so each part is described as a formula that it knows, or as a function to call.

means_term <- function(sketch, model) {
  sketch <- unclass(sketch)
  sums <- core_sums(.subset2(sketch$statistic, "parts"), sketch$facts, sketch$n, model)
  sums$is_discounted <- isTRUE(sketch$settings$forget < 1)
  c(sums, bound_events(sketch), list(kind = "means", measure = means_measure))
}

means_measure <- "a density of the means"

# As glue::sums() reads it. `as_points` turns the core's numbers into points of the support.
core_sums <- function(parts, facts, n, model, as_points = identity) {
  support <- .subset2(model, "space")$support
  lower <- upper <- NULL
  described <- parts
  for (i in seq_along(parts)) {
    described[[i]] <- core_part(parts[[i]], facts[[i]], support, as_points)
    lower <- c(lower, facts[[i]]$lower)
    upper <- c(upper, facts[[i]]$upper)
  }
  check_components(length(lower), "data")
  check <- function(x) {
    space <- node_space(as_points(x), support)
    Map(function(part, fact) part_kind(part)$on_cells(part, fact, space), parts, facts)
  }
  list(n = n, parts = described, lower = lower, upper = upper, is_discounted = FALSE, check = check)
}

core_part <- function(part, fact, support, as_points) {
  is_numeric <- is_continuous(support) || is.double(support)
  if (part$kind == "moments" && is_numeric) {
    return(list(kind = "moments", powers = part$powers, centre = sum(fact$centre)))
  }
  form <- linear_form(part)
  if (!is.null(form) && is_continuous(support) && is_within(support, part$space$support)) {
    return(list(
      kind = "log_ratios", family = built_in_family(form$family, part$space$support),
      anchors = form$theta, coefficients = form$coefficients
    ))
  }
  list(
    kind = "callback", size = length(fact$lower),
    values = part_callback(part, fact, support, as_points),
    breaks = interval_breaks(list(part), is_continuous(support) && isTRUE(support$whole)),
    may_jump = !part$kind %in% c("bins", "type"), thresholds = named_numbers(part$definition)
  )
}

is_within <- function(range, other) {
  range$lower >= other$lower && range$upper <= other$upper &&
    (isTRUE(range$whole) || !isTRUE(other$whole))
}

node_space <- function(points, support) {
  is_counts <- is_continuous(support) && isTRUE(support$whole) || !is_infinite_support(support)
  list(support = points, order = 0L, steps = list(points), is_continuous = !is_counts)
}

# The part's values at some points, with NaN where the data cannot have been.
part_callback <- function(part, fact, support, as_points) {
  on_cells <- part_kind(part)$on_cells
  # Whether the support has every level is checked apart, since a few points need not.
  fact$lower[] <- 0
  fact$is_partial <- TRUE
  values <- function(points) {
    values <- on_cells(part, fact, node_space(points, support))
    if (is.matrix(values)) values else values_as_matrix(values) + 0 * values$group
  }
  function(x, probe) {
    points <- as_points(x)
    if (!probe) {
      return(values(points))
    }
    # A probe may lie so far out that the function fails there.
    failed <- function(error) rep(NaN, NROW(points) * length(fact$lower))
    tryCatch(suppressWarnings(values(points)), sanov_error = failed)
  }
}
