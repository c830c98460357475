# Many groups: tables of sketches, their fits, and regressions, beside what users would do instead.
library(sanov)
source("bench/timing.R")
set.seed(1)

compare <- function(title, seconds, unit = "s") {
  print_rows(
    title, list(data.frame(t(seconds), unit, first_over_second = seconds[[1]] / seconds[[2]]))
  )
}

x <- rlnorm(1e6)
group <- sample(2000, 1e6, TRUE)
compare("Quantiles of a million rows in 2,000 groups", time_in_turns(
  split = function() lapply(split(x, group), quantile),
  sanov = function() quantile(sketch(x, by = group), 0:4 / 4)
))

flights <- as.data.frame(nycflights13::flights[c("origin", "dest", "month", "arr_delay")])
routes <- c("origin", "dest", "month")
compare("Quantiles of the delays on each route and month", time_in_turns(
  split = function() {
    lapply(split(flights$arr_delay, flights[routes], drop = TRUE), quantile, na.rm = TRUE)
  },
  sanov = function() quantile(sketch(flights, by = routes), 0:4 / 4)
))

connection <- DBI::dbConnect(RSQLite::SQLite())
DBI::dbWriteTable(connection, "flights", flights)
table <- dplyr::tbl(connection, "flights")
compare("The same table in SQLite", time_in_turns(
  sanov = function() sketch(table, by = routes),
  by_hand = function() {
    DBI::dbGetQuery(
      connection, "SELECT origin, dest, month, arr_delay, COUNT(*) FROM flights GROUP BY 1, 2, 3, 4"
    )
  },
  rounds = 3
))
DBI::dbDisconnect(connection)

histograms <- sketch(x, by = group)[1:500]
delays <- sketch(flights, by = routes)
delays <- delays[as.data.frame(delays)$n > 20][1:500]
compare("Each group's fit, against the unit", time_in_turns(
  lognormal = function() sanov_each(model_lognormal(), histograms), unit = unit,
  delays = function() sanov_each(model_logistic(), delays), rounds = 3
) / c(500, 1, 500))

arms <- expand.grid(arm = c("control", "treated"), study = 1:30)
level <- rnorm(30, 2, 0.4)[arms$study] + rnorm(30, 0.3, 0.1)[arms$study] * (arms$arm == "treated")
figures <- t(
  vapply(level, function(meanlog) quantile(rlnorm(60, meanlog, 0.6), 1:3 / 4), numeric(3))
)
colnames(figures) <- c("q1", "median", "q3")
reported <- suppressMessages(reported_summary(cbind(arms, n = 60, figures)))
compare("Thirty two-arm studies", time_in_turns(
  mln = function() {
    apply(figures, 1, function(q) {
      fit <- estmeansd::mln.mean.sd(q1.val = q[[1]], med.val = q[[2]], q3.val = q[[3]], n = 60)
      estmeansd::get_SE(fit, nboot = 200)
    })
  },
  sanov = function() sanov(model_lognormal(~ arm + (arm | study), ~ (1 | study)), reported),
  rounds = 1
))

binomial_sites <- function(count) {
  sites <- data.frame(site = seq_len(count), n = sample(10:200, count, TRUE))
  sites$events <- rbinom(count, sites$n, plogis(rnorm(count, -1, 0.7)))
  sites
}
as_table <- function(sites) {
  counts <- data.frame(
    site = sites$site, y = rep(1:0, each = nrow(sites)),
    copies = c(sites$events, sites$n - sites$events)
  )
  sanov::sketch(counts, by = "site", weights = "copies")
}
sites <- binomial_sites(2000)
counts <- as_table(sites)
more <- as_table(binomial_sites(20000))
model <- model_binomial(1, ~ (1 | site))
by_glmer <- function() {
  lme4::glmer(cbind(events, n - events) ~ (1 | site), sites, binomial, nAGQ = 9)
}
compare("2,000 binomial groups", time_in_turns(
  sanov = function() sanov(model, counts), glmer = by_glmer, rounds = 3
))
print(
  rbind(
    sanov = coef(sanov(model, counts)), glmer = unlist(lme4::getME(by_glmer(), c("beta", "theta")))
  )
)

compare("A regression on ten times the groups", time_in_turns(
  more = function() sanov(model, more), fewer = function() sanov(model, counts), rounds = 2
))
large <- list(x = rlnorm(1e7), group = sample(20000, 1e7, TRUE))
compare("A table of ten times the groups", time_in_turns(
  more = function() sketch(large$x, by = large$group),
  fewer = function() sketch(x, by = group), rounds = 3
))
megabytes <- function(count) {
  setup <- bquote(function() {
    sketch(rbinom(20 * .(count), 1, rbeta(.(count), 3, 5)), by = rep(seq_len(.(count)), 20))
  })
  added_megabytes(eval(setup), function(table) sanov(model_binomial(1, ~ (1 | group)), table))
}
compare("The regression's memory", c(more = megabytes(20000), fewer = megabytes(2000)), "MB")
