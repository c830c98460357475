# The core's status codes. The worst among several samples is the largest.
status_names <- c("optimal", "boundary", "infeasible")
status_unverified <- 4L

check_sweep_arguments <- function(model, data, control) {
  # Every fit comes here, so the checks are called only to explain a fault.
  if (missing(model) || missing(data) || !inherits(model, "sanov_model") ||
        !inherits(control, "sanov_control")) {
    check_model(model)
    check_required(data)
    check_class(control, "sanov_control", "the result of sanov_control()")
  }
}

sweep_options <- function(control, saddlepoint) {
  c(unclass(control), list(saddlepoint = saddlepoint))
}

# A plain list is several samples if it holds a sketch, and otherwise the sequences of one chain.
as_samples <- function(data) {
  if (is_table(data)) {
    return(lapply(data, as_bins))
  }
  if (inherits(data, "sanov_sketch")) {
    return(list(as_bins(data)))
  }
  if (inherits(data, "Surv")) {
    return(list(reported_intervals(data)))
  }
  if (!is.list(data) || is.object(data)) {
    return(list(data))
  }
  samples <- unlist(lapply(data, as_samples), recursive = FALSE)
  if (any(are_reduced(samples))) samples else list(data)
}

are_sketches <- function(samples) {
  vapply(samples, inherits, NA, "sanov_sketch")
}

are_reduced <- function(samples) {
  vapply(samples, inherits, NA, c("sanov_sketch", "sanov_shares", "sanov_intervals"))
}

abort_unverified <- function(where) {
  abort_sanov(c(
    "The solver could not verify the minimum divergence for {where}.",
    i = "The constraints may be almost contradictory, or almost repeat one another.",
    i = "Drop such components, or give rounded figures as {.arg lower} and {.arg upper}."
  ))
}

progress_share <- "{cli::pb_bar} {cli::pb_percent}"

# A function of the work done, out of a `total` that may be NA. It leaves cli alone until the work
# has proved long; the bar closes when `frame` exits, on an error or interrupt too.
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
