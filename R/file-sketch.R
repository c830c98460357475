#' Write and read sketch files
#'
#' A sketch file is versioned JSON that holds numbers and labels, never code, so reading one runs
#' nothing. Every number comes back exact to the last bit. The file is written under another name
#' and then renamed, so that no reader sees half of it.
#'
#' Built-in statistics and the settings of [sketch()] travel inside. A site can therefore read an
#' empty sketch, [update()][update.sanov_sketch] it with its data, and send it back. A user's
#' function is stored only as a digest of its code and the values that it keeps, and must be
#' supplied to the reader.
#'
#' @section Format:
#' One JSON object in UTF-8. Version 2 adds histograms and tables, and any other sketch is written
#' as version 1. A reader refuses a version that it does not know.
#'
#' | Field | Content |
#' |---|---|
#' | `format`, `version` | `"sanov-sketch"`, and `1` or `2`. |
#' | `order` | 0 for independent data, or the chain's order. |
#' | `n` | The observations or transitions that the means cover; the sum of their discounts. |
#' | `gaps` | Likewise those that are unknown, under `missing = "worst_case"`. |
#' | `squares` | The sum of the squared discounts of both; `n + gaps` with no forgetting. |
#' | `missing` | The number of missing values that were dropped. |
#' | `settings` | `forget`, `missing`, and any other arguments of [sketch()] that were kept. |
#' | `parts` | An array with a `statistic` and its `fact` for each statistic that `c()` joined. |
#' | `ends`, `tails` | A chain's, or `null`. |
#'
#' A `statistic` has a `kind`, and `keep` if only some of its components are used:
#'
#' | `kind` | Other fields |
#' |---|---|
#' | `"moments"` | `powers`. |
#' | `"bins"` | `breaks` and `right`. |
#' | `"histogram"` | `most`, the size. |
#' | `"type"` | `space`; `positional` if the counts had no names. |
#' | `"log_ratios"` | `space`, `names`, and `values` with a row for each point or transition. |
#' | | `impossible`, if there are any, numbers the rows that the model does not allow. |
#' | | On a range, `family`, anchors `theta` and `log_constant` replace `values`. |
#' | | On a chain's bounded range, `model` and `anchors` do. |
#' | | A design has `designed`, and on a range `coefficients` with a row for each ratio. |
#' | | Its `made_for` names a `model` and its `parameters`, with their `lower` and `upper` ends. |
#' | `"summary"` | The figures of a [reported_summary()]. |
#' | any, with a user's function | `digest`, a SHA-256 in hexadecimal, and nothing else. |
#'
#' A `space` has a `support` (points, or a range's `lower` and `upper`), an `order` and, for a
#' finite chain, a `graph` of `states` with the `from` and `to` of each transition, counted from 1.
#'
#' A `fact` has `lower` and `upper`, the bounds on each component's mean, which are equal where it
#' is known. Exact means add `residual`, what rounding left out of them. Moments are those of
#' `x - centre` if there is a `centre`. A function's fact has the `name` of each component, `shares`
#' if they are a factor's levels, an empty `prototype` of the data's type, and the `ranks` of an
#' ordered factor. A histogram's fact has the lower `edges` of its bins, their `counts`, the count
#' of `zeros`, `is_whole`, and the `resolution`: there are `2^resolution` bins to each power of two.
#'
#' `ends` has `starts` and `finishes`, or their difference `net`, or only the number of
#' `sequences`. Each of the first three is a `count` for the states in `lags`, latest value first.
#' Discounted ends add `forget`, and binned ones the bins' `width`. Any `paths` are a `count` of
#' sequences for the start, the finish and the number of steps that follow each other in `lags`.
#' `tails` are the last `values` of each open sequence, with its `key`, `weights`, `is_open` and any
#' `clock`, from which `update()` goes on. They may add the sequence's `steps` so far, and as
#' `origin` the values that many steps earlier.
#'
#' A table has `key_names` and `keys`, each with a `kind`, its `data` and any `levels`, time `zone`
#' or `units`. A table of reported figures has its `sketches` and their `labels`. Any other has one
#' `empty` sketch, the columns `by`, and `groups`, which holds the other fields as arrays. Each
#' field of its `facts` has the values of `all` groups end to end with their `lengths` (-1 for
#' none), or else those of `each`.
#'
#' Finite numbers, strings and logicals are written as such, alone or in arrays, and numbers have up
#' to 17 significant digits. Any other value is an object with a `type` (`"double"`, `"integer"`,
#' `"character"`, `"logical"` or `"list"`), an array of `values` and, where it has them, `names`,
#' `dim`, `dimnames`, `class` and `units`. There, `null` is `NA`, `"Inf"` and `"-Inf"` are infinite,
#' and a matrix is listed column by column.
#'
#' @param sketch A sketch, or a [table of sketches][sketch_keys].
#' @param path A string: the name of the file. An existing file is replaced, and keeps its
#'   permissions. A symbolic link is followed.
#' @param statistic The sketch's statistic, or just those parts of it that hold a user's function.
#'   It is needed only for these, but is always checked against the file.
#' @returns `write_sketch()` returns `sketch` invisibly. `read_sketch()` returns the sketch or
#'   the table.
#' @examples
#' path <- tempfile(fileext = ".json")
#' write_sketch(sketch(NULL, statistic_moments(2)), path)
#'
#' # At the site:
#' write_sketch(update(read_sketch(path), precip), path)
#' writeLines(readLines(path))
#'
#' h <- statistic(function(x) cbind(log = log(x)))
#' write_sketch(sketch(precip, h), path)
#' read_sketch(path, h)
#' unlink(path)
#' @export
write_sketch <- function(sketch, path) {
  if (!is_table(sketch)) {
    check_sketch(sketch)
  }
  check_path(path)
  # What the first version can hold keeps its number, so that earlier releases read it.
  version <- if (is_table(sketch) || "histogram" %in% part_kinds(sketch)) file_version else 1
  record <- c(
    list(format = file_format, version = version),
    if (is_table(sketch)) table_record(sketch) else sketch_record(sketch)
  )
  text <- jsonlite::toJSON(
    as_json(record), json_verbatim = TRUE, null = "null", na = "null", pretty = TRUE
  )
  write_atomically(text, path)
  invisible(sketch)
}

