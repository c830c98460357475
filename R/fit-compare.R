#' Compare models on the same data
#'
#' Sets fits of different models side by side: how far each is from the data, and how probable each
#' is given the others. The two answer different questions, since the most probable of some bad
#' models is still bad. The plot shows each model's divergence `D`: a good model's curve comes down
#' to zero, and a bad one's stays above it. There is a panel for each parameter, in which `D` is
#' minimised over the others, and a model with no free parameter is a level line.
#'
#' The evidence is the marginal likelihood of what is known of the data, under each fit's own prior.
#' It always includes the saddlepoint term, so a fit made with `correction = "none"` is made again.
#' As with any Bayes factor, a range much wider than is plausible counts against its model. Families
#' whose parameters were left out are fitted again under one prior that they share: see [families].
#'
#' Counts and raw observations get their probability, or density. Other means get the probability of
#' their sums if all the models share one finite support, and otherwise the density of the sums. It
#' is an error if one model gives a probability where another gives a density, as a discrete and a
#' continuous model do for raw observations.
#'
#' @param ... Two or more fits from [sanov()] to the same data, or one list of them. They are called
#'   by their names, or else by the variables that hold them. For the plots, it must be empty.
#' @param prior `NULL` for equal prior probabilities, or a numeric vector with a weight for each
#'   fit. If it has names, they are matched to the fits'.
#' @return A data frame of class `sanov_comparison`, with a row for each fit, in the order given:
#'   * `model`: its name;
#'   * `divergence`: the least `D`, between grid points too. For raw continuous observations, it is
#'     measured from the nearest of the models;
#'   * `p_value`: that of [misfit()], `NA` where there is no valid test;
#'   * `log_evidence`;
#'   * `prior` and `posterior`: the model's probabilities, each summing to one.
#'
#'   `ggplot2::autoplot()` returns a ggplot, and `plot()` draws it.
#' @examples
#' set.seed(1)
#' bands <- sketch(rcauchy(200, 1), statistic_bins(c(-Inf, -3, -1, 0, 1, 2, 3, 5, Inf)))
#' location <- seq(-2, 4, by = 0.05)
#' models <- compare_fits(
#'   cauchy = sanov(model_cauchy(location, scale = 1), bands),
#'   logistic = sanov(model_logistic(location, scale = 1), bands)
#' )
#' models
#' plot(models)
#' @export
compare_fits <- function(..., prior = NULL) {
  fits <- compared_fits(list(...), as.list(substitute(list(...)))[-1L])
  lapply(fits, check_not_regression, "evidence")
  check_same_data(fits)
  prior <- model_weights(prior, names(fits), "prior")
  fits <- under_shared_prior(fits)
  evidence <- lapply(fits, fit_evidence, has_one_finite_support(fits))
  log_evidence <- vapply(evidence, `[[`, 0, "log_evidence", USE.NAMES = FALSE)
  check_comparable(lapply(evidence, `[[`, "measure"))

  tests <- lapply(unname(fits), misfit)
  distance <- least_distances(unname(fits), tests)
  table <- new_data_frame(list(
    model = names(fits), divergence = distance$least, p_value = vapply(tests, `[[`, 0, "p.value"),
    log_evidence = log_evidence, prior = prior, posterior = normalised(log(prior) + log_evidence)
  ))
  structure(
    table, fits = fits, lifts = stats::setNames(distance$lift, names(fits)),
    class = c("sanov_comparison", "data.frame")
  )
}

has_one_finite_support <- function(fits) {
  supports <- lapply(fits, function(fit) support_points(fit$model))
  !needs_nodes(fits[[1L]]$model) && length(unique(supports)) == 1L
}

compared_fits <- function(fits, expressions) {
  if (length(fits) == 1L && is.list(fits[[1L]]) && !is.object(fits[[1L]])) {
    fits <- fits[[1L]]
    expressions <- vector("list", length(fits))
  }
  for (fit in fits) {
    check_class(fit, "sanov_fit", "fits from sanov()", "...")
    check_model(fit$model, "...")
  }
  if (length(fits) < 2L) {
    abort_sanov(c(
      "{.arg ...} must hold two or more fits, not {length(fits)}.",
      i = "To judge one model alone, use {.fn misfit}."
    ))
  }
  name_fits(fits, expressions)
}

