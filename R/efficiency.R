# For each of `statistics`, the share of the Fisher information that its first 1, 2, ... components
# keep.
fisher_efficiency <- function(model, statistics, prior) {
  points <- prior_points(model, prior, pool_size(model))
  neighbours <- neighbouring_values(model, points$at, derivative = TRUE)
  kept <- values <- NULL
  for (row in seq_along(points$weight)) {
    view <- model_views(model, take_rows(points$at, row), 1600L, reach = 4.5)[[1L]]
    if (is.null(values) || needs_nodes(model)) {
      steps <- if (needs_nodes(model)) view$steps else cell_steps(model$space)
      values <- lapply(statistics, view_values, steps, view$mass)
    }
    scores <- svd(view_scores(view, model, points$at, neighbours, row), nv = 0L)
    shares <- lapply(values, explained_shares, view, scores$u[, scores$d > 1e-5, drop = FALSE])
    shares <- lapply(shares, `*`, points$weight[[row]])
    kept <- if (is.null(kept)) shares else Map(add_padded, kept, shares)
  }
  lapply(kept, function(shares) pmin.int(cumsum(shares), 1))
}

# A factor may have more levels under one parameter value than under another.
add_padded <- function(x, y) {
  sum_by(c(x, y), c(seq_along(x), seq_along(y)), max(length(x), length(y)))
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

# What each column of `values` explains of the orthonormal `scores`, beyond those before it.
explained_shares <- function(values, view, scores) {
  shares <- numeric(ncol(values))
  if (ncol(scores) == 0L) {
    return(replace(shares, 1L, 1)) # Where there is no information, none is lost.
  }
  news <- innovations(view, values)
  # A constant leaves rounding behind, which must not pass for a component.
  varies <- which(colSums(news^2) > 1e-24 * colSums(values^2 * view$mass))
  if (length(varies) > 0L) {
    parts <- qr(news[, varies, drop = FALSE], tol = 1e-9)
    independent <- seq_len(parts$rank)
    explained <- qr.qty(parts, scores)[independent, , drop = FALSE]
    shares[varies[parts$pivot[independent]]] <- rowMeans(explained^2)
  }
  shares
}
