# The core's status codes. The worst among several samples is the largest.
status_names <- c("optimal", "boundary", "infeasible")
status_unverified <- 4L

# A value whose posterior weight cannot reach this share of the best is not worth a slow solve.
negligible_weight <- 1e-12

check_sweep_arguments <- function(model, data, control) {
  # Every fit comes here, so the checks are called only to explain a fault.
  if (missing(model) || missing(data) || !inherits(model, "sanov_model") ||
        !inherits(control, "sanov_control")) {
    check_model(model)
    check_required(data)
    check_class(control, "sanov_control", "the result of sanov_control()")
  }
}

sweep_options <- function(control, routes, saddlepoint) {
  c(unclass(control), list(routes = routes, saddlepoint = saddlepoint, settling = 0L))
}

# A plain list is several samples if it holds a sketch, and otherwise the sequences of one chain.
as_samples <- function(data) {
  if (!is.list(data) || is.object(data)) {
    return(list(data))
  }
  samples <- unlist(lapply(data, as_samples), recursive = FALSE)
  if (any(are_sketches(samples))) samples else list(data)
}

are_sketches <- function(samples) {
  vapply(samples, inherits, NA, "sanov_sketch")
}

# Sweeps prepared samples over the rows of `at` (NULL: the grid) and adds up their results. `excess`
# is the sum of n * (D - min D). `log_term` leaves out the provisional terms, which wait in `doubts`
# for settle_log_terms().
sweep_samples <- function(model, prepared, at, options) {
  size <- length(prepared)
  values <- .row_names_info(if (is.null(at)) parameter_grid(model) else at, 2L)
  report <- progress_reporter(options$progress, size * values, environment())
  n <- least <- rep(0, size)
  distance <- excess <- log_term <- rep(0, values)
  status <- rep(1L, values)
  doubts <- list()
  by_rule <- list()

  for (i in seq_len(size)) {
    sample <- prepared[[i]]
    n[i] <- sample_size(sample)
    if (n[i] == 0) {
      next
    }
    tick <- if (options$progress) function(done) report((i - 1) * values + done)
    result <- sweep_sample(sample, model, at, options, tick)
    if (!is.null(sample$offset)) {
      result$divergence <- result$divergence - sample$offset
    }
    least[i] <- min(result$divergence)
    distance <- distance + n[i] * result$divergence
    excess <- excess + if (least[i] < Inf) n[i] * (result$divergence - least[i]) else Inf
    status <- if (i == 1) result$status else pmax.int(status, result$status)
    if (any(result$doubtful) && !isTRUE(sample$is_search)) {
      rows <- which(result$doubtful)
      doubt <- list(sample = sample, rows = rows, log_term = result$log_term[rows])
      doubts <- c(doubts, list(doubt))
      result$log_term[rows] <- 0
    }
    log_term <- log_term + result$log_term
    by_rule[[i]] <- result$by_rule
  }

  list(
    divergence = if (any(n > 0)) distance / sum(n) else distance,
    excess = excess,
    log_term = with_rule_term(log_term, by_rule),
    status = status,
    doubts = doubts,
    samples = list(n = n, least = least)
  )
}

sample_size <- function(sample) {
  if (is.null(sample$constraints)) sample$n else sample$constraints$n
}

# For continuous observations, `divergence` is minus the mean log density: D up to a constant.
sweep_sample <- function(sample, model, at, options, tick) {
  if (!is.null(sample$constraints)) {
    return(sweep_constraints(sample$model, sample$constraints, at, options, tick))
  }
  if (is.null(sample$log_likelihood)) {
    return(sample$sweep(at, options))
  }
  log_likelihood <- sample$log_likelihood(if (is.null(at)) parameter_grid(model) else at)
  list(
    divergence = -log_likelihood / sample$n, log_term = 0,
    status = 1L + 2L * (log_likelihood == -Inf)
  )
}

# One constraint set at the rows of `at`: the core's result, with its batches joined and verified.
# A search gives its own `options$walk`, and is `options$lenient`: an unverified value is then
# marked by its status, and left for the caller to judge. `options$visit` is shown the problem.
# `options$gaussian` asks for the saddlepoint term without its sum over extreme observations.
sweep_constraints <- function(model, constraints, at, options, tick) {
  if (!is.null(options$visit)) {
    options$visit(model, constraints)
  }
  if (!is.null(options$gaussian)) {
    constraints$extremes <- NULL
  }
  values <- if (is.null(at)) parameter_grid(model) else at
  coordinates <- options$walk
  if (is.null(coordinates) || nrow(coordinates) != .row_names_info(values, 2L)) {
    coordinates <- grid_coordinates(values)
  }
  batches <- map_sources(model, at, function(source, rows) {
    batch_tick <- if (!is.null(tick)) function(done) tick(rows[1] - 1 + done)
    batch <- core_sweep(source, constraints, coordinates[rows, , drop = FALSE], options, batch_tick)
    # The core is silent during a short batch, but many short batches make a long sweep.
    if (!is.null(tick)) {
      batch_tick(length(rows))
    }
    batch
  })
  result <- if (length(batches) == 1) batches[[1]] else do.call(Map, c(list(c), batches))

  failed <- result$status == status_unverified
  if (any(failed)) {
    if (is.null(options$lenient)) {
      abort_unverified(describe_row(values, which(failed)[1]))
    }
    result$divergence[failed] <- Inf
    result$log_term[failed] <- 0
  }
  result
}

abort_unverified <- function(where) {
  abort_sanov(c(
    "The solver could not verify the minimum divergence for {where}.",
    i = "The constraints may be almost contradictory, or almost repeat one another.",
    i = "Drop such components, or give rounded figures as {.arg lower} and {.arg upper}."
  ))
}

progress_share <- "{cli::pb_bar} {cli::pb_percent}"

# A function of the work done, out of a `total` that may be NA. It leaves cli alone until the sweep has proved long; the bar closes
# when `frame` exits, on an error or interrupt too.
progress_reporter <- function(enabled, total, frame, what = "Parameter values") {
  if (!enabled) {
    return(NULL)
  }
  due <- proc.time()[[3]] + getOption("cli.progress_show_after", 2)
  bar <- NULL
  function(done) {
    now <- proc.time()[[3]]
    if (now >= due) {
      if (is.null(bar)) {
        bar <<- cli::cli_progress_bar(
          format = paste(what, if (is.na(total)) "{cli::pb_current}" else progress_share),
          total = total, auto_terminate = FALSE, .envir = frame
        )
      }
      cli::cli_progress_update(id = bar, set = min(done, total, na.rm = TRUE), force = TRUE)
      due <<- now + if (cli::is_dynamic_tty()) 0.1 else 2
    }
  }
}
