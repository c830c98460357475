# The search for the combinations of some functions that lose least. Functions are the columns of a
# "sheet", whose rows are steps of the data that the prior predicts.

# Coefficients that make the leading `count` principal components of `sheet` orthonormal.
principal_basis <- function(sheet, count) {
  norms <- sqrt(colSums(sheet^2))
  # Columns count alike, except that those which are nearly zero must not magnify their rounding.
  norms <- pmax.int(norms, stats::median(norms[norms > 0]))
  parts <- svd(sheet / rep(norms, each = nrow(sheet)), nu = 0L)
  kept <- seq_len(min(count, sum(parts$d > 1e-10 * parts$d[[1L]])))
  parts$v[, kept, drop = FALSE] / outer(norms, parts$d[kept])
}

# What core_design_loss() takes. `basis(view)` evaluates the functions at a view's steps.
design_problem <- function(views, scores, weights, basis) {
  locals <- Map(function(view, scores) {
    values <- basis(view)
    news <- innovations(view, values)
    covariance <- crossprod(news)
    diag(covariance) <- diag(covariance) + 1e-13 * max(covariance, 1e-100)
    # The ridge lets a parameter that repeats the others count for little.
    root <- backsolve(chol(crossprod(scores) + diag(0.01, ncol(scores))), diag(ncol(scores)))
    list(
      covariances = covariance, scores = crossprod(news, scores %*% root),
      floors = 0.01 * crossprod(root), means = crossprod(values, view$mass)
    )
  }, views, scores)
  problem <- do.call(Map, c(list(cbind), locals))
  problem$distances <- vapply(locals, function(local) {
    gaps <- backsolve(chol(local$covariances), problem$means - c(local$means), transpose = TRUE)
    distances <- pmin.int(colSums(gaps^2), 1)
    distances * (distances > 1e-10)
  }, weights)
  c(problem, list(weights = weights))
}

# Two starts: the plain singular vectors, and those of the scores, each under its own value's data.
search_design <- function(problem, size, steps) {
  weights <- rep(sqrt(problem$weights), each = length(problem$scores) / length(problem$weights))
  starts <- list(diag(1, nrow(problem$means), size), svd(problem$scores * weights, size, 0L)$u)
  trials <- lapply(starts, improve_design, problem, 40L)
  improve_design(trials[[which.min(vapply(trials, `[[`, 0, "loss"))]]$coefficients, problem, steps)
}

improve_design <- function(start, problem, steps) {
  start <- qr.Q(qr(start))
  last <- result <- NULL
  evaluate <- function(x) {
    if (!identical(x, last)) {
      last <<- x + 0
      result <<- core_design_loss(problem, matrix(x, nrow(start)))
    }
    result
  }
  # In logs, so that the search is as thorough where little is lost as where much is.
  found <- stats::optim(
    as.vector(start), function(x) log(evaluate(x)[[1L]]),
    function(x) evaluate(x)[-1L] / evaluate(x)[[1L]],
    method = "L-BFGS-B", control = list(maxit = steps, factr = 1e10, lmm = 20L)
  )
  list(coefficients = qr.Q(qr(matrix(found$par, nrow(start)))), loss = exp(found$value))
}

# The same components, those whose means vary most over the prior first.
order_components <- function(coefficients, problem) {
  means <- crossprod(problem$means, coefficients)
  spread <- stats::cov.wt(means, problem$weights, method = "ML")$cov
  coefficients %*% eigen(spread, symmetric = TRUE)$vectors
}

# Up to `count` columns of `sheet`: each time the one that best explains the rest of `targets`.
explaining_columns <- function(sheet, targets, count) {
  least <- 1e-12 * colSums(sheet^2)
  chosen <- integer()
  while (length(chosen) < count) {
    squares <- colSums(sheet^2)
    gains <- ifelse(squares > least, rowSums(crossprod(sheet, targets)^2) / squares, 0)
    if (max(gains) == 0) {
      break
    }
    best <- which.max(gains)
    direction <- sheet[, best] / sqrt(squares[[best]])
    sheet <- sheet - tcrossprod(direction, crossprod(sheet, direction))
    chosen <- c(chosen, best)
  }
  chosen
}

# The columns of `table` that span the rest, up to what tells nothing: constants and, on the `graph`
# of a chain, anything of the form g(to) - g(from).
independent_columns <- function(table, graph) {
  # Any positive weights give the same rank; these keep a few huge rows from hiding the others.
  sizes <- apply(abs(table), 1L, max)
  weight <- pmax.int(pmin.int(1, max(stats::median(sizes), 1) / sizes), 1e-3)^2
  norms <- sqrt(colSums(table^2 * weight))
  norms <- pmax.int(norms, 1e-3 * stats::median(norms), 1e-6)
  table <- cbind(1 / sqrt(sum(weight)), table / rep(norms, each = nrow(table)))
  if (!is.null(graph)) {
    table <- without_differences(without_differences(table, graph, weight), graph, weight)
  }
  table <- table * sqrt(weight)
  has_constant <- sum(table[, 1L]^2) > 1e-14
  table <- if (has_constant) qr.resid(qr(table[, 1L]), table[, -1L]) else table[, -1L]
  parts <- qr(cbind(table), LAPACK = TRUE)
  parts$pivot[which(abs(diag(qr.R(parts))) > 1e-8)]
}

# Least squares by the graph's Laplacian. It needs a ridge, whose bias a second call undoes.
without_differences <- function(table, graph, weight) {
  from <- graph$from
  to <- graph$to
  states <- seq_len(graph$states)
  ridge <- 1e-9 * sum_by(c(weight, weight), c(from, to), graph$states) + 1e-30
  laplacian <- state_matrix(
    graph$states, c(from, to, from, to, states), c(from, to, to, from, states),
    c(weight, weight, -weight, -weight, ridge)
  )
  flow <- table * weight
  net <- sum_rows_by(flow, to, graph$states) - sum_rows_by(flow, from, graph$states)
  g <- solve_states(laplacian, net)
  table - g[to, , drop = FALSE] + g[from, , drop = FALSE]
}
