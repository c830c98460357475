# Published summaries of several studies, as a table of sketches.

is_figure_column <- function(names) {
  is_figure_name(names) | names %in% c("se", "ci_low", "ci_high")
}

# `settings` are the arguments of reported_summary() that are no figures.
summaries_from_table <- function(table, figures, settings) {
  if (length(figures) > 0L) {
    abort_sanov(c(
      "{.arg {names(figures)}} cannot be given beside a data frame of studies.",
      i = "Make {?it a column/them columns}: {.val {names(figures)}}."
    ))
  }
  columns <- stats::setNames(as.list(table), tolower(trimws(names(table))))
  is_read <- is_figure_column(names(columns)) | names(columns) %in% c("n", "digits", "level")
  is_label <- names(columns) == "study"
  check_distinct(names(columns)[is_read | is_label], "tolower(names(n))")
  if (!"n" %in% names(columns) || !any(is_figure_column(names(columns))) || nrow(table) == 0L) {
    abort_sanov(c(
      "A data frame of studies needs a column {.field n} and some of {.field {figure_names}}.",
      x = "It has {nrow(table)} row{?s} and the columns {format_values(names(table), most = 12L)}.",
      i = "Rename them, or give them as vectors: {.code reported_summary(n = , mean = )}."
    ))
  }
  if (!is.null(settings$digits) && "digits" %in% names(columns)) {
    abort_sanov("{.arg digits} is both an argument and a column: give one of them.")
  }
  keys <- new_data_frame(as.list(table)[!is_read], nrow(table))
  # A column called `med` would otherwise be lost in silence.
  if (any(!is_read & !is_label)) {
    cli::cli_inform(
      "Reading {.field {names(table)[is_read]}}, and keeping {.field {names(keys)}} as
       {?a key/keys}.",
      class = "sanov_keys"
    )
  }
  labels <- columns[["study"]]
  if (is.null(labels) && .row_names_info(table) > 0L) {
    labels <- row.names(table)
  }
  summaries_by_study(columns[is_read], labels, keys, settings)
}

summaries_by_study <- function(columns, labels, keys, settings) {
  size <- length(columns[["n"]])
  figures <- columns[is_figure_column(names(columns))]
  for (name in names(figures)) {
    if (length(figures[[name]]) != size) {
      abort_argument(figures[[name]], paste("a number for each of the", size, "studies"), name)
    }
  }
  labels <- if (!is.null(labels)) as.character(labels)
  sketches <- lapply(seq_len(size), function(i) {
    for (name in intersect(c("digits", "level"), names(columns))) {
      settings[[name]] <- if (is.na(columns[[name]][[i]])) {
        settings[[name]]
      } else {
        columns[[name]][[i]]
      }
    }
    with_study(study_summary(columns[["n"]][i], lapply(figures, `[`, i), settings), i, labels[i])
  })
  if (length(keys) == 0L) {
    keys <- new_data_frame(list(study = if (is.null(labels)) seq_len(size) else labels))
  }
  new_table(stats::setNames(sketches, labels), keys)
}

# Says which of several studies an error comes from.
with_study <- function(code, position, label) {
  withCallingHandlers(code, sanov_error = function(error) {
    named <- if (length(label) == 1L && nzchar(label)) " ({.val {label}})"
    abort_sanov(paste0("In study {position}", named, ":"), parent = error, call = error$call)
  })
}