file_format <- "sanov-sketch"
file_version <- 2

sketch_record <- function(sketch) {
  parts <- Map(function(part, fact) {
    list(statistic = if (holds_function(part)) part_stub(part, sketch) else part, fact = fact)
  }, sketch$statistic$parts, sketch$facts)
  c(
    list(order = as.double(sketch$statistic$order)),
    unclass(sketch)[c("n", "gaps", "squares", "missing", "settings")], list(parts = parts),
    unclass(sketch)[c("ends", "tails")]
  )
}

check_path <- function(path) {
  check_required(path)
  if (!is.character(path) || length(path) != 1L || is.na(path) || !nzchar(path)) {
    abort_argument(path, "the name of a file, as a string", "path")
  }
}

part_stub <- function(part, sketch) {
  drop_null(list(kind = part$kind, digest = stored_digest(part, sketch), keep = part$keep))
}

write_atomically <- function(text, path) {
  target <- link_target(path)
  draft <- tempfile(".sketch-", dirname(target))
  on.exit(unlink(draft))
  # A full disk or a failed renaming is only a warning to R.
  problem <- rlang::catch_cnd(classes = c("error", "warning"), {
    write_draft(charToRaw(paste0(enc2utf8(text), "\n")), draft, file.mode(target))
    file.rename(draft, target)
  })
  if (!is.null(problem)) {
    abort_sanov(c(
      "Cannot write {.arg path} {.file {path}}.",
      x = "{conditionMessage(problem)}",
      i = "Check that its folder exists, may be written to, and has room."
    ))
  }
}

# The draft takes the `mode` of the file that it replaces (NA: none) before it holds anything.
write_draft <- function(bytes, draft, mode) {
  connection <- file(draft, "wb")
  on.exit(close(connection))
  if (!is.na(mode)) {
    Sys.chmod(draft, mode, use_umask = FALSE)
  }
  writeBin(bytes, connection)
}