name_fits <- function(fits, expressions) {
  for (fit in fits) {
    check_class(
      fit, "sanov_fit", "fits to overlay", "...",
      "Name the other arguments, as in type = \"divergence\"."
    )
  }
  labels <- rlang::names2(fits)
  for (i in which(labels == "")) {
    labels[i] <- written_name(expressions[[i]], paste("fit", i))
  }
  stats::setNames(fits, make.unique(labels, sep = " "))
}

check_same_data <- function(fits) {
  contents <- lapply(fits, function(fit) lapply(unname(fit$data), data_content, fit$model$order))
  for (i in seq_along(fits)[-1L]) {
    same <- all.equal(contents[[1L]], contents[[i]], tolerance = 1e-13, check.attributes = FALSE)
    if (!isTRUE(same)) {
      abort_sanov(c(
        "Fits can be compared only on the same data, but {.val {names(fits)[c(1, i)]}} differ in
         their sample or their statistic.",
        i = "Give every model one sketch. {.code c(h1, h2)} is a statistic that serves both.",
        i = if (fits[[1L]]$model$order != fits[[i]]$model$order) "The models need the same order."
      ))
    }
  }
}

data_content <- function(data, order) {
  if (!inherits(data, "sanov_sketch")) {
    return(list(order, if (is.factor(data)) as.character(data) else data))
  }
  facts <- lapply(data$facts, `[`, c("lower", "upper", "centre"))
  list(data$statistic, nobs(data), facts, data$ends)
}

# Fits under an improper prior are made again under one that their families share.
under_shared_prior <- function(fits) {
  models <- lapply(fits, `[[`, "model")
  is_improper <- vapply(fits, function(fit) has_improper_prior(fit$model, fit$user_prior), NA)
  has_own <- vapply(fits, function(fit) is.function(fit$user_prior), NA)
  if (any(is_improper & has_own)) {
    abort_sanov(c(
      "The {.arg prior} of {.val {names(fits)[is_improper & has_own][1]}} leaves a parameter with an
       improper one, so it has no evidence.",
      i = "Give a prior for every parameter, or for none."
    ))
  }
  shared <- with_shared_prior(models, is_improper)
  Map(
    function(fit, model) if (identical(model, fit$model)) fit else refit(fit, model), fits, shared
  )
}

check_comparable <- function(measures) {
  names <- names(measures)
  other <- which(!vapply(measures, identical, NA, measures[[1L]]))[1L]
  if (!is.na(other)) {
    abort_sanov(c(
      "The evidence for {.val {names[c(1, other)]}} is not on one scale.",
      x = "One is {unique(unlist(measures[[1]]))}.",
      x = "The other is {unique(unlist(measures[[other]]))}.",
      i = "Give the models the same {.arg support}, or compare them on counts in bins."
    ))
  }
}

# Each fit's `least` divergence, and the `lift` that puts its own curve on that scale. A fit to raw
# continuous observations measures from a baseline of its own.
least_distances <- function(fits, tests) {
  is_raw <- FALSE
  distances <- mapply(function(fit, test) {
    if (nobs(fit) == 0 || (!is.null(test$divergence) && !needs_bins(fit))) {
      return(c(sum(test$divergence), 0))
    }
    minimum <- least_deviance(fit)
    is_raw <<- minimum$best$is_relative
    node <- which.min(fit$divergence)
    at_node <- sum(sample_deviances(minimum$problem, take_rows(fit$grid, node)))
    c(minimum$best$deviance, at_node) / (2 * sum(minimum$problem$sizes)) -
      c(0, fit$divergence[[node]])
  }, fits, tests)
  distances <- distances - is_raw * min(distances[1L, ])
  list(least = distances[1L, ], lift = is_raw * distances[2L, ])
}

#' @export
print.sanov_comparison <- function(x, digits = 3, ...) {
  shown <- as.data.frame(x)
  if (is.numeric(shown$log_evidence)) {
    shown$log_evidence <- format(round(shown$log_evidence, 2), nsmall = 2)
  }
  for (name in intersect(c("divergence", "p_value", "posterior"), names(shown))) {
    shown[[name]] <- vapply(shown[[name]], format, "", digits = digits)
  }
  print(shown, digits = digits, row.names = FALSE)
  if (isTRUE(x$p_value[which.max(x$posterior)] < false_alarm_rate)) {
    writeLines(c("", "! Even the most probable of these models misfits."))
  }
  invisible(x)
}
