# Published summaries of several studies, as a table of sketches.

is_figure_column <- function(names) {
  is_figure_name(names) | names %in% c("se", "ci_low", "ci_high")
}

figure_spellings <- c(
  med = "median", minimum = "min", maximum = "max", lq = "q1", uq = "q3", stdev = "sd", sem = "se"
)

# The name under which each column is read. Another spelling serves only if the usual one is absent.
plain_column_names <- function(names) {
  names <- tolower(trimws(names))
  usual <- unname(figure_spellings[names])
  ifelse(is.na(usual) | usual %in% names, names, usual)
}

# From a row for each study, with columns such as `n.treated` and `sd.treated`, to one for each arm.
stack_arms <- function(table) {
  sizes <- grep("^n[._].", names(table), ignore.case = TRUE, value = TRUE)
  if (length(sizes) == 0L || any(c("n", "arm") %in% plain_column_names(names(table)))) {
    return(table)
  }
  arms <- unique(substring(sizes, 3L))
  arm <- rep(NA_character_, length(table))
  for (each in arms[order(nchar(arms))]) {
    arm[endsWith(chartr("_", ".", names(table)), chartr("_", ".", paste0(".", each)))] <- each
  }
  columns <- as.list(table)
  shared <- columns[is.na(arm)]
  if (!"study" %in% plain_column_names(names(shared))) {
    # A column that tells the rows apart, such as their authors, makes better labels than numbers.
    is_name <- function(x) (is.character(x) || is.factor(x)) && !anyNA(x) && !anyDuplicated(x)
    rows <- attr(table, "row.names")
    shared$study <- if (is.character(rows)) rows else Find(is_name, shared, nomatch = rows)
  }
  stems <- tolower(substring(names(table), 1L, nchar(names(table)) - nchar(arm) - 1L))
  rows <- rep(seq_len(nrow(table)), each = length(arms))
  stacked <- lapply(split(seq_along(arm), factor(stems, unique(stems))), function(own) {
    stack_figure(columns[own], match(arms, arm[own]), nrow(table))
  })
  new_data_frame(c(
    lapply(shared, take_rows, rows), list(arm = factor(rep(arms, nrow(table)), arms)), stacked
  ))
}

# The arms' `columns` by study and then by arm. They stay a list if they differ in type, so that
# numbers are not turned into text, which would be read as rounded.
stack_figure <- function(columns, positions, studies) {
  columns <- lapply(columns, function(x) if (is.factor(x)) as.character(x) else decode_variable(x))
  cells <- do.call(rbind, lapply(positions, function(i) {
    if (is.na(i)) rep(list(NA), studies) else as.list(columns[[i]])
  }))
  is_text <- vapply(columns, is.character, NA)
  if (all(is_text) || !any(is_text)) do.call(vctrs::vec_c, c(cells)) else c(cells)
}

# `settings` are the arguments of reported_summary() that are no figures.
summaries_from_table <- function(table, figures, settings) {
  if (length(figures) > 0L) {
    abort_sanov(c(
      "{.arg {names(figures)}} cannot be given beside a data frame of studies.",
      i = "Make {?it a column/them columns}: {.val {names(figures)}}."
    ))
  }
  table <- stack_arms(table)
  columns <- stats::setNames(as.list(table), plain_column_names(names(table)))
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
  # A misspelt figure would otherwise be lost in silence.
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
    with_study(study_summary(columns[["n"]][[i]], lapply(figures, `[[`, i), settings), i, labels[i])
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
