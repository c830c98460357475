# Posteriors with several modes, each from a sample of `n`. A case gives the share of the mass that
# sanov() puts in the wrong place, by a reference that uses nothing of the package's search.

counted_fit <- function(model, points, counts) {
  as.data.frame(sanov(model, sketch(points, statistic_type(model), weights = counts)))
}

# The posterior of one parameter in the valleys of a dense grid, against that of the `nodes`.
misplaced_on_line <- function(nodes, log_likelihood, range) {
  grid <- seq(range[1], range[2], length.out = 2e4)
  turns <- diff(sign(diff(c(Inf, log_likelihood(grid), Inf))))
  edges <- unique(c(range[1], grid[turns > 0], range[2]))
  log_mass <- mapply(function(lower, upper) {
    for (zoom in 1:4) {
      x <- seq(lower, upper, length.out = 200)
      values <- log_likelihood(x)
      held <- range(which(values > max(values) - 20)) + c(-1, 1)
      lower <- x[max(held[1], 1)]
      upper <- x[min(held[2], 200)]
    }
    max(values) + log(sum(exp(values - max(values))) * diff(x[1:2]))
  }, edges[-length(edges)], edges[-1])
  exact <- exp(log_mass - max(log_mass))
  found <- tapply(nodes$posterior, cut(nodes[[1]], edges), sum, default = 0)
  sum(abs(found - exact / sum(exact))) / 2
}

mode_cases <- list(
  "Cauchy location from 2 to 6 clusters" = function(n) {
    points <- sort(runif(sample(2:6, 1), -1, 1)) * 10^runif(1, 1, 2.5)
    counts <- ceiling(n * runif(length(points), 0.8, 1) / length(points))
    scale <- 10^runif(1, -1, 0)
    # A cell for each cluster and one for the rest, so that counts can stand for the observations.
    model <- model_iid(function(x, location) {
      inner <- 0.01 / (1 + ((points - location) / scale)^2)
      log(c(inner, 1 - sum(inner)))[x]
    }, list(location = continuous(-1000, 1000)), seq_len(length(points) + 1))
    log_likelihood <- function(at) drop(-log1p((outer(at, points, "-") / scale)^2) %*% counts)
    nodes <- counted_fit(model, seq_along(points), counts)
    misplaced_on_line(nodes, log_likelihood, c(-1000, 1000))
  },
  "Frequency, up to 500 cycles in its range" = function(n) {
    points <- sort(runif(30, 0, 10))
    top <- 10^runif(1, 0.5, 2.5)
    counts <- rmultinom(1, n, exp(cos(runif(1, 0.1, 0.9) * top * points)))[, 1]
    model <- model_iid(function(x, rate) cos(rate * x), list(rate = continuous(0, top)), points)
    log_likelihood <- function(at) {
      waves <- cos(outer(at, points))
      drop(waves %*% counts) - n * log(rowSums(exp(waves)))
    }
    misplaced_on_line(counted_fit(model, points, counts), log_likelihood, c(0, top))
  },
  "Mixture of 2 or 3 normals, labels free" = function(n, size = sample(2:3, 1)) {
    density <- function(x, ...) log(rowSums(dnorm(outer(x, c(...), "-"))) + 1e-300)
    reach <- 10^runif(1, 1, 2)
    ranges <- stats::setNames(rep(list(continuous(-reach, reach)), size), letters[seq_len(size)])
    means <- (seq_len(size) - size / 2 - runif(1)) * runif(1, 2.5, 4)
    counts <- rmultinom(1, max(n, 100), exp(density(-12:12, means)))[, 1]
    nodes <- counted_fit(model_iid(density, ranges, -12:12), -12:12, counts)
    # By symmetry, every order of the labels has the same mass.
    shares <- tapply(nodes$posterior, apply(nodes[seq_len(size)], 1, \(x) toString(order(x))), sum)
    sum(pmax(shares - 1 / factorial(size), 0))
  }
)
