# From a model's formulas and a table's keys to model matrices.

# In the order of the core's Link::Kind.
link_names <- c("identity", "log", "logit", "probit", "log_probit")

# A row for each free parameter: its `place` in theta, its link between `lower` and `upper`, and the
# fields of the core's PredictorPrior.
predictor_table <- function(model) {
  ranges <- continuous_parameters(model)
  described <- core_ranges(model, ranges)
  bind_points(lapply(seq_along(ranges), function(k) {
    range <- described[[k]]
    ends <- sum(is.finite(c(range$lower, range$upper)))
    is_uniform <- ends == 2L && !is_default(range)
    link <- if (is_uniform) 4L + range$log else ends + 1L
    has_scale <- range$unit %in% seq_along(model$ranges) && model$order == 0L
    prior <- if (is_uniform) {
      c(0, 1)
    } else if (identical(range$prior, "shape") && is.null(range$formula)) {
      c(range$centre, range$width)
    } else {
      c(NA_real_, NA_real_)
    }
    new_data_frame(list(
      name = names(ranges)[[k]], place = as.integer(range$parameter), link = link,
      lower = range$lower, upper = range$upper, centre = prior[[1L]], width = prior[[2L]],
      unit = if (link == 1L) NA_real_ else 1,
      scale = if (has_scale) as.integer(range$unit) else NA_integer_,
      has_formula = !is.null(range$formula)
    ))
  }))
}

# The formulas as they apply to these `keys`, in a form that serves other keys too. For each
# parameter there is a `fixed` recipe and a list of `varying` ones. `grouping` is their factor.
regression_recipes <- function(model, keys) {
  formulas <- lapply(continuous_parameters(model), function(range) {
    if (is.null(range$formula)) stats::as.formula("~ 1", baseenv()) else range$formula
  })
  bars <- lapply(formulas, function(formula) {
    if (any(c("|", "||") %in% all.names(formula))) reformulas::findbars(formula)
  })
  groupings <- unique(lapply(unlist(unname(bars)), `[[`, 3L))
  if (length(groupings) > 1L) {
    abort_sanov(c(
      "Effects can vary over one grouping factor, not over
       {.code {vapply(groupings, deparse1, '')}}.",
      i = "Make the others fixed terms, or roll them up with {.fn merge}."
    ))
  }
  parameters <- Map(function(formula, own, name) {
    recipe_of <- function(terms) {
      new_recipe(rlang::new_formula(NULL, terms, environment(formula)), keys, name)
    }
    fixed <- if (is.null(own)) formula[[2L]] else reformulas::nobars(formula[[2L]])
    list(
      fixed = recipe_of(if (is.null(fixed)) 1 else fixed),
      varying = lapply(own, function(bar) recipe_of(bar[[2L]]))
    )
  }, formulas, bars, names(formulas))
  grouping <- if (length(groupings) > 0L) {
    rlang::new_formula(NULL, groupings[[1L]], environment(formulas[lengths(bars) > 0L][[1L]]))
  }
  list(parameters = parameters, grouping = grouping)
}

new_recipe <- function(formula, keys, name) {
  frame <- key_frame(list(terms = formula, name = name), keys)
  for (variable in names(frame)) {
    if (!is.numeric(frame[[variable]]) && length(unique(frame[[variable]])) < 2L) {
      abort_sanov(c(
        "{.field {variable}} has one value in all the groups, so its effect on {.arg {name}} cannot
         be estimated.",
        i = "Take it out of the formula."
      ))
    }
  }
  terms <- attr(frame, "terms")
  list(
    terms = terms, name = name, levels = stats::.getXlevels(terms, frame),
    contrasts = attr(stats::model.matrix(terms, frame), "contrasts")
  )
}

key_frame <- function(recipe, keys) {
  name <- recipe$name
  is_known <- function(variable) {
    value <- get0(variable, environment(recipe$terms))
    variable %in% c(names(keys), ".") || !(is.null(value) || is.function(value))
  }
  unknown <- Filter(Negate(is_known), all.vars(recipe$terms))
  if (length(unknown) > 0L) {
    abort_sanov(c(
      "The formula of {.arg {name}} uses {.field {unknown}}, which {?is/are} not among the keys.",
      i = "The keys are {.field {names(keys)}}. A covariate must be a column of {.arg by}."
    ))
  }
  keys[] <- lapply(keys, decode_variable)
  frame <- with_user_errors(
    stats::model.frame(
      recipe$terms, keys, na.action = stats::na.pass, xlev = recipe$levels,
      drop.unused.levels = is.null(recipe$levels)
    ),
    name, "Its formula could not be evaluated on the keys."
  )
  for (variable in names(frame)) {
    column <- frame[[variable]]
    is_bad <- rowSums(as.matrix(if (is.numeric(column)) !is.finite(column) else is.na(column))) > 0
    if (any(is_bad) || length(is_bad) != nrow(keys)) {
      abort_sanov(c(
        "{.field {variable}} in the formula of {.arg {name}} needs a finite value for each group.",
        x = if (any(is_bad)) "It has none for {.val {key_labels(keys)[is_bad][[1]]}}.",
        i = "Drop such groups with {.fn subset}, or give missing keys a label."
      ))
    }
  }
  frame
}

