# What sketch-update_one.R needs of a statistic and settings, worked out once. A plan has the
# `longest` `x` that it takes, `accepts(x)`, which says that the values are exactly on the support,
# and for each part a mover, function(fact, x, from, share), which gives the new fact or NULL.

recent <- new.env()

# A loop gives the same objects every time, and identical() then only compares addresses.
update_plan <- function(statistic, settings) {
  for (plan in recent$plans) {
    if (identical(plan$statistic, statistic) && identical(plan$settings, settings)) {
      return(plan)
    }
  }
  plan <- new_update_plan(statistic, settings)
  recent$plans <- c(list(plan), utils::head(recent$plans, 7L))
  plan
}

new_update_plan <- function(statistic, settings) {
  movers <- lapply(statistic$parts, part_mover)
  needs_columns <- any(c("order_by", "group_by", "step", "weights") %in% names(settings))
  is_usual <- statistic$order <= 1L && !needs_columns && all(lengths(movers) > 0L)
  is_summed <- function(part) part$kind == "moments" || isFALSE(linear_form(part)$is_whole)
  takes_chunks <- statistic$order == 0L && settings$forget == 1 &&
    all(vapply(statistic$parts, is_summed, NA))
  longest <- if (!is_usual) 0 else if (takes_chunks) Inf else 1
  list(
    statistic = statistic, settings = settings, forget = settings$forget, movers = movers,
    is_chain = statistic$order > 0L, longest = longest, accepts = support_test(settings$support)
  )
}

# A part that brings its own support tests it itself.
support_test <- function(support) {
  if (is.null(support)) {
    function(x) TRUE
  } else if (is_continuous(support)) {
    lower <- support$lower
    upper <- support$upper
    whole <- isTRUE(support$whole)
    function(x) is.double(x) && all(x >= lower & x <= upper) && (!whole || all(x == round(x)))
  } else {
    function(x) typeof(x) == typeof(support) && !anyNA(match(x, support))
  }
}

part_mover <- function(part) {
  form <- linear_form(part)
  if (!is.null(form)) {
    return(form_mover(form, part$space))
  }
  switch(part$kind,
    moments = moments_mover(part$powers),
    bins = bins_mover(part),
    "function" = if (is.null(part$keep)) function_mover(restore_function(part$definition)),
    if (is_finite_support(part$space$support)) cell_mover(part)
  )
}

move_exact <- function(fact, values, share) {
  if (!is.null(fact$residual) && all(is.finite(values))) move_means(fact, values, share)
}

moments_mover <- function(powers) {
  function(fact, x, from, share) {
    centre <- fact$centre
    if (!is.double(x) || is.null(centre)) {
      return(NULL)
    }
    means <- if (length(x) == 1L) {
      (x - centre)^powers
    } else {
      core_power_means(x, NULL, centre, length(powers), -Inf, Inf)[-1L]
    }
    fact <- if (!is.null(means)) move_exact(fact, means, share)
    if (!is.null(fact) && is_well_centred(fact)) fact
  }
}

bins_mover <- function(part) {
  slack <- break_slack(part$breaks)
  below <- part$breaks - slack
  above <- part$breaks + slack
  right <- part$right
  bins <- kept_positions(part)
  function(fact, x, from, share) {
    if (is.double(x)) {
      sides <- c(sum(x >= below), sum(x > above))
      bin <- if (is.null(right)) sides[[1L]] * (sides[[1L]] == sides[[2L]]) else sides[[1L + right]]
      if (bin > 0L && bin < length(below)) move_exact(fact, bins == bin, share)
    }
  }
}

kept_positions <- function(part) {
  if (is.null(part$keep)) seq_len(part_size(part)) else part$keep
}

# For a type, or a table of values on a finite space.
cell_mover <- function(part) {
  points <- part$space$support
  keys <- if (part$space$order > 0L) cell_keys(part$space)
  is_complete <- length(keys) == length(points)^2
  kept <- kept_positions(part)
  table <- unname(part$values)
  function(fact, x, from, share) {
    cell <- if (typeof(x) == typeof(points)) match(x, points) else NA
    if (!is.null(from) && !is.na(cell)) {
      key <- transition_keys(match(from, points), cell, length(points))
      cell <- if (is_complete) key else match(key, keys)
    }
    if (!is.na(cell) && !any(part$impossible == cell)) {
      move_exact(fact, if (is.null(table)) kept == cell else table[cell, kept], share)
    }
  }
}

form_mover <- function(form, space) {
  if (space$order > 0L) {
    return(autoregression_mover(form))
  }
  is_on_support <- support_test(space$support)
  limits <- form$limits + c(-0.5, 0.5) * form$is_whole
  function(fact, x, from, share) {
    means <- if (is_on_support(x)) form_means(form, x, limits)
    if (!is.null(means)) move_exact(fact, means[-1L], share)
  }
}

# The noise has one shape at every anchor, so its kernel is that of the standardised residuals. The
# constant that makes it a density cancels in the ratios.
autoregression_mover <- function(form) {
  theta <- unname(form$theta)
  noise <- built_in_family(form$family)
  standard <- cbind(0, 1)
  function(fact, x, from, share) {
    if (is.double(x)) {
      z <- ((x - theta[, 3L]) - theta[, 1L] * (from - theta[, 3L])) / theta[, 2L]
      ratios <- crossprod(core_log_density(noise, z, standard), form$coefficients)
      move_exact(fact, form$offset + c(ratios), share)
    }
  }
}

function_mover <- function(f) {
  function(fact, x, from, share) {
    if (typeof(x) != typeof(fact$prototype) || !is.null(fact$ranks)) {
      return(NULL)
    }
    result <- call_user_function(if (is.null(from)) f(x) else f(from, x))
    values <- if (fact$shares) single_share(result, fact$name) else single_row(result, fact$name)
    if (length(values) == length(fact$lower)) move_exact(fact, values, share)
  }
}

single_row <- function(result, names) {
  is_row <- !is.matrix(result) || dim(result)[[1L]] == 1L
  if (is_row && !is.object(result) && (is.numeric(result) || is.logical(result))) {
    own <- if (length(result) > 1L) names(result)
    if (identical(if (is.matrix(result)) dimnames(result)[[2L]] else own, names)) as.double(result)
  }
}

single_share <- function(result, levels) {
  if (length(result) == 1L && (is.character(result) || is.factor(result))) {
    is_level <- levels == if (is.object(result)) attr(result, "levels")[unclass(result)] else result
    if (isTRUE(any(is_level))) is_level
  }
}
