# The ranges and priors of parameters that are left out. A range's `prior` is one of those in
# src/core/posterior/range.h: "even" on its own scale, "flat" on the natural one, Jeffreys's for a
# "rate" or a "share", or normal with some `width` in the log of a "shape" or "near" the data.

# `domain` names one of `parameter_ranges`, and `given` is what the family's entry says, if
# anything.
default_range <- function(domain, given = NULL) {
  range <- switch(domain,
    real = list(lower = -Inf, upper = Inf, log = FALSE, prior = "even"),
    positive = , non_negative = list(lower = 0, upper = Inf, log = TRUE, prior = "even"),
    list(lower = 0, upper = 1, log = FALSE, prior = "share")
  )
  range[names(given)] <- given
  class(range) <- "sanov_continuous"
  range
}

# For a shape whose far values give another family, as a t's degrees of freedom give the normal.
# The likelihood levels off there, so the prior must be proper.
shape_prior <- function(median, width) {
  list(prior = "shape", centre = log(median), width = width)
}

is_default <- function(range) {
  !is.null(.subset2(range, "prior"))
}

is_open <- function(range) {
  .subset2(range, "lower") == -Inf || .subset2(range, "upper") == Inf
}

has_open_range <- function(model) {
  for (range in continuous_parameters(model)) {
    if (is_open(range)) {
      return(TRUE)
    }
  }
  FALSE
}

# The parameters whose range has no proper prior of its own.
unbounded_parameters <- function(model) {
  ranges <- continuous_parameters(model)
  names(ranges)[vapply(ranges, function(range) is_open(range) && is.null(range[["width"]]), NA)]
}

# Whether the model's own prior has no finite mass, where the user's `prior` does not replace it.
has_improper_prior <- function(model, prior) {
  !all(unbounded_parameters(model) %in% parameters_named_by(prior, model))
}

parameters_named_by <- function(prior, model) {
  names <- if (is.function(prior)) names(formals(args(prior)))
  if ("..." %in% names) names(model$grid) else names
}

# The ranges, each with the prior that it has beside a user's `prior`.
ranges_under <- function(prior, model) {
  ranges <- continuous_parameters(model)
  if (!is.function(prior)) {
    return(ranges)
  }
  is_flat <- names(ranges) %in% parameters_named_by(prior, model) | !vapply(ranges, is_default, NA)
  ranges[is_flat] <- lapply(ranges[is_flat], function(range) {
    range$prior <- "flat"
    range
  })
  ranges
}

# The model with its open ranges where a fit has put them. `placement` has a column for each range.
place_ranges <- function(model, placement) {
  grid <- parameter_grid(model)
  ranges <- attr(grid, "continuous")
  for (j in which(vapply(ranges, is_open, NA))) {
    ranges[[j]][c("centre", "scale")] <- list(placement[[1L, j]], placement[[2L, j]])
  }
  attr(grid, "continuous") <- ranges
  model$grid <- grid
  model
}

# A phrase for the prior that a range gives the parameter `name`.
describe_range_prior <- function(range, name) {
  on_scale <- if (range$log) sprintf("log(%s)", name) else name
  switch(c(range[["prior"]], "even")[[1L]],
    even = paste(if (is_open(range)) "flat in" else "uniform in", on_scale),
    flat = paste("flat in", name),
    rate = , share = paste("Jeffreys's for", name),
    shape = sprintf("%s normal(log(%s), %s)", on_scale, signif(exp(range$centre), 3L), range$width),
    near = paste(on_scale, "normal about the data's first guess")
  )
}

describe_prior <- function(model, prior) {
  if (!is.null(model[["shared"]])) {
    return(model$shared)
  }
  ranges <- continuous_parameters(model)
  if (is.function(prior)) {
    ranges <- Filter(is_default, ranges[!names(ranges) %in% parameters_named_by(prior, model)])
  }
  has_grid <- length(model$grid) > length(continuous_parameters(model))
  phrases <- c(
    if (!is.null(prior)) "as given",
    if (is.null(prior) && has_grid) "equal weights on the grid",
    unlist(Map(describe_range_prior, ranges, names(ranges)), use.names = FALSE)
  )
  if (length(phrases) > 0L) paste(phrases, collapse = "; ")
}
