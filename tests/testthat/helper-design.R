# The mean total variation from the exact posterior over samples of `n`, with the parameter drawn
# from its grid. The exact posterior is Bayes' rule, without the package's solver.
mean_variation <- function(model, statistic, n, samples, seed = 1) {
  p <- predict(model)
  points <- as.numeric(rownames(p))
  withr::with_seed(seed, mean(replicate(samples, {
    cells <- sample.int(nrow(p), n, TRUE, p[, sample.int(ncol(p), 1)])
    log_weight <- colSums(log(p[cells, ]))
    exact <- exp(log_weight - max(log_weight))
    fit <- sanov(model, sketch(points[cells], statistic))
    sum(abs(as.data.frame(fit)$posterior - exact / sum(exact))) / 2
  })))
}

cauchy_grid <- function() {
  model_cauchy(seq(-10, 10, length.out = 120), scale = 2, support = seq(-20, 20, length.out = 50))
}

design_size <- function(...) {
  length(statistic_design(...)$parts[[1]]$names)
}
