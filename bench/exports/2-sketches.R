# Sketches: making, updating, merging and storing them.

products <- function(from, to) cbind(from * to, to^2)
lagged_means <- function(x) colMeans(products(x[-length(x)], x[-1]))

case(
  "sketch", "4 moments of `n`", c(10, 1e6), x <- rnorm(n), sketch(x, statistic_moments(4)), {
    centred <- x - mean(x)
    squares <- centred * centred
    c(mean(squares), mean(squares * centred), mean(squares * squares))
  }
)
case(
  "sketch", "20 bins, `n` with `NA`", c(10, 1e6), {
    x <- replace(runif(n), seq(1, n, by = 7), NA)
    h <- statistic_bins(even(0, 1, 21), right = TRUE)
  },
  sketch(x, h), tabulate(findInterval(x, even(0, 1, 21)))
)
case(
  "sketch", "own function, `n` rows of 2", c(10, 1e6), {
    x <- data.frame(a = rnorm(n), b = runif(n))
    f <- function(x) cbind(x$a * x$b, abs(x$a))
  },
  sketch(x, statistic(f)), colMeans(f(x))
)
case(
  "sketch", "own function, `n` weighted", c(10, 1e6), {
    x <- rexp(n)
    w <- rpois(n, 2)
    f <- function(x) cbind(x, log(x))
  },
  sketch(x, statistic(f), weights = w), colSums(f(x) * w)
)
case(
  "sketch", "64 log ratios, `n`", c(10, 5e4), {
    x <- rlogis(n)
    h <- statistic_log_ratios(model_laplace(0:1, 1), even(-5, 5, 65))
  },
  sketch(x, h), vapply(even(-5, 5, 65), function(a) mean(abs(x - a)), 0)
)
case(
  "sketch", "log ratios of an own density, `n`", c(10, 5e5), {
    x <- rnorm(n)
    density <- function(x, a) -log(cosh(x - a))
    h <- statistic_log_ratios(model_iid(density, list(a = 0:1), continuous(-50, 50)), -1:1)
  },
  sketch(x, h), vapply(-1:1, function(a) mean(density(x, a)), 0)
)
case(
  "sketch", "forgetting, `n` in order of time", c(10, 1e6),
  x <- data.frame(time = Sys.time() + seq_len(n), value = rnorm(n)),
  sketch(x, statistic_moments(2), order_by = "time", forget = 0.999),
  c(is.unsorted(x$time), colSums(cbind(x$value, x$value^2) * exp(log(0.999) * (n:1))))
)
case(
  "sketch", "a continuous chain of `n`", c(10, 1e6), x <- rnorm(n),
  sketch(x, statistic(products, order = 1)), lagged_means(x)
)
case(
  "sketch", "log ratios of `model_ar()`, `n`", c(10, 5e5), {
    x <- rnorm(n)
    h <- statistic_log_ratios(model_ar(0:1 / 2, 1, noise = "cauchy"), -1:1 / 2)
  },
  sketch(x, h), vapply(-1:1 / 2, function(a) mean(dcauchy(x[-1] - a * x[-n], log = TRUE)), 0)
)
panel <- function(n, groups) {
  data.frame(
    id = rep(sprintf("p%06d", seq_len(groups)), each = n / groups),
    day = as.Date("2024-01-01") + seq_len(n / groups), state = sample(5, n, TRUE)
  )
}
case(
  "sketch", "`n` sorted rows of 10 groups", c(20, 5e5), x <- panel(n, 10),
  sketch(x, statistic(products, order = 1), order_by = "day", group_by = "id"),
  c(lagged_means(x$state), all(x$id[-1] != x$id[-n] | diff(as.double(x$day)) == 1))
)
case(
  "sketch", "`n` shuffled rows, groups of 10", c(20, 3e5), x <- panel(n, n / 10)[sample(n), ],
  sketch(x, statistic(products, order = 1), order_by = "day", group_by = "id"), {
    rows <- order(x$id, x$day, method = "radix")
    c(lagged_means(x$state[rows]), diff(as.double(x$day)[rows]), x$id[rows][-1] == x$id[rows][-n])
  }
)
case(
  "sketch", "a list, `n` in sequences of 10", c(20, 3e5),
  x <- split(sample(5, n, TRUE), rep(seq_len(n / 10), each = 10)),
  sketch(x, statistic(products, order = 1)), lagged_means(unlist(x, use.names = FALSE))
)
case(
  "sketch", "2 moments of `n` in SQLite", c(10, 1e5), {
    database <- DBI::dbConnect(RSQLite::SQLite())
    x <- dplyr::copy_to(database, data.frame(value = rnorm(n)), "x")
  },
  sketch(x, statistic_moments(2)),
  dplyr::collect(dplyr::summarise(x, dplyr::n(), sum(value), sum(value * value)))
)
case(
  "update.sanov_sketch", "`n` chunks of 100", c(1, 100), {
    x <- replicate(n, rnorm(100), simplify = FALSE)
    empty <- sketch(NULL, statistic_moments(2))
  },
  Reduce(update, x, empty), lapply(x, function(x) c(mean(x), var(x)))
)
case(
  "update.sanov_sketch", "`n` chunks of 100 of a chain", c(1, 30), {
    x <- replicate(n, rnorm(100), simplify = FALSE)
    empty <- sketch(NULL, statistic(products, order = 1))
  },
  Reduce(update, x, empty)
)
case(
  "merge.sanov_sketch", "`n` sites", c(2, 500),
  sites <- replicate(n, sketch(rnorm(20), statistic_moments(4)), simplify = FALSE),
  do.call(merge, sites),
  Reduce(`+`, lapply(sites, function(site) nobs(site) * site$facts[[1]]$lower))
)
case(
  c("print.sanov_sketch", "nobs.sanov_sketch"), "`n` bins", c(5, 2e4),
  kept <- sketch(runif(1000), statistic_bins(even(0, 1, n), TRUE)), quietly(kept)
)
case(
  c("as.data.frame.sanov_sketch", "[.sanov_sketch", "c.sanov_sketch"),
  "after `[` and `c()`, `n` bins", c(5, 2e4),
  kept <- sketch(runif(1000), statistic_bins(even(0, 1, n), TRUE)),
  as.data.frame(c(kept[1], kept[-1])), paste0(even(0, 1, n), ",")
)
case(
  paste0(c("Ops", "[", "as.integer", "as.double"), ".sanov_ranked"),
  "an ordered factor of `n`, in `sketch()`", c(10, 1e6), {
    x <- factor(sample(letters, n, TRUE), letters, ordered = TRUE)
    f <- function(x) cbind(x[] >= "c", as.integer(x), as.double(x)^2)
  },
  sketch(x, statistic(f)), colMeans(f(x))
)
case(
  c("reported", "reported_counts"), "and `reported_counts`, `n` components", c(5, 1e5), {
    breaks <- even(0, 1, n + 1)
    counts <- rpois(n, 9)
  },
  list(reported(statistic_bins(breaks), 100, upper = 0.5), reported_counts(counts, breaks))
)
case(
  "reported_counts", "`n` transitions", c(9, 3e5),
  counts <- matrix(rpois(round(sqrt(n))^2, 2), round(sqrt(n))), reported_counts(counts),
  list(prop.table(counts), rowSums(counts) - colSums(counts), row(counts), col(counts))
)
case(
  "reported_summary", "`n` studies", c(1, 100),
  studies <- data.frame(n = 20 + seq_len(n), mean = runif(n, 9, 11), sd = runif(n, 2, 3)),
  reported_summary(studies, digits = 1)
)
stored <- function(n) {
  model <- model_gamma(1:3, 1, even(0.1, 30, n / 4))
  sketch(c(0.1, 30), statistic_log_ratios(model, 1:4))
}
case(
  "write_sketch", "`n` numbers", c(40, 4e4), {
    kept <- stored(n)
    path <- tempfile()
  },
  write_sketch(kept, path), writeLines(sprintf("%.17g", runif(n)), path)
)
case(
  "read_sketch", "`n` numbers", c(40, 4e4), write_sketch(stored(n), path <- tempfile()),
  read_sketch(path), jsonlite::read_json(path)
)
