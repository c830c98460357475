# The share of the Fisher information that each of `statistics` keeps, and its size.
fisher_efficiency <- function(model, statistics, prior) {
  points <- prior_points(model, prior, pool_size(model))
  neighbours <- neighbouring_values(model, points$at, derivative = TRUE)
  shares <- matrix(NA_real_, length(statistics), length(points$weight))
  sizes <- integer(length(statistics))
  values <- NULL
  for (row in seq_along(points$weight)) {
    view <- model_views(model, take_rows(points$at, row), 1600L)[[1L]]
    if (is.null(values) || needs_nodes(model)) {
      steps <- if (needs_nodes(model)) view$steps else cell_steps(model$space)
      values <- lapply(statistics, view_values, steps, view$mass)
      sizes <- pmax.int(sizes, vapply(values, ncol, 0L))
    }
    scores <- orthonormal_columns(view_scores(view, model, points$at, neighbours, row), 1e-5)
    if (ncol(scores) > 0L) {
      shares[, row] <- vapply(values, explained_share, 0, view, scores)
    }
  }
  # Where there is no information, none is lost.
  shares[is.na(shares)] <- 1
  list(efficiency = pmin.int(as.vector(shares %*% points$weight), 1), size = sizes)
}

# Powers are taken about the data's centre, as a sketch takes them, to keep their digits.
view_values <- function(statistic, steps, mass) {
  do.call(cbind, lapply(statistic$parts, function(part) {
    if (part$kind == "moments" && is.numeric(steps[[1L]]) && all(part$powers <= part_size(part))) {
      steps[[1L]] <- steps[[1L]] - sum(steps[[1L]] * mass)
    }
    values_as_matrix(part_kind(part)$values(part, steps, "support"))
  }))
}

explained_share <- function(values, view, scores) {
  # A constant leaves rounding behind, which must not pass for a component.
  rounding <- 1e-12 * sqrt(colSums(values^2 * view$mass))
  news <- innovations(view, values)
  spread <- sqrt(colSums(news^2))
  varies <- which(spread > rounding)
  news <- news[, varies, drop = FALSE] / rep(spread[varies], each = nrow(news))
  sum(crossprod(orthonormal_columns(news, 1e-9), scores)^2) / ncol(scores)
}

# A basis for columns of length 1 or 0.
orthonormal_columns <- function(x, tolerance) {
  if (ncol(x) == 0L) {
    return(x)
  }
  parts <- svd(x, nv = 0L)
  parts$u[, parts$d > tolerance, drop = FALSE]
}
