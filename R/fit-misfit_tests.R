# The two tests of misfit(), and when each can be trusted.

# print() of a fit warns by chance in at most this share of fits of a true model.
false_alarm_rate <- 0.001

# A sparse cell adds up to this much to the expected deviance, where chi-squared allows it one.
sparse_cell_inflation <- 1.16

# Bounds this wide, in standard errors for each component, make a 5% test reject about 3.7%.
widest_slack <- 0.25

# Each extreme of a sample may count twice in its deviance.
spare_order_facts <- 2

no_test_reasons <- c(
  empty = "there are no data.",
  raw = paste(
    "raw observations on an infinite support have no expected counts.",
    "Sketch them with more components than the model has parameters."
  ),
  censored = "a count in one band is not a sample of its own. Put it with the rest in bands.",
  intervals = "censored observations have no expected counts. See plot(fit, type = \"check\").",
  unsettled = "the deviance still changes with the quadrature. Give the model a bounded support.",
  order = paste(
    "these order statistics are tied, discrete or from too few observations.",
    "Counts in bins can be tested."
  ),
  wide = paste(
    "the data are known only within wide bounds, or a chain's ends are unknown.",
    "Keep the components that are known exactly."
  ),
  spare = paste(
    "the statistic has no spare components.",
    "Keep more of them than the model has free parameters."
  ),
  hidden = paste(
    "a parameter sets the spread of the statistic, which does not measure it.",
    "Fix that parameter, or keep a component for it."
  ),
  outliers = paste(
    "the best values for the observations do not suit their bins,",
    "as with outliers or coarse rounding."
  ),
  edge = "a parameter is a label, a count or on the edge of its range. Fix it, or widen the range.",
  shared = "no two samples measure the same parameter.",
  sparse = paste(
    "there are small expected counts, or the statistic rests on values too rare for this sample.",
    "It takes more data, or bounded components such as bins."
  ),
  coarse = paste(
    "the table is coarser than the posterior, and the truth may lie between its values.",
    "List values closer together."
  ),
  scattered = "the parameter values are scattered, so their dimension is unknown. Use a full grid."
)

# The same in a few words, for print() of a fit.
no_test_phrases <- c(
  empty = "no data", raw = "raw observations that cannot be binned",
  intervals = "censored observations",
  censored = "a count in one band", unsettled = "the quadrature does not settle",
  order = "tied, discrete or few order statistics", wide = "wide bounds or unknown ends",
  spare = "no spare components", hidden = "a spread that is not measured",
  sparse = "small expected counts", coarse = "a table coarser than the posterior",
  scattered = "scattered parameter values"
)

# `faults` name reasons, the first being given. `bound` is at least the p-value in spite of them.
new_test <- function(method, name, deviance, freedom, faults = NULL, bound = 1) {
  test <- list(
    statistic = c(deviance = deviance), parameter = c(df = as.double(freedom)),
    p.value = NA_real_, method = method, data.name = name
  )
  if (length(faults) == 0L) {
    test$p.value <- stats::pchisq(deviance, freedom, lower.tail = FALSE)
  } else {
    test$fault <- faults[[1L]]
    test$reason <- no_test_reasons[[test$fault]]
    if (bound < false_alarm_rate) {
      test$p.value <- bound
    }
  }
  structure(test, class = c("sanov_test", "htest"))
}

