# What is asked of stored objects, by tools/make-fixtures.R when it stores them and by
# test-stored.R when a later version opens them. Only exported functions may be used here.

# Files hold only a digest of these, so their code must never change.
stored_functions <- function() {
  cutoff <- 2.5
  list(
    function_means = statistic(function(x) cbind(mean = x, log = log(x))),
    function_labels = statistic(function(x) ifelse(x > cutoff, "high", "low")),
    function_chain = statistic(function(from, to) cbind(changed = from != to), order = 1),
    function_columns = statistic(function(x) cbind(agree = x$left * x$right))
  )
}

# What a sketch holds, and so must give back exactly.
sketch_contents <- function(sketch) {
  list(nobs = nobs(sketch), components = as.data.frame(sketch)[c("name", "lower", "upper")])
}

# What is worked out from a sketch. `case` has its `model`, on a grid, and any `more` data.
sketch_results <- function(sketch, case) {
  list(
    updated = if (!is.null(case$more)) sketch_contents(update(sketch, case$more)),
    merged = if (case$merges) sketch_contents(merge(sketch, sketch)),
    posterior = as.data.frame(sanov(case$model, sketch))$posterior
  )
}

# `case` has the points `x` at which to predict.
fit_results <- function(fit, case) {
  list(
    nobs = nobs(fit), coef = coef(fit), vcov = vcov(fit), quantile = quantile(fit),
    confint = confint(fit, level = 0.9), predict = predict(fit, x = case$x),
    misfit = if (case$testable) misfit(fit)[c("statistic", "parameter", "p.value")],
    glance = generics::glance(fit)
  )
}
