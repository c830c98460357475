# A posterior mean or SD means little if the far tail sets it. These find out whether it does.

# The quantiles that it takes: a normal's SD each way from the median, and the start of each far
# tail.
spread_probs <- stats::pnorm(c(-1, 1))
tail_probs <- c(0.001, 0.999)

# The tails set a mean if what lies beyond them could move it by this share of the spread. They set
# an SD if it is this many times what it would be with them drawn in.
greatest_tail_shift <- 0.1
greatest_tail_ratio <- 1.25

# Half the width of the central 68%, from quantiles at `spread_probs` in the rows of a matrix.
quantile_spread <- function(ends) {
  replace((ends[2L, ] - ends[1L, ]) / 2, ends[1L, ] == Inf, Inf)
}

# Centred on the mode, so that a parameter near 1e9 keeps its small spread.
posterior_mean <- function(column, weight) {
  mode <- column[which.max(weight)]
  mode + sum(weight * (column - mode))
}

plain_moments <- function(value, weight) {
  mean <- posterior_mean(value, weight)
  c(mean, sqrt(sum(weight * (value - mean)^2)))
}

# Whether the tails set the mean, and whether they set the SD. `quantiles` are at `spread_probs` and
# then at `tail_probs`. An event has no spread, and its mean is a probability however small.
is_set_by_tails <- function(value, weight, quantiles) {
  spread <- (quantiles[[2L]] - quantiles[[1L]]) / 2
  if (!all(is.finite(c(value, spread)))) {
    return(c(TRUE, TRUE))
  }
  inner <- clamp(value, quantiles[3:4])
  is_mean_set <- spread > 0 && sum(weight * abs(value - inner)) > greatest_tail_shift * spread
  is_sd_set <- spread > 0 &&
    !plain_moments(value, weight)[[2L]] <= greatest_tail_ratio * plain_moments(inner, weight)[[2L]]
  c(is_mean_set, is_mean_set || !isFALSE(is_sd_set))
}

estimate_probs <- function(level) {
  c(0.5, interval_tails(level), spread_probs, tail_probs)
}

# Each of the `points` is a list of `value` and `weight`. It may add `nodes` of the same form, which
# reach farther into the tails, or say that it `has_no_mean` or that it `is_listed` on a grid. Each
# of the `quantiles` is at estimate_probs(). The columns `centre` and `spread` never follow the
# tails.
estimate_table <- function(points, quantiles) {
  quantiles <- vapply(quantiles, identity, numeric(7L), USE.NAMES = FALSE)
  figures <- vapply(seq_along(points), function(j) {
    own <- points[[j]]
    outer <- if (is.null(own$nodes)) own else own$nodes
    is_set <- isTRUE(own$has_no_mean) |
      is_set_by_tails(outer$value, outer$weight, quantiles[4:7, j])
    moments <- replace(plain_moments(own$value, own$weight), is_set, NA)
    c(moments, stable_figures(own, quantiles[c(1L, 4L, 5L), j], moments))
  }, numeric(4L))
  new_data_frame(list(
    parameter = as.character(names(points)), mean = figures[1L, ], sd = figures[2L, ],
    median = quantiles[1L, ], lower = quantiles[2L, ], upper = quantiles[3L, ],
    centre = figures[3L, ], spread = figures[4L, ]
  ))
}

summary_columns <- c("parameter", "mean", "sd", "median", "lower", "upper")

# With fewer values than this, a grid is a set of hypotheses and does not stand for a range.
fewest_in_range <- 5L

# The median and the spread, from `quantiles` at a half and at `spread_probs`. Those of a grid move
# in steps, so they are interpolated in normal scores. An event keeps its `moments`.
stable_figures <- function(points, quantiles, moments) {
  is_stepped <- isTRUE(points$is_listed) || all(quantiles %in% 0:1)
  if (is_stepped) {
    own <- marginal(points$value, points$weight)
    size <- length(own$value)
    scores <- stats::qnorm(pmin(cumsum(own$weight)[-size], 1))
    is_inner <- is.finite(scores)
    edges <- ((own$value[-1L] + own$value[-size]) / 2)[is_inner]
    if (size >= fewest_in_range && length(unique(scores[is_inner])) > 1L) {
      quantiles <- stats::approx(scores[is_inner], edges, c(0, -1, 1), rule = 2L, ties = mean)$y
    } else if (!anyNA(moments)) {
      return(moments)
    }
  }
  c(quantiles[[1L]], quantile_spread(cbind(quantiles[-1L])))
}

# An estimate_table() with the centre and the spread in any row that lacks a moment.
with_stable_moments <- function(estimates) {
  lacking <- is.na(estimates$sd)
  estimates$mean[lacking] <- estimates$centre[lacking]
  estimates$sd[lacking] <- estimates$spread[lacking]
  estimates
}

tail_note <- function(estimates) {
  lacking <- is.na(estimates$sd)
  if (any(lacking)) {
    sprintf(
      "The far tail sets the posterior %s of %s, if it exists at all. Use the median instead.",
      if (anyNA(estimates$mean)) "mean or SD" else "SD",
      toString(paste0("`", estimates$parameter[lacking], "`"))
    )
  }
}

warn_of_tails <- function(names, what, instead) {
  if (length(names) > 0L) {
    cli::cli_warn(
      "The far tail sets the posterior {what} of {.field {names}}, so {instead}.",
      class = "sanov_heavy_tail"
    )
  }
}