# Renaming would replace a symbolic link itself. normalizePath() does not follow one whose file is
# yet to be written.
link_target <- function(path) {
  target <- path.expand(path)
  for (hop in seq_len(max_links)) {
    link <- Sys.readlink(target)
    if (is.na(link) || !nzchar(link)) {
      return(target)
    }
    target <- if (startsWith(link, "/")) link else file.path(dirname(target), link)
  }
  abort_sanov("Cannot write {.arg path} {.file {path}}: its symbolic links form a loop.")
}

# As many as Linux follows.
max_links <- 40L

#' @rdname write_sketch
#' @export
read_sketch <- function(path, statistic = NULL) {
  check_path(path)
  if (!is.null(statistic)) {
    check_statistic(statistic)
  }
  if (!file.exists(path) || dir.exists(path)) {
    abort_sanov("{.arg path} {.file {path}} is not a file: check its name and folder.")
  }
  restore <- function(sketch) {
    sketch$statistic <- restore_statistic(sketch, statistic, path)
    check_stored_facts(sketch)
    without_masked_variables(list(sketch))[[1L]]
  }
  with_file_errors(path, {
    tree <- jsonlite::read_json(normalizePath(path))
    check_version(tree, path)
    record <- from_json(tree)
    if (is.null(record[["keys"]])) {
      restore(as_stored_sketch(record))
    } else {
      as_stored_table(record, restore)
    }
  })
}

check_version <- function(tree, path) {
  require_that(
    is.list(tree) && identical(tree[["format"]], file_format),
    paste0("it has no \"format\": \"", file_format, "\"")
  )
  version <- tree[["version"]]
  require_that(rlang::is_scalar_integerish(version) && version >= 1, "it has no valid version")
  if (version > file_version) {
    abort_sanov(c(
      "{.arg path} {.file {path}} is a sketch file of version {version}, but this release of
       {.pkg sanov} reads up to version {file_version}.",
      i = "Install a newer {.pkg sanov}."
    ), is_whole_file = TRUE)
  }
}

# Whatever fails on a file's contents, the file is at fault.
with_file_errors <- function(path, code) {
  tryCatch(code, error = function(error) {
    if (isTRUE(error$is_whole_file)) {
      stop(error)
    }
    # The message may quote bytes of the file that are not valid text.
    text <- iconv(conditionMessage(error), "UTF-8", "UTF-8", sub = "byte")
    lines <- trimws(strsplit(text, "\n", fixed = TRUE)[[1L]])
    # jsonlite quotes the text around a fault on its second line.
    has_text <- isTRUE(grepl("right here", lines[3L], fixed = TRUE)) && nzchar(lines[2L])
    abort_sanov(c(
      "{.arg path} {.file {path}} is truncated, damaged or not a sketch file.",
      x = "{lines[1L]}",
      x = if (has_text) "It is near {.code {lines[2L]}}.",
      i = "Get a new copy, written by {.fn write_sketch}."
    ))
  })
}

# Puts the `given` statistic's functions in the place of their digests, and checks the rest.
restore_statistic <- function(sketch, given, path) {
  stored <- sketch$statistic
  is_stub <- vapply(stored$parts, function(part) !is.null(part[["digest"]]), NA)
  if (is.null(given)) {
    if (any(is_stub)) {
      abort_sanov(c(
        "The sketch in {.file {path}} was made with a user's function, which files do not hold.",
        i = "Give the same {.arg statistic} to {.fn read_sketch}."
      ), is_whole_file = TRUE)
    }
    return(stored)
  }
  digest <- function(part) (if (is.null(part[["digest"]])) part_stub(part, sketch) else part)$digest
  digests <- vapply(stored$parts, digest, "")
  own <- vapply(given$parts, matching_digest, "", sketch, digests)
  is_same <- setequal(own, digests) || setequal(own, digests[is_stub])
  if (!is_same || given$order != stored$order) {
    abort_sanov(c(
      "{.arg statistic} is not the one that the sketch in {.file {path}} was made with.",
      i = if (any(is_stub)) {
        "A function must have the same code, and the variables that it names the same values."
      } else {
        "Leave it out: the file holds its own."
      }
    ), is_whole_file = TRUE)
  }
  stored$parts[is_stub] <- Map(function(stub, part) {
    part$keep <- stub$keep
    part
  }, stored$parts[is_stub], given$parts[match(digests[is_stub], own)])
  stored
}
