# Meta-analyses of skewed two-arm studies that each report one of three rounded summaries. The
# effect is the mean log ratio of the arms' means. The data are lognormal, or gamma, which makes the
# one-stage lognormal fit the wrong family. Needs metafor 4.0 or later, and estmeansd.
#
#   Rscript bench/meta_analysis.R [runs] [pattern]
library(sanov)
source("bench/timing.R")
arguments <- c(commandArgs(trailingOnly = TRUE), NA, NA)
runs <- if (is.na(arguments[[1]])) 300 else as.integer(arguments[[1]])
effect <- 0.3

draws <- list(
  lognormal = function(n, mean) rlnorm(n, log(mean) - 0.8^2 / 2, 0.8),
  gamma = function(n, mean) rgamma(n, 1.5, 1.5 / mean)
)
styles <- list(c("mean", "sd"), c("min", "median", "max"), c("q1", "median", "q3"))

simulated_arms <- function(studies, draw) {
  do.call(rbind, lapply(seq_len(studies), function(study) {
    n <- sample(15:80, 1)
    means <- exp(rnorm(1, 3.5, 0.3) + c(0, rnorm(1, effect, 0.1)))
    figures <- t(vapply(means, function(mean) {
      x <- draw(n, mean)
      c(mean(x), sd(x), quantile(x))
    }, c(mean = 0, sd = 0, min = 0, q1 = 0, median = 0, q3 = 0, max = 0)))
    figures[, !colnames(figures) %in% sample(styles, 1)[[1]]] <- NA
    data.frame(study, arm = c("control", "treated"), n, round(figures, 1))
  }))
}

pooled <- function(effects) {
  fit <- metafor::rma(
    effects$yi, effects$vi, test = "knha", control = list(stepadj = 0.5, maxiter = 1000)
  )
  c(fit$b, fit$ci.lb, fit$ci.ub)
}

# `arms` has each one's `mean` and its `se`.
pooled_ratio <- function(arms) {
  pooled(list(
    yi = diff(matrix(log(arms$mean), 2))[1, ], vi = colSums(matrix((arms$se / arms$mean)^2, 2))
  ))
}

by_luo <- function(arms) {
  converted <- metafor::conv.fivenum(
    arms$min, arms$q1, arms$median, arms$q3, arms$max, arms$n, test = FALSE
  )
  is_given <- !is.na(arms$mean)
  list(
    mean = ifelse(is_given, arms$mean, converted$mean),
    se = ifelse(is_given, arms$sd, converted$sd) / sqrt(arms$n)
  )
}

# With the usual standard error: the bootstrap's would take days here. MLN needs positive figures.
by_mln <- function(arms, luo) {
  for (i in which(is.na(arms$mean))) {
    given <- Filter(Negate(is.na), list(
      min.val = max(arms$min[i], 0.05), q1.val = arms$q1[i], med.val = arms$median[i],
      q3.val = arms$q3[i], max.val = arms$max[i], n = arms$n[i]
    ))
    fit <- suppressWarnings(do.call(estmeansd::mln.mean.sd, given))
    luo$mean[i] <- fit$est.mean
    luo$se[i] <- fit$est.sd / sqrt(arms$n[i])
  }
  luo
}

one_run <- function(studies, family) {
  arms <- simulated_arms(studies, draws[[family]])
  table <- suppressMessages(reported_summary(arms, digits = 1))
  luo <- by_luo(arms)
  fit <- sanov(model_lognormal(~ arm + (arm | study), ~ (1 | study)), table)
  rbind(
    one_stage = quantile(fit, c(0.5, 0.025, 0.975))["meanlog.armtreated", ],
    averaged = pooled(sanov_effects(model_average(), table, measure = "ROM")),
    luo = pooled_ratio(luo), mln = pooled_ratio(by_mln(arms, luo))
  )
}

pattern <- if (is.na(arguments[[2]])) "" else arguments[[2]]
for (family in grep(pattern, names(draws), value = TRUE)) {
  for (studies in c(10, 30)) {
    set.seed(studies)
    results <- replicate(runs, one_run(studies, family))
    print_rows(paste(studies, "studies of", family, "data"), list(data.frame(
      method = rownames(results), rmse = sqrt(rowMeans((results[, 1, ] - effect)^2)),
      width = rowMeans(results[, 3, ] - results[, 2, ]),
      covers = rowMeans(results[, 2, ] < effect & effect < results[, 3, ])
    )))
  }
}