# What both tests need: the parameters' `moves`; each sample's geometry and `effects`; how many
# parameters are `measured`; and the `faults` that the tests share. Order statistics without
# scores have only a rank, in which each extreme may count twice.
deviance_shape <- function(minimum) {
  problem <- minimum$problem
  moves <- parameter_moves(minimum)
  best <- minimum$best$at
  samples <- Map(function(term, size) {
    if (is_score_term(term)) {
      return(score_geometry(term, problem, moves$at))
    }
    cells <- term_cells(term, problem, moves$at)
    if (is.null(cells)) {
      return(list(rank = sum(term$freedom), extra = spare_order_facts))
    }
    geometry <- sample_geometry(term, cells, problem, best, size)
    c(geometry, list(effects = move_effects(cells$p[, -1L, drop = FALSE], geometry), size = size))
  }, problem$terms, problem$sizes)
  field <- function(name) unlist(lapply(samples, `[[`, name))
  rank <- sum(field("rank"))
  has_order <- !is.null(field("extra"))
  effects <- lapply(samples, `[[`, "effects")
  list(
    samples = samples, moves = moves, rank = rank, facts = rank + sum(field("extra")),
    measured = if (has_order) {
      min(sum(moves$is_free), rank)
    } else {
      ncol(moved_directions(effects, moves$is_free, moves$tolerance))
    },
    has_order = has_order,
    faults = c(
      if (!minimum$settled) "unsettled", if (has_order) "order",
      if (sum(field("slack")) > widest_slack * sqrt(max(rank, 1))) "wide",
      if (!has_order && hides_spread(samples, effects, moves)) "hidden"
    )
  )
}

# A spread moves scores by chance even where it is not measured, as with medians alone.
hides_spread <- function(samples, effects, moves) {
  ranks <- vapply(samples, `[[`, 0, "rank")
  is_scored <- any(lengths(lapply(samples, `[[`, "is_scored")) > 0L)
  is_scored && max(ranks) < length(moves$is_free) || has_hidden_spread(effects, moves)
}

# Scores are normal however few the observations behind them.
sample_rarities <- function(sample, features, rank) {
  if (isTRUE(sample$is_scored)) {
    return(c(rank = rank, sparse = 0, bias = 0))
  }
  count_rarities(sample$flow, features, rank, sample$size)
}

# The deviance at the true value is at most chi-squared on all the facts, however wide their bounds,
# and its minimum is lower still. One rare observation counts in full under forgetting, though.
cautious_bound <- function(deviance, facts, minimum, shape) {
  if (facts == 0 || !minimum$settled) {
    return(1)
  }
  problem <- minimum$problem
  discount <- min(term_sizes(problem$terms) / problem$sizes)
  least <- (deviance - shape$moves$allowance) * discount / sparse_cell_inflation
  stats::pchisq(least, facts, lower.tail = FALSE)
}

test_fit <- function(title, name, minimum, shape) {
  deviance <- max(minimum$best$deviance, 0)
  freedom <- max(shape$rank - shape$measured, 0)
  is_sparse <- !shape$has_order && has_small_counts(vapply(shape$samples, function(sample) {
    sample_rarities(sample, sample$features, sample$rank)
  }, numeric(3L)), freedom)
  faults <- c(if (freedom == 0) "spare", shape$faults, if (is_sparse) "sparse", shape$moves$fault)
  bound <- cautious_bound(deviance, shape$facts, minimum, shape)
  new_test(title, name, deviance, freedom, faults, bound)
}

# One shared value against a value for each sample. Only the directions in which the parameters move
# a sample's features matter here, so sparse cells seldom do.
test_agreement <- function(name, minimum, shape, separate) {
  deviance <- max(minimum$best$deviance - sum(separate), 0)
  parameters <- length(minimum$best$at)
  most <- vapply(shape$samples, function(sample) min(sample$rank, parameters), 0)
  ranks <- most
  is_sparse <- FALSE
  if (!shape$has_order) {
    rarities <- vapply(shape$samples, function(sample) {
      moved <- moved_directions(list(sample$effects), TRUE, shape$moves$tolerance)
      if (ncol(moved) == 0L) {
        return(c(rank = 0, sparse = 0, bias = 0))
      }
      features <- if (is.null(sample$features)) moved else sample$features %*% moved
      sample_rarities(sample, features, ncol(moved))
    }, numeric(3L))
    ranks <- rarities["rank", ]
    is_sparse <- has_small_counts(rarities, sum(ranks) - shape$measured)
  }
  freedom <- max(sum(ranks) - shape$measured, 0)
  faults <- c(
    shape$faults, shape$moves$fault, if (sum(shape$moves$is_free) < parameters) "edge",
    if (freedom == 0) "shared", if (is_sparse) "sparse"
  )
  bound <- cautious_bound(deviance, sum(most), minimum, shape)
  new_test("Chi-squared test that the samples agree", name, deviance, freedom, faults, bound)
}