# With the `offset` as an attribute.
recipe_matrix <- function(recipe, keys) {
  frame <- key_frame(recipe, keys)
  values <- stats::model.matrix(recipe$terms, frame, contrasts.arg = recipe$contrasts)
  offset <- stats::model.offset(frame)
  structure(values, offset = if (is.null(offset)) double(nrow(values)) else as.double(offset))
}

# The label of each row's level of the grouping factor: NA if it is missing.
grouping_levels <- function(grouping, keys) {
  variables <- as.list(attr(stats::terms(grouping), "variables"))[-1L]
  if (!all(all.vars(grouping) %in% names(keys))) {
    return(rep(NA_character_, nrow(keys)))
  }
  values <- lapply(variables, eval, keys, environment(grouping))
  replace(key_labels(values), Reduce(`|`, lapply(values, is.na)), NA)
}

# The `values` of some model matrices side by side, and the `owner` of each column.
bind_covariates <- function(matrices, owners, rows) {
  values <- matrix(as.double(unlist(matrices, use.names = FALSE)), rows)
  colnames(values) <- unlist(lapply(matrices, colnames), use.names = FALSE)
  list(values = values, owner = rep(as.integer(owners), vapply(matrices, ncol, 0L)))
}

regression_design <- function(recipes, keys) {
  parameters <- unname(recipes$parameters)
  fixed <- lapply(parameters, function(own) recipe_matrix(own$fixed, keys))
  blocks <- lapply(parameters, `[[`, "varying")
  varying <- lapply(do.call(c, blocks), recipe_matrix, keys)
  list(
    offsets = matrix(unlist(lapply(fixed, attr, "offset")), nrow(keys)),
    fixed = bind_covariates(fixed, seq_along(fixed), nrow(keys)),
    varying = bind_covariates(varying, rep(seq_along(blocks), lengths(blocks)), nrow(keys)),
    blocks = vapply(varying, ncol, 0L),
    level = if (!is.null(recipes$grouping)) grouping_levels(recipes$grouping, keys)
  )
}

# The matrix that turns each parameter's fixed covariates into orthogonal ones of mean square one.
orthogonaliser <- function(fixed, names) {
  size <- ncol(fixed$values)
  check_size(size, max_coefficients, "coefficients", "model", "Let a large factor's effects vary.")
  result <- matrix(0, size, size)
  for (columns in split(seq_len(size), fixed$owner)) {
    values <- fixed$values[, columns, drop = FALSE]
    decomposition <- qr(values)
    check_full_rank(decomposition, values, names[[fixed$owner[[columns[[1L]]]]]])
    result[columns, columns] <- backsolve(qr.R(decomposition), diag(length(columns))) *
      sqrt(nrow(values))
  }
  result
}

check_full_rank <- function(decomposition, values, name) {
  if (decomposition$rank < ncol(values)) {
    aliased <- utils::tail(decomposition$pivot, ncol(values) - decomposition$rank)
    abort_collinear(colnames(values)[aliased], name, nrow(values))
  }
}

abort_collinear <- function(aliased, name, groups) {
  abort_sanov(c(
    "In the formula of {.arg {name}}, {.field {aliased}} {?is/are} collinear with the other terms
     over the {groups} group{?s} that {?has/have} data.",
    i = "Take {cli::qty(aliased)}{?it/them} out, or add groups that tell the terms apart."
  ))
}

# An indicator's effect has the units of its predictor, and a number's slope those over its SD.
effect_scales <- function(varying) {
  vapply(matrix_columns(varying$values), function(column) {
    if (all(column %in% 0:1) || stats::sd(column) == 0) max(abs(column)) else stats::sd(column)
  }, 0, USE.NAMES = FALSE)
}

check_varying <- function(design, factor, names) {
  if (anyNA(design$level)) {
    abort_sanov(c(
      "The grouping factor {.field {factor}} must be a key that no group lacks.",
      i = "Drop such groups with {.fn subset}, or give missing keys a label."
    ))
  }
  if (length(unique(design$level)) < 2L) {
    abort_sanov(c(
      "{.field {factor}} has a single level, so the spread between its groups cannot be estimated.",
      i = "Take the terms with a bar out of the formula."
    ))
  }
  for (columns in split(seq_along(design$varying$owner), design$varying$owner)) {
    values <- design$varying$values[, columns, drop = FALSE]
    is_zero <- colSums(values != 0) == 0
    if (any(is_zero) || anyDuplicated(t(values))) {
      check_full_rank(qr(values), values, names[[design$varying$owner[[columns[[1L]]]]]])
    }
  }
}

# The coefficients, the SDs of the effects, and then their correlations.
regression_terms <- function(design, predictors, grouping) {
  owner <- design$fixed$owner
  fixed <- paste0(predictors$name[owner], ".", colnames(design$fixed$values))
  fixed <- ifelse(predictors$has_formula[owner], fixed, predictors$name[owner])
  if (is.null(grouping)) {
    return(fixed)
  }
  effects <- colnames(design$varying$values)
  prefix <- function(kind) {
    paste0(predictors$name[design$varying$owner], ".", kind, "_", deparse1(grouping[[2L]]), ".")
  }
  block <- rep(seq_along(design$blocks), design$blocks)
  pairs <- which(upper.tri(diag(length(block))) & outer(block, block, `==`), arr.ind = TRUE)
  correlations <- sprintf(
    "%s%s.%s", prefix("cor")[pairs[, 1L]], effects[pairs[, 1L]], effects[pairs[, 2L]]
  )
  make.unique(c(fixed, paste0(prefix("sd"), effects), correlations))
}
