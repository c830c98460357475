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
  distances <- vapply(locals, function(local) {
    gaps <- backsolve(chol(local$covariances), problem$means - c(local$means), transpose = TRUE)
    distances <- pmin.int(colSums(gaps^2), 1)
    distances * (distances > 1e-10)
  }, weights)
  # Seen from light tails alone, a slightly heavier tail would seem far away.
  c(problem, list(distances = pmin(distances, t(distances)), weights = weights))
}

# Where the whole basis would do little better, the loss that is left is mostly rounding. A search
# would chase it, and spoil the precision that a fit needs of nearly collinear components.
is_worth_searching <- function(start, problem) {
  least <- core_design_loss(problem, diag(nrow(start)))$value
  core_design_loss(problem, start)$value > least + min(least / 2, 0.005)
}

# The rival to `start` is the singular vectors of the scores, each under its own value's data.
better_start <- function(start, problem) {
  weights <- rep(sqrt(problem$weights), each = length(problem$scores) / length(problem$weights))
  rival <- svd(problem$scores * weights, ncol(start), 0L)$u
  trials <- lapply(list(start, rival), descend_design, problem)
  trials[[which.min(vapply(trials, `[[`, 0, "loss"))]]$coefficients
}

# The curvature changes along the way, so each round measures it afresh.
improve_design <- function(coefficients, problem, rounds) {
  for (round in seq_len(rounds)) {
    found <- descend_design(coefficients, problem)
    coefficients <- found$coefficients
    if (found$gain < 0.01) {
      break
    }
  }
  qr.Q(qr(coefficients))
}

# A few steps on axes along which the loss curves about equally, where each does the work of twenty.
descend_design <- function(start, problem, steps = 10L) {
  own <- seq_len(ncol(start))
  frame <- qr.Q(qr(start), complete = TRUE)
  start <- frame[, own, drop = FALSE]
  first <- result <- core_design_loss(problem, start)
  axes <- curvature_axes(core_design_curvature(problem, start), frame[, -own, drop = FALSE])
  # Where the loss is flat, a step of 1 still turns a component by no more than 45 degrees.
  units <- 1 / sqrt(1 + 9 * axes$curvatures / first$value)
  moved <- function(x) start + axes$rows %*% tcrossprod(x * units, axes$columns)
  last <- numeric(length(units))
  evaluate <- function(x) {
    if (!identical(x, last)) {
      last <<- x + 0
      result <<- core_design_loss(problem, moved(x))
    }
    result
  }
  slopes <- function(loss) units * crossprod(axes$rows, loss$gradient %*% axes$columns) / loss$value
  # In logs, so that the search is as thorough where little is lost as where much is.
  found <- stats::optim(
    last, function(x) log(evaluate(x)$value), function(x) slopes(evaluate(x)),
    method = "L-BFGS-B", control = list(maxit = steps, factr = 1e10, lmm = steps)
  )
  loss <- exp(found$value)
  list(coefficients = moved(found$par), loss = loss, gain = 1 - loss / first$value)
}

# One Kronecker product stands for the sum of the `blocks`, and its two factors are fitted in turn.
# Gives their eigenvectors, those of the rows among `directions`, and the product's eigenvalues.
curvature_axes <- function(blocks, directions) {
  fit <- function(own, other, axes, directions) {
    inverse <- axes$vectors %*% (t(axes$vectors) / axes$values)
    total <- matrix(own %*% crossprod(other, c(inverse)), nrow(directions)) / length(axes$values)
    parts <- eigen(crossprod(directions, total %*% directions), symmetric = TRUE)
    values <- pmax.int(parts$values, 1e-14 * parts$values[[1L]], 1e-100)
    list(vectors = directions %*% parts$vectors, values = values)
  }
  components <- diag(nrow(directions) - ncol(directions))
  columns <- list(vectors = components, values = diag(components))
  for (turn in 1:3) {
    rows <- fit(blocks$rows, blocks$columns, columns, directions)
    columns <- fit(blocks$columns, blocks$rows, rows, components)
  }
  list(rows = rows$vectors, columns = columns$vectors, curvatures = rows$values %o% columns$values)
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
