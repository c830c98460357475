#' @rdname summary.sanov_fit
#' @export
print.sanov_fit <- function(x, digits = 3, ...) {
  print(summary(x), digits = digits)
  invisible(x)
}

#' @export
print.summary.sanov_fit <- function(x, digits = 3, ...) {
  check_number(digits, min = 1, max = 15, whole = TRUE)
  writeLines(summary_header(x, digits))
  if (nrow(x$estimates) > 0) {
    writeLines("")
    print(format_estimates(x$estimates, x$level, digits), quote = FALSE, right = TRUE)
  }
  for (name in names(x$labels)) {
    likeliest <- utils::head(sort(x$labels[[name]], decreasing = TRUE), 10)
    others <- length(x$labels[[name]]) - length(likeliest)
    left_out <- if (others > 0) sprintf(" (%d less likely values not shown)", others)
    writeLines(c("", paste0("Posterior probability of ", name, left_out, ":")))
    print(round(likeliest, digits))
  }
  if (nrow(x$estimates) == 0 && length(x$labels) == 0) {
    writeLines(c("", "The model has no free parameter."))
  }
  notes <- c(x$notes, if (!is.null(x$values)) tail_note(x$estimates))
  if (length(notes) > 0) {
    writeLines(c("", strwrap(paste("!", notes), exdent = 2)))
  }
  invisible(x)
}

count_of <- function(n, noun) {
  paste0(format_count(n), " ", noun, if (n != 1) "s")
}

summary_header <- function(x, digits) {
  data <- count_of(sum(x$n), if (x$order == 0) "observation" else "transition")
  if (length(x$n) > 1) {
    data <- paste(data, "in", length(x$n), "samples that share one parameter value")
  }
  least <- format(round(x$divergence, 14), digits = digits)
  c(
    paste0(
      "<sanov_fit> posterior ", if (is.null(x$values)) "averaged over families" else "on ",
      if (!is.null(x$values)) {
        count_of(x$values, if (is.null(x$integration)) "parameter value" else "weighted node")
      },
      if (x$correction == "none") ", uncorrected"
    ),
    paste("Model:", x$model),
    if (!is.null(x[["prior"]])) paste("Prior:", x$prior),
    paste("Data: ", data),
    if (x$missing > 0) paste("      ", count_of(x$missing, "missing value"), "dropped"),
    if (isFALSE(x$disagree)) "       no sign that the samples disagree",
    if (!x$is_relative) paste("Least divergence:", least),
    if (!is.null(x$untested)) paste("The model could not be tested:", x$untested),
    describe_integration(x$integration)
  )
}

describe_integration <- function(integration) {
  if (is.null(integration)) {
    return(NULL)
  }
  accuracy <- if (integration$method == "grid") {
    paste("adaptive grid, estimated error", format(max(integration$error, 1e-6), digits = 1))
  } else {
    paste0(
      "importance sampling, effective sample size ", format_count(round(integration$size)),
      sprintf(", Pareto k %.2f", integration$pareto_k)
    )
  }
  paste("Integration:", accuracy)
}

# Each row gets enough decimals to show its own spread, however large its figures. A figure keeps
# its significant digits too, unless the interval holds zero, near which they would be noise.
format_estimates <- function(estimates, level, digits) {
  values <- do.call(rbind, unclass(estimates)[-1L])
  text <- t(vapply(seq_len(ncol(values)), function(j) {
    format_row(values[, j], digits)
  }, character(nrow(values))))
  tails <- percent_labels(interval_tails(level), "%")
  dimnames(text) <- list(estimates$parameter, c("mean", "sd", "median", tails))
  text[, c(rep(!all(is.na(estimates$mean)), 2L), TRUE, TRUE, TRUE), drop = FALSE]
}

format_row <- function(row, digits) {
  is_number <- is.finite(row)
  text <- ifelse(is.na(row), "-", as.character(row))
  size <- max(abs(row[is_number]), 0)
  if (size == 0) {
    return(text)
  }
  widths <- c(row[["sd"]], row[["median"]] - row[["lower"]], row[["upper"]] - row[["median"]])
  widths <- widths[is.finite(widths) & widths > 0]
  spread <- max(if (length(widths) > 0L) widths[[1L]] else 0, size * 1e-12)
  decimals_for <- function(x) digits - 1 - floor(log10(x))
  decimals <- rep(decimals_for(spread), length(row))
  if (isTRUE(row[["lower"]] > 0 || row[["upper"]] < 0)) {
    decimals <- pmax.int(decimals, decimals_for(abs(row)))
  }
  is_extreme <- size < 1e-4 || min(abs(row[is_number])) > 1e15
  for (places in unique(decimals[is_number])) {
    chosen <- is_number & decimals == places
    rounded <- round(row[chosen], if (is_extreme) places else max(places, 0))
    text[chosen] <- format(rounded, digits = 15, trim = TRUE, scientific = is_extreme)
  }
  is_huge <- is_number & !is_extreme & abs(row) > 1e15
  replace(text, is_huge, format(row[is_huge], digits = digits))
}
