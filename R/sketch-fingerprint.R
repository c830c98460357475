# A digest of a part's definition that is the same on any machine, in any locale and in any version
# of R, unlike those of serialize() and deparse(). The order of a part's fields does not count.
part_digest <- function(part) {
  hash_tokens(utf8_bytes(value_tokens(canonical_part(part), utf8_bytes)))
}

# The digest that stands for one of a `sketch`'s parts in its file.
stored_digest <- function(part, sketch) {
  part_digest(stored_definition(part, sketch))
}

# That among a file's `digests` which some version gave to `part`, or else its digest of today.
matching_digest <- function(part, sketch, digests) {
  own <- stored_digest(part, sketch)
  if (own %in% digests) own else c(intersect(former_digests(part, sketch), digests), own)[[1L]]
}

# An empty sketch does not know its columns, but nor does it hold anything that depends on them.
stored_definition <- function(part, sketch) {
  columns <- if (sketch$n > 0) data_columns(sketch) else captured_names(part[["definition"]])
  without_masked(whole_part(part), c(columns, support_columns(part)))
}

whole_part <- function(part) {
  defining_fields(part[names(part) != "keep"])
}

is_same_part <- function(x, y) {
  identical(x, y) || identical(canonical_part(x), canonical_part(y))
}

canonical_part <- function(part) {
  part <- unclass(part)
  if (!is.null(part[["definition"]])) {
    part$definition <- canonical_definition(part$definition)
  }
  sort_fields(part)
}

hash_tokens <- function(tokens) {
  cli::hash_sha256(paste0(nchar(tokens, "bytes"), ":", tokens, collapse = ""))
}

# A user's own values keep their order, and so do variables.
sort_fields <- function(x) {
  if (!rlang::is_bare_list(x) || is.null(names(x))) {
    return(x)
  }
  x <- drop_null(x)
  nested <- names(x) != "definition"
  x[nested] <- lapply(x[nested], sort_fields)
  x[order(names(x), method = "radix")]
}

# `encode` turns strings into UTF-8.
value_tokens <- function(x, encode) {
  if (is.function(x)) {
    # A package's function: its code may change between versions, but its name does not.
    return(c("function", if (is.primitive(x)) deparse(x) else exported_name(x)))
  }
  if (is.environment(x)) {
    return(c("environment", environmentName(x)))
  }
  attributes <- attributes(x)
  attributes <- attributes[sort_names(names(attributes))]
  contents <- if (is.recursive(x)) {
    unlist(lapply(as.list(unclass(x)), value_tokens, encode), use.names = FALSE)
  } else if (is.double(x)) {
    paste(writeBin(as.vector(unclass(x)), raw(), endian = "little"), collapse = "")
  } else if (!isS4(x)) {
    text <- encode(as.character(unclass(x)))
    ifelse(is.na(text), "", paste0("=", text))
  }
  c(
    typeof(x), length(contents), contents, if (is.call(x)) rlang::names2(x),
    unlist(Map(c, names(attributes), lapply(attributes, value_tokens, encode)), use.names = FALSE)
  )
}
